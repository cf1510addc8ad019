//! Names such as `http.requests`, which each store wants written its own way.

use mcp_common::testing::{Era, assert_mentions};
use serde_json::json;
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::mocks::{END, ask, serving, success};
use crate::sandbox;

#[tokio::test]
async fn a_bare_name_is_quoted_for_prometheus_3_and_explained_if_that_fails_too() {
    let store = MockServer::builder().start().await;
    let series = json!({"metric": {"__name__": "http.requests"}, "value": [END, "4321"]});
    let found = ResponseTemplate::new(200).set_body_json(success(json!({"resultType": "vector", "result": [series]})));
    let refusal =
        json!({"status": "error", "errorType": "bad_data", "error": "1:5: parse error: unexpected character: '.'"});
    Mock::given(query_param("query", "sum({'http.requests'})")).respond_with(found).mount(&store).await;
    Mock::given(path("/api/v1/query"))
        .respond_with(ResponseTemplate::new(400).set_body_json(refusal))
        .mount(&store)
        .await;
    let mut session = sandbox().env("PROMETHEUS_URL", store.uri()).start(Era::Stateless).await;
    assert_mentions(session.answer("query_prometheus", json!({"query": "sum(http.requests)"})).await, &["4321"]);
    assert_mentions(session.error("query_prometheus", json!({"query": "a.b"})).await, &["parse error", "and quotes"]);
}

#[tokio::test]
async fn thanos_is_asked_for_a_label_by_its_plain_name() {
    let store = serving(&[
        ("/api/v1/label/U__service_2e_name/values", success(json!([]))),
        ("/api/v1/label/service.name/values", success(["checkout"])),
        ("/api/v1/labels", success(["service.name"])),
        ("/api/v1/query", success(json!({"resultType": "vector", "result": []}))),
    ])
    .await;
    let sandbox = sandbox().env("PROMETHEUS_URL", store.uri());
    assert_mentions(ask(&sandbox, "explore_metrics", json!({"label": "service.name"})).await, &["checkout"]);
}
