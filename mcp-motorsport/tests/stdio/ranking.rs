//! `rank_drivers`, and the gap on track in `compare_drivers`.

use mcp_common::testing::{assert_mentions, rows};
use serde_json::{Value, json};

use crate::weekend::{PRACTICE, QUALIFYING, RACE, SPRINT, Weekend, at, table};

async fn rank(weekend: Weekend, by: &str, key: u32) -> Value {
    weekend.serve().await.start().await.answer("rank_drivers", json!({"by": by, "session_key": key})).await
}

fn column(answer: &Value, name: &str) -> Value {
    rows(&answer["ranking"]).iter().map(|row| row[name].clone()).collect()
}

#[tokio::test]
async fn every_measure_of_time() {
    let served = Weekend::new().serve().await;
    let mut session = served.start().await;
    for (by, name, values) in [
        ("best_lap", "time_s", json!([90, 90.2])),
        ("Sector 1", "rank", json!([1, 1])),
        ("sector_2", "gap_s", json!([0, 0.2])),
        ("ideal_lap", "ideal_lap_s", json!([90, 90.2])),
        ("race_pace", "median_lap_s", json!([90.04, 90.24])),
        // Steady is within 2 s of Quick until the end of lap 10.
        ("clean_air_pace", "driver", json!(["Quick"])),
    ] {
        let answer = session.answer("rank_drivers", json!({"by": by, "driver": "steady"})).await;
        assert_eq!(column(&answer, name), values, "{by}");
        assert_mentions(
            answer["summary"].clone(),
            &[if by == "clean_air_pace" { "Steady is not" } else { "Steady ranks" }],
        );
    }
    let question = json!({"by": "overtakes", "session_key": QUALIFYING});
    assert_mentions(session.error("rank_drivers", question).await, &["needs a race or a sprint"]);
    assert_mentions(
        session.answer("rank_drivers", json!({"by": "top_speed"})).await,
        &["no ranking", "no speed reading"],
    );
    let practice = session.answer("rank_drivers", json!({"by": "race_pace", "session_key": PRACTICE})).await;
    assert_eq!(column(&practice, "compounds"), json!(["hard", "hard"]));
}

#[tokio::test]
async fn top_speed_is_the_best_believable_reading_anywhere() {
    let mut weekend = Weekend::new();
    weekend.lap(7, 3)["st_speed"] = json!(320);
    weekend.lap(7, 4)["st_speed"] = json!(999);
    weekend.lap(8, 5)["i2_speed"] = json!(331);
    let answer = rank(weekend, "top_speed", RACE).await;
    assert_mentions(answer["summary"].clone(), &["Steady had", "331 km/h (lap 5", "320 km/h, by Quick on lap 3"]);
}

#[tokio::test]
async fn the_grid_is_qualifyings_or_else_the_first_positions() {
    let slot = |car, position, second| json!({"driver_number": car, "position": position, "date": at(second)});
    let served = Weekend::new().serve().await;
    served.replace("position", table(&[slot(7, 1, 5.0), slot(8, 2, 5.0), slot(7, 2, -60.0), slot(8, 1, -60.0)])).await;
    let filed = wiremock::Mock::given(wiremock::matchers::path("/v1/starting_grid"))
        .and(wiremock::matchers::query_param("session_key", QUALIFYING.to_string()));
    filed.respond_with(table(&[slot(7, 1, 0.0), slot(8, 5, 0.0)])).mount(&served.mock).await;
    let mut session = served.start().await;
    for (key, best) in [(RACE, "3 places gained (P5 to P2)"), (SPRINT, "1 place gained (P2 to P1)")] {
        assert_mentions(session.answer("rank_drivers", json!({"by": "start", "session_key": key})).await, &[best]);
        assert!(key != RACE || served.requests_for("").await == 9);
    }
}

#[tokio::test]
async fn a_lap_missing_for_every_car() {
    let holed = |laps: &[u64]| {
        let mut weekend = Weekend::new();
        weekend.table("laps").retain(|lap| !laps.contains(&lap["lap_number"].as_u64().unwrap()));
        weekend
    };
    let answer = rank(holed(&[4]), "race_pace", RACE).await;
    assert_eq!(column(&answer, "laps"), json!([8, 8]));
    assert_mentions(answer, &["no record of lap 4 for Quick and Steady"]);

    let answer = holed(&[4]).ask("compare_drivers", RACE).await;
    assert_eq!(rows(&answer["gap_on_track"])[3], json!({"lap": 4, "gap_s": -0.8}));
    let answer = holed(&[4, 5]).ask("compare_drivers", RACE).await;
    assert_eq!(rows(&answer["gap_on_track"])[3], json!({"lap": 5, "gap_s": -1}));
    assert_mentions(answer, &["no gap on track for lap 4", "2.4 s ahead after lap 12"]);
}

#[tokio::test]
async fn faulty_sectors_a_red_flag_lap_and_holes_in_tyres_and_names() {
    let mut weekend = Weekend::new();
    weekend.lap(8, 3)["duration_sector_2"] = json!(12.5);
    for car in [7, 8] {
        let lap = weekend.lap(car, 4);
        (lap["lap_duration"], lap["duration_sector_3"]) = (json!(2400.0), Value::Null);
    }
    weekend.table("stints").truncate(2);
    weekend.table("stints")[0]["compound"] = Value::Null;
    *weekend.table("drivers") = vec![json!({"driver_number": 7, "full_name": null})];
    let served = weekend.serve().await;
    let mut session = served.start().await;

    let sector = session.answer("rank_drivers", json!({"by": "sector_2"})).await;
    assert_eq!(column(&sector, "time_s"), json!([30, 30.2]));
    assert_mentions(sector, &["do not add up on lap 3 for Car 8"]);
    let pace = session.answer("rank_drivers", json!({"by": "race_pace"})).await;
    assert_eq!(column(&pace, "median_lap_s"), json!([90.03, 90.23]));
    assert_eq!(column(&pace, "compounds"), json!(["unknown-hard", null]));
    assert_mentions(pace, &["rule out lap 4 for Car 7 and Car 8"]);
}

/// Quick stops on lap 10, Steady on lap 14 and Stevens on lap 12.
fn three_stoppers() -> Weekend {
    Weekend::race([30; 3], &[(7, 10), (8, 14), (9, 12)], |_, _| 0.0)
}

#[tokio::test]
async fn laps_led_are_the_storys_and_an_unknown_lap_is_nobodys() {
    let served = three_stoppers().serve().await;
    let mut session = served.start().await;
    let answer = session.answer("rank_drivers", json!({"by": "laps_led", "driver": "Stevens"})).await;
    assert_eq!(
        answer["ranking"]["rows"],
        json!([[1, "Quick", 25, "laps 1–9 and 15–30"], [2, "Steady", 5, "laps 10–14"]])
    );
    assert_mentions(answer["summary"].clone(), &["Of the 30 laps", "Quick led 25", "Stevens led none."]);
    assert_mentions(session.answer("get_race_story", json!({"driver": "Steady"})).await, &["Led laps 10–14."]);

    let mut holed = three_stoppers();
    holed
        .table("laps")
        .retain(|lap| lap["driver_number"] != 7 || ![4, 5].map(Value::from).contains(&lap["lap_number"]));
    let answer = rank(holed, "laps_led", RACE).await;
    assert_eq!(column(&answer, "laps_led"), json!([24, 5]));
    assert_mentions(answer, &["Who led lap 4 is unknown.", "end of lap 4"]);
}

#[tokio::test]
async fn consistency_is_blind_to_wear_a_spin_and_a_short_race() {
    // Quick's tyres fade fast and she spins once. Steady is 0.3 s either side of his pace. Stevens is perfect for 8 laps.
    let lost = |car, lap: u32| match (car, lap) {
        (7, 7) => 12.0,
        (7, _) => 0.1 * f64::from((lap - 1) % 20),
        (8, _) => [0.3, -0.3][lap as usize % 2],
        _ => 0.0,
    };
    let answer = rank(Weekend::race([40, 40, 8], &[(7, 20), (8, 20)], lost).retiring(9, 8), "consistency", RACE).await;
    assert_eq!(column(&answer, "driver"), json!(["Quick", "Steady"]));
    assert_eq!((column(&answer, "laps"), column(&answer, "outlier_laps")), (json!([36, 37]), json!([1, 0])));
    let deviations = column(&answer, "std_dev_s");
    assert!(deviations[0] == 0 && (deviations[1].as_f64().unwrap() - 0.3).abs() < 0.03, "{deviations}");
    assert_mentions(answer["notes"].clone(), &["fewer than 19 laps that count: Stevens"]);
}

#[tokio::test]
async fn the_field_at_a_lap_is_as_the_other_tools_give_it() {
    let served = three_stoppers().serve().await;
    let mut session = served.start().await;
    let answer = session.answer("rank_drivers", json!({"by": "gaps", "lap": 12, "driver": "Quick"})).await;
    assert_eq!(
        answer["ranking"]["rows"],
        json!([
            [1, "Steady", 0, null, 0, "soft", 11, 0, false],
            [2, "Stevens", 7, 7, 0, "soft", 11, 0, true],
            [3, "Quick", 18, 11, 0, "hard", 1, 1, false],
        ])
    );
    assert_mentions(answer["summary"].clone(), &["After lap 12 of 30", "was P3, 11.0 s behind Stevens"]);
    assert_eq!(session.answer("rank_drivers", json!({"lap": 12, "driver": "Quick"})).await, answer);

    let own = &rows(&session.answer("get_lap_times", json!({"driver": "Quick"})).await["laps"])[11];
    assert_eq!(json!([own["position"], own["compound"], own["tyre_age_laps"]]), json!([3, "hard", 1]));
    assert_eq!(
        rows(&session.answer("compare_drivers", json!({"driver": "Quick"})).await["gap_on_track"])[11]["gap_s"],
        18
    );

    for (question, why) in [
        (json!({"by": "gaps", "lap": 31}), "has 30 laps"),
        (json!({"by": "gaps", "lap": 0}), "lap"),
        (json!({"by": "top_speed", "lap": 3}), "goes with by=gaps"),
        (json!({"by": "gaps", "session_key": QUALIFYING}), "needs a race or a sprint"),
    ] {
        assert_mentions(session.error("rank_drivers", question).await, &[why]);
    }
}

#[tokio::test]
async fn the_field_at_the_flag_has_the_lapped_but_not_the_retired() {
    let weekend = Weekend::race([30, 29, 5], &[], |car, _| if car == 8 { 4.0 } else { 0.0 }).retiring(9, 5);
    let answer = rank(weekend, "gaps", RACE).await;
    assert_eq!((column(&answer, "driver"), column(&answer, "laps_down")), (json!(["Quick", "Steady"]), json!([0, 1])));
    assert_eq!(column(&answer, "gap_to_leader_s"), json!([0, null]));
    assert_mentions(answer, &["Steady at 1 lap", "Out of the race by then: Stevens."]);
}

#[tokio::test]
async fn the_field_has_no_gaps_at_a_red_flag_and_no_ranks_with_a_car_lost() {
    let mut weekend = Weekend::race([30; 3], &[], |car, lap| if lap == 9 { f64::from(1800 + car) } else { 0.0 });
    weekend
        .table("laps")
        .retain(|lap| lap["driver_number"] != 7 || ![4, 5].map(Value::from).contains(&lap["lap_number"]));
    let served = weekend.serve().await;
    let mut session = served.start().await;
    let stopped = session.answer("rank_drivers", json!({"lap": 9})).await;
    assert_eq!(
        (column(&stopped, "rank"), column(&stopped, "interval_s")),
        (json!([1, 2, 3]), json!([null, null, null]))
    );
    let holed = session.answer("rank_drivers", json!({"lap": 4})).await;
    assert_eq!(column(&holed, "rank"), json!([null, null]));
    assert_mentions(holed["summary"].clone(), &["cannot place Quick", "first of those placed", "Stevens at 3.0 s"]);
}
