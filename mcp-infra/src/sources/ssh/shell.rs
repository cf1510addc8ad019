//! A shell on another machine that runs one script after another.
//!
//! It prints a mark before a script's output, after it, and after its errors. Scripts arrive on the shell's input, so the
//! user's login shell, whose quoting is unknown, sees none of them.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};

use mcp_common::{Error, Result};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};

use super::commands::{SHELL, Script};
use super::process::{Login, Process};

const LONGEST_LINE: u64 = 1 << 20;
const LONGEST_STDERR: usize = 16 << 10;
const ENVIRONMENT: &str = "LC_ALL=C TZ=UTC SYSTEMD_COLORS=0 SYSTEMD_LOG_LEVEL=info";

pub(super) struct Shell {
    process: Process,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// No log or name on the far side can hold it, as it is random.
    mark: String,
    line: Vec<u8>,
    is_at_mark: bool,
}

impl Shell {
    pub(super) fn open(login: &Login) -> Result<Self> {
        let (process, input, output) = login.start(SHELL)?;
        let mark = format!("mark-{:016x}\n", RandomState::new().hash_one(()));
        Ok(Self { process, input, output: BufReader::new(output), mark, line: Vec::new(), is_at_mark: false })
    }

    /// Returns once the far side has begun it. What the login printed before that is skipped.
    pub(super) async fn begin(&mut self, script: Script, arguments: &[String]) -> io::Result<()> {
        let (mark, script) = (self.mark.trim_end(), script.text());
        let arguments = arguments.iter().map(|argument| quoted(argument)).collect::<Vec<_>>().join(" ");
        let request = format!(
            "echo {mark}; {{ errors=$(exec 2>&1 >&3 3>&- </dev/null; export {ENVIRONMENT}; set -- {arguments}\n{script}\n); }} 3>&1\n\
             printf '%s\\n' {mark} \"$?\" \"$errors\" {mark}\n"
        );
        self.input.write_all(request.as_bytes()).await?;
        self.input.flush().await?;
        while self.next_line().await?.is_some() {}
        Ok(())
    }

    /// `None` at the end of the script's output. A line over the limit arrives in pieces.
    pub(super) async fn next_line(&mut self) -> io::Result<Option<&[u8]>> {
        if std::mem::take(&mut self.is_at_mark) {
            return Ok(None);
        }
        self.line.clear();
        if (&mut self.output).take(LONGEST_LINE).read_until(b'\n', &mut self.line).await? == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let unended = self.line.strip_suffix(self.mark.as_bytes());
        self.is_at_mark = unended.is_some_and(|unended| !unended.is_empty());
        Ok(Some(unended.unwrap_or(&self.line)).filter(|line| !line.is_empty()))
    }

    /// After the output: the script's exit code, and its errors.
    pub(super) async fn ending(&mut self) -> io::Result<(i32, String)> {
        let mut said = Vec::new();
        while let Some(line) = self.next_line().await? {
            said.extend(line.iter().take(LONGEST_STDERR - said.len()));
        }
        let said = String::from_utf8_lossy(&said);
        let ending =
            said.split_once('\n').and_then(|(code, errors)| Some((code.parse().ok()?, errors.trim().to_owned())));
        ending.ok_or_else(|| ErrorKind::InvalidData.into())
    }

    pub(super) async fn failure(self, login: &Login) -> Error {
        drop(self.input);
        self.process.failure(login).await
    }
}

/// Within single quotes only a single quote means anything. No argument of a program can hold a NUL.
fn quoted(argument: &str) -> String {
    format!("'{}'", argument.replace('\0', "").replace('\'', r"'\''"))
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn any_text_reaches_a_script_as_one_argument() {
        for text in ["", "a b", "'; echo no; '", "$(echo no) `echo no` $HOME", "\\'\")\n*", "-n"] {
            let script =
                format!("said=$(set -- {}\nprintf '%s:%s.' $# \"$1\"\n); printf %s \"$said\"", super::quoted(text));
            let printed = std::process::Command::new("sh").args(["-c", &script]).output().unwrap().stdout;
            assert_eq!(String::from_utf8(printed).unwrap(), format!("1:{text}."));
        }
    }
}
