//! Joins the lines of a stack trace into one entry, with its secrets masked.

use std::collections::VecDeque;

use jiff::{SignedDuration, Timestamp};
use mcp_common::{mask_secrets, text};

use super::reading::{self, Level, Reading};

const LONGEST_LINE: usize = 2000;
/// Of a longer trace, the first and the last half of this many lines are kept.
const MOST_TRACE_LINES: usize = 40;
/// A trace is written at once: a line that comes later starts a new entry.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_secs(2);
const PYTHON_TRACE: &str = "Traceback (most recent call last)";

#[derive(Debug)]
pub(super) struct Entry {
    pub time: Timestamp,
    pub level: Level,
    pub http_status: Option<u16>,
    /// Whether any of its lines holds the wanted text.
    pub is_wanted: bool,
    gist: Option<String>,
    head: String,
    trace: VecDeque<String>,
    lines_left_out: usize,
    /// The last line that names an exception, which is the root cause in Java and the outcome in Python.
    cause: Option<String>,
    /// The frame where it was thrown.
    frame: Option<String>,
    in_python_trace: bool,
}

impl Entry {
    /// The text by which similar entries are recognised.
    pub(super) fn signature(&self) -> String {
        let head = self.gist.as_ref().unwrap_or(&self.head);
        self.cause.as_ref().map_or_else(|| head.clone(), |cause| format!("{cause} {head}"))
    }

    /// Its first line in up to `width` characters, and of a trace the cause and where it was thrown.
    pub(super) fn brief(&self, width: usize) -> String {
        let mut head = text::truncate(&self.head, width);
        // The message of a long structured line may come after the cut.
        if let Some(gist) = self.gist.as_ref().filter(|gist| self.head.len() > width && !head.contains(*gist)) {
            head = text::truncate(&format!("{gist} | {}", self.head), width).into_owned().into();
        }
        let detail = self.frame.as_ref().or(self.trace.front().filter(|_| self.cause.is_none()));
        let rest = [self.cause.as_ref(), detail].into_iter().flatten().map(|line| text::truncate(line.trim(), width));
        let head = Some(head).filter(|head| self.cause.is_none() || !head.starts_with(PYTHON_TRACE));
        head.into_iter().chain(rest).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn whole(&self) -> String {
        let mut lines: Vec<_> = [&self.head].into_iter().chain(&self.trace).cloned().collect();
        if self.lines_left_out > 0 {
            lines.insert(1 + MOST_TRACE_LINES / 2, format!("… {} …", text::count(self.lines_left_out, "line")));
        }
        lines.join("\n")
    }

    fn continues_with(&self, time: Timestamp, line: &str) -> bool {
        if time.duration_since(self.time) > LONGEST_PAUSE || self.http_status.is_some() {
            return false;
        }
        let is_indented = line.starts_with([' ', '\t']);
        let is_first = self.trace.is_empty();
        let in_go_trace = || self.trace.iter().any(|line| line.starts_with("goroutine "));
        self.in_python_trace
            || is_indented && is_frame(line)
            || self.level >= Level::Warning
                && (is_indented && !line.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '[')
                    || [
                        "Caused by",
                        "goroutine ",
                        "[signal ",
                        "Stack trace:",
                        "During handling of",
                        "The above exception",
                    ]
                    .iter()
                    .any(|start| line.starts_with(start))
                    || line.starts_with(PYTHON_TRACE)
                        && (is_first || self.trace.back().is_some_and(|last| last.ends_with(':')))
                    || is_first && names_exception(line) && !names_exception(&self.head)
                    || (line.ends_with(')') && !line.contains(": ") || line.starts_with("created by "))
                        && in_go_trace())
    }

    fn extend(&mut self, line: &str) {
        let is_indented = line.starts_with([' ', '\t']);
        if is_frame(line) {
            // Python lists the innermost frame last, and the others first.
            if self.frame.is_none() || self.in_python_trace {
                self.frame = Some(line.to_owned());
            }
        } else if !is_indented && (self.in_python_trace || line.starts_with("Caused by") || names_exception(line)) {
            self.cause = Some(line.to_owned());
        }
        self.in_python_trace = line.starts_with(PYTHON_TRACE) || self.in_python_trace && is_indented;
        if self.trace.len() == MOST_TRACE_LINES {
            self.trace.remove(MOST_TRACE_LINES / 2);
            self.lines_left_out += 1;
        }
        self.trace.push_back(text::truncate(line, LONGEST_LINE / 8).into_owned());
    }
}

fn is_frame(line: &str) -> bool {
    let trimmed = line.trim_start();
    trimmed.starts_with("at ") || trimmed.starts_with("File \"") || line.starts_with("\t/")
}

fn names_exception(line: &str) -> bool {
    let name = line.split([':', ' ']).next().unwrap_or_default();
    name.ends_with("Exception") || name.ends_with("Error")
}

/// One stream of lines, in order of time.
#[derive(Default)]
pub(super) struct Joiner {
    open: Option<Entry>,
    in_private_key: bool,
}

impl Joiner {
    /// Gives the entry that this line ends. `stated` is the level that the source gave the line,
    /// and `wanted` is in lower case.
    pub(super) fn push(
        &mut self,
        time: Timestamp,
        line: &str,
        stated: Option<Level>,
        wanted: Option<&str>,
    ) -> Option<Entry> {
        let visible = text::strip_controls(line);
        let visible = visible.trim_end();
        if visible.is_empty() || self.hides_key(visible) {
            return None;
        }
        let masked = mask_secrets(visible);
        // Searching the masked text keeps `contains` from spelling out a secret.
        let is_wanted = wanted.is_none_or(|wanted| masked.to_lowercase().contains(wanted));
        let shown = text::truncate(&masked, LONGEST_LINE).into_owned();
        if let Some(open) = self.open.as_mut().filter(|open| open.continues_with(time, &shown)) {
            open.is_wanted |= is_wanted;
            open.extend(&shown);
            return None;
        }
        // Masking can break a line's JSON, so the line is read as it came.
        let Reading { level, http_status, gist } = reading::read(visible);
        let level = level.max(stated.filter(|stated| *stated != Level::Info)).unwrap_or(Level::Info);
        self.open.replace(Entry {
            time,
            level,
            http_status,
            is_wanted,
            gist: gist.map(|gist| text::truncate(&mask_secrets(&gist), LONGEST_LINE).into_owned()),
            in_python_trace: shown.starts_with(PYTHON_TRACE),
            head: shown,
            trace: VecDeque::new(),
            lines_left_out: 0,
            cause: None,
            frame: None,
        })
    }

    pub(super) fn finish(self) -> Option<Entry> {
        self.open
    }

    /// The body of a PEM key is on lines of its own, where nothing else marks it as secret.
    fn hides_key(&mut self, line: &str) -> bool {
        let is_base64 = || line.trim_start().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
        let is_body = self.in_private_key && is_base64();
        self.in_private_key = is_body || line.contains("-----BEGIN ") && line.ends_with("PRIVATE KEY-----");
        is_body
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries(log: &str) -> Vec<Entry> {
        let mut joiner = Joiner::default();
        let mut entries: Vec<_> =
            log.lines().filter_map(|line| joiner.push(Timestamp::UNIX_EPOCH, line, None, None)).collect();
        entries.extend(joiner.finish());
        entries
    }

    fn briefs(log: &str) -> Vec<String> {
        entries(log).iter().map(|entry| entry.brief(80)).collect()
    }

    #[test]
    fn a_trace_is_one_entry_that_shows_its_cause_and_place() {
        let python = "Traceback (most recent call last):\n  File \"a.py\", line 1\n    f()\n  File \"b.py\", line 9\n    x[k]\nKeyError: 'id'\nnext";
        assert_eq!(briefs(python), ["KeyError: 'id'\nFile \"b.py\", line 9", "next"]);
        let go = "panic: nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/app/main.go:8 +0x1d\nnext";
        assert_eq!(briefs(go), ["panic: nil map\n/app/main.go:8 +0x1d", "next"]);
        let node = "TypeError: x is undefined\n    at f (a.js:1:2)\n    at g (a.js:3:4)\nRangeError: deep";
        assert_eq!(briefs(node), ["TypeError: x is undefined\nat f (a.js:1:2)", "RangeError: deep"]);
    }

    #[test]
    fn a_long_trace_keeps_its_root_cause_and_both_ends() {
        let frames = "\tat a.B.c(B.java:1)\n".repeat(500);
        let java =
            format!("ERROR save\na.WrapException: x\n{frames}Caused by: a.IOException: full\n{frames}\t... 9 more");
        assert_eq!(briefs(&java), ["ERROR save\nCaused by: a.IOException: full\nat a.B.c(B.java:1)"]);
        let whole = entries(&java)[0].whole();
        assert!(whole.lines().count() == 42 && whole.contains("… 963 lines …") && whole.ends_with("9 more"), "{whole}");
    }

    #[test]
    fn secrets_are_masked_before_the_cut_and_keys_are_dropped() {
        let cut_in_password = format!("{} postgres://app:hunter2hunter2@db", "x".repeat(55));
        assert!(briefs(&cut_in_password)[0].ends_with("app:***@db"));
        let key = briefs("-----BEGIN RSA PRIVATE KEY-----\nMIIEow+/\nAbCd==\n-----END RSA PRIVATE KEY-----\nready");
        assert!(key.len() == 3 && !key.concat().contains("MIIE"), "{key:?}");
    }

    #[test]
    fn a_message_after_the_cut_is_brought_forward() {
        let line = format!(r#"{{"trace":"{}","level":"error","msg":"save","err":"disk full"}}"#, "a".repeat(200));
        assert!(briefs(&line)[0].starts_with("save: disk full | {"));
    }
}
