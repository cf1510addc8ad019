//! Takes a snapshot of a Linux machine over ssh.

use mcp_common::{Error, Result};

use super::files::{Files, PrintedFiles};
use super::procfs::figure;
use super::sample::{Sample, uptime_seconds};
use super::sockets::{Listener, printed_listeners};
use super::{df, mounts, sysfs, system};
use crate::model::host::snapshot::{Capacity, Load, Snapshot, whole};
use crate::model::identity::Marks;
use crate::sources::ssh::client::Ssh;
use crate::sources::ssh::commands::{IDENTITY, RATES, SOCKETS, STATE};

pub(crate) struct Introduction {
    pub marks: Marks,
    pub has_docker: bool,
}

/// It comes before anything else, so that a machine which refuses the login is tried only once.
pub(crate) async fn introduction(ssh: &Ssh) -> Result<Introduction> {
    let files = PrintedFiles::parse(&ssh.text(IDENTITY, &[]).await?);
    let has_docker = files.line("docker").is_some_and(|path| !path.is_empty());
    Ok(Introduction { marks: system::marks(&files), has_docker })
}

pub(crate) async fn snapshot(ssh: &Ssh) -> Result<Snapshot> {
    let state = async {
        let files = PrintedFiles::parse(&ssh.text(STATE, &[]).await?);
        let read = |path| files.read(path).unwrap_or_default();
        let disks =
            df::disks(ssh, &mounts::parse_disk_mounts(&read("/proc/self/mountinfo"), &read("/etc/fstab"))).await?;
        Ok((files, disks))
    };
    let ((files, (disks, unread_mounts)), sampled) = tokio::try_join!(state, processes_and_rates(ssh))?;
    let (meminfo, hardware) = (files.read("/proc/meminfo").unwrap_or_default(), sysfs::hardware(&files));
    let bytes = |name: &str| Some(figure(&meminfo, name)?.saturating_mul(1024));
    let zfs_cache_bytes = sysfs::reclaimable_zfs_cache(&files);
    let memory = || {
        let available = bytes("MemAvailable:").or_else(|| {
            Some(bytes("MemFree:")?.saturating_add(bytes("Buffers:")?).saturating_add(bytes("Cached:")?))
        })?;
        let total = bytes("MemTotal:")?;
        Capacity::without_reserve(total, available.saturating_add(zfs_cache_bytes.unwrap_or(0)).min(total))
    };
    Ok(Snapshot {
        os: operating_system(&files),
        uptime_seconds: uptime_seconds(&files).map(whole),
        load: load(&files),
        memory: memory(),
        zfs_cache_bytes,
        swap: bytes("SwapTotal:")
            .zip(bytes("SwapFree:"))
            .and_then(|(total, free)| Capacity::without_reserve(total, free)),
        has_no_swap: bytes("SwapTotal:") == Some(0),
        pressure: system::pressure(&files),
        disks,
        unread_mounts,
        faults: hardware.faults(),
        hardware,
        is_reboot_pending: system::is_reboot_pending(&files),
        pending_updates: system::pending_updates(&files),
        oom_kills_since_boot: system::oom_kills_since_boot(&files),
        ..sampled
    })
}

/// A snapshot with only what takes two readings.
pub(crate) async fn processes_and_rates(ssh: &Ssh) -> Result<Snapshot> {
    let sample = Sample::parse(&ssh.text(RATES, &[]).await?).ok_or_else(|| {
        Error::operator(format!(
            "{} has no Linux /proc to read over ssh. Add its node_exporter to `node_exporters` in [machines].",
            ssh.name()
        ))
    })?;
    Ok(Snapshot {
        name: ssh.name().to_owned(),
        cpu: sample.cpu(),
        interfaces: sample.interfaces(),
        processes: sample.processes(),
        caveats: vec![format!("Read over ssh. Rates are from a {:.1} s sample.", sample.seconds)],
        ..Snapshot::default()
    })
}

/// `None` where the system does not tell.
pub(crate) async fn listeners(ssh: &Ssh) -> Result<Option<Vec<Listener>>> {
    Ok(printed_listeners(&ssh.text(SOCKETS, &[]).await?))
}

fn operating_system(files: &PrintedFiles) -> Option<String> {
    let release = files.read("/etc/os-release")?;
    Some(release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="))?.trim_matches(['"', '\'']).to_owned())
}

fn load(files: &PrintedFiles) -> Option<Load> {
    let averages = files.read("/proc/loadavg")?;
    let mut averages = averages.split_whitespace().map(|average| average.parse().ok());
    Some(Load { one: averages.next()??, five: averages.next()??, fifteen: averages.next()? })
}
