//! Which of a host's figures are worth a person's attention: one judgement for every source of figures.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use jiff::Timestamp;
use mcp_common::text;

use self::Predicate::{Is, Verb};
use super::forecast::spell_days;
use super::snapshot::{Capacity, Cpu, Disk, Process, Resource, Snapshot, whole};
use crate::model::survey::{Finding, Origin, Severity, Topic};
use crate::model::thresholds::Thresholds;
use crate::model::units::bytes;

/// A CPU that has been saturated still counts while it is within this many points of the threshold.
pub(crate) const CPU_SLACK_PERCENT: f64 = 10.0;
const MOST_TOP_PROGRAMS: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Concern {
    pub severity: Severity,
    pub topic: Topic,
    pub subject: String,
    pub predicate: Predicate,
    pub since: Option<Timestamp>,
}

/// What follows a subject. A finding's evidence has no subject, and so leaves "is" out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Predicate<T = String> {
    /// A state, without "is": "97% full".
    Is(T),
    /// With a verb of its own: "has no quorum".
    Verb(T),
}

impl<T> Predicate<T> {
    pub(crate) fn into_words(self) -> T {
        let (Is(words) | Verb(words)) = self;
        words
    }

    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Predicate<U> {
        match self {
            Is(words) => Is(change(words)),
            Verb(words) => Verb(change(words)),
        }
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Is(words) => write!(f, "is {words}"),
            Verb(words) => f.write_str(words),
        }
    }
}

impl Concern {
    pub(crate) fn new(severity: Severity, topic: Topic, subject: impl Into<String>, predicate: Predicate) -> Self {
        Self { severity, topic, subject: subject.into(), predicate, since: None }
    }

    pub(crate) fn clause(&self) -> String {
        format!("{} {}", self.subject, self.predicate)
    }

    pub(crate) fn into_finding(self, host: &str, next: String) -> Finding {
        Finding {
            severity: self.severity,
            topic: self.topic,
            origin: Origin::Measured,
            host: Some(host.to_owned()),
            subject: self.subject,
            evidence: self.predicate.into_words(),
            since: self.since,
            ended: None,
            next,
        }
    }
}

/// One for each thing that is past its threshold, gravest first.
pub(crate) fn concerns(host: &Snapshot, thresholds: &Thresholds) -> Vec<Concern> {
    let mut found: Vec<_> = host.disks.iter().filter_map(|disk| full_disk(disk, thresholds)).collect();
    found.extend(host.unread_mounts.iter().filter(|unread| unread.is_broken).map(|unread| {
        let (mount, predicate) = (&unread.mount, Is(format!("not responding ({})", unread.reason)));
        Concern::new(Severity::Critical, Topic::Disk(mount.clone()), format!("disk {mount}"), predicate)
    }));
    found.extend(host.oom_kills.map(|kills| {
        let noun = if kills.count == 1 { "process" } else { "processes" };
        let period = kills.within.map_or_else(|| "since boot".to_owned(), |window| format!("in {window}"));
        let predicate = format!("ended {} {noun} for lack of memory {period}", kills.count);
        Concern { since: kills.first, ..Concern::new(Severity::Warning, Topic::OomKill, "OOM killer", Verb(predicate)) }
    }));
    found.extend(short_of_memory(host, thresholds));
    let io = slow_io(host, thresholds);
    found.extend(host.cpu.and_then(|cpu| overload(host, cpu, io.is_some(), thresholds)));
    found.extend(io);
    if host.is_reboot_pending == Some(true) {
        found.push(Concern::new(Severity::Warning, Topic::Reboot, "reboot", Is("pending to finish an update".into())));
    }
    found.extend(host.faults.iter().cloned());
    found.sort_by_key(|concern| (Reverse(concern.severity), concern.topic.clone()));
    // This machine is often read twice: directly, and through its exporters.
    let mut topics = BTreeSet::new();
    found.retain(|concern| topics.insert(concern.topic.clone()));
    found
}

fn severity(is_critical: bool) -> Severity {
    if is_critical { Severity::Critical } else { Severity::Warning }
}

fn all_of<const N: usize>(problems: [Option<Predicate>; N]) -> Option<Predicate> {
    let mut problems = problems.into_iter().flatten();
    Some(problems.next()?.map(|first| text::list(std::iter::once(first).chain(problems.map(|next| next.to_string())))))
}

fn full_disk(disk: &Disk, thresholds: &Thresholds) -> Option<Concern> {
    let concern = |severity, predicate| {
        Concern::new(severity, Topic::Disk(disk.mount.clone()), format!("disk {}", disk.mount), predicate)
    };
    let is_full = |capacity: &Capacity| capacity.used_percent() >= thresholds.lowest_disk_percent();
    if disk.read_only {
        let full = is_full(&disk.bytes).then(|| format!(", and {}% full", disk.bytes.used_percent()));
        let predicate = Is(format!("read-only ({}){}", disk.file_system, full.unwrap_or_default()));
        return disk.went_read_only.then(|| concern(Severity::Critical, predicate));
    }
    let days =
        disk.days_until_full().filter(|days| *days <= thresholds.disk_full_within_days && disk.bytes.available > 0);
    let predicate = all_of([
        (is_full(&disk.bytes) || days.is_some())
            .then(|| Is(format!("{}% full ({} free)", disk.bytes.used_percent(), bytes(disk.bytes.available)))),
        days.map(|days| filling(disk, days)),
        disk.inodes
            .filter(is_full)
            .map(|i| Verb(format!("has used {}% of its inodes ({} left)", i.used_percent(), i.available))),
    ])?;
    let is_critical =
        disk.fullness_percent() >= thresholds.disk_critical_percent || days.is_some_and(|days| days < 1.0);
    Some(concern(severity(is_critical), predicate))
}

fn filling(disk: &Disk, days: f64) -> Predicate {
    let sooner = disk.growth.days_at_last_hours_pace(disk.bytes.available).filter(|sooner| *sooner < days / 2.0);
    let sooner = sooner.map(|sooner| format!(" ({} at the last hour's pace)", spell_days(sooner)));
    let pace = disk.growth.steady_bytes_per_hour().map(|pace| format!(" at {} an hour", bytes(whole(pace))));
    Is(format!("due to fill in {}{}{}", spell_days(days), pace.unwrap_or_default(), sooner.unwrap_or_default()))
}

fn short_of_memory(host: &Snapshot, thresholds: &Thresholds) -> Option<Concern> {
    let full = |memory: Option<Capacity>, against: &str| {
        let memory = memory.filter(|memory| {
            memory.nearest_percent() >= thresholds.memory_percent.min(thresholds.memory_critical_percent)
        })?;
        Some(Is(format!("{}% used{against} ({} available)", memory.nearest_percent(), bytes(memory.available))))
    };
    let predicate = all_of([
        full(host.memory, ""),
        full(host.memory_limit, " against the container's limit"),
        stalls(host, Resource::Memory, thresholds.memory_pressure_percent),
    ])?;
    let is_critical = host
        .memory
        .iter()
        .chain(&host.memory_limit)
        .any(|memory| memory.nearest_percent() >= thresholds.memory_critical_percent);
    let top_programs = top_programs(host, |process| process.resident_bytes as f64, 0.0, |size| bytes(whole(size)));
    Some(Concern::new(severity(is_critical), Topic::Memory, "memory", predicate.map(|words| words + &top_programs)))
}

fn slow_io(host: &Snapshot, thresholds: &Thresholds) -> Option<Concern> {
    let predicate = stalls(host, Resource::Io, thresholds.io_pressure_percent)?;
    let top_programs =
        top_programs(host, |process| process.io_bytes_per_second, 0.0, |rate| format!("{}/s", bytes(whole(rate))));
    Some(Concern::new(Severity::Warning, Topic::Io, "disk I/O", predicate.map(|words| words + &top_programs)))
}

/// Five minutes must reach half the threshold too, so that one busy moment does not count.
fn stalls(host: &Snapshot, resource: Resource, threshold: f64) -> Option<Predicate> {
    let pressure = host.pressure.iter().find(|pressure| pressure.resource == resource)?;
    let percent = pressure.last_1m?;
    (percent >= threshold && pressure.last_5m.is_none_or(|longer| longer >= threshold / 2.0))
        .then(|| Verb(format!("stalled tasks for {percent:.0}% of the last minute")))
}

fn overload(host: &Snapshot, cpu: Cpu, is_io_slow: bool, thresholds: &Thresholds) -> Option<Concern> {
    let is_busy = cpu.busy_percent >= thresholds.cpu_percent - CPU_SLACK_PERCENT;
    let cores = cpu.cores as f64;
    let (subject, predicate) = match cpu.sustained_percent {
        Some(percent) if is_busy && percent >= thresholds.cpu_percent => {
            ("CPU", format!("has been {percent:.0}% busy for 10 minutes on {}", text::count(cpu.cores, "core")))
        }
        // Load also counts tasks that wait on a disk.
        _ if is_io_slow && !is_busy => return None,
        _ => {
            let load = host.load.filter(|load| load.one.min(load.five) >= thresholds.load_per_core * cores)?;
            ("load", format!("has averaged {:.1} times its cores over 5 minutes", load.five / cores))
        }
    };
    // Less than a tenth of a core explains no overload.
    let top_programs =
        top_programs(host, |process| process.cpu_percent, 10.0, |percent| format!("{percent:.0}% of a core"));
    Some(Concern::new(Severity::Warning, Topic::Cpu, subject, Verb(predicate + &top_programs)))
}

/// The programs that use most of something, each with all its processes, leaving out those under a twentieth of the whole
/// or under `floor`.
fn top_programs(host: &Snapshot, usage: fn(&Process) -> f64, floor: f64, spell: fn(f64) -> String) -> String {
    let mut by_name = BTreeMap::<&str, f64>::new();
    for process in &host.processes {
        *by_name.entry(&process.name).or_default() += usage(process);
    }
    let least = by_name.values().sum::<f64>() / 20.0;
    let least = least.max(floor);
    let mut users: Vec<_> = by_name.into_iter().filter(|(_, used)| *used > least).collect();
    users.sort_by(|a, b| b.1.total_cmp(&a.1));
    let named =
        text::list(users.iter().take(MOST_TOP_PROGRAMS).map(|(name, used)| format!("{name} ({})", spell(*used))));
    if named.is_empty() { named } else { format!(", led by {named}") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::host::hardware::RaidArray;
    use crate::model::host::snapshot::{Load, OomKills, Pressure, UnreadMount};

    fn after(change: impl FnOnce(&mut Snapshot)) -> Vec<String> {
        let mut host = Snapshot::made_up();
        change(&mut host);
        concerns(&host, &Thresholds::default()).iter().map(Concern::clause).collect()
    }

    #[test]
    fn inodes_can_run_out_while_bytes_are_free() {
        let found = after(|host| host.disks[0].inodes = Capacity::without_reserve(1000, 20));
        assert_eq!(found, ["disk / has used 98% of its inodes (20 left)"]);
    }

    #[test]
    fn a_full_disk_matters_unless_it_was_mounted_read_only() {
        let full = Capacity::without_reserve(100 << 30, 4 << 30).unwrap();
        assert_eq!(after(|host| host.disks[0].bytes = full), ["disk / is 96% full (4.0 GiB free)"]);
        assert!(after(|host| (host.disks[0].bytes, host.disks[0].read_only) = (full, true)).is_empty());
        let found = after(|host| {
            host.disks[0] = Disk { bytes: full, read_only: true, went_read_only: true, ..host.disks[0].clone() };
        });
        assert_eq!(found, ["disk / is read-only (ext4), and 96% full"]);
    }

    #[test]
    fn load_must_be_both_sustained_and_current() {
        let with_load = |one, five| after(|host| host.load = Some(Load { one, five, fifteen: None }));
        assert_eq!(
            with_load(9.0, 8.0),
            ["load has averaged 2.0 times its cores over 5 minutes, led by nginx (30% of a core)"]
        );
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
                "memory is 95% used against the container's limit (5.0 MiB available) and stalled tasks for 25% of the last minute, led by postgres (900 MiB) and nginx (50.0 MiB)"
            ]
        );
    }

    #[test]
    fn a_dead_mount_is_a_concern_and_a_private_one_is_not() {
        let mount = |is_broken| UnreadMount { mount: "/mnt/nas".into(), reason: "no answer in 2 s".into(), is_broken };
        assert_eq!(
            after(|host| host.unread_mounts = vec![mount(true), mount(false)]),
            ["disk /mnt/nas is not responding (no answer in 2 s)"]
        );
    }

    #[test]
    fn cpu_must_be_busy_both_now_and_for_minutes() {
        let with_cpu = |now, sustained| {
            after(|host| {
                host.processes.clear();
                host.cpu = host.cpu.map(|cpu| Cpu { busy_percent: now, sustained_percent: Some(sustained), ..cpu });
            })
        };
        assert_eq!(with_cpu(99.0, 96.0), ["CPU has been 96% busy for 10 minutes on 4 cores"]);
        assert!(with_cpu(100.0, 30.0).is_empty() && with_cpu(5.0, 91.0).is_empty());
    }

    #[test]
    fn load_from_waiting_on_a_disk_is_the_disks_concern_and_a_short_stall_is_none() {
        let stall = |last_5m| vec![Pressure { resource: Resource::Io, last_10s: None, last_1m: Some(70.0), last_5m }];
        assert!(after(|host| host.pressure = stall(Some(14.0))).is_empty());
        let found = after(|host| {
            (host.pressure, host.load) = (stall(Some(60.0)), Some(Load { one: 9.0, five: 9.0, fifteen: None }));
            host.processes[1].io_bytes_per_second = 3e6;
        });
        assert_eq!(found, ["disk I/O stalled tasks for 70% of the last minute, led by postgres (2.9 MiB/s)"]);
    }

    #[test]
    fn the_gravest_concern_comes_first() {
        let array = |name: &str, active_disks| RaidArray {
            name: name.into(),
            active_disks,
            required_disks: 2,
            ..RaidArray::default()
        };
        let found = after(|host| {
            (host.is_reboot_pending, host.hardware.arrays) = (Some(true), vec![array("md0", 2), array("md1", 1)]);
            host.faults = host.hardware.faults();
            host.disks[0].inodes = Capacity::without_reserve(100, 9);
        });
        assert_eq!(found[0], "RAID md1 is degraded: 1 of 2 disks active");
        assert_eq!(found[2], "reboot is pending to finish an update");
    }

    #[test]
    fn a_count_of_kills_names_its_period() {
        let said = |within| after(|host| host.oom_kills = Some(OomKills { count: 3, first: None, within })).concat();
        let hour = crate::model::time::Window::ending_at(
            "2026-01-31T04:00:00Z".parse().unwrap(),
            std::time::Duration::from_hours(1),
        );
        assert!(said(Some(hour)).ends_with("3 processes for lack of memory in the 1h to 2026-01-31T04:00:00Z"));
        assert!(said(None).ends_with("since boot"));
    }
}
