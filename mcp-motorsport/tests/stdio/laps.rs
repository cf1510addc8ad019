//! `compare_drivers` and `get_lap_times`, and the naming of their session and drivers.

use mcp_common::testing::{Era, assert_mentions, rows, told};
use serde_json::json;

use crate::weekend::{PRACTICE, QUALIFYING, RACE, SPRINT, Weekend, at};

#[tokio::test]
async fn a_driver_alone_means_the_teammate_in_the_latest_race() {
    let served = Weekend::new().serve().await;
    for era in Era::BOTH {
        let answer =
            served.sandbox.start(era).await.answer("compare_drivers", json!({"driver": 8, "sector": "2"})).await;
        assert_eq!(answer["session_key"], RACE);
        assert_mentions(
            answer["summary"].clone(),
            &["Steady was 0.200 s slower than Quick in sector 2 over 9 clean laps"],
        );
    }
}

#[tokio::test]
async fn a_sprint_is_not_the_race() {
    let served = Weekend::new().serve().await;
    let mut session = served.start().await;
    for (name, key) in [("race", RACE), ("sprint", SPRINT)] {
        let answer = session.answer("resolve_session_key", json!({"grand_prix": "atlantis", "session": name})).await;
        assert_eq!(answer["session_key"], key);
    }
}

#[tokio::test]
async fn qualifying_compares_the_last_phase_that_both_ran() {
    let mut weekend = Weekend::new();
    *weekend.table("session_result") = vec![
        json!({"driver_number": 7, "position": 1, "duration": [90.09, 90.03, 90.0]}),
        json!({"driver_number": 8, "position": 2, "duration": [90.27, 90.21, null]}),
    ];
    let served = weekend.serve().await;
    let mut session = served.start().await;
    let answer = session.answer("compare_drivers", json!({"driver": "QUI", "session_key": QUALIFYING})).await;
    assert_mentions(
        answer["summary"].clone(),
        &["0.180 s faster than Steady over the lap (best laps of Q2", "level in sector 1"],
    );
    assert_mentions(answer["summary"].clone(), &["(Quick's in Q3, Steady's in Q2, so not like for like)", "0.210 s"]);
    let best = &rows(&answer["best_laps"])[3];
    assert_eq!([&best["driver_set_on"], &best["other_set_on"]], ["lap 12 (Q3)", "lap 11 (Q2)"]);
    let answer = session.answer("compare_drivers", json!({"driver": "QUI", "session": "Q3"})).await;
    assert_mentions(answer["summary"].clone(), &["Steady set no time in Q3"]);
    assert!(answer["gaps"].is_null());
}

#[tokio::test]
async fn practice_compares_best_laps_that_were_not_deleted() {
    let mut weekend = Weekend::new();
    weekend
        .table("race_control")
        .push(json!({"date": at(1200.0), "message": "CAR 7 (QUI) TIME 1:30.000 DELETED - TRACK LIMITS"}));
    let answer = weekend.ask("compare_drivers", PRACTICE).await;
    assert_mentions(answer["summary"].clone(), &["0.190 s faster than Steady over the lap (best laps"]);
    assert_mentions(answer["notes"].clone(), &["1:30.000 on lap 12 was deleted"]);
    assert!(answer["best_laps"].is_null(), "it would repeat the gaps");
    assert_mentions(answer["best_laps_basis"].clone(), &["The laps in `gaps` are their best"]);
}

#[tokio::test]
async fn different_tyres_are_in_the_summary() {
    for (key, said) in [
        (RACE, "for 4 of the 9 clean laps, and no gap is corrected for that."),
        (PRACTICE, "different tyres: Quick on hard, Steady on medium."),
    ] {
        let mut weekend = Weekend::new();
        weekend.table("stints")[if key == RACE { 2 } else { 3 }]["compound"] = json!("MEDIUM");
        assert_mentions(weekend.ask("compare_drivers", key).await["summary"].clone(), &[said]);
        assert!(!Weekend::new().ask("compare_drivers", key).await["summary"].to_string().contains("tyre"));
    }
}

#[tokio::test]
async fn laps_show_stops_tyres_and_safety_cars_and_come_in_pages() {
    let mut weekend = Weekend::new();
    weekend.table("race_control").extend([
        json!({"date": at(500.0), "category": "SafetyCar", "message": "SAFETY CAR DEPLOYED"}),
        json!({"date": at(600.0), "category": "SafetyCar", "message": "SAFETY CAR IN THIS LAP"}),
        json!({"date": at(700.0), "category": "Flag", "flag": "CLEAR", "scope": "Track", "message": "TRACK CLEAR"}),
    ]);
    let served = weekend.serve().await;
    let mut session = served.start().await;
    let first = session.answer("get_lap_times", json!({"driver": "ada", "limit": 5})).await;
    assert_mentions(told(&first), &["1 pit stop, at the end of lap 6.", "laps 7–12 on used hard (2 laps old)"]);
    assert_mentions(first["notes"].clone(), &["a new set starts at 0"]);
    let second =
        session.answer("get_lap_times", json!({"driver": "ada", "limit": 5, "cursor": first["next_cursor"]})).await;
    let shown: Vec<_> = rows(&second["laps"])
        .iter()
        .map(|lap| json!([lap["lap"], lap["compound"], lap["tyre_age_laps"], lap["marks"]]))
        .collect();
    assert_eq!(
        shown[..4],
        [
            json!([6, "soft", 7, "in-lap, neutralised (safety car)"]),
            json!([7, "hard", 2, "out-lap, neutralised (safety car)"]),
            json!([8, "hard", 3, "neutralised (safety car)"]),
            json!([9, "hard", 4, null]),
        ]
    );
}

#[tokio::test]
async fn what_cannot_be_answered_says_why_before_any_lap_is_fetched() {
    let served = Weekend::new().serve().await;
    let mut session = served.start().await;
    for (question, said) in [
        (
            json!({"driver": "Quick", "year": 2099, "grand_prix": "Mars"}),
            "has not been run yet: it starts on 2099-03-03",
        ),
        (json!({"driver": "Quick", "grand_prix": "Lemuria"}), "was cancelled"),
        (json!({"driver": "Quick", "grand_prix": "x&session_key=1"}), "There are: Atlantis."),
        (json!({"driver": "Quick", "grand_prix": "1", "session": "FP3"}), "no practice 3"),
        (json!({"driver": "Quick", "session": "warm-up"}), "is not a session"),
        (json!({"driver": "Quick", "session_key": 99}), "no session with key 99"),
        (json!({"driver": "Quick", "session_key": RACE, "session": "sprint"}), "one or the other"),
        (json!({"driver": "Comet"}), "Ada Quick (7), Bo Steady (8). Name one"),
        (json!({"driver": "Quick", "year": 24}), "at least 1950"),
        (json!({"driver": "Quick", "year": 20240}), "at most 2100"),
        (json!({"driver": "Senna"}), "No driver is called"),
        (json!({"driver": "Stevens"}), "no teammate"),
        (json!({"driver": "Quick", "other": "7"}), "are both Quick"),
        (json!({"driver": "Quick", "sector": 4}), "sector"),
    ] {
        assert_mentions(session.error("compare_drivers", question).await, &[said]);
    }
    assert_eq!(served.requests_for("laps").await, 0);
}

#[tokio::test]
async fn a_driver_who_did_not_run_is_not_compared() {
    let served = Weekend::new().serve().await;
    let answer = served.start().await.answer("compare_drivers", json!({"driver": "Quick", "other": "Stevens"})).await;
    assert_mentions(answer["summary"].clone(), &["cannot be compared", "no lap time that counts for Stevens"]);
}
