//! The part that a line plays in a stack trace, in the forms of the common runtimes.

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    /// The first line of a crash, which belongs to nothing before it.
    Crash,
    /// Python's "Traceback", after which the exception comes last.
    Traceback,
    /// Announces frames: `goroutine 1 [running]:`.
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

pub(super) fn part_of(text: &str, indent: usize) -> Part {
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

pub(super) fn is_rust_panic(text: &str) -> bool {
    text.starts_with("thread '") && (text.contains(" panicked at ") || text.ends_with("has overflowed its stack"))
}

/// Node begins its report of an uncaught error with the place alone: "/app/main.js:3".
pub(super) fn is_node_location(text: &str) -> bool {
    text.starts_with(['/', 'f', 'n'])
        && !text.contains(' ')
        && text.rsplit_once(':').is_some_and(|(file, line)| {
            line.parse::<u32>().is_ok()
                && (file.starts_with("node:") || [".js", ".mjs", ".cjs", ".ts"].iter().any(|end| file.ends_with(end)))
        })
}

pub(super) fn is_go_location(text: &str) -> bool {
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
pub(super) fn cause_in(trace: &str) -> &str {
    let is_cause = |line: &&str| matches!(part_of(line.trim_start(), 1), Part::Exception | Part::Cause);
    trace.lines().rfind(is_cause).or_else(|| trace.lines().next()).unwrap_or_default().trim()
}
