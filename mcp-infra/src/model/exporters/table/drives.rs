//! SMART: smartctl_exporter, the scripts smartmon.sh and smartmon.py, and windows_exporter.
//!
//! Attributes go by name, since makers give some numbers other meanings. Command timeouts (188) are left out: sound
//! drives report billions.

use crate::model::exporters::rule::Subject::Part;
use crate::model::exporters::rule::{IS_ZERO, Rule};
use crate::model::host::concerns::Predicate::{Is, Verb};
use crate::model::survey::Severity;

/// 1 for passed. Before 0.14 the exporter also gives 0 for a drive with no verdict, which smartctl's exit status tells apart.
pub(crate) const SMART_VERDICT: &str = "smartctl_device_smart_status unless on (instance, device) \
    (smartctl_device_smart_status == 0 and on (instance, device) smartctl_device_smartctl_exit_status % 16 < 8 \
    and on (instance) smartctl_exporter_build_info{version=~'0[.]([0-9]|1[0-3])[.].*'})";
pub(crate) const REALLOCATED_SECTORS: &str = "\
    smartctl_device_attribute{attribute_value_type='raw',attribute_name=~'Reallocated_Sector_Ct|Reallocate_NAND_Blk_Cnt'} \
    or smartctl_scsi_grown_defect_list or smartmon_reallocated_sector_ct_raw_value \
    or smartmon_grown_defects_count_raw_value or smartmon_attr_raw_value{name='reallocated_sector_ct'}";
pub(crate) const PENDING_SECTORS: &str = "\
    smartctl_device_attribute{attribute_value_type='raw',attribute_name='Current_Pending_Sector'} \
    or smartmon_current_pending_sector_raw_value or smartmon_attr_raw_value{name='current_pending_sector'}";

const DRIVE: Rule = Rule { family: "SMART", subject: Part("drive {device|disk}"), ..Rule::CRITICAL };
const FAILING: Rule = Rule { evidence: Verb("fails its SMART check"), ..DRIVE };
/// A drive passes its check long after these counts have begun to rise.
const COUNT: Rule = Rule {
    condition: "$series > 0",
    severity: Severity::Warning,
    details: &[
        ("grown", "$series - min_over_time($series[7d]) > 0"),
        ("steady", "$series == min_over_time($series[7d]) and $series offset 6d"),
    ],
    has_periods: false,
    ..DRIVE
};

pub(super) const RULES: &[Rule] = &[
    Rule { series: "smartctl_device_smart_status", condition: "($smart_verdict) == 0", ..FAILING },
    Rule { series: "smartmon_device_smart_healthy", condition: IS_ZERO, ..FAILING },
    Rule {
        series: "windows_diskdrive_status{status=~'Error|Degraded|Pred Fail|Nonrecover'}",
        subject: Part("drive {name}"),
        evidence: Verb("reports the status {status}"),
        ..DRIVE
    },
    Rule {
        series: "smartctl_device_critical_warning",
        condition: "$series > 0",
        evidence: Verb("raises an NVMe critical warning[ (flags {value:whole})]"),
        ..DRIVE
    },
    Rule {
        series: "smartctl_device_temperature{temperature_type='drive_trip'}",
        condition: "smartctl_device_temperature{temperature_type='current'} < $absurd_celsius \
            >= ignoring (temperature_type) ($series >= $lowest_limit_celsius)",
        evidence: Is("too hot[: {value:whole} °C, against its limit of {limit:whole} °C]"),
        details: &[("limit", "max without (temperature_type) ($series)")],
        ..DRIVE
    },
    // A sound drive can have a few from early in its life, which stay as they are.
    Rule {
        series: REALLOCATED_SECTORS,
        condition: "$series >= 10 or $series > min_over_time($series[7d])",
        evidence: Verb(
            "has {value:reallocated sector}[, {grown:whole} more within a week][, steady at {steady:whole} for a week]",
        ),
        ..COUNT
    },
    Rule {
        series: PENDING_SECTORS,
        evidence: Verb(
            "has {value:pending sector}[, {grown:whole} more within a week][, steady at {steady:whole} for a week]",
        ),
        ..COUNT
    },
    Rule {
        series: "smartctl_device_attribute{attribute_value_type='raw',attribute_name='Offline_Uncorrectable'} \
            or smartmon_offline_uncorrectable_raw_value or smartmon_attr_raw_value{name='offline_uncorrectable'}",
        evidence: Verb(
            "has {value:uncorrectable sector}[, {grown:whole} more within a week][, steady at {steady:whole} for a week]",
        ),
        ..COUNT
    },
    Rule {
        series: "smartctl_device_media_errors",
        evidence: Verb(
            "has had {value:media error}[, {grown:whole} more within a week][, steady at {steady:whole} for a week]",
        ),
        ..COUNT
    },
    Rule {
        series: "smartctl_device_percentage_used",
        condition: "$series >= 100",
        evidence: Verb("has used {value:whole}% of its rated life"),
        details: &[],
        ..COUNT
    },
    Rule {
        family: "SMART",
        series: "smartctl_devices",
        condition: "$series - on (instance) group_left () \
            (count by (instance) ($smart_verdict) or count by (instance) ($series) * 0) > 0",
        subject: Part("SMART"),
        evidence: Verb("has no verdict on {value:drive} (asleep, or not readable)"),
        ..Rule::UNJUDGED
    },
    Rule {
        family: "SMART",
        series: "smartmon_smartctl_run",
        condition: "time() - max by (instance) ($series) > 2 * 86400",
        subject: Part("SMART"),
        evidence: Verb("was last read {value:duration} ago"),
        ..Rule::UNJUDGED
    },
];
