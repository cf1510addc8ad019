//! What is wrong with one pod, and the cluster's messages cut down to their cause.

use std::fmt;

use jiff::Timestamp;

use crate::model::logs::last_output::LastOutput;
use crate::model::wording::one_line;
use crate::sources::kubernetes::log::Run;

const LONGEST_MESSAGE: usize = 200;
/// What follows the last of these is the cause. What precedes it only names the layers that passed it on.
const WRAPPERS: [&str; 6] = [
    "unable to start container process: ",
    "error during container init: ",
    "failed to resolve reference ",
    " desc = ",
    "is forbidden: ",
    "Error: ",
];
/// The scheduler adds that these did not help either.
const AFTERTHOUGHTS: [&str; 2] = [" no new claims", " preemption: "];

/// In the order in which they are told, where a workload's pods differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    OutOfMemory,
    Crash,
    Probe,
    Image,
    CannotStart,
    /// No node, or no volume, is free for it.
    NoPlace,
    Unready,
    Evicted,
    Terminating,
    /// Nothing is wrong yet.
    Starting,
}

pub(crate) struct Symptom {
    pub cause: Cause,
    pub(super) words: String,
    pub since: Option<Timestamp>,
    /// It runs again, or has been replaced.
    pub is_over: bool,
    /// The run whose log may say more.
    pub run: Option<Run>,
    pub last_words: Option<LastOutput>,
}

impl Symptom {
    pub(super) fn new(cause: Cause, words: impl Into<String>, since: Option<Timestamp>) -> Self {
        Self { cause, words: words.into(), since, is_over: false, run: None, last_words: None }
    }

    pub(super) fn after(self, opening: &str) -> Self {
        Self { words: format!("{opening}{}", self.words), ..self }
    }

    pub(crate) fn is_fault(&self) -> bool {
        self.cause != Cause::Starting
    }
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.last_words {
            Some(LastOutput { line, is_error: true }) => write!(f, "{}: «{line}»", self.words),
            Some(LastOutput { line, is_error: false }) => write!(f, "{}; last output «{line}»", self.words),
            None => f.write_str(&self.words),
        }
    }
}

/// Masked, on one line, and without a final stop.
pub(crate) fn gist(message: &str) -> String {
    let cause = WRAPPERS.iter().fold(message, |rest, wrapper| rest.rsplit(wrapper).next().unwrap_or(rest));
    let cause = AFTERTHOUGHTS.iter().fold(cause, |rest, addition| rest.split(addition).next().unwrap_or(rest));
    one_line(cause.trim().trim_end_matches(": unknown").trim_end_matches([',', '.']), LONGEST_MESSAGE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_cut_down_to_its_cause() {
        let cases = [
            (
                "failed to create task: runc create failed: unable to start container process: no file: unknown",
                "no file",
            ),
            (
                "0/3 nodes are available: 3 Insufficient memory. preemption: 0/3 nodes",
                "0/3 nodes are available: 3 Insufficient memory",
            ),
            ("pods \"a-1\" is forbidden: exceeded quota: q", "exceeded quota: q"),
            ("cannot reach\npg://app:hunter2@db.", "cannot reach pg://app:***@db"),
        ];
        for (message, cause) in cases {
            assert_eq!(gist(message), cause);
        }
    }
}
