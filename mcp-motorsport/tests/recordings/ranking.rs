//! Rankings and gaps on track, against what happened.

use mcp_common::testing::{assert_mentions, chars, rows};
use serde_json::json;

use crate::Rig;

#[tokio::test]
#[ignore = "needs the recordings"]
async fn fastest_laps() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    let monaco = session.answer("rank_drivers", json!({"year": 2023, "grand_prix": "Monaco"})).await;
    assert_mentions(monaco["summary"].clone(), &["Hamilton had the fastest lap", "1:15.650 (lap 33"]);

    for (phase, albon) in [("qualifying", "1:32.668"), ("Q2", "1:33.719")] {
        let question = json!({"year": 2023, "grand_prix": "Singapore", "session": phase, "driver": "Albon"});
        let answer = session.answer("rank_drivers", question).await;
        assert_mentions(answer["summary"].clone(), &["Sainz had the fastest lap", albon]);
        if phase == "Q2" {
            assert_mentions(answer["notes"].clone(), &["Deleted, so not a best: Albon's 1:33.147"]);
        } else {
            assert_mentions(answer["summary"].clone(), &["1:30.984", "0.072 s ahead of Russell"]);
        }
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn every_measure_of_every_race() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    for (key, by, facts) in [
        (9094, "sector_2", ["Gasly had", "35.628"]),
        (9094, "ideal_lap", ["Hamilton had", "1:15.499"]),
        (9094, "race_pace", ["Verstappen had", "1:17.770"]),
        (9094, "start", ["Pérez had", "P20 to P18, with a pit stop"]),
        (9488, "top_speed", ["336 km/h (lap 42", "326 km/h, by Hülkenberg"]),
        (9488, "clean_air_pace", ["Gasly's few laps", "Sainz was quickest"]),
        (9839, "race_pace", ["medium-hard-hard", "Norris was 0.017 s a lap slower than Verstappen (51 laps)"]),
        (9839, "overtakes", ["Norris passed Antonelli (lap 18)", "Tsunoda (lap 23)"]),
        (9839, "start", ["Norris ranks", "1 place lost (P2 to P3)"]),
    ] {
        let answer = session.answer("rank_drivers", json!({"session_key": key, "by": by, "driver": "Norris"})).await;
        assert_mentions(answer["summary"].clone(), &facts);
        assert!(chars(&answer) < 3000, "{answer}");
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn the_gap_on_track_ends_at_the_winning_margin() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    for (key, second, winner, margin) in [(9094, 14, 1, 27.921), (9488, 16, 55, 2.366), (9839, 81, 1, 12.594)] {
        let answer =
            session.answer("compare_drivers", json!({"session_key": key, "driver": second, "other": winner})).await;
        let last_row = rows(&answer["gap_on_track"]).pop().unwrap();
        let gap = last_row["gap_s"].as_f64().unwrap();
        assert!((gap - margin).abs() < 0.15, "{key}: {gap}");
    }
}
