//! The real binary over stdio, against a made-up OpenF1 and Jolpica.
#![cfg(test)]

mod any_input;
mod charts;
mod copies;
mod faulty_feeds;
mod history;
mod holes;
mod laps;
mod login;
mod outages;
mod protocol;
mod ranking;
mod results;
mod seasons;
mod service_faults;
mod story;
mod strategy;
mod telemetry;
mod weekend;

use mcp_common::testing::{Sandbox, check_contract};

fn sandbox() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-motorsport"))
}

#[tokio::test]
async fn every_tool_keeps_the_contract() {
    check_contract(&sandbox(), "mcp-motorsport", env!("CARGO_MANIFEST_DIR")).await;
}
