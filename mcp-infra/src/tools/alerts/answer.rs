//! The rows and the summary of `list_alerts`.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::Duration;

use jiff::Timestamp;
use mcp_common::{Table, duration, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::inactive::RuleRow;
use crate::model::alerts::alert::{Alert, BrokenRule, Episode, SilenceRow, State, brief};
use crate::model::alerts::merge::Index;
use crate::model::metrics::period::Period;
use crate::model::survey::Severity;
use crate::model::time::Window;

const MOST_NAMES: usize = 4;

#[derive(Serialize, JsonSchema)]
pub(super) struct AlertRow {
    name: String,
    state: State,
    severity: Option<String>,
    labels: Option<String>,
    since: Option<String>,
    duration: Option<String>,
    summary: Option<String>,
    muted_by: Option<String>,
    /// Where Alertmanager routes it.
    receivers: Option<String>,
    /// When a pending alert will, if its condition holds.
    fires: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct EpisodeRow {
    name: String,
    state: State,
    severity: Option<String>,
    labels: Option<String>,
    since: String,
    ended: Option<String>,
    duration: String,
}

impl AlertRow {
    pub(crate) fn new(alert: &Alert, now: Timestamp) -> Self {
        let length =
            |since: Timestamp| Duration::from_secs((now.as_second() - since.as_second()).max(0).unsigned_abs());
        Self {
            name: brief(alert.name()),
            state: alert.state,
            severity: alert.severity_label().map(brief),
            labels: alert.about(),
            since: alert.since.map(|since| since.to_string()),
            duration: alert.since.map(|since| duration::describe(length(since))),
            summary: alert.summary.clone(),
            muted_by: alert.muted_by.clone(),
            receivers: (!alert.receivers.is_empty()).then(|| alert.receivers.join(", ")),
            fires: alert.waits_for.zip(alert.since).and_then(|(wait, since)| {
                Some(format!("after {} pending, at {}", duration::describe(wait), since.checked_add(wait).ok()?))
            }),
        }
    }
}

impl EpisodeRow {
    pub(crate) fn new(Episode { alert, period }: &Episode, window: Window) -> Self {
        let over = if period.began_earlier { "over " } else { "" };
        Self {
            name: brief(alert.name()),
            state: alert.state,
            severity: alert.severity_label().map(brief),
            labels: alert.about(),
            since: period.start.to_string(),
            ended: period.end.map(|end| end.to_string()),
            duration: format!("{over}{}", duration::describe(period.length(window.end))),
        }
    }
}

/// Gives each episode its state, and adds the present alerts that the history lacks, such as Grafana's. Newest first.
pub(super) fn timeline(
    mut episodes: Vec<Episode>,
    present: &[Alert],
    looked_for: State,
    window: Window,
) -> Vec<Episode> {
    let overlaps = |alert: &&Alert| {
        (alert.state == State::Pending) == (looked_for == State::Pending)
            && alert.since.is_none_or(|at| at <= window.end)
    };
    episodes.sort_by_key(|episode| episode.period.start);
    // Of an alert's episodes, the index gives the last.
    let mut index = Index::new(episodes.iter().map(|episode| &episode.alert));
    let origins: Vec<_> = present.iter().filter(overlaps).map(|alert| (alert, index.origin_of(alert))).collect();
    for episode in &mut episodes {
        episode.alert.state = if episode.period.end.is_some() { State::Resolved } else { looked_for };
    }
    for (alert, origin) in origins {
        let ongoing = origin.map(|position| &mut episodes[position]).filter(|episode| episode.period.end.is_none());
        match (ongoing, alert.since) {
            (Some(episode), _) => episode.alert.state = alert.state,
            (None, Some(start)) => {
                let period = Period {
                    labels: alert.labels.clone(),
                    start,
                    began_earlier: false,
                    end: None,
                    step: Duration::ZERO,
                };
                episodes.push(Episode { alert: alert.clone(), period });
            }
            (None, None) => {}
        }
    }
    episodes.retain(|episode| !episode.alert.is_heartbeat());
    episodes.sort_by_cached_key(|episode| (Reverse(episode.period.start), episode.alert.labels.clone()));
    episodes
}

/// Names what [`timeline`] drops.
pub(super) fn heartbeats_note(episodes: &[Episode]) -> Option<String> {
    let names = names(episodes.iter().map(|episode| &episode.alert).filter(|alert| alert.is_heartbeat()));
    (!names.is_empty()).then(|| format!("Not counted, as always on by design: {names}."))
}

/// "DiskFull ×3, Slow and 2 more", in the order given.
fn names<'a>(alerts: impl Iterator<Item = &'a Alert>) -> String {
    let all: Vec<_> = alerts.map(Alert::name).collect();
    let mut seen = HashSet::new();
    let distinct: Vec<_> = all.iter().copied().filter(|name| seen.insert(*name)).collect();
    let named = distinct.iter().take(MOST_NAMES).map(|name| match all.iter().filter(|other| *other == name).count() {
        1 => brief(name),
        times => format!("{} ×{times}", brief(name)),
    });
    text::list(named.chain((distinct.len() > MOST_NAMES).then(|| format!("{} more", distinct.len() - MOST_NAMES))))
}

/// `alerts` are worst first. Unless `tells_of_firing`, they were chosen by another state, and say nothing of what fires.
pub(super) fn summarise_present(alerts: &[&Alert], tells_of_firing: bool) -> String {
    let in_state = |state| alerts.iter().copied().filter(move |alert| alert.state == state && !alert.is_heartbeat());
    let firing = in_state(State::Firing);
    let mut sentences = Vec::new();
    match (firing.clone().count(), firing.clone().filter(|alert| alert.severity() == Severity::Critical).count()) {
        (0, _) => sentences.extend(tells_of_firing.then(|| "No alert is firing.".to_owned())),
        (count, critical) => {
            sentences.push(format!("{} firing ({critical} critical): {}.", text::count(count, "alert"), names(firing)));
        }
    }
    for state in [State::Pending, State::Silenced, State::Inhibited] {
        let count = in_state(state).count();
        sentences.extend((count > 0).then(|| format!("{count} {}: {}.", state.word(), names(in_state(state)))));
    }
    let heartbeats = alerts.iter().copied().filter(|alert| alert.is_heartbeat());
    sentences.extend((heartbeats.clone().count() > 0).then(|| format!("Always on, by design: {}.", names(heartbeats))));
    sentences.join(" ")
}

pub(super) fn summarise_episodes(episodes: &[Episode], window: Window) -> Option<String> {
    let longest = episodes.iter().max_by_key(|episode| episode.period.length(window.end))?;
    let ongoing = episodes.iter().filter(|episode| episode.period.end.is_none()).count();
    let ongoing = if ongoing == 0 { "all had ended".to_owned() } else { format!("{ongoing} had not ended") };
    Some(format!(
        "{} in {window}: {}; {ongoing} by then. The longest was {}, {} from {}.",
        text::count(episodes.len(), "episode"),
        names(episodes.iter().map(|episode| &episode.alert)),
        brief(longest.alert.name()),
        longest.period.how_long(window.end),
        longest.period.start,
    ))
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Listed {
    pub alerts: Table<AlertRow>,
    pub episodes: Table<EpisodeRow>,
    pub rules: Table<RuleRow>,
    pub silences: Table<SilenceRow>,
    pub broken_rules: Table<BrokenRule>,
}
