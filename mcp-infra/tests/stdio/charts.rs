//! The answers that come with a chart.

use mcp_common::testing::{Era, Session, assert_mentions};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::{grafana, sandbox};

const END: i64 = 1_769_828_400;
const QUERY: &str = "query_prometheus";
/// The colours of the first, second and tenth line.
const FIRST: u32 = 0x4F_A8_FF;
const SECOND: u32 = 0xFF_9F_43;
const TENTH: u32 = 0xC8_CE_D8;
/// More pixels than an entry of the legend has.
const A_LINE: usize = 400;

fn reply(kind: &str, result: impl Into<Value>) -> Value {
    json!({"status": "success", "data": {"resultType": kind, "result": result.into()}})
}

/// One value a minute up to `END`; `value` is given the minutes left.
fn series(pod: usize, minutes: i64, value: impl Fn(i64) -> Option<String>) -> Value {
    let values: Vec<_> = (0..=minutes).rev().filter_map(|left| Some(json!([END - left * 60, value(left)?]))).collect();
    json!({"metric": {"__name__": "queue_bytes", "pod": pod.to_string()}, "values": values})
}

fn level(pod: usize) -> Value {
    series(pod, 60, |_| Some(pod.to_string()))
}

async fn prometheus(replies: &[(&str, Value)]) -> (MockServer, Session) {
    let mock = MockServer::builder().start().await;
    for (endpoint, body) in replies {
        let response = ResponseTemplate::new(200).set_body_json(body);
        Mock::given(path(format!("/api/v1/{endpoint}"))).respond_with(response).mount(&mock).await;
    }
    let session = sandbox().env("PROMETHEUS_URL", mock.uri()).start(Era::Stateless).await;
    (mock, session)
}

fn an_hour() -> Value {
    json!({"query": "queue_bytes", "end": END, "step": "1m"})
}

fn charted(mut arguments: Value) -> Value {
    arguments["chart"] = true.into();
    arguments
}

#[tokio::test]
async fn ten_of_many_series_are_drawn_beside_the_same_numbers() {
    let (_mock, mut session) =
        prometheus(&[("query_range", reply("matrix", (0..500).map(level).collect::<Value>()))]).await;
    let (answer, picture) = session.chart(QUERY, an_hour()).await;
    assert!(picture.pixels_of(FIRST) > A_LINE && picture.pixels_of(TENTH) > A_LINE);
    assert_mentions(answer["notes"].clone(), &["first 10 of 500 series"]);
    let plain = session.answer(QUERY, an_hour()).await;
    assert_eq!((&answer["summary"], &answer["series"]["rows"][9]), (&plain["summary"], &plain["series"]["rows"][9]));
}

#[tokio::test]
async fn missing_steps_nan_and_infinity_are_the_same_gap() {
    let mut lengths = Vec::new();
    for middle in [Some("5"), None, Some("NaN"), Some("+Inf")] {
        let line = series(1, 60, |left| if (15..45).contains(&left) { middle } else { Some("5") }.map(str::to_owned));
        let (_mock, mut session) = prometheus(&[("query_range", reply("matrix", [line]))]).await;
        lengths.push(session.chart(QUERY, an_hour()).await.1.pixels_of(FIRST));
    }
    assert!(lengths[1] > 0 && lengths[1] < lengths[0] * 6 / 10, "{lengths:?}");
    assert_eq!(lengths[2..], [lengths[1]; 2]);
}

#[tokio::test]
async fn an_instant_is_drawn_with_the_hour_that_led_to_it() {
    let now = json!({"metric": level(1)["metric"], "value": [END, "1"]});
    let (mock, mut session) = prometheus(&[("query", reply("vector", [now]))]).await;
    let arguments = json!({"query": "queue_bytes", "time": END});
    assert_mentions(session.answer(QUERY, charted(arguments.clone())).await, &["is 1 byte at", "No chart"]);

    Mock::given(query_param("start", (END - 3600).to_string()))
        .respond_with(ResponseTemplate::new(200).set_body_json(reply("matrix", [level(1), level(2)])))
        .mount(&mock)
        .await;
    let (answer, picture) = session.chart(QUERY, arguments).await;
    assert_mentions(answer, &["is 1 byte at", "The chart shows the 1h to 2026-01-31T03:00:00Z"]);
    assert!(picture.pixels_of(FIRST) > 0);
    assert_eq!(picture.pixels_of(SECOND), 0, "a series that the answer lacks is drawn");
}

#[tokio::test]
async fn a_scalar_and_a_native_histogram_are_lines() {
    let histograms = [(END - 60, "3"), (END, "9")].map(|(time, count)| json!([time, {"count": count, "sum": "1"}]));
    for (now, history) in [
        (reply("scalar", json!([END, "1"])), json!({"metric": {}, "values": level(1)["values"]})),
        (reply("matrix", [json!({"metric": {}, "histograms": histograms})]), Value::Null),
    ] {
        let (_mock, mut session) = prometheus(&[("query", now), ("query_range", reply("matrix", [history]))]).await;
        assert!(session.chart(QUERY, json!({"query": "x", "time": END})).await.1.pixels_of(FIRST) > A_LINE);
    }
}

#[tokio::test]
async fn what_cannot_be_drawn_is_still_answered() {
    let only_nan = reply("matrix", [series(1, 5, |_| Some("NaN".to_owned()))]);
    for (result, words) in [
        (reply("string", json!([END, "hello"])), ["hello", "No chart: a string"]),
        (reply("vector", json!([])), ["No series", "No chart"]),
        (only_nan, ["no value but NaN", "No chart"]),
    ] {
        let (_mock, mut session) = prometheus(&[("query", result)]).await;
        assert_mentions(session.answer(QUERY, json!({"query": "x", "chart": true})).await, &words);
    }
}

#[tokio::test]
async fn the_first_anomalies_are_drawn_against_their_level_before() {
    let arguments = json!({"until": END});
    let tripled = |pod| series(pod, 90, |left| Some((if left < 12 { 300 } else { 100 } + left % 3).to_string()));
    let (_mock, mut session) =
        prometheus(&[("query_range", reply("matrix", (0..6).map(tripled).collect::<Value>()))]).await;
    let (answer, picture) = session.chart("find_anomalies", arguments.clone()).await;
    assert_mentions(answer, &["rose 3.0x", "first 4 of 6 changes"]);
    assert!(picture.pixels_of(FIRST) > A_LINE && picture.pixels_of(SECOND) > 0);

    let vanished = |pod| series(pod, 90, |left| (left > 20).then(|| "1".to_owned()));
    let (_mock, mut session) =
        prometheus(&[("query_range", reply("matrix", (0..8).map(vanished).collect::<Value>()))]).await;
    let (answer, picture) = session.chart("find_anomalies", arguments.clone()).await;
    assert_mentions(answer, &["8 series vanished"]);
    assert!(picture.pixels_of(FIRST) > A_LINE);

    let (_mock, mut session) = prometheus(&[("query_range", reply("matrix", [level(1)]))]).await;
    assert_mentions(session.answer("find_anomalies", charted(arguments)).await, &["Nothing changed", "No chart"]);
}

#[tokio::test]
async fn a_panel_is_drawn_from_prometheus_and_loki_or_says_why_not() {
    let mock = MockServer::builder().start().await;
    let target =
        |letter, source, expr| json!({"refId": letter, "datasource": {"uid": source}, "expr": expr, "interval": "1m"});
    let panels = json!([
        {"id": 1, "targets": [target("A", "prom", "queue_bytes"), target("B", "logs", "rate({a='b'}[1m])"), target("C", "logs", "{a='b'}")]},
        {"id": 2, "targets": [target("A", "logs", "{a='b'}")]},
        {"id": 3, "targets": [{"expr": "sum(queue_bytes)", "instant": true, "interval": "1m"}]}]);
    let sources = json!([grafana::source("prom", "prometheus", true), grafana::source("logs", "loki", false)]);
    let lines = reply("streams", json!([{"stream": {}, "values": [["1769828400000000000", "paid"]]}]));
    Mock::given(query_param("query", "{a='b'}"))
        .respond_with(ResponseTemplate::new(200).set_body_json(lines))
        .mount(&mock)
        .await;
    let total = json!({"metric": {}, "values": level(7)["values"]});
    for (route, body) in [
        ("datasources", sources),
        ("dashboards/uid/shop", json!({"dashboard": {"title": "Shop", "panels": panels}, "meta": {}})),
        ("datasources/proxy/uid/prom/api/v1/query", grafana::one_value("7")),
        ("datasources/proxy/uid/prom/api/v1/query_range", reply("matrix", [total])),
        ("datasources/proxy/uid/logs/loki/api/v1/query_range", reply("matrix", [level(2)])),
    ] {
        grafana::serve(&mock, &format!("api/{route}"), 200, body).await;
    }
    let mut session = grafana::connect(&mock, "").await;
    let (tool, panel) = ("read_dashboard", |id| json!({"uid": "shop", "panel": id, "until": END}));

    let (answer, picture) = session.chart(tool, panel(1)).await;
    assert!(picture.pixels_of(FIRST) > A_LINE && picture.pixels_of(SECOND) > A_LINE);
    assert_mentions(answer, &["Not in the chart: C."]);
    assert_mentions(session.answer(tool, charted(panel(2))).await, &["paid", "No chart: log lines"]);
    let (answer, picture) = session.chart(tool, panel(3)).await;
    assert!(picture.pixels_of(FIRST) > A_LINE);
    assert_mentions(answer, &["is 7 bytes at", "repeats an instant query"]);
    assert_mentions(session.answer(tool, json!({"uid": "shop", "chart": true})).await, &["No chart: give `panel`"]);
}
