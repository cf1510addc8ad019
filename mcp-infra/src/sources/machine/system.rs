//! What a few files of a Linux machine say of it, whether it is this one or another.

use super::files::Files;
use super::procfs::{self, figure};
use crate::model::host::snapshot::{Pressure, Resource};
use crate::model::identity::Marks;

/// What writes `/run/reboot-required`, on Ubuntu and on Debian.
const REBOOT_NOTIFIERS: [&str; 2] =
    ["/usr/share/update-notifier/notify-reboot-required", "/etc/kernel/postinst.d/unattended-upgrades"];

pub(super) fn marks(files: &impl Files) -> Marks {
    Marks {
        hostname: files.line("/proc/sys/kernel/hostname"),
        boot_id: files.line("/proc/sys/kernel/random/boot_id"),
        booted_at: files.read("/proc/stat").and_then(|stat| figure(&stat, "btime")),
        engine_id: None,
    }
}

pub(super) fn pressure(files: &impl Files) -> Vec<Pressure> {
    let of = |resource: Resource| {
        procfs::parse_pressure(resource, &files.read(&format!("/proc/pressure/{}", resource.name()))?)
    };
    [Resource::Cpu, Resource::Memory, Resource::Io].into_iter().filter_map(of).collect()
}

pub(super) fn oom_kills_since_boot(files: &impl Files) -> Option<u64> {
    figure(&files.read("/proc/vmstat")?, "oom_kill")
}

/// `None` where nothing would say so.
pub(super) fn is_reboot_pending(files: &impl Files) -> Option<bool> {
    let is_pending = files.target("/run/reboot-required").is_some();
    (is_pending || REBOOT_NOTIFIERS.iter().any(|path| files.target(path).is_some())).then_some(is_pending)
}

/// From the count that Ubuntu keeps for its greeting. Asking a package manager takes seconds.
pub(super) fn pending_updates(files: &impl Files) -> Option<u64> {
    files.read("/var/lib/update-notifier/updates-available")?.lines().find_map(|line| {
        let (count, rest) = line.trim().split_once(' ')?;
        (rest.starts_with("update") || rest.starts_with("package")).then(|| count.parse().ok())?
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::machine::files::PrintedFiles;

    #[test]
    fn no_reboot_is_pending_only_where_one_would_be_announced() {
        let pending = |path: &str| is_reboot_pending(&PrintedFiles::parse(&format!("{path}:{path}")));
        assert_eq!(["/run/reboot-required", REBOOT_NOTIFIERS[1], "/x"].map(pending), [Some(true), Some(false), None]);
    }
}
