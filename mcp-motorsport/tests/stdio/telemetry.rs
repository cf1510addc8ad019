//! Made-up car data: 288 km/h, with one corner at 72 km/h from 40 s to 45 s into each lap. Steady stays in it 0.2 s longer.

use mcp_common::testing::{assert_mentions, rows, told};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, ResponseTemplate};

use crate::weekend::{QUALIFYING, RACE, Served, Weekend, at, table};

/// When each car began lap 2.
const STARTS: [(u32, f64); 2] = [(7, 90.11), (8, 90.31)];

/// `edit` has Quick's rows, each with its time into the lap. It drops one by making it null.
pub(crate) async fn serve(edit: impl Fn(f64, &mut Value)) -> Served {
    let served = Weekend::new().serve().await;
    for (car, start) in STARTS {
        let corner_end = if car == 7 { 45.0 } else { 45.25 };
        let sample = |tick: i32| {
            let seconds = f64::from(tick) / 4.0;
            let in_corner = (40.0..corner_end).contains(&seconds);
            let (speed, gear, throttle) = if in_corner { (72, 2, 0) } else { (288, 8, 100) };
            let mut row = json!({"date": at(start + seconds), "driver_number": car, "speed": speed, "n_gear": gear,
                "rpm": 11_000 + tick, "throttle": throttle, "brake": 100 - throttle, "drs": if seconds < 9.0 { 12 } else { 8 }});
            if car == 7 {
                edit(seconds, &mut row);
            }
            row
        };
        let samples: Vec<_> = (-8..370).rev().map(sample).filter(|row| !row.is_null()).collect();
        let request = Mock::given(path("/v1/car_data")).and(query_param("driver_number", car.to_string()));
        request.respond_with(table(&samples)).mount(&served.mock).await;
    }
    served
}

pub(crate) fn duel() -> Value {
    json!({"driver": "Quick", "other": "teammate", "lap": 2, "session_key": RACE, "trace": true})
}

async fn ask(served: &Served) -> Value {
    served.start().await.answer("get_telemetry", duel()).await
}

#[tokio::test]
async fn the_time_is_found_in_the_corner_from_the_laps_window_alone() {
    let served = serve(|_, _| {}).await;
    let answer = ask(&served).await;
    assert_mentions(told(&answer), &["0.200 s faster", "level after sector 1", "gained most from 3180 to"]);
    let lap = &rows(&answer["laps"])[0];
    assert_eq!((&lap["full_throttle_percent"], &lap["drs_open_percent"]), (&json!(94.4), &json!(9.9)));
    let zones = rows(&answer["braking"]);
    let zone = ["entry_m", "entry_kmh", "entry_gear", "apex_kmh", "apex_gear"].map(|name| zones[0][name].clone());
    assert_eq!((zones.len(), json!(zone)), (1, json!([3180, 288, 8, 72, 2])));
    let trace = rows(&answer["trace"]);
    assert_eq!((trace.len(), &trace[10]["running_gap_s"], &trace[80]["running_gap_s"]), (81, &json!(0), &json!(-0.2)));

    let requests = served.mock.received_requests().await.unwrap();
    let window =
        "driver_number=7&date%3E=2024-07-07T14%3A01%3A28.11Z&date%3C=2024-07-07T14%3A03%3A02.21Z&session_key=14";
    assert!(requests.iter().any(|request| request.url.query() == Some(window)));
    assert_eq!([served.requests_for("car_data").await, served.requests_for("").await], [2, 10]);
    assert_mentions(told(&answer), &["soft tyres", "minimums were 72 and 72 km/h"]);
}

#[tokio::test]
async fn two_best_laps_of_qualifying_need_race_control_only_if_the_result_cannot_name_them() {
    for (steadys_best, requests) in [(json!(90.3), 8), (Value::Null, 9)] {
        let served = serve(|_, _| {}).await;
        let results = [
            json!({"driver_number": 7, "position": 1, "duration": [90.1]}),
            json!({"driver_number": 8, "position": 2, "duration": [steadys_best]}),
        ];
        served.replace("session_result", table(&results)).await;
        // Lap 2 is the only one with car data, so the feed ends there.
        let mut weekend = Weekend::new();
        weekend.table("laps").retain(|lap| lap["lap_number"].as_u64() <= Some(2));
        served.replace("laps", table(weekend.table("laps"))).await;
        let question = json!({"driver": "Quick", "other": "Steady", "session_key": QUALIFYING});
        let answer = served.start().await.answer("get_telemetry", question).await;
        assert_mentions(told(&answer), &["Quick's lap 2 (1:30.100, best lap, Q1, soft tyres) was 0.200 s faster"]);
        assert_eq!(served.requests_for("").await, requests);
    }
}

#[tokio::test]
async fn missing_frozen_and_zeroed_samples_are_holes() {
    let faults = [Value::Null, json!({"speed": 288, "rpm": 9000, "throttle": 104}), json!({"speed": 0, "rpm": 0})];
    for fault in faults {
        for (until, is_aligned) in [(22.0, true), (30.0, false)] {
            let served = serve(|seconds, row| {
                if (20.0..until).contains(&seconds) {
                    let date = row["date"].take();
                    *row = fault.clone();
                    row.as_object_mut().map(|row| row.insert("date".into(), date));
                }
            });
            let answer = ask(&served.await).await;
            assert_mentions(answer["notes"].clone(), &["Quick's lap 2 is missing or frozen"]);
            assert_eq!(rows(&answer["laps"])[0]["min_speed_kmh"], 72);
            assert_eq!(answer.get("stretches").is_some(), is_aligned, "{answer}");
            assert_eq!(rows(&answer["timed_gaps"])[2]["running_gap_s"], -0.2);
        }
    }
}

#[tokio::test]
async fn unknown_pedals_are_not_pressed_pedals() {
    let served = serve(|_, row| (row["throttle"], row["brake"], row["drs"]) = (json!(104), json!(104), Value::Null));
    let answer = ask(&served.await).await;
    let lap = &rows(&answer["laps"])[0];
    assert!(lap["full_throttle_percent"].is_null() && lap["drs_open_percent"].is_null() && answer["braking"].is_null());
    assert_mentions(answer["notes"].clone(), &["Pedal readings are missing"]);
}

#[tokio::test]
async fn laps_of_different_lengths_are_not_aligned() {
    let answer = ask(&serve(|_, row| row["speed"] = json!(200)).await).await;
    assert_mentions(answer["notes"].clone(), &["cannot be aligned", "5006 m"]);
}

#[tokio::test]
async fn from_2026_there_is_no_drs() {
    let served = serve(|_, _| {}).await;
    let meeting = json!({"meeting_key": 1, "meeting_name": "Atlantis Grand Prix", "year": 2026, "date_start": at(0.0)});
    served.replace("meetings", table(&[meeting])).await;
    let answer = ask(&served).await;
    assert!(rows(&answer["laps"])[0]["drs_open_percent"].is_null());
    assert_mentions(answer["notes"].clone(), &["no DRS from 2026"]);
}

#[tokio::test]
async fn what_cannot_be_answered_says_why() {
    let served = serve(|seconds, row| row["speed"] = json!((seconds < 50.0).then_some(100))).await;
    let mut session = served.start().await;
    assert_mentions(session.error("get_telemetry", duel()).await, &["over a quarter of Quick's lap 2"]);
    assert_mentions(session.error("get_telemetry", json!({"driver": "7", "lap": 40})).await, &["laps 1–12"]);
    assert_mentions(session.error("get_telemetry", json!({"driver": "7", "other": "Quick"})).await, &["Both laps"]);
    served.replace("car_data", ResponseTemplate::new(200).set_body_string("[]")).await;
    assert_mentions(session.error("get_telemetry", json!({"driver": "7"})).await, &["no car data of Quick's lap 12"]);
}
