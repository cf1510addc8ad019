//! The end of one run, and who ended it.

use jiff::{SignedDuration, Timestamp};

// The exit codes that these signals leave.
const SIGINT: i64 = 130;
pub(crate) const SIGKILL: i64 = 137;
const SIGTERM: i64 = 143;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// Nobody asked the engine for it.
    Own,
    /// A person, a deployment, or the engine shutting down.
    Request,
    Unknown,
}

impl Cause {
    /// When a request would be on record, and is not. The engine does not record Ctrl-C at a container's terminal.
    pub(crate) fn without_request(code: Option<i64>) -> Self {
        if code == Some(SIGINT) { Self::Unknown } else { Self::Own }
    }

    /// When only the code is left. A stop leaves the same ones as a signal from anywhere else.
    pub(crate) fn without_record(code: Option<i64>, out_of_memory: bool) -> Self {
        if matches!(code, Some(SIGINT | SIGKILL | SIGTERM)) && !out_of_memory { Self::Unknown } else { Self::Own }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Exit {
    pub at: Timestamp,
    /// The engine forgets it when the container starts again.
    pub code: Option<i64>,
    pub lasted: Option<SignedDuration>,
    pub out_of_memory: bool,
    pub cause: Cause,
}

impl Exit {
    pub(crate) fn is_crash(self) -> bool {
        self.cause == Cause::Own && (self.out_of_memory || self.code != Some(0))
    }

    /// "exited with code 3"
    pub(crate) fn describe(self) -> String {
        match (self.cause, self.code) {
            // The code of an OOM kill too.
            (Cause::Request, Some(SIGKILL)) if !self.out_of_memory => {
                "stopped on request (exit code 137, no OOM kill recorded)".to_owned()
            }
            (Cause::Request, Some(code)) => format!("stopped on request (exit code {code})"),
            (Cause::Request, None) => "stopped on request".to_owned(),
            _ if self.out_of_memory => "killed for lack of memory (OOM)".to_owned(),
            (Cause::Own, Some(code)) => format!("exited with code {code}{}", meaning(code)),
            (Cause::Own, None) => "exited (Docker no longer knows the code)".to_owned(),
            (Cause::Unknown, Some(code)) => {
                let memory = if code == SIGKILL { "no OOM kill recorded, and " } else { "" };
                format!("unexplained exit with code {code}{}: {memory}no record of who sent the signal", meaning(code))
            }
            (Cause::Unknown, None) => "stopped (Docker no longer knows why)".to_owned(),
        }
    }
}

fn meaning(code: i64) -> &'static str {
    match code {
        126 => " (command cannot be run)",
        127 => " (command not found)",
        SIGINT => " (SIGINT)",
        134 => " (aborted)",
        SIGKILL => " (SIGKILL)",
        139 => " (segmentation fault)",
        SIGTERM => " (SIGTERM)",
        _ => "",
    }
}
