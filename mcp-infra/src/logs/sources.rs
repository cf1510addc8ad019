//! Feeds a digest from Docker, the journal or Loki.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use mcp_common::{Error, Result, call, text};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use super::digest::{Digest, Line};
use super::reading::Level;
use super::report::{Reach, SeriesRow};
use crate::docker::{Container, Engine, LogLine, LogStream};
use crate::loki::Loki;
use crate::loki::wire::{self, Outcome};
use crate::prometheus::series::Labels;
use crate::systemd::journal;
use crate::time::Window;

/// Shared among the containers of one call.
const MOST_DOCKER_LINES: usize = 200_000;
const FEWEST_LINES_OF_CONTAINER: usize = 5000;
const CONTAINERS_AT_ONCE: usize = 8;
const MOST_JOURNAL_LINES: usize = 50_000;
/// Loki's default limit for one query.
const MOST_LOKI_LINES: usize = 5000;
/// Of a source that was silent in the usual period.
const LAST_WORDS: usize = 200;
/// The labels that best name a stream, best first.
const NAMING_LABELS: [&str; 9] =
    ["container", "service_name", "app", "unit", "job", "pod", "host", "instance", "filename"];

#[derive(Clone, Copy)]
pub(super) enum Period {
    /// Up to the present.
    Recent(Window),
    Past(Window),
    /// The last few lines, however old.
    LastWords,
}

pub(super) async fn containers(
    engine: &Engine,
    containers: &[Container],
    period: Period,
    digest: &mut Digest,
) -> Result<Reach> {
    let share = (MOST_DOCKER_LINES / containers.len().max(1)).max(FEWEST_LINES_OF_CONTAINER);
    let (window, tail) = match period {
        Period::Recent(window) => (Some(window), Some(share)),
        Period::Past(window) => (Some(window), None),
        Period::LastWords => (None, Some(LAST_WORDS)),
    };
    let deadline = Instant::now() + call::time_left().mul_f64(0.7);
    let (sender, pieces) = mpsc::channel(1);
    let read = |index: usize, sender: mpsc::Sender<Piece>| async move {
        let (source, mut count, mut last) = (containers[index].name(), 0, None);
        let reading = async {
            let mut log = engine.log(&containers[index], window, tail).await?;
            loop {
                let mut lines = Vec::new();
                let more =
                    log.read_piece(|LogLine { time, stream, text }| lines.push((time, stream, text.into()))).await;
                let reached = (count + lines.len(), lines.last().map(|(time, ..)| *time).or(last));
                sender.send(Piece { source: source.to_owned(), lines }).await.map_err(Error::internal)?;
                (count, last) = reached;
                if !more? {
                    return Ok::<(), Error>(());
                }
            }
        };
        let outcome = timeout_at(deadline, reading).await;
        (source, outcome, count, last)
    };
    // The folding ends when the last sender is dropped.
    let reading = async move {
        stream::iter(0..containers.len())
            .map(|index| read(index, sender.clone()))
            .buffer_unordered(CONTAINERS_AT_ONCE)
            .collect::<Vec<_>>()
            .await
    };
    let (outcomes, folded) = tokio::join!(reading, fill(digest, |digest| push_pieces(digest, pieces)));
    folded?;

    let (mut reach, mut cut, mut failures) = (Reach::default(), Vec::new(), Vec::new());
    for (name, outcome, lines, last) in outcomes {
        match (outcome, last) {
            (Ok(Ok(())), _) => cut.extend((window.is_some() && Some(lines) == tail).then_some(name)),
            (Ok(Err(error)), _) => failures.push((name, error)),
            (Err(_), Some(last)) => {
                reach.gaps.push(format!("Time ran out: {name} was read up to {last:.0}. Use a shorter period."));
            }
            (Err(_), None) => failures.push((name, Error::service("Docker", "sent no log in time."))),
        }
    }
    if let Some((_, error)) = failures.first() {
        if failures.len() == containers.len() {
            return Err(error.clone());
        }
        let mut causes = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (name, error) in &failures {
            causes.entry(error.to_string()).or_default().push(name);
        }
        for (cause, names) in causes {
            reach.gaps.push(format!("Could not read {}: {cause}", text::truncate(&text::list(names), 200)));
        }
    }
    if !cut.is_empty() {
        reach.gaps.push(only_the_newest(share, &text::list(cut)));
    }
    Ok(reach)
}

/// Some lines of one container's log.
struct Piece {
    source: String,
    lines: Vec<(Timestamp, LogStream, Box<str>)>,
}

fn push_pieces(digest: &mut Digest, mut pieces: mpsc::Receiver<Piece>) {
    while let Some(Piece { source, lines }) = pieces.blocking_recv() {
        for (time, stream, text) in lines {
            let stream = usize::from(stream == LogStream::Stderr);
            digest.push(&Line { source: &source, stream, time, text: &text, level: None });
        }
    }
}

/// Folding a long log takes a while, so it is done on another thread.
async fn fill(digest: &mut Digest, push_lines: impl FnOnce(&mut Digest) + Send + 'static) -> Result<()> {
    let mut taken = std::mem::take(digest);
    *digest = call::blocking(move || {
        push_lines(&mut taken);
        taken
    })
    .await?;
    Ok(())
}

fn only_the_newest(lines: usize, of: &str) -> String {
    format!("Only the newest {lines} lines of {of} were read. For older ones, set `until`.")
}

pub(super) async fn unit(name: &str, period: Period, digest: &mut Digest) -> Result<Reach> {
    let (window, most) = match period {
        Period::Recent(window) | Period::Past(window) => (window, MOST_JOURNAL_LINES),
        Period::LastWords => (Window { start: Timestamp::UNIX_EPOCH, end: call::now() }, LAST_WORDS),
    };
    let excerpt = journal::of_unit(name, window, most).await?;
    let mut reach = Reach::default();
    if excerpt.records.is_empty() {
        journal::require_unit(name).await?;
        if !journal::reaches_back_to(window.end).await? {
            reach.gaps.push("The journal does not reach back to that period.".to_owned());
        }
    }
    if excerpt.has_older && !matches!(period, Period::LastWords) {
        reach.gaps.push(only_the_newest(excerpt.records.len(), name));
    }
    if excerpt.unreadable > 0 {
        reach.gaps.push(format!("Skipped {} over 1 MB.", text::count(excerpt.unreadable, "record")));
    }
    let is_glob = name.contains(['*', '?', '[']);
    let name = name.to_owned();
    fill(digest, move |digest| {
        for record in &excerpt.records {
            let source = record.unit.as_deref().filter(|_| is_glob).unwrap_or(&name);
            let stream = usize::from(record.is_from_manager);
            digest.push(&Line { source, stream, time: record.time, text: &record.message, level: record.level });
        }
    })
    .await?;
    Ok(reach)
}

/// The rows are those of a metric query.
pub(super) async fn logql(
    loki: &Loki,
    query: &str,
    window: Window,
    digest: &mut Digest,
) -> Result<(Reach, Option<Vec<SeriesRow>>)> {
    let query = match &digest.wanted.contains {
        // Loki then searches the whole period, and not only the lines that fit one reply.
        Some(wanted) if query.trim_start().starts_with('{') => format!("{query}\n|~ {}", any_case(wanted)),
        _ => query.to_owned(),
    };
    let step = Duration::from_secs((window.length().as_secs() / 60).max(1));
    let fetched = loki.query_range(&query, window, MOST_LOKI_LINES, Some(step)).await?;
    let mut reach = Reach { gaps: fetched.notes.clone() };
    let lines = match &fetched.data {
        Outcome::Lines(lines) => lines,
        Outcome::Metrics(result) => return Ok((reach, Some(SeriesRow::all(result)))),
    };
    if let Some(oldest) = lines.first().filter(|_| lines.len() >= MOST_LOKI_LINES) {
        reach.gaps.push(format!(
            "Loki gave the newest {MOST_LOKI_LINES} lines, back to {:.0}. For older ones, set `until` or filter the query.",
            oldest.time
        ));
    }
    fill(digest, move |digest| {
        if let Outcome::Lines(lines) = &fetched.data {
            push_streams(digest, lines);
        }
    })
    .await?;
    Ok((reach, None))
}

fn push_streams(digest: &mut Digest, lines: &[wire::Line]) {
    let naming = naming_label(lines);
    let mut streams: HashMap<*const Labels, usize> = HashMap::new();
    for wire::Line { time, text, labels } in lines {
        let next = streams.len();
        let stream = *streams.entry(std::sync::Arc::as_ptr(labels)).or_insert(next);
        let level = ["level", "detected_level"].iter().find_map(|name| Level::named(labels.get(name)?));
        let source = naming.and_then(|name| labels.get(name)).unwrap_or("Loki");
        digest.push(&Line { source, stream, time: *time, text, level });
    }
}

/// The first label that tells the streams apart.
fn naming_label(lines: &[wire::Line]) -> Option<&'static str> {
    let values = |name| lines.iter().map(|line| line.labels.get(name)).collect::<BTreeSet<_>>().len();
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
    use crate::prometheus::read_back::{self, AWKWARD_TEXT};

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
