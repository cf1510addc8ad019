//! `get_tyre_strategy` on recorded races.

use mcp_common::testing::{assert_mentions, chars, rows, told};
use serde_json::{Value, json};

use crate::Rig;

async fn strategy(question: Value) -> Value {
    let rig = Rig::unlimited().await;
    rig.start().await.answer("get_tyre_strategy", question).await
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn abu_dhabi_2025_with_and_without_a_driver() {
    let said = ["medium 1–16, hard 17–40, hard 41–58", "quickest stop of the race was Leclerc's 2.0 s on lap 39"];
    let norris = strategy(json!({"year": 2025, "grand_prix": "Abu Dhabi", "driver": "Norris"})).await;
    assert_mentions(told(&norris), &said);
    assert!(chars(&norris) < 3000, "{norris}");
    let field = strategy(json!({"year": 2025, "grand_prix": "Abu Dhabi"})).await;
    assert_mentions(told(&field), &said);
    assert_eq!((rows(&field["stints"]).len(), rows(&field["stops"]).len()), (47, 27));
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn ocon_stopped_just_before_the_virtual_safety_car_of_australia_2024() {
    let answer = strategy(json!({"session_key": 9488})).await;
    assert_mentions(told(&answer), &["virtual safety car: Alonso, Hülkenberg and Gasly on lap 17."]);
    let albon = strategy(json!({"session_key": 9488, "driver": "Albon"})).await;
    assert_mentions(told(&albon), &["Bottas spent 29.2 s longer in the pit lane"]);
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn monaco_2023_has_rain_and_no_pit_table() {
    let answer = strategy(json!({"session_key": 9094, "driver": "Verstappen"})).await;
    assert_mentions(
        answer.clone(),
        &["medium 1–55, intermediate 56–78", "1 pit stop (lap 55)", "the quickest is unknown"],
    );
    assert_eq!(rows(&answer["stints"])[1]["degradation_s_per_lap"], Value::Null);
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn singapore_2023_has_safety_cars_and_no_laps() {
    let answer = strategy(json!({"session_key": 9165, "driver": "Russell"})).await;
    assert_mentions(answer.clone(), &["the safety car: Russell on lap 20", "virtual safety car: Russell on lap 44"]);
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn a_stop_costs_about_its_time_in_the_lane() {
    for key in [9488, 9839] {
        let cost = &rows(&strategy(json!({"session_key": key})).await["stop_cost"])[0];
        let [loss, lane] = ["loss_s", "lane_s"].map(|column| cost[column].as_f64().unwrap());
        assert!((loss - lane).abs() < 3.5 && cost["stops_measured"].as_u64() > Some(15), "{cost}");
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn places_through_the_virtual_safety_car_of_australia_2024() {
    let answer = strategy(json!({"session_key": 9488})).await;
    assert_mentions(told(&answer), &["(laps 17–18): Pérez gained 3", "Gasly lost 7 (P8 to P15, pitted during)"]);
    let gains = rows(&answer["safety_car_places"]).into_iter().map(|row| row["places_gained"].as_i64().unwrap());
    assert_eq!(gains.sum::<i64>(), 0);
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn without_laps_the_safety_cars_are_listed_but_no_place_or_cost_is_claimed() {
    let rig = Rig::of("openf1-races", &[], "rate_limit = []").await;
    let mut session = rig.start().await;
    for (key, kind) in [(9181, "safety car, then red flag"), (9118, "virtual safety car"), (9221, "safety car")] {
        let answer = session.answer("get_tyre_strategy", json!({"session_key": key})).await;
        assert!(rows(&answer["safety_cars"]).iter().any(|row| row["kind"] == kind), "{answer}");
        assert!(answer["safety_car_places"].is_null(), "{answer}");
        assert_mentions(told(&answer), &["what it cost on track cannot be measured."]);
    }
}
