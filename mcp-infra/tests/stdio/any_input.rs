//! No argument to any tool panics or hangs.
#![cfg(unix)]

use std::collections::HashMap;

use jiff::Timestamp;
use mcp_common::testing::check_any_input;
use serde_json::{Value, json};
use wiremock::matchers::{any, path_regex};
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::kubernetes::cluster;
use crate::protocol::Engine;
use crate::{grafana, systemd};

/// Prometheus and Loki, with data in whatever period is asked for.
fn query(request: &Request) -> ResponseTemplate {
    let form = url::form_urlencoded::parse(&request.body);
    let asked: HashMap<_, _> = request.url.query_pairs().chain(form).collect();
    let second = |name: &str| {
        let exact = |typed: &str| typed.parse::<Timestamp>().ok().map(|time| time.as_duration().as_secs_f64());
        asked.get(name).and_then(|typed| typed.parse().ok().or_else(|| exact(typed))).unwrap_or(1_769_828_400.0)
    };
    let labels = |job: &str| json!({"__name__": "queue_bytes", "job": job, "instance": "web-1:9100"});
    let data = match request.url.path().rsplit('/').next() {
        Some("query_range") if request.url.path().contains("/loki/") => {
            let line = json!([asked["start"], "ERROR save"]);
            json!({"resultType": "streams", "result": [{"stream": {"app": "api"}, "values": [line]}]})
        }
        Some("query_range") => {
            let (start, end, step) = (second("start"), second("end"), second("step"));
            let times = (0..200).map(|n| (n, start + f64::from(n) * step)).take_while(|(_, time)| *time <= end);
            let values: Vec<Value> = times.map(|(n, time)| json!([time, (n / 50 * 100 + n % 3).to_string()])).collect();
            json!({"resultType": "matrix", "result": [{"metric": labels("api"), "values": values}]})
        }
        Some("query") => {
            let result = ["api", "node"].map(|job| json!({"metric": labels(job), "value": [second("time"), "1"]}));
            json!({"resultType": "vector", "result": result})
        }
        Some("values") => json!(["queue_bytes", "up"]),
        Some("labels") => json!(["__name__", "job"]),
        Some("series") => json!([labels("api")]),
        Some("metadata") => json!({"queue_bytes": [{"type": "gauge", "help": "Waiting.", "unit": ""}]}),
        Some("rules") => {
            let alert = json!({"labels": {"alertname": "Slow"}, "state": "firing", "activeAt": "2020-01-01T00:00:00Z"});
            let rule = json!({"name": "Slow", "type": "alerting", "health": "ok", "query": "up", "alerts": [alert]});
            json!({"groups": [{"name": "g", "rules": [rule]}]})
        }
        Some("targets") => json!({"activeTargets": []}),
        _ => return ResponseTemplate::new(404),
    };
    ResponseTemplate::new(200).set_body_json(json!({"status": "success", "data": data}))
}

async fn monitoring() -> MockServer {
    let mock = MockServer::builder().start().await;
    Mock::given(path_regex("/api/v1/")).respond_with(query).mount(&mock).await;
    let panel = |id: u8, kind, uid, expr| json!({"id": id, "title": kind, "type": kind, "datasource": {"uid": uid}, "targets": [{"expr": expr}]});
    let panels = [
        panel(1, "timeseries", "prom", "rate(queue_bytes{job=~\"$job\"}[$__rate_interval]) offset $text"),
        panel(2, "logs", "logs", "{app=\"$job\"} |= `$text`"),
    ];
    let variables = json!([
        {"name": "job", "type": "custom", "query": "api,node", "includeAll": true, "multi": true},
        {"name": "text", "type": "textbox", "query": "1m"},
    ]);
    let dashboard =
        json!({"dashboard": {"title": "Shop", "panels": panels, "templating": {"list": variables}}, "meta": {}});
    let sources = [grafana::source("prom", "prometheus", true), grafana::source("logs", "loki", false)];
    grafana::serve(&mock, "api/datasources", 200, json!(sources)).await;
    grafana::serve(&mock, "api/dashboards/uid/shop", 200, dashboard).await;
    grafana::serve(
        &mock,
        "api/search",
        200,
        json!([{"uid": "shop", "title": "Shop", "type": "dash-db", "tags": ["prod"]}]),
    )
    .await;
    mock
}

#[tokio::test]
async fn no_argument_panics_or_hangs() {
    let (monitoring, docker) = (monitoring().await, MockServer::builder().start().await);
    let engine = |request: &Request| Engine::reply(request.url.path(), [0, 4]);
    Mock::given(any()).respond_with(engine).mount(&docker).await;
    let (url, docker) = (monitoring.uri(), docker.address());
    let sandbox = systemd::machine(systemd::SYSTEMCTL, systemd::JOURNALCTL).config(format!(
        "[prometheus]\nurl = '{url}'\n[loki]\nurl = '{url}'\n[grafana]\nurl = '{url}/grafana'\n\
         [docker]\nhost = 'tcp://{docker}'\n[kubernetes]\nenabled = true"
    ));
    let cluster = cluster::healthy().await;
    cluster::write_kubeconfig(&sandbox, &[("home", &cluster.uri())], &json!({}));
    systemd::journal(&sandbox, "backup.service", &[(60, systemd::said("ERROR no space"))]);

    let known = json!([
        {"since": "2h", "until": "now-1h"},
        {"host": "web-1"},
        {"name": "shop-db"},
        {"container": "shop-api"},
        {"name": "web", "namespace": "shop", "context": "home"},
        {"workload": "web"},
        {"unit": "backup.service"},
        {"logql": "{app=\"api\"}", "contains": "save"},
        {"query": "queue_bytes"},
        {"query": "rate(queue_bytes{job=\"api\"}[5m])", "start": "1h", "step": "30s"},
        {"metric": "queue_bytes", "label": "job"},
        {"selector": "queue_bytes"},
        {"uid": "shop", "panel": "1", "variables": {"job": "All", "text": "5m"}},
        {"uid": "shop", "panel": "logs"},
    ]);
    check_any_input(&sandbox, &known).await;
}
