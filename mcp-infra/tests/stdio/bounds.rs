//! What large replies cost: time, memory and requests.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use mcp_common::testing::{Era, assert_grows_linearly, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::{path, path_regex};
use wiremock::{Mock, Request, ResponseTemplate};

use crate::mocks::{END, START, serving, success};
use crate::sandbox;

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
async fn merging_alerts_of_one_name_and_instance_grows_with_their_number() {
    assert_grows_linearly(300, async |count| {
        let labels = |n| json!({"alertname": "Slow", "instance": "api:80", "route": format!("/{n}")});
        let evaluated: Value = (0..count).map(|n| json!({"labels": labels(n), "state": "firing", "activeAt": START})).collect();
        let rule = json!({"name": "Slow", "type": "alerting", "health": "ok", "query": "x > 1", "alerts": evaluated});
        let status = json!({"state": "active", "silencedBy": [], "inhibitedBy": []});
        let received = |n| json!({"labels": labels(n), "annotations": {}, "startsAt": START, "fingerprint": "0", "status": status});
        let both = serving(&[
            ("/api/v1/rules", success(json!({"groups": [{"name": "g", "rules": [rule]}]}))),
            ("/api/v2/alerts", (0..count).map(received).collect()),
            ("/api/v2/silences", json!([])),
        ])
        .await;
        let mut session = sandbox().env("PROMETHEUS_URL", both.uri()).env("ALERTMANAGER_URL", both.uri()).start(Era::Stateless).await;
        let before = session.usage().cpu;
        let answer = session.answer("list_alerts", json!({})).await;
        assert_mentions(answer["summary"].clone(), &[&format!("{count} alerts firing")]);
        session.usage().cpu.abs_diff(before)
    })
    .await;
}

#[tokio::test]
async fn a_metric_with_many_labels_costs_a_page_of_requests_and_few_at_once() {
    const DELAY: Duration = Duration::from_millis(300);
    let labels: Value = (0..3000).map(|n| format!("label_{n}")).collect();
    let store = serving(&[
        ("/api/v1/query", success(json!({"resultType": "vector", "result": []}))),
        ("/api/v1/labels", success(labels)),
    ])
    .await;
    let arrivals = Arc::new(Mutex::new(Vec::new()));
    let record = Arc::clone(&arrivals);
    let slowly = move |_: &Request| {
        record.lock().unwrap().push(Instant::now());
        ResponseTemplate::new(200).set_body_json(success(json!(["a"]))).set_delay(DELAY)
    };
    Mock::given(path_regex("/label/label_")).respond_with(slowly).mount(&store).await;

    let mut session = sandbox().env("PROMETHEUS_URL", store.uri()).start(Era::Stateless).await;
    let answer = session.answer("explore_metrics", json!({"metric": "wide"})).await;
    assert!(rows(&answer["labels"]).len() == 50 && answer["next_cursor"].is_string(), "{answer}");
    let arrivals = arrivals.lock().unwrap();
    assert_eq!(arrivals.len(), 50);
    assert!(arrivals.windows(17).all(|run| run[16] - run[0] >= DELAY), "over 16 were in flight");
}

#[tokio::test]
#[cfg_attr(not(all(target_os = "linux", target_env = "gnu")), ignore = "is about glibc")]
async fn memory_comes_back_after_a_burst_of_large_replies() {
    let series = |n| json!({"metric": {"__name__": "depth", "instance": format!("host-{n}"), "job": "api"}, "value": [END, "1"]});
    let reply = success(json!({"resultType": "vector", "result": (0..8000).map(series).collect::<Value>()}));
    let store = serving(&[]).await;
    Mock::given(path("/api/v1/query"))
        .respond_with(ResponseTemplate::new(200).set_body_json(reply))
        .mount(&store)
        .await;
    let mut session = sandbox().env("PROMETHEUS_URL", store.uri()).start(Era::Stateless).await;
    let before = session.usage().megabytes;
    for n in 0..24 {
        session
            .send("tools/call", json!({"name": "query_prometheus", "arguments": {"query": format!("depth > {n}")}}))
            .await;
    }
    for _ in 0..24 {
        assert_eq!(session.receive().await["result"]["isError"], false);
    }
    assert!(
        session.usage().peak_megabytes > before + 20,
        "the burst is too small to show anything: {:?}",
        session.usage()
    );
    // Small values that outlive the burst pin some pages, and how many depends on the order of the replies.
    let most_kept = (session.usage().peak_megabytes - before) / 3;
    let settled = async {
        while session.usage().megabytes > before + most_kept {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    };
    assert!(tokio::time::timeout(Duration::from_mins(1), settled).await.is_ok(), "{:?}", session.usage());
}
