//! No argument to any tool panics or hangs on real laws, statistics and activity codes.

use mcp_common::testing::{Replay, Sandbox, check_any_input};
use serde_json::json;

const SERVICES: [&str; 6] = ["boe", "catastro", "cnae", "ine", "bde", "vies"];

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn no_argument_panics_or_hangs() {
    let replay = Replay::start("replay", &SERVICES, &[]).await;
    let config = SERVICES.map(|section| format!("[{section}]\nurl = '{}'\nrate_limit = []\n", replay.url));
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).config(config.concat());
    let known = json!([
        {"law": "LAU"},
        {"law": "LAU", "article": "9.1"},
        {"law": "LAU", "query": "fianza"},
        {"code": "6201", "version": "2009"},
        {"query": "fontanero"},
        {"indicator": "cpi"},
    ]);
    check_any_input(&sandbox, &known).await;
}
