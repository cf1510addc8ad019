//! When a service's tokens were spent, and the file through which processes share that.
//!
//! The file is JSON, with times since 1970. It is locked only while it is read and written, by a lock that the system
//! takes back from a process that dies. Where it cannot be used, each process goes by its own count.

use std::collections::VecDeque;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::duration;

/// The service counts a request when it arrives, and one may travel slower than the next.
const TRAVEL_MARGIN: Duration = Duration::from_millis(150);
/// What a request may take longer when it must first look up the host, connect and shake hands.
pub(super) const CONNECT_MARGIN: Duration = Duration::from_millis(350);
/// A process that holds the lock for longer has been suspended.
const LOCK_PATIENCE: Duration = Duration::from_millis(250);
/// The most that a `Retry-After` is honoured.
pub(super) const LONGEST_PAUSE: Duration = Duration::from_hours(1);

/// At most `count` requests in any `length` of time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    pub(super) count: usize,
    pub(super) length: Duration,
}

impl Window {
    /// Reads "3/s", "30/min", "450/hour" or "30/10s".
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (count, length) = text.split_once('/')?;
        let length = duration::parse(length).or_else(|| duration::parse(&format!("1{}", length.trim())))?;
        let count = count.trim().parse().ok()?;
        (count > 0 && !length.is_zero()).then_some(Self { count, length })
    }
}

/// All of a limiter's state, as plain times.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// When the latest tokens were spent, oldest first and no two alike.
    spent: VecDeque<Duration>,
    /// The end of a pause that the service asked for.
    paused_until: Duration,
}

impl Ledger {
    pub(super) fn next_free(&self, windows: &[Window], now: Duration) -> Duration {
        let returns = windows.iter().filter_map(|window| {
            let oldest = self.spent.len().checked_sub(window.count)?;
            Some(self.spent[oldest].saturating_add(window.length).saturating_add(TRAVEL_MARGIN))
        });
        returns.fold(now.max(self.paused_until), Duration::max)
    }

    pub(super) fn spend(&mut self, windows: &[Window], at: Duration) {
        let after_last = self.spent.back().map(|last| last.saturating_add(Duration::from_nanos(1)));
        self.spent.push_back(at.max(after_last.unwrap_or_default()));
        let kept = windows.iter().map(|window| window.count).max().unwrap_or_default();
        self.spent.drain(..self.spent.len().saturating_sub(kept));
    }

    pub(super) fn pause_until(&mut self, end: Duration) {
        self.paused_until = self.paused_until.max(end);
    }

    /// Adds what another process knows. Times from before the clock was set back are forgotten.
    pub(super) fn merge(&mut self, other: Self, now: Duration) {
        let mut spent: Vec<Duration> = self.spent.drain(..).chain(other.spent).collect();
        spent.retain(|at| *at <= now + TRAVEL_MARGIN + CONNECT_MARGIN);
        spent.sort_unstable();
        spent.dedup();
        self.spent = spent.into();
        let pauses = [self.paused_until, other.paused_until].into_iter();
        self.paused_until = pauses.filter(|end| *end <= now + LONGEST_PAUSE).max().unwrap_or_default();
    }
}

/// The shared file, locked until it is dropped.
pub(super) struct LedgerFile(File);

impl LedgerFile {
    pub(super) fn lock(path: &Path) -> io::Result<Self> {
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_PATIENCE => {
                    std::thread::sleep(Duration::from_millis(1));
                }
                locked => return locked.map(|()| Self(file)).map_err(io::Error::from),
            }
        }
    }

    /// A new or damaged file is an empty ledger.
    pub(super) fn read(&mut self) -> Ledger {
        let mut bytes = Vec::new();
        self.0.read_to_end(&mut bytes).ok().and_then(|_| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub(super) fn write(mut self, ledger: &Ledger) -> io::Result<()> {
        let bytes = serde_json::to_vec(ledger)?;
        self.0.rewind()?;
        self.0.write_all(&bytes)?;
        self.0.set_len(bytes.len() as u64)
    }
}
