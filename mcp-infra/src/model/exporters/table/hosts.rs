//! Pools, arrays, file systems, sensors, memory and units: node_exporter, zfs_exporter and systemd_exporter.

use crate::model::exporters::rule::Rule;
use crate::model::exporters::rule::Subject::{Disk, Part, Raid, Unit};
use crate::model::host::concerns::Predicate::{Is, Verb};
use crate::model::survey::Severity;

/// The container of a firmware RAID is always inactive, and holds only a few megabytes of metadata.
pub(crate) const INACTIVE_ARRAYS: &str = "node_md_state{state='inactive'} == 1 unless ignoring (state) \
    (node_md_blocks < 100000 unless ignoring (state) node_md_disks{state='failed'} > 0)";

const POOL: Rule = Rule { family: "ZFS pools", subject: Part("pool {zpool|pool}"), ..Rule::CRITICAL };
const ARRAY: Rule = Rule { family: "RAID arrays", subject: Raid("{device}"), ..Rule::CRITICAL };
const READ_ONLY: Rule = Rule {
    family: "file systems",
    subject: Disk("{mountpoint}"),
    evidence: Is("read-only[ ({fstype})][, and {full:whole}% full]"),
    details: &[(
        "full",
        "ceil(100 - 100 * node_filesystem_avail_bytes / (node_filesystem_size_bytes - node_filesystem_free_bytes \
         + node_filesystem_avail_bytes)) >= $disk_percent",
    )],
    ..Rule::CRITICAL
};
const SENSOR: Rule = Rule { family: "temperatures", subject: Part("sensor {chip}"), ..Rule::CRITICAL };

pub(super) const RULES: &[Rule] = &[
    Rule { series: "node_zfs_zpool_state{state!='online'}", evidence: Is("{state}"), ..POOL },
    Rule { series: "zfs_pool_health", evidence: Is("degraded"), ..POOL },
    Rule { series: "zfs_pool_health", condition: "$series > 1", evidence: Is("faulted or unavailable"), ..POOL },
    Rule {
        series: "node_md_state{state='inactive'}",
        condition: INACTIVE_ARRAYS,
        evidence: Is("inactive[, with {failed:failed disk}]"),
        details: &[("failed", "max without (state) (node_md_disks{state='failed'}) > 0")],
        ..ARRAY
    },
    Rule {
        series: "node_md_disks{state='active'}",
        condition: "$series < ignoring (state) node_md_disks_required",
        evidence: Is("degraded[: {value:whole} of {required:whole} disks active]"),
        details: &[("required", "node_md_disks_required")],
        ..ARRAY
    },
    Rule {
        series: "node_md_disks{state='failed'}",
        condition: "$series > 0 and ignoring (state) \
            (node_md_disks{state='active'} >= ignoring (state) (node_md_disks_required > 0))",
        severity: Severity::Warning,
        evidence: Is("whole, but has failed disks[: {value:whole}]"),
        ..ARRAY
    },
    // A device that is writable elsewhere is only viewed read-only here, as by a container or a sandbox.
    Rule {
        series: "node_filesystem_readonly{fstype!~'tmpfs|ramfs|squashfs|erofs|iso9660|udf|overlay'}",
        condition: "$series == 1 unless on (instance, device) $series == 0",
        // It was writable until then, or for a good part of its history: a brief remount for an update is not.
        confirmation: Some(
            "min_over_time($series[31d]) == 0 and resets($series[31d]) == 0 or avg_over_time($series[31d]) < 0.9",
        ),
        ..READ_ONLY
    },
    // Without a history that says otherwise, a root is meant to be written.
    Rule {
        series: "node_filesystem_readonly{mountpoint='/'}",
        condition: "node_filesystem_readonly{mountpoint='/',fstype=~'$writable_roots'} == 1 \
            unless on (instance, device) node_filesystem_readonly == 0",
        confirmation: Some("$series unless min_over_time($series[30d] offset 1d) == 1"),
        ..READ_ONLY
    },
    Rule {
        family: "file systems",
        series: "node_btrfs_device_errors_total",
        condition: "sum by (instance, device) ($series) > 0",
        subject: Part("btrfs device {device}"),
        evidence: Verb("has had {value:I/O or checksum error} since its counts were reset"),
        has_periods: false,
        ..Rule::WARNING
    },
    Rule {
        series: "node_hwmon_temp_crit_celsius",
        condition: "max by (instance, chip) (node_hwmon_temp_celsius{chip!~'.*($board_chips).*'} < $absurd_celsius \
            >= ($series >= $lowest_limit_celsius))",
        evidence: Is("too hot[: {value:whole} °C, against its critical limit of {limit:whole} °C]"),
        details: &[("limit", "min by (instance, chip) ($series >= $lowest_limit_celsius <= node_hwmon_temp_celsius)")],
        ..SENSOR
    },
    // For minutes, since a busy processor touches this limit in normal use.
    Rule {
        series: "node_hwmon_temp_max_celsius",
        condition: "max by (instance, chip) (node_hwmon_temp_celsius{chip!~'.*($board_chips).*'} < $absurd_celsius \
            and min_over_time(node_hwmon_temp_celsius[5m]) >= ($series >= $lowest_limit_celsius)) \
            unless on (instance, chip) (node_hwmon_temp_celsius < $absurd_celsius \
            >= (node_hwmon_temp_crit_celsius >= $lowest_limit_celsius))",
        severity: Severity::Warning,
        evidence: Is("too hot[: {value:whole} °C, against its high limit of {limit:whole} °C]"),
        details: &[("limit", "min by (instance, chip) ($series >= $lowest_limit_celsius <= node_hwmon_temp_celsius)")],
        ..SENSOR
    },
    Rule {
        family: "memory errors",
        series: "node_edac_uncorrectable_errors_total",
        condition: "sum by (instance) ($series) > 0",
        subject: Part("RAM"),
        evidence: Verb("has had {value:uncorrectable error} since boot"),
        has_periods: false,
        ..Rule::CRITICAL
    },
    Rule {
        family: "systemd units",
        series: "node_systemd_unit_state{state='failed'} or systemd_unit_state{state='failed'}",
        subject: Unit("{name}"),
        evidence: Verb("failed"),
        ..Rule::WARNING
    },
];
