use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::{any, path};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::grafana::{connect, one_value, serve, source};
use crate::mocks::success;
use crate::sandbox;

async fn ask(mock: &MockServer, more_config: &str) -> Result<Value, String> {
    let answer = connect(mock, more_config).await.call("query_prometheus", json!({"query": "up"})).await?;
    Ok(rows(&answer["values"])[0]["value"].clone())
}

async fn with_sources(sources: Value) -> MockServer {
    let mock = MockServer::builder().start().await;
    serve(&mock, "api/datasources", 200, sources).await;
    serve(&mock, "api/datasources/proxy/uid/a/api/v1/query", 200, one_value("1")).await;
    serve(&mock, "api/datasources/uid/b/resources/api/v1/query", 200, one_value("2")).await;
    mock
}

#[tokio::test]
async fn the_data_source_is_the_named_the_default_or_the_only_one() {
    let prometheus = |uid, is_default| source(uid, "prometheus", is_default);
    let only = with_sources(json!([source("l", "loki", true), prometheus("a", false)])).await;
    assert_eq!(ask(&only, "").await, Ok(json!(1)));
    let default = with_sources(json!([prometheus("a", false), prometheus("b", true)])).await;
    assert_eq!(ask(&default, "").await, Ok(json!(2)));
    assert_eq!(ask(&default, "prometheus_datasource = 'A'").await, Ok(json!(1)));
    assert_mentions(ask(&default, "prometheus_datasource = 'c'").await.unwrap_err(), &["no such", r#""A" and "B""#]);
    let several = with_sources(json!([prometheus("a", false), prometheus("b", false)])).await;
    assert_mentions(ask(&several, "").await.unwrap_err(), &[r#""A" and "B""#, "`prometheus_datasource`"]);
    assert_mentions(ask(&with_sources(json!([])).await, "").await.unwrap_err(), &["no Prometheus data source"]);
}

#[tokio::test]
async fn a_token_that_may_not_list_still_reaches_the_proxy_and_its_failures_name_the_data_source() {
    for (status, body, cause) in [
        (502, "", "could not be reached by Grafana"),
        (400, "Authentication to data source failed", "refused Grafana's login"),
    ] {
        let mock = MockServer::builder().start().await;
        serve(&mock, "api/datasources", 403, json!({"message": "Access denied"})).await;
        let sources = json!({"A": source("a", "prometheus", false), "B": source("b", "prometheus", false)});
        serve(&mock, "api/frontend/settings", 200, json!({"datasources": sources, "defaultDatasource": "B"})).await;
        let failing = ResponseTemplate::new(status).set_body_string(body);
        Mock::given(path("/grafana/api/datasources/proxy/uid/b/api/v1/query")).respond_with(failing).mount(&mock).await;
        assert_mentions(ask(&mock, "").await.unwrap_err(), &["Prometheus (Grafana's data source \"B\")", cause]);
    }
}

#[tokio::test]
async fn doctor_names_a_login_page_a_wrong_token_and_a_missing_tenant() {
    let text = |status, body: &str| ResponseTemplate::new(status).set_body_string(body);
    for (variable, reply, said) in [
        ("GRAFANA_URL", text(200, "<!DOCTYPE html><title>Sign in</title>"), "login"),
        ("GRAFANA_URL", text(302, "").insert_header("Location", "http://127.0.0.1:1/sso"), "login page"),
        ("GRAFANA_URL", text(401, r#"{"message":"Invalid API key"}"#), "token or password is wrong"),
        ("LOKI_URL", text(401, "Unauthorized"), "No token or password was sent"),
        ("LOKI_URL", text(401, "no org id\n"), "X-Scope-OrgID = \"<tenant>\" }` to [loki]"),
        ("PROMETHEUS_URL", text(401, "no org id\n"), "X-Scope-OrgID = \"<tenant>\" }` to [prometheus]"),
        ("LOKI_URL", text(200, r#"{"status":"success","data":["__stream_shard__","app"]}"#), "has 1 label "),
    ] {
        let mock = MockServer::builder().start().await;
        Mock::given(any()).respond_with(reply).mount(&mock).await;
        let sandbox = sandbox().env(variable, mock.uri()).env("GRAFANA_SERVICE_ACCOUNT_TOKEN", "glsa_made_up");
        assert_mentions(String::from_utf8(sandbox.run(&["doctor"]).await.stdout).unwrap(), &[said]);
    }
}

#[tokio::test]
async fn without_a_url_the_tools_give_the_fix() {
    let refusal = sandbox().start(Era::Handshake).await.error("read_dashboard", json!({"uid": "a"})).await;
    assert_mentions(refusal, &["Grafana is not configured", "[grafana]"]);
}

#[tokio::test]
async fn all_that_goes_to_grafana_shares_its_rate_limit() {
    let mock = MockServer::builder().start().await;
    serve(&mock, "api/search", 200, json!([])).await;
    let mut session = connect(&mock, "rate_limit = ['1/hour']\n[cache]\ndisk = false").await;
    session.answer("search_dashboards", json!({})).await;
    assert_mentions(session.error("query_prometheus", json!({"query": "up"})).await, &["Grafana is at its rate limit"]);
}

fn one_line(text: &str) -> Value {
    success(json!({"resultType": "streams", "result": [{"stream": {"app": "a"}, "values": [["1", text]]}]}))
}

async fn logs(mock: &MockServer, more_config: &str) -> Result<Value, String> {
    connect(mock, more_config).await.call("get_logs", json!({"logql": "{app=\"a\"}"})).await
}

#[tokio::test]
async fn grafana_clouds_own_loki_sources_are_used_only_when_named() {
    let uids = ["grafanacloud-alert-state-history", "grafanacloud-logs", "grafanacloud-usage-insights"];
    let mock = with_sources(uids.map(|uid| source(uid, "loki", false)).into()).await;
    for uid in uids {
        serve(&mock, &format!("api/datasources/proxy/uid/{uid}/loki/api/v1/query_range"), 200, one_line(uid)).await;
    }
    for (config, uid) in [("", uids[1]), ("loki_datasource = 'grafanacloud-usage-insights'", uids[2])] {
        assert_eq!(rows(&logs(&mock, config).await.unwrap()["patterns"])[0]["example"], uid);
    }
}

#[tokio::test]
async fn loki_answers_below_resources_where_the_proxy_is_forbidden() {
    for (status, reply, said) in [(200, one_line("ready"), "Read 1 line"), (400, json!("parse error"), "parse error")] {
        let mock = with_sources(json!([source("l", "loki", false)])).await;
        serve(&mock, "api/datasources/proxy/uid/l/loki/api/v1/query_range", 403, json!({})).await;
        serve(&mock, "api/datasources/uid/l/resources/query_range", status, reply).await;
        assert_mentions(logs(&mock, "").await.unwrap_or_else(Value::from), &[said]);
    }
}
