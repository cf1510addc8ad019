//! The live services. Run by hand, outside a live session.
#![cfg(test)]

mod cases;

use mcp_common::testing::{Era, Sandbox};
use serde_json::{Value, json};

/// One process asks a service everything, so that its rate limit covers every request.
async fn ask_live(cases: Vec<cases::Case>) {
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-motorsport")).env("NO_PROXY", "*");
    cases::check(&mut sandbox.start(Era::Stateless).await, cases).await;
}

#[tokio::test]
#[ignore = "asks the live service"]
async fn jolpica_gives_the_known_facts() {
    ask_live([cases::recorded_jolpica(), unrecorded_jolpica()].concat()).await;
}

#[tokio::test]
#[ignore = "asks the live service"]
async fn openf1_gives_the_known_facts() {
    ask_live(cases::openf1()).await;
    the_first_positions_of_a_race_are_its_grid().await;
}

/// The server reads `position` only where no grid is on file, which no settled session can be relied on for.
async fn the_first_positions_of_a_race_are_its_grid() {
    let client =
        mcp_common::net::client_builder(Some(&mcp_common::net::Trust::default()), true).unwrap().build().unwrap();
    // The questions before this one may have just used the second's three requests.
    tokio::time::sleep(std::time::Duration::from_secs(2)).await;
    let reply = client.get("https://api.openf1.org/v1/position?session_key=9094").send().await.unwrap();
    let rows: Vec<Value> = serde_json::from_slice(&reply.error_for_status().unwrap().bytes().await.unwrap()).unwrap();
    let first = rows.iter().map(|row| row["date"].as_str().unwrap()).min().unwrap();
    let grid: Vec<_> = rows.iter().filter(|row| row["date"] == first).collect();
    assert_eq!(grid.len(), 20);
    assert!(grid.iter().any(|row| row["driver_number"] == 14 && row["position"] == 2));
}

fn unrecorded_jolpica() -> Vec<cases::Case> {
    vec![
        // YEAR/ROUND/drivers/ID/laps, pitstops
        (
            "get_lap_times",
            json!({"year": 2021, "grand_prix": 22, "driver": "Hamilton"}),
            &["58 laps on record", "in-lap"],
        ),
        // YEAR/ROUND/driverstandings
        ("get_standings", json!({"year": 2025, "round": 23}), &["A top-3 finish is enough"]),
        // drivers/ID, drivers/ID/results
        ("get_career", json!({"driver": "Nico Rosberg"}), &["1 drivers' title (2016)"]),
        // drivers
        ("get_career", json!({"driver": "Fangio"}), &["24 wins", "5 drivers' titles"]),
        // constructors, constructors/ID/results
        ("get_career", json!({"constructor": "Brawn"}), &["1 constructors' title (2009)"]),
        // YEAR/qualifying
        ("get_career", json!({"driver": "Norris", "year": 2024}), &["median gap to pole"]),
        // circuits, and the winners and pole-sitters of one circuit, of one season and of all time
        ("get_records", json!({"circuit": "Monaco", "year_to": 2020}), &["wins: Ayrton Senna (6)", "Most poles"]),
        ("get_records", json!({"year_from": 2023, "year_to": 2023}), &["wins: Max Verstappen (19)", "Most poles"]),
        ("get_records", json!({"year_to": 2010}), &["wins: Michael Schumacher (91)", "poles: Michael Schumacher"]),
    ]
}
