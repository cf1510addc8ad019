//! Standings and head-to-heads, against recorded replies of Jolpica.

use mcp_common::testing::{Era, Replay, Sandbox, assert_mentions, rows};
use serde_json::{Value, json};

async fn ask(tool: &str, question: Value) -> Value {
    let replay = Replay::start("replay", &["jolpica"], &[]).await;
    let config = format!("[jolpica]\nurl = '{}/ergast/f1'\nrate_limit = []", replay.url);
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-motorsport")).config(config);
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

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_disqualification_that_jolpica_lists_as_last_place_is_no_finish() {
    let russell = ask("get_career", json!({"driver": "Russell", "year": 2024})).await;
    let spa = &rows(&russell["rounds"])[13];
    assert_eq!([&spa["grand_prix"], &spa["finish"], &spa["other_finish"]], ["Belgian", "DSQ", "1"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_season_is_counted_over_five_pages_and_teammates_by_round() {
    let norris = ask("get_career", json!({"driver": "NOR", "year": 2024})).await;
    assert_mentions(
        norris["summary"].clone(),
        &["24 starts, 4 wins, 13 podiums", "P2 in the championship", "16–8 in races"],
    );
    let bearman = ask("get_career", json!({"driver": "Bearman", "year": 2024})).await;
    let met: Vec<_> = rows(&bearman["head_to_head"]).iter().map(|row| json!([row["other"], row["rounds"]])).collect();
    assert_eq!(met, [json!(["Nico Hülkenberg", 2]), json!(["Charles Leclerc", 1])]);
}
