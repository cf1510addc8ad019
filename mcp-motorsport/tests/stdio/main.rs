//! The real binary over stdio, against a made-up OpenF1, F1DB and Jolpica.
#![cfg(test)]

mod any_input;
mod charts;
mod copies;
mod f1db;
mod faulty_feeds;
mod history;
mod holes;
mod laps;
mod login;
mod outages;
mod protocol;
mod ranking;
mod results;
mod service_faults;
mod story;
mod strategy;
mod telemetry;
mod weekend;

use mcp_common::testing::{Sandbox, check_contract};

/// For a test that configures F1DB itself.
fn bare_sandbox() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-motorsport"))
}

/// F1DB refuses every connection.
fn sandbox() -> Sandbox {
    let sandbox = bare_sandbox();
    let dead = sandbox.dead_url();
    sandbox.env("MCP_SERVERS_F1DB_URL", dead)
}

#[tokio::test]
async fn every_tool_keeps_the_contract() {
    check_contract(&sandbox(), "mcp-motorsport", env!("CARGO_MANIFEST_DIR")).await;
}
