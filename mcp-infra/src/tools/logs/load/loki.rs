//! Runs a LogQL query, and sorts its lines into the streams that wrote them.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use mcp_common::{Result, call, mask_secrets};

use super::fill;
use crate::model::logs::digest::{Digest, Line};
use crate::model::logs::level::{Level, Scale};
use crate::model::metrics::series::Labels;
use crate::model::time::Window;
use crate::sources::loki::client::Loki;
use crate::sources::loki::pages::Pages;
use crate::sources::loki::wire;
use crate::tools::logs::answer::{SeriesRow, Unread};

/// The labels that best name a stream, best first.
const NAMING_LABELS: [&str; 9] =
    ["container", "service_name", "app", "unit", "job", "pod", "host", "instance", "filename"];
/// Loki shows these among a stream's labels, though they describe one line. An error and its trace differ in them.
const LABELS_OF_A_LINE: [&str; 12] = [
    "detected_level",
    "level",
    "severity",
    "severity_text",
    "severity_number",
    "logger",
    "thread",
    "trace_id",
    "span_id",
    "request_id",
    "observed_timestamp",
    "__stream_shard__",
];

/// The rows are those of a metric query.
pub(in crate::tools::logs) async fn logql(
    loki: &Loki,
    query: &str,
    window: Window,
    digest: &mut Digest,
) -> Result<(Unread, Option<Vec<SeriesRow>>)> {
    // Loki then searches the whole period, and not only the lines that are fetched.
    let searched = digest.wanted.contains.as_deref().filter(|_| query.trim_start().starts_with('{'));
    let query = searched.map_or_else(|| query.to_owned(), |wanted| format!("{query}\n|~ {}", any_case(wanted)));
    let searched = searched.map(str::to_lowercase);
    let step = Duration::from_secs((window.length().as_secs() / 60).max(1));
    let pages = Pages::fetch(loki, &query, window, step).await?;
    let mut unread = Unread { gaps: pages.notes() };
    if let Some(result) = pages.metrics() {
        return Ok((unread, Some(SeriesRow::all(result))));
    }
    if let Some(oldest) = pages.lines().next().filter(|_| pages.has_older) {
        unread.gaps.push(format!(
            "Loki gave the newest {} lines, back to {:.0}. For older ones, set `until` or filter the query.",
            pages.lines().count(),
            oldest.time
        ));
    }
    fill(digest, move |digest| push_streams(digest, &pages, searched.as_deref())).await?;
    Ok((unread, None))
}

/// `searched` is what Loki has filtered by, in lower case.
fn push_streams(digest: &mut Digest, pages: &Pages, searched: Option<&str>) {
    // Loki searches the secrets too. Even to count such a line would confirm a guess at one.
    let is_visible =
        |line: &&wire::Line| searched.is_none_or(|text| mask_secrets(&line.text).to_lowercase().contains(text));
    let naming = naming_label(pages);
    let mut by_labels: HashMap<Vec<(&str, &str)>, usize> = HashMap::new();
    // The lines of one stream of a reply share their labels, which are so compared only once.
    let mut by_address: HashMap<*const Labels, usize> = HashMap::new();
    for line @ wire::Line { time, text, labels } in call::while_wanted(pages.lines()).filter(is_visible) {
        let stream = *by_address.entry(Arc::as_ptr(labels)).or_insert_with(|| {
            let next = by_labels.len();
            let identity = labels.iter().filter(|(name, _)| !LABELS_OF_A_LINE.contains(name)).collect();
            *by_labels.entry(identity).or_insert(next)
        });
        let source = naming.and_then(|name| labels.get(name)).unwrap_or("Loki");
        digest.push(&Line { source, stream, time: *time, text, level: level_in_labels(line) });
    }
}

fn level_in_labels(wire::Line { text, labels, .. }: &wire::Line) -> Option<Level> {
    let of_opentelemetry = || {
        let by_number = || Scale::OpenTelemetry.level(labels.get("severity_number")?.parse().ok()?);
        labels.get("severity_text").and_then(Level::named).or_else(by_number)
    };
    // Loki detects a level in any such word, as in "GET /error". Where the line has none, it came from metadata.
    let is_in_text = |name: &str| name.get(..3).is_some_and(|start| text.to_ascii_lowercase().contains(start));
    let detected = || labels.get("detected_level").filter(|name| !is_in_text(name));
    // These are often the journal's priority.
    let of_collector =
        || Level::named(labels.get("level").or_else(|| labels.get("severity")).or_else(detected)?)?.if_chosen();
    of_opentelemetry().or_else(of_collector)
}

/// The first label that tells the streams apart.
fn naming_label(pages: &Pages) -> Option<&'static str> {
    let values = |name| pages.lines().map(|line| line.labels.get(name)).collect::<BTreeSet<_>>().len();
    NAMING_LABELS.into_iter().find(|name| values(name) > 1)
}

/// A LogQL string whose pattern finds `text`, in any case.
fn any_case(text: &str) -> String {
    serde_json::Value::from(format!("(?i){}", regex::escape(text))).to_string()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::model::metrics::read_back::{self, AWKWARD_TEXT};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_found_as_itself(text in AWKWARD_TEXT) {
            let pattern = any_case(&text);
            prop_assert!(read_back::matches(&pattern, &text.to_uppercase()), "{}", pattern);
            prop_assert!(!read_back::matches(&pattern, &(text + "x")), "{}", pattern);
        }
    }
}
