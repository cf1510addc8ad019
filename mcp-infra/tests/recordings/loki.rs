use std::fs;

use mcp_common::testing::{Era, recordings, rows};
use serde_json::{Value, json};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::sandbox;

/// Several replies were recorded for one path, so each test serves the one that it wants.
async fn serve(server: &MockServer, at: &str, file: &str) {
    let reply = ResponseTemplate::new(200).set_body_bytes(fs::read(recordings().join("loki").join(file)).unwrap());
    Mock::given(path(at)).respond_with(reply).mount(server).await;
}

async fn logs(file: &str, arguments: Value) -> Value {
    let loki = MockServer::builder().start().await;
    serve(&loki, "/loki/api/v1/query_range", file).await;
    sandbox().env("LOKI_URL", loki.uri()).start(Era::Stateless).await.answer("get_logs", arguments).await
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn streams_are_merged_newest_first_with_equal_lines_and_with_metadata() {
    for (file, count, newest) in [
        ("streams-escapes.json", 6, "2022-02-16T16:50:47.027Z"),
        ("streams-categorized.json", 3, "2024-01-10T14:01:36.244Z"),
    ] {
        let lines = rows(&logs(file, json!({"logql": "{location=~\".+\"}", "raw": true})).await["lines"]);
        assert_eq!((lines.len(), lines[0]["time"].as_str()), (count, Some(newest)), "{file}");
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn the_times_of_a_metric_query_are_seconds() {
    let top = &rows(&logs("matrix.json", json!({"logql": "rate({location=~\".+\"}[1m])"})).await["series"])[0];
    assert_eq!(json!([top["max"], top["peak_at"]]), json!([0.8, "2021-12-10T08:36:36Z"]));
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn an_instant_panel_is_run_through_grafana() {
    let target = json!({"refId": "A", "expr": "count_over_time({location=~\".+\"}[$__auto])", "queryType": "instant"});
    let dashboard =
        json!({"dashboard": {"title": "Logs", "panels": [{"id": 1, "title": "Lines", "targets": [target]}]}});
    let sources = json!([{"uid": "logs", "name": "Logs", "type": "loki"}]);
    let grafana = MockServer::builder().start().await;
    for (at, body) in [("/api/dashboards/uid/logs", dashboard), ("/api/datasources", sources)] {
        Mock::given(path(at)).respond_with(ResponseTemplate::new(200).set_body_json(body)).mount(&grafana).await;
    }
    serve(&grafana, "/api/datasources/proxy/uid/logs/loki/api/v1/query", "vector.json").await;
    let mut session = sandbox().env("GRAFANA_URL", grafana.uri()).start(Era::Stateless).await;
    let answer = session.answer("read_dashboard", json!({"uid": "logs", "panel": 1})).await;
    let values: Vec<_> = rows(&answer["queries"][0]["values"]).iter().map(|row| row["value"].clone()).collect();
    assert_eq!(values, [47, 23]);
}
