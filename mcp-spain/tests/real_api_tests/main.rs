//! The real binary against the live public APIs. Run by hand before a release.

mod articles;
mod catastro;
mod cnae;
mod gazette;
mod ine;
mod laws;
mod publishers;

use mcp_common::testing::{Era, Sandbox};
use serde_json::Value;

fn live() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).env("NO_PROXY", "*")
}

async fn ask(tool: &str, arguments: Value) -> Value {
    live().start(Era::Handshake).await.answer(tool, arguments).await
}
