//! Other machines, through a stand-in `ssh` that runs each command here, among that machine's own stand-in programs.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::{AtomicU64, Ordering};

use mcp_common::testing::{Era, Sandbox, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::mocks::{START, ask, serving};
use crate::sandbox;
use crate::systemd::{JOURNALCTL, SYSTEMCTL, journal, said};

const SSH: &str = r#"echo "$*" >> "$HOME/logins"
while [ "$1" != -- ]; do shift; done
host=$2; shift 2
case $host in
  stranger) echo 'Host key verification failed.' >&2; exit 255;;
  locked) echo 'ana@locked: Permission denied (publickey).' >&2; exit 255;;
  hung) exec cat 3>&1 >/dev/null;;
esac
echo $$ >> "$HOME/pids"
[ "$1" = sh ] && printf 'A greeting with no end of line'
PATH=$HOME/$host:$HOME/tools exec "$@""#;
const TOOLS: [&str; 11] = ["true", "sh", "bash", "cat", "sed", "sleep", "sort", "ls", "readlink", "stat", "timeout"];
/// Nothing that depends on this machine's own state is a problem.
const QUIET: &str = "[host]\nenabled = false\n[docker]\nenabled = false\n[diagnose]\nload_per_core = 1000\n\
    memory_percent = 100\nmemory_critical_percent = 100\nmemory_pressure_percent = 100\nio_pressure_percent = 100\n";

fn install(sandbox: &Sandbox, file: &str, script: &str) {
    let path = sandbox.home().join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn installed(program: &str) -> String {
    let places = ["/usr/bin", "/bin"].map(|folder| format!("{folder}/{program}"));
    places.into_iter().find(|path| fs::exists(path).unwrap()).unwrap()
}

fn estate(timeout_seconds: u32, machines: &str) -> Sandbox {
    let sandbox =
        sandbox().config(format!("{QUIET}source_timeout_seconds = {timeout_seconds}\n[machines]\n{machines}"));
    install(&sandbox, "tools/ssh", SSH);
    for tool in TOOLS {
        std::os::unix::fs::symlink(installed(tool), sandbox.home().join("tools").join(tool)).unwrap();
    }
    let path = sandbox.home().join("tools").display().to_string();
    sandbox.env("PATH", path)
}

/// It has one disk, and none of this machine's hardware.
fn add_machine(sandbox: &Sandbox, alias: &str, hostname: &str, boot_id: &str, used_percent: u8) {
    let grep = format!(
        "{} \"$@\" | sed -e 's/hostname:.*/hostname:{hostname}/; s/boot_id:.*/boot_id:{boot_id}/; s/btime .*/btime 1000/' \
         -e '/mountinfo:\\|^.sys\\|mdstat\\|kstat\\|oom_kill/d'\n\
         case $* in *mountinfo*) echo '/proc/self/mountinfo:1 0 8:1 / /srv/my\\\\040media rw - ext4 /dev/a rw';; esac",
        installed("grep")
    );
    install(sandbox, &format!("{alias}/grep"), &grep);
    install(sandbox, &format!("{alias}/readlink"), "");
    let df = format!("[ $1 = -Pk ] && echo \"/dev/a 100 {used_percent} {} {used_percent}% $2\"", 100 - used_percent);
    install(sandbox, &format!("{alias}/df"), &df);
}

fn add_engine(sandbox: &Sandbox, alias: &str, engine: &MockServer) {
    let relay = format!("exec 3<>/dev/tcp/127.0.0.1/{}; cat <&3 & cat >&3; kill $!", engine.address().port());
    install(sandbox, &format!("{alias}/docker"), &format!("exec bash -c '{relay}'"));
}

/// Each container is a service that gave up.
async fn engine(hostname: &str, containers: &[&str]) -> MockServer {
    let listed = containers
        .iter()
        .map(|name| json!({"Id": name, "Names": [name], "Image": "x", "ImageID": "i", "State": "exited"}));
    let details = json!({"Created": START, "RestartCount": 5, "Config": {"User": "app"},
        "HostConfig": {"RestartPolicy": {"Name": "on-failure", "MaximumRetryCount": 5}, "Privileged": true, "CapAdd": ["CAP_NET_ADMIN"]},
        "Mounts": [{"Type": "bind", "Source": "/var/run/docker.sock", "Destination": "/s"}],
        "NetworkSettings": {"Networks": {"shop": {"IPAddress": "172.18.0.2"}}},
        "State": {"Status": "exited", "ExitCode": 3, "StartedAt": START, "FinishedAt": START}});
    let built = jiff::Timestamp::now().as_second() - 40 * 86_400 - 60;
    let mock = serving(&[
        ("/version", json!({"Version": "29.0.0", "ApiVersion": "1.47"})),
        ("/v1.47/info", json!({"ID": format!("id-{hostname}"), "Name": hostname})),
        ("/v1.47/containers/json", listed.collect()),
        ("/v1.47/images/json", json!([{"Id": "i", "Created": built}])),
    ])
    .await;
    let line = format!("{START} ERROR lost on {hostname}\n");
    let log = [&[1, 0, 0, 0, 0, 0, 0, u8::try_from(line.len()).unwrap()], line.as_bytes()].concat();
    for name in containers {
        let at = |end| Mock::given(path(format!("/v1.47/containers/{name}/{end}")));
        at("json").respond_with(ResponseTemplate::new(200).set_body_json(&details)).mount(&mock).await;
        at("logs").respond_with(ResponseTemplate::new(200).set_body_bytes(log.clone())).mount(&mock).await;
    }
    mock
}

/// A quarter busy, with a full root and a degraded pool.
async fn exporter(nodename: &'static str) -> MockServer {
    let (mock, scrapes) = (MockServer::builder().start().await, AtomicU64::new(0));
    let reply = move |_: &Request| {
        let (count, disk) =
            (scrapes.fetch_add(1, Ordering::Relaxed), r#"{device="/dev/a",fstype="ext4",mountpoint="/"}"#);
        ResponseTemplate::new(200).set_body_string(format!(
            "node_uname_info{{nodename=\"{nodename}\"}} 1\nnode_boot_time_seconds 1000\nnode_time_seconds 8200\n\
             node_cpu_seconds_total{{cpu=\"0\",mode=\"idle\"}} {}\nnode_cpu_seconds_total{{cpu=\"0\",mode=\"user\"}} {count}\n\
             node_memory_MemTotal_bytes 1e+09\nnode_memory_MemAvailable_bytes 6e+08\nnode_reboot_required 0\n\
             node_filesystem_size_bytes{disk} 1000\nnode_filesystem_avail_bytes{disk} 80\n\
             node_zfs_zpool_state{{state=\"degraded\",zpool=\"tank\"}} 1\nnode_zfs_zpool_state{{state=\"online\",zpool=\"tank\"}} 0\n\
             apt_upgrades_pending{{origin=\"a\"}} 3\napt_upgrades_pending{{origin=\"b\"}} 4\n",
            3 * count
        ))
    };
    Mock::given(path("/metrics")).respond_with(reply).mount(&mock).await;
    mock
}

/// The reboot that this machine may be due is left out.
fn findings(report: &Value) -> Vec<String> {
    let line = |row: &Value| format!("{}: {}", row["host"].as_str().unwrap(), row["subject"].as_str().unwrap());
    rows(&report["findings"]).iter().map(line).filter(|line| !line.ends_with("reboot")).collect()
}

fn lines(sandbox: &Sandbox, file: &str) -> Vec<String> {
    fs::read_to_string(sandbox.home().join(file)).unwrap_or_default().lines().map(str::to_owned).collect()
}

#[tokio::test]
async fn a_machine_seen_in_four_ways_is_one_host_and_two_of_one_factory_name_are_two() {
    let (docker, exporter) = (engine("storage", &["api"]).await, exporter("storage").await);
    let ssh = r#"ssh = ["nas", "ssh://ana@nas-vpn:2222", "pi", "pi2"]"#;
    let sandbox = estate(30, &format!("{ssh}\nnode_exporters = ['{}']\ndocker = ['{}']", exporter.uri(), docker.uri()));
    for alias in ["nas", "nas-vpn"] {
        add_machine(&sandbox, alias, "storage", "b1", 99);
        add_engine(&sandbox, alias, &docker);
    }
    add_machine(&sandbox, "pi", "raspberrypi", "b2", 10);
    add_machine(&sandbox, "pi2", "raspberrypi", "b3", 91);
    let mut session = sandbox.start(Era::Stateless).await;

    let report = session.answer("diagnose", json!({})).await;
    let expected =
        ["nas: disk /srv/my media", "nas: pool tank", "nas: container api", "nas: disk /", "pi2: disk /srv/my media"];
    assert_eq!(findings(&report), expected, "{report}");
    assert!(report.get("failed").is_none(), "{report}");
    assert_mentions(report, &["get_logs container=api host=nas", "get_server_health detail=true host=pi2"]);
    assert_eq!(findings(&session.answer("diagnose", json!({"host": "storage"})).await), expected[..4]);
    assert_eq!(findings(&session.answer("diagnose", json!({"host": "ana@nas-vpn:2222"})).await), expected[..4]);

    let hosts = rows(&session.answer("list_hosts", json!({})).await["hosts"]);
    let cells = |row: &Value| json!([row["host"], row["disk_percent"]]);
    assert_eq!(hosts.iter().map(cells).collect::<Value>(), json!([["nas", 99], ["pi2", 91], ["pi", 10]]));
    assert_eq!(rows(&session.answer("list_docker_containers", json!({})).await["containers"]).len(), 1);
    assert_mentions(
        lines(&sandbox, "logins").concat(),
        &["BatchMode=yes", "StrictHostKeyChecking=yes", "-l ana -p 2222 -- nas-vpn"],
    );
}

#[tokio::test]
async fn each_machine_out_of_reach_is_a_finding_with_its_cause_after_one_try() {
    let dead = sandbox();
    let others = format!("node_exporters = ['{0}']\ndocker = ['{0}']", dead.dead_url());
    let sandbox = estate(3, &format!("ssh = ['stranger', 'locked', 'hung']\n{others}"));
    let report = ask(&sandbox, "diagnose", json!({})).await;
    let evidence = |host: &str| rows(&report["findings"]).into_iter().find(|row| row["host"] == host).unwrap();
    assert_mentions(evidence("stranger"), &["warning", "Host key verification failed", "run `ssh stranger` once"]);
    assert_mentions(evidence("locked"), &["warning", "Permission denied (publickey)"]);
    assert_mentions(evidence("hung"), &["critical", "no answer over ssh in 3s"]);
    assert_mentions(evidence(&dead.dead_url().replace("http://", "")), &["critical", "connection refused"]);
    assert_eq!(lines(&sandbox, "logins").len(), 3);

    let past = ask(&sandbox, "diagnose", json!({"until": "2d"})).await;
    assert!(past["verdict"] == "unknown" && past.get("findings").is_none(), "{past}");
    let doctor = sandbox.run(&["doctor"]).await;
    assert!(!doctor.status.success());
    assert_mentions(
        String::from_utf8_lossy(&doctor.stdout),
        &["stranger over ssh", "node_exporter on 127", "Docker on 127"],
    );
}

#[tokio::test]
async fn connections_are_few_are_kept_and_are_replaced_when_they_die() {
    let names: Vec<String> = (0..30).map(|number| format!("job-{number}")).collect();
    let docker = engine("nas", &names.iter().map(String::as_str).collect::<Vec<_>>()).await;
    let sandbox = estate(30, "ssh = ['nas']");
    add_machine(&sandbox, "nas", "nas", "b1", 10);
    add_engine(&sandbox, "nas", &docker);
    let mut session = sandbox.start(Era::Stateless).await;
    assert!(lines(&sandbox, "logins").is_empty());
    for _ in 0..3 {
        assert_mentions(
            session.answer("diagnose", json!({})).await["checked"].take(),
            &["1 file system", "30 containers"],
        );
    }
    assert!(lines(&sandbox, "logins").len() <= 7, "{:?}", lines(&sandbox, "logins"));

    for (login, pid) in lines(&sandbox, "pids").iter().map(|pid| (fs::read_to_string(format!("/proc/{pid}/comm")), pid))
    {
        if login.is_ok_and(|name| name == "sh\n") {
            let pid = rustix::process::Pid::from_raw(pid.parse().unwrap()).unwrap();
            rustix::process::kill_process(pid, rustix::process::Signal::KILL).unwrap();
        }
    }
    assert_mentions(session.answer("list_processes", json!({"host": "NAS"})).await["summary"].take(), &["nas has"]);
}

#[tokio::test]
async fn a_callers_text_is_neither_a_command_nor_an_address() {
    let sandbox = estate(30, "ssh = ['nas']");
    add_machine(&sandbox, "nas", "nas", "b1", 10);
    install(&sandbox, "nas/systemctl", SYSTEMCTL);
    install(&sandbox, "nas/journalctl", JOURNALCTL);
    journal(&sandbox, "backup", &[(60, said("ERROR bucket is full"))]);
    let hostile = "a';:>ran;'$(:>ran)`:>ran`.service";
    fs::write(sandbox.home().join("list-units"), format!("{hostile} loaded failed failed\n")).unwrap();
    fs::write(sandbox.home().join("show"), format!("Id={hostile}\nActiveState=failed\nResult=timeout\n")).unwrap();
    let mut session = sandbox.start(Era::Stateless).await;

    let logs = session.answer("get_logs", json!({"host": "nas", "unit": "backup"})).await;
    assert_mentions(logs, &["unit backup on nas", "bucket is full", "The journal of nas"]);
    assert_eq!(findings(&session.answer("diagnose", json!({})).await), [format!("nas: unit {hostile}")]);
    assert!(lines(&sandbox, "arguments").contains(&format!("--unit={hostile}")));
    assert_mentions(session.error("get_logs", json!({"host": "nas", "unit": hostile})).await, &["not a unit's name"]);
    assert!(!sandbox.home().join("ran").exists());

    for tool in ["get_server_health", "list_processes", "list_docker_containers", "get_logs"] {
        let error = session.error(tool, json!({"host": "ana@elsewhere"})).await;
        assert_mentions(error, &["no configured machine", "lists nas"]);
    }
    assert!(lines(&sandbox, "logins").iter().all(|login| login.ends_with("-- nas sh")));
}

#[tokio::test]
async fn a_name_is_enough_for_a_container_that_only_one_engine_has() {
    let (on_nas, on_pi) = (engine("nas", &["api", "db"]).await, engine("pi", &["api"]).await);
    let sandbox = estate(30, "ssh = ['nas', 'locked']\ndocker = ['ssh://pi']");
    add_machine(&sandbox, "nas", "nas", "b1", 10);
    add_engine(&sandbox, "nas", &on_nas);
    add_engine(&sandbox, "pi", &on_pi);
    let mut session = sandbox.start(Era::Stateless).await;

    let listing = session.answer("list_docker_containers", json!({})).await;
    assert_mentions(
        listing["summary"].clone(),
        &["Incomplete: Docker on locked could not be read", "api on pi (down)"],
    );
    let row = &rows(&listing["containers"])[0];
    let cells =
        ["host", "restart_policy", "image_age_days", "privileged", "mounts_engine_socket"].map(|name| &row[name]);
    assert_eq!(json!(cells), json!(["nas", "on-failure:5", 40, true, true]));

    let db = session.answer("inspect_docker_container", json!({"name": "db"})).await;
    assert_eq!(json!([db["host"], db["user"], db["capabilities_added"]]), json!(["nas", "app", ["NET_ADMIN"]]));
    assert_eq!(rows(&db["networks"])[0]["address"], "172.18.0.2");
    let unclear = session.error("inspect_docker_container", json!({"name": "api"})).await;
    assert_mentions(unclear, &["api on nas and api on pi", "`host`"]);
    assert_mentions(session.error("get_logs", json!({"container": "web"})).await, &["Docker on locked was not read"]);
    let logs = session.answer("get_logs", json!({"container": "api", "host": "pi"})).await;
    assert_mentions(logs, &["lost on pi", r#""complete":true"#]);
    assert_mentions(session.error("list_processes", json!({"host": "pi"})).await, &["add it to `ssh`"]);
}

#[tokio::test]
async fn a_machine_whose_engine_starts_later_costs_no_login_until_then() {
    let sandbox = estate(30, "ssh = ['nas']");
    add_machine(&sandbox, "nas", "nas", "b1", 10);
    install(
        &sandbox,
        "nas/docker",
        "echo 'dial unix /run/docker.sock: connect: no such file or directory' >&2; exit 1",
    );
    let mut session = sandbox.start(Era::Stateless).await;
    for _ in 0..3 {
        assert_mentions(session.error("list_docker_containers", json!({"host": "nas"})).await, &["not available"]);
    }
    assert_eq!(lines(&sandbox, "logins").len(), 2);
    let docker = engine("nas", &["api"]).await;
    add_engine(&sandbox, "nas", &docker);
    assert_mentions(session.answer("list_docker_containers", json!({})).await, &["api on nas"]);
}

#[tokio::test]
async fn an_exporter_is_read_without_prometheus() {
    let exporter = exporter("router").await;
    let (sandbox, name) =
        (estate(30, &format!("node_exporters = ['{}']", exporter.uri())), exporter.address().to_string());
    let health = ask(&sandbox, "get_server_health", json!({"host": name})).await;
    assert_mentions(
        health["summary"].clone(),
        &["(up 2h)", "pool tank is degraded", "92% full", "25% busy", "40% used"],
    );
    let row = &rows(&ask(&sandbox, "list_hosts", json!({})).await["hosts"])[0];
    assert_eq!(json!([row["status"], row["pending_updates"], row["reboot_pending"]]), json!(["critical", 7, false]));
}

#[tokio::test]
async fn a_mount_that_hangs_is_named_and_hides_no_other_figure() {
    let sandbox = estate(30, "ssh = ['nas']");
    add_machine(&sandbox, "nas", "nas", "b1", 10);
    install(&sandbox, "nas/df", "exec sleep 20");
    for has_timeout in [true, false] {
        if !has_timeout {
            fs::remove_file(sandbox.home().join("tools/timeout")).unwrap();
        }
        let health = ask(&sandbox, "get_server_health", json!({"host": "nas"})).await;
        assert_mentions(health["summary"].clone(), &["disk /srv/my media is not responding", "CPU is"]);
    }
}

#[tokio::test]
async fn an_entry_that_is_an_option_or_has_a_password_is_refused_without_being_shown() {
    for entry in ["-oProxyCommand=hunter2", "ana:hunter2@nas"] {
        let output = estate(30, &format!("ssh = ['nas', '{entry}']")).run(&["doctor"]).await;
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(
            !output.status.success() && said.contains("Number 2 is not one") && !said.contains("hunter2"),
            "{said}"
        );
    }
}
