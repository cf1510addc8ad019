//! OpenF1 failing, in part or in whole.

use mcp_common::testing::assert_mentions;
use serde_json::json;
use wiremock::matchers::any;
use wiremock::{Mock, ResponseTemplate};

use crate::weekend::{RACE, SPRINT, Weekend, table};

fn lock_out() -> ResponseTemplate {
    ResponseTemplate::new(401).set_body_json(json!({"detail": "Live F1 session in progress."}))
}

#[tokio::test]
async fn during_a_lock_out_old_questions_are_answered_and_new_ones_told_why() {
    let served = Weekend::new().serve().await;
    let question = json!({"driver": "Quick", "session_key": RACE});
    let before = served.start().await.answer("compare_drivers", question.clone()).await;

    served.mock.reset().await;
    Mock::given(any()).respond_with(lock_out()).mount(&served.mock).await;
    let mut session = served.start().await;
    assert_eq!(session.answer("compare_drivers", question).await, before);
    let laps =
        session.answer("get_lap_times", json!({"driver": "Steady", "year": 2024, "grand_prix": "Atlantis"})).await;
    assert_mentions(laps, &["1:30.200"]);
    assert_eq!(served.requests_for("").await, 0);

    let refusal = session.error("compare_drivers", json!({"driver": "Quick", "session_key": SPRINT})).await;
    assert_mentions(refusal, &["live F1 session", "30 minutes after", "Atlantis Grand Prix sprint"]);
    assert_eq!(served.requests_for("").await, 1);
}

#[tokio::test]
async fn an_optional_table_costs_a_note_and_a_501_is_not_retried() {
    let served = Weekend::new().serve().await;
    for endpoint in ["race_control", "pit", "stints"] {
        served.replace(endpoint, ResponseTemplate::new(501)).await;
    }
    let answer = served.start().await.answer("compare_drivers", json!({"driver": "Quick"})).await;
    assert_mentions(answer["summary"].clone(), &["0.200 s faster than Steady per lap over 9 clean laps"]);
    assert_mentions(
        answer["notes"].clone(),
        &["race control messages could not", "pit stops could not", "stints could not"],
    );
    assert_eq!((served.requests_for("race_control").await, served.requests_for("pit").await), (1, 1));
}

#[tokio::test]
async fn no_laps_and_no_reply_are_different_failures() {
    for (reply, said) in [
        (table(&[]), "has no laps for the 2024 Atlantis Grand Prix race"),
        (ResponseTemplate::new(200).set_body_json(json!([])), "has no laps"),
        (ResponseTemplate::new(404).set_body_string("Not Found"), "Check `url`"),
        (ResponseTemplate::new(401).set_body_json(json!({"detail": "Token expired"})), "Check `token`"),
    ] {
        let served = Weekend::new().serve().await;
        served.replace("laps", reply).await;
        assert_mentions(served.start().await.error("get_lap_times", json!({"driver": "Quick"})).await, &[said]);
    }
}

#[tokio::test]
async fn doctor_asks_the_service_itself() {
    let (_session, mut served) = crate::results::serve(&[("2024", &[])]).await;
    let f1db = crate::f1db::release::Release::up_to_date().serve().await;
    served.sandbox = served.sandbox.env("MCP_SERVERS_F1DB_URL", f1db.mock.uri());
    let well = served.sandbox.run(&["doctor"]).await;
    assert!(well.status.success());
    assert_mentions(String::from_utf8(well.stdout).unwrap(), &["lists 5 sessions", "lists 0 rounds"]);

    served.replace("sessions", lock_out()).await;
    let locked = served.sandbox.run(&["doctor"]).await;
    assert_eq!(locked.status.code(), Some(1));
    assert_mentions(String::from_utf8(locked.stdout).unwrap(), &["FAILED", "live F1 session"]);
}
