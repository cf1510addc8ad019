//! Three made-up hosts on a bad day, watched by a real Prometheus and Alertmanager.
//!
//! db-1's disk is filling, under a silence. web-1 is busy and fails a fifth of its requests.
//! web-2 leaks memory and is nearly out of inodes. billing-1 refuses connections.

use jiff::{SignedDuration, Timestamp};
use mcp_common::testing::Sandbox;
use serde_json::json;
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::launch::{self, Daemon, History};
use crate::sandbox;

pub(crate) const ERRORS_FOR: SignedDuration = SignedDuration::from_mins(40);
pub(crate) const SILENCED_FOR: SignedDuration = SignedDuration::from_hours(4);
const DAY_SECONDS: i64 = 86_400;
const GB: f64 = 1e9;

const RULES: &str = r#"
groups:
- name: all
  rules:
  - {alert: TargetDown, expr: up == 0, labels: {severity: critical}}
  - {alert: DiskLow, expr: node_filesystem_avail_bytes / node_filesystem_size_bytes < 0.15, labels: {severity: warning}}
  - alert: HighErrorRate
    expr: sum by (instance) (rate(http_requests_total{code=~"5.."}[5m])) / sum by (instance) (rate(http_requests_total[5m])) > 0.05
    labels: {severity: critical}
  - alert: HighCPU
    expr: 100 - 100 * avg by (instance) (rate(node_cpu_seconds_total{mode="idle"}[5m])) > 90
    for: 2h
"#;

/// Every series with its value, `after` seconds after the set-up.
fn samples(after: i64) -> Vec<(String, f64)> {
    let (hours, age) = (after as f64 / 3600.0, (after + DAY_SECONDS) as f64);
    let troubled = (after + ERRORS_FOR.as_secs()).max(0) as f64;
    let mut all = Vec::new();
    let mut add = |metric: &str, host: &str, labels: &str, value: f64| {
        all.push((format!(r#"{metric}{{job="world",instance="{host}"{labels}}}"#), value));
    };
    for (host, mount, size, free, inodes) in [
        ("db-1", "/var/lib/postgresql", 100.0, (10.0 - 2.0 * hours).min(22.0), None),
        ("web-1", "/", 50.0, 30.0, Some(800_000.0)),
        ("web-2", "/", 50.0, 30.0, Some(10_000.0)),
    ] {
        let disk = format!(r#",device="/dev/sda1",fstype="ext4",mountpoint="{mount}""#);
        let bytes = [("size_bytes", size * GB), ("avail_bytes", free * GB), ("free_bytes", free * GB)];
        let inodes = inodes.into_iter().flat_map(|free| [("files", 1e6), ("files_free", free)]);
        for (figure, value) in bytes.into_iter().chain(inodes) {
            add(&format!("node_filesystem_{figure}"), host, &disk, value.round());
        }
        let busy = 0.2 * age + if host == "web-1" { 0.75 * troubled } else { 0.0 };
        for (mode, seconds) in [("user", busy), ("idle", age - busy)] {
            for cpu in 0..2 {
                add("node_cpu_seconds_total", host, &format!(r#",cpu="{cpu}",mode="{mode}""#), seconds);
            }
        }
        let available = if host == "web-2" { 1.0 - 0.25 * hours } else { 6.0 };
        add("node_memory_MemTotal_bytes", host, "", 8.0 * GB);
        add("node_memory_MemAvailable_bytes", host, "", (available * GB).round());
    }
    let failed = 0.5 * age + 19.5 * troubled;
    add("http_requests_total", "web-1", r#",code="500""#, failed);
    add("http_requests_total", "web-1", r#",code="200""#, 100.0 * age - failed);
    all
}

fn last_day(set_up_at: i64) -> History {
    let minutes: Vec<_> = (-DAY_SECONDS..=0).step_by(60).map(|after| (set_up_at + after, samples(after))).collect();
    let mut history = History::default();
    for (index, (series, _)) in samples(0).iter().enumerate() {
        history.add(series, minutes.iter().map(|(time, samples)| (*time, samples[index].1)));
    }
    history
}

/// Each sample has its own time, so that a slow scrape does not bend a rate.
async fn exporter(set_up_at: i64) -> MockServer {
    let scrape = move |_: &Request| {
        let now = Timestamp::now().as_second();
        let lines = samples(now - set_up_at).into_iter().map(|(series, value)| format!("{series} {value} {now}000\n"));
        ResponseTemplate::new(200).set_body_raw(lines.collect::<Vec<_>>().concat(), "text/plain; version=0.0.4")
    };
    let server = MockServer::builder().start().await;
    Mock::given(path("/metrics")).respond_with(scrape).mount(&server).await;
    server
}

pub(crate) struct Incident {
    pub set_up_at: Timestamp,
    pub prometheus: Daemon,
    pub alertmanager: Daemon,
    _targets: (MockServer, Daemon, Sandbox),
}

impl Incident {
    pub(crate) async fn start() -> Self {
        let now = Timestamp::now().as_second();
        let set_up_at = Timestamp::from_second(now).unwrap();
        // Without the test machine's CPU and disks, which could set off the rules.
        let (world, node, closed) = (exporter(now).await, launch::node_exporter(&["meminfo", "uname"], ""), sandbox());
        let mut alertmanager = launch::alertmanager("");
        let silence = json!({
            "matchers": [{"name": "alertname", "value": "DiskLow", "isRegex": false}],
            "createdBy": "marta", "comment": "resizing volume",
            "startsAt": set_up_at.to_string(), "endsAt": (set_up_at + SILENCED_FOR).to_string(),
        });
        alertmanager.post("/api/v2/silences", &silence.to_string());

        let job = |name: &str, address: &str, instance: &str| {
            let target = json!({"targets": [address.replace("http://", "")], "labels": {"instance": instance}});
            json!({"job_name": name, "honor_labels": true, "static_configs": [target]})
        };
        let config = json!({
            "global": {"scrape_interval": "5s", "evaluation_interval": "1s"},
            "rule_files": ["rules.yml"],
            "alerting": {"alertmanagers": [{"static_configs": [{"targets": [alertmanager.address()]}]}]},
            "scrape_configs": [
                job("prometheus", launch::OWN_ADDRESS, "prometheus"),
                job("node", &node.url(), "local"),
                job("billing", &closed.dead_url(), "billing-1"),
                job("world", &world.uri(), "world"),
            ],
        });
        let mut prometheus = launch::prometheus_with_rules(&config.to_string(), RULES, &last_day(now));
        // A second back, since a question's period ends on a whole second.
        prometheus.wait_for("/api/v1/query?query=sum(up%20offset%201s)", |reply| reply.contains(r#""3"]"#));
        prometheus.wait_for("/api/v1/alerts", |alerts| alerts.contains("HighCPU"));
        let firing = ["TargetDown", "DiskLow", "HighErrorRate"];
        alertmanager.wait_for("/api/v2/alerts", |alerts| firing.iter().all(|name| alerts.contains(name)));
        Self { set_up_at, prometheus, alertmanager, _targets: (world, node, closed) }
    }
}
