//! Reads this machine's disks without ever waiting long for one.

use std::io::ErrorKind;
use std::time::Duration;

use futures_util::future::join_all;

use super::mounts::{self, Mount};
use super::probe::Probes;
use crate::model::host::forecast::Growth;
use crate::model::host::snapshot::{Capacity, Disk, UnreadMount};

const TIMEOUT: Duration = Duration::from_secs(2);

/// `Ok(None)` is a mount with no size, which is not a disk.
pub(super) type Reading = Result<Option<Disk>, UnreadMount>;

#[derive(Default)]
pub(super) struct DiskReader {
    probes: Probes<Vec<Reading>>,
}

impl DiskReader {
    pub(crate) async fn read(&self) -> (Vec<Disk>, Vec<UnreadMount>) {
        let readings = match tokio::fs::read("/proc/self/mountinfo").await {
            Ok(mountinfo) => {
                let fstab = tokio::fs::read("/etc/fstab").await.unwrap_or_default();
                let mounts =
                    mounts::parse_disk_mounts(&String::from_utf8_lossy(&mountinfo), &String::from_utf8_lossy(&fstab));
                let probes =
                    mounts.into_iter().map(|mount| self.probe(mount.point.clone(), move || vec![measure(&mount)]));
                join_all(probes).await.concat()
            }
            Err(_) => self.probe("one of the disks".to_owned(), measure_all_portably).await,
        };
        sorted_out(readings)
    }

    async fn probe(&self, mount: String, read: impl FnOnce() -> Vec<Reading> + Send + 'static) -> Vec<Reading> {
        self.probes.run(&mount, TIMEOUT, read).await.unwrap_or_else(|| vec![Err(silent(mount))])
    }
}

pub(super) fn sorted_out(readings: Vec<Reading>) -> (Vec<Disk>, Vec<UnreadMount>) {
    let (mut disks, mut unread) = (Vec::new(), Vec::new());
    for reading in readings {
        match reading {
            Ok(disk) => disks.extend(disk),
            Err(mount) => unread.push(mount),
        }
    }
    (disks, unread)
}

pub(super) fn silent(mount: String) -> UnreadMount {
    UnreadMount { mount, reason: format!("no answer in {} s", TIMEOUT.as_secs()), is_broken: true }
}

fn measure(mount: &Mount) -> Reading {
    let (bytes, inodes) = bytes_and_inodes(&mount.point).map_err(|error| UnreadMount {
        mount: mount.point.clone(),
        reason: error.to_string(),
        is_broken: !matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::NotFound),
    })?;
    Ok(bytes.map(|bytes| mount.disk(bytes, inodes)))
}

#[cfg(unix)]
fn bytes_and_inodes(path: &str) -> std::io::Result<(Option<Capacity>, Option<Capacity>)> {
    let stat = rustix::fs::statvfs(path)?;
    let bytes = |blocks: u64| blocks.saturating_mul(stat.f_frsize);
    Ok((
        Capacity::new(bytes(stat.f_blocks), bytes(stat.f_bfree), bytes(stat.f_bavail)),
        Capacity::without_reserve(stat.f_files, stat.f_ffree),
    ))
}

#[cfg(not(unix))]
fn bytes_and_inodes(_path: &str) -> std::io::Result<(Option<Capacity>, Option<Capacity>)> {
    Err(ErrorKind::Unsupported.into())
}

/// For macOS and Windows, which give only total and available bytes.
fn measure_all_portably() -> Vec<Reading> {
    let listed = match sysinfo::Disks::new_with_refreshed_list() {
        Ok(listed) => listed,
        Err(error) => {
            return vec![Err(UnreadMount {
                mount: "the disks".to_owned(),
                reason: error.to_string(),
                is_broken: false,
            })];
        }
    };
    let mut disks: Vec<_> = listed
        .iter()
        .filter_map(|disk| {
            Some(Disk {
                mount: disk.mount_point().display().to_string(),
                file_system: disk.file_system().to_string_lossy().into_owned(),
                read_only: disk.is_read_only(),
                went_read_only: false,
                bytes: Capacity::without_reserve(disk.total_space(), disk.available_space())?,
                inodes: None,
                growth: Growth::default(),
            })
        })
        .collect();
    // The volumes of an APFS container share its space: keep a writable one.
    disks.sort_by_key(|disk| (disk.bytes.total, disk.read_only));
    disks.dedup_by(|a, b| a.file_system == "apfs" && b.file_system == "apfs" && a.bytes.total == b.bytes.total);
    disks.into_iter().map(|disk| Ok(Some(disk))).collect()
}
