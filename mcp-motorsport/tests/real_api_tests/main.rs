//! The live OpenF1. Run by hand, outside a live session.
#![cfg(test)]

mod history;
mod results;

use mcp_common::testing::{Era, Sandbox, assert_mentions, rows};
use serde_json::json;

/// One process asks everything, so that its rate limit covers every request.
#[tokio::test]
#[ignore = "asks the live service"]
async fn every_endpoint_still_has_its_shape() {
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-motorsport")).env("NO_PROXY", "*");
    let mut session = sandbox.start(Era::Stateless).await;

    // meetings and sessions
    let question = json!({"year": 2023, "grand_prix": "Singapore", "session": "qualifying"});
    let found = session.answer("resolve_session_key", question).await;
    assert_eq!((&found["session_key"], &found["round"]), (&json!(9161), &json!(15)));

    // drivers
    let driver = session.answer("resolve_driver_number", json!({"driver": "verstappen", "session_key": 9161})).await;
    assert_eq!(driver["teammate"]["driver_number"], 11);

    // laps and session_result
    let question = json!({"driver": "verstappen", "session_key": 9161, "sector": 2});
    assert_mentions(session.answer("compare_drivers", question).await, &["0.026 s slower", "Q2"]);

    // car_data, by a window of dates
    let telemetry = session.answer("get_telemetry", json!({"driver": "verstappen", "session_key": 9094})).await;
    assert_eq!(rows(&telemetry["laps"])[0]["top_speed_kmh"], 270);

    // weather, starting_grid and team_radio
    let story = session.answer("get_race_story", json!({"driver": "Sainz", "session_key": 9488, "radio": true})).await;
    assert_mentions(story, &["from P2 on the grid", ".mp3"]);
    assert_mentions(session.answer("get_race_story", json!({"session_key": 9488})).await, &["No rain"]);

    // race_control and stints
    let sainz = session.answer("get_lap_times", json!({"driver": "Sainz", "session_key": 9488})).await;
    assert_mentions(rows(&sainz["laps"]).swap_remove(16), &["virtual safety car", "hard"]);

    // pit, with its times
    let strategy = session.answer("get_tyre_strategy", json!({"driver": "Norris", "session_key": 9839})).await;
    assert_mentions(strategy, &["Leclerc's 2.0 s on lap 39", "20.902 s"]);
    // starting_grid, or position without it, and the laps' speeds
    let start = session.answer("rank_drivers", json!({"by": "start", "driver": "Stroll", "session_key": 9488})).await;
    assert_mentions(start, &["P9 to P8"]);
    assert_mentions(
        session.answer("rank_drivers", json!({"by": "top_speed", "session_key": 9488})).await,
        &["336 km/h"],
    );

    // pit: a table that fails or has changed its shape leaves a note
    assert!(!sainz.to_string().contains("could not be fetched"), "{sainz}");
}
