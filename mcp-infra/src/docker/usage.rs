//! A container's CPU and memory, from two of the engine's samples about a second apart.

use jiff::Timestamp;
use serde::Deserialize;

use super::container::{or_default, unless_never};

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
pub(super) struct Usage {
    /// Of one core.
    pub cpu_percent: Option<f64>,
    pub memory_bytes: Option<u64>,
    /// Of the scheduling periods between the two samples.
    pub throttled_percent: Option<f64>,
    pub throttled_since_start_percent: Option<f64>,
    /// From a second look, which is taken only if [`Self::is_newly_throttled`].
    pub throttled_again_percent: Option<f64>,
}

impl Usage {
    /// Held at its limit now, though for most of its life it was not.
    pub(super) fn is_newly_throttled(self) -> bool {
        self.throttled_percent
            .zip(self.throttled_since_start_percent)
            .is_some_and(|(now, overall)| now >= PINNED_PERCENT && overall < now / 2.0)
    }

    pub(super) fn stays_throttled(self) -> bool {
        self.throttled_again_percent.is_some_and(|again| again >= PINNED_PERCENT)
    }
}

impl Stats {
    pub(super) fn usage(&self) -> Option<Usage> {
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
            throttled_again_percent: None,
        })
    }
}
