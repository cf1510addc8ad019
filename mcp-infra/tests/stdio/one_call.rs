//! Kinds of question that must need neither a second call nor arithmetic.

use mcp_common::testing::{Era, Sandbox, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param_contains};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::alerts::{START, serving};
use crate::sandbox;

const END: i64 = 1_769_828_400;

fn success(data: impl Into<Value>) -> Value {
    json!({"status": "success", "data": data.into()})
}

async fn ask(sandbox: &Sandbox, tool: &str, arguments: Value) -> Value {
    sandbox.start(Era::Stateless).await.answer(tool, arguments).await
}

/// 18 hours up to `END` in steps of 12 minutes. `value` is given the minutes from `END`, which are negative.
fn series(labels: &Value, value: impl Fn(f64) -> f64) -> Value {
    let point = |minute: i32| json!([END + i64::from(minute) * 60, value(minute.into()).to_string()]);
    json!({"metric": labels, "values": (-1080..=0).step_by(12).map(point).collect::<Value>()})
}

async fn over_time(all: &[Value], tool: &str, arguments: Value) -> Value {
    let store = MockServer::start().await;
    let matrix = |all: &[Value]| {
        ResponseTemplate::new(200).set_body_json(success(json!({"resultType": "matrix", "result": all})))
    };
    Mock::given(query_param_contains("query", "count by")).respond_with(matrix(&[])).mount(&store).await;
    Mock::given(path("/api/v1/query_range")).respond_with(matrix(all)).mount(&store).await;
    ask(&sandbox().env("PROMETHEUS_URL", store.uri()), tool, arguments).await
}

#[tokio::test]
async fn a_steady_trend_has_its_pace_and_a_step_or_a_drift_is_none() {
    let all = [
        series(&json!({"host": "leaks"}), |minute| 90.0 + minute / 20.0),
        series(&json!({"host": "stepped"}), |minute| if minute < -540.0 { 1.0 } else { 500.0 }),
        series(&json!({"host": "drifts"}), |minute| 9000.0 + minute / 5.0),
    ];
    let arguments = json!({"query": "used", "start": END - 64_800, "end": END, "step": "12m"});
    let answer = over_time(&all, "query_prometheus", arguments).await;
    assert_mentions(answer["summary"].clone(), &["'leaks'} rose steadily, by 3 an hour; no other has"]);
}

#[tokio::test]
async fn errors_are_a_share_of_requests_with_their_onset_and_what_held_still() {
    let failed = |minute: f64| 60.0 * ((minute + 1100.0) + 9.0 * (minute + 40.0).max(0.0));
    let all = [
        series(&json!({"__name__": "hits_total", "status": "503"}), failed),
        series(&json!({"__name__": "node_memory_free"}), |_| 7.0),
        series(&json!({"__name__": "hits_total", "status": "200"}), |minute| {
            3000.0 * (minute + 1100.0) - failed(minute)
        }),
    ];
    let period = json!({"since": END - 21_600, "until": END});
    let answer = over_time(&all, "find_anomalies", period.clone()).await;
    assert_mentions(answer["summary"].clone(), &["5xx went from 2% to 20% of requests", "stayed at about 50/s"]);
    assert_eq!(rows(&answer["anomalies"])[0]["began"], "2026-01-31T02:20:00Z");
    assert_mentions(answer["notes"].clone(), &["Unchanged in level or trend: node_memory_*."]);
    let errors_alone = over_time(&all[..1], "find_anomalies", period).await;
    assert!(!errors_alone.to_string().contains("of requests"), "{errors_alone}");
}

#[tokio::test]
async fn a_search_for_a_metric_gives_its_labels() {
    let store = serving(&[
        ("/api/v1/label/__name__/values", success(["hits_total", "up"])),
        ("/api/v1/labels", success(["__name__", "code"])),
        ("/api/v1/label/code/values", success(["200", "500"])),
    ])
    .await;
    let found = ask(&sandbox().env("PROMETHEUS_URL", store.uri()), "explore_metrics", json!({"query": "hits"})).await;
    assert_eq!(found["labels"]["rows"], json!([["code", 2, "200, 500"]]));
}

#[tokio::test]
async fn loki_lists_its_labels_and_their_values() {
    let loki = serving(&[
        ("/loki/api/v1/labels", success(["__stream_shard__", "app", "token"])),
        ("/loki/api/v1/label/app/values", success(["api", "web"])),
        ("/loki/api/v1/label/token/values", success(["hunter2"])),
    ])
    .await;
    let sandbox = sandbox().env("LOKI_URL", loki.uri());
    for (arguments, values) in [
        (json!({"loki": true}), json!(["app", "token"])),
        (json!({"loki": true, "label": "app", "query": "we"}), json!(["web"])),
        (json!({"loki": true, "label": "token"}), json!(["***"])),
    ] {
        assert_eq!(ask(&sandbox, "explore_metrics", arguments).await["values"], values);
    }
}

#[tokio::test]
async fn a_panels_queries_are_shown_without_a_data_source() {
    let panel = json!({"id": 1, "title": "Up", "targets": [{"refId": "A", "expr": "up{job=\"$job\"}", "hide": true}]});
    let dashboard = json!({"dashboard": {"title": "Shop", "panels": [panel]}});
    let grafana = serving(&[("/api/dashboards/uid/shop", dashboard)]).await;
    let arguments = json!({"uid": "shop", "panel": "up", "as_written": true});
    let answer = ask(&sandbox().env("GRAFANA_URL", grafana.uri()), "read_dashboard", arguments).await;
    assert_eq!(answer["written"]["rows"], json!([["A", "up{job=\"$job\"}", true]]));
}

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
async fn a_hosts_health_takes_three_requests() {
    let store = filling_disk().await;
    let health = ask(&sandbox().env("PROMETHEUS_URL", store.uri()), "get_server_health", json!({"host": "db-1"})).await;
    assert_mentions(health["summary"].clone(), &["/data", "due to fill in 5.0 hours at 3.6 KiB an hour"]);
    assert_eq!(store.received_requests().await.unwrap().len(), 3);
}

#[tokio::test]
async fn several_containers_are_asked_about_together() {
    let listed = ["api", "db", "web"].map(|name| json!({"Id": name, "Names": [name], "Image": "x", "State": "exited"}));
    let details = |is_oom: bool| {
        json!({"Created": START, "RestartCount": 0, "Config": {"Env": null}, "HostConfig": {"LogConfig": {"Type": "none"}},
            "State": {"Status": "exited", "ExitCode": 137, "OOMKilled": is_oom, "StartedAt": START, "FinishedAt": START}})
    };
    let engine = serving(&[
        ("/version", json!({"Version": "29.0.0", "ApiVersion": "1.47"})),
        ("/v1.47/containers/json", json!(listed)),
        ("/v1.47/containers/api/json", details(true)),
        ("/v1.47/containers/db/json", details(false)),
    ])
    .await;
    for (name, status) in [("api", 200), ("db", 501)] {
        let logs = path(format!("/v1.47/containers/{name}/logs"));
        Mock::given(logs).respond_with(ResponseTemplate::new(status)).mount(&engine).await;
    }
    let sandbox = sandbox().env("DOCKER_HOST", engine.uri());
    let both = rows(&ask(&sandbox, "list_docker_containers", json!({"name": "api, db"})).await["containers"]);
    assert_eq!(both.len(), 2);
    assert_mentions(both[0]["stopped"].clone(), &["lack of memory"]);
    assert_mentions(both[1]["stopped"].clone(), &["no OOM kill recorded"]);
    let logs = ask(&sandbox, "get_logs", json!({"container": "db,api,db"})).await;
    assert_mentions(logs, &["containers api and db in", "logs of db, whose log driver"]);
    let notes = ask(&sandbox, "get_logs", json!({"container": "api,db,web"})).await["notes"].take();
    assert_mentions(notes, &["Could not read db: ", "Could not read web: "]);
}
