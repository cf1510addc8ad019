//! The PromQL for hosts' figures. A host is an `instance`, and each query covers any number of them.

use std::time::Duration;

use crate::model::host::concerns::CPU_SLACK_PERCENT;
use crate::model::host::snapshot::NOT_DISKS;
use crate::model::metrics::series::one_of;
use crate::model::thresholds::Thresholds;

/// Any one of these makes an instance a host.
pub(crate) const HOST_METRICS: [&str; 7] = [
    "node_uname_info",
    "node_memory_MemAvailable_bytes",
    "node_cpu_seconds_total",
    "node_filesystem_avail_bytes",
    "windows_cpu_time_total",
    "windows_memory_available_bytes",
    "windows_logical_disk_free_bytes",
];
/// A query holds its matcher up to four times, and VictoriaMetrics takes 16 kB.
const LONGEST_MATCHER: usize = 3500;

/// node_exporter's names, and windows_exporter's for the same, with those of its older versions.
const WINDOWS_NAMES: [(&str, &str); 11] = [
    ("uname_info", "os_hostname|cs_hostname"),
    ("os_info", "os_info"),
    ("boot_time_seconds", "system_boot_time_timestamp|system_boot_time_timestamp_seconds|system_system_up_time"),
    ("cpu_seconds_total", "cpu_time_total"),
    ("memory_MemAvailable_bytes", "memory_available_bytes"),
    ("filesystem_size_bytes", "logical_disk_size_bytes"),
    ("filesystem_free_bytes", "logical_disk_free_bytes"),
    ("filesystem_avail_bytes", "logical_disk_free_bytes"),
    ("filesystem_readonly", "logical_disk_readonly"),
    ("network_receive_bytes_total", "net_bytes_received_total"),
    ("network_transmit_bytes_total", "net_bytes_sent_total"),
];

/// Of Linux, macOS, the BSDs and Windows.
const MEMORY_TOTAL: &str = "node_memory_MemTotal_bytes or node_memory_total_bytes or node_memory_size_bytes \
    or windows_memory_physical_total_bytes or windows_cs_physical_memory_bytes";
/// Of Linux, and of its kernels before 3.14; macOS; the BSDs; and Windows. The first that a host has counts.
const MEMORY_AVAILABLE: &str = "node_memory_MemAvailable_bytes \
    or node_memory_MemFree_bytes + node_memory_Buffers_bytes + node_memory_Cached_bytes \
    or node_memory_total_bytes - node_memory_wired_bytes - node_memory_compressed_bytes - node_memory_internal_bytes \
        + node_memory_purgeable_bytes \
    or node_memory_free_bytes + node_memory_inactive_bytes + node_memory_cache_bytes \
    or node_memory_free_bytes + node_memory_inactive_bytes \
    or windows_memory_available_bytes or windows_memory_physical_free_bytes or windows_os_physical_memory_free_bytes";
/// What ZFS's cache holds above its least size, on Linux and FreeBSD. Both count it as used, though it is given back.
const ZFS_CACHE: &str = "clamp_min(node_zfs_arc_size - node_zfs_arc_c_min \
    or node_zfs_arcstats_size_bytes - node_zfs_arcstats_c_min_bytes, 0)";

/// The hosts that a query is about, and whose names it uses.
#[derive(Clone)]
pub(crate) struct Hosts {
    matcher: String,
    is_windows: bool,
}

impl Hosts {
    pub(crate) fn all() -> Self {
        Self { matcher: "instance!=''".to_owned(), is_windows: false }
    }

    /// All of them, if the list is too long for a query.
    pub(crate) fn among<'a>(instances: impl IntoIterator<Item = &'a str>) -> Self {
        let matcher = one_of("instance", instances);
        if matcher.len() > LONGEST_MATCHER { Self::all() } else { Self { matcher, is_windows: false } }
    }

    /// With node_exporter's names, and with windows_exporter's.
    pub(super) fn of_each_exporter(&self) -> [Self; 2] {
        [false, true].map(|is_windows| Self { is_windows, ..self.clone() })
    }

    /// One query for the hosts of both exporters.
    pub(crate) fn either(&self, query: impl Fn(&Self) -> String) -> String {
        self.of_each_exporter().map(|hosts| format!("({})", query(&hosts))).join(" or ")
    }

    /// `metric` is node_exporter's name without its prefix.
    pub(crate) fn of(&self, metric: &str) -> String {
        self.select(metric, "")
    }

    fn select(&self, metric: &str, more: &str) -> String {
        match WINDOWS_NAMES.iter().find(|(own, _)| self.is_windows && *own == metric) {
            Some((_, names)) => {
                format!("{{__name__=~'windows_{}',{}{more}}}", names.replace('|', "|windows_"), self.matcher)
            }
            None => format!("node_{metric}{{{}{more}}}", self.matcher),
        }
    }

    pub(crate) fn disks(&self, figure: &str) -> String {
        let left_out = if self.is_windows {
            // Volumes without a letter are the boot and recovery partitions, which are nearly full by design.
            ",volume!~'HarddiskVolume.*|_Total'".to_owned()
        } else {
            format!(",fstype!~'{}'", NOT_DISKS.split_whitespace().collect::<Vec<_>>().join("|"))
        };
        self.select(&format!("filesystem_{figure}"), &left_out)
    }

    pub(super) fn cpu(&self, modes: &str) -> String {
        self.select("cpu_seconds_total", &format!(",mode=~'{modes}'"))
    }

    /// `irate`, because `rate` reads a series that has only just begun as a CPU that was never idle.
    pub(crate) fn cpu_percent(&self) -> String {
        format!("100 - 100 * sum by (instance) (avg by (instance, mode) (irate({}[5m])))", self.cpu("idle|iowait"))
    }

    /// The expressions for memory are too long to repeat the matcher in, and have one series a host.
    fn only(&self, query: &str) -> String {
        format!("({query}) and {{__name__=~'{}',{}}}", MEMORY_TOTAL.replace(" or ", "|"), self.matcher)
    }

    pub(super) fn memory_available(&self) -> String {
        self.only(&format!("({MEMORY_AVAILABLE}) + {ZFS_CACHE} or {MEMORY_AVAILABLE}"))
    }

    pub(crate) fn memory_percent(&self) -> String {
        format!("100 - 100 * ({}) / ({MEMORY_TOTAL})", self.memory_available())
    }

    pub(crate) fn stalled_percent(&self, resource: &str) -> String {
        let waiting = self.of(&format!("pressure_{resource}_waiting_seconds_total"));
        format!("100 * (rate({waiting}[1m]) or irate({waiting}[5m]))")
    }

    fn cores(&self) -> String {
        format!("count by (instance) (count by (instance, cpu, core) ({}))", self.cpu("idle"))
    }

    /// Exact, where `increase` would extrapolate. Only `increase` sees the kills before a reboot, which resets the count.
    fn oom_kills(&self, period: Duration) -> String {
        let kills = self.of("vmstat_oom_kill");
        let samples = format!("{kills}[{}s]", period.as_secs().max(60));
        format!(
            "(round(increase({samples})) > 0 and resets({samples}) > 0) or ({kills} - min_over_time({samples}) > 0)"
        )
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
        let name = (!self.is_windows).then(|| self.of("uname_info"));
        let signs = [self.of("memory_MemAvailable_bytes"), self.cpu("idle"), self.disks("avail_bytes")];
        let times: Vec<_> =
            name.into_iter().chain(signs).map(|sign| format!("max by (instance, job) (timestamp({sign}))")).collect();
        format!("max_over_time(({})[{}s:4m])", times.join(" or "), period.as_secs())
    }

    /// Everything that a snapshot is made of, each under the name by which `assemble` knows it.
    pub(super) fn readings(&self, kill_period: Duration) -> Vec<(&'static str, String)> {
        let mut readings: Vec<_> = self.of_each_exporter().iter().flat_map(Self::readings_of_any_system).collect();
        let plain = "load1 load5 load15 memory_SwapTotal_bytes memory_SwapFree_bytes memory_swap_total_bytes \
            memory_swap_size_bytes memory_swap_used_bytes reboot_required";
        readings.extend(plain.split_whitespace().map(|name| (name, self.of(name))));
        readings.extend(["files", "files_free", "device_error"].map(|name| (name, self.disks(name))));
        for (resource, last_1m, last_5m) in
            [("cpu", "cpu_1m", "cpu_5m"), ("memory", "memory_1m", "memory_5m"), ("io", "io_1m", "io_5m")]
        {
            let waiting = self.of(&format!("pressure_{resource}_waiting_seconds_total"));
            readings
                .extend([(last_1m, self.stalled_percent(resource)), (last_5m, format!("100 * rate({waiting}[5m])"))]);
        }
        let kills = self.of("vmstat_oom_kill");
        let (seconds, step) = (kill_period.as_secs().max(60), (kill_period.as_secs() / 240).max(60));
        readings.extend([
            ("pending_updates", format!("sum by (instance) (apt_upgrades_pending{{{}}})", self.matcher)),
            ("memory_total", self.only(MEMORY_TOTAL)),
            ("memory_available", self.memory_available()),
            ("zfs_cache", self.only(ZFS_CACHE)),
            ("oom_kills", self.oom_kills(kill_period)),
            (
                "first_oom_kill",
                format!("min_over_time((({kills} > {kills} offset {step}s) * 0 + time())[{seconds}s:{step}s])"),
            ),
        ]);
        readings
    }

    fn readings_of_any_system(&self) -> Vec<(&'static str, String)> {
        let mut readings = Vec::from(["boot_time_seconds", "os_info"].map(|name| (name, self.of(name))));
        readings.extend(["size_bytes", "free_bytes", "avail_bytes", "readonly"].map(|name| (name, self.disks(name))));
        let (available, busy) = (self.disks("avail_bytes"), self.cpu_percent());
        readings.extend([
            ("cores", self.cores()),
            ("cpu_modes", format!("100 * avg by (instance, mode) (irate({}[5m]))", self.cpu("idle|iowait|steal"))),
            (
                "cpu_sustained",
                format!("avg_over_time(({busy})[10m:1m]) and on (instance) {} offset 8m", self.cpu("idle")),
            ),
            ("last_hour", format!("-deriv({available}[1h])")),
            ("five_hours_before", format!("-deriv({available}[5h] offset 1h)")),
            ("last_day", format!("{} / 86400", self.bytes_used_in_day(0))),
            ("day_before", format!("{} / 86400", self.bytes_used_in_day(1))),
            ("received", format!("irate({}[5m]) > 0", self.of("network_receive_bytes_total"))),
            ("sent", format!("irate({}[5m]) > 0", self.of("network_transmit_bytes_total"))),
        ]);
        readings
    }
}

/// Queries for the hosts that may have a concern, so that only those are read in full.
/// Each is at least as wide as its rule in `concerns`, which alone decides.
pub(crate) fn suspects(thresholds: &Thresholds, kill_period: Duration) -> Vec<String> {
    let all = Hosts::all();
    // Percentages are rounded up.
    let least_free = (101.0 - f64::from(thresholds.lowest_disk_percent())) / 100.0;
    let days = thresholds.disk_full_within_days;
    let conditions = [
        all.either(|hosts| {
            let [available, size, read_only] = ["avail_bytes", "size_bytes", "readonly"].map(|name| hosts.disks(name));
            format!("{available} / {size} <= {least_free} unless {read_only} == 1")
        }),
        format!("{} / {} <= {least_free}", all.disks("files_free"), all.disks("files")),
        all.either(|hosts| format!("{0} <= -deriv({0}[1h]) * 86400 * {days}", hosts.disks("avail_bytes"))),
        all.either(|hosts| format!("{} <= {} * {days}", hosts.disks("avail_bytes"), hosts.bytes_used_in_day(0))),
        format!("{} > 0 or {} > 0", all.disks("device_error"), all.of("reboot_required")),
        format!(
            "{} >= {}",
            all.memory_percent(),
            thresholds.memory_percent.min(thresholds.memory_critical_percent) - 1
        ),
        format!("{} >= {}", all.stalled_percent("memory"), thresholds.memory_pressure_percent),
        format!("{} >= {}", all.stalled_percent("io"), thresholds.io_pressure_percent),
        format!("({}) >= {}", all.either(Hosts::cpu_percent), thresholds.cpu_percent - CPU_SLACK_PERCENT),
        format!("max by (instance) ({}) >= {} * {}", all.of("load5"), all.cores(), thresholds.load_per_core),
        all.oom_kills(kill_period),
    ];
    conditions.iter().map(|condition| format!("count by (instance) ({condition})")).collect()
}
