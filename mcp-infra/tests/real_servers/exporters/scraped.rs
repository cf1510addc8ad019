//! Faults planted among healthy hosts, in a Prometheus that has only just begun to scrape them.

use jiff::Timestamp;
use mcp_common::testing::{assert_mentions, rows};
use serde_json::json;
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::{assert_findings, connect, diagnose};
use crate::launch::{self, Daemon, History};

/// Each file in `planted`, and the finding that it gives.
const PLANTED: [(&str, &str); 9] = [
    ("zfs-degraded", "critical | pool tank | degraded"),
    ("root-read-only", "critical | disk / | read-only (ext4)"),
    ("raid-inactive", "critical | RAID md0 | inactive, with 1 failed disk"),
    ("unit-failed", "warning | unit pgbackrest.service | failed"),
    ("smart-failed", "critical | drive sdb | fails its SMART check"),
    ("probe-down", "critical | probe of probe-down | HTTP 502"),
    ("windows-disk", "critical | disk C: | 100% full (512 MiB free)"),
    ("postgres-down", "critical | PostgreSQL at postgres-down | its exporter answers"),
    ("pod-crash-loop", "critical | pod media/tv-0 | CrashLoopBackOff"),
];

/// A target's name and what it serves.
fn planted(file: &str, name: &str) -> (String, String) {
    let file = format!("{}/tests/real_servers/exporters/planted/{file}.prom", env!("CARGO_MANIFEST_DIR"));
    (name.to_owned(), std::fs::read_to_string(file).unwrap().replace(r#"nodename="h""#, &format!("nodename={name:?}")))
}

/// Twenty ZFS hosts whose memory is nearly all cache, and a job that no rule knows.
fn healthy() -> Vec<(String, String)> {
    let hosts = (0..20).map(|number| planted("zfs-arc", &format!("healthy-{number}")));
    hosts.chain([("shop".to_owned(), "orders_total 3\n".to_owned())]).collect()
}

/// Each target is a job of its own.
async fn scraping(targets: &[(String, String)]) -> (MockServer, Daemon) {
    let (exporters, mut jobs) = (MockServer::builder().start().await, Vec::new());
    for (name, text) in targets {
        let reply = ResponseTemplate::new(200).set_body_raw(text.clone(), "text/plain; version=0.0.4");
        Mock::given(path(format!("/{name}"))).respond_with(reply).mount(&exporters).await;
        let target = json!({"targets": [exporters.address()], "labels": {"instance": name}});
        jobs.push(json!({"job_name": name, "metrics_path": format!("/{name}"), "static_configs": [target]}));
    }
    let config = json!({"global": {"scrape_interval": "5s"}, "scrape_configs": jobs});
    let mut store = launch::prometheus(&config.to_string(), &History::default());
    store.wait_for("/api/v1/query?query=sum(up)", |reply| reply.contains(&format!(",\"{}\"]", targets.len())));
    (exporters, store)
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn every_planted_fault_is_named_at_once_and_nothing_healthy_is_blamed() {
    let expiry =
        format!("probe_success 1\nprobe_ssl_earliest_cert_expiry {}\n", Timestamp::now().as_second() + 176_400);
    let mut targets = healthy();
    targets.extend(PLANTED.map(|(name, _)| planted(name, name)));
    targets.push(("certificate".to_owned(), expiry));
    let (_exporters, store) = scraping(&targets).await;
    let answer = connect(&store).await.answer("diagnose", json!({})).await;
    println!("{answer}");
    let expected = [&PLANTED[..], &[("certificate", "warning | probe of certificate | expires in 2d")]].concat();
    assert_findings(rows(&answer["findings"]), &expected);
    assert_mentions(answer["summary"].clone(), &["10 problems", "HTTP 502", "read-only (ext4)", "100% full"]);
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn with_none_planted_it_is_ok_and_says_which_jobs_are_only_known_to_be_up() {
    let (_exporters, store) = scraping(&healthy()).await;
    let (answer, findings) = diagnose(&mut connect(&store).await, json!({})).await;
    println!("{answer}");
    assert_eq!((&answer["verdict"], findings.len()), (&json!("ok"), 0), "{answer}");
    assert_mentions(answer["summary"].clone(), &["For job shop, only being up was checked."]);
    assert_mentions(answer["not_checked"].clone(), &["only known to be up: job shop"]);
}
