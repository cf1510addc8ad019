//! `list_alerts`.

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::Timestamp;
use mcp_common::duration::whole_second;
use mcp_common::{Answer, Error, Json, Paging, Result, Table, Tool, call, text, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::AlertTools;
use super::answer::{AlertRow, EpisodeRow, Listed, heartbeats_note, summarise_episodes, summarise_present, timeline};
use super::inactive::{self, RuleRow};
use super::load::{AlertSource, History, Present, SourceResult};
use crate::model::alerts::alert::{Alert, State, brief, severity_named};
use crate::model::time::Window;
use crate::sources::prometheus::periods::{Condition, precision_note};

const USUAL_PERIOD: Duration = Duration::from_hours(24);
const MOST_BROKEN_RULES: usize = 5;
const MOST_SILENCES: usize = 10;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum WantedState {
    All,
    Firing,
    Pending,
    Silenced,
    Inhibited,
    Resolved,
    Inactive,
}

#[derive(Deserialize, JsonSchema)]
struct ListAlerts {
    /// Default all. silenced adds the silences. inactive: quiet rules, and whether their metrics exist.
    state: Option<WantedState>,
    /// critical, warning, info, or another value of the label.
    severity: Option<String>,
    /// For past episodes: 12h (ago) or RFC 3339.
    since: Option<String>,
    /// Default now.
    until: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl ListAlerts {
    fn state(&self) -> Option<State> {
        match self.state? {
            WantedState::All | WantedState::Inactive => None,
            WantedState::Firing => Some(State::Firing),
            WantedState::Pending => Some(State::Pending),
            WantedState::Silenced => Some(State::Silenced),
            WantedState::Inhibited => Some(State::Inhibited),
            WantedState::Resolved => Some(State::Resolved),
        }
    }

    fn severity(&self) -> Option<&str> {
        self.severity.as_deref().map(str::trim).filter(|typed| !typed.eq_ignore_ascii_case("all"))
    }

    fn wants_severity_of(&self, alert: &Alert) -> bool {
        self.severity().is_none_or(|typed| {
            severity_named(typed) == Some(alert.severity())
                || alert.severity_label().is_some_and(|label| label.eq_ignore_ascii_case(typed))
        })
    }

    /// Says what the filters hid, so that an empty list is not taken for an all-clear.
    fn left_out<'a>(&self, all: impl Iterator<Item = &'a Alert> + Clone, shown: usize) -> Option<String> {
        let hidden = all.clone().count().checked_sub(shown).filter(|hidden| *hidden > 0)?;
        let severities: BTreeSet<_> = all.filter_map(Alert::severity_label).map(brief).collect();
        let in_use = (self.severity().is_some() && shown == 0 && !severities.is_empty())
            .then(|| format!(" Severities in use: {}.", text::list(severities.iter().take(8))));
        Some(format!("The filter leaves out {hidden} more.{}", in_use.unwrap_or_default()))
    }

    fn heading(&self, summary: &str) -> String {
        self.severity().map_or(summary.to_owned(), |severity| format!("Severity {}: {summary}", brief(severity)))
    }
}

impl AlertTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![list_alerts]
    }

    /// The alerts of Alertmanager, Prometheus and Grafana, worst first, with receivers, who silenced or what inhibits
    /// each, and broken rules. With `since`, past episodes. Example, for what fired last night: since="12h".
    #[tool]
    async fn list_alerts(&self, Parameters(arguments): Parameters<ListAlerts>) -> Result<Json<Listed>> {
        let now = call::now();
        let (since, until) = (arguments.since.as_deref(), arguments.until.as_deref());
        if arguments.state == Some(WantedState::Inactive) {
            return self.list_inactive(&arguments, now).await;
        }
        if since.is_none() && until.is_none() && arguments.state() != Some(State::Resolved) {
            return list_present(self.alerts.present(now, None).await, &arguments, now);
        }
        let now = whole_second(now);
        let window = Window::parse(("since", since), ("until", until), USUAL_PERIOD, &call::local(now))?;
        if window.start > now {
            return Err(Error::caller(format!("That period is in the future: it is now {now}.")));
        }
        self.list_episodes(Window { end: window.end.min(now), ..window }, &arguments).await
    }
}

impl AlertTools {
    async fn list_inactive(&self, arguments: &ListAlerts, now: Timestamp) -> Result<Answer<Listed>> {
        if arguments.since.is_some() || arguments.until.is_some() {
            return Err(Error::caller(
                "Which rules are inactive is known only for now. Leave `since` and `until` out.",
            ));
        }
        let present = self.alerts.present(now, None).await;
        let mut notes = unread(&present)?;
        if !present.has_rules {
            let summary =
                "Which rules are inactive is not known: neither Prometheus nor Grafana listed an alerting rule.";
            return Ok(Answer::new(summary, Listed::default()).notes(notes));
        }
        let mut known = None;
        if !present.inactive_in_prometheus.is_empty() {
            let unknown = |error| notes.push(format!("Whether the metrics exist is not known: {error}"));
            known = self.alerts.recent_metrics(now).await.map_err(unknown).ok();
            notes
                .push("A metric exists if it had a sample in the last day. Label matchers are not checked.".to_owned());
        }
        if !present.inactive_in_grafana.is_empty() {
            notes.push("Grafana's rules may ask any data source, so their metrics are not checked.".to_owned());
        }
        let all = || {
            let in_prometheus = present.inactive_in_prometheus.iter().map(|rule| (rule, known.as_ref()));
            in_prometheus.chain(present.inactive_in_grafana.iter().map(|rule| (rule, None)))
        };
        let wanted = all().filter(|(rule, _)| arguments.wants_severity_of(&rule.alert));
        let mut rules: Table<_> = wanted.map(|(rule, known)| RuleRow::new(rule, known)).collect();
        let is_unread =
            |(source, result): &(AlertSource, Result<_>)| *source != AlertSource::Alertmanager && result.is_err();
        let sentences = [
            present.results.iter().any(is_unread).then(|| "Incomplete: not all rules could be read.".to_owned()),
            Some(arguments.heading(&inactive::summarise(&mut rules))),
            arguments.left_out(all().map(|(rule, _)| &rule.alert), rules.len()),
        ];
        let mut listed = Listed { rules, ..Listed::default() };
        if arguments.paging.offset() == 0 {
            listed.broken_rules = first(present.broken.clone(), MOST_BROKEN_RULES, "broken rules", &mut notes);
        }
        Answer::new(sentences.into_iter().flatten().collect::<Vec<_>>().join(" "), listed)
            .notes(notes)
            .paged(&arguments.paging, |listed| &mut listed.rules)
    }

    async fn list_episodes(&self, window: Window, arguments: &ListAlerts) -> Result<Answer<Listed>> {
        let (condition, looked_for) = match arguments.state() {
            Some(State::Pending) => (Condition::AlertPending, State::Pending),
            _ => (Condition::AlertFiring, State::Firing),
        };
        let (present, history) = self.alerts.with_history(condition, window, call::now(), None).await;
        let (History { episodes, gap, missing }, unseen) = match history {
            Ok(SourceResult::Read(history, _)) => (history, None),
            Ok(SourceResult::NotConfigured) => (History::default(), Some("not configured.".to_owned())),
            Ok(SourceResult::CannotTell(why)) => (History::default(), Some(format!("{why}."))),
            Err(error) if present.alerts.is_empty() => return Err(error),
            Err(error) => (History::default(), Some(error.to_string())),
        };
        let mut notes = if unseen.is_some() { unread(&present)? } else { unread(&present).unwrap_or_default() };
        notes.extend(heartbeats_note(&episodes));
        let all = timeline(episodes, &present.alerts, looked_for, window);
        let (episodes, hidden): (Vec<_>, Vec<_>) = all.into_iter().partition(|episode| {
            arguments.wants_severity_of(&episode.alert)
                && arguments.state().is_none_or(|state| state == looked_for || state == episode.alert.state)
        });
        let left_out = arguments.left_out(episodes.iter().chain(&hidden).map(|episode| &episode.alert), episodes.len());
        let found = summarise_episodes(&episodes, window);
        let summary = if let Some(why) = unseen {
            let ongoing = found.map_or(String::new(), |found| format!(" Of what has not ended: {found}"));
            format!("The history of alerts could not be seen: {why}{ongoing}")
        } else {
            notes.extend(precision_note("episodes", episodes.iter().map(|episode| &episode.period)));
            notes.push(
                "Ended episodes come from Prometheus's ALERTS series, which has neither past silences nor alerts that \
                 Grafana or others raised."
                    .to_owned(),
            );
            let sentences = [
                gap.map(|gap| format!("Incomplete: {}.", gap.to_string().trim_end_matches('.'))),
                Some(arguments.heading(&found.unwrap_or_else(|| format!("No alert episode in {window}.")))),
                missing.map(|when| format!("Prometheus has no samples {when}, so this says nothing of that time.")),
            ];
            sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
        };
        let summary = [Some(summary), left_out].into_iter().flatten().collect::<Vec<_>>().join(" ");
        let episodes = episodes.iter().map(|episode| EpisodeRow::new(episode, window)).collect();
        Answer::new(summary, Listed { episodes, ..Listed::default() })
            .notes(notes)
            .paged(&arguments.paging, |listed| &mut listed.episodes)
    }
}

/// A note on each configured source that told nothing. An error if there is none that could.
fn unread(present: &Present) -> Result<Vec<String>> {
    let (mut notes, mut failures) = (Vec::new(), Vec::new());
    for (source, result) in &present.results {
        let source = source.name();
        match result {
            Ok(SourceResult::Read(..) | SourceResult::NotConfigured) => {}
            Ok(SourceResult::CannotTell(why)) => notes.push(format!("{source}: {why}.")),
            Err(error) => {
                notes.push(format!("{source} could not be read: {error}"));
                failures.push(error);
            }
        }
    }
    match (present.results.iter().any(|(source, _)| present.has_read(*source)), failures.first()) {
        (false, Some(error)) if notes.len() == 1 => Err((*error).clone()),
        (false, Some(_)) => Err(Error::operator(notes.join(" "))),
        (false, None) if notes.is_empty() => Err(Error::operator(
            "No source of alerts is configured. Set `url` in [alertmanager], [prometheus] or [grafana], or \
             ALERTMANAGER_URL, PROMETHEUS_URL or GRAFANA_URL.",
        )),
        _ => Ok(notes),
    }
}

fn list_present(present: Present, arguments: &ListAlerts, now: Timestamp) -> Result<Answer<Listed>> {
    let mut notes = unread(&present)?;
    let seen: Vec<_> =
        present.results.iter().map(|(source, _)| *source).filter(|source| present.has_read(*source)).collect();
    if seen.is_empty() {
        let summary =
            format!("Whether alerts are firing is not known. {} Set `url` in [alertmanager].", notes.join(" "));
        return Ok(Answer::new(summary, Listed::default()));
    }
    let state = arguments.state();
    let is_wanted =
        |alert: &&Alert| arguments.wants_severity_of(alert) && state.is_none_or(|state| state == alert.state);
    let alerts: Vec<_> = present.alerts.iter().filter(is_wanted).collect();

    let failed: Vec<_> =
        present.results.iter().filter(|(_, result)| result.is_err()).map(|(source, _)| source.name()).collect();
    let found = match state {
        Some(state) if alerts.is_empty() => format!("No alert is {}.", state.word()),
        _ => summarise_present(&alerts, state.is_none_or(|state| state == State::Firing)),
    };
    let knows_silences = seen.iter().any(|source| *source != AlertSource::Prometheus);
    let sentences = [
        (!failed.is_empty()).then(|| format!("Incomplete: {} could not be read.", text::list(&failed))),
        Some(match state {
            Some(State::Silenced | State::Inhibited) if !knows_silences => {
                "What is silenced or inhibited is not known: only Alertmanager can tell.".to_owned()
            }
            Some(State::Pending) if seen == [AlertSource::Alertmanager] => {
                "What is pending is not known: only Prometheus or Grafana can tell.".to_owned()
            }
            _ => arguments.heading(&found),
        }),
        arguments.left_out(present.alerts.iter(), alerts.len()),
        (state == Some(State::Silenced) && knows_silences).then(|| {
            if present.lacks_silences {
                "Not all silences in force could be read.".to_owned()
            } else {
                format!("{} in force.", text::count(present.silences.len(), "silence"))
            }
        }),
        (!present.broken.is_empty())
            .then(|| format!("{} cannot be evaluated.", text::count(present.broken.len(), "rule"))),
    ];
    if !present.has_read(AlertSource::Alertmanager)
        && present.has_read(AlertSource::Prometheus)
        && !present.alerts.is_empty()
    {
        notes.push("Without Alertmanager, a silenced or inhibited Prometheus alert shows as firing.".to_owned());
    }
    if !present.has_read(AlertSource::Prometheus) && present.has_read(AlertSource::Alertmanager) {
        notes.push("Alertmanager does not know of pending alerts or broken rules.".to_owned());
    }

    let mut listed =
        Listed { alerts: alerts.iter().map(|alert| AlertRow::new(alert, now)).collect(), ..Listed::default() };
    if arguments.paging.offset() == 0 {
        listed.broken_rules = first(present.broken, MOST_BROKEN_RULES, "broken rules", &mut notes);
        if state == Some(State::Silenced) {
            listed.silences = first(present.silences, MOST_SILENCES, "silences", &mut notes);
        }
    }
    Answer::new(sentences.into_iter().flatten().collect::<Vec<_>>().join(" "), listed)
        .notes(notes)
        .notes(present.notes)
        .paged(&arguments.paging, |listed| &mut listed.alerts)
}

fn first<R>(rows: Vec<R>, most: usize, what: &str, notes: &mut Vec<String>) -> Table<R> {
    notes.extend((rows.len() > most).then(|| format!("Only {most} of the {} {what} are shown.", rows.len())));
    rows.into_iter().take(most).collect()
}
