use mcp_common::testing::{Era, Replay, assert_mentions};
use serde_json::json;

use crate::sandbox;

#[tokio::test]
#[ignore = "needs the recordings"]
async fn grafanas_inactive_rules_are_no_alerts() {
    let replay = Replay::start("replay", &["grafana"], &[]).await;
    let config = "[host]\nenabled = false\n[docker]\nenabled = false";
    let mut session = sandbox().config(config).env("GRAFANA_URL", &replay.url).start(Era::Stateless).await;
    let answer = session.answer("list_alerts", json!({})).await;
    // The proxy to Prometheus was not recorded.
    assert_eq!(answer["summary"], "Incomplete: Prometheus alerts could not be read. No alert is firing.");
    let diagnosis = session.answer("diagnose", json!({})).await;
    assert_eq!(diagnosis["verdict"], "unknown");
    assert_mentions(diagnosis["checked"].to_string(), &["Grafana alerts: 2 rules"]);
}
