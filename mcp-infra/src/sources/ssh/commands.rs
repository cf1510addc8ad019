//! All that is ever run on another machine. The manual prints each, and a test holds it to this file.
//!
//! They are for any POSIX shell and BusyBox's programs. Whatever varies reaches them as `"$@"`.

/// Only this file can make one.
#[derive(Clone, Copy)]
pub(crate) struct Script(&'static str);

impl Script {
    pub(super) fn text(self) -> &'static str {
        self.0
    }
}

/// Reads the scripts from its input.
pub(super) const SHELL: &str = "sh";
/// The Docker CLI's own way to an engine: HTTP on its input and output.
pub(super) const ENGINE: &str = "docker system dial-stdio";

pub(crate) const IDENTITY: Script = Script(
    r#"grep -sH '' /proc/sys/kernel/hostname /proc/sys/kernel/random/boot_id
grep -sH '^btime' /proc/stat
echo "docker:$(command -v docker)""#,
);

pub(crate) const STATE: Script = Script(
    r#"grep -sH '' /proc/uptime /proc/loadavg /proc/meminfo /proc/pressure/* \
  /proc/self/mountinfo /etc/fstab /etc/os-release /var/lib/update-notifier/updates-available \
  /proc/mdstat /proc/spl/kstat/zfs/arcstats /proc/spl/kstat/zfs/*/state /sys/devices/system/edac/mc/*/ue_count \
  /sys/class/hwmon/*/name /sys/class/hwmon/*/temp*_input /sys/class/hwmon/*/temp*_max /sys/class/hwmon/*/temp*_crit
grep -sH '^oom_kill' /proc/vmstat
for path in /sys/class/hwmon/*/device /run/reboot-required \
  /usr/share/update-notifier/notify-reboot-required /etc/kernel/postinst.d/unattended-upgrades; do
  [ -e "$path" ] && echo "$path:$(readlink -f "$path")"
done"#,
);

/// The CPU is read between the two walks over the processes, so that they do not count as the machine's work.
pub(crate) const RATES: Script = Script(
    r"counters() {
  grep -sH '' /proc/uptime /proc/net/dev /proc/[0-9]*/stat
  grep -sH -e '^read_bytes' -e '^write_bytes' /proc/[0-9]*/io
}
counters; grep -sH '^cpu' /proc/stat
sleep 0.5 || sleep 1
echo later
grep -sH '^cpu' /proc/stat; counters
grep -sH '^VmRSS' /proc/[0-9]*/status",
);

/// Each mount apart, so that a dead one hides no other.
pub(crate) const DISKS: Script = Script(
    r#"set -f; number=0; limit=; echo begun
timeout -s KILL 2 true && limit='timeout -s KILL 2'
for mount; do
  { bytes=$($limit df -Pk "$mount" 2>&1) && inodes=$($limit df -Pi "$mount" 2>&1 || true)
    echo $number $? $bytes '|' $inodes; } 2>/dev/null &
  number=$((number + 1))
done
wait"#,
);

pub(crate) const SOCKETS: Script = Script(
    r"grep -sH -e ' 0A ' -e ' 07 ' -e local_address /proc/net/tcp /proc/net/tcp6 /proc/net/udp /proc/net/udp6
ls -l /proc/[0-9]*/fd 2>/dev/null | grep -e '^/proc/' -e ' -> socket:'",
);

/// With no input it only says whether there is a socket.
pub(crate) const ENGINE_PROBE: Script = Script(ENGINE);
pub(crate) const FILE_SIZES: Script = Script(r#"stat -c '%s %Y %n' -- "$@""#);
pub(crate) const SYSTEMCTL: Script = Script(r#"systemctl --no-pager "$@""#);
pub(crate) const JOURNALCTL: Script = Script(r#"journalctl --no-pager "$@""#);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_prints_every_command() {
        let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/infra/ssh.md")).unwrap();
        let scripts = [IDENTITY, STATE, RATES, DISKS, SOCKETS, ENGINE_PROBE, FILE_SIZES, SYSTEMCTL, JOURNALCTL];
        assert_eq!(scripts.len(), include_str!("commands.rs").matches(concat!(": Script", " = ")).count());
        for command in scripts.map(Script::text) {
            assert!(manual.replace("\r\n", "\n").contains(command), "{command}");
        }
    }
}
