use mcp_common::testing::{Era, Session, assert_mentions};
use serde_json::{Value, json};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::mocks::{self, ask, success};
use crate::sandbox;

const EXPLORE: &str = "explore_metrics";

async fn serving(replies: &[(&str, Value)]) -> (MockServer, Session) {
    let mock = MockServer::builder().start().await;
    for (endpoint, data) in replies {
        let reply = ResponseTemplate::new(200).set_body_json(json!({"status": "success", "data": data}));
        Mock::given(path(format!("/api/v1/{endpoint}"))).respond_with(reply).mount(&mock).await;
    }
    let session = sandbox().env("PROMETHEUS_URL", mock.uri()).start(Era::Stateless).await;
    (mock, session)
}

#[tokio::test]
async fn metrics_are_found_by_name_or_help_with_their_types() {
    let metadata = json!({
        "http_seconds": [{"type": "histogram", "help": "Request latency.", "unit": ""}],
        "disk_latency": [{"type": "gauge", "help": "Of the disk.", "unit": ""}],
    });
    let names = json!(["disk_latency", "http_seconds_bucket", "up"]);
    let (_mock, mut session) = serving(&[("label/__name__/values", names), ("metadata", metadata)]).await;

    let found = session.answer(EXPLORE, json!({"query": "Latency"})).await;
    assert_eq!(
        found["metrics"]["rows"],
        json!([["disk_latency", "gauge", "Of the disk."], ["http_seconds_bucket", "histogram", "Request latency."]])
    );
    let misspelt = session.answer(EXPLORE, json!({"query": "disk_latancy"})).await;
    assert_mentions(misspelt, &["None of 3 metrics", "similar", "disk_latency"]);
}

#[tokio::test]
async fn label_values_are_filtered_escaped_and_masked() {
    let (_mock, mut session) = serving(&[
        ("labels", json!(["__name__", "api_token", "http.status_code"])),
        ("label/U__http_2e_status__code/values", json!(["200", "500", "503"])),
        ("label/api_token/values", json!(["hunter2"])),
    ])
    .await;
    let codes = session.answer(EXPLORE, json!({"label": "http.status_code", "query": "50"})).await;
    assert_eq!(codes["values"], json!(["500", "503"]));
    assert_eq!(session.answer(EXPLORE, json!({"label": "api_token"})).await["values"], json!(["***"]));
    assert_mentions(session.answer(EXPLORE, json!({"label": "pod"})).await, &["no label pod", "http.status_code"]);
}

#[tokio::test]
async fn no_data_is_not_taken_for_no_change() {
    let (_mock, mut session) = serving(&[("query_range", json!({"resultType": "matrix", "result": []}))]).await;
    assert_mentions(session.answer("find_anomalies", json!({})).await, &["No series to compare"]);
    assert_mentions(session.error("find_anomalies", json!({"since": "30s"})).await, &["at least 2m"]);
}

#[tokio::test]
async fn a_search_for_a_metric_gives_its_labels() {
    let (_mock, mut session) = serving(&[
        ("label/__name__/values", json!(["hits_total", "up"])),
        ("labels", json!(["__name__", "code"])),
        ("label/code/values", json!(["200", "500"])),
    ])
    .await;
    let found = session.answer(EXPLORE, json!({"query": "hits"})).await;
    assert_eq!(found["labels"]["rows"], json!([["code", 2, "200, 500"]]));
}

#[tokio::test]
async fn loki_lists_its_labels_and_their_values() {
    let loki = mocks::serving(&[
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
