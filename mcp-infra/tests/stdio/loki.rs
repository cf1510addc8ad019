//! `get_logs logql=`, against a mock Loki.

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::mocks::{self, success};
use crate::sandbox;

/// Asks a Loki that answers only to `expected_query`.
async fn ask(arguments: Value, expected_query: &str, kind: &str, result: Value) -> Value {
    let loki = MockServer::builder().start().await;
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

const QUERY: &str = "{app=\"api\"}";

/// A Loki that keeps to `end` and `limit`, unless `refusal` objects to the limit. Three lines share each instant.
async fn ask_for_lines(count: u64, refusal: fn(usize) -> Option<(u16, String)>) -> Result<Value, String> {
    let answer = move |request: &Request| {
        let number = |name| request.url.query_pairs().find(|(key, _)| key == name).unwrap().1.parse::<u64>().unwrap();
        let limit = usize::try_from(number("limit")).unwrap();
        if let Some((status, reason)) = refusal(limit) {
            return ResponseTemplate::new(status).set_body_string(reason);
        }
        let (start, end) = (number("start"), number("end"));
        let text = |n| if n == 0 { "ERROR the oldest".to_owned() } else { format!("served page {n}") };
        let lines = (0..count).rev().map(|n| (start + n / 3, text(n))).filter(|(time, _)| *time < end);
        let values: Vec<_> = lines.take(limit).map(|(time, text)| json!([time.to_string(), text])).collect();
        let result = json!([{"stream": {"app": "api"}, "values": values}]);
        ResponseTemplate::new(200).set_body_json(success(json!({"resultType": "streams", "result": result})))
    };
    let loki = MockServer::builder().start().await;
    Mock::given(path("/loki/api/v1/query_range")).respond_with(answer).mount(&loki).await;
    let sandbox = sandbox().env("LOKI_URL", loki.uri());
    sandbox.start(Era::Stateless).await.call("get_logs", json!({"logql": QUERY})).await
}

fn over_100(limit: usize) -> Option<(u16, String)> {
    let reason = format!("max entries limit per query exceeded, limit > max_entries_limit_per_query ({limit} > 100)");
    (limit > 100).then_some((400, reason))
}

#[tokio::test]
async fn a_lower_limit_is_kept_to_and_older_lines_come_in_further_pages() {
    let whole = ask_for_lines(450, over_100).await.unwrap();
    assert_mentions(whole, &["Read 450 lines", "ERROR the oldest", r#""complete":true"#]);
    let part = ask_for_lines(3000, over_100).await.unwrap();
    assert_mentions(part, &["Read 991 lines", "the newest 991 lines", r#""complete":false"#]);
}

#[tokio::test]
async fn a_reply_that_is_too_large_is_asked_for_in_smaller_ones() {
    let of_querier = |limit| (limit > 400).then(|| (413, "response larger than the max message size (9 vs 4)".into()));
    let of_grpc = |limit| (limit > 2000).then(|| (500, "grpc: received message larger than max (9 vs. 4)".into()));
    for refusal in [of_querier, of_grpc] {
        assert_mentions(ask_for_lines(1500, refusal).await.unwrap(), &["Read 1500 lines", r#""complete":true"#]);
    }
    let hopeless = ask_for_lines(9, |_| Some((413, String::new()))).await.unwrap_err();
    assert_mentions(hopeless, &["Narrow the query", "grpc_server_max_send_msg_size"]);
}

/// Each line is in a stream of its own, with one more label.
async fn ask_with_labels(lines: &[(&str, &str, &str)]) -> Value {
    let stream = |(n, (label, value, text)): (u64, &(&str, &str, &str))| json!({"stream": {"app": "api", *label: value}, "values": [[n.to_string(), text]]});
    let result = json!({"resultType": "streams", "result": (1..).zip(lines).map(stream).collect::<Value>()});
    let loki = mocks::serving(&[("/loki/api/v1/query_range", success(result))]).await;
    mocks::ask(&sandbox().env("LOKI_URL", loki.uri()), "get_logs", json!({"logql": QUERY})).await
}

#[tokio::test]
async fn a_trace_stays_with_its_error_whatever_level_loki_detects() {
    let logs = ask_with_labels(&[
        ("detected_level", "error", "ERROR save"),
        ("detected_level", "unknown", "java.io.IOException: disk full"),
        ("detected_level", "unknown", "\tat a.B.c(B.java:1)"),
    ])
    .await;
    assert_mentions(logs["summary"].clone(), &["1 error and", "ERROR save | java.io.IOException: disk full"]);
}

#[tokio::test]
async fn a_label_gives_the_level_unless_the_line_has_its_own_or_loki_only_guessed() {
    for (label, said) in [
        (("level", "error", "queue stalled"), "1 error and"),
        (("severity_number", "13", "queue is long"), "no errors and 1 warning"),
        (("severity_text", "INFO", "3 jobs failed"), "no errors"),
        (("detected_level", "error", "queue stalled"), "1 error and"),
        (("detected_level", "error", "finished with no error"), "no errors"),
        (("level", "error", "INFO ready"), "no errors"),
        (("level", "info", "connection refused"), "1 error and"),
    ] {
        assert_mentions(ask_with_labels(&[label]).await["summary"].take(), &[said]);
    }
}
