//! The signals that ask a server to stop. They are caught from the moment that `StopSignals` is made.

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlBreak, CtrlC, ctrl_break, ctrl_c};

use crate::{Error, Result};

#[cfg(unix)]
pub(crate) struct StopSignals(Signal, Signal);
#[cfg(windows)]
pub(crate) struct StopSignals(CtrlC, CtrlBreak);

impl StopSignals {
    pub(crate) fn new() -> Result<Self> {
        #[cfg(unix)]
        let (interrupt, terminate) = (signal(SignalKind::interrupt()), signal(SignalKind::terminate()));
        #[cfg(windows)]
        let (interrupt, terminate) = (ctrl_c(), ctrl_break());
        Ok(Self(interrupt.map_err(Error::internal)?, terminate.map_err(Error::internal)?))
    }

    pub(crate) async fn next(&mut self) {
        tokio::select! {
            _ = self.0.recv() => {}
            _ = self.1.recv() => {}
        }
    }
}
