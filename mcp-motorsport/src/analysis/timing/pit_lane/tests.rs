//! Shapes of the feed that need no whole race. Cars 1 to 4 each make one ordinary stop, and car 7 is the one in question.

use jiff::Timestamp;

use crate::analysis::timing::fixtures::{Feed, flag, message};
use crate::analysis::timing::visits::Purpose;
use crate::model::session_kind::SessionKind;
use crate::sources::openf1::{PitRow, ResultRow};

const LAPS: u32 = 30;

fn pit(driver_number: u32, lap: u32, seconds: u32) -> PitRow {
    let date = Timestamp::from_second((lap * 90 + seconds).into()).ok();
    PitRow { driver_number, lap_number: Some(lap), date, lane_duration: Some(seconds.into()), ..PitRow::default() }
}

/// Without laps. `visits` are in-laps with their seconds in the lane.
fn race(stints: &[(u32, u32, &str)], visits: &[(u32, u32)]) -> Feed {
    let mut feed = Feed::default().stints(7, stints);
    for car in 1..=4 {
        feed = feed.stints(car, &[(1, 20, "MEDIUM"), (21, LAPS, "HARD")]);
        feed.pits.push(pit(car, 20, 22));
    }
    feed.pits.extend(visits.iter().map(|&(lap, seconds)| pit(7, lap, seconds)));
    let finisher = |driver_number| ResultRow { driver_number, number_of_laps: Some(LAPS), ..ResultRow::default() };
    feed.results.extend([1, 2, 3, 4, 7].map(finisher));
    feed
}

/// "m10 h30, stops [10]": each set's initial and last lap.
fn told(feed: &Feed) -> String {
    let timing = feed.timing(SessionKind::Race);
    let car = timing.car(7);
    let sets =
        car.stints.iter().map(|set| format!("{}{}", &set.compound.as_deref().unwrap_or("?")[..1], set.laps.end()));
    format!("{}, stops {:?}", sets.collect::<Vec<_>>().join(" "), car.in_laps(Purpose::Stop))
}

#[test]
fn compounds_keep_their_order_when_the_feed_runs_a_stop_early() {
    let stints = [(1, 1, "INTERMEDIATE"), (2, 12, "MEDIUM"), (13, LAPS, "HARD")];
    assert_eq!(told(&race(&stints, &[(12, 22), (20, 22)])), "i12 m20 h30, stops [12, 20]");
}

#[test]
fn a_compound_that_cannot_be_placed_is_unknown() {
    let too_many = [(1, 10, "MEDIUM"), (11, 11, "SOFT"), (12, LAPS, "HARD")];
    assert_eq!(told(&race(&too_many, &[(10, 22)])), "m10 ?30, stops [10]");
    let too_few = [(1, 10, "MEDIUM"), (11, LAPS, "HARD")];
    assert_eq!(told(&race(&too_few, &[(10, 22), (20, 22)])), "m10 h20 ?30, stops [10, 20]");
    assert_eq!(told(&race(&[(1, 1, "MEDIUM"), (2, LAPS, "HARD")], &[])), "?30, stops []");
}

#[test]
fn a_stint_may_start_on_its_in_lap_even_for_stops_on_consecutive_laps() {
    let stints = [(1, 9, "MEDIUM"), (10, 10, "HARD"), (11, LAPS, "SOFT")];
    let feed = race(&stints, &[(10, 22), (11, 22)]);
    assert_eq!(told(&feed), "m10 h11 s30, stops [10, 11]");
    assert_eq!(feed.timing(SessionKind::Race).car(7).discrepancies.stints_say, None);
}

#[test]
fn a_stop_for_the_same_compound_is_one_even_if_the_age_happens_to_run_on() {
    let mut feed = race(&[(1, 3, "SOFT"), (4, LAPS, "SOFT")], &[(3, 22)]);
    feed.stints[1].tyre_age_at_start = Some(3);
    assert_eq!(told(&feed), "s3 s30, stops [3]");
}

#[test]
fn a_real_stop_is_told_from_a_pass_or_a_queue_behind_the_safety_car() {
    let with_field = |own, others| {
        let mut feed = race(&[(1, 3, "WET"), (4, LAPS, "WET")], &[(3, own)]);
        feed.control = vec![
            message(200, "SAFETY CAR DEPLOYED"),
            message(210, "SAFETY CAR THROUGH THE PIT LANE"),
            flag(400, "CLEAR"),
        ];
        for car in [5, 6] {
            feed = feed.stints(car, &[(1, 3, "WET"), (4, LAPS, "WET")]);
            feed.stints.last_mut().unwrap().tyre_age_at_start = Some(3);
            feed.pits.push(pit(car, 3, others));
        }
        (told(&feed), feed.timing(SessionKind::Race).car(7).discrepancies.queued.clone())
    };
    assert_eq!(with_field(22, 16), ("w3 w30, stops [3]".into(), vec![]));
    assert_eq!(with_field(16, 16), ("w30, stops []".into(), vec![]));
    assert_eq!(with_field(25, 24), ("w30, stops []".into(), vec![3]));
}

#[test]
fn a_stop_and_go_is_no_stop_though_the_feed_calls_the_tyres_new() {
    let mut feed = race(&[(1, 10, "MEDIUM"), (11, 15, "HARD"), (16, LAPS, "HARD")], &[(10, 22), (15, 30)]);
    feed.control.push(message(1200, "FIA STEWARDS: 10 SECOND STOP/GO PENALTY FOR CAR 7 (AAA)"));
    assert_eq!(told(&feed), "m10 h30, stops [10]");
}

#[test]
fn a_lapped_cars_extra_lap_under_a_red_flag_is_no_stop() {
    let mut feed = race(&[(1, 9, "MEDIUM"), (10, 10, "HARD"), (11, LAPS, "HARD")], &[(9, 1200), (10, 40)]);
    feed.pits.last_mut().unwrap().date = Timestamp::from_second(2130).ok();
    feed.pits.extend((1..=4).map(|car| pit(car, 10, 1220)));
    feed.control.push(flag(800, "RED"));
    assert!(told(&feed).ends_with("stops []"), "{}", told(&feed));
}

#[test]
fn a_stop_on_the_lap_before_a_red_flag_is_one_without_a_pit_table() {
    let times = [90.0, 90.0, 90.0, 1500.0, 120.0, 90.0];
    let mut feed = Feed::default()
        .car(7, &times)
        .out_laps(7, &[4, 5])
        .stints(7, &[(1, 3, "MEDIUM"), (4, 4, "HARD"), (5, 6, "SOFT")]);
    feed.control = vec![flag(300, "RED"), flag(1500, "CLEAR")];
    assert_eq!(told(&feed), "m3 h4 s6, stops [3]");
}

#[test]
fn the_lap_times_find_a_stop_that_only_the_stints_hint_at() {
    let mut times = [90.0; 30];
    (times[9], times[10]) = (93.0, 108.0);
    let stints = [(1, 12, "MEDIUM"), (13, LAPS, "HARD")];
    assert_eq!(told(&race(&stints, &[]).car(7, &times)), "m10 h30, stops [10]");
    assert_eq!(told(&race(&stints, &[]).car(7, &[90.0; 30])), "?30, stops []");
    assert_eq!(race(&stints, &[]).timing(SessionKind::Race).car(7).discrepancies.only_in_stints, [12]);
}
