//! A snapshot as the data of an answer.

use std::cmp::Reverse;
use std::time::Duration;

use mcp_common::number::{decimals, significant};
use mcp_common::{Table, duration, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::hardware::{HardwareTables, MOST_CHIPS, MOST_DRIVES};
use crate::model::host::snapshot::{Capacity, Disk, Interface, Process, Snapshot};
use crate::model::units::{GIB, KIB, MIB, bytes};
use crate::sources::docker::disk::DiskUsage;

const TOP_PROCESSES: usize = 5;
const MOST_INTERFACES: usize = 5;
const MOST_DISKS: usize = 20;
/// Twice the usual reserve for root. From here on, a row's figures seem not to add up.
const LARGE_RESERVE_PERCENT: u64 = 10;
const MOST_RESERVES: usize = 3;

#[derive(Serialize, JsonSchema)]
pub(super) struct Health {
    host: String,
    os: Option<String>,
    uptime_seconds: Option<u64>,
    pending_updates: Option<u64>,
    cpu: Option<CpuUse>,
    memory: Option<MemoryUse>,
    /// Counted as available.
    reclaimable_zfs_cache_gib: Option<f64>,
    container_memory_limit: Option<MemoryUse>,
    swap: Option<MemoryUse>,
    pressure: Table<PressureRow>,
    disks: Table<DiskRow>,
    #[serde(flatten)]
    hardware: HardwareTables,
    network: Table<InterfaceRow>,
    top_by_cpu: Table<ProcessRow>,
    top_by_memory: Table<ProcessRow>,
}

#[derive(Serialize, JsonSchema)]
struct CpuUse {
    cores: usize,
    busy_percent: f64,
    busy_10m_percent: Option<f64>,
    iowait_percent: Option<f64>,
    steal_percent: Option<f64>,
    load_1m: Option<f64>,
    load_5m: Option<f64>,
    load_15m: Option<f64>,
    load_5m_per_core: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct MemoryUse {
    used_percent: u8,
    total_gib: f64,
    used_gib: f64,
    available_gib: f64,
}

#[derive(Serialize, JsonSchema)]
struct PressureRow {
    resource: &'static str,
    stalled_10s_percent: Option<f64>,
    stalled_1m_percent: Option<f64>,
    stalled_5m_percent: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct DiskRow {
    mount: String,
    file_system: String,
    used_percent: u8,
    total_gib: f64,
    used_gib: f64,
    available_gib: f64,
    growth_gib_per_hour: Option<f64>,
    days_until_full: Option<f64>,
    inodes_used_percent: Option<u8>,
    inodes_free: Option<u64>,
    read_only: bool,
}

#[derive(Serialize, JsonSchema)]
struct InterfaceRow {
    interface: String,
    received_kib_per_second: f64,
    sent_kib_per_second: f64,
}

#[derive(Serialize, JsonSchema)]
struct ProcessRow {
    name: String,
    pid: u32,
    cpu_percent_of_core: f64,
    memory_mib: f64,
}

impl Health {
    pub(crate) fn of(host: &Snapshot) -> Self {
        let top = |processes: Vec<&Process>| processes.into_iter().take(TOP_PROCESSES).map(ProcessRow::from).collect();
        let pressure = host.pressure.iter().map(|pressure| PressureRow {
            resource: pressure.resource.name(),
            stalled_10s_percent: pressure.last_10s.map(hundredths),
            stalled_1m_percent: pressure.last_1m.map(hundredths),
            stalled_5m_percent: pressure.last_5m.map(hundredths),
        });
        Self {
            host: host.name.clone(),
            os: host.os.clone(),
            uptime_seconds: host.uptime_seconds,
            pending_updates: host.pending_updates,
            cpu: host.cpu.map(|cpu| CpuUse {
                cores: cpu.cores,
                busy_percent: tenths(cpu.busy_percent),
                busy_10m_percent: cpu.sustained_percent.map(tenths),
                iowait_percent: cpu.iowait_percent.map(tenths),
                steal_percent: cpu.steal_percent.map(tenths),
                load_1m: host.load.map(|load| hundredths(load.one)),
                load_5m: host.load.map(|load| hundredths(load.five)),
                load_15m: host.load.and_then(|load| load.fifteen).map(hundredths),
                load_5m_per_core: host.load.map(|load| hundredths(load.five / cpu.cores as f64)),
            }),
            memory: host.memory.map(MemoryUse::from),
            reclaimable_zfs_cache_gib: host.zfs_cache_bytes.map(gib),
            container_memory_limit: host.memory_limit.map(MemoryUse::from),
            swap: host.swap.map(MemoryUse::from),
            pressure: pressure.collect(),
            disks: fullest_first(&host.disks).into_iter().take(MOST_DISKS).map(DiskRow::from).collect(),
            hardware: HardwareTables::of(&host.hardware),
            network: busiest_first(&host.interfaces)
                .into_iter()
                .take(MOST_INTERFACES)
                .map(InterfaceRow::from)
                .collect(),
            top_by_cpu: top(host.processes_by_cpu()),
            top_by_memory: top(host.processes_by_memory()),
        }
    }
}

/// What is missing from [`Health`], and why.
pub(crate) fn notes(host: &Snapshot) -> Vec<String> {
    let mut notes = host.caveats.clone();
    if host.has_no_swap {
        notes.push("There is no swap.".to_owned());
    }
    let absent = [("load", host.load.is_none()), ("pressure", host.pressure.is_empty())];
    let absent = text::list(absent.iter().filter(|figure| figure.1).map(|figure| figure.0));
    if !absent.is_empty() {
        notes.push(format!("This host does not report {absent}."));
    }
    notes.extend(
        host.unread_mounts.iter().map(|unread| format!("Could not measure {} ({}).", unread.mount, unread.reason)),
    );
    let shown = fullest_first(&host.disks);
    notes.extend(shown.iter().take(MOST_DISKS).copied().filter_map(reserve_note).take(MOST_RESERVES));
    if shown.len() < host.disks.len() {
        let unlisted = text::count(host.disks.len() - shown.len(), "tmpfs mount");
        notes.push(format!("Not listed: {unlisted}, under half full or read-only."));
    }
    let lists = [
        (shown.len(), MOST_DISKS, "fullest", "disks"),
        (host.interfaces.len(), MOST_INTERFACES, "busiest", "interfaces"),
        (host.hardware.drives.len(), MOST_DRIVES, "worst", "drives"),
        (host.hardware.hottest_sensors().len(), MOST_CHIPS, "hottest", "chips"),
    ];
    let shortened = lists.into_iter().filter(|(count, most, ..)| count > most);
    notes.extend(
        shortened.map(|(count, most, order, noun)| format!("Only the {most} {order} of {count} {noun} are listed.")),
    );
    notes
}

fn reserve_note(disk: &Disk) -> Option<String> {
    let (reserved, total) = (disk.bytes.reserved(), disk.bytes.total);
    (reserved > total / 100 * LARGE_RESERVE_PERCENT).then(|| {
        format!(
            "On {}, {} is reserved (as for root, or by a quota) and counts as neither used nor available: {}% is of the other {}.",
            disk.mount, bytes(reserved), disk.bytes.used_percent(), bytes(total - reserved)
        )
    })
}

pub(crate) fn kills_since_boot_note(host: &Snapshot, count: u64) -> String {
    let ago = host.uptime_seconds.map(|seconds| format!(" {} ago", duration::describe(Duration::from_secs(seconds))));
    format!(
        "OOM kills on {} since it booted{}: {count} in all. The kernel keeps no times for them.",
        host.name,
        ago.unwrap_or_default()
    )
}

fn fullest_first(disks: &[Disk]) -> Vec<&Disk> {
    let mut disks: Vec<_> = disks.iter().filter(|disk| disk.is_worth_listing()).collect();
    disks.sort_by_key(|disk| (disk.read_only, Reverse(disk.fullness_percent())));
    disks
}

fn busiest_first(interfaces: &[Interface]) -> Vec<&Interface> {
    let traffic = |interface: &Interface| interface.received_bytes_per_second + interface.sent_bytes_per_second;
    let mut interfaces: Vec<_> = interfaces.iter().collect();
    interfaces.sort_by(|a, b| traffic(b).total_cmp(&traffic(a)).then(a.name.cmp(&b.name)));
    interfaces
}

fn tenths(value: f64) -> f64 {
    decimals(value, 1)
}

fn hundredths(value: f64) -> f64 {
    decimals(value, 2)
}

fn gib(bytes: u64) -> f64 {
    significant(bytes as f64 / GIB)
}

impl From<Capacity> for MemoryUse {
    fn from(memory: Capacity) -> Self {
        Self {
            used_percent: memory.nearest_percent(),
            total_gib: gib(memory.total),
            used_gib: gib(memory.used),
            available_gib: gib(memory.available),
        }
    }
}

impl From<&Disk> for DiskRow {
    fn from(disk: &Disk) -> Self {
        Self {
            mount: disk.mount.clone(),
            file_system: disk.file_system.clone(),
            used_percent: disk.bytes.used_percent(),
            total_gib: gib(disk.bytes.total),
            used_gib: gib(disk.bytes.used),
            available_gib: gib(disk.bytes.available),
            growth_gib_per_hour: disk.growth.bytes_per_hour().map(|pace| decimals(pace / GIB, 3) + 0.0),
            days_until_full: disk.days_until_full().map(hundredths),
            inodes_used_percent: disk.inodes.map(Capacity::used_percent),
            inodes_free: disk.inodes.map(|inodes| inodes.available),
            read_only: disk.read_only,
        }
    }
}

impl From<&Interface> for InterfaceRow {
    fn from(interface: &Interface) -> Self {
        Self {
            interface: interface.name.clone(),
            received_kib_per_second: tenths(interface.received_bytes_per_second / KIB),
            sent_kib_per_second: tenths(interface.sent_bytes_per_second / KIB),
        }
    }
}

impl From<&Process> for ProcessRow {
    fn from(process: &Process) -> Self {
        Self {
            name: process.name.clone(),
            pid: process.pid,
            cpu_percent_of_core: process.cpu_percent.round(),
            memory_mib: tenths(process.resident_bytes as f64 / MIB),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ServerHealth {
    #[serde(flatten)]
    pub health: Health,
    pub docker: Option<DiskUsage>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn disks_come_fullest_first_and_a_tmpfs_only_once_it_fills() {
        let mut host = Snapshot::made_up();
        for (mount, file_system, available) in [("/run", "tmpfs", 99), ("/tmp", "tmpfs", 5), ("/data", "xfs", 30)] {
            let bytes = Capacity::without_reserve(100, available).unwrap();
            host.disks.push(Disk {
                mount: mount.into(),
                file_system: file_system.into(),
                read_only: false,
                went_read_only: false,
                bytes,
                inodes: None,
                growth: host.disks[0].growth,
            });
        }
        assert_eq!(
            Health::of(&host).disks.iter().map(|disk| disk.mount.as_str()).collect::<Vec<_>>(),
            ["/tmp", "/data", "/"]
        );
        assert_eq!(host.count_disks(), "2 file systems plus 2 tmpfs mounts");
        assert!(notes(&host).concat().contains("Not listed: 1 tmpfs mount,"));
    }

    #[test]
    fn what_is_left_out_is_said() {
        let mut host = Snapshot::made_up();
        host.disks = vec![host.disks[0].clone(); 25];
        assert_eq!(Health::of(&host).disks.len(), 20);
        assert_eq!(
            notes(&host),
            ["This host does not report pressure.", "Only the 20 fullest of 25 disks are listed."]
        );
    }

    #[test]
    fn a_large_reserve_is_explained() {
        let mut host = Snapshot::made_up();
        host.disks[0].bytes = Capacity { total: 252 << 30, used: 41 << 30, available: 50 << 30 };
        let said = notes(&host).concat();
        assert!(said.contains("161 GiB is reserved") && said.contains("46% is of the other 91.0 GiB"), "{said}");
    }
}
