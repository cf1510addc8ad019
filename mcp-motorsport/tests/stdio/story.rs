//! `get_race_story` on the made-up weekend, whole and with holes.

use mcp_common::testing::{assert_mentions, rows, told};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, ResponseTemplate};

use crate::weekend::{QUALIFYING, RACE, SPRINT, Served, Weekend, at, table};

fn message(second: f64, lap: u32, text: &str) -> Value {
    json!({"date": at(second), "lap_number": lap, "message": text})
}

/// Steady has pole for the race and Quick for the sprint. Quick leads from lap 1, and Stevens never completes a lap.
fn race() -> Weekend {
    let mut weekend = Weekend::new();
    weekend.table("session_result").extend([
        json!({"driver_number": 7, "position": 1, "number_of_laps": 12, "gap_to_leader": 0}),
        json!({"driver_number": 8, "position": 2, "number_of_laps": 12, "gap_to_leader": 2.4}),
        json!({"driver_number": 9, "position": null, "number_of_laps": 0, "dnf": true}),
    ]);
    weekend
}

async fn serve(weekend: Weekend) -> Served {
    let served = weekend.serve().await;
    for (key, order) in [(QUALIFYING, [8, 7, 9]), (SPRINT, [7, 8, 9])] {
        let grid: Vec<_> = (1..).zip(order).map(|(at, car)| json!({"driver_number": car, "position": at})).collect();
        let request = Mock::given(path("/v1/starting_grid")).and(query_param("session_key", key.to_string()));
        request.respond_with(table(&grid)).mount(&served.mock).await;
    }
    // It also rains long before the start.
    let reading = |minute: i32| {
        let rainfall = i32::from(minute < -20 || (5..=8).contains(&minute) && minute != 6);
        json!({"date": at(f64::from(minute) * 60.0), "rainfall": rainfall, "air_temperature": 20.2})
    };
    served.replace("weather", table(&(-30..30).map(reading).collect::<Vec<_>>())).await;
    served
}

async fn ask(served: &Served, question: Value) -> Value {
    served.start().await.answer("get_race_story", question).await
}

fn outline(story: &Value) -> Vec<String> {
    rows(&story["events"]).iter().map(|row| format!("{} {}", row["lap"], row["kind"].as_str().unwrap())).collect()
}

#[tokio::test]
async fn a_race_is_told_in_order_from_ten_requests() {
    let mut weekend = race();
    weekend.table("race_control").extend([
        message(900.0, 10, "FIA STEWARDS: PENALTY SERVED - 5 SECOND TIME PENALTY FOR CAR 8 (STE) - UNSAFE RELEASE"),
        message(100.0, 2, "SAFETY CAR DEPLOYED"),
        message(200.0, 3, "SAFETY CAR IN THIS LAP"),
        message(700.0, 8, "FIA STEWARDS: 5 SECOND TIME PENALTY FOR CAR 8 (STE) - UNSAFE RELEASE"),
        message(710.0, 8, "FIA STEWARDS: INCIDENT INVOLVING CAR 7 (QUI) NO FURTHER ACTION - IMPEDING"),
        message(720.0, 8, "CAR 7 (QUI) TIME 1:30.100 DELETED - TRACK LIMITS AT TURN 1 LAP 2 15:02:00"),
        message(730.0, 8, "CAR 7 (QUI) TIME 1:30.090 DELETED - TRACK LIMITS AT TURN 1 LAP 3 15:04:00"),
        message(740.0, 8, "CAR 7 (QUI) TIME 1:30.100 REINSTATED"),
    ]);
    let served = serve(weekend).await;
    let story = ask(&served, json!({})).await;
    assert_eq!(
        outline(&story),
        ["1 start", "1 retirement", "1 lead", "2 safety_car", "4 rain", "8 penalty", "12 finish"]
    );
    assert_mentions(told(&story), &["by 2.400 s from Steady", "Rain from lap 4 to lap 6.", "One penalty"]);
    assert_eq!(rows(&story["deleted_laps"]), [json!({"driver": "Quick", "count": 1, "laps": "3"})]);
    assert_eq!(rows(&story["movers"])[0], json!({"driver": "Quick", "grid": 2, "finish": 1, "places_gained": 1}));
    assert_eq!(served.requests_for("").await, 10);

    let sprint = ask(&served, json!({"session": "sprint"})).await;
    assert!(sprint["movers"].is_null(), "the race's grid is not the sprint's: {sprint}");
}

#[tokio::test]
async fn a_driver_has_their_own_stops_and_radio_by_the_page() {
    let served = serve(race()).await;
    let clip = |car, second| json!({"driver_number": car, "date": at(second), "recording_url": format!("https://example.org/{second}.mp3")});
    served.replace("team_radio", table(&[clip(8, -600.0), clip(7, 50.0), clip(8, 200.0)])).await;
    let story = ask(&served, json!({"driver": "steady", "radio": true, "limit": 1})).await;
    assert_mentions(told(&story), &["from P1 on the grid, finished P2, 2.400 s behind Quick", "2 team radio"]);
    assert_eq!(outline(&story), ["1 start", "1 lead", "6 pit_stop", "12 finish"]);
    assert_eq!(rows(&story["radio"]), [json!({"lap": 3, "time_utc": "14:03", "url": "https://example.org/200.mp3"})]);
    let rest =
        ask(&served, json!({"driver": "steady", "radio": true, "limit": 1, "cursor": story["next_cursor"]})).await;
    assert!(rest["events"].is_null() && rows(&rest["radio"])[0]["lap"].is_null(), "{rest}");
    assert_mentions(served.start().await.error("get_race_story", json!({"radio": true})).await, &["Give `driver`"]);
}

#[tokio::test]
async fn a_drivers_race_reads_the_weather_only_if_anyone_may_have_run_wet_tyres() {
    for (compound, requests, said) in [
        (json!("HARD"), 9, "finished P2"),
        (json!("INTERMEDIATE"), 10, "Rain from lap 4 to lap 6 (14:05 to 14:08 UTC)"),
        (Value::Null, 10, "Rain from lap 4"),
    ] {
        let mut weekend = race();
        weekend.table("stints")[1]["compound"] = compound;
        let served = serve(weekend).await;
        assert_mentions(ask(&served, json!({"driver": "steady"})).await, &[said, "1 pit stop on record (lap 6)"]);
        assert_eq!(served.requests_for("").await, requests);
    }
}

#[tokio::test]
async fn the_pit_table_settles_a_visit_that_the_stints_do_not_show() {
    let mut weekend = race();
    weekend.lap(8, 10)["is_pit_out_lap"] = json!(true);
    weekend.table("pit").push(json!({"driver_number": 8, "lap_number": 9, "stop_duration": 2.5}));
    let story = ask(&serve(weekend).await, json!({"driver": "steady"})).await;
    assert_mentions(told(&story), &["2 pit stops on record (laps 6 and 9)"]);
}

#[tokio::test]
async fn a_lap_of_forty_minutes_is_one_red_flag_with_or_without_its_message() {
    for announced in [true, false] {
        let mut weekend = race();
        for car in [7, 8] {
            weekend.lap(car, 12)["lap_duration"] = json!(2400.0 + f64::from(car));
        }
        weekend.table("race_control").extend(announced.then(|| message(1030.0, 12, "RED FLAG")));
        let story = ask(&serve(weekend).await, json!({})).await;
        assert_mentions(told(&story), &["Red flag on lap 12."]);
        assert_mentions(story["events"].clone(), &["40 minutes"]);
    }
}

#[tokio::test]
async fn missing_laps_and_names_invent_no_lead_change() {
    let mut weekend = race();
    weekend
        .table("laps")
        .retain(|lap| lap["driver_number"] != 7 || !(3..=5).contains(&lap["lap_number"].as_u64().unwrap()));
    weekend.table("laps").retain(|lap| lap["lap_number"] != 9);
    *weekend.table("drivers") = [7, 8, 9].map(|car| json!({"driver_number": car, "full_name": null})).into();
    let story = ask(&serve(weekend).await, json!({})).await;
    assert_mentions(told(&story), &["Car 7 won", "1 lead change."]);
    assert_mentions(story["notes"].clone(), &["running order is unknown on laps 3–4"]);
}

#[tokio::test]
async fn the_first_across_the_line_need_not_win() {
    let mut weekend = race();
    weekend.table("session_result")[0] = json!({"driver_number": 7, "position": null, "dsq": true});
    weekend.table("session_result")[1]["position"] = json!(1);
    let story = ask(&serve(weekend).await, json!({})).await;
    assert_mentions(told(&story), &["Steady won", "Quick was first across the line", "was disqualified"]);
}

#[tokio::test]
async fn the_fastest_in_qualifying_need_not_have_pole() {
    let mut weekend = Weekend::new();
    weekend.table("session_result").extend([
        json!({"driver_number": 7, "position": 1, "duration": [90.3, 90.1, 90.0]}),
        json!({"driver_number": 8, "position": 2, "duration": [90.25, 90.3, 90.2]}),
    ]);
    let served = serve(weekend).await;
    let whole = ask(&served, json!({"session": "qualifying"})).await;
    assert_mentions(told(&whole), &["Quick was fastest", "0.200 s ahead of Steady, but Steady has pole"]);
    assert_mentions(ask(&served, json!({"session": "Q1"})).await, &["Steady was fastest in Q1", "0.050 s ahead"]);
}

#[tokio::test]
async fn what_could_not_be_fetched_is_not_reported_as_absent() {
    let served = race().serve().await;
    for endpoint in ["race_control", "weather"] {
        served.replace(endpoint, ResponseTemplate::new(501)).await;
    }
    let story = ask(&served, json!({"session_key": RACE})).await;
    assert!(!told(&story).contains("No "), "{story}");
    assert_mentions(story["notes"].clone(), &["race control messages could not", "rain is unknown"]);

    for (question, said) in [
        (json!({"session_key": 34}), "not been run yet"),
        (json!({"year": 2024, "grand_prix": "Lemuria"}), "cancelled"),
    ] {
        assert_mentions(served.start().await.error("get_race_story", question).await, &[said]);
    }
}

#[tokio::test]
async fn what_the_data_does_not_say_of_a_retirement_is_owned_up_to() {
    let mut weekend = race();
    let incident = "FIA STEWARDS: TURN 6 INCIDENT INVOLVING CARS 8 (STE) AND 9 (STV) UNDER INVESTIGATION";
    weekend.table("race_control").push(message(100.0, 2, incident));
    let story = ask(&serve(weekend).await, json!({"driver": 9})).await;
    assert_mentions(told(&story), &["OpenF1 gives no cause", "No penalty for Stevens given during the race"]);
    assert_mentions(
        story["notes"].clone(),
        &["turn 6 incident involving Steady and Stevens (no offence named), announced on lap 2"],
    );
}

#[tokio::test]
async fn the_races_first_positions_stand_in_for_a_missing_grid_in_the_story_and_the_result() {
    let served = race().serve().await;
    let slots =
        [(7, 2), (8, 1)].map(|(car, place)| json!({"driver_number": car, "position": place, "date": at(-60.0)}));
    let request = Mock::given(path("/v1/position")).and(query_param("session_key", RACE.to_string()));
    request.respond_with(table(&slots)).mount(&served.mock).await;
    let mut session = served.start().await;
    for (tool, key) in [("get_race_story", RACE), ("get_results", RACE), ("get_results", QUALIFYING)] {
        let answer = session.answer(tool, json!({"driver": "Quick", "session_key": key})).await;
        assert_mentions(told(&answer), &["from P2 on the grid"]);
    }
}
