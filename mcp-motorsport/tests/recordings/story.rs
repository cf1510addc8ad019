//! `get_race_story` on real sessions.

use mcp_common::testing::{assert_mentions, rows, told};
use serde_json::{Value, json};

use crate::Rig;

async fn story(question: Value) -> Value {
    Rig::unlimited().await.start().await.answer("get_race_story", question).await
}

fn laps_of(story: &Value, kind: &str) -> Vec<u64> {
    rows(&story["events"]).iter().filter(|row| row["kind"] == kind).map(|row| row["lap"].as_u64().unwrap()).collect()
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn australia_2024_in_one_call() {
    let story = story(json!({"year": 2024, "grand_prix": "Australia"})).await;
    assert_mentions(
        told(&story),
        &[
            "Sainz won the 2024 Australian Grand Prix race by 2.366 s from Leclerc",
            "Verstappen retired after 3 laps",
            "Virtual safety cars on laps 17 and 58",
            "One penalty given during the race: 5-second time penalty for Gasly",
        ],
    );
    assert_eq!((laps_of(&story, "lead"), laps_of(&story, "retirement")), (vec![2], vec![4, 16, 57]));
    assert_mentions(story["notes"].clone(), &["no verdict on record", "turn 6 incident involving Alonso and Russell"]);
    assert!(story.to_string().len() < 3000);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn singapore_2023_qualifying_in_one_call() {
    let story = story(json!({"year": 2023, "grand_prix": "Singapore", "session": "qualifying"})).await;
    assert_mentions(
        told(&story),
        &["Sainz took pole", "1:30.984, 0.072 s ahead of Russell", "red flag (Q1)", "deleted: Albon's 1:33.147"],
    );
    let deleted = rows(&story["timeline"]).into_iter().find(|row| row["kind"] == "deleted_lap").unwrap();
    assert_mentions(deleted, &["Q2", "(lap 11)"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn abu_dhabi_2025_has_six_penalties_of_which_two_were_served() {
    let story = story(json!({"session_key": 9839})).await;
    assert_eq!(laps_of(&story, "penalty"), [14, 29, 38, 46, 58, 58]);
    assert_eq!(laps_of(&story, "lead").len(), 2);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn one_driver_in_the_rain_of_monaco_2023() {
    let story = story(json!({"session_key": 9094, "driver": "Alonso", "radio": true, "limit": 50})).await;
    assert_mentions(
        told(&story),
        &[
            "finished P2, 27.921 s behind Verstappen",
            "Stroll and Bottas ran wet-weather tyres from lap 52,",
            "station shows rain from lap 54",
        ],
    );
    assert_eq!(laps_of(&story, "pit_stop"), [54, 55]);
    assert!(rows(&story["radio"]).iter().all(|clip| clip["url"].as_str().unwrap().contains("FERALO01_14")));
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_race_without_laps_keeps_its_safety_cars() {
    let story = story(json!({"session_key": 9165})).await;
    assert_mentions(told(&story), &["by 0.812 s", "Safety car on lap 20; virtual safety car on lap 44"]);
    assert_mentions(story["notes"].clone(), &["lead changes and positions are unknown", "not in the result: Car 18"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn an_early_retirement_does_not_hide_the_safety_cars() {
    let story = story(json!({"session_key": 9488, "driver": "Verstappen"})).await;
    assert_mentions(told(&story), &["retired after 3 laps", "Led lap 1.", "cars on laps 17 and 58"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn alonso_lost_20_seconds_after_australia_2024() {
    let story = story(json!({"session_key": 9488, "driver": "Alonso"})).await;
    assert_mentions(
        told(&story),
        &["100.992 s behind", "line 81.0 s behind Sainz", "adds 20 s", "behind Stroll and Tsunoda"],
    );
    assert!(!told(&story).contains("No penalty"), "{story}");
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_thinly_recorded_race_has_no_sweeping_claim() {
    let story = story(json!({"session_key": 11291})).await;
    assert_mentions(
        told(&story),
        &[
            "wherever the order is known",
            "messages stop before the end.",
            "No safety car or red flag, as far as the messages go.",
        ],
    );
    assert_mentions(story["notes"].clone(), &["No chequered flag", "running order is unknown"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn disqualified_cars_are_named_and_a_suspended_start_is_no_red_flag() {
    let rig = Rig::of("openf1-races", &[], "rate_limit = []").await;
    let mut session = rig.start().await;
    let austin = session.answer("get_race_story", json!({"year": 2023, "grand_prix": "Austin"})).await;
    assert_mentions(
        told(&austin),
        &["by 10.730 s from Norris", "Hamilton was disqualified", "Leclerc was disqualified"],
    );
    let points = session.answer("get_results", json!({"year": 2023, "grand_prix": "Austin"})).await;
    assert!(
        rows(&points["race"])[1]["points"].is_null() && points["notes"].to_string().contains("0 points"),
        "{points}"
    );
    let norris =
        session.answer("get_race_story", json!({"year": 2024, "grand_prix": "Austria", "driver": "norris"})).await;
    assert_mentions(
        norris,
        &["retired after 64 laps (classified P20)", "(causing a collision), after an incident with Norris"],
    );
    let perez = session.answer("get_race_story", json!({"year": 2023, "grand_prix": "Japan", "driver": "perez"})).await;
    assert_mentions(perez, &["and stayed 41 minutes"]);
    let both = session
        .answer("get_tyre_strategy", json!({"year": 2025, "grand_prix": "Belgium", "driver": "norris, piastri"}))
        .await;
    assert_mentions(told(&both), &["Norris", "Piastri"]);
    let spa = session.answer("get_race_story", json!({"year": 2025, "grand_prix": "Belgium"})).await;
    assert_mentions(told(&spa), &["The start was suspended"]);
    assert_eq!((laps_of(&spa, "red_flag"), laps_of(&spa, "safety_car")), (vec![], vec![1]));
}
