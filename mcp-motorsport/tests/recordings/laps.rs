//! The lap model on every recorded session that has laps.

use std::collections::BTreeSet;

use mcp_common::testing::{Session, assert_mentions, chars, recordings, rows, told};
use serde_json::{Value, json};

use crate::{Rig, part};

async fn laps(session: &mut Session, key: u32, driver: &str) -> Value {
    session.answer("get_lap_times", json!({"driver": driver, "session_key": key})).await
}

fn marked(answer: &Value, mark: &str) -> Vec<u64> {
    let laps = rows(&answer["laps"]);
    let marked = laps.iter().filter(|lap| lap["marks"].as_str().is_some_and(|marks| marks.contains(mark)));
    marked.map(|lap| lap["lap"].as_u64().unwrap()).collect()
}

/// Wherever a row shows two times, its gap is their difference.
fn assert_rows_subtract(answer: &Value) {
    for row in ["gaps", "best_laps", "best_sectors"].iter().filter_map(|table| answer.get(table)).flat_map(rows) {
        if let [Some(driver), Some(other)] = ["driver_s", "other_s"].map(|column| row[column].as_f64()) {
            assert!((driver - other - row["gap_s"].as_f64().unwrap()).abs() < 1e-6, "{row}");
        }
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn only_a_race_lap_has_a_position() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    // Sainz passed Verstappen for the lead on lap 2.
    let race = rows(&laps(&mut session, 9488, "Sainz").await["laps"]);
    assert_eq!([0, 1, 57].map(|index| race[index]["position"].clone()), [2, 1, 1]);
    assert!(rows(&laps(&mut session, 9161, "Sainz").await["laps"]).iter().all(|lap| lap["position"].is_null()));
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn the_summary_says_what_makes_a_gap_unfair() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    for (driver, other, key, said) in [
        ("NOR", "PIA", 9839, ["0.166 s", "different tyre compounds for 30 of the 52 clean laps"]),
        ("VER", "LEC", 9161, ["0.161 s", "Leclerc's in Q3, so not like for like), Verstappen was 1.110 s slower"]),
    ] {
        let question = json!({"driver": driver, "other": other, "session_key": key});
        assert_mentions(session.answer("compare_drivers", question).await["summary"].clone(), &said);
    }
}

fn recorded(key: u32, table: &str) -> Vec<Value> {
    serde_json::from_slice(&std::fs::read(recordings().join(format!("openf1/{key}/{table}.json"))).unwrap()).unwrap()
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn laps_carry_their_marks_and_tyres() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;

    let albon = laps(&mut session, 9161, "Albon").await;
    assert_eq!(marked(&albon, "deleted"), [11], "race control names lap 12");
    assert_eq!((marked(&albon, "out-lap"), marked(&albon, "in-lap")), (vec![1, 4, 7, 10], vec![3, 6, 9, 12]));

    // Ocon set the deleted time on lap 42 as well.
    let ocon = marked(&laps(&mut session, 9839, "Ocon").await, "deleted");
    assert!(ocon.contains(&44) && !ocon.contains(&42), "{ocon:?}");

    let sainz = laps(&mut session, 9488, "Sainz").await;
    assert_eq!(marked(&sainz, "neutralised"), [17, 18, 58]);
    assert_eq!(marked(&laps(&mut session, 9488, "Alonso").await, "neutralised"), [17, 18, 57, 58]);

    // Monaco has no pit table, and its stints share their boundary laps.
    let alonso = laps(&mut session, 9094, "Alonso").await;
    assert_eq!((marked(&alonso, "in-lap"), marked(&alonso, "out-lap")), (vec![54, 55], vec![55, 56]));
    assert_mentions(told(&alonso), &["2 pit stops, at the end of laps 54 and 55", "laps 56–78 on"]);
    let tyres: Vec<_> = rows(&alonso["laps"])[53..56].iter().map(|lap| lap["compound"].clone()).collect();
    assert_eq!(tyres, ["hard", "medium", "intermediate"]);

    let hamilton = laps(&mut session, 9094, "44").await;
    assert_eq!(part(&hamilton["bests"], "lap"), json!({"part": "lap", "time_s": 75.65, "lap": 33}));
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn a_retirement_leaves_too_few_clean_laps() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    let answer = session.answer("compare_drivers", json!({"driver": "VER", "session_key": 9488, "sector": 2})).await;
    assert_mentions(answer["summary"].clone(), &["Too few clean laps", "only 2 laps", "best laps"]);
    assert_mentions(answer["notes"].clone(), &["retired after 3 laps"]);
    assert_eq!(part(&answer["best_sectors"], "sector_2")["driver_s"], 18.353, "set on the unfinished lap");
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn qualifying_without_laps_still_has_its_result() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    let answer = session.answer("compare_drivers", json!({"driver": "VER", "session_key": 9090})).await;
    assert_mentions(answer["summary"].clone(), &["1.464 s faster than Pérez", "Q1"]);
    assert_mentions(answer["notes"].clone(), &["without sectors"]);
    let race = session.error("compare_drivers", json!({"driver": "VER", "session_key": 9165})).await;
    assert_mentions(race, &["501", "2023 Singapore Grand Prix race"]);
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn every_car_of_every_session_agrees_with_the_raw_tables() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    for key in [9161, 11282, 9094, 9488, 9839] {
        let (all_laps, results) = (recorded(key, "laps"), recorded(key, "session_result"));
        let control = if key == 11282 { Vec::new() } else { recorded(key, "race_control") };
        let winner = &results.iter().find(|row| row["position"] == 1).unwrap()["driver_number"];
        for car in results.iter().map(|row| &row["driver_number"]) {
            let answer = laps(&mut session, key, &car.to_string()).await;
            let shown = rows(&answer["laps"]);
            assert_eq!(shown.len(), all_laps.iter().filter(|lap| lap["driver_number"] == *car).count());
            assert!(shown.iter().all(|lap| lap["compound"].is_string()), "{key}, car {car}");

            let messages = control.iter().filter_map(|row| row["message"].as_str());
            let deletions =
                messages.filter(|text| text.starts_with(&format!("CAR {car} ")) && text.contains("DELETED"));
            // One lap can be deleted for two offences.
            let named: BTreeSet<_> =
                deletions.filter_map(|text| text.rsplit("LAP ").next()?.split(' ').next()).collect();
            assert_eq!(marked(&answer, "deleted").len(), named.len(), "{key}, car {car}");

            let phases: Vec<_> = shown.iter().filter_map(|lap| lap["phase"].as_str()).collect();
            assert!(phases.is_sorted() && (key != 9161 || phases.len() == shown.len()), "{key}, car {car}: {phases:?}");

            if car != winner {
                let mut gaps = Vec::new();
                for (driver, other) in [(car, winner), (winner, car)] {
                    let question = json!({"driver": driver, "other": other, "session_key": key});
                    let answer = session.answer("compare_drivers", question).await;
                    // A race's laps are read whole, and come on top of a usual answer.
                    assert!(chars(&answer) - chars(&answer["gap_on_track"]) < 3000, "{answer}");
                    assert_rows_subtract(&answer);
                    gaps.push(part(&answer["gaps"], "lap")["gap_s"].as_f64().unwrap());
                }
                assert!((gaps[0] + gaps[1]).abs() < 1e-9, "{key}, car {car}: {gaps:?}");
            }
        }
    }
}
