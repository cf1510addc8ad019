//! The real binary over stdio, against this machine and mock services.
#![cfg(test)]

mod alerts;
mod anomalies;
mod any_input;
mod bounds;
mod charts;
mod command_line;
mod docker;
mod dotted_names;
mod endpoints;
mod fleet;
mod grafana;
mod grafana_proxy;
mod guidance;
mod host;
mod kubernetes;
mod logs;
mod loki;
mod machines;
mod metrics;
mod mocks;
mod prometheus;
mod protocol;
mod secrets;
mod service_faults;
mod settings;
mod systemd;
mod verdict;

use mcp_common::testing::{Sandbox, check_contract};

fn sandbox() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-infra"))
}

#[tokio::test]
async fn every_tool_keeps_the_contract() {
    check_contract(&sandbox(), "mcp-infra", env!("CARGO_MANIFEST_DIR")).await;
}
