use std::time::Duration;

use mcp_common::testing::{Era, Session, assert_mentions, chars, rows};
use serde_json::{Value, json};
use wiremock::matchers::{body_string_contains, method, path, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::mocks::{END, over_time, series};
use crate::sandbox;

const TOOL: &str = "query_prometheus";
const TIME: i64 = 1_769_828_400;

fn success(data: impl Into<Value>) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(json!({"status": "success", "data": data.into()}))
}

fn vector(series: impl IntoIterator<Item = Value>) -> ResponseTemplate {
    success(json!({"resultType": "vector", "result": series.into_iter().collect::<Value>()}))
}

fn numbered(count: usize) -> ResponseTemplate {
    vector((0..count).map(|n| json!({"metric": {"job": "api", "n": n.to_string()}, "value": [TIME, n.to_string()]})))
}

/// Served below a path, as behind a reverse proxy.
async fn serve(mock: &MockServer, endpoint: &str, reply: ResponseTemplate) {
    Mock::given(path(format!("/prom/api/v1/{endpoint}"))).respond_with(reply).mount(mock).await;
}

async fn connect(mock: &MockServer) -> Session {
    sandbox().env("PROMETHEUS_URL", format!("{}/prom/", mock.uri())).start(Era::Stateless).await
}

async fn replying(reply: ResponseTemplate) -> (MockServer, Session) {
    let mock = MockServer::builder().start().await;
    serve(&mock, "query", reply).await;
    let session = connect(&mock).await;
    (mock, session)
}

async fn request_count(mock: &MockServer) -> usize {
    mock.received_requests().await.unwrap().len()
}

#[tokio::test]
async fn without_a_url_the_tool_gives_the_fix() {
    let refusal = sandbox().start(Era::Handshake).await.error(TOOL, json!({"query": "up"})).await;
    assert_mentions(refusal, &["Prometheus is not configured", "[prometheus]"]);
}

#[tokio::test]
async fn times_reach_prometheus_as_seconds_with_a_chosen_step() {
    let mock = MockServer::builder().start().await;
    let matrix =
        json!({"resultType": "matrix", "result": [{"metric": {}, "values": [[TIME, "1"], [TIME + 3600, "3"]]}]});
    Mock::given(path("/prom/api/v1/query_range"))
        .and(query_param("query", "a + b{c=\"&step=1\"}"))
        .and(query_param("start", "1769828400"))
        .and(query_param("end", "1769832000"))
        .and(query_param("step", "15"))
        .respond_with(success(matrix))
        .mount(&mock)
        .await;
    let arguments = json!({"query": "a + b{c=\"&step=1\"}", "start": TIME * 1000, "end": "2026-01-31T05:00:00+01:00"});
    let answer = connect(&mock).await.answer(TOOL, arguments).await;
    assert_eq!(
        answer["summary"],
        "The result over the 1h to 2026-01-31T04:00:00Z: min 1, mean 2, max 3 at 2026-01-31T04:00:00Z, last 3. \
         It has data at only 2 of 241 steps."
    );
}

#[tokio::test]
async fn bad_times_are_refused_before_any_request() {
    let (mock, mut session) = replying(numbered(1)).await;
    for (arguments, cause) in [
        (json!({"query": "up", "time": "1h", "start": "2h"}), "not both"),
        (json!({"query": "up", "start": "last tuesday"}), "`start` is not a time"),
        (json!({"query": "up", "start": "1h", "end": "2h"}), "is after `end`"),
        (json!({"query": "up", "start": "30d", "step": 1}), "use 236s or more"),
    ] {
        assert_mentions(session.error(TOOL, arguments).await, &[cause]);
    }
    assert_eq!(request_count(&mock).await, 0);
}

#[tokio::test]
async fn a_query_repeated_a_second_later_makes_one_request_and_pages_keep_its_time() {
    let (mock, mut session) = replying(numbered(3)).await;
    let arguments = json!({"query": "up", "limit": 2});
    let first = session.answer(TOOL, arguments.clone()).await;
    tokio::time::sleep(Duration::from_millis(1100)).await;
    let again = session.answer(TOOL, arguments).await;
    assert_eq!(request_count(&mock).await, 1);

    let next = connect(&mock).await.answer(TOOL, json!({"query": "up", "cursor": again["next_cursor"]})).await;
    assert_eq!(next["summary"], first["summary"]);
    assert_eq!(rows(&next["values"]), [json!({"labels": "{n='0'}", "value": 0})]);
}

#[tokio::test]
async fn pages_hold_every_series_once_largest_first() {
    let (_mock, mut session) = replying(numbered(400)).await;
    let (mut seen, mut cursor) = (Vec::new(), json!(""));
    while !cursor.is_null() {
        let mut page = session.answer(TOOL, json!({"query": "up", "cursor": cursor})).await;
        assert!(chars(&page) <= 3000);
        assert_eq!(page["common_labels"], "{job='api'}");
        assert_eq!(page["spread"], json!({"min": 0, "median": 199.5, "p90": 359, "max": 399, "sum": 79_800}));
        seen.extend(rows(&page["values"]).iter().map(|row| row["value"].as_i64().unwrap()));
        cursor = page["next_cursor"].take();
    }
    assert_eq!(seen, (0..400).rev().collect::<Vec<_>>());
}

#[tokio::test]
async fn native_histograms_warnings_and_infos_are_shown() {
    let histogram = json!({"count": "10", "sum": "7.5", "buckets": [[0, "0.25", "0.5", "8"], [0, "1", "2", "2"]]});
    let data = json!({"resultType": "vector", "result": [{"metric": {"__name__": "latency"}, "histogram": [TIME, histogram]}]});
    let body = json!({"status": "success", "data": data, "warnings": ["store a is down"], "infos": ["might not be a counter"]});
    let (_mock, mut session) = replying(ResponseTemplate::new(200).set_body_json(body)).await;
    let answer = session.answer(TOOL, json!({"query": "latency"})).await;
    assert_mentions(answer["summary"].clone(), &["count 10, sum 7.5, mean 0.75, p50 in 0.25..0.5, p90 in 1..2"]);
    assert_mentions(answer["notes"].clone(), &["Prometheus warns: store a is down", "might not be a counter"]);
    assert_mentions(
        session.answer(TOOL, json!({"query": "latency", "raw": true})).await,
        &["8 in 0.25..0.5, 2 in 1..2"],
    );
}

#[tokio::test]
async fn each_kind_of_failure_names_its_cause() {
    let error = |status, kind: &str, message: &str| {
        ResponseTemplate::new(status).set_body_json(json!({"status": "error", "errorType": kind, "error": message}))
    };
    let text = |status, body: &str| ResponseTemplate::new(status).set_body_string(body);
    for (reply, cause) in [
        (error(422, "422", "cannot parse it"), "refused the query: cannot parse it"),
        (error(503, "timeout", "query timed out in expression evaluation"), "Ask for fewer series"),
        (error(422, "execution", "context deadline exceeded"), "Ask for fewer series"),
        (error(200, "unavailable", "no store is up"), "failed: no store is up"),
        (text(400, "Client sent an HTTP request to an HTTPS server.\n"), "HTTPS server. Check `url`"),
        (text(401, "Unauthorized"), "`username` and `password`"),
        (text(200, "<html>Sign in</html>"), "login"),
    ] {
        let (mock, mut session) = replying(reply).await;
        assert_mentions(session.error(TOOL, json!({"query": "up"})).await, &[cause]);
        assert_eq!(request_count(&mock).await, 1, "{cause}");
    }
}

#[tokio::test]
async fn an_empty_result_whose_metric_cannot_be_looked_up_says_so() {
    let (mock, mut session) = replying(numbered(0)).await;
    serve(&mock, "label/__name__/values", ResponseTemplate::new(403)).await;
    let answer = session.answer(TOOL, json!({"query": "up"})).await;
    assert_mentions(answer["summary"].clone(), &["No series", "could not be checked", "403"]);
}

#[tokio::test]
async fn a_long_query_is_posted() {
    let mock = MockServer::builder().start().await;
    let query = vec!["up"; 2000].join("+");
    Mock::given(method("POST")).and(body_string_contains("query=up%2Bup")).respond_with(numbered(1)).mount(&mock).await;
    assert_eq!(connect(&mock).await.answer(TOOL, json!({"query": query})).await["series_count"], 1);
}

#[tokio::test]
async fn credentials_in_labels_are_masked() {
    let series = json!({"metric": {"instance": "postgres://app:hunter2@db/shop"}, "value": [TIME, "1"]});
    let (_mock, mut session) = replying(vector([series])).await;
    let answer = session.answer(TOOL, json!({"query": "pg_up"})).await.to_string();
    assert!(answer.contains("app:***@db") && !answer.contains("hunter2"), "{answer}");
}

#[tokio::test]
async fn doctor_asks_prometheus() {
    let (mock, _session) = replying(numbered(1)).await;
    let without_docker = || sandbox().config("[docker]\nenabled = false");
    let working = without_docker().env("PROMETHEUS_URL", format!("{}/prom", mock.uri())).run(&["doctor"]).await;
    assert!(working.status.success());
    assert_mentions(String::from_utf8(working.stdout).unwrap(), &["/prom answers queries"]);
    assert_eq!(without_docker().env("PROMETHEUS_URL", mock.uri()).run(&["doctor"]).await.status.code(), Some(1));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_seven_megabyte_reply_takes_under_forty_megabytes() {
    let series = (0..5000).map(|n| {
        let points: Vec<_> =
            (0..61).map(|minute| format!(r#"[{},"{}.5"]"#, TIME + minute * 60, 1000 + n * minute % 9000)).collect();
        format!(
            r#"{{"metric":{{"__name__":"depth","instance":"host-{n}:9100","job":"api"}},"values":[{}]}}"#,
            points.join(",")
        )
    });
    let body = format!(
        r#"{{"status":"success","data":{{"resultType":"matrix","result":[{}]}}}}"#,
        series.collect::<Vec<_>>().join(",")
    );
    assert!(body.len() > 7_000_000);
    let mock = MockServer::builder().start().await;
    serve(&mock, "query_range", ResponseTemplate::new(200).set_body_string(body)).await;
    let mut session = connect(&mock).await;

    let answer = session.answer(TOOL, json!({"query": "depth", "start": TIME, "end": TIME + 3600, "step": 60})).await;
    assert!(answer["series_count"] == 5000 && chars(&answer) <= 3000, "{answer}");
    assert!(session.usage().peak_megabytes < 40, "{:?}", session.usage());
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
