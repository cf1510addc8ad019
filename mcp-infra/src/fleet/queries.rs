//! The PromQL for node_exporter's series. A host is an `instance`, and each query covers any number of them.

use std::time::Duration;

use crate::host::NOT_DISKS;
use crate::host::concerns::CPU_SLACK_PERCENT;
use crate::prometheus::series::quote;
use crate::thresholds::Thresholds;

/// Any one of these makes an instance a host.
pub(super) const SIGNS_OF_LIFE: [&str; 4] =
    ["node_uname_info", "node_memory_MemAvailable_bytes", "node_cpu_seconds_total", "node_filesystem_avail_bytes"];
/// A query holds its matcher up to four times, and VictoriaMetrics takes 16 kB.
const LONGEST_PATTERN: usize = 3500;

/// Of several queries sent as one.
const LONGEST_UNION: usize = 15_000;
/// In a union, the label that says which query a series is from.
pub(super) const PART: &str = "mcp_part";

/// The named queries as few as their length and `most_in_one` allow. A store runs the parts of one in turn.
pub(super) fn unions(queries: &[(&str, String)], most_in_one: usize) -> Vec<String> {
    let mut unions: Vec<(String, usize)> = Vec::new();
    for (name, query) in queries {
        let part = format!("label_replace({query}, '{PART}', '{name}', '', '')");
        match unions.last_mut() {
            Some((union, parts)) if *parts < most_in_one && union.len() + part.len() < LONGEST_UNION => {
                union.extend([" or ", &part]);
                *parts += 1;
            }
            _ => unions.push((part, 1)),
        }
    }
    unions.into_iter().map(|(union, _)| union).collect()
}

/// The hosts that a query is about.
pub(super) struct Hosts(String);

impl Hosts {
    pub(super) fn all() -> Self {
        Self("instance!=''".to_owned())
    }

    /// All of them, if the list is too long for a query.
    pub(super) fn among<'a>(instances: impl IntoIterator<Item = &'a str>) -> Self {
        let pattern = quote(&instances.into_iter().map(regex::escape).collect::<Vec<_>>().join("|"));
        if pattern.len() > LONGEST_PATTERN { Self::all() } else { Self(format!("instance=~{pattern}")) }
    }

    pub(super) fn of(&self, metric: &str) -> String {
        format!("node_{metric}{{{}}}", self.0)
    }

    pub(super) fn disks(&self, figure: &str) -> String {
        let not_disks = NOT_DISKS.split_whitespace().collect::<Vec<_>>().join("|");
        format!("node_filesystem_{figure}{{{},fstype!~'{not_disks}'}}", self.0)
    }

    pub(super) fn cpu(&self, modes: &str) -> String {
        format!("node_cpu_seconds_total{{{},mode=~'{modes}'}}", self.0)
    }

    /// `irate`, because `rate` reads a series that has only just begun as a CPU that was never idle.
    pub(super) fn cpu_percent(&self) -> String {
        format!("100 - 100 * sum by (instance) (avg by (instance, mode) (irate({}[5m])))", self.cpu("idle|iowait"))
    }

    pub(super) fn memory_percent(&self) -> String {
        format!("100 - 100 * {} / {}", self.of("memory_MemAvailable_bytes"), self.of("memory_MemTotal_bytes"))
    }

    pub(super) fn stalled_percent(&self, resource: &str) -> String {
        let waiting = self.of(&format!("pressure_{resource}_waiting_seconds_total"));
        format!("100 * (rate({waiting}[1m]) or irate({waiting}[5m]))")
    }

    fn cores(&self) -> String {
        format!("count by (instance) (count by (instance, cpu) ({}))", self.cpu("idle"))
    }

    /// Exact, where `increase` would extrapolate.
    fn oom_kills(&self, period: Duration) -> String {
        let kills = self.of("vmstat_oom_kill");
        format!("{kills} - min_over_time({kills}[{}s]) > 0", period.as_secs().max(60))
    }

    fn bytes_used_in_day(&self, days_ago: u8) -> String {
        let available = self.disks("avail_bytes");
        let at = |days| {
            if days == 0 { available.clone() } else { format!("last_over_time({available}[1h] offset {days}d)") }
        };
        format!("({} - {})", at(days_ago + 1), at(days_ago))
    }

    /// When each host last reported, within `period`.
    pub(super) fn last_seen(&self, period: Duration) -> String {
        let signs =
            [self.of("uname_info"), self.of("memory_MemAvailable_bytes"), self.cpu("idle"), self.disks("avail_bytes")];
        let times = signs.map(|sign| format!("max by (instance, job) (timestamp({sign}))")).join(" or ");
        format!("max_over_time(({times})[{}s:4m])", period.as_secs())
    }

    /// Everything that a snapshot is made of, each under the name by which `assemble` knows it.
    pub(super) fn readings(&self, kill_period: Duration) -> Vec<(&'static str, String)> {
        let plain = "boot_time_seconds os_info load1 load5 load15 memory_MemTotal_bytes memory_MemAvailable_bytes \
            memory_SwapTotal_bytes memory_SwapFree_bytes md_disks md_disks_required reboot_required";
        let of_disks = "size_bytes free_bytes avail_bytes files files_free readonly device_error";
        let mut readings: Vec<_> = plain.split_whitespace().map(|name| (name, self.of(name))).collect();
        readings.extend(of_disks.split_whitespace().map(|name| (name, self.disks(name))));
        for (resource, last_1m, last_5m) in
            [("cpu", "cpu_1m", "cpu_5m"), ("memory", "memory_1m", "memory_5m"), ("io", "io_1m", "io_5m")]
        {
            let waiting = self.of(&format!("pressure_{resource}_waiting_seconds_total"));
            readings
                .extend([(last_1m, self.stalled_percent(resource)), (last_5m, format!("100 * rate({waiting}[5m])"))]);
        }
        let (available, kills) = (self.disks("avail_bytes"), self.of("vmstat_oom_kill"));
        let (seconds, step) = (kill_period.as_secs().max(60), (kill_period.as_secs() / 240).max(60));
        readings.extend([
            ("cores", self.cores()),
            ("cpu_modes", format!("100 * avg by (instance, mode) (irate({}[5m]))", self.cpu("idle|iowait|steal"))),
            (
                "cpu_sustained",
                format!(
                    "avg_over_time(({})[10m:1m]) and on (instance) {} offset 8m",
                    self.cpu_percent(),
                    self.cpu("idle")
                ),
            ),
            ("last_hour", format!("-deriv({available}[1h])")),
            ("five_hours_before", format!("-deriv({available}[5h] offset 1h)")),
            ("last_day", format!("{} / 86400", self.bytes_used_in_day(0))),
            ("day_before", format!("{} / 86400", self.bytes_used_in_day(1))),
            ("oom_kills", self.oom_kills(kill_period)),
            (
                "first_oom_kill",
                format!("min_over_time((({kills} > {kills} offset {step}s) * 0 + time())[{seconds}s:{step}s])"),
            ),
            ("received", format!("irate({}[5m]) > 0", self.of("network_receive_bytes_total"))),
            ("sent", format!("irate({}[5m]) > 0", self.of("network_transmit_bytes_total"))),
        ]);
        readings
    }
}

/// Queries for the hosts that may have a concern, so that only those are read in full.
/// Each is at least as wide as its rule in `concerns`, which alone decides.
pub(super) fn suspects(thresholds: &Thresholds, kill_period: Duration) -> Vec<String> {
    let all = Hosts::all();
    // Percentages are rounded up.
    let least_free = (101.0 - f64::from(thresholds.disk_percent.min(thresholds.disk_critical_percent))) / 100.0;
    let (available, days) = (all.disks("avail_bytes"), thresholds.disk_full_within_days);
    let conditions = [
        format!("{available} / {} <= {least_free} unless {} == 1", all.disks("size_bytes"), all.disks("readonly")),
        format!("{} / {} <= {least_free}", all.disks("files_free"), all.disks("files")),
        format!("{available} <= -deriv({available}[1h]) * 86400 * {days}"),
        format!("{available} <= {} * {days}", all.bytes_used_in_day(0)),
        format!("{} > 0 or {} > 0", all.disks("device_error"), all.of("reboot_required")),
        format!(
            "{} >= {}",
            all.memory_percent(),
            thresholds.memory_percent.min(thresholds.memory_critical_percent) - 1
        ),
        format!("{} >= {}", all.stalled_percent("memory"), thresholds.memory_pressure_percent),
        format!("{} >= {}", all.stalled_percent("io"), thresholds.io_pressure_percent),
        format!("{} >= {}", all.cpu_percent(), thresholds.cpu_percent - CPU_SLACK_PERCENT),
        format!("max by (instance) ({}) >= {} * {}", all.of("load5"), all.cores(), thresholds.load_per_core),
        format!("node_md_disks{{state='active'}} < ignoring (state) {}", all.of("md_disks_required")),
        all.oom_kills(kill_period),
    ];
    conditions.iter().map(|condition| format!("count by (instance) ({condition})")).collect()
}
