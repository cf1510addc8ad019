//! Questions for the live services whose answers are also in the recordings, so that suite checks the expected values.

use mcp_common::testing::{Session, assert_mentions};
use serde_json::{Value, json};

/// A tool, its arguments, and what the answer must say.
pub(crate) type Case = (&'static str, Value, &'static [&'static str]);

pub(crate) async fn check(session: &mut Session, cases: Vec<Case>) {
    for (tool, question, said) in cases {
        let answer = session.answer(tool, question).await;
        // A table that fails, or has changed its shape, leaves only a note.
        assert!(!answer.to_string().contains("could not be fetched"), "{answer}");
        assert_mentions(answer, said);
    }
}

/// Together they stay within one minute's 30 requests.
pub(crate) fn openf1() -> Vec<Case> {
    vec![
        // meetings, sessions
        (
            "resolve_session_key",
            json!({"year": 2023, "grand_prix": "Singapore", "session": "quali"}),
            &["round 15", "9161"],
        ),
        // drivers
        ("resolve_driver_number", json!({"driver": "Verstappen", "session_key": 9161}), &["Pérez (car 11)"]),
        // laps, session_result
        (
            "compare_drivers",
            json!({"driver": "Verstappen", "session_key": 9161, "sector": 2}),
            &["0.026 s slower", "Q2"],
        ),
        // car_data
        ("get_telemetry", json!({"driver": "Verstappen", "session_key": 9094}), &["top speed 270 km/h"]),
        // starting_grid, team_radio
        (
            "get_race_story",
            json!({"driver": "Sainz", "session_key": 9488, "radio": true}),
            &["from P2 on the grid", ".mp3"],
        ),
        // weather, race_control
        ("get_race_story", json!({"session_key": 9488}), &["No rain", "Virtual safety cars on laps 17 and 58"]),
        // the speeds in laps
        ("rank_drivers", json!({"by": "top_speed", "session_key": 9488}), &["336 km/h"]),
        // stints, pit
        (
            "get_tyre_strategy",
            json!({"driver": "Norris", "session_key": 9839}),
            &["medium 1–16", "Leclerc's 2.0 s on lap 39", "20.902 s"],
        ),
    ]
}

pub(crate) fn recorded_jolpica() -> Vec<Case> {
    vec![
        // YEAR
        ("get_schedule", json!({"year": 2021}), &["22 rounds, 3 with a sprint"]),
        // YEAR/ROUND/results, qualifying, sprint
        ("get_results", json!({"year": 1956, "grand_prix": 1}), &["both first"]),
        ("get_results", json!({"year": 2015, "grand_prix": 16, "session": "qualifying"}), &["1:56.824"]),
        ("get_results", json!({"year": 2024, "grand_prix": 19, "session": "sprint"}), &["3.882"]),
        // YEAR/ROUND/laps
        ("get_lap_times", json!({"year": 2021, "grand_prix": 12, "driver": "Russell"}), &["3:29.066"]),
        // YEAR/driverstandings, constructorstandings
        ("get_standings", json!({"year": 2025}), &["Norris won", "423 points"]),
        ("get_standings", json!({"year": 2007, "kind": "constructors"}), &["McLaren was excluded"]),
    ]
}

pub(crate) fn f1db() -> Vec<Case> {
    vec![
        ("get_career", json!({"driver": "Fangio"}), &["51 starts, 24 wins", "5 drivers' titles"]),
        ("get_career", json!({"constructor": "Brawn"}), &["1 constructors' title (2009)"]),
        ("get_records", json!({"circuit": "Monaco", "year_to": 2020}), &["wins: Ayrton Senna (6)", "Most poles"]),
        ("get_records", json!({"by": "pit_stops", "year_from": 2023, "year_to": 2023}), &["101, in the 2023 Dutch"]),
        ("get_results", json!({"year": 1988, "grand_prix": "Monaco", "session": "qualifying"}), &["1:23.998"]),
        ("get_standings", json!({"year": 2021, "progression": true}), &["level on 369.5 each"]),
        ("query_history", json!({"sql": "SELECT count(*) AS races FROM races WHERE year <= 2020"}), &["races 1035"]),
    ]
}
