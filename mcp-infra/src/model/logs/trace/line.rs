//! One line of a stack trace.

use crate::model::logs::reading::{self, Reading, prefix};
use crate::model::logs::trace_syntax::{Part, is_go_location, is_node_location, is_rust_panic, part_of};

const DETAILS: [&str; 7] =
    ["DETAIL:  ", "HINT:  ", "STATEMENT:  ", "CONTEXT:  ", "QUERY:  ", "LOCATION:  ", "BACKTRACE:  "];

/// A line of a trace, without what its carrier put in front.
#[derive(Clone, Copy)]
pub(in crate::model::logs) struct Line<'a> {
    pub part: Part,
    /// Without indentation, or the margin of a Python exception group.
    pub text: &'a str,
    /// In spaces, of which a tab is four.
    pub indent: usize,
}

impl<'a> Line<'a> {
    pub(in crate::model::logs) fn new(line: &'a str) -> Self {
        let body = prefix::body(line);
        let margin = body.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
        let indent = margin.map(|byte| if byte == b'\t' { 4 } else { 1 }).sum();
        let text = if indent > 0 { body.trim_start_matches([' ', '\t', '|', '+']) } else { body };
        match detail_in(line) {
            Some(text) => Self { part: Part::Detail, text, indent },
            None => Self { part: part_of(text, indent), text, indent },
        }
    }

    /// Whether the next line is the message, as after Rust's "panicked at src/main.rs:1:2:".
    pub(in crate::model::logs) fn announces_cause(&self) -> bool {
        self.text == "Caused by:" || self.part == Part::Crash && is_rust_panic(self.text) && self.text.ends_with(':')
    }

    /// Whether it says nothing but that a trace follows.
    pub(in crate::model::logs) fn is_banner(&self) -> bool {
        self.part == Part::Traceback || is_node_location(self.text)
    }

    /// The frames of a fatal signal, "line 3 in f", have no exception below them and so do not count.
    pub(in crate::model::logs) fn is_python_frame(&self) -> bool {
        let Self { part, text, .. } = *self;
        part == Part::Frame && text.contains("File \"") && (text.contains(", in ") || !text.contains(" in "))
    }

    /// Go puts the function on a line of its own, above the file.
    pub(in crate::model::logs) fn is_go_frame(&self) -> bool {
        self.part == Part::Frame && is_go_location(self.text)
    }

    /// Whether it is a frame that may be in the program, and not in its runtime.
    pub(in crate::model::logs) fn is_own_frame(&self) -> bool {
        self.part == Part::Frame
            && !["/rustc/", "/src/runtime/", "/src/net/http/"].iter().any(|folder| self.text.contains(folder))
    }
}

/// From the field's name on. What comes before it is PostgreSQL's `log_line_prefix`, which may be anything.
fn detail_in(line: &str) -> Option<&str> {
    let end = line.contains(":  ").then(|| line.find(":  "))?? + ":  ".len();
    let name = DETAILS.iter().find(|name| line[..end].ends_with(**name))?;
    let (before, detail) = line.split_at(end - name.len());
    // An application quotes these fields within a message of its own.
    (!before.starts_with('{') && reading::read(before) == Reading::default()).then_some(detail)
}
