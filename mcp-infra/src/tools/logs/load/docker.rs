//! Reads the logs of several containers at once, and folds them as they arrive.

use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use mcp_common::{Error, Result, call, text};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use super::{Period, TAIL_LINES, fill, only_the_newest};
use crate::model::logs::digest::{Digest, Line};
use crate::model::survey::timed_out;
use crate::sources::docker::container::Container;
use crate::sources::docker::log_lines::{LogLine, LogStream};
use crate::sources::engines::Inventory;
use crate::tools::logs::answer::Unread;

/// Shared among the containers of one call.
const MOST_DOCKER_LINES: usize = 200_000;
const FEWEST_LINES_OF_CONTAINER: usize = 5000;
const CONTAINERS_AT_ONCE: usize = 8;

pub(in crate::tools::logs) async fn containers(
    inventory: &Inventory,
    containers: &[Container],
    period: Period,
    digest: &mut Digest,
) -> Result<Unread> {
    let share = (MOST_DOCKER_LINES / containers.len().max(1)).max(FEWEST_LINES_OF_CONTAINER);
    let (window, tail) = match period {
        Period::Recent(window) => (Some(window), Some(share)),
        Period::Past(window) => (Some(window), None),
        Period::Tail => (None, Some(TAIL_LINES)),
    };
    let deadline = Instant::now() + call::time_left().mul_f64(0.7);
    let (sender, pieces) = mpsc::channel(1);
    let is_spread = containers.iter().any(|container| container.engine != containers[0].engine);
    let source = |container: &Container| if is_spread { container.label() } else { container.name().to_owned() };
    let sources = &containers.iter().map(source).collect::<Vec<_>>();
    let read = |index: usize, sender: mpsc::Sender<Piece>| async move {
        let (source, mut count, mut last) = (sources[index].as_str(), 0, None);
        let reading = async {
            let mut log = inventory.engine_of(&containers[index]).log(&containers[index], window, tail).await?;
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

    let (mut unread, mut cut, mut failures) = (Unread { gaps: inventory.gaps() }, Vec::new(), Vec::new());
    for (name, outcome, lines, last) in outcomes {
        match (outcome, last) {
            (Ok(Ok(())), _) => cut.extend((window.is_some() && Some(lines) == tail).then_some(name)),
            (Ok(Err(error)), _) => failures.push((name, error)),
            (Err(_), Some(last)) => {
                unread.gaps.push(format!("Time ran out: {name} was read up to {last:.0}. Use a shorter period."));
            }
            (Err(_), None) => failures.push((name, timed_out("Docker", "sent no log in time."))),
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
            unread.gaps.push(format!("Could not read {}: {cause}", text::truncate(&text::list(names), 200)));
        }
    }
    if !cut.is_empty() {
        unread.gaps.push(only_the_newest(share, &text::list(cut)));
    }
    Ok(unread)
}

/// Some lines of one container's log.
struct Piece {
    source: String,
    lines: Vec<(Timestamp, LogStream, Box<str>)>,
}

fn push_pieces(digest: &mut Digest, mut pieces: mpsc::Receiver<Piece>) {
    while let Some(Piece { source, lines }) = pieces.blocking_recv() {
        for (time, stream, text) in call::while_wanted(lines) {
            let stream = usize::from(stream == LogStream::Stderr);
            digest.push(&Line { source: &source, stream, time, text: &text, level: None });
        }
    }
}
