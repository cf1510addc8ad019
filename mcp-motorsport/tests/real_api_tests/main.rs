//! The live services. Run by hand, outside a live session.
#![cfg(test)]

mod cases;

use mcp_common::testing::{Era, Sandbox};
use serde_json::{Value, json};

/// One process asks a service everything, so that its rate limit covers every request.
async fn ask_live(sandbox: Sandbox, cases: Vec<cases::Case>) {
    cases::check(&mut sandbox.start(Era::Stateless).await, cases).await;
}

fn sandbox() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-motorsport")).env("NO_PROXY", "*")
}

#[tokio::test]
#[ignore = "asks the live service"]
async fn jolpica_gives_the_known_facts() {
    // F1DB would answer in its place.
    let sandbox = sandbox();
    let config = format!("[f1db]\nurl = '{}'", sandbox.dead_url());
    ask_live(sandbox.config(config), [cases::recorded_jolpica(), unrecorded_jolpica()].concat()).await;
}

/// This also follows the redirects of the real address.
#[tokio::test]
#[ignore = "asks the live service"]
async fn f1db_gives_the_known_facts() {
    ask_live(sandbox(), cases::f1db()).await;
}

#[tokio::test]
#[ignore = "asks the live service"]
async fn openf1_gives_the_known_facts() {
    ask_live(sandbox(), cases::openf1()).await;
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
    ]
}
