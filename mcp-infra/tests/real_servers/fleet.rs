use jiff::Timestamp;
use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};

use crate::launch::{self, Daemon, History};
use crate::sandbox;

const GIB: f64 = 1_073_741_824.0;

/// Quiet hosts, except for what their names say.
const NAMES: [&str; 14] = [
    "quiet", "spiky", "copied", "nameless", "full", "inodes", "filling", "hot", "swamped", "killer", "raid", "gone",
    "rebooted", "surged",
];

/// Each series of a host, with its value `ago` seconds before `now`.
fn series_of(name: &str, now: i64, ago: f64) -> Vec<(&'static str, String, f64)> {
    let when = |wanted: &str, value: f64, otherwise: f64| if name == wanted { value } else { otherwise };
    let step = |at: f64| f64::from(u8::from(ago < at));
    let busy_seconds = when("hot", 0.9 * -ago, when("spiky", 0.9 * (120.0 - ago).max(0.0), 0.0));
    let available =
        GIB * when("full", 2.0, when("filling", 30.0 + ago / 8640.0, when("copied", 70.0 - 40.0 * step(1200.0), 50.0)));
    let memory = GIB * when("swamped", 0.1, when("surged", 6.0 - 4.0 * (step(5400.0) - step(4200.0)), 6.0));
    let mut all = vec![
        ("boot_time_seconds", String::new(), now as f64 - when("rebooted", 9e5 - (9e5 - 5000.0) * step(4900.0), 9e5)),
        ("memory_MemTotal_bytes", String::new(), 8.0 * GIB),
        ("memory_MemAvailable_bytes", String::new(), memory),
        (
            "vmstat_oom_kill",
            String::new(),
            when("rebooted", 5.0 + step(5300.0) - 6.0 * step(4900.0), 5.0 + when("killer", 2.0 * step(600.0), 0.0)),
        ),
        ("pressure_io_waiting_seconds_total", String::new(), 1e5 - ago * when("swamped", 0.6, 0.01)),
        ("pressure_memory_waiting_seconds_total", String::new(), 1.0),
        ("reboot_required", String::new(), when("raid", 1.0, 0.0)),
        ("md_disks", r#",device="md0",state="active""#.into(), when("raid", 1.0, 2.0)),
        ("md_disks_required", r#",device="md0""#.into(), 2.0),
        (
            "filesystem_device_error",
            r#",device="nas:/x",fstype="nfs4",mountpoint="/nas""#.into(),
            when("raid", 1.0, 0.0),
        ),
        (
            "filesystem_device_error",
            r#",device="tmpfs",fstype="tmpfs",mountpoint="/run/user/1""#.into(),
            1.0 - when("quiet", 0.0, 1.0),
        ),
    ];
    all.extend(["load1", "load5", "load15"].map(|load| (load, String::new(), 0.5)));
    all.extend(
        (0..4)
            .map(|cpu| ("cpu_seconds_total", format!(r#",cpu="{cpu}",mode="idle""#), 1e6 - 0.95 * ago - busy_seconds)),
    );
    all.extend((name != "nameless").then(|| ("uname_info", format!(r#",nodename="{name}""#), 1.0)));
    for (mount, kind, available, read_only) in
        [("/", "ext4", available, 0.0), ("/snap/a", "squashfs", 0.0, 1.0), ("/archive", "xfs", 0.0, 1.0)]
    {
        let figures = [
            ("filesystem_size_bytes", 100.0 * GIB),
            ("filesystem_free_bytes", available),
            ("filesystem_avail_bytes", available),
            ("filesystem_files", 1000.0),
            ("filesystem_files_free", when("inodes", 80.0, 900.0)),
            ("filesystem_readonly", read_only),
        ];
        all.extend(figures.map(|(metric, value)| {
            (metric, format!(r#",device="/dev/{kind}",fstype="{kind}",mountpoint="{mount}""#), value)
        }));
    }
    all
}

/// It runs a little past now, so that a slow start does not leave the series stale.
pub(crate) fn history(names: &[String], minutes: i32) -> History {
    history_between(names, minutes, -2)
}

/// In minutes ago. A Prometheus that also scrapes refuses samples older than `newest`.
pub(crate) fn history_between(names: &[String], minutes: i32, newest: i32) -> History {
    let now = Timestamp::now().as_second();
    let mut all = std::collections::BTreeMap::<_, Vec<_>>::new();
    for (index, name) in names.iter().enumerate() {
        let newest = if name == "gone" { 30 } else { newest };
        for ago in (newest..minutes).rev().map(|minute| minute * 60) {
            for (metric, labels, value) in series_of(name, now, ago.into()) {
                all.entry((metric, index, labels)).or_default().push((now - i64::from(ago), value));
            }
        }
    }
    let mut history = History::default();
    for ((metric, index, labels), samples) in all {
        history.add(
            &format!(r#"node_{metric}{{instance="10.0.{}.{}:9100",job="node"{labels}}}"#, index / 250, index % 250),
            samples,
        );
    }
    history
}

fn config(store: &Daemon) -> String {
    format!(
        "[host]\nenabled = false\n[docker]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 40\n[prometheus]\nurl = '{}'",
        store.url()
    )
}

fn lines(answer: &Value) -> Vec<String> {
    rows(&answer["findings"]).iter().map(|finding| json!(finding).to_string()).collect()
}

async fn check_the_fleet(store: &Daemon) {
    let sandbox = sandbox().config(config(store));
    let mut session = sandbox.start(Era::Stateless).await;
    let present = session.answer("diagnose", json!({"limit": 50})).await;
    let found = lines(&present);
    let expected = [
        ("full", "98% full (2.0 GiB free)"),
        ("inodes", "92% of its inodes"),
        ("filling", "due to fill in 3.0 days"),
        ("hot", "95% busy for 10 minutes"),
        ("swamped", "99% used"),
        ("swamped", "stalled tasks for 60%"),
        ("killer", "ended 2 processes"),
        ("raid", "1 of 2 disks"),
        ("raid", "pending"),
        ("raid", "not responding"),
        ("gone", "series stopped"),
    ];
    for (host, evidence) in expected {
        assert!(found.iter().any(|line| line.contains(host) && line.contains(evidence)), "{host}: {present}");
    }
    assert_eq!(found.len(), expected.len(), "{present}");

    let past = session.answer("diagnose", json!({"since": "100m", "until": "60m", "limit": 50})).await;
    assert_mentions(
        past.to_string(),
        &["the host booted", "ended 1 process for lack of memory", "memory use rose from 25% to 75%"],
    );
    assert!(!past["findings"].to_string().contains("get_server_health"), "{past}");

    let filling = session.answer("get_server_health", json!({"host": "Filling"})).await;
    assert!((rows(&filling["disks"])[0]["days_until_full"].as_f64().unwrap() - 3.0).abs() < 0.05, "{filling}");
    let nameless = session.answer("get_server_health", json!({"host": "10.0.0.3"})).await;
    assert_mentions(
        nameless["summary"].clone(),
        &["10.0.0.3:9100", "shows no problem: what is full (/archive) is mounted read-only", "CPU is 5% busy"],
    );
    assert_mentions(session.error("get_server_health", json!({"host": "gone"})).await, &["no figures from gone"]);
    assert_mentions(
        session.error("get_server_health", json!({"host": "quiett"})).await,
        &["has quiet (10.0.0.0:9100)"],
    );
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn prometheus_shows_each_planted_fault_and_no_other() {
    check_the_fleet(&launch::prometheus("", &history(&NAMES.map(String::from), 180))).await;
}

#[tokio::test]
#[ignore = "needs victoria-metrics"]
async fn victoria_metrics_shows_the_same() {
    check_the_fleet(&launch::victoria_metrics("", &history(&NAMES.map(String::from), 180))).await;
}

#[tokio::test]
#[ignore = "needs prometheus and prometheus-node-exporter"]
async fn the_real_exporter_agrees_with_this_machine() {
    let exporter = launch::node_exporter(&["cpu", "filesystem", "loadavg", "meminfo", "stat", "uname"], "");
    let scrape = format!(
        "scrape_configs: [{{job_name: node, scrape_interval: 1s, static_configs: [{{targets: ['{}']}}]}}]",
        exporter.address()
    );
    let mut store = launch::prometheus(&scrape, &History::default());
    store.wait_for("/api/v1/query?query=irate(node_cpu_seconds_total%5B1m%5D)", |reply| reply.contains("idle"));
    let local = sandbox().start(Era::Stateless).await.answer("get_server_health", json!({})).await;
    let sandbox = sandbox().config(config(&store));
    let remote = sandbox.start(Era::Stateless).await.answer("get_server_health", json!({"host": local["host"]})).await;
    for figure in ["/host", "/cpu/cores", "/memory/total_gib"] {
        assert_eq!(remote.pointer(figure), local.pointer(figure), "{remote}");
    }
    let root = |health: &Value| rows(&health["disks"]).into_iter().find(|disk| disk["mount"] == "/").unwrap();
    assert_eq!(root(&remote)["total_gib"], root(&local)["total_gib"]);
    assert!(remote["cpu"]["load_15m"].is_number() && remote["uptime_seconds"].is_number(), "{remote}");
    let by_help = sandbox.start(Era::Stateless).await.answer("explore_metrics", json!({"query": "15m average"})).await;
    assert_eq!(by_help["metrics"]["rows"], json!([["node_load15", "gauge", "15m load average."]]));
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn an_outage_has_one_start_however_it_is_asked_for() {
    let first = Timestamp::now().as_second() - 3007;
    let mut history = History::default();
    let scrapes = || (0..320).map(|scrape| (first + scrape * 10, scrape));
    history.add(r#"up{job="always",instance="a:1"}"#, scrapes().map(|(at, _)| (at, 0.0)).collect::<Vec<_>>());
    history.add(
        r#"up{job="later",instance="b:1"}"#,
        scrapes().map(|(at, scrape)| (at, f64::from(scrape < 31))).collect::<Vec<_>>(),
    );
    let store = launch::prometheus("", &history);
    let sandbox = sandbox().config(config(&store));
    let mut session = sandbox.start(Era::Stateless).await;
    for question in [json!({}), json!({"since": "40m"}), json!({"since": "2d"}), json!({"until": "20m"})] {
        let answer = session.answer("diagnose", question.clone()).await;
        for (job, start, is_cut_off) in [("always", first, true), ("later", first + 310, false)] {
            let row =
                rows(&answer["findings"]).into_iter().find(|row| row["subject"] == format!("target {job}")).unwrap();
            assert_eq!(row["since"], Timestamp::from_second(start).unwrap().to_string(), "{question}: {answer}");
            assert_eq!(row["evidence"].to_string().contains("since at least"), is_cut_off, "{question}: {answer}");
        }
        let reaches_before = question["since"] == "2d" || question["until"] == "20m";
        assert_eq!(answer.to_string().contains("no samples from the start"), reaches_before, "{question}: {answer}");
    }
}
