use mcp_common::testing::{Era, assert_mentions, chars, rows};
use serde_json::{Value, json};

use crate::mocks::{START, ask, serving, success};
use crate::sandbox;

fn received(labels: &Value, silenced_by: &[&str]) -> Value {
    json!({"labels": labels, "annotations": {}, "startsAt": START, "fingerprint": "0",
        "status": {"state": "active", "silencedBy": silenced_by, "inhibitedBy": []}})
}

#[tokio::test]
async fn grafanas_alerts_are_listed_once_with_their_silences() {
    let rule = |name, state| {
        json!({"name": name, "type": "alerting", "health": "ok", "query": "[]",
            "alerts": [{"labels": {"alertname": name}, "state": state, "activeAt": START}]})
    };
    let rules = [rule("Slow", "Alerting"), rule("Fine", "Normal (NoData)"), rule("Empty", "NoData")];
    let alerts = [
        received(&json!({"alertname": "Slow", "__alert_rule_uid__": "u"}), &["s"]),
        received(&json!({"alertname": "DatasourceNoData", "rulename": "Empty"}), &[]),
    ];
    let silence = json!({"id": "s", "status": {"state": "active"}, "endsAt": "2100-01-01T00:00:00Z",
        "createdBy": "ops", "comment": "", "matchers": []});
    let grafana = serving(&[
        ("/api/datasources", json!([])),
        ("/api/prometheus/grafana/api/v1/rules", json!({"data": {"groups": [{"name": "g", "rules": rules}]}})),
        ("/api/alertmanager/grafana/api/v2/alerts", json!(alerts)),
        ("/api/alertmanager/grafana/api/v2/silences", json!([silence])),
    ])
    .await;
    let mut session = sandbox().env("GRAFANA_URL", grafana.uri()).start(Era::Stateless).await;
    let answer = session.answer("list_alerts", json!({})).await;
    assert_eq!(answer["summary"], "1 alert firing (0 critical): Empty. 1 silenced: Slow.");
    let alerts = rows(&answer["alerts"]);
    assert_eq!(alerts[0]["summary"], "The rule's query found no data");
    assert_eq!(
        (&alerts[1]["muted_by"], &alerts[1]["labels"]),
        (&json!("ops until 2100-01-01T00:00:00Z"), &Value::Null)
    );
}

#[tokio::test]
async fn a_storm_of_alerts_is_counted_and_paged() {
    let storm: Vec<_> =
        (0..1000).map(|n| received(&json!({"alertname": "Down", "instance": format!("web-{n}")}), &[])).collect();
    let alertmanager = serving(&[("/api/v2/alerts", json!(storm)), ("/api/v2/silences", json!([]))]).await;
    let mut session = sandbox().env("ALERTMANAGER_URL", alertmanager.uri()).start(Era::Stateless).await;
    let answer = session.answer("list_alerts", json!({})).await;
    assert_mentions(answer["summary"].clone(), &["1000 alerts firing", "Down ×1000"]);
    assert!(chars(&answer) <= 3000 && answer["next_cursor"].is_string());
    let past = session.answer("list_alerts", json!({"since": "1h"})).await;
    assert_mentions(past["summary"].clone(), &["history of alerts could not be seen", "1000 episodes"]);
}

#[tokio::test]
async fn no_source_and_a_dead_source_are_errors() {
    let mut session = sandbox().start(Era::Stateless).await;
    for arguments in [json!({}), json!({"since": "1h"})] {
        assert_mentions(session.error("list_alerts", arguments).await, &["ALERTMANAGER_URL"]);
    }
    let sandbox = sandbox();
    let dead = sandbox.dead_url();
    let mut session = sandbox.env("ALERTMANAGER_URL", dead).start(Era::Stateless).await;
    assert_mentions(session.error("list_alerts", json!({})).await, &["Alertmanager"]);
}

#[tokio::test]
async fn targets_come_from_up_where_there_is_no_targets_api() {
    let up = |instance, value| json!({"metric": {"job": "node", "instance": instance}, "value": [1, value]});
    let data = json!({"resultType": "vector", "result": [up("a:9100", "1"), up("b:9100", "0")]});
    let store = serving(&[("/api/v1/query", json!({"status": "success", "data": data}))]).await;
    let mut session = sandbox().env("PROMETHEUS_URL", store.uri()).start(Era::Stateless).await;
    let answer = session.answer("list_scrape_targets", json!({})).await;
    assert_eq!(answer["summary"], "2 targets in 1 job: 1 down, 1 up. Down: b:9100 (node).");
    assert_mentions(answer["notes"].to_string(), &["only the `up` series"]);
}

#[tokio::test]
async fn a_pending_alert_says_when_it_will_fire() {
    let rule = json!({"name": "Hot", "type": "alerting", "health": "ok", "query": "heat > 1", "duration": 7200,
        "alerts": [{"labels": {"alertname": "Hot"}, "state": "pending", "activeAt": START}]});
    let store = serving(&[("/api/v1/rules", success(json!({"groups": [{"name": "g", "rules": [rule]}]})))]).await;
    let answer = ask(&sandbox().env("PROMETHEUS_URL", store.uri()), "list_alerts", json!({})).await;
    assert_eq!(rows(&answer["alerts"])[0]["fires"], "after 2h pending, at 2020-01-01T02:00:00Z");
}

#[tokio::test]
async fn what_a_source_cannot_tell_is_not_said_to_be_none() {
    let without_silences = serving(&[("/api/v2/alerts", json!([]))]).await;
    let sandbox = sandbox().env("ALERTMANAGER_URL", without_silences.uri());
    for (state, summary) in [
        ("pending", "What is pending is not known: only Prometheus or Grafana can tell."),
        ("silenced", "No alert is silenced. Not all silences in force could be read."),
    ] {
        assert_eq!(ask(&sandbox, "list_alerts", json!({"state": state})).await["summary"], summary);
    }
}

#[tokio::test]
async fn an_inactive_rule_says_whether_its_metrics_exist() {
    let rule = |name, query, state| json!({"name": name, "type": "alerting", "health": "ok", "query": query, "state": state, "duration": 300});
    let rules = [
        rule("Down", "up == 0", "inactive"),
        rule("Old", "rate(node_cpu[5m]) > up", "inactive"),
        rule("Hot", "heat", "firing"),
    ];
    let store = serving(&[
        ("/api/v1/rules", success(json!({"groups": [{"name": "g", "rules": rules}]}))),
        ("/api/v1/label/__name__/values", success(["up", "heat"])),
    ])
    .await;
    let answer = ask(&sandbox().env("PROMETHEUS_URL", store.uri()), "list_alerts", json!({"state": "inactive"})).await;
    assert_eq!(
        answer["summary"],
        "2 inactive rules. With a metric that does not exist, so they may never fire (1): Old."
    );
    let cells = |rule: &Value| json!([rule["expression"], rule["metrics_exist"], rule["missing_metrics"]]);
    assert_eq!(
        rows(&answer["rules"]).iter().map(cells).collect::<Value>(),
        json!([["rate(node_cpu[5m]) > up", false, "node_cpu"], ["up == 0", true, null]])
    );
}
