//! Proxmox VE, through prometheus-pve-exporter. Memory is left out: a guest's counts its cache, and a node's ZFS's.

use crate::model::exporters::rule::Subject::Reported;
use crate::model::exporters::rule::{IS_ZERO, Rule};
use crate::model::host::concerns::Predicate::{Is, Verb};
use crate::model::survey::Severity;

/// The `id` says what a thing is: "node/pve", "qemu/100", "storage/pve/local".
const RESOURCE: Rule = Rule {
    family: "Proxmox",
    subject: Reported("Proxmox {id}[ ({name})]"),
    details: &[("names", "pve_guest_info or pve_storage_info")],
    ..Rule::CRITICAL
};
/// A virtual machine reports no use of its disk.
const DISK: Rule = Rule {
    series: "pve_disk_usage_bytes{id!~'qemu/.*'}",
    evidence: Is("short of disk space[: {value:whole}% full]"),
    ..RESOURCE
};

/// Memory is not judged: Proxmox's figures count a guest's cache and ZFS's.
pub(super) const RULES: &[Rule] = &[
    Rule { series: "pve_up{id=~'cluster/.*'}", condition: IS_ZERO, evidence: Verb("has no quorum"), ..RESOURCE },
    Rule { series: "pve_up{id=~'node/.*'}", condition: IS_ZERO, evidence: Is("offline"), ..RESOURCE },
    Rule { series: "pve_up{id=~'storage/.*'}", condition: IS_ZERO, evidence: Is("not available"), ..RESOURCE },
    // Any other guest may be stopped on purpose, and a backup can stop one for a while.
    Rule {
        series: "pve_up{id=~'(qemu|lxc)/.*'}",
        condition: "$series == 0 and on (instance, id) (pve_onboot_status == 1 or pve_ha_state{state='started'} == 1 \
            or (pve_guest_info and on (id, node) pve_onboot_status == 1)) \
            unless on (instance, id) (pve_guest_info{template='1'} or pve_lock_state == 1)",
        evidence: Is("stopped, though it is set to start by itself"),
        ..RESOURCE
    },
    Rule { series: "pve_ha_state{state=~'error|fence|recovery'}", evidence: Is("in the HA state {state}"), ..RESOURCE },
    Rule { condition: "ceil(100 * $series / (pve_disk_size_bytes > 0)) >= $disk_critical_percent", ..DISK },
    Rule {
        condition: "ceil(100 * $series / (pve_disk_size_bytes > 0)) >= $disk_percent < $disk_critical_percent",
        severity: Severity::Warning,
        ..DISK
    },
    Rule {
        series: "pve_replication_failed_syncs",
        condition: "$series > 0",
        severity: Severity::Warning,
        subject: Reported("Proxmox replication job {id}"),
        evidence: Is("failing[: {value:failed sync}]"),
        details: &[],
        ..RESOURCE
    },
];
