//! Takes a snapshot of the machine that this program runs on.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use mcp_common::{Error, Result, Setup, call};
use sysinfo::{Networks, Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::disks::DiskReader;
use super::files::OwnFiles;
use super::procfs::CpuTicks;
use super::{HostSettings, SAMPLE, sysfs, system};
use crate::model::host::snapshot::{Capacity, Cpu, Interface, Load, Process, Snapshot};
use crate::model::identity::Marks;
use crate::sources::machine;

/// The reader of this machine, or the error that says how to switch it on.
#[derive(Clone)]
pub(crate) struct ThisMachine(Result<Arc<LocalHost>>);

impl ThisMachine {
    pub(crate) fn new(settings: HostSettings, setup: &Setup) -> Self {
        Self(settings.enabled.then(Arc::default).ok_or_else(|| {
            Error::operator(format!(
                "Reading this machine is switched off. Set `enabled = true` in the [host] section of {}.",
                setup.config_file()
            ))
        }))
    }

    pub(crate) fn allowed(&self) -> Result<&LocalHost> {
        self.0.as_deref().map_err(Error::clone)
    }
}

#[derive(Default)]
pub(crate) struct LocalHost {
    disks: DiskReader,
}

impl LocalHost {
    pub(crate) async fn snapshot(&self) -> Result<Snapshot> {
        let hardware = call::blocking(|| sysfs::hardware(&OwnFiles));
        let (sampled, (disks, unread_mounts), hardware) =
            tokio::join!(snapshot_without_disks(), self.disks.read(), hardware);
        let hardware = hardware?;
        Ok(Snapshot { disks, unread_mounts, faults: hardware.faults(), hardware, ..sampled? })
    }
}

pub(crate) async fn snapshot_without_disks() -> Result<Snapshot> {
    let sampled = call::blocking(sample).await?;
    sampled.map_err(|cause| Error::operator(format!("This machine's figures could not be read: {cause}.")))
}

pub(crate) fn marks() -> Marks {
    Marks { hostname: Some(machine::name()), ..system::marks(&OwnFiles) }
}

fn sample() -> Result<Snapshot, sysinfo::Error> {
    let mut system = System::new()?;
    let mut networks = Networks::new_with_refreshed_list().ok();
    let started = Instant::now();
    refresh_processes(&mut system);
    let cpu_ms_before =
        system.processes().iter().map(|(pid, process)| (*pid, process.accumulated_cpu_time())).collect();
    // Between the two walks over the processes, so that our own work is not reported as the host's.
    let cpu = sample_cpu(&mut system);
    let seconds = started.elapsed().as_secs_f64();
    if let Some(networks) = &mut networks {
        networks.refresh(true);
    }
    refresh_processes(&mut system);
    system.refresh_memory();
    let zfs_cache_bytes = sysfs::reclaimable_zfs_cache(&OwnFiles);
    // Not `available_memory`, which on macOS includes what programs are using.
    let used = system.used_memory().saturating_sub(zfs_cache_bytes.unwrap_or(0));

    Ok(Snapshot {
        name: machine::name(),
        os: System::long_os_version().ok(),
        uptime_seconds: System::uptime().ok(),
        cpu,
        load: System::load_average().ok().map(|load| Load {
            one: load.one,
            five: load.five,
            fifteen: Some(load.fifteen),
        }),
        memory: Capacity::without_reserve(system.total_memory(), system.total_memory().saturating_sub(used)),
        zfs_cache_bytes,
        swap: Capacity::without_reserve(system.total_swap(), system.free_swap()),
        has_no_swap: system.total_swap() == 0,
        memory_limit: memory_limit(&system),
        pressure: system::pressure(&OwnFiles),
        interfaces: networks.map(|networks| interfaces(&networks, seconds)).unwrap_or_default(),
        processes: processes(&system, &cpu_ms_before, seconds),
        is_reboot_pending: system::is_reboot_pending(&OwnFiles),
        pending_updates: system::pending_updates(&OwnFiles),
        oom_kills_since_boot: system::oom_kills_since_boot(&OwnFiles),
        caveats: caveats(),
        ..Snapshot::default()
    })
}

fn refresh_processes(system: &mut System) {
    let figures = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory().with_disk_usage();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, figures);
}

fn sample_cpu(system: &mut System) -> Option<Cpu> {
    let ticks = || CpuTicks::parse(&std::fs::read_to_string("/proc/stat").ok()?);
    system.refresh_cpu_usage();
    let before = ticks();
    std::thread::sleep(SAMPLE);
    system.refresh_cpu_usage();
    let waits = ticks().zip(before).and_then(|(after, before)| after.iowait_and_steal_percent_since(before));
    let (iowait_percent, steal_percent) = waits.unzip();
    let cores = system.cpus().len();
    (cores > 0).then(|| Cpu {
        cores,
        busy_percent: system.global_cpu_usage().into(),
        sustained_percent: None,
        iowait_percent,
        steal_percent,
    })
}

/// Counts only memory that the kernel cannot reclaim: a cgroup's page cache grows to its limit by design.
fn memory_limit(system: &System) -> Option<Capacity> {
    let limits = system.cgroup_limits().filter(|limits| limits.total_memory < system.total_memory())?;
    Capacity::without_reserve(limits.total_memory, limits.total_memory.saturating_sub(limits.rss))
}

/// Leaves out loopback, interfaces that never carried anything, and the host's ends of containers' links.
fn interfaces(networks: &Networks, seconds: f64) -> Vec<Interface> {
    networks
        .iter()
        .filter(|(_, data)| data.total_received() > 0 || data.total_transmitted() > 0)
        .filter(|(_, data)| !data.ip_networks().iter().any(|network| network.addr.is_loopback()))
        .map(|(name, data)| Interface {
            name: name.to_string_lossy().into_owned(),
            received_bytes_per_second: data.received() as f64 / seconds,
            sent_bytes_per_second: data.transmitted() as f64 / seconds,
        })
        .filter(Interface::leads_outside)
        .collect()
}

/// Works from CPU time, because `sysinfo`'s own percentage is zero for a process that began during the sample.
fn processes(system: &System, cpu_ms_before: &HashMap<Pid, u64>, seconds: f64) -> Vec<Process> {
    let figures = |(pid, process): (&Pid, &sysinfo::Process)| {
        let cpu_ms = process.accumulated_cpu_time().saturating_sub(cpu_ms_before.get(pid).copied().unwrap_or(0));
        let io = process.disk_usage();
        Process {
            pid: pid.as_u32(),
            name: process.name().to_string_lossy().into_owned(),
            cpu_percent: cpu_ms as f64 / 10.0 / seconds,
            resident_bytes: process.memory(),
            io_bytes_per_second: (io.read_bytes + io.written_bytes) as f64 / seconds,
        }
    };
    // On an idle machine, taking the sample would otherwise be the busiest thing in it.
    system.processes().iter().filter(|(pid, _)| pid.as_u32() != std::process::id()).map(figures).collect()
}

fn caveats() -> Vec<String> {
    let mut caveats = vec![format!("Rates are from a {} s sample.", SAMPLE.as_secs_f64())];
    // The kernel gives the machine's own process namespace this number. A file such as /.dockerenv
    // proves nothing: it is also in virtual machines built from an image.
    let in_container =
        std::fs::read_link("/proc/self/ns/pid").is_ok_and(|namespace| namespace != Path::new("pid:[4026531836]"));
    if in_container {
        caveats.push(
            "This runs in a container: CPU, load, memory and pressure are the host's; the name, processes, disks and network are the container's."
                .to_owned(),
        );
    }
    caveats
}
