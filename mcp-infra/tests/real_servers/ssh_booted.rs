//! A real sshd on a booted machine of the test's own. The server runs in its network too, and reads it only over ssh.

use std::path::Path;
use std::time::{Duration, Instant};

use mcp_common::testing::{assert_mentions, rows};
use serde_json::Value;

use crate::booted_machine::{Machine, User, service};
use crate::dockerd::Dockerd;
use crate::engine_cli::CHATTER;

/// ana is no root, and may read the journal. tiny has only BusyBox's programs. `ssh` sees none of the real ~/.ssh.
const SET_UP: &str = r#"
ip link set lo up
mkdir -p /run/sshd /run/keys /run/busybox /run/bin
cd /run/keys
for key in host user other; do ssh-keygen -q -t ed25519 -N '' -f $key; done
echo 'tiny:x:4243:4243::/:/run/busybox/sh' >>/etc/passwd
sed -i 's/^systemd-journal:.*:/&ana,/' /etc/group
busybox --install -s /run/busybox
printf '%s\n' 'HostKey /run/keys/host' 'AuthorizedKeysFile /run/keys/user.pub' 'StrictModes no' 'UsePAM no' \
  'PasswordAuthentication no' 'KbdInteractiveAuthentication no' 'ListenAddress 127.0.0.1' \
  'Match User tiny' 'SetEnv PATH=/run/busybox' >sshd_config
/usr/sbin/sshd -f /run/keys/sshd_config -p 2222 -o PidFile=/run/keys/sshd.pid
/usr/sbin/sshd -f /run/keys/sshd_config -p 2223 -o PidFile=/run/keys/hung.pid
echo "known $(cat host.pub)" >known_hosts
printf '%s\n' 'Host stranger' 'HostKeyAlias unknown' 'StrictHostKeyChecking accept-new' \
  'Host locked' 'IdentityFile /run/keys/other' 'Host * !locked' 'IdentityFile /run/keys/user' \
  'Host hung' 'Port 2223' 'Host tiny' 'User tiny' 'Host behind' 'ProxyJump nas' \
  'Host *' 'HostName 127.0.0.1' 'Port 2222' 'User ana' 'HostKeyAlias known' 'IdentitiesOnly yes' 'IdentityAgent none' \
  'UserKnownHostsFile /run/keys/known_hosts' 'GlobalKnownHostsFile /dev/null' >ssh_config
printf '#!/bin/sh\nexec /usr/bin/ssh -F /run/keys/ssh_config "$@"\n' >/usr/local/bin/ssh
chmod +x /usr/local/bin/ssh
mount -t tmpfs -o size=1m tmpfs /srv
cat /dev/zero >/srv/big || true
"#;

fn boot(units: &[(&str, String)], engine_folder: Option<&Path>) -> Machine {
    let mut machine = Machine::boot_sharing(units, engine_folder);
    machine.shell(SET_UP);
    machine.wait_for("[ -s /run/keys/sshd.pid ]; [ -s /run/keys/hung.pid ]");
    machine
}

fn configure(machine: &Machine, timeout_seconds: u64, settings: &str) {
    let config = format!("[host]\nenabled = false\n[diagnose]\nsource_timeout_seconds = {timeout_seconds}\n{settings}");
    machine.shell(&format!("cat >/config.toml <<'END'\n{config}\nEND"));
}

fn listing(machines: &str) -> String {
    format!("[docker]\nenabled = false\n[machines]\nssh = [{machines}]")
}

#[track_caller]
fn finding(report: &Value, subject: &str) -> Value {
    let found: Vec<_> = rows(&report["findings"]).into_iter().filter(|row| row["subject"] == subject).collect();
    assert_eq!(found.len(), 1, "{subject}: {report}");
    found[0].clone()
}

#[tokio::test]
#[ignore = "needs systemd, sshd and dockerd"]
async fn one_diagnose_names_a_full_disk_a_failed_unit_and_a_docker_crash_loop_on_the_far_side() {
    let dockerd = Dockerd::start();
    dockerd.plant("api", "--restart always", "echo 'FATAL no database'; exit 3");
    dockerd.plant("vpn", "--privileged --user 7", &format!("{CHATTER}; exec sleep 900"));
    let mailer = service("echo 'FATAL no key' >&2; journalctl --sync; exit 3", "");
    let mut machine = boot(&[("mailer.service", mailer)], Some(dockerd.folder()));
    machine.shell("chmod 755 /run/shared; chmod 666 /run/shared/docker.sock; ln -s shared/docker.sock /run");
    machine.shell("systemctl enable --now mailer");
    machine.wait_for("systemctl is-failed mailer");
    dockerd.wait_for("api", "{{ge .RestartCount 4}}", "true");
    // The second is the same machine, by way of the first.
    configure(&machine, 30, &listing("'nas', 'behind'"));

    let report = machine.answer(User::Root, "diagnose").await;
    assert!(report.get("failed").is_none(), "{report}");
    assert_mentions(finding(&report, "disk /srv"), &[r#""host":"nas""#, "critical", "100% full"]);
    assert_mentions(finding(&report, "unit mailer.service"), &["exit code 3", "FATAL no key", "host=nas"]);
    assert_mentions(finding(&report, "container api"), &["crash loop", "FATAL no database"]);
    assert_eq!(rows(&machine.answer(User::Root, "list_hosts").await["hosts"]).len(), 1);
    let calls = [
        ("get_logs host=nas unit=mailer", "FATAL no key"),
        ("get_logs container=vpn", "Read 300 lines"),
        ("list_processes host=nas port=2222", "127.0.0.1:2222/tcp"),
        ("inspect_docker_container name=vpn", r#""user":"7","privileged":true"#),
        ("get_server_health host=nas detail=true", "the log of vpn (at least 1.2 MiB)"),
    ];
    for (call, said) in calls {
        assert_mentions(machine.answer(User::Root, call).await, &[said]);
    }
    let (succeeded, said) = machine.run(User::Root, "doctor").await;
    assert!(succeeded && said.contains("Docker on behind") && said.contains("1 failed unit"), "{said}");

    for (argument, call) in [("unit", "get_logs"), ("container", "get_logs"), ("name", "inspect_docker_container")] {
        let call = format!("call {call} host=nas {argument}=a';:>/tmp/ran;'$(:>/tmp/ran)`:>/tmp/ran`");
        assert!(!machine.run(User::Root, &call).await.0);
    }
    machine.shell("[ ! -e /tmp/ran ]");

    configure(&machine, 30, "[docker]\nhost = 'ssh://ana@nas:2222/run/shared/docker.sock'");
    let vpn = &rows(&machine.answer(User::Root, "list_docker_containers name=vpn").await["containers"])[0];
    assert!(vpn["cpu_percent_of_core"].is_number() && vpn["image_age_days"] == 0, "{vpn}");
}

#[tokio::test]
#[ignore = "needs systemd and sshd"]
async fn an_unknown_host_key_a_refused_key_and_a_host_that_hangs_each_give_their_cause_in_time() {
    const TIMEOUT_SECONDS: u64 = 10;
    let machine = boot(&[], None);
    machine.shell("kill -STOP $(cat /run/keys/hung.pid)");
    configure(&machine, TIMEOUT_SECONDS, &listing("'stranger', 'locked', 'hung', 'tiny'"));

    let started = Instant::now();
    let report = machine.answer(User::Root, "diagnose").await;
    // With room for starting the server on a busy machine, but not for a second wait.
    assert!(started.elapsed() < Duration::from_secs(TIMEOUT_SECONDS * 3 / 2), "{:?}", started.elapsed());
    assert_mentions(finding(&report, "machine stranger"), &["Host key verification failed"]);
    assert_mentions(finding(&report, "machine locked"), &["Permission denied (publickey)"]);
    assert_mentions(finding(&report, "machine hung"), &["critical", "over ssh"]);
    assert_mentions(finding(&report, "disk /srv"), &[r#""host":"tiny""#]);
    assert_eq!(machine.shell("wc -l </run/keys/known_hosts"), "1");
}

#[tokio::test]
#[ignore = "needs systemd and sshd"]
async fn busybox_gives_the_figures_that_this_machine_gives_of_itself() {
    let machine = boot(&[], None);
    machine.shell("printf '[machines]\\nssh = [\"tiny\"]\\n[diagnose]\\nsource_timeout_seconds = 30' >/config.toml");
    let own = machine.answer(User::Root, "get_server_health").await;
    let far = machine.answer(User::Root, "get_server_health host=tiny").await;
    for figure in ["/cpu/cores", "/memory/total_gib", "/disks/rows/0"] {
        assert!(far.pointer(figure).is_some() && far.pointer(figure) == own.pointer(figure), "{own}\n{far}");
    }
    let processes = rows(&machine.answer(User::Root, "list_processes host=tiny name=journal").await["processes"]);
    assert!(processes[0]["memory_mib"].as_f64() > Some(1.0), "{processes:?}");
    assert_eq!(rows(&machine.answer(User::Root, "list_hosts").await["hosts"]).len(), 1);
}
