//! Faults in OpenF1's data cost a note, never a wrong figure or the answer.

use mcp_common::testing::{assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::Mock;
use wiremock::matchers::query_param;

use crate::weekend::{QUALIFYING, RACE, Weekend, at, drivers, table};

/// The gap and the number of clean laps, for sector 2 and for the lap.
fn pace(answer: &Value) -> Value {
    let gaps = rows(&answer["gaps"]);
    json!([1, 3].map(|row| [&gaps[row]["gap_s"], &gaps[row]["clean_laps"]]))
}

#[tokio::test]
async fn a_lap_missing_for_every_car() {
    let mut weekend = Weekend::new();
    weekend.table("laps").retain(|lap| lap["lap_number"] != 4);
    weekend.table("laps").push(json!({"driver_number": null, "lap_number": 4}));
    let answer = weekend.ask("compare_drivers", RACE).await;
    assert_eq!(pace(&answer), json!([[-0.2, 8], [-0.2, 8]]));
    assert_mentions(answer["notes"].clone(), &["no record of Quick's lap 4", "no record of Steady's lap 4"]);
}

#[tokio::test]
async fn sectors_that_do_not_add_up() {
    let mut weekend = Weekend::new();
    weekend.lap(7, 3)["duration_sector_2"] = json!(12.5);
    let answer = weekend.ask("compare_drivers", RACE).await;
    assert_eq!(pace(&answer), json!([[-0.2, 8], [-0.2, 9]]));
    assert_eq!(rows(&answer["best_sectors"])[1]["driver_s"], 30);
    assert_mentions(answer["notes"].clone(), &["do not add up to the time of Quick's lap 3"]);
}

#[tokio::test]
async fn a_sector_missing_from_most_laps() {
    let mut weekend = Weekend::new();
    for lap in 1..=10 {
        weekend.lap(8, lap)["duration_sector_2"] = Value::Null;
    }
    let served = weekend.serve().await;
    let answer = served.start().await.answer("compare_drivers", json!({"driver": "Quick", "sector": 2})).await;
    assert_eq!(pace(&answer), json!([[null, 2], [-0.2, 9]]));
    assert_mentions(
        answer["summary"].clone(),
        &["only 2 laps were clean and timed in sector 2", "0.200 s faster than Steady per lap"],
    );
}

#[tokio::test]
async fn missing_stints_and_a_null_compound() {
    let mut weekend = Weekend::new();
    weekend.table("stints").remove(0);
    let answer = weekend.ask("get_lap_times", RACE).await;
    assert_mentions(answer["notes"].clone(), &["no tyre compound for laps 1–6."]);

    let mut weekend = Weekend::new();
    weekend.table("stints")[1]["compound"] = Value::Null;
    let answer = weekend.ask("get_lap_times", RACE).await;
    assert_mentions(answer["notes"].clone(), &["no tyre compound for laps 7–12."]);
}

#[tokio::test]
async fn a_red_flag_lap_of_forty_minutes() {
    let mut weekend = Weekend::new();
    for car in [7, 8] {
        let lap = weekend.lap(car, 12);
        (lap["lap_duration"], lap["duration_sector_3"]) = (json!(2400 + car), Value::Null);
    }
    weekend
        .table("race_control")
        .push(json!({"date": at(1050.0), "flag": "RED", "scope": "Track", "message": "RED FLAG"}));
    let answer = weekend.ask("compare_drivers", RACE).await;
    assert_eq!(pace(&answer), json!([[-0.2, 8], [-0.2, 8]]));
    assert_mentions(answer["notes"].clone(), &["Quick stood still for minutes on lap 12"]);
}

#[tokio::test]
async fn a_driver_list_with_every_name_null() {
    let mut weekend = Weekend::new();
    *weekend.table("drivers") =
        [7, 8].map(|car| json!({"driver_number": car, "full_name": null, "team_name": null})).into();
    let served = weekend.serve().await;
    let mut session = served.start().await;
    assert_mentions(session.error("compare_drivers", json!({"driver": "Quick"})).await, &["Give the car number"]);
    let by_number = session.answer("compare_drivers", json!({"driver": 7, "other": 8})).await;
    assert_mentions(by_number["summary"].clone(), &["Car 7 was 0.200 s faster than Car 8"]);

    Mock::given(query_param("meeting_key", "1")).respond_with(table(&drivers())).mount(&served.mock).await;
    let by_name = session.answer("compare_drivers", json!({"driver": "Quick"})).await;
    assert_mentions(by_name, &["Quick was 0.200 s faster than Steady", "the weekend's other sessions"]);
}

#[tokio::test]
async fn qualifying_with_no_result_yet() {
    let answer = Weekend::new().ask("compare_drivers", QUALIFYING).await;
    assert_mentions(answer["summary"].clone(), &["0.200 s faster than Steady over the lap (best laps,"]);
    assert_mentions(answer["notes"].clone(), &["phases are unknown"]);
}

#[tokio::test]
async fn an_official_lap_missing_from_the_feed() {
    let mut weekend = Weekend::new();
    weekend.table("session_result").extend(
        [(7, 89.5), (8, 90.2)]
            .map(|(car, time)| json!({"driver_number": car, "position": null, "duration": [time, null, null]})),
    );
    let answer = weekend.ask("compare_drivers", QUALIFYING).await;
    let gaps: Vec<_> = rows(&answer["gaps"]).iter().map(|row| row["gap_s"].clone()).collect();
    assert_eq!(json!(gaps), json!([null, null, null, -0.7]));
    assert_mentions(answer["notes"].clone(), &["Quick's 1:29.500 is in the result but not among the laps"]);
}
