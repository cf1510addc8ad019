//! The lines that follow the first of an entry, and those among them that an example shows.

mod line;

use std::collections::VecDeque;

use mcp_common::text;

pub(super) use self::line::Line;
use super::trace_syntax::Part;

const LONGEST_LINE: usize = 250;
/// Of a longer trace, the first and the last half of this many lines are kept.
const MOST_LINES: usize = 40;

/// How far a trace has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    #[default]
    Message,
    Exception,
    Frames,
}

/// What the lines so far have announced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Awaited {
    #[default]
    Nothing,
    /// Python names it after the frames.
    Exception,
    /// On the very next line.
    Cause,
}

#[derive(Debug, Default)]
pub(super) struct Trace {
    pub stage: Stage,
    pub awaited: Awaited,
    lines: VecDeque<String>,
    left_out: usize,
    /// Whether the first line says nothing but that a trace follows.
    follows_banner: bool,
    /// The line that goes on with the message, as .NET's console and PostgreSQL write it.
    message: Option<String>,
    /// The innermost exception.
    cause: Option<String>,
    /// In Python and PHP, which print the innermost exception first, the last one.
    outcome: Option<String>,
    /// Where it was thrown.
    frame: Option<String>,
}

impl Trace {
    pub(super) fn after(head: &Line) -> Self {
        let mut trace = Self { follows_banner: head.is_banner(), ..Self::default() };
        trace.advance(head);
        trace
    }

    /// `line` is the reading of `whole`.
    pub(crate) fn extend(&mut self, whole: &str, line: &Line) {
        self.keep_if_chief(line);
        self.advance(line);
        if self.lines.len() == MOST_LINES {
            self.lines.remove(MOST_LINES / 2);
            self.left_out += 1;
        }
        self.lines.push_back(text::truncate(whole, LONGEST_LINE).into_owned());
    }

    /// Python indents its source lines, and any name may be an exception's.
    fn ends_traceback(&self, line: &Line) -> bool {
        self.awaited == Awaited::Exception
            && (line.part == Part::Exception || line.part == Part::Other && line.indent == 0)
    }

    fn advance(&mut self, line: &Line) {
        self.stage = self.stage.max(match line.part {
            Part::Frame => Stage::Frames,
            Part::Exception | Part::Cause => Stage::Exception,
            _ => Stage::Message,
        });
        self.awaited = match self.awaited {
            _ if line.announces_cause() => Awaited::Cause,
            _ if line.part == Part::Traceback || line.is_python_frame() => Awaited::Exception,
            Awaited::Exception if !self.ends_traceback(line) => Awaited::Exception,
            // A chain of causes is a list of indented lines.
            Awaited::Cause if line.part == Part::Other && line.indent > 0 => Awaited::Cause,
            _ => Awaited::Nothing,
        };
    }

    fn keep_if_chief(&mut self, line: &Line) {
        let is_of_group = line.part == Part::Exception && line.indent > 0 && self.stage == Stage::Frames;
        let place = match line.part {
            // Python lists the innermost frame last, and the others first.
            Part::Frame if line.is_own_frame() && (self.frame.is_none() || self.awaited == Awaited::Exception) => {
                &mut self.frame
            }
            _ if self.ends_traceback(line) || is_of_group => {
                // A group's own line only counts the exceptions in it.
                let is_first = self.cause.as_ref().is_none_or(|cause| cause.contains("ExceptionGroup"));
                if is_first { &mut self.cause } else { &mut self.outcome }
            }
            Part::Cause if line.text.starts_with("Next ") => &mut self.outcome,
            Part::Exception if self.follows_banner && self.stage == Stage::Message => &mut self.message,
            Part::Exception | Part::Cause if !line.announces_cause() => &mut self.cause,
            Part::Other if self.awaited == Awaited::Cause => &mut self.cause,
            Part::Other | Part::Detail if self.awaits_message() && !line.text.ends_with(['{', '(']) => {
                &mut self.message
            }
            _ => return,
        };
        *place = Some(text::truncate(line.text, 2 * LONGEST_LINE).into_owned());
    }

    fn awaits_message(&self) -> bool {
        self.lines.is_empty() && self.stage == Stage::Message && !self.follows_banner
    }

    /// What an example shows below the first line.
    pub(super) fn chief_lines(&self) -> impl Iterator<Item = &str> {
        [&self.message, &self.cause, &self.outcome, &self.frame].into_iter().flatten().map(String::as_str)
    }

    /// Whether an example does without the first line.
    pub(super) fn replaces_head(&self) -> bool {
        self.follows_banner && (self.message.is_some() || self.cause.is_some())
    }

    /// With a line that counts those left out.
    pub(crate) fn lines(&self) -> Vec<String> {
        let mut lines = Vec::from(self.lines.clone());
        if self.left_out > 0 {
            lines.insert(MOST_LINES / 2, format!("… {} …", text::count(self.left_out, "line")));
        }
        lines
    }
}
