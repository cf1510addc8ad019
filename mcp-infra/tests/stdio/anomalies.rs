use mcp_common::testing::{assert_mentions, rows};
use serde_json::json;

use crate::mocks::{END, over_time, series};

#[tokio::test]
async fn errors_are_a_share_of_requests_with_their_onset_and_what_held_still() {
    let failed = |minute: f64| 60.0 * ((minute + 1100.0) + 9.0 * (minute + 40.0).max(0.0));
    let all = [
        series(&json!({"__name__": "hits_total", "status": "503"}), failed),
        series(&json!({"__name__": "node_memory_free"}), |_| 7.0),
        series(&json!({"__name__": "hits_total", "status": "200"}), |minute| {
            3000.0 * (minute + 1100.0) - failed(minute)
        }),
    ];
    let period = json!({"since": END - 21_600, "until": END});
    let answer = over_time(&all, "find_anomalies", period.clone()).await;
    assert_mentions(answer["summary"].clone(), &["5xx went from 2% to 20% of requests", "stayed at about 50/s"]);
    assert_eq!(rows(&answer["anomalies"])[0]["since"], "2026-01-31T02:20:00Z");
    assert_mentions(answer["notes"].clone(), &["Unchanged in level or trend: node_memory_*."]);
    let errors_alone = over_time(&all[..1], "find_anomalies", period).await;
    assert!(!errors_alone.to_string().contains("of requests"), "{errors_alone}");
}
