use mcp_common::testing::{Era, Sandbox, assert_mentions, check_released, use_released_cache};
use serde_json::json;
use tokio::net::TcpSocket;

/// The cache's keys hold the address that it was filled from.
const CACHED_ADDRESS: &str = "127.0.0.1:47312";

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn nothing_released_is_gone() {
    check_released(Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")), "mcp-spain").await;
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_released_cache_still_answers() {
    // Bound and not listening, so that only the cache can answer.
    let closed_port = TcpSocket::new_v4().unwrap();
    closed_port.bind(CACHED_ADDRESS.parse().unwrap()).unwrap();
    let sandbox =
        Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).config(format!("[boe]\nurl = 'http://{CACHED_ADDRESS}'"));
    use_released_cache(&sandbox);

    let arguments = json!({"law": "BOE-A-2024-2251", "article": "1", "date": "2024-06-01"});
    let answer = sandbox.start(Era::Stateless).await.answer("get_article", arguments).await;
    assert_mentions(answer["text"].clone(), &["37,8 euros", "1.134 euros"]);
}
