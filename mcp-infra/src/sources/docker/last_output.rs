//! The line of a log that best says why a run ended.

use std::collections::VecDeque;

use jiff::{SignedDuration, Timestamp};
use mcp_common::Result;

use super::client::Engine;
use super::details::Details;
use super::log_lines::LogLine;
use crate::model::logs::digest::last_error;
use crate::model::time::Window;
use crate::model::wording::one_line;

const LAST_LINES: usize = 50;
const LONGEST_QUOTE: usize = 140;

/// Oldest first.
type Lines = VecDeque<(Timestamp, String)>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LastOutput {
    pub line: String,
    pub is_error: bool,
}

impl LastOutput {
    /// Of the run that `ended`.
    pub(crate) async fn read(engine: &Engine, name: &str, details: &Details, ended: Timestamp) -> Result<Option<Self>> {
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
        engine.log_of_inspected(name, details, None, Some(LAST_LINES)).await?.read_all(count_and_keep).await?;
        // The run after it has filled the tail. A period makes the engine read the log from its start, so it comes second.
        if let Some(end) = end.filter(|_| lines.is_empty() && total > 0) {
            let start = ended.checked_sub(SignedDuration::from_mins(1)).unwrap_or(ended);
            let log = engine.log_of_inspected(name, details, Some(Window { start, end }), None).await?;
            log.read_all(|line| keep(&mut lines, line)).await?;
        }
        Ok(Self::choose(&lines))
    }

    fn choose(lines: &Lines) -> Option<Self> {
        Self::among(lines.iter().map(|(time, text)| (*time, text.as_str())))
    }

    /// The last error or, with none, the last line. `lines` are oldest first.
    pub(crate) fn among<'a>(mut lines: impl DoubleEndedIterator<Item = (Timestamp, &'a str)> + Clone) -> Option<Self> {
        if let Some(line) = last_error(lines.clone().map(|(time, text)| (time, text, None)), LONGEST_QUOTE) {
            return Some(Self { line, is_error: true });
        }
        let (_, last) = lines.rfind(|(_, text)| !text.trim().is_empty())?;
        Some(Self { line: quote(last), is_error: false })
    }
}

/// Text from a container as one short line, masked before it is cut.
pub(crate) fn quote(said: &str) -> String {
    one_line(said, LONGEST_QUOTE)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(log: &str) -> Option<(bool, String)> {
        let lines = log.lines().map(|line| (Timestamp::UNIX_EPOCH, line.to_owned())).collect();
        LastOutput::choose(&lines).map(|words| (words.is_error, words.line))
    }

    #[test]
    fn the_last_error_is_preferred_to_the_last_line() {
        let log = "ERROR old\nERROR lost pg://app:hunter2@db\nlevel=info msg=\"0 jobs failed\"\nbye";
        assert_eq!(chosen(log), Some((true, "ERROR lost pg://app:***@db".to_owned())));
        assert_eq!(chosen("starting\n\x1b[31mno config\x1b[0m\n \n"), Some((false, "no config".to_owned())));
        assert_eq!(chosen(""), None);
    }

    #[test]
    fn a_last_error_that_says_little_comes_with_its_cause() {
        let log =
            "2026-01-31  1:20:01 0 [ERROR] InnoDB: page corruption on disk\n2026-01-31  1:20:01 0 [ERROR] Aborting";
        let (_, said) = chosen(log).unwrap();
        assert!(said.contains("Aborting; just before: ") && said.ends_with("page corruption on disk"), "{said}");
    }
}
