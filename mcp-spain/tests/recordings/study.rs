use mcp_common::testing::{Era, Replay, Sandbox, assert_mentions, rows};
use serde_json::{Value, json};

/// Asks in both eras, and returns the answer on which they agree.
async fn ask(tool: &str, arguments: Value) -> Value {
    let replay = Replay::start("replay", &["boe"], &[]).await;
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain"))
        .config(format!("[boe]\nurl = \"{}\"\nrate_limit = []", replay.url));
    let first = sandbox.start(Era::Handshake).await.answer(tool, arguments.clone()).await;
    assert_eq!(first["summary"], sandbox.start(Era::Stateless).await.answer(tool, arguments).await["summary"]);
    first
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn birth_leave_went_from_16_to_19_weeks() {
    let law = "Estatuto de los Trabajadores";
    let arguments = json!({"law": law, "article": "48.4", "date_from": "2025-07-30", "date_to": "2025-07-31"});
    let answer = ask("compare_article", arguments).await;

    assert_mentions(answer["summary"].clone(), &["\"16 semanas\" became \"diecinueve semanas\"", "BOE-A-2025-15741"]);
    let changes = rows(&answer["changes"]);
    assert!(changes.iter().any(|row| row["text"].as_str().unwrap().contains("{+diecinueve semanas")));
    assert!(changes.iter().all(|row| row["section"] == "4"));
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_top_rate_on_savings_changed_in_its_row_and_its_delay_is_shown() {
    let arguments = json!({"law": "LIRPF", "article": "66.1", "date_from": "2023-06-01", "date_to": "2024-12-25"});
    let answer = ask("compare_article", arguments).await;

    assert_mentions(answer["changes"].clone(), &["| [-14-]{+15+} |"]);
    assert_mentions(answer.to_string(), &["1 de enero de 2025"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_articles_that_an_act_changed_are_listed() {
    let answer = ask("compare_article", json!({"law": "ET", "date_from": "2025-07-30", "date_to": "2025-07-31"})).await;

    assert_mentions(answer["summary"].clone(), &["BOE-A-2025-15741"]);
    assert!(rows(&answer["articles"]).iter().any(|row| row["article"] == "Artículo 48"));
}
