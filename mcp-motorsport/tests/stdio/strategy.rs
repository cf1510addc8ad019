//! `get_tyre_strategy` on races whose degradation, stops and gaps are known by construction.

use mcp_common::testing::{assert_mentions, rows, told};
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::weekend::{PRACTICE, QUALIFYING, RACE, Weekend, at};

const TOOL: &str = "get_tyre_strategy";

/// Fifty laps. Fuel is worth 0.06 s a lap and the tyres lose 0.1 s. Steady (8) runs 1 s behind Quick (7) and stops on lap 20,
/// two laps before her. `lost` adds to a car's lap.
fn race(lost: impl Fn(u32, u32) -> f64) -> Weekend {
    let mut weekend = Weekend::new();
    for table in ["laps", "stints", "pit"] {
        weekend.table(table).clear();
    }
    for (car, stop, stationary, mut clock) in [(7, 22, 2.2, 0.0), (8, 20, 2.6, 1.0)] {
        for lap in 1..=50 {
            let age = if lap > stop { lap - stop - 1 } else { lap - 1 };
            let in_the_pits = if lap == stop + 1 { 20.0 } else { 0.0 };
            let time = 90.0 + 0.06 * f64::from(50 - lap) + 0.1 * f64::from(age) + in_the_pits + lost(car, lap);
            weekend.table("laps").push(json!({"driver_number": car, "lap_number": lap, "date_start": at(clock),
                "lap_duration": time, "is_pit_out_lap": lap == stop + 1}));
            if lap == stop + 1 {
                weekend.table("pit").push(json!({"driver_number": car, "lap_number": stop, "date": at(clock + 18.0),
                    "lane_duration": 19.0 + stationary, "stop_duration": stationary}));
            }
            clock += time;
        }
        weekend.table("stints").extend([stint(car, 1, stop, "MEDIUM", 0), stint(car, stop + 1, 50, "HARD", 0)]);
    }
    weekend
}

fn plain_race() -> Weekend {
    race(|_, _| 0.0)
}

fn stint(car: u32, first: u32, last: u32, compound: &str, age: u32) -> Value {
    json!({"driver_number": car, "lap_start": first, "lap_end": last, "compound": compound, "tyre_age_at_start": age})
}

fn column(table: &Value, name: &str) -> Value {
    rows(table).iter().map(|row| row[name].clone()).collect()
}

async fn whole_field(weekend: Weekend) -> Value {
    let served = weekend.serve().await;
    served.start().await.answer(TOOL, json!({"session_key": RACE})).await
}

#[tokio::test]
async fn degradation_is_free_of_fuel_and_of_a_spin() {
    let answer = race(|_, lap| if lap == 10 { 9.0 } else { 0.0 }).ask(TOOL, RACE).await;
    assert_eq!(column(&answer["stints"], "degradation_s_per_lap"), json!([0.1, 0.1]));
    assert_eq!(column(&answer["stints"], "clean_laps"), json!([19, 27]));
    assert_eq!(column(&answer["stints"], "pace_s"), json!([91.1, 91.4]));
    assert_eq!(column(&answer["compounds"], "degradation_s_per_lap"), json!([0.1, 0.1]));
    assert_mentions(answer.clone(), &["medium 1–22, hard 23–50", "Quick's 2.2 s on lap 22", "0.060 s a lap"]);
}

#[tokio::test]
async fn an_undercut_works_or_is_lost_in_the_pits() {
    // Two laps on tyres 20 laps newer, then one on tyres 2 laps older.
    let answer = whole_field(plain_race()).await;
    assert_eq!(answer["undercuts"]["rows"], json!([["Steady", 20, "Quick", 22, 1, -2.8, 3.8, -0.4, true, 1]]));
    let answer = race(|car, lap| if (car, lap) == (8, 21) { 5.0 } else { 0.0 }).ask(TOOL, RACE).await;
    assert_eq!(answer["undercuts"]["rows"], json!([["Steady", 20, "Quick", 22, 1, 2.2, -1.2, -0.4, false, 0]]));
    assert_mentions(told(&answer), &["Steady stopped before Quick on lap 20, lost 1.2 s and stayed behind"]);
}

#[tokio::test]
async fn a_stop_is_under_the_safety_car_only_if_that_came_out_first() {
    let mut weekend = plain_race();
    // Steady's stop is over by second 1890, on a lap that the safety car then neutralises.
    weekend.table("race_control").extend([
        json!({"date": at(1920.0), "message": "SAFETY CAR DEPLOYED"}),
        json!({"date": at(2300.0), "flag": "CLEAR", "scope": "Track", "message": "TRACK CLEAR"}),
    ]);
    let answer = whole_field(weekend).await;
    assert_eq!(column(&answer["stops"], "under"), json!(["safety car", null]));
    assert_mentions(told(&answer), &["Stopped under the safety car: Quick on lap 22.", "No undercut"]);
}

#[tokio::test]
async fn a_change_under_a_red_flag_is_no_stop() {
    for has_pit_table in [true, false] {
        let mut weekend = race(|car, lap| if (car, lap) == (7, 23) { 2400.0 } else { 0.0 });
        weekend.table("pit")[0] = json!({"driver_number": 7, "lap_number": 22, "lane_duration": 2410.0});
        weekend.table("pit").retain(|_| has_pit_table);
        let answer = weekend.ask(TOOL, RACE).await;
        assert_eq!(answer.get("stops"), None);
        assert_eq!(column(&answer["stints"], "degradation_s_per_lap"), json!([0.1, 0.1]));
        assert_mentions(told(&answer), &["no pit stop on record", "red flag, which is no pit stop: Quick on lap 22"]);
    }
}

#[tokio::test]
async fn a_drive_through_is_no_stop_even_where_the_feed_starts_a_stint() {
    for starts_a_stint in [false, true] {
        let mut weekend = plain_race();
        weekend.table("pit").push(json!({"driver_number": 7, "lap_number": 30, "lane_duration": 17.0}));
        if starts_a_stint {
            weekend.table("stints")[1]["lap_end"] = json!(30);
            weekend.table("stints").push(stint(7, 31, 50, "HARD", 8));
        }
        let served = weekend.serve().await;
        let (mut session, question) = (served.start().await, json!({"driver": "Quick", "session_key": RACE}));
        let laps = session.answer("get_lap_times", question.clone()).await;
        assert_mentions(
            told(&laps),
            &["1 pit stop, at the end of lap 22.", "no tyre change on record on lap 30", "laps 23–50"],
        );
        let story = session.answer("get_race_story", question.clone()).await;
        assert_mentions(told(&story), &["1 pit stop on record (lap 22)"]);
        let answer = session.answer(TOOL, question).await;
        let said = ["hard 23–50", "1 pit stop (lap 22)", "pit lane was Quick's 21.2 s", "no pit stop: Quick on lap 30"];
        assert_mentions(told(&answer), &said);
    }
}

#[tokio::test]
async fn missing_stints_and_compounds_are_not_guessed_and_lose_no_stop() {
    let mut weekend = plain_race();
    weekend.table("stints")[0]["compound"] = Value::Null;
    weekend.table("stints").drain(1..3);
    let answer = whole_field(weekend).await;
    assert_eq!(column(&answer["stints"], "compound"), json!([null, null, null, "hard"]));
    assert_eq!(column(&answer["stints"], "last_lap"), json!([22, 50, 20, 50]));
    assert_eq!(column(&answer["stops"], "lap"), json!([22, 20]));
    assert_mentions(answer["notes"].clone(), &["lacks a stint or its compound for Quick and Steady"]);
}

#[tokio::test]
async fn a_stint_is_not_stretched_over_laps_that_nothing_records() {
    let mut weekend = plain_race();
    weekend.table("stints").remove(1);
    weekend.table("pit").clear();
    weekend.lap(7, 23)["is_pit_out_lap"] = json!(false);
    assert_mentions(weekend.ask(TOOL, RACE).await, &["medium 1–22, unknown tyres 23–50"]);
}

#[tokio::test]
async fn rain_is_not_degradation() {
    let mut weekend = race(|_, lap| f64::from(lap.saturating_sub(17)).min(20.0));
    for index in [1, 3] {
        weekend.table("stints")[index]["compound"] = json!("INTERMEDIATE");
    }
    let answer = weekend.ask(TOOL, RACE).await;
    assert_eq!(column(&answer["stints"], "degradation_s_per_lap"), json!([0.1, null]));
    assert_eq!(answer.get("undercuts"), None);
    assert_mentions(answer["notes"].clone(), &["1 stint with a wet or changing track", "laps 18–50"]);
}

#[tokio::test]
async fn short_or_scattered_stints_have_no_degradation() {
    let answer = Weekend::new().ask(TOOL, RACE).await;
    assert_mentions(answer["notes"].clone(), &["2 stints with under 6 clean laps"]);
    let answer = race(|_, lap| if lap < 22 && lap % 2 == 0 { 4.0 } else { 0.0 }).ask(TOOL, RACE).await;
    assert_eq!(column(&answer["stints"], "degradation_s_per_lap"), json!([null, 0.1]));
}

#[tokio::test]
async fn stints_and_stops_outlive_the_laps() {
    let mut weekend = plain_race();
    weekend.table("session_result").push(json!({"driver_number": 7, "position": 1, "number_of_laps": 50}));
    // As in 2026, the stint starts on the in-lap.
    weekend.table("stints")[0]["lap_end"] = json!(21);
    weekend.table("stints")[1]["lap_start"] = json!(22);
    let served = weekend.serve().await;
    served.replace("laps", ResponseTemplate::new(422)).await;
    let answer = served.start().await.answer(TOOL, json!({"session_key": RACE})).await;
    assert_mentions(answer.clone(), &["Quick (P1) ran medium 1–22, hard 23–50", "so there is no pace"]);
}

#[tokio::test]
async fn other_sessions_have_runs_but_no_stops() {
    for (key, degradation) in [(PRACTICE, json!([0.09, 0.09])), (QUALIFYING, json!([null, null]))] {
        let answer = plain_race().ask(TOOL, key).await;
        assert_eq!((answer.get("stops"), answer.get("undercuts")), (None, None));
        assert_eq!(column(&answer["stints"], "degradation_s_per_lap"), degradation);
        assert_eq!(column(&answer["stints"], "best_lap_s"), json!([92.94, 91.66]));
    }
}

#[tokio::test]
async fn a_stop_has_the_place_and_the_gap_to_the_leader_either_side() {
    let answer = whole_field(plain_race()).await;
    let names = ["position_before", "position_after", "gap_to_leader_before_s", "gap_to_leader_after_s"];
    let columns = names.map(|name| column(&answer["stops"], name));
    assert_eq!(json!(columns), json!([[1, 2], [2, 2], [0, 1], [2.8, 19]]));
    assert_mentions(told(&plain_race().ask(TOOL, RACE).await), &["took Quick from P1 to P2 (lap 22)"]);
}

#[tokio::test]
async fn a_ranking_by_pace_owns_up_to_an_extra_stop_and_to_the_same_laps() {
    // Steady's second set of hards makes the last 15 laps 2 s quicker, and he is 0.1 s slower on the others.
    let mut weekend = race(|car, lap| match (car, lap) {
        (7, _) => 0.0,
        (_, 36..) => -2.0,
        _ => 0.1,
    });
    weekend.table("stints")[3]["lap_end"] = json!(35);
    weekend.table("stints").push(stint(8, 36, 50, "HARD", 0));
    weekend.lap(8, 36)["is_pit_out_lap"] = json!(true);
    let served = weekend.serve().await;
    let answer = served.start().await.answer("rank_drivers", json!({"by": "race_pace", "session_key": RACE})).await;
    assert_eq!(column(&answer["ranking"], "compounds"), json!(["medium-hard-hard", "medium-hard"]));
    assert_mentions(
        told(&answer),
        &["Steady had the best", "Steady was 0.100 s a lap slower than Quick", "stops (Steady 2, Quick 1)"],
    );
}

#[tokio::test]
async fn several_drivers_are_told_in_the_order_asked_without_the_rest() {
    let served = plain_race().serve().await;
    let mut session = served.start().await;
    let both = session.answer(TOOL, json!({"driver": ["Steady", 7, "STE"], "session_key": RACE})).await;
    let said = "Steady ran medium 1–20, hard 21–50 in the 2024 Atlantis Grand Prix race, with 1 pit stop (lap 20). \
        Quick ran medium 1–22, hard 23–50, with 1 pit stop (lap 22). A stop took";
    assert_mentions(told(&both), &[said, "degradation of the whole field"]);

    let one_ran = session.answer(TOOL, json!({"driver": ["Quick", "Stevens"], "session_key": RACE})).await;
    assert_mentions(told(&one_ran), &["no stints for Stevens"]);
    assert_eq!(column(&one_ran["stints"], "driver"), json!(["Quick", "Quick"]));
}

#[tokio::test]
async fn a_stop_costs_its_two_laps_less_the_pace_around_them() {
    let answer = whole_field(Weekend::race([30; 3], &[(7, 10), (8, 10), (9, 10)], |_, _| 0.0)).await;
    assert_eq!(answer["stop_cost"]["rows"], json!([["green flag", 20, 3, 23]]));
    assert_mentions(told(&answer), &["A stop cost about 20.0 s at racing speed (from only 3 stops)."]);

    // Rain arrives with Steady's stop, and Stevens has a wing changed.
    let lost = |car, lap| match (car, lap) {
        (_, 21..) => 15.0,
        (9, 11) => 9.0,
        _ => 0.0,
    };
    let answer = whole_field(Weekend::race([30; 3], &[(7, 10), (8, 20), (9, 10)], lost)).await;
    assert_eq!(column(&answer["stops"], "loss_s"), json!([20, null, 29]));
}

/// Laps 10 to 13 are 40 s slower, behind a safety car.
fn with_a_safety_car(distances: [u32; 3], stops: &[(u32, u32)]) -> Weekend {
    Weekend::race(distances, stops, |_, lap| if (10..=13).contains(&lap) { 40.0 } else { 0.0 })
        .saying(&[(840.0, 10, "SAFETY CAR DEPLOYED"), (1310.0, 13, "SAFETY CAR IN THIS LAP")])
}

#[tokio::test]
async fn a_stop_under_the_safety_car_is_measured_against_a_car_that_stayed_out() {
    let mut weekend = with_a_safety_car([30; 3], &[(7, 10), (8, 10)]);
    // The lane is no slower than ever, but the track beside it is.
    let slowed = weekend.lap(9, 11);
    (slowed["duration_sector_1"], slowed["duration_sector_2"]) = (json!(38.0), json!(62.0));
    let answer = whole_field(weekend).await;
    assert_eq!(answer["stop_cost"]["rows"], json!([["safety car", 12, 2, 23]]));
    assert_eq!(answer["safety_cars"]["rows"], json!([["safety car", 10, 13, 9, 13]]));
    assert_eq!(
        answer["safety_car_places"]["rows"],
        json!([[10, "Stevens", 3, 1, 2, null], [10, "Quick", 1, 2, -1, "during"], [10, "Steady", 2, 3, -1, "during"]])
    );
    assert_mentions(told(&answer), &["safety car (laps 10–13): Stevens gained 2 (P3 to P1); Quick lost 1"]);
}

#[tokio::test]
async fn a_safety_car_cost_that_only_measures_the_queue_is_withheld() {
    // The car that stays out crawls past the pits, so that stopping seems to cost 2 s.
    let mut weekend = with_a_safety_car([30; 3], &[(7, 10), (8, 10), (7, 20), (8, 20), (9, 20)]);
    let slowed = weekend.lap(9, 11);
    (slowed["duration_sector_1"], slowed["duration_sector_2"]) = (json!(48.0), json!(52.0));
    assert_eq!(column(&whole_field(weekend).await["stop_cost"], "loss_s"), json!([20, null]));
}

#[tokio::test]
async fn the_retirement_that_brought_the_safety_car_out_gains_nobody_a_place() {
    let weekend = || with_a_safety_car([9, 30, 30], &[]).retiring(7, 9);
    assert_mentions(told(&whole_field(weekend()).await), &["(laps 10–13): none changed hands."]);
    let answer = weekend().serve().await.start().await.answer(TOOL, json!({"driver": ["Steady"]})).await;
    assert_eq!(answer["safety_car_places"]["rows"], json!([[10, "Steady", 2, 1, 0, null]]));
    assert_mentions(answer["notes"].clone(), &["cars that retired meanwhile"]);
}

#[tokio::test]
async fn a_safety_car_that_becomes_a_red_flag_is_one_interruption() {
    let lost = |_, lap| if lap == 12 { 1800.0 } else { 0.0 };
    let messages = [(840.0, 10, "SAFETY CAR DEPLOYED"), (950.0, 11, "RED FLAG"), (2790.0, 12, "SESSION STARTED")];
    let answer = whole_field(Weekend::race([30; 3], &[(7, 10)], lost).saying(&messages)).await;
    assert_eq!(answer["safety_cars"]["rows"], json!([["safety car, then red flag", 10, 12, 9, 12]]));
    assert_eq!(column(&answer["safety_car_places"], "places_gained"), json!([1, 1, -2]));
}
