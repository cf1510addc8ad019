//! Another machine's disks, from `df`.

use std::ops::ControlFlow;
use std::time::Duration;

use mcp_common::Result;
use tokio::sync::Notify;

use super::disks::{Reading, silent, sorted_out};
use super::mounts::Mount;
use crate::model::host::snapshot::{Capacity, Disk, UnreadMount};
use crate::sources::ssh::client::Ssh;
use crate::sources::ssh::commands::DISKS;

/// The machine may have no `timeout`, and some dead mounts hold a process against any signal.
const LONGEST_SILENCE: Duration = Duration::from_secs(3);
/// The exit codes that `timeout` leaves.
const TIMED_OUT: [&str; 2] = ["124", "137"];
/// These say nothing against the disk.
const HARMLESS: [&str; 5] = ["Permission denied", "not permitted", "No such file", "mount point", "not found"];

pub(super) async fn disks(ssh: &Ssh, mounts: &[Mount]) -> Result<(Vec<Disk>, Vec<UnreadMount>)> {
    let points: Vec<_> = mounts.iter().map(|mount| mount.point.clone()).collect();
    let mut readings: Vec<Option<Reading>> = vec![None; mounts.len()];
    let heard = Notify::new();
    let take = |line: &[u8]| {
        heard.notify_one();
        if let Some((number, said)) = String::from_utf8_lossy(line).split_once(' ')
            && let Some((reading, mount)) =
                number.parse().ok().and_then(|at: usize| readings.get_mut(at).zip(mounts.get(at)))
        {
            *reading = Some(parse(said, mount));
        }
        ControlFlow::Continue(())
    };
    let falls_silent = async {
        heard.notified().await;
        while tokio::time::timeout(LONGEST_SILENCE, heard.notified()).await.is_ok() {}
    };
    tokio::select! {
        biased;
        outcome = ssh.run(DISKS, &points, take) => drop(outcome?),
        () = falls_silent => {}
    }
    let or_silent = |(reading, point): (Option<Reading>, String)| reading.unwrap_or_else(|| Err(silent(point)));
    Ok(sorted_out(readings.into_iter().zip(points).map(or_silent).collect()))
}

/// `said` is an exit code, the words of `df -Pk`, a bar, and those of `df -Pi`.
fn parse(said: &str, mount: &Mount) -> Reading {
    let (code, said) = said.split_once(' ').unwrap_or_default();
    let (bytes, inodes) = said.rsplit_once('|').unwrap_or((said, ""));
    match figures(bytes) {
        Some([total, used, available]) => {
            let [total, used, available] = [total, used, available].map(|kibibytes| kibibytes.saturating_mul(1024));
            let inodes = figures(inodes).and_then(|[total, _, free]| Capacity::without_reserve(total, free));
            Ok(Capacity::new(total, total.saturating_sub(used), available).map(|bytes| mount.disk(bytes, inodes)))
        }
        None if TIMED_OUT.contains(&code) => Err(silent(mount.point.clone())),
        // BusyBox prints only its heading for a mount with no size.
        None if code == "0" => Ok(None),
        None => Err(UnreadMount {
            mount: mount.point.clone(),
            reason: bytes.rsplit(": ").next().unwrap_or_default().trim().to_owned(),
            is_broken: !HARMLESS.iter().any(|words| bytes.contains(words)),
        }),
    }
}

/// The three numbers before the percentage. The names around them may hold spaces, and numbers too.
fn figures(said: &str) -> Option<[u64; 3]> {
    said.split_whitespace().collect::<Vec<_>>().windows(4).find_map(|words| {
        let [total, used, free, share] = *words else { return None };
        let number = |word: &str| word.parse::<i128>().ok().map(|number| u64::try_from(number).unwrap_or(0));
        (share.ends_with('%') || share == "-").then_some([number(total)?, number(used)?, number(free)?])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::machine::mounts::parse_disk_mounts;

    fn read(said: &str) -> Reading {
        parse(said, &parse_disk_mounts(r"1 0 8:1 / /mnt/disk\0402 rw - ext4 /dev/a rw", "")[0])
    }

    #[test]
    fn figures_are_found_between_names_with_spaces() {
        let said = "0 Filesystem 1024-blocks Used Available Capacity Mounted on //nas/tv 4 100 90 5 95% /mnt/disk 2 \
            | Filesystem Inodes IUsed IFree IUse% Mounted on //nas/tv 4 0 0 0 - /mnt/disk 2";
        let disk = read(said).unwrap().unwrap();
        assert_eq!((disk.bytes, disk.inodes), (Capacity { total: 102_400, used: 92_160, available: 5120 }, None));
    }

    #[test]
    fn a_dead_mount_is_broken_and_a_private_one_is_not() {
        let cases = [
            ("137 |", "no answer in 2 s", true),
            ("1 df: '/mnt/disk 2': Stale file handle |", "Stale file handle", true),
            ("1 df: '/mnt/disk 2': Permission denied |", "Permission denied", false),
        ];
        for (said, reason, is_broken) in cases {
            let unread = read(said).unwrap_err();
            assert_eq!((unread.reason.as_str(), unread.is_broken), (reason, is_broken));
        }
    }
}
