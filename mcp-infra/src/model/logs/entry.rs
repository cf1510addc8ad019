//! One event of a log: a line, with the stack trace or other lines that belong to it.

use jiff::Timestamp;
use mcp_common::text;

use super::level::Level;
use super::trace::Trace;

pub(super) const LONGEST_LINE: usize = 2000;

/// All its text is masked.
#[derive(Debug)]
pub(crate) struct Entry {
    pub time: Timestamp,
    pub level: Level,
    pub http_status: Option<u16>,
    /// Whether any of its lines holds the wanted text.
    pub is_wanted: bool,
    /// The message of a structured line, or the method and path of a request.
    pub gist: Option<String>,
    pub head: String,
    pub(super) trace: Trace,
}

impl Entry {
    /// The text by which similar entries are recognised.
    pub(super) fn signature(&self) -> String {
        let head = Some(self.gist.as_deref().unwrap_or(&self.head)).filter(|_| !self.trace.replaces_head());
        let lines = head.into_iter().chain(self.trace.chief_lines());
        lines.collect::<Vec<_>>().join("\n")
    }

    /// Its first line, and of a trace the cause and where it was thrown, each in up to `width` characters.
    pub(super) fn brief(&self, width: usize) -> String {
        let mut head = text::truncate(&self.head, width);
        // The message of a long structured line may come after the cut.
        if let Some(gist) = self.gist.as_ref().filter(|gist| self.head.len() > width && !head.contains(*gist)) {
            head = text::truncate(&format!("{gist} | {}", self.head), width).into_owned().into();
        }
        let head = Some(head).filter(|_| !self.trace.replaces_head());
        let rest = self.trace.chief_lines().map(|line| text::truncate(line, width));
        head.into_iter().chain(rest).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn whole(&self) -> String {
        [vec![self.head.clone()], self.trace.lines()].concat().join("\n")
    }
}

/// A brief or a signature on one line of at most `width` characters. A long first line does not push the cause out.
pub(crate) fn on_one_line(lines: &str, width: usize) -> String {
    let joined = match lines.split_once('\n') {
        Some((head, rest)) => {
            let room = width.saturating_sub(rest.lines().next().unwrap_or_default().chars().count() + " | …".len());
            format!("{} | {}", text::truncate(head, room.max(width / 2)), rest.replace('\n', " | "))
        }
        None => lines.to_owned(),
    };
    text::truncate(&joined, width).into_owned()
}
