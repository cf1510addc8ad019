//! One host's figures at one moment, whatever they were read from.
//!
//! A figure that the source does not offer is `None` or an empty list, never zero.

use jiff::Timestamp;
use mcp_common::text;

use super::concerns::Concern;
use super::forecast::Growth;
use super::hardware::Hardware;
use crate::model::time::Window;
use crate::model::vitals::Vitals;

/// Kernel interfaces, images that are full by design, and `autofs`, which mounts when looked at.
pub(crate) const NOT_DISKS: &str = "autofs binfmt_misc bpf cgroup cgroup2 cd9660 configfs cramfs debugfs devfs devpts \
    devtmpfs efivarfs erofs fdescfs fuse.gvfsd-fuse fuse.lxcfs fuse.portal fuse.snapfuse fuse.squashfuse fusectl \
    hugetlbfs iso9660 linprocfs linsysfs mqueue mqueuefs nfsd nsfs nullfs proc procfs pstore ramfs rootfs rpc_pipefs \
    securityfs selinuxfs squashfs sysfs tracefs udf";
/// A root of one of these is meant to be written. macOS's is sealed, and an appliance's is an image or an overlay.
pub(crate) const WRITABLE_ROOTS: [&str; 8] = ["ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs", "zfs", "ufs"];
/// Every Linux machine has several tmpfs mounts, which matter only as they fill.
const TMPFS_SHOWN_FROM_PERCENT: u8 = 50;

#[derive(Debug, Default)]
pub(crate) struct Snapshot {
    pub name: String,
    pub os: Option<String>,
    pub uptime_seconds: Option<u64>,
    pub cpu: Option<Cpu>,
    pub load: Option<Load>,
    pub memory: Option<Capacity>,
    /// What ZFS would give back of its cache. `memory` counts it as available.
    pub zfs_cache_bytes: Option<u64>,
    pub swap: Option<Capacity>,
    /// Known to have none, as against not reporting any.
    pub has_no_swap: bool,
    /// Set when a cgroup allows less memory than the machine has.
    pub memory_limit: Option<Capacity>,
    pub pressure: Vec<Pressure>,
    pub disks: Vec<Disk>,
    pub unread_mounts: Vec<UnreadMount>,
    pub interfaces: Vec<Interface>,
    pub processes: Vec<Process>,
    pub hardware: Hardware,
    /// What is broken, as against a figure past its threshold.
    pub faults: Vec<Concern>,
    /// What is there and could not be judged: "drive sde".
    pub unjudged: Vec<String>,
    pub is_reboot_pending: Option<bool>,
    pub pending_updates: Option<u64>,
    /// The kernel's count, which has no times.
    pub oom_kills_since_boot: Option<u64>,
    /// Only those known to be within the period asked about.
    pub oom_kills: Option<OomKills>,
    /// What the reader should know about how the figures were taken.
    pub caveats: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cpu {
    pub cores: usize,
    /// Of all cores together.
    pub busy_percent: f64,
    /// The same over the last ten minutes, where there is history.
    pub sustained_percent: Option<f64>,
    pub iowait_percent: Option<f64>,
    pub steal_percent: Option<f64>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Load {
    pub one: f64,
    pub five: f64,
    pub fifteen: Option<f64>,
}

/// Bytes or inodes. A file system's reserve for root is in neither `used` nor `available`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Capacity {
    pub total: u64,
    pub used: u64,
    pub available: u64,
}

impl Capacity {
    /// `None` when there is none of the thing: no swap, or a file system that does not count inodes.
    pub(crate) fn new(total: u64, free: u64, available: u64) -> Option<Self> {
        (total > 0).then_some(Self { total, used: total.saturating_sub(free), available })
    }

    pub(crate) fn without_reserve(total: u64, available: u64) -> Option<Self> {
        Self::new(total, available, available)
    }

    pub(crate) fn reserved(self) -> u64 {
        self.total.saturating_sub(self.used).saturating_sub(self.available)
    }

    /// As `df` has it: the share of what an ordinary user can fill, rounded up.
    pub(crate) fn used_percent(self) -> u8 {
        let usable = u128::from(self.used) + u128::from(self.available);
        u8::try_from((u128::from(self.used) * 100).div_ceil(usable.max(1))).unwrap_or(100)
    }

    /// For memory, which no usual program rounds up.
    pub(crate) fn nearest_percent(self) -> u8 {
        let total = u128::from(self.total.max(1));
        u8::try_from((u128::from(self.used) * 100 + total / 2) / total).unwrap_or(100)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Resource {
    Cpu,
    Memory,
    Io,
}

impl Resource {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Memory => "memory",
            Self::Io => "io",
        }
    }
}

/// The percentage of time in which at least one task was stalled waiting for a resource.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Pressure {
    pub resource: Resource,
    pub last_10s: Option<f64>,
    pub last_1m: Option<f64>,
    pub last_5m: Option<f64>,
}

#[derive(Debug, Clone)]
pub(crate) struct Disk {
    pub mount: String,
    pub file_system: String,
    pub read_only: bool,
    pub went_read_only: bool,
    pub bytes: Capacity,
    pub inodes: Option<Capacity>,
    pub growth: Growth,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct OomKills {
    pub count: u64,
    pub first: Option<Timestamp>,
    /// The period that was counted. Unset for all since boot.
    pub within: Option<Window>,
}

impl Disk {
    /// Of bytes and inodes, whichever is nearer to running out.
    pub(crate) fn fullness_percent(&self) -> u8 {
        self.bytes.used_percent().max(self.inodes.map_or(0, Capacity::used_percent))
    }

    pub(crate) fn days_until_full(&self) -> Option<f64> {
        self.growth.days_to_use(self.bytes.available).filter(|_| !self.read_only)
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        self.file_system == "tmpfs"
    }

    pub(crate) fn is_worth_listing(&self) -> bool {
        !self.is_in_memory() || (!self.read_only && self.fullness_percent() >= TMPFS_SHOWN_FROM_PERCENT)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct UnreadMount {
    pub mount: String,
    pub reason: String,
    /// False when the mount is only closed to this user.
    pub is_broken: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Interface {
    pub name: String,
    pub received_bytes_per_second: f64,
    pub sent_bytes_per_second: f64,
}

impl Interface {
    /// It is neither loopback nor the host's end of a container's link.
    pub(crate) fn leads_outside(&self) -> bool {
        !["lo", "lo0"].contains(&self.name.as_str()) && !self.name.starts_with("veth")
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Process {
    pub pid: u32,
    pub name: String,
    /// Of one core, so it can pass 100.
    pub cpu_percent: f64,
    pub resident_bytes: u64,
    /// Read from and written to storage.
    pub io_bytes_per_second: f64,
}

impl Snapshot {
    /// Takes what only history and exporters tell from Prometheus's view of the same host. A disk of another size is another disk.
    pub(crate) fn add_history(&mut self, recorded: Self) {
        for disk in &mut self.disks {
            let same =
                recorded.disks.iter().find(|other| other.mount == disk.mount && other.bytes.total == disk.bytes.total);
            disk.growth = same.map(|same| same.growth).unwrap_or_default();
        }
        if let (Some(cpu), Some(recorded)) = (&mut self.cpu, recorded.cpu) {
            cpu.sustained_percent = recorded.sustained_percent;
        }
        self.oom_kills = recorded.oom_kills;
        self.pending_updates = self.pending_updates.or(recorded.pending_updates);
        self.hardware.drives = recorded.hardware.drives;
        self.unjudged.extend(recorded.unjudged);
        self.faults.extend(recorded.faults);
    }

    pub(crate) fn vitals(&self, host: &str) -> Vitals {
        let disks =
            self.disks.iter().filter(|disk| disk.is_worth_listing() && (!disk.read_only || disk.went_read_only));
        Vitals {
            host: host.to_owned(),
            cpu_percent: self.cpu.map(|cpu| cpu.busy_percent),
            memory_percent: self.memory.map(Capacity::nearest_percent),
            fullest_disk: disks.map(|disk| (disk.mount.clone(), disk.fullness_percent())).max_by_key(|disk| disk.1),
            uptime_seconds: self.uptime_seconds,
            pending_updates: self.pending_updates,
            is_reboot_pending: self.is_reboot_pending,
        }
    }

    /// "1 file system plus 3 tmpfs mounts"
    pub(crate) fn count_disks(&self) -> String {
        let in_memory = self.disks.iter().filter(|disk| disk.is_in_memory()).count();
        let stored = text::count(self.disks.len() - in_memory, "file system");
        if in_memory == 0 { stored } else { format!("{stored} plus {}", text::count(in_memory, "tmpfs mount")) }
    }

    /// Busiest first, without the idle.
    pub(crate) fn processes_by_cpu(&self) -> Vec<&Process> {
        let mut busy: Vec<_> = self.processes.iter().filter(|process| process.cpu_percent > 0.0).collect();
        busy.sort_by(|a, b| b.cpu_percent.total_cmp(&a.cpu_percent).then(a.pid.cmp(&b.pid)));
        busy
    }

    /// Largest first, without kernel threads, which hold no memory of their own.
    pub(crate) fn processes_by_memory(&self) -> Vec<&Process> {
        let mut resident: Vec<_> = self.processes.iter().filter(|process| process.resident_bytes > 0).collect();
        resident.sort_by(|a, b| b.resident_bytes.cmp(&a.resident_bytes).then(a.pid.cmp(&b.pid)));
        resident
    }
}

/// A count that was measured as a float.
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "the cast saturates")]
pub(crate) fn whole(count: f64) -> u64 {
    count.round() as u64
}

#[cfg(test)]
impl Snapshot {
    /// A quiet four-core server.
    pub(crate) fn made_up() -> Self {
        let process = |pid, name: &str, cpu_percent, mib: u64| Process {
            pid,
            name: name.into(),
            cpu_percent,
            resident_bytes: mib << 20,
            io_bytes_per_second: 0.0,
        };
        Self {
            name: "web-1".into(),
            uptime_seconds: Some(273_600),
            cpu: Some(Cpu {
                cores: 4,
                busy_percent: 12.4,
                sustained_percent: None,
                iowait_percent: None,
                steal_percent: None,
            }),
            load: Some(Load { one: 0.52, five: 0.4, fifteen: None }),
            memory: Capacity::without_reserve(8 << 30, 6 << 30),
            disks: vec![Disk {
                mount: "/".into(),
                file_system: "ext4".into(),
                read_only: false,
                went_read_only: false,
                bytes: Capacity { total: 100 << 30, used: 40 << 30, available: 55 << 30 },
                inodes: Capacity::without_reserve(1000, 900),
                growth: Growth::default(),
            }],
            processes: vec![
                process(10, "nginx", 30.0, 50),
                process(11, "postgres", 0.0, 900),
                process(2, "kthreadd", 0.0, 0),
            ],
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reserved_blocks_count_as_neither_used_nor_available() {
        let disk = Capacity::new(2706, 2706 - 235, 741).unwrap();
        assert_eq!((disk.used, disk.used_percent()), (235, 25));
    }

    #[test]
    fn percentages_round_up_and_survive_huge_sizes() {
        assert_eq!(Capacity::without_reserve(1000, 999).unwrap().used_percent(), 1);
        assert_eq!([599, 595].map(|free| Capacity::without_reserve(1000, free).unwrap().nearest_percent()), [40, 41]);
        assert_eq!(Capacity::without_reserve(1000, 1000).unwrap().used_percent(), 0);
        assert_eq!(Capacity::without_reserve(u64::MAX, 0).unwrap().used_percent(), 100);
        assert_eq!(Capacity::without_reserve(0, 0), None);
    }
}
