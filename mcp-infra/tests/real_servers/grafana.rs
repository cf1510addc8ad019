//! A mock Grafana whose data source proxy forwards to a real Prometheus.

use jiff::Timestamp;
use mcp_common::testing::{Era, assert_mentions, chars, rows};
use serde_json::{Value, json};
use wiremock::matchers::{path, path_regex};
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::launch::{self, Daemon, History};
use crate::sandbox;

const PROXY: &str = "/api/datasources/proxy/uid/prom";

async fn grafana(prometheus: Daemon, dashboard: Value) -> MockServer {
    let mock = MockServer::builder().start().await;
    let sources = json!([{"uid": "prom", "name": "Metrics", "type": "prometheus"}]);
    for (route, body) in [("/api/datasources", sources), ("/api/dashboards/uid/hosts", json!({"dashboard": dashboard}))]
    {
        Mock::given(path(route)).respond_with(ResponseTemplate::new(200).set_body_json(body)).mount(&mock).await;
    }
    let forward = move |request: &Request| {
        let response = prometheus.get(&request.url[url::Position::BeforePath..][PROXY.len()..]).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        ResponseTemplate::new(head.split(' ').nth(1).unwrap().parse::<u16>().unwrap()).set_body_string(body)
    };
    Mock::given(path_regex(format!("^{PROXY}/"))).respond_with(forward).mount(&mock).await;
    mock
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn chained_variables_choose_the_host_that_was_asked_for() {
    let end = Timestamp::now().as_second();
    let hosts = [
        ("db", "db1", "10.0.0.1:9100", 1.0),
        ("web", "web1", "10.0.0.2:9100", 2.0),
        ("web", "web2", "10.0.0.3:9100", 3.0),
    ];
    let mut history = History::default();
    let scrapes = || (0..=240).map(|index| (end - 3600 + i64::from(index) * 15, f64::from(index) * 15.0));
    for (job, name, instance, _) in hosts {
        history.add(
            &format!(r#"host_info{{job="{job}",name="{name}",instance="{instance}"}}"#),
            scrapes().map(|(time, _)| (time, 1.0)),
        );
    }
    for (job, _, instance, rate) in hosts {
        history.add(
            &format!(r#"work_total{{job="{job}",instance="{instance}"}}"#),
            scrapes().map(|(time, seconds)| (time, seconds * rate)),
        );
    }
    let variable = |name, query| json!({"name": name, "type": "query", "query": {"query": query}, "datasource": {"uid": "${ds}"}, "current": {}, "multi": name == "node"});
    let variables = json!([
        {"name": "ds", "type": "datasource", "query": "prometheus"},
        variable("job", "label_values(host_info, job)"),
        variable("name", r#"label_values(host_info{job="$job"}, name)"#),
        variable("node", r#"label_values(host_info{job="$job", name="$name"}, instance)"#)]);
    let targets =
        [json!({"refId": "A", "expr": r#"sum(rate(work_total{job="$job",instance="$node"}[$__rate_interval]))"#})];
    let panels = [json!({"id": 1, "title": "Work", "datasource": "$ds", "targets": targets})];
    let dashboard = json!({"title": "Hosts", "panels": panels, "templating": {"list": variables}});
    let grafana = grafana(launch::prometheus("", &history), dashboard).await;
    let mut session = sandbox().env("GRAFANA_URL", grafana.uri()).start(Era::Stateless).await;

    let arguments = |variables| json!({"uid": "hosts", "panel": "work", "variables": variables, "since": end - 1800, "until": end - 60});
    for (variables, rate, said) in [
        (json!({}), 1, "assuming job=db"),
        (json!({"job": "web"}), 2, "assuming name=web1"),
        (json!({"name": "WEB2"}), 3, "var-job=web&var-name=web2&var-node=10.0.0.3%3A9100"),
        (json!({"node": "10.0.0.2:9100, 10.0.0.3:9100"}), 5, "instance=~"),
    ] {
        let answer = session.answer("read_dashboard", arguments(variables)).await;
        assert_eq!(rows(&answer["queries"][0]["series"])[0]["last"], rate, "{answer}");
        assert!(chars(&answer) < 1500, "{answer}");
        assert_mentions(answer, &[said]);
    }
    let unknown = session.answer("read_dashboard", arguments(json!({"name": "x\"} or up{a=\""}))).await;
    assert_mentions(unknown, &["No series", "is not among the values of name: db1, web1 and web2"]);
    assert_eq!(session.answer("query_prometheus", json!({"query": "host_info", "time": end})).await["series_count"], 3);
}
