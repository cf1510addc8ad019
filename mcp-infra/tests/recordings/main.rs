//! The real binary against recorded replies, in the folder named by `MCP_RECORDINGS`.
#![cfg(test)]

mod alerts;
mod docker;
mod grafana;
mod kubernetes;
mod loki;
mod promise;

use mcp_common::testing::{Sandbox, check_released};

fn sandbox() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-infra"))
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn nothing_of_the_release_is_lost() {
    check_released(sandbox(), "mcp-infra").await;
}
