//! Which of a host's figures are worth a person's attention.

use super::snapshot::{Capacity, Disk, Resource, Snapshot};
use crate::thresholds::Thresholds;
use crate::units::bytes;

/// One clause for each thing that is past its threshold, those that break a host soonest first.
pub(crate) fn concerns(host: &Snapshot, thresholds: &Thresholds) -> Vec<String> {
    let mut found: Vec<_> = host.disks.iter().filter_map(|disk| full_disk(disk, thresholds)).collect();
    let broken = host.unread_mounts.iter().filter(|mount| mount.is_broken);
    found.extend(broken.map(|mount| format!("{} is not responding ({})", mount.mount, mount.reason)));
    found.extend(full_memory("memory", host.memory, thresholds));
    found.extend(full_memory("the container's memory limit", host.memory_limit, thresholds));
    found.extend(stalls(host, Resource::Memory, "memory", thresholds.memory_pressure_percent));
    found.extend(stalls(host, Resource::Io, "disk I/O", thresholds.io_pressure_percent));
    found.extend(overload(host, thresholds));
    found
}

fn full_disk(disk: &Disk, thresholds: &Thresholds) -> Option<String> {
    if disk.read_only {
        return None;
    }
    let is_full = |capacity: &Capacity| capacity.used_percent() >= thresholds.disk_percent;
    let of_bytes = Some(disk.bytes)
        .filter(is_full)
        .map(|b| format!("is {}% full ({} free)", b.used_percent(), bytes(b.available)));
    let of_inodes = disk
        .inodes
        .filter(is_full)
        .map(|i| format!("has used {}% of its inodes ({} left)", i.used_percent(), i.available));
    let problems: Vec<_> = of_bytes.into_iter().chain(of_inodes).collect();
    (!problems.is_empty()).then(|| format!("disk {} {}", disk.mount, problems.join(" and ")))
}

fn full_memory(subject: &str, memory: Option<Capacity>, thresholds: &Thresholds) -> Option<String> {
    let memory = memory.filter(|memory| memory.used_percent() >= thresholds.memory_percent)?;
    Some(format!("{subject} is {}% used ({} available)", memory.used_percent(), bytes(memory.available)))
}

fn stalls(host: &Snapshot, resource: Resource, waited_for: &str, threshold: f64) -> Option<String> {
    let percent = host.pressure.iter().find(|pressure| pressure.resource == resource)?.last_1m?;
    (percent >= threshold).then(|| format!("tasks waited for {waited_for} {percent:.0}% of the last minute"))
}

/// Load also counts tasks that wait on a disk, so the clause does not blame the CPU.
fn overload(host: &Snapshot, thresholds: &Thresholds) -> Option<String> {
    let (load, cores) = (host.load?, host.cpu?.cores as f64);
    (load.one.min(load.five) >= thresholds.load_per_core * cores)
        .then(|| format!("load has averaged {:.1} times its cores over 5 minutes", load.five / cores))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::snapshot::{Load, Pressure, UnreadMount};

    fn after(change: impl FnOnce(&mut Snapshot)) -> Vec<String> {
        let mut host = Snapshot::made_up();
        change(&mut host);
        concerns(&host, &Thresholds::default())
    }

    #[test]
    fn inodes_can_run_out_while_bytes_are_free() {
        let found = after(|host| host.disks[0].inodes = Capacity::without_reserve(1000, 20));
        assert_eq!(found, ["disk / has used 98% of its inodes (20 left)"]);
    }

    #[test]
    fn a_full_disk_matters_only_if_it_is_writable() {
        let full = Capacity::without_reserve(100 << 30, 4 << 30).unwrap();
        assert_eq!(after(|host| host.disks[0].bytes = full), ["disk / is 96% full (4.0 GiB free)"]);
        assert!(after(|host| (host.disks[0].bytes, host.disks[0].read_only) = (full, true)).is_empty());
    }

    #[test]
    fn load_must_be_both_sustained_and_current() {
        let with_load = |one, five| after(|host| host.load = Some(Load { one, five, fifteen: 1.0 }));
        assert_eq!(with_load(9.0, 8.0), ["load has averaged 2.0 times its cores over 5 minutes"]);
        assert!(with_load(20.0, 2.0).is_empty() && with_load(1.0, 8.0).is_empty());
    }

    #[test]
    fn memory_is_judged_by_what_is_available_and_by_stalls_but_not_by_swap() {
        assert!(after(|host| host.swap = Capacity::without_reserve(1 << 30, 0)).is_empty());
        let found = after(|host| {
            host.memory_limit = Capacity::without_reserve(100 << 20, 5 << 20);
            host.pressure =
                vec![Pressure { resource: Resource::Memory, last_10s: None, last_1m: Some(25.0), last_5m: None }];
        });
        assert_eq!(
            found,
            [
                "the container's memory limit is 95% used (5.0 MiB available)",
                "tasks waited for memory 25% of the last minute"
            ]
        );
    }

    #[test]
    fn a_dead_mount_is_a_concern_and_a_private_one_is_not() {
        let mount = |is_broken| UnreadMount { mount: "/mnt/nas".into(), reason: "no answer in 2 s".into(), is_broken };
        assert_eq!(
            after(|host| host.unread_mounts = vec![mount(true), mount(false)]),
            ["/mnt/nas is not responding (no answer in 2 s)"]
        );
    }
}
