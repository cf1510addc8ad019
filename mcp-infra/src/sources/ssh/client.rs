//! Runs the fixed scripts on one machine.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use mcp_common::{Error, Result};
use tokio::time::{Instant, timeout_at};

use super::commands::Script;
use super::pool::{Place, Pool};
pub(crate) use super::process::Login;
use super::shell::Shell;

/// With the pipes to its engine, they stay below the ten logins at once from which sshd begins to refuse.
const MOST_SHELLS: usize = 3;
const NOT_INSTALLED: i32 = 127;
const MOST_TEXT_BYTES: usize = 32 << 20;
/// Skipping output that is no longer wanted is worth about as long as a new login takes.
const LONGEST_SKIP: Duration = Duration::from_millis(500);

pub(crate) struct Ending {
    pub succeeded: bool,
    pub stderr: String,
}

/// Clones share their connections. Nothing is opened before the first script.
#[derive(Clone)]
pub(crate) struct Ssh {
    pub login: Login,
    shells: Arc<Pool<Shell>>,
}

impl Ssh {
    pub(crate) fn new(login: Login) -> Self {
        Self { login, shells: Pool::new(MOST_SHELLS) }
    }

    pub(crate) fn name(&self) -> &str {
        &self.login.name
    }

    /// Streams what a script prints, until `each_line` breaks off. `None` when its program is not installed.
    pub(crate) async fn run(
        &self,
        script: Script,
        arguments: &[String],
        mut each_line: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<Option<Ending>> {
        let place = self.shells.place().await?;
        let mut shell = self.begin(&place, script, arguments).await?;
        let ending = loop {
            match shell.next_line().await {
                Ok(Some(line)) if each_line(line).is_continue() => {}
                Ok(Some(_)) => {
                    tokio::spawn(tokio::time::timeout(LONGEST_SKIP, skip_the_rest(shell, place)));
                    return Ok(Some(Ending { succeeded: true, stderr: String::new() }));
                }
                Ok(None) => break shell.ending().await,
                Err(error) => break Err(error),
            }
        };
        let Ok((code, stderr)) = ending else { return Err(shell.failure(&self.login).await) };
        place.keep(shell);
        Ok((code != NOT_INSTALLED).then_some(Ending { succeeded: code == 0, stderr }))
    }

    /// All that a script prints, however it ends: it fails for each file that the machine lacks.
    pub(crate) async fn text(&self, script: Script, arguments: &[String]) -> Result<String> {
        let mut text = String::new();
        let gather = |line: &[u8]| {
            text.push_str(&String::from_utf8_lossy(line));
            if text.len() > MOST_TEXT_BYTES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.run(script, arguments, gather).await?;
        if text.len() > MOST_TEXT_BYTES {
            return Err(Error::service(
                self.name(),
                format!("sent more than the limit of {} MB.", MOST_TEXT_BYTES >> 20),
            ));
        }
        Ok(text)
    }

    /// A kept shell that has died, as in a reboot, gives way to a new one.
    async fn begin(&self, place: &Place<Shell>, script: Script, arguments: &[String]) -> Result<Shell> {
        let deadline = Instant::now() + self.login.timeout;
        while let Some(mut shell) = place.take_idle() {
            match tokio::time::timeout(self.login.timeout / 2, shell.begin(script, arguments)).await {
                Ok(Ok(())) => return Ok(shell),
                Ok(Err(_)) => {}
                Err(_) => place.close_idle(),
            }
        }
        let mut shell = Shell::open(&self.login)?;
        match timeout_at(deadline, shell.begin(script, arguments)).await {
            Ok(Ok(())) => Ok(shell),
            Ok(Err(_)) => Err(shell.failure(&self.login).await),
            Err(_) => Err(self.login.silent()),
        }
    }
}

async fn skip_the_rest(mut shell: Shell, place: Place<Shell>) -> std::io::Result<()> {
    while shell.next_line().await?.is_some() {}
    shell.ending().await?;
    place.keep(shell);
    Ok(())
}
