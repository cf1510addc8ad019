//! What the model is told of the sources and the time zone.

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::json;

use crate::mocks::{END, over_time, series, serving, success};
use crate::sandbox;

#[tokio::test]
async fn the_instructions_say_which_sources_are_on_and_an_error_names_a_tool_that_can_answer() {
    let plain = sandbox();
    let error = plain.start(Era::Stateless).await.error("query_prometheus", json!({"query": "up"})).await;
    assert_mentions(error, &["not configured", "get_server_health"]);

    let remote =
        sandbox().config("[host]\nenabled = false\n[docker]\nenabled = false").env("PROMETHEUS_URL", plain.dead_url());
    let mut session = remote.start(Era::Stateless).await;
    assert_mentions(
        session.greeting["instructions"].clone(),
        &["present: Prometheus.", "do not ask of them: this machine"],
    );
    assert_mentions(session.error("list_processes", json!({})).await, &["switched off", "query_prometheus"]);
    let error = session.error("query_prometheus", json!({"query": "up"})).await;
    assert!(!error.contains("still"), "{error}");
}

#[tokio::test]
async fn times_are_read_and_told_in_the_operators_zone() {
    let sample = json!({"metric": {"__name__": "boot_time_seconds"}, "value": [END, "1751328000"]});
    let store = serving(&[("/api/v1/query", success(json!({"resultType": "vector", "result": [sample]})))]).await;
    for zone in ["Europe/Madrid", "local"] {
        let sandbox = sandbox().config(format!("[server]\ntimezone = '{zone}'")).env("PROMETHEUS_URL", store.uri());
        let sandbox = if zone == "local" { sandbox.env("TZ", "Europe/Madrid") } else { sandbox };
        let mut session = sandbox.start(Era::Stateless).await;
        let answer =
            session.answer("query_prometheus", json!({"query": "boot_time_seconds", "time": "2026-01-31 04:00"})).await;
        assert_mentions(answer["summary"].clone(), &["2025-07-01T02:00:00+02:00", "at 2026-01-31T04:00:00+01:00"]);
        assert!(answer["sources"][0]["fetched_at"].as_str().unwrap().ends_with('Z'), "{answer}");
        assert_mentions(session.greeting["instructions"].clone(), &["are in Europe/Madrid"]);
    }
    let refusal = sandbox().config("[server]\ntimezone = 'Europe/Madird'").run(&["tools"]).await;
    assert_mentions(String::from_utf8_lossy(&refusal.stderr), &["`timezone`", "Europe/Madrid"]);
}

#[tokio::test]
async fn a_summary_has_units_and_the_table_has_numbers() {
    let all = [series(&json!({"__name__": "heap_bytes"}), |minute| if minute < -60.0 { 1024.0 } else { 81_625_088.0 })];
    let answer =
        over_time(&all, "query_prometheus", json!({"query": "heap_bytes", "start": END - 64_800, "end": END})).await;
    assert_mentions(answer["summary"].clone(), &["min 1024 bytes (1.0 KiB)", "last 81625088 bytes (77.8 MiB)"]);
    assert_eq!(rows(&answer["series"])[0]["last"], 81_625_088);
}
