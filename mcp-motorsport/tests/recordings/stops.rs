//! Every car's pit stops in real races, against F1DB's independent record and across the tools.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use jiff::civil::Date;
use mcp_common::testing::{Session, assert_mentions, recordings, rows, told};
use serde_json::{Value, json};

use crate::Rig;

const RACES: &str = "openf1-races";
/// Tsunoda at Silverstone in 2025. The pit table and the stints agree on a change to slicks on lap 41, which F1DB lacks.
const MISSING_FROM_F1DB: (u64, u64) = (9947, 22);

fn read(file: &str) -> Vec<Value> {
    serde_json::from_slice(&fs::read(recordings().join(file)).unwrap()).unwrap()
}

fn all(table: &Value) -> Vec<Value> {
    if table.is_null() { Vec::new() } else { rows(table) }
}

fn number(row: &Value, column: &str) -> u64 {
    row[column].as_u64().unwrap()
}

/// The leading columns of a file of F1DB, none of which holds a comma.
fn csv(folder: &Path, name: &str) -> Vec<BTreeMap<String, String>> {
    let text = fs::read_to_string(folder.join(format!("f1db-{name}.csv"))).unwrap().replace('"', "");
    let mut lines = text.lines().map(|line| line.split(',').map(String::from));
    let header: Vec<_> = lines.next().unwrap().collect();
    let recent = lines.filter(|cells| cells.clone().nth(1).is_some_and(|year| year.as_str() >= "2023"));
    recent.map(|cells| header.iter().cloned().zip(cells).collect()).collect()
}

/// Every visit to the pit lane as its lap and seconds, by the race's date and the car.
fn f1db_visits(folder: &Path) -> BTreeMap<(Date, u64), Vec<(u64, f64)>> {
    let archive = recordings().join("f1db/f1db-csv.zip");
    assert!(Command::new("python3").args(["-m", "zipfile", "-e"]).arg(archive).arg(folder).status().unwrap().success());
    let dates: BTreeMap<_, Date> =
        csv(folder, "races").iter().map(|race| (race["id"].clone(), race["date"].parse().unwrap())).collect();
    let mut visits: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for stop in csv(folder, "races-pit-stops") {
        let visit = (stop["lap"].parse().unwrap(), stop["timeMillis"].parse::<f64>().unwrap_or_default() / 1000.0);
        visits.entry((dates[&stop["raceId"]], stop["driverNumber"].parse().unwrap())).or_default().push(visit);
    }
    visits
}

/// Which of a car's visits must be stops and which may be, judged by F1DB's times and race control alone.
fn expected(visits: &[(u64, f64)], car: u64, control: &[Value]) -> (BTreeSet<u64>, BTreeSet<u64>) {
    let said = |words: &str| -> Vec<u64> {
        let rows = control.iter().filter(|row| row["message"].as_str().is_some_and(|text| text.contains(words)));
        rows.filter_map(|row| row["lap_number"].as_u64()).collect()
    };
    let had_red_flag = control.iter().any(|row| row["flag"] == "RED");
    let waits: Vec<_> =
        visits.iter().filter(|(_, seconds)| had_red_flag && *seconds > 300.0).map(|(lap, _)| *lap).collect();
    // A lapped car is sent round once more during the stoppage.
    let racing = visits.iter().map(|(lap, _)| *lap).filter(|lap| !waits.contains(lap) && !waits.contains(&(lap - 1)));
    let penalties = ["DRIVE THROUGH", "STOP/GO"].map(|kind| said(&format!("{kind} PENALTY FOR CAR {car} "))).concat();
    let has_other_cause = |lap: &u64| {
        said("THROUGH THE PIT LANE").contains(lap)
            || penalties.iter().any(|given| (given - 1..=given + 3).contains(lap))
    };
    let (may, must) = racing.partition(has_other_cause);
    (must, may)
}

/// The car's strategy and its stops, which the story must give alike, with the same tyres.
async fn strategy(session: &mut Session, key: u64, car: u64) -> (Value, BTreeSet<u64>) {
    let strategy = session.answer("get_tyre_strategy", json!({"session_key": key, "driver": [car]})).await;
    let stops: BTreeSet<_> = all(&strategy["stops"]).iter().map(|stop| number(stop, "lap")).collect();
    let story = session.answer("get_race_story", json!({"session_key": key, "driver": car})).await;
    let told: Vec<_> = all(&story["events"]).into_iter().filter(|event| event["kind"] == "pit_stop").collect();
    assert_eq!(told.iter().map(|event| number(event, "lap")).collect::<BTreeSet<_>>(), stops, "car {car} in {key}");
    for event in told {
        let fitted = compound_on(&strategy, number(&event, "lap") + 1);
        let opening = fitted.as_str().map_or("Pitted".into(), |compound| format!("Pitted for {compound} tyres"));
        assert_eq!(event["event"].as_str().unwrap().split([';', ',']).next().unwrap(), opening, "car {car} in {key}");
    }
    (strategy, stops)
}

fn compound_on(strategy: &Value, lap: u64) -> Value {
    let holds = |stint: &Value| (number(stint, "first_lap")..=number(stint, "last_lap")).contains(&lap);
    all(&strategy["stints"]).into_iter().find(holds).map_or(Value::Null, |stint| stint["compound"].clone())
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn every_car_of_36_races_agrees_with_f1db_or_has_a_note() {
    let rig = Rig::of(RACES, &["--unrecorded", "404"], "rate_limit = []").await;
    let visits = f1db_visits(&rig.sandbox.home().join("f1db"));
    let mut session = rig.start().await;
    let (mut races, mut cars, mut differing) = (0, 0, Vec::new());
    for race in read(&format!("{RACES}/sessions.json")) {
        let key = number(&race, "session_key");
        if !recordings().join(RACES).join(key.to_string()).exists() {
            continue;
        }
        races += 1;
        let date: Date = race["date_start"].as_str().unwrap()[..10].parse().unwrap();
        let control = read(&format!("{RACES}/{key}/race_control.json"));
        for car in read(&format!("{RACES}/{key}/session_result.json")).iter().map(|row| number(row, "driver_number")) {
            cars += 1;
            let (must, may) = expected(visits.get(&(date, car)).map_or(&[], Vec::as_slice), car, &control);
            let (answer, stops) = strategy(&mut session, key, car).await;
            if stops.difference(&may).ne(&must) {
                differing.push((key, car));
                if (key, car) != MISSING_FROM_F1DB {
                    assert_mentions(answer["notes"].clone(), &["Only OpenF1's stints show a stop"]);
                }
            } else if !may.is_subset(&stops) {
                assert_mentions(told(&answer), &["which is no pit stop"]);
            }
        }
    }
    println!("{} of {cars} cars agree; the rest are {differing:?}", cars - differing.len());
    assert_eq!((races, cars), (36, 720));
    assert!(differing.len() * 100 <= cars, "{differing:?}");
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_races_whose_stints_are_wrong() {
    let rig = Rig::of(RACES, &[], "rate_limit = []").await;
    let mut session = rig.start().await;
    for (year, place, driver, tyres, stops) in [
        (2023, "Austria", "Verstappen", "medium 1–24, hard 25–49, medium 50–69, soft 70–71", "(laps 24, 49 and 69)"),
        (2025, "Miami", "Verstappen", "medium 1–26, hard 27–57", "1 pit stop (lap 26)"),
        (2025, "Belgium", "Antonelli", "intermediate 1–12, medium 13–30, medium 31–44", "(laps 12 and 30)"),
        (2024, "Brazil", "Zhou", "intermediate 1–27", "2 pit stops (laps 27–28)"),
    ] {
        let answer =
            session.answer("get_tyre_strategy", json!({"year": year, "grand_prix": place, "driver": [driver]})).await;
        assert_mentions(told(&answer), &[tyres, stops]);
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_tools_agree_on_every_car_of_the_races_with_laps() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    for key in [9094, 9488, 9839] {
        let ranking =
            rows(&session.answer("rank_drivers", json!({"session_key": key, "by": "race_pace"})).await["ranking"]);
        for car in read(&format!("openf1/{key}/session_result.json")).iter().map(|row| number(row, "driver_number")) {
            let (strategy, stops) = strategy(&mut session, key, car).await;
            let laps = session.answer("get_lap_times", json!({"session_key": key, "driver": car})).await;
            for lap in rows(&laps["laps"]) {
                assert_eq!(lap["compound"], compound_on(&strategy, number(&lap, "lap")), "car {car} in {key}: {lap}");
                let is_in_lap = lap["marks"].as_str().is_some_and(|marks| marks.contains("in-lap"));
                assert!(is_in_lap || !stops.contains(&number(&lap, "lap")), "car {car} in {key}: {lap}");
            }
            let name = &all(&strategy["stints"])[0]["driver"];
            for ranked in ranking.iter().filter(|row| row["driver"] == *name) {
                assert_eq!(ranked["stops"], stops.len(), "{name} in {key}");
            }
        }
    }
}
