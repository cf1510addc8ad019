use mcp_common::testing::{Era, Replay, Sandbox, assert_mentions, chars, rows};
use serde_json::{Value, json};

/// Asks in both eras, each with an empty cache, and returns the answer on which they agree.
async fn search(arguments: Value) -> Value {
    let replay = Replay::start("replay", &["boe"], &[]).await;
    let mut answers = Vec::new();
    for era in Era::BOTH {
        let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain"))
            .config(format!("[boe]\nurl = \"{}\"\nrate_limit = []", replay.url));
        answers.push(sandbox.start(era).await.answer("search_boe", arguments.clone()).await);
    }
    for field in ["summary", "sections", "items", "notes"] {
        assert_eq!(answers[0][field], answers[1][field]);
    }
    answers.swap_remove(0)
}

fn column(table: &Value, name: &str) -> Vec<Value> {
    rows(table).iter().map(|row| row[name].clone()).collect()
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_day_of_the_state_of_alarm_has_419_items_in_two_issues() {
    let answer = search(json!({"date_from": "2020-03-14", "date_to": "2020-03-14"})).await;

    assert_mentions(answer["summary"].clone(), &["419 items in 2 issues (nos. 66 and 67)"]);
    assert_eq!(column(&answer["sections"], "item_count"), [5, 4, 7, 41, 280, 22, 52, 8]);
    assert_eq!(column(&answer["items"], "section"), ["1"; 5]);
    assert!(chars(&answer) < 3000, "{}", chars(&answer));
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn estado_de_alarma_finds_the_decree() {
    for query in ["estado de alarma", "\"ESTADO DE ALARMA\"", "situacion covid19", "463/2020"] {
        let answer = search(json!({"query": query, "date_from": "14 de marzo de 2020"})).await;
        assert_eq!(column(&answer["items"], "id"), ["BOE-A-2020-3692"], "{query}");
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn an_ordinary_day_lists_all_its_general_provisions() {
    let answer = search(json!({"date_to": "08/10/2026"})).await;

    assert_eq!(answer["item_count"], 208);
    assert_eq!(column(&answer["sections"], "item_count"), [10, 17, 15, 26, 69, 71]);
    assert_eq!(column(&answer["items"], "section"), ["1"; 10]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_public_job_exams_of_a_day_come_whole_in_one_call() {
    let by_query = search(json!({"date_to": "2026-10-08", "query": "oposiciones"})).await;
    assert_mentions(by_query["summary"].clone(), &["15 items match", "14 under section=2B"]);
    for answer in [by_query, search(json!({"date_to": "2026-10-08", "section": "2B"})).await] {
        assert_eq!(column(&answer["items"], "section"), ["2B"; 15]);
        assert!(answer["next_cursor"].is_null());
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_wide_search_stays_short() {
    let answer = search(json!({"date_to": "2026-10-08", "department": "Defensa"})).await;

    assert_eq!(answer["match_count"], 35);
    assert!(answer["next_cursor"].is_string() && chars(&answer) < 3000);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_borme_has_provinces_and_notices() {
    let overview = search(json!({"gazette": "borme", "date_to": "2026-10-08"})).await;
    assert_eq!(column(&overview["sections"], "item_count"), [32, 28]);

    let nokia = json!({"gazette": "borme", "date_to": "2026-10-08", "query": "Nokia Spain SA"});
    assert_eq!(column(&search(nokia).await["items"], "id"), ["BORME-C-2026-5358"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_sunday_is_told_from_days_that_could_not_be_fetched() {
    let sunday = search(json!({"date_to": "2026-10-04"})).await;
    assert_eq!(sunday["summary"], "No BOE was published on Sunday 2026-10-04.");

    let week = search(json!({"date_from": "2026-10-04", "date_to": "2026-10-08"})).await;
    assert_eq!(week["days_not_fetched"], json!(["2026-10-05", "2026-10-06", "2026-10-07"]));
    assert_eq!(week["item_count"], 208);
}
