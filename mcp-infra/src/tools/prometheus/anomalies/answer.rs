//! Ranks the changes, and words them.

use std::collections::BTreeMap;

use jiff::Timestamp;
use mcp_common::number::significant;
use mcp_common::text::{self, some_of};
use mcp_common::{Table, duration};
use schemars::JsonSchema;
use serde::Serialize;

use super::change::{Change, FEWEST_EVENTS, Kind, Outcome};
use super::plan::{LeftOut, MOST_SERIES, Periods};
use super::shift::LEAST_CHANGE_PERCENT;
use crate::model::metrics::cell::Number;
use crate::model::metrics::series::{Labels, NAME_LABEL, Series};

/// More series than this that come or go together are one row.
const MOST_UNFOLDED: usize = 5;
const MOST_NAMED: usize = 3;
/// With more unchanged families than this, none is named.
const MOST_FAMILIES: usize = 10;

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Anomalies {
    pub anomalies: Table<Row>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Row {
    series: String,
    change: String,
    before: Option<f64>,
    after: Option<f64>,
    /// The series is a counter, and `before` and `after` are its rates.
    per_second: bool,
    since: String,
    ended: Option<String>,
}

pub(super) struct Report {
    pub summary: String,
    pub rows: Anomalies,
    /// One for each row.
    pub changes: Vec<Change>,
    pub notes: Vec<String>,
}

pub(super) fn report(outcomes: Vec<Outcome>, periods: Periods, left_out: Option<&LeftOut>) -> Report {
    let (mut changes, mut few_events) = (Vec::new(), Vec::new());
    let (mut moved, mut appeared, mut vanished, mut steady, mut unjudged) = (0, 0, 0, 0, 0);
    for outcome in outcomes {
        match outcome {
            Outcome::Changed(of_one_series) => {
                match of_one_series.first().map(|change| change.kind) {
                    Some(Kind::Appeared) => appeared += 1,
                    Some(Kind::Vanished) => vanished += 1,
                    _ => moved += 1,
                }
                changes.extend(of_one_series);
            }
            Outcome::FewEvents(labels) => few_events.push(labels),
            Outcome::Steady => steady += 1,
            Outcome::TooFewPoints => unjudged += 1,
            Outcome::Gone => {}
        }
    }
    let compared = moved + few_events.len() + steady;
    let came_or_went = [(appeared, "appeared"), (vanished, "vanished")].into_iter().filter(|(count, _)| *count > 0);
    let came_or_went = text::list(came_or_went.map(|(count, verb)| format!("{count} {verb}")));
    let mut changes = folded(changes);
    changes.sort_by(|a, b| b.weight.total_cmp(&a.weight).then_with(|| a.labels.cmp(&b.labels)));

    let (window, baseline) = (periods.window, duration::describe(periods.baseline));
    let mut summary = match changes.first() {
        None if compared == 0 => {
            format!("Could not compare: no series has enough samples both in {window} and in the {baseline} before.")
        }
        None => format!(
            "Nothing changed in {window}: none of {compared} series moved by {LEAST_CHANGE_PERCENT}% or more and \
             beyond its noise in the {baseline} before."
        ),
        Some(_) if compared == 0 && vanished == 0 => {
            format!("Nothing earlier to compare with: {appeared} series first appeared in {window}.")
        }
        Some(first) => format!(
            "{moved} of {compared} series changed in {window}, against the {baseline} before{}. Most: {}.",
            if came_or_went.is_empty() { came_or_went } else { format!("; another {came_or_went}") },
            sentence(first)
        ),
    };
    let mut notes = Vec::new();
    if let Some(LeftOut { matching_series, metrics }) = left_out {
        summary = format!(
            "{summary} The cap of {MOST_SERIES} series was reached: about {matching_series} match, and the rest were \
             not read. Narrow `selector` to see them."
        );
        notes.extend(
            (!metrics.is_empty()).then(|| format!("Read in part or not at all: {}.", some_of(metrics, MOST_NAMED))),
        );
    }
    if changes.len() > 1 {
        notes.push("Series that changed together coincide; that does not show which, if any, is the cause.".to_owned());
    }
    if !few_events.is_empty() {
        let names = some_of(&few_events, MOST_NAMED);
        notes.push(format!("Idle before, then fewer than {FEWEST_EVENTS} events, which may be chance: {names}."));
    }
    if unjudged > 0 {
        notes.push(format!("{unjudged} series had too few samples to compare."));
    }
    Report { summary, rows: Anomalies { anomalies: changes.iter().map(row).collect() }, changes, notes }
}

/// A target that goes down takes hundreds of series with it, which are one event.
fn folded(changes: Vec<Change>) -> Vec<Change> {
    let (mut rows, came_or_went): (Vec<_>, Vec<_>) =
        changes.into_iter().partition(|change| matches!(change.kind, Kind::Rose | Kind::Fell));
    let mut groups: BTreeMap<_, Vec<Change>> = BTreeMap::new();
    for change in came_or_went {
        let target: Labels = change.labels.iter().filter(|(name, _)| matches!(*name, "job" | "instance")).collect();
        let owner = if target.is_empty() {
            change.labels.iter().filter(|(name, _)| *name == NAME_LABEL).collect()
        } else {
            target
        };
        groups.entry((change.kind, change.ended.is_some(), owner)).or_default().push(change);
    }
    for group in groups.into_values() {
        if group.len() <= MOST_UNFOLDED {
            rows.extend(group);
            continue;
        }
        let first = &group[0];
        let is_shared = |(name, value): &(&str, &str)| group.iter().all(|other| other.labels.get(name) == Some(*value));
        rows.push(Change {
            labels: first.labels.iter().filter(is_shared).collect(),
            series: group.len(),
            is_rate: false,
            before: None,
            after: None,
            began: group.iter().map(|change| change.began).min().unwrap_or(first.began),
            ended: group.iter().filter_map(|change| change.ended).max(),
            ..*first
        });
    }
    rows
}

/// "rose 3.0x", "fell 67%", "412 series vanished".
pub(super) fn verb(change: &Change) -> String {
    let ratio = change.before.zip(change.after).filter(|(before, after)| *before > 0.0 && *after >= 0.0);
    let several = if change.series > 1 { format!("{} series ", change.series) } else { String::new() };
    match (change.kind, ratio.map(|(before, after)| after / before)) {
        (Kind::Rose, Some(ratio @ 2.0..)) => format!("rose {ratio:.1}x"),
        (Kind::Rose, Some(ratio)) => format!("rose {:.0}%", (ratio - 1.0) * 100.0),
        (Kind::Fell, Some(ratio)) => format!("fell {:.0}%", (1.0 - ratio) * 100.0),
        (Kind::Rose, None) => "rose".to_owned(),
        (Kind::Fell, None) => "fell".to_owned(),
        (Kind::Appeared, _) => format!("{several}appeared"),
        (Kind::Vanished, _) => format!("{several}vanished"),
    }
}

fn sentence(change: &Change) -> String {
    let levels = change.before.zip(change.after).map_or_else(String::new, |(before, after)| {
        let unit = if change.is_rate { " a second" } else { "" };
        format!(", from {} to {}{unit},", Number(significant(before)), Number(significant(after)))
    });
    let until = change.ended.map(|ended| format!(", until {}", to_the_second(ended))).unwrap_or_default();
    let colon = if change.series > 1 { ":" } else { "" };
    format!("{}{colon} {}{levels} at about {}{until}", change.labels, verb(change), to_the_second(change.began))
}

fn to_the_second(time: Timestamp) -> String {
    format!("{time:.0}")
}

fn row(change: &Change) -> Row {
    Row {
        series: change.labels.to_string(),
        change: verb(change),
        before: change.before.map(significant),
        after: change.after.map(significant),
        per_second: change.is_rate,
        since: to_the_second(change.began),
        ended: change.ended.map(to_the_second),
    }
}

/// The families of metrics, such as `node_memory_*`, in which every series was steady while others changed.
pub(super) fn unchanged_note(all: &[&Series], outcomes: &[Outcome]) -> Option<String> {
    let mut families = BTreeMap::new();
    for (series, outcome) in all.iter().zip(outcomes).filter(|(_, outcome)| !matches!(outcome, Outcome::Gone)) {
        let Some(name) = series.labels.get(NAME_LABEL) else { continue };
        let family = name.match_indices('_').nth(1).map_or(name, |(at, _)| &name[..=at]);
        *families.entry(family).or_insert(true) &= matches!(outcome, Outcome::Steady);
    }
    families.retain(|_, is_steady| *is_steady);
    let has_change = outcomes.iter().any(|outcome| matches!(outcome, Outcome::Changed(_)));
    let names = families.keys().map(|family| format!("{family}{}", if family.ends_with('_') { "*" } else { "" }));
    (has_change && (1..=MOST_FAMILIES).contains(&families.len()))
        .then(|| format!("Unchanged in level or trend: {}.", text::list(names)))
}
