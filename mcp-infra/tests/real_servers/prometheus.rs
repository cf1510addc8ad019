use jiff::Timestamp;
use mcp_common::testing::{Era, Session, assert_mentions, chars, rows};
use serde_json::json;

use crate::launch::{self, Daemon, History};
use crate::sandbox;

const TOOL: &str = "query_prometheus";

async fn connect(prometheus: &Daemon, era: Era) -> Session {
    sandbox().config(format!("[prometheus]\nurl = '{}'", prometheus.url())).start(era).await
}

/// A sample every 15 s from 65 minutes before `end`, each with the value for its index.
fn scraped(end: i64, value: impl Fn(i32) -> f64) -> impl Iterator<Item = (i64, f64)> {
    (0..=260).map(move |index| (end - 3900 + i64::from(index) * 15, value(index)))
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn an_hour_of_sixteen_counters_is_under_4000_characters() {
    let end = Timestamp::now().as_second();
    let mut history = History::default();
    let modes = ["idle", "iowait", "irq", "nice", "softirq", "steal", "system", "user"];
    for (n, (cpu, mode)) in (1..).zip([0, 1].into_iter().flat_map(|cpu| modes.map(|mode| (cpu, mode)))) {
        let series = format!(r#"node_cpu_seconds_total{{cpu="{cpu}",mode="{mode}",instance="web-1:9100",job="node"}}"#);
        history.add(&series, scraped(end, |index| f64::from(n) * (54_321.07 + f64::from(index) * 0.93)));
    }
    let prometheus = launch::prometheus("", &history);

    for era in Era::BOTH {
        let mut session = connect(&prometheus, era).await;
        let counters = session.answer(TOOL, json!({"query": "node_cpu_seconds_total", "start": "1h"})).await;
        let query = "rate(node_cpu_seconds_total[5m])";
        let rates = session.answer(TOOL, json!({"query": query, "start": end - 3600, "end": end})).await;
        for answer in [&counters, &rates] {
            println!("{} characters: {answer}", chars(answer));
            assert!(chars(answer) < 4000);
            assert_eq!(rows(&answer["series"]).len(), 16);
        }
        assert_eq!(counters["common_labels"], "node_cpu_seconds_total{instance='web-1:9100',job='node'}");
        let [largest, fastest] = [&counters, &rates].map(|answer| rows(&answer["series"]).remove(0));
        assert_eq!((&largest["labels"], &largest["last"]), (&json!("{cpu='1',mode='user'}"), &json!(873_005.92)));
        assert_eq!(fastest["mean"], 0.992);
    }
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn an_instant_query_of_5000_series_is_under_4000_characters() {
    let time = Timestamp::now().as_second();
    let mut history = History::default();
    for n in 1..=5000 {
        let series = format!(r#"queue_depth{{job="broker",queue="orders-{n}",shard="{}"}}"#, n % 16);
        history.add(&series, [(time, f64::from(n))]);
    }
    let prometheus = launch::prometheus("", &history);

    for era in Era::BOTH {
        let mut session = connect(&prometheus, era).await;
        let first = session.answer(TOOL, json!({"query": "queue_depth", "time": time})).await;
        println!("{} characters: {first}", chars(&first));
        assert!(chars(&first) < 4000);
        assert_mentions(
            first["summary"].clone(),
            &["5000 series", "5000 for {queue='orders-5000',shard='8'}", "median 2500.5"],
        );
        let second =
            session.answer(TOOL, json!({"query": "queue_depth", "time": time, "cursor": first["next_cursor"]})).await;
        assert_eq!(rows(&second["values"])[0]["value"], 5000 - rows(&first["values"]).len());
    }
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn a_one_sample_spike_is_found_and_timed() {
    let end = Timestamp::now().as_second();
    let mut history = History::default();
    history.add("latency", scraped(end, |index| if index == 200 { 9.5 } else { 0.2 }));
    let prometheus = launch::prometheus("", &history);
    let mut session = connect(&prometheus, Era::Stateless).await;

    let row = rows(&session.answer(TOOL, json!({"query": "latency", "start": "now-1h"})).await["series"]).remove(0);
    assert_eq!(row["trace"].as_str().unwrap().split(' ').filter(|value| *value == "9.5").count(), 1, "{row}");
    let exact = session.answer(TOOL, json!({"query": "latency", "end": end * 1000})).await;
    assert_eq!(rows(&exact["series"])[0]["peak_at"], Timestamp::from_second(end - 900).unwrap().to_string());
    let raw = session
        .answer(TOOL, json!({"query": "latency", "start": end - 915, "end": end - 885, "step": "15s", "raw": true}))
        .await;
    assert_eq!(
        rows(&raw["points"])[0]["unix_seconds_and_values"],
        json!([[end - 915, 0.2], [end - 900, 9.5], [end - 885, 0.2]])
    );
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn every_result_type_error_and_empty_result_is_explained() {
    let end = Timestamp::now().as_second();
    let mut history = History::default();
    history.add(r#"http_requests_total{job="api"}"#, scraped(end, f64::from));
    let prometheus = launch::prometheus("", &history);

    for era in Era::BOTH {
        let mut session = connect(&prometheus, era).await;
        for (query, said) in [
            ("1+1", "The scalar 2"),
            ("'hello'", "The string \"hello\""),
            ("vector(0)/0", "is NaN"),
            ("vector(-1)/0", "is -Inf"),
            ("http_requests_total[50s]", "min 257, mean 258.5, max 260"),
            ("rate(http_reqests_total[5m])", "http_reqests_total does not exist. Similar names: http_requests_total."),
            ("http_requests_total{job='API'}", "exists, but not with job='API'. Its values: job='api'."),
            ("http_requests_total{service='api'}", "has no label service"),
            ("http_requests_total > 1e9", "http_requests_total exists. Either"),
        ] {
            assert_mentions(
                session.answer(TOOL, json!({"query": query, "time": end})).await["summary"].take(),
                &[said],
            );
        }
        assert_mentions(
            session.error(TOOL, json!({"query": "sum(up"})).await,
            &["1:7: parse error: unclosed left parenthesis"],
        );
    }
}
