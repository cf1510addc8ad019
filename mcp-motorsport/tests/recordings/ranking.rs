//! Rankings and gaps on track, against what happened.

use jiff::Timestamp;
use mcp_common::testing::{assert_mentions, chars, recordings, rows, told};
use serde_json::{Value, json};

use crate::Rig;

#[tokio::test]
#[ignore = "needs the recordings"]
async fn fastest_laps() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    let monaco = session.answer("rank_drivers", json!({"year": 2023, "grand_prix": "Monaco"})).await;
    assert_mentions(monaco["summary"].clone(), &["Hamilton had the fastest lap", "1:15.650 (lap 33"]);

    for (phase, albon) in [("qualifying", "1:32.668"), ("Q2", "1:33.719")] {
        let question = json!({"year": 2023, "grand_prix": "Singapore", "session": phase, "driver": "Albon"});
        let answer = session.answer("rank_drivers", question).await;
        assert_mentions(answer["summary"].clone(), &["Sainz had the fastest lap", albon]);
        if phase == "Q2" {
            assert_mentions(answer["notes"].clone(), &["Deleted, so not a best: Albon's 1:33.147"]);
        } else {
            assert_mentions(answer["summary"].clone(), &["1:30.984", "0.072 s ahead of Russell"]);
        }
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn every_measure_of_every_race() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    for (key, by, facts) in [
        (9094, "sector_2", ["Gasly had", "35.628"]),
        (9094, "ideal_lap", ["Hamilton had", "1:15.499"]),
        (9094, "race_pace", ["Verstappen had", "1:17.770"]),
        (9094, "start", ["Pérez had", "P20 to P18, with a pit stop"]),
        (9488, "top_speed", ["336 km/h (lap 42", "326 km/h, by Hülkenberg"]),
        (9488, "clean_air_pace", ["Gasly's few laps", "Sainz was quickest"]),
        (9839, "race_pace", ["medium-hard-hard", "Norris was 0.017 s a lap slower than Verstappen (51 laps)"]),
        (9839, "overtakes", ["Norris passed Antonelli (lap 18)", "Tsunoda (lap 23)"]),
        (9839, "start", ["Norris ranks", "1 place lost (P2 to P3)"]),
    ] {
        let answer = session.answer("rank_drivers", json!({"session_key": key, "by": by, "driver": "Norris"})).await;
        assert_mentions(told(&answer), &facts);
        assert!(chars(&answer) < 3000, "{answer}");
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn the_gap_on_track_ends_at_the_winning_margin() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    for (key, second, winner, margin) in [(9094, 14, 1, 27.921), (9488, 16, 55, 2.366), (9839, 81, 1, 12.594)] {
        let answer =
            session.answer("compare_drivers", json!({"session_key": key, "driver": second, "other": winner})).await;
        let last_row = rows(&answer["gap_on_track"]).pop().unwrap();
        let gap = last_row["gap_s"].as_f64().unwrap();
        assert!((gap - margin).abs() < 0.15, "{key}: {gap}");
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn laps_led() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    for (key, led) in [
        (9094, json!([["Verstappen", 78]])),
        (9488, json!([["Sainz", 57], ["Verstappen", 1]])),
        (9839, json!([["Verstappen", 41], ["Piastri", 17]])),
    ] {
        let answer = session.answer("rank_drivers", json!({"session_key": key, "by": "laps_led"})).await;
        let counts: Value =
            rows(&answer["ranking"]).iter().map(|row| json!([row["driver"], row["laps_led"]])).collect();
        assert_eq!(counts, led);
    }
}

fn abu_dhabi(table: &str) -> Vec<Value> {
    serde_json::from_slice(&std::fs::read(recordings().join(format!("openf1/9839/{table}.json"))).unwrap()).unwrap()
}

/// The timing screen's own positions and gaps are tables that `gaps` does not read.
#[tokio::test]
#[ignore = "needs the recordings"]
async fn the_field_at_each_lap_is_the_timing_screens() {
    let [drivers, laps, positions, intervals] = ["drivers", "laps", "position", "intervals"].map(abu_dhabi);
    let time = |date: &Value| date.as_str().unwrap().parse::<Timestamp>().unwrap().as_millisecond();
    let by_time = |table: &[Value], column: &str| -> Vec<(i64, u64, Option<f64>)> {
        let row = |row: &Value| (time(&row["date"]), row["driver_number"].as_u64().unwrap(), row[column].as_f64());
        let mut rows: Vec<_> = table.iter().map(row).collect();
        rows.sort_by_key(|row| row.0);
        rows
    };
    let (positions, gaps) = (by_time(&positions, "position"), by_time(&intervals, "gap_to_leader"));
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    let (mut placed, mut misses) = (Vec::new(), Vec::new());
    for lap in 1..58 {
        let answer = session.answer("rank_drivers", json!({"session_key": 9839, "lap": lap})).await;
        assert!(chars(&answer) < 3000, "{answer}");
        for row in rows(&answer["ranking"]) {
            let name = row["driver"].as_str().unwrap().replace('ü', "u");
            let car = &drivers.iter().find(|it| it["last_name"] == name).unwrap()["driver_number"];
            let Some(next) = laps.iter().find(|it| it["driver_number"] == *car && it["lap_number"] == lap + 1) else {
                continue;
            };
            // The screen shows a crossing a moment after it.
            let (shown_by, car) = (time(&next["date_start"]) + 1000, car.as_u64().unwrap());
            let shown = |table: &[(i64, u64, Option<f64>)]| table.iter().rfind(|it| it.1 == car && it.0 <= shown_by)?.2;
            placed.push(shown(&positions) == row["rank"].as_f64());
            misses
                .extend(shown(&gaps).zip(row["gap_to_leader_s"].as_f64()).map(|(theirs, ours)| (theirs - ours).abs()));
        }
    }
    let (same, close) =
        (placed.iter().filter(|same| **same).count(), misses.iter().filter(|miss| **miss < 0.3).count());
    println!("{same} of {} positions agree, and {close} of {} gaps within 0.3 s", placed.len(), misses.len());
    assert!(misses.len() > 1000 && same * 100 > placed.len() * 95 && close * 100 > misses.len() * 90);
}
