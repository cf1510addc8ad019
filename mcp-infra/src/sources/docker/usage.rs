//! A container's CPU and memory, from two of the engine's samples about a second apart.

use jiff::Timestamp;
use serde::Deserialize;

use super::details::{or_default, unless_never};

/// Five seconds of work, at the usual 100 ms each. Fewer say nothing about a lasting limit.
const FEWEST_PERIODS: u64 = 50;
/// Throttled in this share of periods, a container is doing all that its limit allows.
const PINNED_PERCENT: f64 = 80.0;

#[derive(Clone, Default, Deserialize)]
pub(super) struct Stats {
    #[serde(deserialize_with = "unless_never")]
    read: Option<Timestamp>,
    #[serde(default, deserialize_with = "unless_never")]
    preread: Option<Timestamp>,
    #[serde(rename = "cpu_stats")]
    cpu: Cpu,
    #[serde(rename = "precpu_stats")]
    cpu_before: Cpu,
    #[serde(rename = "memory_stats")]
    memory: Memory,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Cpu {
    #[serde(rename = "cpu_usage")]
    time: CpuTime,
    throttling_data: Throttling,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct CpuTime {
    /// Nanoseconds.
    total_usage: u64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Throttling {
    periods: u64,
    throttled_periods: u64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Memory {
    usage: Option<u64>,
    #[serde(deserialize_with = "or_default")]
    stats: IdleCache,
}

#[derive(Clone, Default, Deserialize)]
struct IdleCache {
    /// cgroup v1.
    total_inactive_file: Option<u64>,
    inactive_file: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    /// Of one core.
    pub cpu_percent: Option<f64>,
    pub memory_bytes: Option<u64>,
    /// Of the scheduling periods between the two samples.
    pub throttled_percent: Option<f64>,
    pub throttled_since_start_percent: Option<f64>,
    /// It was at its limit in a second look too, which is taken only if [`Self::needs_second_look`].
    pub stays_pinned: bool,
}

impl Usage {
    /// Doing all that a limit of so many cores allows. Without counts of throttling, the CPU figure tells.
    pub(crate) fn is_pinned(self, limit: f64) -> bool {
        self.throttled_percent.or(self.cpu_percent.map(|percent| percent / limit)) >= Some(PINNED_PERCENT)
    }

    /// Pinned now, and its life so far does not show that this is more than one busy moment.
    /// The second look takes up to two seconds, so a burst that long still passes for throttling.
    pub(crate) fn needs_second_look(self, limit: f64) -> bool {
        let is_new = match self.throttled_percent {
            Some(now) => self.throttled_since_start_percent.is_some_and(|overall| overall < now / 2.0),
            None => true,
        };
        is_new && self.is_pinned(limit)
    }
}

impl Stats {
    /// It has nothing earlier to compare with, as Podman's never do.
    pub(super) fn is_lone_sample(&self) -> bool {
        self.read.is_some() && self.preread.is_none()
    }

    pub(crate) fn after(self, earlier: Self) -> Self {
        Self { preread: earlier.read, cpu_before: earlier.cpu, ..self }
    }

    pub(crate) fn usage(&self) -> Option<Usage> {
        let read = self.read?;
        // The clock, because Podman's `system_cpu_usage` has another basis than Docker's.
        let elapsed = self.preread.map(|preread| read.duration_since(preread).as_nanos()).filter(|nanos| *nanos > 0);
        let worked = self.cpu.time.total_usage.checked_sub(self.cpu_before.time.total_usage);
        let idle_cache = self.memory.stats.total_inactive_file.or(self.memory.stats.inactive_file).unwrap_or(0);
        let (now, before) = (&self.cpu.throttling_data, &self.cpu_before.throttling_data);
        let share = |part: u64, whole: u64, fewest: u64| (whole >= fewest).then(|| 100.0 * part as f64 / whole as f64);
        Some(Usage {
            cpu_percent: worked.zip(elapsed).map(|(worked, elapsed)| 100.0 * worked as f64 / elapsed as f64),
            memory_bytes: self.memory.usage.map(|used| if idle_cache < used { used - idle_cache } else { used }),
            throttled_percent: share(
                now.throttled_periods.saturating_sub(before.throttled_periods),
                now.periods.saturating_sub(before.periods),
                1,
            ),
            throttled_since_start_percent: share(now.throttled_periods, now.periods, FEWEST_PERIODS),
            stays_pinned: false,
        })
    }
}
