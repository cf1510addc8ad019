//! The check for amendments, on the BOE's real texts.

use mcp_common::testing::{Replay, Sandbox, assert_mentions, recordings};
use wiremock::matchers::path_regex;
use wiremock::{Mock, MockServer, ResponseTemplate};

async fn doctors_line(boe: &str) -> String {
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain"))
        .config(format!("[boe]\nurl = '{boe}'\nrate_limit = []"))
        .env("MCP_SERVERS_SERVER_DISABLED_TOOLSETS", "spain.catastro,spain.cnae,spain.ine,spain.identifiers");
    let output = String::from_utf8(sandbox.run(&["doctor"]).await.stdout).unwrap();
    output.lines().find(|line| line.contains("Built-in rules")).unwrap().to_owned()
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_listed_provisions_of_the_recorded_norms_are_found_unchanged() {
    let replay = Replay::start("replay", &["boe"], &[]).await;
    assert_mentions(doctors_line(&replay.url).await, &["skipped", "14 provisions unchanged"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_real_reform_dated_after_the_check_is_found_only_where_a_rule_rests() {
    // That of 2019 reworded articles 4 and 18 of the LAU among others, and left additional provision 11 alone.
    let lau = std::fs::read_to_string(recordings().join("boe/norms/BOE-A-1994-26003/full.xml")).unwrap();
    let reply = ResponseTemplate::new(200).set_body_string(lau.replace("\"20190305\"", "\"20900305\""));
    let boe = MockServer::builder().start().await;
    Mock::given(path_regex("/id/BOE-A-1994-26003$")).respond_with(reply).mount(&boe).await;
    let line = doctors_line(&boe.uri()).await;
    assert_mentions(line.as_str(), &["FAILED", "LAU art. 18 was amended on 2090-03-05 by BOE-A-2019-3108"]);
    assert_eq!(line.matches("was amended").count(), 2, "{line}");
}
