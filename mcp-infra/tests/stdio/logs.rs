//! `get_logs logql=`, against a mock Loki.

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::sandbox;

/// Asks a Loki that answers only to `expected_query`.
async fn ask(arguments: Value, expected_query: &str, kind: &str, result: Value) -> Value {
    let loki = MockServer::start().await;
    let reply = json!({"status": "success", "data": {"resultType": kind, "result": result}});
    Mock::given(path("/loki/api/v1/query_range"))
        .and(query_param("query", expected_query))
        .respond_with(ResponseTemplate::new(200).set_body_json(reply))
        .mount(&loki)
        .await;
    let sandbox = sandbox().config(format!("[loki]\nurl = '{}'", loki.uri()));
    sandbox.start(Era::Stateless).await.answer("get_logs", arguments).await
}

fn stream(app: &str, oldest_first: impl IntoIterator<Item = impl Into<String>>) -> Value {
    let entry =
        |(n, line): (u64, _)| json!([(1_769_828_400_000_000_000 + n * 1000).to_string(), Into::<String>::into(line)]);
    let mut values: Vec<_> = (0..).zip(oldest_first).map(entry).collect();
    values.reverse();
    json!({"stream": {"app": app}, "values": values})
}

#[tokio::test]
async fn interleaved_streams_keep_their_traces_and_a_full_reply_is_called_incomplete() {
    let trace = ["ERROR save", "\tat a.B.c(B.java:1)", "Caused by: a.IOException: token=abc refused"];
    let streams = json!([stream("api", trace), stream("web", (0..4997).map(|n| format!("served page {n}")))]);
    let logs = ask(json!({"logql": "{job=\"a\"}"}), "{job=\"a\"}", "streams", streams).await;
    let patterns = rows(&logs["patterns"]);
    assert_eq!(patterns[0]["example"], "ERROR save\nCaused by: a.IOException: token=*** refused\nat a.B.c(B.java:1)");
    assert_eq!((&patterns[0]["source"], &patterns[1]["count"]), (&json!("api"), &json!(4997)));
    assert_mentions(logs, &["Read 5000 lines", "Not everything was read", "newest 5000 lines"]);
}

#[tokio::test]
async fn the_text_to_find_goes_to_loki_as_text() {
    let arguments = json!({"logql": "{job=\"a\"}", "contains": "a.b\"", "raw": true});
    let expected = format!("{{job=\"a\"}}\n{}", r#"|~ "(?i)a\\.b\"""#);
    let logs = ask(arguments, &expected, "streams", json!([stream("api", ["1 A.B\"", "2 a.b\""])])).await;
    assert_eq!(rows(&logs["lines"]).iter().map(|line| &line["text"]).collect::<Vec<_>>(), ["2 a.b\"", "1 A.B\""]);
}

#[tokio::test]
async fn a_metric_query_gives_its_series() {
    let query = "count_over_time({job=\"a\"}[1m])";
    let series = json!([{"metric": {"app": "api"}, "values": [[1_769_828_400, "12345"], [1_769_828_460, "2"]]}]);
    let logs = ask(json!({"logql": query}), query, "matrix", series).await;
    assert_mentions(logs["summary"].clone(), &["1 series", "api", "12345 at 2026-01-31T03:00:00Z"]);
}

#[tokio::test]
async fn two_sources_are_refused() {
    let sandbox = sandbox();
    let refusal = sandbox.start(Era::Stateless).await.error("get_logs", json!({"container": "a", "unit": "b"})).await;
    assert_mentions(refusal, &["only one of `container` and `unit`"]);
}
