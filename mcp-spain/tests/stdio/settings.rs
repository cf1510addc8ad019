//! Settings that would leave a public service less protected than its operator believes.
#![cfg(test)]

use mcp_common::testing::assert_mentions;

use crate::mock_gazette::weekend;
use crate::sandbox;

#[tokio::test]
async fn an_empty_url_is_an_error_in_the_file_and_unset_in_a_variable() {
    let output = sandbox().config("\n[boe]\nurl = \"\"").run(&["tools"]).await;
    assert_eq!(output.status.code(), Some(2));
    assert_mentions(String::from_utf8_lossy(&output.stderr), &["config.toml, line 3, [boe]: `url` is empty"]);

    let boe = weekend().await;
    let sandbox = boe.sandbox().env("MCP_SERVERS_BOE_URL", "");
    assert!(sandbox.run(&["call", "search_boe", "date_from=2024-03-01"]).await.status.success());
}

#[tokio::test]
async fn a_cache_folder_that_cannot_be_used_is_named() {
    let boe = weekend().await;
    let sandbox = crate::sandbox_of(&[("boe", boe.0.uri())]).env("MCP_SERVERS_BOE_RATE_LIMIT", "50/s");
    let cache_line = async || {
        let printed = String::from_utf8(sandbox.run(&["doctor"]).await.stdout).unwrap();
        printed.lines().find(|line| line.contains(" Cache ")).unwrap().to_owned()
    };
    assert!(cache_line().await.starts_with("ok"));

    std::fs::remove_dir_all(sandbox.cache_dir()).unwrap();
    std::fs::write(sandbox.cache_dir(), "a file").unwrap();
    assert_mentions(cache_line().await, &["FAILED", &sandbox.cache_dir().display().to_string(), "`dir` in [cache]"]);
    let call = sandbox.run(&["call", "search_boe", "date_from=2024-03-01", "date_to=2024-03-03"]).await;
    assert!(call.status.success());
    assert_eq!(String::from_utf8_lossy(&call.stderr).matches("The rate limit is not shared").count(), 1);
}
