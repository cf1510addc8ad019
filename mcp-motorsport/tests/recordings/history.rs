//! Standings from recorded replies of Jolpica, while F1DB cannot be reached.

use mcp_common::testing::{Era, Replay, assert_mentions, rows};
use serde_json::{Value, json};

async fn ask(tool: &str, question: Value) -> Value {
    let replay = Replay::start("replay", &["jolpica"], &[]).await;
    let config = format!("[jolpica]\nurl = '{}/ergast/f1'\nrate_limit = []", replay.url);
    let sandbox = crate::sandbox().config(config);
    sandbox.start(Era::Stateless).await.answer(tool, question).await
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn norris_won_2025_by_two_points() {
    let answer = ask("get_standings", json!({"year": 2025})).await;
    assert_mentions(
        answer["summary"].clone(),
        &["Norris won", "423 points", "Verstappen (421, 2 behind)", "Piastri (410,"],
    );
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_disqualified_and_excluded_have_no_position_or_gap() {
    for (year, kind, said, status) in [
        (1997, "drivers", "Michael Schumacher was disqualified", "disqualified"),
        (2007, "constructors", "McLaren was excluded", "excluded"),
    ] {
        let answer = ask("get_standings", json!({"year": year, "kind": kind})).await;
        assert_mentions(answer["summary"].clone(), &[said]);
        let row = rows(&answer["standings"]).into_iter().find(|row| row["status"] == status).unwrap();
        assert!(row["position"].is_null() && row["gap_to_leader_points"].is_null(), "{row}");
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_table_labelled_round_8_holds_seven_races() {
    let answer = ask("get_standings", json!({"year": 2026})).await;
    assert_mentions(answer["summary"].clone(), &["After round 7 of 22", "399 points left in 15 races and 3 sprints"]);
}
