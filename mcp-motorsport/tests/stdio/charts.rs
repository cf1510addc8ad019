//! The answers that come with a chart.

use mcp_common::testing::{assert_mentions, rows};
use serde_json::{Value, json};

use crate::weekend::{PRACTICE, QUALIFYING, RACE, Weekend, at};
use crate::{results, telemetry};

const COMET: u32 = 0xFF_80_00;
const PALE_COMET: u32 = 0xFF_CB_9B;
const NO_TEAM: u32 = 0xB7_8C_FF;
const SOFT: u32 = 0xE8_33_2E;
const HARD: u32 = 0xF0_F0_EC;
const GAP: u32 = 0xEC_EE_F2;
/// A line that is given no colour.
const FIRST_LINE: u32 = 0x4F_A8_FF;
const MARK: u32 = 0xF2_C9_4C;
/// A mark's yellow over the ground.
const SHADE: u32 = 0x3A_35_25;
const RED_SHADE: u32 = 0x3C_1E_22;
const RAIN: u32 = 0x3D_9B_FF;
const RAIN_SHADE: u32 = 0x1D_2E_42;
const WET_TYRES: u32 = 0x7F_9C_A8;
const RACE_CHARTS: [&str; 4] = ["get_lap_times", "compare_drivers", "get_tyre_strategy", "get_race_story"];

fn quick(session_key: u32) -> Value {
    json!({"driver": "Quick", "session_key": session_key})
}

#[tokio::test]
async fn a_chart_is_in_team_and_tyre_colours_and_changes_no_number() {
    let served = Weekend::new().serve().await;
    let mut session = served.start().await;
    for (tool, question, colours) in [
        ("get_lap_times", quick(RACE), &[COMET, SOFT, HARD][..]),
        ("get_lap_times", quick(PRACTICE), &[COMET, SOFT, HARD]),
        ("compare_drivers", quick(RACE), &[COMET, PALE_COMET]),
        ("get_tyre_strategy", json!({"session_key": RACE}), &[SOFT, HARD]),
        ("get_race_story", json!({"session_key": RACE}), &[COMET]),
    ] {
        let plain = session.answer(tool, question.clone()).await;
        let (answer, picture) = session.chart(tool, question).await;
        assert_eq!(answer, plain);
        for &colour in colours {
            assert!(picture.pixels_of(colour) > 100, "{tool} lacks {colour:06x}");
        }
    }
}

#[tokio::test]
async fn outside_a_race_the_bars_are_in_the_colour_of_whoever_was_faster() {
    let served = Weekend::new().serve().await;
    let mut session = served.start().await;
    for (driver, faster, slower) in [("Quick", COMET, PALE_COMET), ("Steady", PALE_COMET, COMET)] {
        let (_, picture) = session.chart("compare_drivers", json!({"driver": driver, "session_key": PRACTICE})).await;
        assert!(picture.pixels_of(faster) > 10_000 && picture.pixels_of(slower) == 0, "{driver}");
    }
}

#[tokio::test]
async fn a_short_page_has_the_whole_chart() {
    let served = Weekend::new().serve().await;
    let mut session = served.start().await;
    for tool in ["get_lap_times", "get_tyre_strategy"] {
        let (_, whole) = session.chart(tool, quick(RACE)).await;
        let (page, picture) = session.chart(tool, json!({"driver": "Quick", "session_key": RACE, "limit": 1})).await;
        assert!(page["next_cursor"].is_string());
        assert_eq!(picture.pixels_of(HARD), whole.pixels_of(HARD));
    }
}

#[tokio::test]
async fn neutralised_laps_are_shaded() {
    for has_safety_car in [false, true] {
        let mut weekend = Weekend::new();
        let messages = [(200.0, 3, "SAFETY CAR DEPLOYED"), (300.0, 4, "SAFETY CAR IN THIS LAP")]
            .map(|(seconds, lap, message)| json!({"date": at(seconds), "lap_number": lap, "message": message}));
        weekend.table("race_control").extend(messages.into_iter().filter(|_| has_safety_car));
        let served = weekend.serve().await;
        let mut session = served.start().await;
        for tool in RACE_CHARTS {
            let (_, picture) = session.chart(tool, quick(RACE)).await;
            assert_eq!(picture.pixels_of(SHADE) > 1000, has_safety_car, "{tool}");
        }
    }
}

#[tokio::test]
async fn laps_before_2023_are_one_line_with_the_stops_marked() {
    let lap = |number: u32| {
        let time = if number == 3 { "1:52.000".to_owned() } else { format!("1:3{number}.000") };
        json!({"number": number.to_string(), "Timings": [{"driverId": "quick", "position": "2", "time": time}]})
    };
    let mut mark_pixels = Vec::new();
    for stops in [json!([{"driverId": "steady", "lap": "3"}]), json!([{"driverId": "quick", "lap": "3"}])] {
        let [result, laps, stops] = [
            json!({"Results": results::finishes()}),
            json!({"Laps": (1..=8).map(lap).collect::<Vec<_>>()}),
            json!({"PitStops": stops}),
        ]
        .map(|lists| [results::race(2012, "Atlantis", &lists)]);
        let replies: [(_, &[Value]); 3] =
            [("2012/1/results", &result), ("2012/1/drivers/quick/laps", &laps), ("2012/1/pitstops", &stops)];
        let (mut session, _served) = results::serve(&replies).await;
        let question = json!({"year": 2012, "grand_prix": 1, "driver": "Quick"});
        let (answer, picture) = session.chart("get_lap_times", question.clone()).await;
        assert_eq!(answer, session.answer("get_lap_times", question).await);
        assert_eq!(rows(&answer["laps"])[0]["position"], 2);
        assert!(picture.pixels_of(FIRST_LINE) > 500);
        mark_pixels.push(picture.pixels_of(MARK));
    }
    assert!(mark_pixels[1] > mark_pixels[0], "{mark_pixels:?}");
}

#[tokio::test]
async fn a_missing_colour_is_the_teammates_or_a_stand_in() {
    for (holes, colour) in [(1, COMET), (2, NO_TEAM)] {
        let mut weekend = Weekend::new();
        for driver in &mut weekend.table("drivers")[..holes] {
            driver["team_colour"] = Value::Null;
        }
        let served = weekend.serve().await;
        let (_, picture) = served.start().await.chart("get_lap_times", quick(RACE)).await;
        assert!(picture.pixels_of(colour) > 100, "{holes}");
    }
}

#[tokio::test]
async fn telemetry_has_a_gap_only_where_the_laps_align() {
    let mut gap_pixels = Vec::new();
    for served in [telemetry::serve(|_, _| {}).await, telemetry::serve(|_, row| row["speed"] = json!(200)).await] {
        let (_, picture) = served.start().await.chart("get_telemetry", telemetry::duel()).await;
        assert!(picture.pixels_of(COMET) > 500);
        gap_pixels.push(picture.pixels_of(GAP));
    }
    assert!(gap_pixels[0] > gap_pixels[1] + 500, "{gap_pixels:?}");
}

#[tokio::test]
async fn a_story_with_no_running_order_says_why_it_has_no_chart() {
    let mut weekend = Weekend::new();
    weekend.table("laps").clear();
    let served = weekend.serve().await;
    let mut session = served.start().await;
    for (key, why) in [(RACE, "No chart: the running order"), (QUALIFYING, "No chart: only a race or sprint")] {
        let answer = session.answer("get_race_story", json!({"session_key": key, "chart": true})).await;
        assert_mentions(answer["notes"].clone(), &[why]);
    }
}

#[tokio::test]
async fn a_red_flag_is_red_with_or_without_its_message() {
    for messages in [&[(400.0, 5, "RED FLAG"), (2200.0, 5, "SESSION STARTED")][..], &[]] {
        let weekend = Weekend::race([12; 3], &[], |_, lap| if lap == 5 { 1800.0 } else { 0.0 });
        let served = weekend.saying(messages).serve().await;
        let mut session = served.start().await;
        for tool in RACE_CHARTS {
            let (_, picture) = session.chart(tool, quick(RACE)).await;
            let [red, yellow] = [RED_SHADE, SHADE].map(|colour| picture.pixels_of(colour));
            assert!(red > 300 && yellow < 100, "{tool}: {red} red, {yellow} yellow");
        }
    }
}

#[tokio::test]
async fn rain_is_shaded_and_so_are_wet_tyres_that_the_station_missed() {
    for (rainfall, compound, shown) in
        [(1, "HARD", [true, true, false]), (0, "INTERMEDIATE", [false, false, true]), (0, "HARD", [false; 3])]
    {
        let mut weekend = Weekend::race([12; 3], &[(7, 6)], |_, _| 0.0);
        weekend.table("stints")[1]["compound"] = json!(compound);
        weekend.table("weather").extend([600.0, 660.0, 840.0].map(|it| json!({"date": at(it), "rainfall": rainfall})));
        let served = weekend.serve().await;
        let mut session = served.start().await;
        session.answer("get_lap_times", quick(RACE)).await;
        assert_eq!(served.requests_for("weather").await, 0);
        for tool in RACE_CHARTS {
            let (_, picture) = session.chart(tool, quick(RACE)).await;
            assert_eq!([RAIN, RAIN_SHADE, WET_TYRES].map(|colour| picture.pixels_of(colour) > 500), shown, "{tool}");
        }
    }
}

#[tokio::test]
async fn the_comparison_marks_each_stop_in_its_drivers_colour() {
    // Each colour over the ground, as a rule through both panels.
    let rules = [0x96_51_0E, 0x96_7A_63];
    for (stops, marked) in [(&[(7, 6), (8, 6)][..], [true, true]), (&[(8, 4)], [false, true]), (&[], [false, false])] {
        let served = Weekend::race([12; 3], stops, |_, _| 0.0).serve().await;
        let (_, picture) = served.start().await.chart("compare_drivers", quick(RACE)).await;
        assert_eq!(rules.map(|colour| picture.pixels_of(colour) > 300), marked, "{stops:?}");
    }
}

#[tokio::test]
async fn telemetry_has_a_line_for_the_brake_where_it_was_read() {
    let mut line_pixels = Vec::new();
    for served in [telemetry::serve(|_, _| {}).await, telemetry::serve(|_, row| row["brake"] = Value::Null).await] {
        let (_, picture) = served.start().await.chart("get_telemetry", telemetry::duel()).await;
        line_pixels.push(picture.pixels_of(COMET));
    }
    assert!(line_pixels[0] > line_pixels[1] + 500, "{line_pixels:?}");
}
