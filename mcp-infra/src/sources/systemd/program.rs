//! Runs `systemctl` or `journalctl`, here without a shell or else over ssh, and streams what it prints.

use std::io::{self, ErrorKind};
use std::ops::ControlFlow;
use std::process::Stdio;

use mcp_common::{Error, Result};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::process::Command;

use super::client::Systemd;
use crate::sources::ssh::client::Ending;
use crate::sources::ssh::commands::{self, Script};

const LONGEST_LINE: u64 = 1 << 20;
const LONGEST_STDERR: u64 = 16 << 10;

#[derive(Clone, Copy)]
pub(super) struct Program {
    name: &'static str,
    over_ssh: Script,
}

pub(super) const SYSTEMCTL: Program = Program { name: "systemctl", over_ssh: commands::SYSTEMCTL };
pub(super) const JOURNALCTL: Program = Program { name: "journalctl", over_ssh: commands::JOURNALCTL };

/// None when the program is not installed. A line over the limit arrives in pieces.
pub(super) async fn run(
    systemd: &Systemd,
    program: Program,
    arguments: &[String],
    each_line: impl FnMut(&[u8]) -> ControlFlow<()>,
) -> Result<Option<Ending>> {
    match &systemd.ssh {
        Some(ssh) => ssh.run(program.over_ssh, arguments, each_line).await,
        None => run_here(program.name, arguments, each_line).await,
    }
}

async fn run_here(
    program: &'static str,
    arguments: &[String],
    mut each_line: impl FnMut(&[u8]) -> ControlFlow<()>,
) -> Result<Option<Ending>> {
    let broken = |error: io::Error| Error::service(program, format!("could not be run: {error}."));
    let spawned = Command::new(program)
        .arg("--no-pager")
        .args(arguments)
        .envs([("LC_ALL", "C"), ("TZ", "UTC"), ("SYSTEMD_COLORS", "0"), ("SYSTEMD_LOG_LEVEL", "info")])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn();
    let mut child = match spawned {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        spawned => spawned.map_err(broken)?,
    };
    let (Some(output), Some(errors)) = (child.stdout.take(), child.stderr.take()) else {
        return Err(Error::internal("a child has no pipes"));
    };
    let read_output = async {
        let (mut output, mut line) = (BufReader::new(output), Vec::new());
        while (&mut output).take(LONGEST_LINE).read_until(b'\n', &mut line).await? > 0 {
            if each_line(&line).is_break() {
                return child.kill().await.map(|()| true);
            }
            line.clear();
        }
        Ok(child.wait().await?.success())
    };
    let (succeeded, stderr) = tokio::try_join!(read_output, read_start(errors)).map_err(broken)?;
    Ok(Some(Ending { succeeded, stderr }))
}

/// Drains the rest, so that the program never blocks on a full pipe.
async fn read_start(mut pipe: impl AsyncRead + Unpin) -> io::Result<String> {
    let mut start = Vec::new();
    (&mut pipe).take(LONGEST_STDERR).read_to_end(&mut start).await?;
    tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await?;
    Ok(String::from_utf8_lossy(&start).trim().to_owned())
}

/// What it complained of all the same, if it succeeded.
pub(super) fn complaints(ending: Ending, program: Program) -> Result<String> {
    let reason = ending.stderr.lines().last().unwrap_or("it gave no reason.");
    if ending.succeeded { Ok(ending.stderr) } else { Err(Error::service(program.name, format!("failed: {reason}"))) }
}
