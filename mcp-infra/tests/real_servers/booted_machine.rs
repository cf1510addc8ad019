//! A real systemd as process 1, with journald, for one test. It needs root.
//!
//! Its root is a throwaway overlay of this machine's, with /sys and the sysctls read-only, and none of the machine's
//! own units. Without those precautions its boot would set sysctls, run udev and clean /tmp.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::namespaces::{Namespaces, UNSHARE};

/// systemd takes the cgroup that it starts in for its own, so it gets a new one.
const LAUNCHER: &str = r#"
group=$(findmnt --noheadings --first-only --types cgroup2 --output TARGET)$(sed -n 's/^0:://p' /proc/self/cgroup)/mcp-test-$$
mkdir "$group" || exit
(echo $BASHPID >"$group/cgroup.procs" && exec setsid UNSHARE --cgroup bash init.sh)
for _ in {1..50}; do find "$group" -depth -type d -delete && break; sleep 0.1; done
"#;

const INIT: &str = r"
mkdir layer root
mount -t tmpfs tmpfs layer
mkdir layer/upper layer/work
mount -t overlay -o lowerdir=/,upperdir=layer/upper,workdir=layer/work overlay root
units=root/etc/systemd/system
for folder in root/{dev,run,tmp,var/log} $units; do mount -t tmpfs -o mode=755 tmpfs $folder; done
cp -a /dev/{null,zero,full,random,urandom,tty} root/dev
mount -t proc proc root/proc
mount --bind -o ro root/proc/sys root/proc/sys
mount -t sysfs -o ro sysfs root/sys
mount -t cgroup2 cgroup2 root/sys/fs/cgroup
touch root/mcp-infra
mount --bind -o ro server root/mcp-infra
cp config.toml root
[[ ! -e shared ]] || mount --mkdir --bind shared/ root/run/shared

for unit in root/lib/systemd/system/sysinit.target.wants/* systemd-journald-audit.socket; do
    [[ $unit == */systemd-journald.service ]] || ln -sf /dev/null $units/${unit##*/}
done
printf '[Unit]\nDefaultDependencies=no\n' | tee $units/{sysinit,basic}.target >/dev/null
printf '[Unit]\nWants=systemd-journald.service dbus.service\n' >$units/test.target
cp -r units/. $units
printf '[Journal]\nStorage=persistent\nReadKMsg=no\nAudit=\nRateLimitBurst=0\n' >root/etc/systemd/journald.conf
install -d -m 2755 -g systemd-journal root/var/log/journal
echo 'ana:x:4242:4242::/:/bin/sh' >>root/etc/passwd
rm -f root/etc/{hostname,machine-id}
tr -d - </proc/sys/kernel/random/uuid >root/etc/machine-id

exec 3<&0
(read -r _ <&3 || true; kill -RTMIN+14 1) &
cd root
pivot_root . mnt
umount --lazy /mnt
exec setpriv --bounding-set -sys_module,-sys_time,-sys_boot,-sys_rawio,-audit_control,-audit_read,-syslog \
    env -i container=test /lib/systemd/systemd --unit=test.target </dev/null 3<&-
";

/// Load and memory are the real machine's.
const CONFIG: &str = "[server]\ndisabled_toolsets = ['infra.host']\n[docker]\nenabled = false\n\
    [diagnose]\nsource_timeout_seconds = 30";

#[derive(Clone, Copy)]
pub(crate) enum User {
    Root,
    /// Called ana, and in no group.
    Plain,
    /// The same, in the group systemd-journal.
    Reader,
}

impl User {
    /// The words that start the server as this user.
    fn server(self) -> Vec<&'static str> {
        let change = match self {
            Self::Root => "",
            Self::Plain => "setpriv --reuid 4242 --regid 4242 --clear-groups",
            Self::Reader => "setpriv --reuid 4242 --regid 4242 --groups systemd-journal",
        };
        change.split_whitespace().chain(["env", "MCP_SERVERS_CONFIG=/config.toml", "/mcp-infra"]).collect()
    }
}

pub(crate) struct Machine {
    namespaces: Namespaces,
    _folder: TempDir,
}

impl Machine {
    /// Each unit is a file's name and text. None of them is started.
    pub(crate) fn boot(units: &[(&str, String)]) -> Self {
        Self::boot_sharing(units, None)
    }

    /// `shared` is a folder that it has as /run/shared.
    pub(crate) fn boot_sharing(units: &[(&str, String)], shared: Option<&Path>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        if let Some(shared) = shared {
            std::os::unix::fs::symlink(shared, folder.path().join("shared")).unwrap();
        }
        fs::create_dir(folder.path().join("units")).unwrap();
        for (name, text) in units {
            fs::write(folder.path().join("units").join(name), text).unwrap();
        }
        fs::write(folder.path().join("config.toml"), CONFIG).unwrap();
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_mcp-infra"), folder.path().join("server")).unwrap();
        let mut namespaces = Namespaces::start(folder.path(), &LAUNCHER.replace("UNSHARE", UNSHARE), INIT);
        // Until its root has changed, a command inside would reach the real machine's systemd.
        let has_booted = r#"[ "$(cat /proc/1/comm)" = systemd ]; systemctl is-active dbus; journalctl --flush"#;
        namespaces.wait_until(|namespaces| namespaces.shell(has_booted).is_some());
        Self { namespaces, _folder: folder }
    }

    #[track_caller]
    pub(crate) fn shell(&self, script: &str) -> String {
        self.namespaces.shell(script).unwrap_or_else(|| panic!("failed: {script}"))
    }

    /// Waits until a shell condition holds, and the journal has all that was written by then.
    pub(crate) fn wait_for(&mut self, condition: &str) {
        self.namespaces.wait_until(|namespaces| namespaces.shell(condition).is_some());
        self.shell("journalctl --sync");
    }

    /// The answer to a call such as "diagnose since=1h".
    pub(crate) async fn answer(&self, user: User, call: &str) -> Value {
        self.namespaces.answer(&user.server(), call).await
    }

    /// Whether a command line of the server succeeds, and what it prints.
    pub(crate) async fn run(&self, user: User, arguments: &str) -> (bool, String) {
        self.namespaces.run(&user.server().into_iter().chain(arguments.split(' ')).collect::<Vec<_>>()).await
    }
}

/// A service's file. `settings` are further lines of its section, parted by spaces.
pub(crate) fn service(script: &str, settings: &str) -> String {
    let settings = settings.replace(' ', "\n");
    format!("[Service]\nExecStart=/bin/sh -c \"{script}\"\n{settings}\n[Install]\nWantedBy=test.target\n")
}
