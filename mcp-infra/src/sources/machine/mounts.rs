//! Which of a Linux machine's mounts are disks, and which of those can no longer be written.

use std::collections::HashMap;

use crate::model::host::forecast::Growth;
use crate::model::host::snapshot::{Capacity, Disk, NOT_DISKS, WRITABLE_ROOTS};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Mount {
    pub point: String,
    pub file_system: String,
    /// Of the file system itself. A read-only view of a writable one, as a container's `:ro` volume is, can still fill.
    pub read_only: bool,
    /// Read-only, though it was mounted or is listed as writable, as after an I/O error.
    pub went_read_only: bool,
    is_read_only_view: bool,
    /// `major:minor`, which bind mounts and btrfs subvolumes share.
    device: String,
}

impl Mount {
    pub(super) fn disk(&self, bytes: Capacity, inodes: Option<Capacity>) -> Disk {
        Disk {
            mount: self.point.clone(),
            file_system: self.file_system.clone(),
            read_only: self.read_only,
            went_read_only: self.went_read_only,
            bytes,
            inodes,
            growth: Growth::default(),
        }
    }
}

/// The mounts in `/proc/self/mountinfo` that can fill up, each device once under its shortest path.
pub(super) fn parse_disk_mounts(mountinfo: &str, fstab: &str) -> Vec<Mount> {
    // Of several mounts on one path, only the last can be seen.
    let visible: HashMap<_, _> = mountinfo
        .lines()
        .filter_map(|line| parse_mount(line, fstab))
        .map(|mount| (mount.point.clone(), mount))
        .collect();
    let mut mounts: Vec<_> = visible.into_values().filter(is_disk).collect();
    mounts.sort_by_cached_key(|mount| {
        (mount.device.clone(), mount.is_read_only_view, mount.point.len(), mount.point.clone())
    });
    mounts.dedup_by(|a, b| a.device == b.device);
    mounts.sort_by(|a, b| a.point.cmp(&b.point));
    mounts
}

fn is_disk(mount: &Mount) -> bool {
    // A container's overlay repeats the disk beneath it, unless we are in that container.
    let repeats_a_disk = mount.file_system == "overlay" && mount.point != "/";
    !repeats_a_disk && !NOT_DISKS.split_whitespace().any(|name| name == mount.file_system)
}

fn parse_mount(line: &str, fstab: &str) -> Option<Mount> {
    let (of_mount, of_file_system) = line.split_once(" - ")?;
    let fields: Vec<_> = of_mount.split(' ').collect();
    let [_, _, device, _, point, options, ..] = fields[..] else { return None };
    let (file_system, own_options) = (of_file_system.split(' ').next()?, of_file_system.split(' ').nth(2)?);
    // Recent kernels' ext4 stops writing after an error without setting "ro".
    let read_only = has(own_options, "ro") || has(own_options, "emergency_ro");
    let is_read_only_view = has(options, "ro");
    let is_meant_writable = || match listed_options(fstab, point) {
        Some(listed) => !has(listed, "ro") && !has(listed, "noauto"),
        None => point == "/" && WRITABLE_ROOTS.contains(&file_system),
    };
    Some(Mount {
        point: point.replace("\\040", " ").replace("\\011", "\t").replace("\\012", "\n").replace("\\134", "\\"),
        file_system: file_system.to_owned(),
        read_only,
        went_read_only: read_only && (!is_read_only_view || is_meant_writable()),
        is_read_only_view,
        device: device.to_owned(),
    })
}

fn has(options: &str, wanted: &str) -> bool {
    options.split(',').any(|option| option == wanted)
}

fn listed_options<'a>(fstab: &'a str, point: &str) -> Option<&'a str> {
    fstab.lines().filter(|line| !line.trim_start().starts_with('#')).find_map(|line| {
        let mut fields = line.split_whitespace().skip(1);
        (fields.next()?.trim_end_matches('/') == point.trim_end_matches('/')).then(|| fields.nth(1))?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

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
        let mounts = parse_disk_mounts(mountinfo, "");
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
        assert_eq!(parse_disk_mounts("1 0 0:40 / / rw - overlay overlay rw", "").len(), 1);
    }

    #[test]
    fn a_file_system_that_went_read_only_is_told_from_a_view_and_from_one_mounted_so() {
        let fstab = "# /dev/a /data xfs ro\n/dev/a /data/ xfs defaults 0 2\n/dev/b /archive xfs ro,noatime 0 2";
        let cases = [
            ("/srv ro - ext4 /dev/a rw", (false, false)),
            ("/srv rw - ext4 /dev/a ro,errors=remount-ro", (true, true)),
            ("/srv rw - ext4 /dev/a rw,emergency_ro", (true, true)),
            ("/data ro - xfs /dev/a ro", (true, true)),
            ("/ ro - ext4 /dev/a ro", (true, true)),
            ("/archive ro - xfs /dev/b ro", (true, false)),
            ("/media/card ro - vfat /dev/c ro", (true, false)),
            ("/ ro - overlay overlay ro", (true, false)),
        ];
        for (line, expected) in cases {
            let mount = parse_disk_mounts(&format!("1 0 8:1 / {line}"), fstab).remove(0);
            assert_eq!((mount.read_only, mount.went_read_only), expected, "{line}");
        }
    }
}
