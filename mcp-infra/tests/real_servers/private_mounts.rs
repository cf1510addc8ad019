//! This machine's disks and hardware, as seen from a mount namespace in which faults are planted.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use mcp_common::testing::{Era, Sandbox, assert_mentions, rows};
use serde_json::{Value, json};

use crate::exporters::{connect, diagnose};
use crate::launch::{self, Daemon, History};

/// The binary, run in `folder` after `script` has changed its mounts.
fn after_mounting(folder: &Path, script: &str) -> Sandbox {
    let (wrapper, binary) = (folder.join("wrapper"), env!("CARGO_BIN_EXE_mcp-infra"));
    fs::write(folder.join("inside"), format!("cd '{}'\n{script}\nexec '{binary}' \"$@\"\n", folder.display())).unwrap();
    fs::write(&wrapper, format!("#!/bin/sh\nexec unshare --mount sh -e '{}/inside' \"$@\"\n", folder.display()))
        .unwrap();
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    Sandbox::new(wrapper)
        .config("[host]\nsystemd = false\n[docker]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 20")
}

/// "subject: evidence" of the findings whose subject has one of `words`. The machine itself may have others.
fn about(findings: &[Value], words: &[&str]) -> Vec<String> {
    let line = |row: &Value| format!("{}: {}", row["subject"].as_str().unwrap(), row["evidence"].as_str().unwrap());
    let is_wanted = |row: &&Value| words.iter().any(|word| row["subject"].as_str().unwrap().contains(word));
    let mut lines: Vec<_> = findings.iter().filter(is_wanted).map(line).collect();
    lines.sort();
    lines
}

#[tokio::test]
#[ignore = "needs root, for a mount namespace"]
async fn a_full_disk_behind_a_read_only_view_and_one_that_went_read_only_are_faults() {
    let folder = tempfile::tempdir().unwrap();
    let script = "mkdir -p view stopped twin archive
        for disk in view stopped archive; do mount -t tmpfs -o size=1m tmpfs $disk; done
        for disk in view archive; do head -c 1048576 /dev/zero > $disk/file; done
        mount -o remount,bind,ro view
        mount -o remount,ro archive
        mount --bind stopped twin; mount -o remount,ro twin; umount twin";
    let mut session = after_mounting(folder.path(), script).start(Era::Stateless).await;
    let place = folder.path().display().to_string();
    assert_eq!(
        about(&diagnose(&mut session, json!({})).await.1, &[&place]),
        [format!("disk {place}/stopped: read-only (tmpfs)"), format!("disk {place}/view: 100% full (0 B free)")]
    );
}

fn plant_hardware(root: &Path) {
    let mdstat = "Personalities : [raid1]\nmd0 : active raid1 sda1[0] sdb1[1](F)\n      976630336 blocks super 1.2 [2/1] [U_]\n\n\
        md1 : inactive sdc1[0](S)\n      976630488 blocks super 1.2\n\n\
        md127 : inactive sdd[0](S)\n      5288 blocks super external:imsm\n\nunused devices: <none>\n";
    let files = [
        ("proc/mdstat", mdstat),
        ("proc/spl/kstat/zfs/tank/state", "DEGRADED\n"),
        ("proc/spl/kstat/zfs/tank/objset-0x1", "1 1 0x01 1 1 1 1\nname type data\ndataset_name 7 tank\n"),
        ("proc/spl/kstat/zfs/arcstats", "1 1 0x01 1 1 1 1\nname type data\nc_min 4 1048576\nsize 4 269484032\n"),
        ("sys/devices/platform/coretemp.0/uevent", ""),
        ("sys/class/hwmon/hwmon0/name", "coretemp\n"),
        ("sys/class/hwmon/hwmon0/temp1_input", "101000\n"),
        ("sys/class/hwmon/hwmon0/temp1_crit", "100000\n"),
        ("sys/class/hwmon/hwmon1/name", "nct6779\n"),
        ("sys/class/hwmon/hwmon1/temp1_input", "115000\n"),
        ("sys/class/hwmon/hwmon1/temp1_crit", "100000\n"),
    ];
    for (file, content) in files {
        fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
        fs::write(root.join(file), content).unwrap();
    }
    symlink(root.join("sys/devices/platform/coretemp.0"), root.join("sys/class/hwmon/hwmon0/device")).unwrap();
}

#[tokio::test]
#[ignore = "needs root, for a mount namespace, and prometheus and its node-exporter"]
async fn the_same_hardware_gives_the_same_faults_directly_and_through_node_exporter() {
    let folder = tempfile::tempdir().unwrap();
    plant_hardware(folder.path());
    let exporter = Daemon::start("/", |_, address| {
        let mut command = Command::new("prometheus-node-exporter");
        command.args(["--collector.disable-defaults", "--collector.zfs", "--collector.mdadm", "--collector.hwmon"]);
        command.args(["proc", "sys"].map(|tree| format!("--path.{tree}fs={}", folder.path().join(tree).display())));
        command.arg(format!("--web.listen-address={address}"));
        command
    });
    let job =
        json!({"job_name": "node", "scrape_interval": "1s", "static_configs": [{"targets": [exporter.address()]}]});
    let mut store = launch::prometheus(&json!({"scrape_configs": [job]}).to_string(), &History::default());
    store.wait_for("/api/v1/query?query=node_hwmon_temp_celsius", |reply| reply.contains("coretemp"));

    // A file cannot be added to /proc, so the planted tree takes its place, with links to the rest of the real one.
    let script = r#"mkdir real; mount --rbind /proc real
        for name in self meminfo stat loadavg uptime cpuinfo sys; do ln -s "$PWD/real/$name" proc/; done
        mount --bind proc /proc; mount --bind sys/class /sys/class"#;
    let mut local = after_mounting(folder.path(), script).start(Era::Stateless).await;
    let expected = [
        "RAID md0: degraded: 1 of 2 disks active",
        "RAID md1: inactive",
        "pool tank: degraded",
        "sensor platform_coretemp_0: too hot: 101 °C, against its critical limit of 100 °C",
    ];
    for session in [&mut local, &mut connect(&store).await] {
        let found = about(&diagnose(session, json!({})).await.1, &["RAID", "pool", "sensor"]);
        assert_eq!(
            found.iter().map(|line| line.split(", since at least").next().unwrap()).collect::<Vec<_>>(),
            expected
        );
    }
    let health = local.answer("get_server_health", json!({})).await;
    assert_mentions(health["summary"].clone(), &["pool tank is degraded"]);
    assert_eq!((rows(&health["pools"]).len(), &health["reclaimable_zfs_cache_gib"]), (3, &json!(0.25)));
}
