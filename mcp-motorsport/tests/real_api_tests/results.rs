//! The live Jolpica.

use mcp_common::testing::{Era, Sandbox, assert_mentions, rows};
use serde_json::json;

#[tokio::test]
#[ignore = "asks the live service"]
async fn calendars_results_and_laps_still_have_their_shape() {
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-motorsport")).env("NO_PROXY", "*");
    let mut session = sandbox.start(Era::Stateless).await;
    assert_eq!(rows(&session.answer("get_schedule", json!({"year": 2021})).await["rounds"]).len(), 22);
    for (question, expected) in [
        (json!({"year": 1956, "grand_prix": 1}), "both first"),
        (json!({"year": 2015, "grand_prix": 16, "session": "qualifying"}), "1:56.824"),
        (json!({"year": 2024, "grand_prix": 19, "session": "sprint"}), "3.882"),
    ] {
        assert_mentions(session.answer("get_results", question).await, &[expected]);
    }
    let laps = session.answer("get_lap_times", json!({"year": 2021, "grand_prix": 22, "driver": "Hamilton"})).await;
    assert_eq!(rows(&laps["laps"]).len(), 58);
    assert_mentions(laps, &["in-lap"]);
}
