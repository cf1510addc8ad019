//! One host's pools, arrays, drives and sensors, from its exporters' series.

use std::collections::BTreeMap;

use super::assemble::Readings;
use crate::model::exporters::table::{INACTIVE_ARRAYS, PENDING_SECTORS, REALLOCATED_SECTORS, SMART_VERDICT};
use crate::model::host::hardware::{Drive, Hardware, Pool, RaidArray, Sensor};
use crate::model::host::snapshot::whole;
use crate::model::metrics::rewrite::narrowed;
use crate::model::metrics::series::Series;

const QUERIES: [(&str, &str); 14] = [
    ("pool", "node_zfs_zpool_state == 1"),
    ("array_required", "node_md_disks_required"),
    ("array_disks", "node_md_disks"),
    ("array_inactive", INACTIVE_ARRAYS),
    ("celsius", "node_hwmon_temp_celsius"),
    ("high", "node_hwmon_temp_max_celsius"),
    ("critical", "node_hwmon_temp_crit_celsius"),
    ("drive", "smartctl_device or smartmon_device_info"),
    ("drive_passed", SMART_VERDICT),
    ("drive_passed", "smartmon_device_smart_healthy"),
    (
        "drive_celsius",
        "(smartctl_device_temperature{temperature_type='current'} or smartmon_temperature_celsius_raw_value \
         or smartmon_attr_raw_value{name='temperature_celsius'}) > 0",
    ),
    ("drive_reallocated", REALLOCATED_SECTORS),
    ("drive_pending", PENDING_SECTORS),
    ("drive_wear", "smartctl_device_percentage_used"),
];

pub(crate) fn queries(matcher: &str) -> [(&'static str, String); QUERIES.len()] {
    QUERIES.map(|(name, query)| (name, narrowed(query, matcher)))
}

pub(crate) fn assemble(readings: &Readings) -> Hardware {
    let pool = |state: &Series| Pool { name: state.label("zpool").to_owned(), state: state.label("state").to_owned() };
    let sensor = |reading: &Series| {
        let limit = |name| readings.labelled(name, &["chip", "sensor"].map(|label| (label, reading.label(label))));
        Sensor::if_plausible(reading.label("chip"), reading.last(), limit("high"), limit("critical"))
    };
    Hardware {
        pools: readings.all("pool").map(pool).collect(),
        arrays: readings.all("array_required").filter_map(|required| array(readings, required)).collect(),
        drives: drives(readings),
        sensors: readings.all("celsius").filter_map(sensor).collect(),
        ..Hardware::default()
    }
}

/// `None` for the container of a firmware RAID, which needs no disks and is not counted as inactive.
fn array(readings: &Readings, required: &Series) -> Option<RaidArray> {
    let name = required.label("device");
    let disks = |state| readings.labelled("array_disks", &[("device", name), ("state", state)]).map_or(0, whole);
    let array = RaidArray {
        name: name.to_owned(),
        is_inactive: readings.labelled("array_inactive", &[("device", name)]).is_some(),
        active_disks: disks("active"),
        required_disks: whole(required.last()),
        failed_disks: disks("failed"),
    };
    (array.is_inactive || array.required_disks > 0).then_some(array)
}

fn drives(readings: &Readings) -> Vec<Drive> {
    let mut drives: BTreeMap<&str, Drive> = BTreeMap::new();
    let mut fill = |name, set: fn(&mut Drive, &Series)| {
        for series in readings.all(name) {
            let name = series.labels.get("device").unwrap_or(series.label("disk")).trim_start_matches("/dev/");
            set(drives.entry(name).or_insert_with(|| Drive { name: name.to_owned(), ..Drive::default() }), series);
        }
    };
    fill("drive", |drive, info| {
        drive.model = info.labels.get("model_name").or(info.labels.get("device_model")).map(str::to_owned);
        drive.serial = info.labels.get("serial_number").map(str::to_owned);
    });
    fill("drive_passed", |drive, status| drive.has_passed = Some(status.last() > 0.0));
    fill("drive_celsius", |drive, reading| drive.celsius = Some(reading.last()));
    fill("drive_reallocated", |drive, count| drive.reallocated_sectors = Some(whole(count.last())));
    fill("drive_pending", |drive, count| drive.pending_sectors = Some(whole(count.last())));
    fill("drive_wear", |drive, percent| drive.wear_percent = Some(whole(percent.last())));
    drives.into_values().collect()
}
