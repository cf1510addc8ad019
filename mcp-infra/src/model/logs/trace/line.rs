//! The part that a line plays in a stack trace, in the forms of the common runtimes.

use crate::model::logs::reading::{self, Reading, prefix};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::model::logs) enum Part {
    /// The first line of a crash, which belongs to nothing before it.
    Crash,
    /// Python's "Traceback", after which the exception comes last.
    Traceback,
    /// Announces frames: "goroutine 1 [running]:".
    Heading,
    /// "java.io.IOException: disk full".
    Exception,
    /// An exception that led to the one before.
    Cause,
    Frame,
    /// Fixed text between the other parts, or after them.
    Filler,
    /// A further field of a message of PostgreSQL's.
    Detail,
    Other,
}

const CRASHES: [&str; 9] = [
    "Exception in thread ",
    "Unhandled exception",
    "Unhandled Exception",
    "panic: ",
    "fatal error: ",
    "Fatal Python error: ",
    "terminate called ",
    "SIGSEGV: ",
    "SIGABRT: ",
];
const TRACEBACKS: [&str; 2] = ["Traceback (most recent call last)", "Exception Group Traceback"];
const HEADINGS: [&str; 7] = [
    "Stack trace:",
    "PHP Stack trace:",
    "[stacktrace]",
    "stack backtrace:",
    "Stack backtrace:",
    "Call Trace:",
    "stack traceback:",
];
const CAUSES: [&str; 5] = ["Caused by", "---> ", "[cause]: ", "[previous exception] ", "what(): "];
const FILLERS: [&str; 15] = [
    "During handling of the above",
    "The above exception was",
    "[SQL: ",
    "[parameters: ",
    "(Background on this error",
    "Current thread 0x",
    "--- End of ",
    "Emitted 'error' event",
    "Node.js v",
    "[signal SIG",
    "exit status ",
    "note: run with `RUST_BACKTRACE",
    "note: Some details are omitted",
    "thrown in ",
    "PHP   ",
];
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

fn part_of(text: &str, indent: usize) -> Part {
    let starts = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    if starts(&TRACEBACKS) {
        Part::Traceback
    } else if indent == 0 && (starts(&CRASHES) || is_rust_panic(text) || is_node_location(text)) {
        Part::Crash
    } else if starts(&HEADINGS) || text.starts_with("goroutine ") && text.ends_with("]:") {
        Part::Heading
    } else if starts(&CAUSES) || text.strip_prefix("Next ").is_some_and(names_exception) {
        Part::Cause
    } else if is_frame(text, indent) {
        Part::Frame
    } else if names_exception(text) {
        Part::Exception
    } else if starts(&FILLERS) || ["}", "\"}", "Aborted", "Aborted (core dumped)"].contains(&text) || is_caret(text) {
        Part::Filler
    } else {
        Part::Other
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

fn is_rust_panic(text: &str) -> bool {
    text.starts_with("thread '") && (text.contains(" panicked at ") || text.ends_with("has overflowed its stack"))
}

/// Node begins its report of an uncaught error with the place alone: "/app/main.js:3".
fn is_node_location(text: &str) -> bool {
    text.starts_with(['/', 'f', 'n'])
        && !text.contains(' ')
        && text.rsplit_once(':').is_some_and(|(file, line)| {
            line.parse::<u32>().is_ok()
                && (file.starts_with("node:") || [".js", ".mjs", ".cjs", ".ts"].iter().any(|end| file.ends_with(end)))
        })
}

fn is_go_location(text: &str) -> bool {
    text.split(' ')
        .next()
        .and_then(|place| place.split_once(".go:"))
        .is_some_and(|(_, line)| line.parse::<u32>().is_ok())
}

fn is_caret(text: &str) -> bool {
    text.starts_with('^') && text.bytes().all(|byte| byte == b'^')
}

fn is_frame(text: &str, indent: usize) -> bool {
    // Java, .NET, Node and Rust. "at least one" and "at 10:00" are not.
    let is_place = |place: &str| {
        let word = place.trim_start_matches("async ").split(' ').next().unwrap_or_default();
        place.contains('(')
            && (word.contains('.') || place.contains(".js:") || place.contains(".ts:") || place.contains("(node:"))
            || word.contains(':') && word.contains(['/', '.']) && word.ends_with(|c: char| c.is_ascii_digit())
    };
    let is_php = || {
        let call = text
            .strip_prefix('#')
            .and_then(|rest| rest.split_once(' '))
            .filter(|(number, _)| number.parse::<u32>().is_ok());
        call.is_some_and(|(_, call)| {
            call.starts_with(['/', '{', '[']) && (call.contains("): ") || call.contains("]: "))
                || call.starts_with("{main}")
                || call.starts_with("0x")
        })
    };
    indent > 0 && (text.strip_prefix("at ").is_some_and(is_place) || is_go_location(text))
        || text.trim_start_matches("> ").starts_with("File \"") && text.contains("\", line ")
        || is_php()
        || ruby_message(text.trim_start_matches("from ")) == Some("")
}

/// What follows "app.rb:2:in `save'", which in a frame is nothing.
fn ruby_message(text: &str) -> Option<&str> {
    let (place, rest) = text.split_once(' ')?;
    place.strip_suffix(":in")?;
    Some(rest.strip_prefix(['`', '\''])?.split_once('\'')?.1)
}

fn names_exception(text: &str) -> bool {
    let (name, rest) = text.split_at(text.find([':', ' ']).unwrap_or(text.len()));
    let is_class = ["Exception", "Error", "ExceptionGroup"].iter().any(|end| name.ends_with(end))
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._$\\".contains(&byte));
    // "Error reading the file" is a sentence.
    is_class && (rest.is_empty() || rest.starts_with(':') || rest.starts_with(" (") || rest.starts_with(" ["))
        || ruby_message(text).is_some_and(|message| message.ends_with(')'))
}

/// Of a whole trace that a JSON field holds, the last line that names an exception, or else the first.
pub(in crate::model::logs) fn cause_in(trace: &str) -> &str {
    let is_cause = |line: &&str| matches!(part_of(line.trim_start(), 1), Part::Exception | Part::Cause);
    trace.lines().rfind(is_cause).or_else(|| trace.lines().next()).unwrap_or_default().trim()
}
