use mcp_common::testing::{Era, Session, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param, query_param_is_missing};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::mocks::{ask, serving, success};
use crate::sandbox;

const TOOL: &str = "read_dashboard";

/// Served below a path, as behind a reverse proxy.
pub(crate) async fn serve(mock: &MockServer, route: &str, status: u16, body: Value) {
    Mock::given(path(format!("/grafana/{route}")))
        .respond_with(ResponseTemplate::new(status).set_body_json(body))
        .mount(mock)
        .await;
}

pub(crate) fn source(uid: &str, plugin: &str, is_default: bool) -> Value {
    json!({"uid": uid, "name": uid.to_uppercase(), "type": plugin, "isDefault": is_default, "jsonData": {}})
}

pub(crate) fn one_value(value: &str) -> Value {
    json!({"status": "success", "data": {"resultType": "vector", "result": [{"metric": {}, "value": [1_769_828_400, value]}]}})
}

pub(crate) async fn connect(mock: &MockServer, more_config: &str) -> Session {
    sandbox().config(format!("[grafana]\nurl = '{}/grafana/'\n{more_config}", mock.uri())).start(Era::Stateless).await
}

async fn grafana(dashboard: Value) -> (MockServer, Session) {
    let mock = MockServer::builder().start().await;
    let sources = [source("prom", "prometheus", true), source("logs", "loki", false), source("db", "mysql", false)];
    serve(&mock, "api/datasources", 200, json!(sources)).await;
    serve(&mock, "api/dashboards/uid/shop", 200, json!({"dashboard": dashboard, "meta": {}})).await;
    serve(&mock, "api/datasources/proxy/uid/prom/api/v1/query", 200, one_value("7")).await;
    let session = connect(&mock, "").await;
    (mock, session)
}

#[tokio::test]
async fn dashboards_are_found_by_title_and_never_guessed() {
    let (mock, mut session) = grafana(json!({"title": "Web Shop", "panels": []})).await;
    let hit = |uid, title, kind| json!({"uid": uid, "title": title, "type": kind, "tags": ["Prod"]});
    let all = json!([
        hit("f", "Web", "dash-folder"),
        hit("old", "Web Shop (old)", "dash-db"),
        hit("shop", "Web Shop", "dash-db")
    ]);
    let everything = Mock::given(path("/grafana/api/search"))
        .and(query_param_is_missing("query"))
        .and(query_param_is_missing("tag"));
    everything.respond_with(ResponseTemplate::new(200).set_body_json(all)).mount(&mock).await;
    serve(&mock, "api/search", 200, json!([])).await;

    let found = session.answer("search_dashboards", json!({"query": "web-shop", "tag": "prod"})).await;
    let links: Vec<_> = rows(&found["dashboards"]).iter().map(|row| row["link"].clone()).collect();
    assert_eq!(links, ["shop", "old"].map(|uid| format!("{}/grafana/d/{uid}", mock.uri())));
    assert_mentions(session.answer("search_dashboards", json!({"query": "kafka"})).await, &["no dashboard"]);
    assert_eq!(session.answer(TOOL, json!({"uid": "web-shop"})).await["uid"], "shop");
    assert_mentions(session.error(TOOL, json!({"uid": "web"})).await, &["uid old", "uid shop"]);
    assert_mentions(session.error(TOOL, json!({"uid": "kafka"})).await, &["no dashboard"]);
}

#[tokio::test]
async fn library_mixed_and_log_panels_are_run() {
    let targets = json!([
        {"refId": "A", "datasource": {"uid": "logs"}, "expr": "{app=\"$app\"} |= \"$text\""},
        {"refId": "B", "datasource": {"uid": "db"}, "rawSql": "DELETE FROM orders"},
        {"refId": "C", "expr": "up", "hide": true}]);
    let panels = json!([
        {"id": 1, "libraryPanel": {"uid": "lib", "name": "Orders"}},
        {"id": 2, "type": "row", "title": "Detail", "collapsed": true, "panels": [
            {"id": 3, "title": "Orders log", "type": "logs", "datasource": {"uid": "-- Mixed --"}, "targets": targets},
            {"id": 4, "libraryPanel": {"uid": "gone", "name": "Orders log"}}]}]);
    let variables = json!([
        {"name": "app", "type": "query", "datasource": "LOGS", "query": {"label": "app", "stream": "", "type": 1}},
        {"name": "text", "type": "textbox", "query": ""}]);
    let (mock, mut session) =
        grafana(json!({"title": "Shop", "panels": panels, "templating": {"list": variables}})).await;
    let model = json!({"id": 9, "title": "Orders", "type": "stat", "targets": [{"expr": "sum(increase(orders[$__range]))", "instant": true}]});
    serve(&mock, "api/library-elements/lib", 200, json!({"result": {"model": model}})).await;
    let loki = "api/datasources/proxy/uid/logs/loki/api/v1";
    serve(&mock, &format!("{loki}/label/app/values"), 200, json!({"status": "success", "data": ["web", "api"]})).await;
    let streams = json!({"resultType": "streams", "result": [{"stream": {"app": "api"}, "values": [["1769828400000000000", "paid password=hunter22"]]}]});
    Mock::given(path(format!("/grafana/{loki}/query_range")))
        .and(query_param("query", r#"{app="api"} |= "a\"b""#))
        .respond_with(ResponseTemplate::new(200).set_body_json(json!({"status": "success", "data": streams})))
        .mount(&mock)
        .await;

    let orders = session.answer(TOOL, json!({"uid": "shop", "panel": "orders", "since": "2h"})).await;
    assert_eq!(orders["queries"][0]["query"], "sum(increase(orders[7200s]))");
    assert_eq!(rows(&orders["queries"][0]["values"])[0]["value"], 7);
    assert_mentions(orders["sources"].clone(), &["/grafana/d/shop?from=", "viewPanel=1"]);

    let log = session.answer(TOOL, json!({"uid": "shop", "panel": 3, "variables": {"text": "a\"b"}})).await;
    assert!(!log.to_string().contains("hunter22"));
    assert_mentions(
        log,
        &["assuming app=api", "paid password=", "Not run: its data source is mysql", "Hidden queries"],
    );

    assert_mentions(
        session.error(TOOL, json!({"uid": "shop", "panel": "Orders log"})).await,
        &["2 panels", "(in Detail)"],
    );
    assert_mentions(session.error(TOOL, json!({"uid": "shop", "panel": 4})).await, &["library panel"]);
    assert_mentions(
        session.error(TOOL, json!({"uid": "shop", "panel": 3, "variables": {"ap": "x"}})).await,
        &["app and text"],
    );
}

#[tokio::test]
async fn a_v2_dashboard_is_read_through_its_tabs_and_rows() {
    let (mock, mut session) = grafana(json!({})).await;
    let query = json!({"kind": "DataQuery", "group": "prometheus", "datasource": {"name": "${ds}"}, "spec": {"expr": "up{env=~\"$env\"}", "instant": true}});
    let panel = json!({"id": 5, "title": "Up", "vizConfig": {"group": "stat"}, "data": {"spec": {"queries": [{"spec": {"refId": "A", "query": query}}]}}});
    let grid = json!({"kind": "AutoGridLayout", "spec": {"items": [{"spec": {"element": {"name": "panel-5"}}}]}});
    let env = json!({"kind": "CustomVariable", "spec": {"name": "env", "query": "dev,prod", "includeAll": true, "current": {"value": "$__all"}}});
    let row = json!({"kind": "RowsLayout", "spec": {"rows": [{"spec": {"title": "Health", "layout": grid, "variables": [env]}}]}});
    let spec = json!({"title": "New", "elements": {"panel-5": {"kind": "Panel", "spec": panel}},
        "variables": [{"kind": "DatasourceVariable", "spec": {"name": "ds", "pluginId": "prometheus"}}],
        "layout": {"kind": "TabsLayout", "spec": {"tabs": [{"spec": {"title": "Fleet", "layout": row}}]}}});
    serve(&mock, "api/dashboards/uid/new", 406, json!({"message": "dashboard api version not supported"})).await;
    serve(&mock, "api/frontend/settings", 200, json!({"datasources": {}, "namespace": "stacks-7"})).await;
    serve(&mock, "apis/dashboard.grafana.app/v2beta1/namespaces/stacks-7/dashboards/new", 200, json!({"spec": spec}))
        .await;

    let listed = session.answer(TOOL, json!({"uid": "new"})).await;
    assert_eq!(rows(&listed["panels"]), [json!({"id": 5, "title": "Up", "type": "stat", "row": "Fleet / Health"})]);
    for (variables, wanted) in [(json!({}), "(dev|prod)"), (json!({"ENV": "Prod"}), "prod")] {
        let run = session.answer(TOOL, json!({"uid": "new", "panel": "up", "variables": variables})).await;
        assert_eq!(run["queries"][0]["query"], format!("up{{env=~\"{wanted}\"}}"));
        assert_eq!(run["queries"][0]["series_count"], 1);
    }
}

#[tokio::test]
async fn a_panels_queries_are_shown_without_a_data_source() {
    let panel = json!({"id": 1, "title": "Up", "targets": [{"refId": "A", "expr": "up{job=\"$job\"}", "hide": true}]});
    let dashboard = json!({"dashboard": {"title": "Shop", "panels": [panel]}});
    let grafana = serving(&[("/api/dashboards/uid/shop", dashboard)]).await;
    let arguments = json!({"uid": "shop", "panel": "up", "as_written": true});
    let answer = ask(&sandbox().env("GRAFANA_URL", grafana.uri()), "read_dashboard", arguments).await;
    assert_eq!(answer["written"]["rows"], json!([["A", "up{job=\"$job\"}", true]]));
}

#[tokio::test]
async fn a_variable_can_list_a_label_whose_name_has_a_dot() {
    let targets = [json!({"refId": "A", "expr": "up{env=\"$env\"}", "instant": true})];
    let variables = [json!({"name": "env", "type": "query", "query": "label_values(up, deployment.env)"})];
    let panels = [json!({"id": 1, "title": "Up", "targets": targets})];
    let (mock, mut session) =
        grafana(json!({"title": "Shop", "panels": panels, "templating": {"list": variables}})).await;
    serve(&mock, "api/datasources/proxy/uid/prom/api/v1/label/U__deployment_2e_env/values", 200, success(["prod"]))
        .await;
    let answer = session.answer(TOOL, json!({"uid": "shop", "panel": 1})).await;
    assert_eq!(answer["queries"][0]["query"], "up{env=\"prod\"}");
}
