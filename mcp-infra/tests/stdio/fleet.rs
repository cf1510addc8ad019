//! Hosts that are read from their node_exporter series.

use mcp_common::testing::{Era, assert_mentions};
use serde_json::json;
use wiremock::MockServer;

use crate::mocks::{END, START, ask, serving, success};
use crate::sandbox;

/// A disk that began to fill six hours ago, and an alert about it that is silenced.
async fn filling_disk() -> MockServer {
    let part = |(name, value): (&str, &str)| {
        let labels = json!({"mcp_part": name, "instance": "db-1", "mountpoint": "/data"});
        json!({"metric": labels, "value": [END, value]})
    };
    let parts = [
        ("disk", "1"),
        ("suspect", "1"),
        ("size_bytes", "1024000"),
        ("avail_bytes", "18432"),
        ("last_hour", "1.024"),
        ("five_hours_before", "1.024"),
        ("last_day", "0.256"),
    ];
    let alert = json!({"labels": {"alertname": "DiskFull", "instance": "db-1", "mountpoint": "/data"}, "annotations": {},
        "startsAt": START, "fingerprint": "0", "status": {"state": "suppressed", "silencedBy": ["s"], "inhibitedBy": []}});
    let silence = json!({"id": "s", "status": {"state": "active"}, "endsAt": "2100-01-01T00:00:00Z",
        "createdBy": "ops", "comment": "resizing", "matchers": []});
    serving(&[
        ("/api/v1/query", success(json!({"resultType": "vector", "result": parts.map(part)}))),
        ("/api/v1/label/instance/values", success(["db-1"])),
        ("/api/v1/label/__name__/values", success(["node_filesystem_avail_bytes"])),
        ("/api/v2/alerts", json!([alert])),
        ("/api/v2/silences", json!([silence])),
    ])
    .await
}

#[tokio::test]
async fn a_problem_says_that_its_alert_is_silenced() {
    let store = filling_disk().await;
    let config = "[host]\nenabled = false\n[docker]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 40";
    let sandbox = sandbox().config(config).env("PROMETHEUS_URL", store.uri()).env("ALERTMANAGER_URL", store.uri());
    let findings = ask(&sandbox, "diagnose", json!({})).await["findings"].take();
    assert_mentions(findings, &["an hour; alert DiskFull is silenced by ops"]);
}

#[tokio::test]
async fn a_hosts_health_takes_five_requests() {
    let store = filling_disk().await;
    let health = ask(&sandbox().env("PROMETHEUS_URL", store.uri()), "get_server_health", json!({"host": "db-1"})).await;
    assert_mentions(health["summary"].clone(), &["/data", "due to fill in 5.0 hours at 3.6 KiB an hour"]);
    assert_eq!(store.received_requests().await.unwrap().len(), 5);
}

#[tokio::test]
async fn a_partial_answer_is_a_failure_whichever_warning_says_so() {
    let mut partial = success(json!({"resultType": "vector", "result": []}));
    partial["warnings"] = json!(["PromQL warning: a mix of histograms and floats", "store eu is down"]);
    let store = serving(&[("/api/v1/query", partial), ("/api/v1/label/instance/values", success(["db-1"]))]).await;
    let mut session = sandbox().env("PROMETHEUS_URL", store.uri()).start(Era::Stateless).await;
    let refusal = session.error("get_server_health", json!({"host": "db-1"})).await;
    assert_mentions(refusal, &["partial answer: store eu is down"]);
}
