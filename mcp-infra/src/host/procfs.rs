//! The text formats of Linux's `/proc` that `sysinfo` does not read.

use super::snapshot::{Pressure, RaidArray, Resource};

/// Reads the `some` line of a file in `/proc/pressure`. For the CPU, `full` is always zero.
pub(super) fn parse_pressure(resource: Resource, text: &str) -> Option<Pressure> {
    let line = text.lines().find_map(|line| line.strip_prefix("some "))?;
    let average = |key: &str| line.split_whitespace().find_map(|field| field.strip_prefix(key)?.parse().ok());
    Some(Pressure { resource, last_10s: average("avg10="), last_1m: average("avg60="), last_5m: average("avg300=") })
}

/// The arrays in `/proc/mdstat` that have redundancy, which shows as `[required/active]` below the name.
pub(super) fn parse_arrays(mdstat: &str) -> Vec<RaidArray> {
    let array = |(heading, status): (&str, &str)| {
        let (name, _) = heading.split_once(" : active ")?;
        let (required, active) =
            status.split_whitespace().find_map(|field| field.strip_prefix('[')?.strip_suffix(']')?.split_once('/'))?;
        Some(RaidArray {
            name: name.to_owned(),
            active_disks: active.parse().ok()?,
            required_disks: required.parse().ok()?,
        })
    };
    mdstat.lines().zip(mdstat.lines().skip(1)).filter_map(array).collect()
}

/// Clock ticks since boot, over all cores.
#[derive(Debug, Clone, Copy)]
pub(super) struct CpuTicks {
    total: u64,
    iowait: u64,
    steal: u64,
}

impl CpuTicks {
    pub(super) fn parse(proc_stat: &str) -> Option<Self> {
        let line = proc_stat.lines().find_map(|line| line.strip_prefix("cpu "))?;
        // The guest columns that follow the eighth are already counted in user and nice.
        let ticks: Vec<u64> = line.split_whitespace().take(8).map(str::parse).collect::<Result<_, _>>().ok()?;
        Some(Self { total: ticks.iter().sum(), iowait: *ticks.get(4)?, steal: *ticks.get(7)? })
    }

    pub(super) fn iowait_and_steal_percent_since(self, earlier: Self) -> Option<(f64, f64)> {
        let elapsed = self.total.checked_sub(earlier.total).filter(|ticks| *ticks > 0)?;
        let share = |now: u64, then: u64| now.saturating_sub(then) as f64 * 100.0 / elapsed as f64;
        Some((share(self.iowait, earlier.iowait), share(self.steal, earlier.steal)))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Mount {
    pub point: String,
    pub file_system: String,
    pub read_only: bool,
    /// `major:minor`, which bind mounts and btrfs subvolumes share.
    device: String,
}

/// Kernel interfaces, images that are full by design, and `autofs`, which mounts when looked at.
pub(crate) const NOT_DISKS: &str = "autofs binfmt_misc bpf cgroup cgroup2 configfs cramfs debugfs devpts devtmpfs efivarfs erofs \
    fuse.gvfsd-fuse fuse.lxcfs fuse.portal fuse.snapfuse fuse.squashfuse fusectl hugetlbfs iso9660 mqueue nfsd nsfs \
    proc pstore ramfs rootfs rpc_pipefs securityfs selinuxfs squashfs sysfs tracefs udf";

/// The mounts in `/proc/self/mountinfo` that can fill up, each device once under its shortest path.
pub(super) fn parse_disk_mounts(mountinfo: &str) -> Vec<Mount> {
    // Of several mounts on one path, only the last can be seen.
    let visible: std::collections::HashMap<_, _> =
        mountinfo.lines().filter_map(parse_mount).map(|mount| (mount.point.clone(), mount)).collect();
    let mut mounts: Vec<_> = visible.into_values().filter(is_disk).collect();
    mounts.sort_by_cached_key(|mount| (mount.device.clone(), mount.read_only, mount.point.len(), mount.point.clone()));
    mounts.dedup_by(|a, b| a.device == b.device);
    mounts.sort_by(|a, b| a.point.cmp(&b.point));
    mounts
}

fn is_disk(mount: &Mount) -> bool {
    // A container's overlay repeats the disk beneath it, unless we are in that container.
    let repeats_a_disk = mount.file_system == "overlay" && mount.point != "/";
    !repeats_a_disk && !NOT_DISKS.split_whitespace().any(|name| name == mount.file_system)
}

fn parse_mount(line: &str) -> Option<Mount> {
    let (of_mount, of_file_system) = line.split_once(" - ")?;
    let fields: Vec<_> = of_mount.split(' ').collect();
    let [_, _, device, _, point, options, ..] = fields[..] else { return None };
    Some(Mount {
        point: point.replace("\\040", " ").replace("\\011", "\t").replace("\\012", "\n").replace("\\134", "\\"),
        file_system: of_file_system.split(' ').next()?.to_owned(),
        read_only: options.split(',').any(|option| option == "ro"),
        device: device.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_gives_its_active_and_required_disks() {
        let mdstat = "Personalities : [raid0] [raid1]
md1 : active raid0 sdc2[1] sdb2[0]
      2048 blocks super 1.2 512k chunks

md0 : active raid1 sdc1[1] sdb1[0](F)
      1024 blocks super 1.2 [2/1] [_U]
      bitmap: 1/4 pages [4KB], 65536KB chunk
";
        assert_eq!(parse_arrays(mdstat), [RaidArray { name: "md0".into(), active_disks: 1, required_disks: 2 }]);
    }

    #[test]
    fn pressure_comes_from_the_some_line() {
        let text =
            "some avg10=9.13 avg60=13.57 avg300=6.94 total=27569431\nfull avg10=0.00 avg60=0.00 avg300=0.00 total=0\n";
        let pressure = parse_pressure(Resource::Cpu, text).unwrap();
        assert_eq!((pressure.last_10s, pressure.last_1m, pressure.last_5m), (Some(9.13), Some(13.57), Some(6.94)));
        assert_eq!(parse_pressure(Resource::Io, ""), None);
    }

    #[test]
    fn guest_time_is_not_counted_twice() {
        let before = CpuTicks::parse("cpu  100 0 0 100 0 0 0 0 50 0\ncpu0 1 2 3").unwrap();
        let after = CpuTicks::parse("cpu  150 0 0 120 20 0 0 10 100 0\n").unwrap();
        assert_eq!(after.iowait_and_steal_percent_since(before), Some((20.0, 10.0)));
        assert_eq!(after.iowait_and_steal_percent_since(after), None);
    }

    #[test]
    fn each_real_disk_is_listed_once() {
        let mountinfo = "\
26 32 0:24 / /proc rw,relatime - proc proc rw
31 32 254:0 /srv /var/www rw,relatime shared:1 - ext4 /dev/vda rw
32 2 254:0 / / rw,relatime shared:1 - ext4 /dev/vda rw
33 32 7:1 / /snap/core/1 ro,nodev - squashfs /dev/loop1 ro
34 32 0:40 / /var/lib/docker/overlay2/a/merged rw - overlay overlay rw
35 32 0:41 / /mnt/nas rw - autofs systemd-1 rw
36 35 0:42 / /mnt/nas rw - nfs4 nas:/export rw
37 32 8:1 / /media/old\\040photos ro - vfat /dev/sda1 ro
38 32 8:2 / /hidden rw - xfs /dev/sda2 rw
39 38 0:43 / /hidden rw - tmpfs tmpfs rw";
        let mounts = parse_disk_mounts(mountinfo);
        let seen: Vec<_> = mounts.iter().map(|m| (m.point.as_str(), m.file_system.as_str(), m.read_only)).collect();
        assert_eq!(
            seen,
            [
                ("/", "ext4", false),
                ("/hidden", "tmpfs", false),
                ("/media/old photos", "vfat", true),
                ("/mnt/nas", "nfs4", false)
            ]
        );
    }

    #[test]
    fn a_containers_own_overlay_is_its_disk() {
        assert_eq!(parse_disk_mounts("1 0 0:40 / / rw - overlay overlay rw").len(), 1);
    }
}
