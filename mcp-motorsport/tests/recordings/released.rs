//! What programs and users could rely on in the last release.

use mcp_common::testing::{Era, Sandbox, assert_mentions, check_released, use_released_cache};
use serde_json::json;
use tokio::net::TcpSocket;

const BINARY: &str = env!("CARGO_BIN_EXE_mcp-motorsport");

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn nothing_released_is_gone() {
    check_released(Sandbox::new(BINARY), "mcp-motorsport").await;
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_released_cache_still_answers() {
    // The cache is keyed by this address. Bound and not listening, it refuses every request.
    let address = "127.0.0.1:47311";
    let closed_port = TcpSocket::new_v4().unwrap();
    closed_port.bind(address.parse().unwrap()).unwrap();
    let sandbox = Sandbox::new(BINARY).config(format!("[openf1]\nurl = 'http://{address}/v1'"));
    use_released_cache(&sandbox);

    let mut session = sandbox.start(Era::Stateless).await;
    let answer = session.answer("compare_drivers", json!({"driver": "VER", "session_key": 9161})).await;
    assert_mentions(answer["summary"].clone(), &["Verstappen", "Pérez", "2023 Singapore Grand Prix qualifying"]);
}
