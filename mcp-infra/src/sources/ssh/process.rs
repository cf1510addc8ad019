//! One run of `ssh`, and why it ended.

use std::io::ErrorKind;
use std::process::Stdio;
use std::time::Duration;

use mcp_common::{Error, FailureCause, Result, ServiceFailure, duration};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;

use super::destination::Destination;
use crate::model::wording::one_line;

/// These come before the user's configuration. It never asks, learns no key, and lends the far side nothing.
const OPTIONS: [&str; 13] = [
    "BatchMode=yes",
    "StrictHostKeyChecking=yes",
    "UpdateHostKeys=no",
    "ForwardAgent=no",
    "ForwardX11=no",
    "ClearAllForwardings=yes",
    "PermitLocalCommand=no",
    "RemoteCommand=none",
    "ControlMaster=no",
    "ConnectionAttempts=1",
    "ServerAliveInterval=15",
    "ServerAliveCountMax=2",
    "LogLevel=INFO",
];
/// A jump host's ssh gets none of those options. With these, its questions go to a program that refuses them.
const NO_QUESTIONS: [(&str, &str); 2] = [("SSH_ASKPASS_REQUIRE", "force"), ("SSH_ASKPASS", "false")];
/// The exit code of ssh's own failures. Any other is the command's.
const SSH_FAILED: i32 = 255;
const LONGEST_STDERR: usize = 8 << 10;
const LONGEST_CAUSE: usize = 200;
/// From closing its output to its exit.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// A machine, and how long it may take to answer.
#[derive(Clone, Debug)]
pub(crate) struct Login {
    /// What answers and errors call it.
    pub name: String,
    pub destination: Destination,
    pub timeout: Duration,
}

/// Killed when dropped.
pub(super) struct Process {
    child: Child,
    stderr: JoinHandle<String>,
}

impl Login {
    pub(super) fn start(&self, command: &str) -> Result<(Process, ChildStdin, ChildStdout)> {
        // A little short of our own limit, so that the cause is in ssh's words.
        let connect_timeout = format!("ConnectTimeout={}", self.timeout.as_secs().saturating_sub(1).max(1));
        let spawned = Command::new("ssh")
            .arg("-T")
            .args(OPTIONS.into_iter().chain([connect_timeout.as_str()]).flat_map(|option| ["-o", option]))
            .args(self.destination.arguments())
            .args(command.split(' '))
            .envs(NO_QUESTIONS)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn();
        let mut child = spawned.map_err(|error| {
            let why =
                if error.kind() == ErrorKind::NotFound { "is not on PATH".into() } else { format!("fails: {error}") };
            Error::operator(format!("{} is read through the system's `ssh`, which {why}.", self.name))
        })?;
        let (Some(input), Some(output), Some(errors)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(Error::internal("a child has no pipes"));
        };
        Ok((Process { child, stderr: tokio::spawn(read_end(errors)) }, input, output))
    }

    pub(crate) fn silent(&self) -> Error {
        let problem = format!("gave no answer over ssh in {}.", duration::describe(self.timeout));
        ServiceFailure::new(&self.name, FailureCause::Timeout, problem).into()
    }

    fn failure(&self, code: Option<i32>, stderr: &str) -> ServiceFailure {
        let (says, command) = (|words| stderr.contains(words), self.destination.command());
        let (cause, advice) = if code.is_some_and(|code| code != SSH_FAILED) {
            (FailureCause::Status, None)
        } else if says("HOST IDENTIFICATION HAS CHANGED") {
            (
                FailureCause::Denied,
                Some(format!("Its host key has changed: find out why before you trust `{command}`.")),
            )
        } else if says("Host key verification failed") {
            (FailureCause::Denied, Some(format!("Its host key is unknown: run `{command}` once, and check the key.")))
        } else if says("Permission denied (") || says("Too many authentication failures") {
            let agent =
                if std::env::var_os("SSH_AUTH_SOCK").is_none() { " SSH_AUTH_SOCK is not set here." } else { "" };
            (FailureCause::Denied, Some(format!("`{command}` must get in with a key, without asking.{agent}")))
        } else if says("timed out") {
            (FailureCause::Timeout, None)
        } else {
            (FailureCause::Unreachable, None)
        };
        let verb = if cause == FailureCause::Status { "could not be read" } else { "could not be reached" };
        let problem = format!("{verb} over ssh: {}.", last_words(stderr, code).trim_end_matches('.'));
        ServiceFailure {
            advice,
            said: one_line(stderr, LONGEST_STDERR),
            ..ServiceFailure::new(&self.name, cause, problem)
        }
    }
}

impl Process {
    /// Why it has closed its output. The cause is [`FailureCause::Status`] if the login worked and the command failed.
    pub(super) async fn failure(mut self, login: &Login) -> Error {
        let status = tokio::time::timeout(LAST_WORDS, self.child.wait()).await;
        let stderr = tokio::time::timeout(LAST_WORDS, self.stderr).await.ok().and_then(Result::ok).unwrap_or_default();
        login.failure(status.ok().and_then(|status| status.ok()?.code()), &stderr).into()
    }
}

/// The last line has the cause, unless it only says that the connection closed.
fn last_words(stderr: &str, code: Option<i32>) -> String {
    let is_aftermath = |line: &&str| {
        [
            "Connection closed by",
            "Connection to ",
            "Connection reset by",
            "Disconnected from",
            "kex_exchange_identification",
        ]
        .iter()
        .any(|start| line.starts_with(start))
    };
    let lines = || stderr.lines().map(str::trim).filter(|line| !line.is_empty());
    match (lines().rfind(|line| !is_aftermath(line)).or_else(|| lines().next_back()), code) {
        (Some(line), _) => one_line(line, LONGEST_CAUSE),
        (None, Some(code)) => format!("the session ended with code {code}"),
        (None, None) => "the session ended".to_owned(),
    }
}

/// Reads it all, so that ssh never blocks on a full pipe.
async fn read_end(mut pipe: impl AsyncRead + Unpin) -> String {
    let mut end = Vec::new();
    while pipe.read_buf(&mut end).await.is_ok_and(|count| count > 0) {
        end.drain(..end.len().saturating_sub(LONGEST_STDERR));
    }
    String::from_utf8_lossy(&end).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_is_sshs_own_and_not_a_banner_or_the_closing_line() {
        let login = Login { name: "nas".into(), destination: Destination::parse("nas").unwrap(), timeout: LAST_WORDS };
        let jump = "Host key verification failed.\r\nkex_exchange_identification: Connection closed by remote host\r\n\
            Connection closed by UNKNOWN port 65535\r\n";
        let cases = [
            (255, jump, FailureCause::Denied, ": Host key verification failed. Its host key is unknown"),
            (
                255,
                "Welcome!\nana@nas: Permission denied (publickey).",
                FailureCause::Denied,
                "ssh: ana@nas: Permission",
            ),
            (255, "Connection closed by 10.0.0.2 port 22", FailureCause::Unreachable, "closed by 10.0.0.2"),
            (127, "sh: 1: docker: not found", FailureCause::Status, "docker: not found."),
            (1, "", FailureCause::Status, "ended with code 1"),
        ];
        for (code, stderr, cause, said) in cases {
            let failure = login.failure(Some(code), stderr);
            assert!(failure.cause == cause && failure.to_string().contains(said), "{failure}");
        }
    }
}
