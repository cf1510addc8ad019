//! The end of a container's log, as it was when a run ended.

use std::collections::VecDeque;

use jiff::{SignedDuration, Timestamp};
use mcp_common::Result;

use super::client::Engine;
use super::details::Details;
use super::log_lines::LogLine;
use crate::model::logs::last_output::LastOutput;
use crate::model::time::Window;

const LAST_LINES: usize = 50;

/// Oldest first.
type Lines = VecDeque<(Timestamp, String)>;

impl Engine {
    /// Of the run that `ended`.
    pub(crate) async fn last_output(
        &self,
        name: &str,
        details: &Details,
        ended: Timestamp,
    ) -> Result<Option<LastOutput>> {
        // A line's time is when the engine read it, which can be just after the exit or just before the next start.
        let next_start = details.state.started_at.filter(|_| details.is_up());
        let end = next_start.and_then(|start| ended.checked_add(start.duration_since(ended) / 2).ok());
        let (mut lines, mut total) = (Lines::new(), 0);
        let keep = |lines: &mut Lines, line: LogLine<'_>| {
            if end.is_none_or(|end| line.time <= end) {
                lines.push_back((line.time, line.text.to_owned()));
                lines.drain(..lines.len().saturating_sub(LAST_LINES));
            }
        };
        let count_and_keep = |line: LogLine<'_>| {
            total += 1;
            keep(&mut lines, line);
        };
        self.log_of_inspected(name, details, None, Some(LAST_LINES)).await?.read_all(count_and_keep).await?;
        // The run after it has filled the tail. A period makes the engine read the log from its start, so it comes second.
        if let Some(end) = end.filter(|_| lines.is_empty() && total > 0) {
            let start = ended.checked_sub(SignedDuration::from_mins(1)).unwrap_or(ended);
            let log = self.log_of_inspected(name, details, Some(Window { start, end }), None).await?;
            log.read_all(|line| keep(&mut lines, line)).await?;
        }
        Ok(LastOutput::among(lines.iter().map(|(time, text)| (*time, text.as_str()))))
    }
}
