use mcp_common::testing::{Era, Replay, Session, assert_mentions, rows};
use serde_json::json;

use crate::sandbox;

async fn connect() -> (Replay, Session) {
    let replay = Replay::start("replay", &["grafana"], &[]).await;
    let session = sandbox().env("GRAFANA_URL", &replay.url).start(Era::Stateless).await;
    (replay, session)
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn node_exporter_full_has_125_panels() {
    let (_replay, mut session) = connect().await;
    let answer = session.answer("read_dashboard", json!({"uid": "rYdddlPWk"})).await;
    assert_mentions(answer["summary"].clone(), &["Node Exporter Full", "125 panels", "286 queries"]);
    let panels = rows(&answer["panels"]);
    assert_eq!(panels.len(), 125);
    assert!(panels.iter().all(|panel| panel["row"].is_string() && panel["type"] != "row"));
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn legacy_rows_schema_v2_and_library_panels_are_read() {
    let (_replay, mut session) = connect().await;
    for (uid, count) in [("deletion", 12), ("logs", 10), ("000000005", 6), ("F3eInwQ7z", 10)] {
        let answer = session.answer("read_dashboard", json!({"uid": uid})).await;
        let panels = rows(&answer["panels"]);
        assert_eq!(panels.len(), count, "{uid}");
        assert!(panels.iter().all(|panel| panel["type"].is_string()), "{answer}");
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn a_search_links_to_its_dashboard() {
    let (replay, mut session) = connect().await;
    let answer = session.answer("search_dashboards", json!({"query": "TickVault"})).await;
    assert_eq!(rows(&answer["dashboards"])[0]["link"], format!("{}/d/tickvault", replay.url.trim_end_matches('/')));
}
