//! Tells a person on stderr that a long call is still at work.

use std::io::{IsTerminal, Write};
use std::time::Duration;

use tokio::time::{Instant, Interval};

use super::width::Width;
use crate::text;

/// Goes back to the start of the line, and empties it.
const ERASE_LINE: &str = "\r\x1b[K";
const LONGEST_STEP: usize = 56;

/// On a terminal, one line that is rewritten and then erased. Elsewhere, a line now and then.
pub(super) struct Progress {
    started: Instant,
    ticks: Interval,
    rewrites: bool,
    is_shown: bool,
    step: Option<String>,
}

impl Progress {
    pub(super) fn start() -> Self {
        let rewrites = std::io::stderr().is_terminal()
            && anstream::AutoStream::choice(&std::io::stderr()) != anstream::ColorChoice::Never;
        let pause = Duration::from_secs(if rewrites { 1 } else { 3 });
        let started = Instant::now();
        let mut ticks = tokio::time::interval_at(started + pause, pause);
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
        Self { started, ticks, rewrites, is_shown: false, step: None }
    }

    /// What the tool itself says of how far it has come.
    pub(super) fn reach(&mut self, step: &str) {
        self.step = Some(text::truncate(step, LONGEST_STEP).to_string());
    }

    /// Waits until the next report is due, and makes it.
    pub(super) async fn report(&mut self) {
        self.ticks.tick().await;
        let step = self.step.as_ref().map(|step| format!(": {step}")).unwrap_or_default();
        let line = format!("Working for {} s{step}", self.started.elapsed().as_secs());
        // A line that wraps could not be erased.
        let line = text::truncate(&line, Width::of_stderr().columns() - 1);
        self.is_shown = self.rewrites;
        let mut stderr = std::io::stderr();
        if self.rewrites { write!(stderr, "{ERASE_LINE}{line}") } else { writeln!(stderr, "{line}") }.ok();
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown {
            write!(std::io::stderr(), "{ERASE_LINE}").ok();
        }
    }
}
