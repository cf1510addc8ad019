//! Mock services that the tests of several subjects use.

use mcp_common::testing::{Era, Sandbox};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param_contains};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::sandbox;

pub(crate) const START: &str = "2020-01-01T00:00:00Z";
pub(crate) const END: i64 = 1_769_828_400;

pub(crate) async fn serving(replies: &[(&str, Value)]) -> MockServer {
    let server = MockServer::builder().start().await;
    for (route, body) in replies {
        Mock::given(path(*route)).respond_with(ResponseTemplate::new(200).set_body_json(body)).mount(&server).await;
    }
    server
}

pub(crate) fn success(data: impl Into<Value>) -> Value {
    json!({"status": "success", "data": data.into()})
}

pub(crate) async fn ask(sandbox: &Sandbox, tool: &str, arguments: Value) -> Value {
    sandbox.start(Era::Stateless).await.answer(tool, arguments).await
}

/// 18 hours up to `END` in steps of 12 minutes. `value` is given the minutes from `END`, which are negative.
pub(crate) fn series(labels: &Value, value: impl Fn(f64) -> f64) -> Value {
    let point = |minute: i32| json!([END + i64::from(minute) * 60, value(minute.into()).to_string()]);
    json!({"metric": labels, "values": (-1080..=0).step_by(12).map(point).collect::<Value>()})
}

/// Asks a Prometheus whose every range holds these series.
pub(crate) async fn over_time(all: &[Value], tool: &str, arguments: Value) -> Value {
    let store = MockServer::builder().start().await;
    let matrix = |all: &[Value]| {
        ResponseTemplate::new(200).set_body_json(success(json!({"resultType": "matrix", "result": all})))
    };
    Mock::given(query_param_contains("query", "count by")).respond_with(matrix(&[])).mount(&store).await;
    Mock::given(path("/api/v1/query_range")).respond_with(matrix(all)).mount(&store).await;
    ask(&sandbox().env("PROMETHEUS_URL", store.uri()), tool, arguments).await
}
