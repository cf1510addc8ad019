use mcp_common::testing::{Era, Replay, Sandbox};
use serde_json::json;

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_chart_leaves_the_summary_as_it_was() {
    let replay = Replay::start("replay", &["ine", "catastro"], &[]).await;
    let config = ["ine", "catastro"].map(|section| format!("[{section}]\nurl = '{}'\nrate_limit = []\n", replay.url));
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).config(config.concat());
    let mut session = sandbox.start(Era::Stateless).await;
    for (tool, arguments) in [
        ("get_statistic", json!({"indicator": "cpi"})),
        ("get_statistic", json!({"table": 76125, "date_from": "2025"})),
        ("get_statistic", json!({"indicator": "paro"})),
        ("get_statistic", json!({"indicator": "population", "filters": "Abengibre"})),
        ("query_catastro", json!({"reference": "33016A003001530001HQ"})),
    ] {
        let plain = session.answer(tool, arguments.clone()).await;
        let (answer, picture) = session.chart(tool, arguments).await;
        assert_eq!(answer["summary"], plain["summary"]);
        assert!(picture.pixels_of(0x4F_A8_FF) > 200, "{answer}");
    }
}
