//! What rules out an all-clear, and what it costs to earn one.

use mcp_common::testing::{Sandbox, assert_mentions};
use serde_json::{Value, json};
use wiremock::matchers::path_regex;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::mocks::{END, START, ask, success};
use crate::sandbox;

/// A Prometheus with one target that is up, one rule, and metrics of these names. `change` is given each path's reply.
async fn store(rule: Value, metrics: &[String], change: impl Fn(&str, &mut Value)) -> MockServer {
    let target = json!({"labels": {"job": "api", "instance": "web:80"}, "health": "up"});
    let mock = MockServer::builder().start().await;
    for (ending, data) in [
        ("/query", json!({"resultType": "vector", "result": []})),
        ("/targets", json!({"activeTargets": [target]})),
        ("/rules", json!({"groups": [{"name": "g", "rules": [rule]}]})),
        ("/__name__/values", json!(metrics)),
        ("/values", json!([])),
    ] {
        let mut body = success(data);
        change(ending, &mut body);
        let reply = ResponseTemplate::new(200).set_body_json(body);
        Mock::given(path_regex(format!("{ending}$"))).respond_with(reply).mount(&mock).await;
    }
    mock
}

fn rule(name: &str, query: &str, is_firing: bool) -> Value {
    let alert = json!({"labels": {"alertname": name, "severity": "critical"}, "state": "firing", "activeAt": START});
    json!({"name": name, "type": "alerting", "health": "ok", "query": query, "alerts": Vec::from_iter(is_firing.then_some(alert))})
}

fn watching(store: &MockServer) -> Sandbox {
    let config = "[host]\nenabled = false\n[docker]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 40";
    sandbox().config(config).env("PROMETHEUS_URL", store.uri())
}

#[tokio::test]
async fn an_alert_is_always_on_by_its_expression_and_not_by_its_name() {
    for (query, verdict) in [("time() - backup_last_success_seconds > 3600", "critical"), ("vector(1)", "ok")] {
        let store = store(rule("Heartbeat", query, true), &[], |_, _| {}).await;
        assert_eq!(ask(&watching(&store), "diagnose", json!({})).await["verdict"], verdict, "{query}");
    }
}

#[tokio::test]
async fn a_warning_on_the_rules_keeps_the_alerts_that_came_and_rules_out_ok() {
    let warn = |path: &str, body: &mut Value| {
        if path == "/rules" {
            body["warnings"] = json!(["fetching rules from rules client eu: connection refused"]);
        }
    };
    for (is_firing, verdict) in [(false, "unknown"), (true, "critical")] {
        let store = store(rule("Slow", "latency > 1", is_firing), &[], warn).await;
        let diagnosis = ask(&watching(&store), "diagnose", json!({})).await;
        assert_eq!(diagnosis["verdict"], verdict);
        assert_mentions(diagnosis["failed"].clone(), &["partial answer", "rules client eu"]);
        let listed = ask(&watching(&store), "list_alerts", json!({})).await;
        assert_mentions(listed["summary"].clone(), &["Incomplete", if is_firing { "Slow" } else { "No alert" }]);
    }
}

#[tokio::test]
async fn a_reply_that_is_marked_partial_is_no_all_clear() {
    let store = store(rule("Slow", "latency > 1", false), &[], |_, body| body["isPartial"] = json!(true)).await;
    assert_eq!(ask(&watching(&store), "diagnose", json!({})).await["verdict"], "unknown");
    let answer = ask(&watching(&store), "query_prometheus", json!({"query": "up", "time": END.to_string()})).await;
    assert_mentions(answer, &["Incomplete", "isPartial"]);
}

#[tokio::test]
async fn targets_that_are_scraped_but_not_stored_are_no_all_clear() {
    let scraped = |path: &str, body: &mut Value| {
        if path == "/targets" {
            body["data"]["activeTargets"][0]["lastScrape"] = json!(START);
        }
    };
    let store = store(rule("Slow", "latency > 1", false), &[], scraped).await;
    assert_mentions(ask(&watching(&store), "diagnose", json!({})).await, &["Unknown", "no recent sample"]);
}

#[tokio::test]
async fn a_rule_without_series_is_not_asked() {
    let mut asked = Vec::new();
    for metrics in [vec![], vec!["pg_up".to_owned()]] {
        let store = store(rule("Slow", "latency > 1", false), &metrics, |_, _| {}).await;
        assert_eq!(ask(&watching(&store), "diagnose", json!({})).await["verdict"], "ok");
        let requests = store.received_requests().await.unwrap();
        let sent: String = requests
            .iter()
            .flat_map(|sent| [sent.url.to_string(), String::from_utf8_lossy(&sent.body).into()])
            .collect();
        asked.push((requests.len(), sent.contains("pg_up"), sent.contains("kube_")));
    }
    assert_eq!(asked, [(asked[0].0, false, false), (asked[0].0 + 1, true, false)]);
}
