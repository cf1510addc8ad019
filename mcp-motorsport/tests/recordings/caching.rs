//! What a question costs in requests, cold and repeated.

use mcp_common::testing::{Era, assert_mentions, chars};
use serde_json::{Value, json};

use crate::{Rig, part};

/// Asks under OpenF1's own rate limit and our default one, then again in the same process and in a new one.
async fn ask_cold_and_again(era: Era, question: Value) -> Value {
    let rig = Rig::new(&["--rate-limit"], "").await;
    let mut session = rig.sandbox.start(era).await;
    let answer = session.answer("compare_drivers", question.clone()).await;
    let cold = rig.replay.hits().await;
    assert!((1..=8).contains(&cold.len()), "{cold:?}");
    assert!(cold.iter().all(|hit| hit["status"] == 200), "{cold:?}");
    assert!(chars(&answer) < 3000);

    assert_eq!(session.answer("compare_drivers", question.clone()).await, answer);
    assert!(session.close().await.success());
    assert_eq!(rig.sandbox.start(era).await.answer("compare_drivers", question).await, answer);
    assert_eq!(rig.replay.hits().await, cold);
    answer
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn singapore_2023_qualifying() {
    for era in Era::BOTH {
        let question = json!({"driver": "verstappen", "year": 2023, "grand_prix": "singapore", "session": "qualifying", "sector": 2});
        let answer = ask_cold_and_again(era, question).await;
        assert_mentions(
            answer["summary"].clone(),
            &["0.026 s slower than Pérez in sector 2", "0.137 s faster over the lap", "Q2"],
        );
        assert_eq!(part(&answer["gaps"], "sector_2")["gap_s"], 0.026);
        assert_eq!(part(&answer["gaps"], "lap")["gap_s"], -0.137);
        assert_eq!(part(&answer["best_laps"], "lap")["gap_s"], 0.074);
        assert_mentions(answer["notes"].clone(), &["Pérez's best lap of the session was in Q1"]);
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn abu_dhabi_2025_race() {
    for era in Era::BOTH {
        let question = json!({"driver": "verstappen", "year": 2025, "grand_prix": "Abu Dhabi", "sector": 2});
        let answer = ask_cold_and_again(era, question).await;
        assert_mentions(
            answer["summary"].clone(),
            &["0.068 s faster than Tsunoda in sector 2 over 52 clean laps", "0.120 s slower in sector 2"],
        );
        let sector = part(&answer["gaps"], "sector_2");
        assert_eq!((&sector["gap_s"], &sector["clean_laps"]), (&json!(-0.068), &json!(52)));
        assert_eq!(part(&answer["best_laps"], "sector_2")["gap_s"], 0.12);
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn canada_2026_sprint_qualifying_has_no_race_control() {
    for era in Era::BOTH {
        let rig = Rig::unlimited().await;
        let question = json!({"driver": "verstappen", "year": 2026, "grand_prix": "Canada", "session": "sprint qualifying", "sector": 2});
        let answer = rig.sandbox.start(era).await.answer("compare_drivers", question).await;
        assert_eq!(answer["driver"]["driver_number"], 3);
        assert_mentions(
            answer["summary"].clone(),
            &["0.083 s slower than Hadjar in sector 2", "0.101 s faster over the lap", "SQ3"],
        );
        assert_mentions(answer["notes"].clone(), &["race control messages could not be fetched"]);
        assert_eq!(rig.replay.hits().await.iter().filter(|hit| hit["status"] == 501).count(), 1);
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn a_cold_question_during_a_live_session_is_told_why() {
    let rig = Rig::new(&["--live-session"], "").await;
    let refusal = rig.start().await.error("compare_drivers", json!({"driver": "VER", "session_key": 9161})).await;
    assert_mentions(refusal, &["live F1 session", "30 minutes"]);

    let paying = Rig::new(&["--live-session"], "token = 'subscriber'").await;
    assert_eq!(paying.start().await.answer("resolve_session_key", json!({"session_key": 9161})).await["round"], 15);
}
