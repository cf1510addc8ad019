//! Reads a unit's records from the journal.

use jiff::Timestamp;
use mcp_common::{Result, call, text};

use super::{Period, TAIL_LINES, fill, only_the_newest};
use crate::model::logs::digest::{Digest, Line};
use crate::model::logs::level::Level;
use crate::model::time::Window;
use crate::sources::systemd::client::Systemd;
use crate::sources::systemd::journal;
use crate::tools::logs::answer::Unread;

const MOST_JOURNAL_LINES: usize = 50_000;

pub(in crate::tools::logs) async fn unit(
    systemd: &Systemd,
    name: &str,
    period: Period,
    digest: &mut Digest,
) -> Result<Unread> {
    let (window, most) = match period {
        Period::Recent(window) | Period::Past(window) => (window, MOST_JOURNAL_LINES),
        Period::Tail => (Window { start: Timestamp::UNIX_EPOCH, end: call::now() }, TAIL_LINES),
    };
    let excerpt = journal::of_unit(systemd, name, window, most).await?;
    let mut unread = Unread::default();
    if excerpt.records.is_empty() {
        journal::require_unit(systemd, name).await?;
        if !journal::reaches_back_to(systemd, window.end).await? {
            unread.gaps.push("The journal does not reach back to that period.".to_owned());
        }
    }
    if excerpt.has_older && !matches!(period, Period::Tail) {
        unread.gaps.push(only_the_newest(excerpt.records.len(), name));
    }
    if excerpt.unreadable > 0 {
        unread.gaps.push(format!("Skipped {} over 1 MB.", text::count(excerpt.unreadable, "record")));
    }
    let is_glob = name.contains(['*', '?', '[']);
    let name = name.to_owned();
    fill(digest, move |digest| {
        for record in mcp_common::call::while_wanted(&excerpt.records) {
            let source = record.unit.as_deref().filter(|_| is_glob).unwrap_or(&name);
            let stream = usize::from(record.is_from_manager);
            let level = record.level.and_then(Level::if_chosen);
            digest.push(&Line { source, stream, time: record.time, text: &record.message, level });
        }
    })
    .await?;
    Ok(unread)
}
