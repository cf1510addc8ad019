//! Prometheus, Alertmanager, Loki, Grafana, Docker and Kubernetes, under the table of faults.

use mcp_common::Data;
use mcp_common::testing::{Era, Fault, Mocked, Probe, Sandbox, assert_mentions, check_faults};
use serde_json::{Value, json};
use wiremock::matchers::{path_regex, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::kubernetes::cluster;

const START: &str = "2025-01-01T00:00:00Z";

fn success(data: impl Into<Value>) -> Value {
    json!({"status": "success", "data": data.into()})
}

fn result(kind: &str, result: impl Into<Value>) -> Value {
    success(json!({"resultType": kind, "result": result.into()}))
}

fn rules(state: &str) -> Value {
    let rule = json!({"name": "Slow", "type": "alerting", "health": "ok", "query": "up", "state": state});
    success(json!({"groups": [{"name": "shop", "rules": [rule]}]}))
}

async fn serving(replies: &[(&str, Value)]) -> MockServer {
    let mock = MockServer::builder().start().await;
    for (ending, body) in replies {
        let reply = ResponseTemplate::new(200).set_body_json(body);
        Mock::given(path_regex(format!("{ending}$"))).respond_with(reply).mount(&mock).await;
    }
    mock
}

/// All five services in one, with nothing wrong.
async fn healthy() -> MockServer {
    let labels = json!({"job": "api", "instance": "web:80"});
    let heartbeat = json!({"labels": {"alertname": "Watchdog", "severity": "none"}, "startsAt": START, "fingerprint": "0", "status": {}});
    let stream = json!({"stream": {"job": "api"}, "values": [["1769828400000000000", "served a page"]]});
    let state = |status| json!({"Status": status, "ExitCode": 0, "StartedAt": START, "Health": {"Status": "healthy"}});
    let details =
        |status| json!({"Created": START, "RestartCount": 0, "Config": {}, "HostConfig": {}, "State": state(status)});
    let container = |name, state| json!({"Id": name, "Names": [name], "Image": "nginx", "State": state});
    let cpu = |nanoseconds: u64| json!({"cpu_usage": {"total_usage": nanoseconds}});
    let usage = json!({"read": "2025-01-01T00:00:01Z", "preread": START, "cpu_stats": cpu(370_000_000),
        "precpu_stats": cpu(0), "memory_stats": {"usage": 1 << 20}});
    let mock = serving(&[
        ("/loki/api/v1/query_range", result("streams", [stream])),
        ("/api/v1/query", result("vector", json!([]))),
        ("/api/v1/query_range", result("matrix", json!([]))),
        ("/api/v1/targets", success(json!({"activeTargets": [{"labels": labels, "health": "up"}]}))),
        ("/api/v1/label/__name__/values", success(["visitors"])),
        ("/values", success(json!([]))),
        ("/api/v1/series", success(json!([]))),
        ("/api/v1/metadata", success(json!({}))),
        ("/api/v1/rules", rules("inactive")),
        ("/api/v2/alerts", json!([heartbeat])),
        ("/api/v2/silences", json!([])),
        ("/api/datasources", json!([{"uid": "prom", "name": "Metrics", "type": "prometheus"}])),
        ("/api/search", json!([{"uid": "shop", "title": "Web Shop", "type": "dash-db"}])),
        ("/api/dashboards/uid/shop", json!({"dashboard": {"title": "Web Shop", "panels": []}})),
        ("/version", json!({"Version": "29.0.0", "ApiVersion": "1.52"})),
        ("/containers/json", json!([container("web", "running"), container("backup", "exited")])),
        ("/containers/web/json", details("running")),
        ("/containers/backup/json", details("exited")),
        ("/containers/web/stats", usage),
    ])
    .await;
    let visitors = result("vector", [json!({"metric": labels, "value": [1, "4321"]})]);
    let log = b"\x01\0\0\0\0\0\0\x2d2026-01-31T03:12:00.000000000Z served a page\n";
    for mounted in [
        Mock::given(query_param("query", "visitors")).respond_with(ResponseTemplate::new(200).set_body_json(visitors)),
        Mock::given(path_regex("/logs$")).respond_with(ResponseTemplate::new(200).set_body_bytes(*log)),
        Mock::given(path_regex("/events$")).respond_with(ResponseTemplate::new(200)),
    ] {
        mounted.with_priority(1).mount(&mock).await;
    }
    mock
}

/// Only the service under test can sway a verdict.
fn sandbox(has_docker: bool, timeout_seconds: u64) -> Sandbox {
    crate::sandbox()
        .env("MCP_SERVERS_HOST_ENABLED", "false")
        .env("MCP_SERVERS_DOCKER_ENABLED", has_docker.to_string())
        .env("MCP_SERVERS_DIAGNOSE_SOURCE_TIMEOUT_SECONDS", timeout_seconds.to_string())
}

fn diagnose(service: &Mocked, path: &'static str) -> Probe {
    service.asked("diagnose", json!({}), path, "OK: no problem found").admitting("Unknown, not an all-clear")
}

#[tokio::test(flavor = "multi_thread")]
async fn every_fault_of_a_service_is_reported_and_is_no_all_clear() {
    let mock = healthy().await;
    let prometheus = Mocked::new("Prometheus", "prometheus", mock.uri());
    let alertmanager = Mocked::new("Alertmanager", "alertmanager", mock.uri());
    let loki = Mocked::new("Loki", "loki", mock.uri());
    let grafana = Mocked::new("Grafana", "grafana", mock.uri());

    let visitors = |service: &Mocked| service.asked("query_prometheus", json!({"query": "visitors"}), "/query", "4321");
    let probes = [
        visitors(&prometheus).under_every_fault().needing(&["status", "data", "resultType", "result", "value"]),
        prometheus.asked("explore_metrics", json!({"query": "visitors"}), "/values", "visitors").needing(&["data"]),
        prometheus.asked("list_scrape_targets", json!({}), "/targets", "1 up").needing(&["activeTargets", "health"]),
        // With a 501 a store says that it has no such API, and its ALERTS series is read instead.
        diagnose(&prometheus, "/rules")
            .under_every_fault()
            .except(&[Fault::Status(501)])
            .needing(&["groups", "rules", "type"]),
        diagnose(&prometheus, "/query").needing(&["result"]),
        alertmanager.asked("list_alerts", json!({}), "/alerts", "Watchdog").under_every_fault().needing(&["labels"]),
        diagnose(&alertmanager, "/alerts").under_every_fault().needing(&["labels", "status"]),
        loki.asked("get_logs", json!({"logql": "{job=\"api\"}"}), "/query_range", "served a page")
            .under_every_fault()
            .needing(&["status", "data", "result", "values"]),
        grafana.asked("search_dashboards", json!({}), "/search", "Web Shop").under_every_fault().needing(&["type"]),
        grafana.asked("read_dashboard", json!({"uid": "shop"}), "/uid/shop", "Web Shop").needing(&["dashboard"]),
        visitors(&grafana).needing(&["result"]),
        diagnose(&grafana, "/datasources").needing(&["type"]),
        diagnose(&grafana, "/grafana/api/v1/rules").under_every_fault().needing(&["data", "groups", "rules"]),
    ];
    check_faults(|seconds| sandbox(false, seconds), Data::Private, &probes).await;
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn every_fault_of_docker_is_reported_and_is_no_all_clear() {
    let mock = healthy().await;
    let docker = Mocked::new("Docker", "docker", mock.uri());
    let list = |path| docker.asked("list_docker_containers", json!({}), path, "nginx");
    let probes = [
        list("/containers/json").under_every_fault().needing(&["Id", "State"]),
        list("/version").needing(&["ApiVersion"]),
        list("/stats").needing(&["read", "cpu_stats", "memory_stats"]).admitting("could not measure"),
        diagnose(&docker, "/containers/json").under_every_fault().needing(&["State"]),
        diagnose(&docker, "/web/json").needing(&["State", "Status", "RestartCount"]),
        diagnose(&docker, "/backup/json").needing(&["ExitCode"]),
        // An empty log and a 501 are true replies, and a body that is not frames is refused as damaged at its first bytes.
        docker.asked("get_logs", json!({"container": "web"}), "/logs", "served a page").under_every_fault().except(&[
            Fault::Empty,
            Fault::Status(501),
            Fault::WebPage,
            Fault::AnnouncedTooLarge,
            Fault::TooLarge,
            Fault::CompressionBomb,
        ]),
    ];
    check_faults(|seconds| sandbox(true, seconds), Data::Private, &probes).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_fault_of_a_cluster_is_reported_and_is_no_all_clear() {
    fn keys(sandbox: &Sandbox, url: &str, token: &str) -> String {
        cluster::write_kubeconfig(sandbox, &[("home", url)], &json!({"token": token}));
        "enabled = true".to_owned()
    }
    let mock = cluster::healthy().await;
    let kubernetes = Mocked { own_keys: Some(keys), ..Mocked::new("Kubernetes", "kubernetes", mock.uri()) };
    let probes = [
        kubernetes.asked("list_workloads", json!({}), "/pods", "1/1 ready").under_every_fault().needing(&["items"]),
        diagnose(&kubernetes, "/pods").under_every_fault().needing(&["items", "phase", "containerStatuses", "state"]),
        diagnose(&kubernetes, "/nodes").needing(&["items", "status"]),
        diagnose(&kubernetes, "/deployments").needing(&["items", "spec"]),
        // An empty log is a true reply.
        kubernetes
            .asked("get_logs", json!({"workload": "web"}), "/log", "served a page")
            .under_every_fault()
            .except(&[Fault::Empty]),
    ];
    check_faults(|seconds| sandbox(false, seconds), Data::Private, &probes).await;
}

#[tokio::test]
async fn a_firing_rule_whose_alerts_are_left_out_is_no_all_clear() {
    let prometheus = serving(&[("/rules", rules("firing"))]).await;
    let sandbox = sandbox(false, 60).env("PROMETHEUS_URL", prometheus.uri());
    let answer = sandbox.start(Era::Stateless).await.answer("list_alerts", json!({})).await;
    assert_mentions(answer["summary"].clone(), &["1 alert firing", "Slow"]);
}
