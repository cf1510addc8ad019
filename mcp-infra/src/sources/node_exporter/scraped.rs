//! Works out from two scrapes of an exporter what `queries` asks of Prometheus, as far as that needs no history.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;

use super::assemble::Readings;
use super::{exposition, hardware};
use crate::model::host::concerns::Concern;
use crate::model::host::concerns::Predicate::Verb;
use crate::model::host::snapshot::{NOT_DISKS, Snapshot, WRITABLE_ROOTS, whole};
use crate::model::identity::Marks;
use crate::model::metrics::series::{Labels, Series};
use crate::model::survey::{Severity, Topic};
use crate::model::time::Window;

/// Readings that are a metric as it is. Any other of node_exporter's goes by its name without the prefix.
const RENAMED: [(&str, &str); 14] = [
    ("apt_upgrades_pending", "pending_updates"),
    ("yum_upgrades_pending", "pending_updates"),
    ("node_md_disks_required", "array_required"),
    ("node_md_disks", "array_disks"),
    ("node_hwmon_temp_celsius", "celsius"),
    ("node_hwmon_temp_max_celsius", "high"),
    ("node_hwmon_temp_crit_celsius", "critical"),
    ("smartmon_device_info", "drive"),
    ("smartmon_device_smart_healthy", "drive_passed"),
    ("smartmon_temperature_celsius_raw_value", "drive_celsius"),
    ("smartmon_reallocated_sector_ct_raw_value", "drive_reallocated"),
    ("smartmon_grown_defects_count_raw_value", "drive_reallocated"),
    ("smartmon_current_pending_sector_raw_value", "drive_pending"),
    ("systemd_unit_state", "systemd_unit_state"),
];
/// The container of a firmware RAID is always inactive, and is smaller than this.
const FEWEST_ARRAY_BLOCKS: f64 = 100_000.0;

pub(super) struct Scrape(Vec<(String, Series)>);

impl Scrape {
    /// `None` unless it is a node_exporter's.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let is_wanted =
            |name: &str| ["node_", "smartmon_"].iter().any(|own| name.starts_with(own)) || renamed(name).is_some();
        let samples = exposition::parse(text, is_wanted);
        samples.iter().any(|(name, _)| name.starts_with("node_")).then_some(Self(samples))
    }

    pub(super) fn marks(&self) -> Marks {
        Marks {
            hostname: self.all("node_uname_info").find_map(|info| info.labels.get("nodename")).map(str::to_owned),
            booted_at: self.value("node_boot_time_seconds").map(whole),
            ..Marks::default()
        }
    }

    /// `earlier` was taken so many `seconds` before.
    pub(super) fn snapshot(&self, earlier: &Self, seconds: f64, name: &str, now: Timestamp) -> Snapshot {
        let derived = [self.memory(), self.cpu(earlier), self.traffic(earlier, seconds)];
        let mut readings = Readings::default();
        derived.iter().flatten().for_each(|(name, series)| readings.add(name, series));
        for (metric, series) in &self.0 {
            if let Some(name) = self.reading_of(metric, series) {
                readings.add(name, series);
            }
        }
        // A router's clock may be far from ours.
        let end = self.value("node_time_seconds").and_then(super::assemble::instant).unwrap_or(now);
        let mut host = readings.snapshot(name, Window { start: end, end });
        for disk in host.disks.iter_mut().filter(|disk| disk.mount == "/") {
            disk.went_read_only = disk.read_only && WRITABLE_ROOTS.contains(&disk.file_system.as_str());
        }
        host.hardware = hardware::assemble(&readings);
        host.hardware.uncorrectable_memory_errors =
            whole(self.all("node_edac_uncorrectable_errors_total").map(Series::last).sum());
        host.faults = host.hardware.faults();
        let failed =
            readings.all("systemd_unit_state").filter(|unit| unit.label("state") == "failed" && unit.last() > 0.0);
        host.faults.extend(failed.map(|unit| {
            let name = unit.label("name");
            Concern::new(
                Severity::Warning,
                Topic::Unit(name.to_owned()),
                format!("unit {name}"),
                Verb("failed".to_owned()),
            )
        }));
        host.oom_kills_since_boot = self.value("node_vmstat_oom_kill").map(whole);
        host
    }

    fn reading_of<'a>(&self, metric: &'a str, series: &Series) -> Option<&'a str> {
        match metric {
            "node_zfs_zpool_state" => (series.last() > 0.0).then_some("pool"),
            "node_md_state" => self.is_inactive_array(series).then_some("array_inactive"),
            "smartmon_attr_raw_value" => match series.label("name") {
                "reallocated_sector_ct" => Some("drive_reallocated"),
                "current_pending_sector" => Some("drive_pending"),
                "temperature_celsius" => Some("drive_celsius"),
                _ => None,
            },
            _ => match metric.strip_prefix("node_filesystem_") {
                Some(figure) => {
                    NOT_DISKS.split_whitespace().all(|kind| kind != series.label("fstype")).then_some(figure)
                }
                None => renamed(metric).or_else(|| metric.strip_prefix("node_")),
            },
        }
    }

    fn is_inactive_array(&self, state: &Series) -> bool {
        let own = |metric| self.all(metric).filter(|series| series.label("device") == state.label("device"));
        let is_container = || {
            own("node_md_blocks").any(|blocks| blocks.last() < FEWEST_ARRAY_BLOCKS)
                && !own("node_md_disks").any(|disks| disks.label("state") == "failed" && disks.last() > 0.0)
        };
        state.label("state") == "inactive" && state.last() > 0.0 && !is_container()
    }

    /// Of Linux, macOS and the BSDs.
    fn memory(&self) -> Vec<(&'static str, Series)> {
        let bytes = |name: &str| self.value(&format!("node_memory_{name}_bytes"));
        let sum = |names: &[&str]| names.iter().map(|name| bytes(name)).sum::<Option<f64>>();
        let above = |size, least| Some((self.value(size)? - self.value(least)?).max(0.0));
        let zfs_cache = above("node_zfs_arc_size", "node_zfs_arc_c_min")
            .or_else(|| above("node_zfs_arcstats_size_bytes", "node_zfs_arcstats_c_min_bytes"));
        let available = bytes("MemAvailable")
            .or_else(|| sum(&["MemFree", "Buffers", "Cached"]))
            .or_else(|| Some(sum(&["total", "purgeable"])? - sum(&["wired", "compressed", "internal"])?))
            .or_else(|| Some(sum(&["free", "inactive"])? + bytes("cache").unwrap_or(0.0)));
        let figures = [
            ("memory_total", ["MemTotal", "total", "size"].into_iter().find_map(bytes)),
            ("memory_available", available.map(|available| available + zfs_cache.unwrap_or(0.0))),
            ("zfs_cache", zfs_cache),
        ];
        figures
            .into_iter()
            .filter_map(|(name, value)| Some((name, exposition::series(Labels::default(), value?))))
            .collect()
    }

    fn cpu(&self, earlier: &Self) -> Vec<(&'static str, Series)> {
        let (mut by_mode, mut cores) = (BTreeMap::<&str, f64>::new(), 0.0);
        for (series, gain) in self.gains("node_cpu_seconds_total", earlier) {
            *by_mode.entry(series.label("mode")).or_default() += gain;
            cores += f64::from(series.label("mode") == "idle");
        }
        let total: f64 = by_mode.values().sum();
        let shares = by_mode.into_iter().map(|(mode, seconds)| {
            ("cpu_modes", exposition::series([("mode", mode)].into_iter().collect(), 100.0 * seconds / total))
        });
        shares.chain([("cores", exposition::series(Labels::default(), cores))]).collect()
    }

    fn traffic(&self, earlier: &Self, seconds: f64) -> Vec<(&'static str, Series)> {
        let rates = |(name, metric)| {
            let used = self.gains(metric, earlier).into_iter().filter(|(series, _)| series.last() > 0.0);
            used.map(move |(series, gain)| (name, exposition::series(series.labels.clone(), gain / seconds)))
        };
        let metrics = [("received", "node_network_receive_bytes_total"), ("sent", "node_network_transmit_bytes_total")];
        metrics.into_iter().flat_map(rates).collect()
    }

    /// Each of a counter's series, with what it has gained since `earlier`.
    fn gains(&self, metric: &str, earlier: &Self) -> Vec<(&Series, f64)> {
        let before: HashMap<_, _> = earlier.all(metric).map(|series| (&series.labels, series.last())).collect();
        self.all(metric)
            .filter_map(|series| Some((series, (series.last() - before.get(&series.labels)?).max(0.0))))
            .collect()
    }

    fn all(&self, metric: &str) -> impl Iterator<Item = &Series> {
        self.0.iter().filter(move |(name, _)| name == metric).map(|(_, series)| series)
    }

    fn value(&self, metric: &str) -> Option<f64> {
        self.all(metric).next().map(Series::last)
    }
}

fn renamed(metric: &str) -> Option<&'static str> {
    RENAMED.iter().find(|(own, _)| *own == metric).map(|(_, reading)| *reading)
}
