//! The real binary against recorded replies, in the folder named by `MCP_RECORDINGS`.
#![cfg(test)]

mod alerts;
mod docker;
mod grafana;
mod loki;
mod promise;

use mcp_common::testing::Sandbox;

fn sandbox() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-infra"))
}
