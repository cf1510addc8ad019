//! Results, schedules and early lap times, from both sources.

use mcp_common::testing::{Era, Replay, Sandbox, Session, assert_mentions, rows, told};
use serde_json::{Value, json};

/// Both sources, but for the one that is `down`.
pub(crate) async fn start(down: &str) -> (Session, [Replay; 2], Sandbox) {
    let openf1 = Replay::start("openf1-replay", &["openf1"], &[]).await;
    let jolpica = Replay::start("replay", &["jolpica"], &[]).await;
    let sandbox = crate::sandbox();
    let config =
        [("openf1", openf1.url.clone()), ("jolpica", format!("{}/ergast/f1", jolpica.url))].map(|(name, url)| {
            format!("[{name}]\nurl = '{}'\nrate_limit = []\n", if name == down { sandbox.dead_url() } else { url })
        });
    let sandbox = sandbox.config(config.concat());
    (sandbox.start(Era::Stateless).await, [openf1, jolpica], sandbox)
}

fn row(table: &Value, surname: &str) -> Value {
    rows(table).into_iter().find(|row| row["driver"].as_str().unwrap().ends_with(surname)).unwrap()
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn either_source_alone_gives_the_same_figures() {
    for (down, note) in [("", ""), ("jolpica", "This is from OpenF1"), ("openf1", "")] {
        let (mut session, _replays, _sandbox) = start(down).await;
        let pole =
            session.answer("get_results", json!({"year": 2023, "grand_prix": "Singapore", "session": "quali"})).await;
        assert_mentions(told(&pole), &["Sainz (Ferrari) took pole", "1:30.984", "0.072 s ahead of George Russell"]);
        assert_eq!(row(&pole["qualifying"], "Tsunoda")["gap_s"], Value::Null);
        let out = json!({"year": 2023, "grand_prix": "Singapore", "session": "quali", "driver": "Verstappen"});
        assert_mentions(session.answer("get_results", out).await, &["missed Q3 by 0.007 s, to Liam Lawson"]);
        let deleted = if down == "openf1" { "deleted laps are not listed" } else { "deleted Albon's 1:33.147" };
        assert_mentions(pole, &[deleted, note]);

        let race = session.answer("get_results", json!({"year": 2024, "grand_prix": "Australia"})).await;
        assert_mentions(told(&race), &["Sainz (Ferrari) won", "by 2.366 s", "Verstappen after 3 laps"]);
        let (lapped, russell) = (row(&race["race"], "Gasly"), row(&race["race"], "Russell"));
        assert_eq!((&lapped["gap_s"], &lapped["laps_behind"], &lapped["grid"]), (&Value::Null, &json!(1), &json!(17)));
        assert_eq!((&russell["position"], &russell["status"]), (&json!(17), &json!("retired")));

        let monaco = session.answer("get_results", json!({"year": 2023, "grand_prix": "Monaco"})).await;
        assert_mentions(monaco, &["Fastest lap: Lewis Hamilton, 1:15.650 on lap 33", note]);

        let sprint =
            session.answer("get_results", json!({"year": 2024, "grand_prix": "Austin", "session": "sprint"})).await;
        assert_mentions(told(&sprint), &["Verstappen", "Grand Prix sprint", "by 3.882 s"]);
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn old_and_odd_results() {
    let (mut session, [_, jolpica], _sandbox) = start("openf1").await;
    let shared = session.answer("get_results", json!({"year": 1956, "grand_prix": 1})).await;
    assert_mentions(told(&shared), &["Fangio and Luigi Musso", "both first", "by 24.400 s"]);
    assert_eq!(["Fangio", "Musso"].map(|name| row(&shared["race"], name)["position"].clone()), [1, 1]);
    assert_eq!(jolpica.hits().await.len(), 1, "a round number needs no calendar");

    let cases: [(Value, &[&str]); 4] = [
        (
            json!({"year": 1956, "grand_prix": 1, "driver": "fangio"}),
            &["shared with Luigi Musso", "after 22 laps (fuel pump)"],
        ),
        (json!({"year": 1984, "grand_prix": 6}), &["Disqualified: Stefan Bellof", "Half points"]),
        (json!({"year": 2021, "grand_prix": "Spa", "driver": "max"}), &["12.5 points"]),
        (json!({"year": 2015, "grand_prix": 16, "session": "qualifying"}), &["1:56.824 in Q2", "0.105 s ahead"]),
    ];
    for (question, expected) in cases {
        assert_mentions(session.answer("get_results", question).await, expected);
    }
    let laps = session.answer("get_lap_times", json!({"year": 2021, "grand_prix": "Belgium", "driver": "RUS"})).await;
    assert_mentions(laps, &["3:29.066", "no sectors"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_schedule_has_local_times_and_cancelled_events() {
    for down in ["", "jolpica"] {
        let (mut session, _replays, _sandbox) = start(down).await;
        let season = session.answer("get_schedule", json!({"year": 2023, "timezone": "America/Los_Angeles"})).await;
        assert_mentions(told(&season), &["22 rounds, 6 with a sprint", "Cancelled: Emilia Romagna"]);
        assert_eq!(rows(&season["rounds"])[20]["race"], "Sat 2023-11-18 22:00");
        let vegas = json!({"year": 2024, "grand_prix": "Vegas", "timezone": "Los Angeles"});
        assert_mentions(session.answer("get_schedule", vegas).await, &["race was on Sat 2024-11-23 22:00"]);
        let imola = session.error("get_results", json!({"year": 2023, "grand_prix": "Imola"})).await;
        assert_mentions(imola, &["was cancelled"]);
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_position_given_twice_has_a_note_but_a_shared_car_has_none() {
    let (mut session, _replays, _sandbox) = start("").await;
    let miami = session.answer("get_results", json!({"year": 2026, "grand_prix": 4, "session": "qualifying"})).await;
    assert_mentions(miami["notes"].clone(), &["same position twice", "P9 to", "Gasly", "Hadjar"]);
    let reims = session.answer("get_results", json!({"year": 1951, "grand_prix": 4})).await;
    assert_mentions(reims["notes"].clone(), &["shared a car"]);
    assert!(!reims["notes"].to_string().contains("twice"), "{reims}");
}
