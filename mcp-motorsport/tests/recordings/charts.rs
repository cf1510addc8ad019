//! Charts of real sessions.

use serde_json::json;

use crate::Rig;

#[tokio::test]
#[ignore = "needs the recordings"]
async fn each_chart_has_the_colours_of_its_teams_or_tyres() {
    let (red_bull, ferrari, sauber, wet, intermediate) = (0x36_71_C6, 0xE8_00_20, 0x52_E2_52, 0x2B_7F_E0, 0x43_B0_2A);
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    for (tool, question, colours) in [
        ("get_lap_times", json!({"session_key": 9094, "driver": "Perez"}), [red_bull, wet]),
        ("compare_drivers", json!({"session_key": 9488, "driver": "Sainz", "other": "Perez"}), [red_bull, ferrari]),
        ("get_telemetry", json!({"session_key": 9094, "driver": "Perez", "other": "Alonso"}), [red_bull, 0x35_8C_75]),
        ("get_tyre_strategy", json!({"session_key": 9094}), [wet, intermediate]),
        ("get_race_story", json!({"session_key": 9488}), [ferrari, sauber]),
    ] {
        let (_, picture) = session.chart(tool, question).await;
        assert!(colours.iter().all(|&colour| picture.pixels_of(colour) > 100), "{tool}");
    }
}
