//! A host's pools, drives and temperatures as tables.

use std::cmp::Reverse;

use mcp_common::Table;
use mcp_common::number::decimals;
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::host::hardware::{Drive, Hardware, Sensor};

pub(super) const MOST_DRIVES: usize = 24;
pub(super) const MOST_CHIPS: usize = 8;

#[derive(Serialize, JsonSchema)]
pub(super) struct HardwareTables {
    /// ZFS pools and software RAID arrays.
    pools: Table<PoolRow>,
    drives: Table<DriveRow>,
    /// The hottest sensor of each chip.
    temperatures: Table<TemperatureRow>,
}

#[derive(Serialize, JsonSchema)]
struct PoolRow {
    name: String,
    kind: &'static str,
    state: String,
}

#[derive(Serialize, JsonSchema)]
struct DriveRow {
    drive: String,
    model: Option<String>,
    serial: Option<String>,
    smart_passed: Option<bool>,
    celsius: Option<f64>,
    reallocated_sectors: Option<u64>,
    pending_sectors: Option<u64>,
    wear_percent: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
struct TemperatureRow {
    chip: String,
    celsius: f64,
    high_celsius: Option<f64>,
    critical_celsius: Option<f64>,
}

impl HardwareTables {
    pub(crate) fn of(hardware: &Hardware) -> Self {
        let row = |name: &str, kind, state: &str| PoolRow { name: name.to_owned(), kind, state: state.to_owned() };
        let pools = hardware.pools.iter().map(|pool| row(&pool.name, "zfs", &pool.state));
        let arrays = hardware.arrays.iter().map(|array| row(&array.name, "raid", array.state()));
        let mut drives = hardware.drives.clone();
        drives.sort_by_key(|drive| {
            Reverse((
                drive.has_passed == Some(false),
                drive.pending_sectors.unwrap_or(0),
                drive.reallocated_sectors.unwrap_or(0),
            ))
        });
        Self {
            pools: pools.chain(arrays).collect(),
            drives: drives.into_iter().take(MOST_DRIVES).map(DriveRow::from).collect(),
            temperatures: hardware.hottest_sensors().into_iter().take(MOST_CHIPS).map(TemperatureRow::from).collect(),
        }
    }
}

impl From<Drive> for DriveRow {
    fn from(drive: Drive) -> Self {
        let Drive { name, model, serial, has_passed, celsius, reallocated_sectors, pending_sectors, wear_percent } =
            drive;
        Self {
            drive: name,
            model,
            serial,
            smart_passed: has_passed,
            celsius,
            reallocated_sectors,
            pending_sectors,
            wear_percent,
        }
    }
}

impl From<&Sensor> for TemperatureRow {
    fn from(sensor: &Sensor) -> Self {
        let tenths = |celsius| decimals(celsius, 1);
        Self {
            chip: sensor.chip.clone(),
            celsius: tenths(sensor.celsius),
            high_celsius: sensor.high.map(tenths),
            critical_celsius: sensor.critical.map(tenths),
        }
    }
}
