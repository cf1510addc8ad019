//! A host's pools, arrays, drives and sensors.

use std::collections::HashSet;

use mcp_common::text;

use super::concerns::Concern;
use super::concerns::Predicate::{self, Is, Verb};
use crate::model::survey::{Severity, Topic};

/// A sensor that is not wired reads such as 127 or 255, which no working part survives.
pub(crate) const ABSURD_CELSIUS: f64 = 125.0;
/// A lower limit is a register that was never set.
pub(crate) const LOWEST_LIMIT_CELSIUS: f64 = 40.0;
/// Motherboard monitor chips. They have more inputs than a board wires, which read anything, and limits of no meaning.
pub(crate) const BOARD_CHIPS: [&str; 6] = ["nct6", "it87", "it86", "w836", "f718", "f717"];

#[derive(Debug, Default)]
pub(crate) struct Hardware {
    pub pools: Vec<Pool>,
    pub arrays: Vec<RaidArray>,
    pub drives: Vec<Drive>,
    pub sensors: Vec<Sensor>,
    /// Since boot.
    pub uncorrectable_memory_errors: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Pool {
    pub name: String,
    /// In lower case: "online", "degraded".
    pub state: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct RaidArray {
    pub name: String,
    pub is_inactive: bool,
    pub active_disks: u64,
    pub required_disks: u64,
    pub failed_disks: u64,
}

/// What SMART says of a drive.
#[derive(Debug, Clone, Default)]
pub(crate) struct Drive {
    pub name: String,
    pub model: Option<String>,
    pub serial: Option<String>,
    pub has_passed: Option<bool>,
    pub celsius: Option<f64>,
    pub reallocated_sectors: Option<u64>,
    pub pending_sectors: Option<u64>,
    pub wear_percent: Option<u64>,
}

#[derive(Debug, Clone)]
pub(crate) struct Sensor {
    /// As node_exporter names it: "platform_coretemp_0".
    pub chip: String,
    pub celsius: f64,
    pub high: Option<f64>,
    pub critical: Option<f64>,
}

impl Sensor {
    /// `None` for a reading that cannot be true. Limits that cannot be are left out.
    pub(crate) fn if_plausible(chip: &str, celsius: f64, high: Option<f64>, critical: Option<f64>) -> Option<Self> {
        let is_wired = !BOARD_CHIPS.iter().any(|name| chip.contains(name));
        let limit = |limit: Option<f64>| limit.filter(|limit| (LOWEST_LIMIT_CELSIUS..=ABSURD_CELSIUS).contains(limit));
        (is_wired && celsius > 0.0 && celsius < ABSURD_CELSIUS).then(|| Self {
            chip: chip.to_owned(),
            celsius,
            high: limit(high),
            critical: limit(critical),
        })
    }

    fn severity(&self) -> Option<Severity> {
        let reaches = |limit: Option<f64>| limit.is_some_and(|limit| self.celsius >= limit);
        reaches(self.critical).then_some(Severity::Critical).or(reaches(self.high).then_some(Severity::Warning))
    }

    fn fault(&self) -> Option<Concern> {
        let severity = self.severity()?;
        let (kind, limit) =
            if severity == Severity::Critical { ("critical", self.critical) } else { ("high", self.high) };
        let predicate = Is(format!("too hot: {:.0} °C, against its {kind} limit of {:.0} °C", self.celsius, limit?));
        Some(part(severity, format!("sensor {}", self.chip), predicate))
    }
}

impl Drive {
    fn fault(&self) -> Option<Concern> {
        let count = |sectors: Option<u64>, least, noun| {
            Some(text::count(sectors.filter(|sectors| *sectors >= least)?.try_into().ok()?, noun))
        };
        let pending = count(self.pending_sectors, 1, "pending sector");
        // A sound drive can have a few from early in its life.
        let sectors = text::list(pending.into_iter().chain(count(self.reallocated_sectors, 10, "reallocated sector")));
        let (severity, predicate) = match self.has_passed {
            Some(false) => (Severity::Critical, "fails its SMART check".to_owned()),
            _ if !sectors.is_empty() => (Severity::Warning, format!("has {sectors}")),
            _ => return None,
        };
        Some(part(severity, format!("drive {}", self.name), Verb(predicate)))
    }
}

impl RaidArray {
    pub(crate) fn is_whole(&self) -> bool {
        !self.is_inactive && self.active_disks >= self.required_disks
    }

    pub(crate) fn state(&self) -> &'static str {
        match self {
            Self { is_inactive: true, .. } => "inactive",
            _ if self.is_whole() => "active",
            _ => "degraded",
        }
    }

    fn fault(&self) -> Option<Concern> {
        let Self { active_disks, required_disks, failed_disks, .. } = *self;
        let failed = (failed_disks > 0).then(|| text::count(failed_disks.try_into().unwrap_or(1), "failed disk"));
        let (severity, predicate) = if self.is_inactive {
            (
                Severity::Critical,
                Is(format!("inactive{}", failed.map(|failed| format!(", with {failed}")).unwrap_or_default())),
            )
        } else if active_disks < required_disks {
            (Severity::Critical, Is(format!("degraded: {active_disks} of {required_disks} disks active")))
        } else {
            (Severity::Warning, Is(format!("whole, but has {}", failed?)))
        };
        Some(Concern::new(severity, Topic::Raid(self.name.clone()), format!("RAID {}", self.name), predicate))
    }
}

impl Hardware {
    /// For each chip, the sensor that is worst off, or else hottest. Worst first.
    pub(crate) fn hottest_sensors(&self) -> Vec<&Sensor> {
        let mut sensors: Vec<_> = self.sensors.iter().collect();
        sensors.sort_by(|a, b| b.severity().cmp(&a.severity()).then(b.celsius.total_cmp(&a.celsius)));
        let mut chips = HashSet::new();
        sensors.retain(|sensor| chips.insert(&sensor.chip));
        sensors
    }

    /// For a machine that is read directly. One in Prometheus is judged by the rules in `exporters`, in the same words.
    pub(crate) fn faults(&self) -> Vec<Concern> {
        let pools = self.pools.iter().filter(|pool| pool.state != "online");
        let pools = pools.map(|pool| part(Severity::Critical, format!("pool {}", pool.name), Is(pool.state.clone())));
        let errors =
            usize::try_from(self.uncorrectable_memory_errors).ok().filter(|errors| *errors > 0).map(|errors| {
                let errors = text::count(errors, "uncorrectable error");
                part(Severity::Critical, "RAM".to_owned(), Verb(format!("has had {errors} since boot")))
            });
        let sensors = self.hottest_sensors().into_iter().filter_map(Sensor::fault);
        let drives = self.drives.iter().filter_map(Drive::fault);
        pools
            .chain(self.arrays.iter().filter_map(RaidArray::fault))
            .chain(drives)
            .chain(sensors)
            .chain(errors)
            .collect()
    }
}

fn part(severity: Severity, subject: String, predicate: Predicate) -> Concern {
    Concern::new(severity, Topic::Part(subject.clone()), subject, predicate)
}
