//! Users' questions, each answered by one call.

use mcp_common::testing::Replay;

const QUESTIONS: &str = include_str!("../questions.toml");
const WORLD: &str = "recordings";

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn one_call_answers_each_question() {
    let file: toml::Table = QUESTIONS.parse().unwrap();
    for question in file["question"].as_array().unwrap() {
        assert_eq!(question["world"].as_str(), Some(WORLD), "no test puts {}", question["asked"]);
    }
    let sandbox = crate::with_f1db(crate::sandbox());
    let openf1 = Replay::start("openf1-replay", &["openf1"], &[]).await;
    let jolpica = Replay::start("replay", &["jolpica"], &[]).await;
    let config = format!(
        "[openf1]\nurl = '{}'\nrate_limit = []\n[jolpica]\nurl = '{}/ergast/f1'\nrate_limit = []",
        openf1.url, jolpica.url
    );
    sandbox.config(config).check_questions(QUESTIONS, WORLD).await;
}
