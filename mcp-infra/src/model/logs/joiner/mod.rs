//! Masks the lines of one stream, and joins those that belong together into entries.

#[cfg(test)]
mod tests;

use jiff::{SignedDuration, Timestamp};
use mcp_common::{KeyBlock, mask_secrets, text};

use super::entry::{Entry, LONGEST_LINE};
use super::level::Level;
use super::reading::{self, Reading, prefix};
use super::trace::{Awaited, Line, Stage, Trace};
use super::trace_syntax::Part;

/// A trace is written at once: a line that comes later starts a new entry.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_secs(2);
const MOST_STRAYS: usize = 8;

/// One line, and what its source knows of it.
#[derive(Clone, Copy)]
pub(super) struct Arrival<'a> {
    pub time: Timestamp,
    pub text: &'a str,
    pub level: Option<Level>,
    /// Whether it came in one record of the journal or of Loki with the line before.
    pub is_same_record: bool,
}

struct Open {
    entry: Entry,
    states_level: bool,
    last_part: Part,
}

/// One stream of lines, in order of time.
#[derive(Default)]
pub(super) struct Joiner {
    open: Option<Open>,
    /// Unmarked lines after an error. They are part of it if its trace goes on below them, and else stand alone.
    strays: Vec<Open>,
    key_block: KeyBlock,
}

impl Joiner {
    /// Gives `ended` the entries that this line ends. `wanted` is in lower case.
    pub(crate) fn push(&mut self, arrival: Arrival, wanted: Option<&str>, mut ended: impl FnMut(Entry)) {
        let visible = text::strip_controls(arrival.text);
        let visible = visible.trim_end();
        if visible.is_empty() {
            return;
        }
        let without_key = self.key_block.masked(visible);
        let visible = without_key.as_deref().unwrap_or(visible);
        let masked = mask_secrets(visible);
        // Searching the masked text keeps `contains` from spelling out a secret.
        let is_wanted = wanted.is_none_or(|wanted| masked.to_lowercase().contains(wanted));
        let shown = text::truncate(&masked, LONGEST_LINE);
        let line = Line::new(&shown);
        // A mask can swallow the quotes between fields, so the line is read as it came.
        let reading = reading::read(visible);

        if let Some(open) =
            self.open.as_mut().filter(|open| !self.strays.is_empty() && open.resumes_at(&line, arrival.time))
        {
            for Open { entry, .. } in self.strays.drain(..) {
                open.extend(&entry.head, &Line::new(&entry.head), entry.is_wanted);
            }
        }
        let is_stray = self.strays.len() < MOST_STRAYS
            && self.open.as_ref().is_some_and(|open| open.may_own(&line, &shown, &reading, arrival.time));
        if !self.strays.is_empty() && !is_stray {
            let last = self.strays.pop();
            self.finish(&mut ended);
            self.open = last;
        }
        match &mut self.open {
            Some(open) if self.strays.is_empty() && open.continues_with(&line, &shown, &reading, arrival) => {
                open.extend(&shown, &line, is_wanted);
            }
            _ if is_stray => self.strays.push(Open::new(&shown, &line, reading, arrival, is_wanted)),
            open => {
                if let Some(before) = open.replace(Open::new(&shown, &line, reading, arrival, is_wanted)) {
                    ended(before.entry);
                }
            }
        }
    }

    /// Gives up the entries that were waiting for more lines.
    pub(crate) fn finish(&mut self, ended: impl FnMut(Entry)) {
        self.open.take().into_iter().chain(self.strays.drain(..)).map(|open| open.entry).for_each(ended);
    }
}

impl Open {
    fn new(shown: &str, line: &Line, reading: Reading, arrival: Arrival, is_wanted: bool) -> Self {
        let level = match line.part {
            Part::Crash | Part::Traceback | Part::Heading | Part::Frame => Level::Error,
            // Its message is outside the period, and its words are a query's.
            Part::Detail => Level::Info,
            _ => reading.level(arrival.level),
        };
        let entry = Entry {
            time: arrival.time,
            level,
            http_status: reading.http_status,
            is_wanted,
            gist: reading.gist.map(|gist| text::truncate(&mask_secrets(&gist), LONGEST_LINE).into_owned()),
            head: shown.to_owned(),
            trace: Trace::after(line),
        };
        Self { entry, states_level: reading.stated.is_some(), last_part: line.part }
    }

    fn extend(&mut self, shown: &str, line: &Line, is_wanted: bool) {
        // Node can print where a deprecation warning came from.
        if matches!(line.part, Part::Frame | Part::Heading | Part::Traceback) && !self.entry.head.contains("Warning: ")
        {
            self.entry.level = Level::Error;
        }
        self.entry.is_wanted |= is_wanted;
        self.entry.trace.extend(shown, line);
        self.last_part = line.part;
    }

    fn is_open_at(&self, time: Timestamp) -> bool {
        let is_access_log = self.entry.http_status.is_some() && self.entry.gist.is_some();
        time.duration_since(self.entry.time) <= LONGEST_PAUSE && !is_access_log
    }

    fn continues_with(&self, line: &Line, shown: &str, reading: &Reading, arrival: Arrival) -> bool {
        let Entry { level, trace, head, .. } = &self.entry;
        let is_error = *level == Level::Error;
        let is_text_of_message = || {
            let is_set_off = line.indent > 1 || arrival.is_same_record || line.indent == 1 && level.is_trouble();
            is_set_off && (level.is_trouble() || self.states_level) && !has_own_header(line, reading, *level)
        };
        self.is_open_at(arrival.time)
            && match line.part {
                Part::Crash => false,
                Part::Detail => true,
                Part::Traceback => {
                    is_error && (trace.stage < Stage::Frames || self.last_part == Part::Filler || line.indent > 2)
                }
                Part::Heading => level.is_trouble(),
                Part::Frame => is_error || !line.is_python_frame(),
                Part::Cause => is_error || is_text_of_message(),
                Part::Filler => level.is_trouble() || is_text_of_message(),
                Part::Exception if line.indent > 3 || trace.awaited == Awaited::Exception => {
                    is_error || is_text_of_message()
                }
                Part::Exception => {
                    // Ruby prints the cause as it does the exception, and so does the next run of a crash loop.
                    let is_ruby_cause = self.last_part == Part::Frame && line.text.contains(":in ") && shown != head;
                    let is_first = trace.stage == Stage::Message;
                    // Many programs begin a message of its own with "Error: ".
                    let is_plainly_thrown = !line.text.starts_with("Error:") || self.last_part == Part::Filler;
                    is_error && (is_ruby_cause || is_first && is_plainly_thrown || line.indent > 0)
                }
                Part::Other => {
                    is_text_of_message() || trace.awaited != Awaited::Nothing && !has_own_header(line, reading, *level)
                }
            }
    }

    /// Whether a line that does not continue this entry at once may yet turn out to be within its trace.
    fn may_own(&self, line: &Line, shown: &str, reading: &Reading, time: Timestamp) -> bool {
        let is_unmarked = match line.part {
            Part::Other => {
                reading.stated.is_none() && reading.gist.is_none() && !shown.split(' ').take(3).any(prefix::is_time)
            }
            Part::Exception => self.entry.trace.stage == Stage::Message,
            _ => false,
        };
        is_unmarked && self.entry.level == Level::Error && self.is_open_at(time)
    }

    /// Whether the trace goes on with this line, after some strays.
    fn resumes_at(&self, line: &Line, time: Timestamp) -> bool {
        let has_frames = self.entry.trace.stage == Stage::Frames;
        self.is_open_at(time)
            && match line.part {
                // After other frames, the stray is an exception of an unusual name, which starts a trace of its own.
                Part::Frame => !has_frames || self.last_part == Part::Cause || line.is_go_frame(),
                Part::Traceback => !has_frames,
                Part::Heading | Part::Cause => true,
                Part::Filler => line.text != "}" && !line.text.starts_with("Aborted"),
                _ => false,
            }
    }
}

/// Some loggers pad a level or a time with spaces. The properties of an error are indented too, in lower case.
fn has_own_header(line: &Line, reading: &Reading, above: Level) -> bool {
    let is_property =
        line.indent > 0 && line.text.starts_with(|c: char| c.is_ascii_lowercase() || c == '"' || c == '\'');
    let is_shallow = line.indent < 4;
    reading.stated.is_some_and(|stated| !is_property && (is_shallow || stated > above))
        || is_shallow && reading.http_status.is_some()
}
