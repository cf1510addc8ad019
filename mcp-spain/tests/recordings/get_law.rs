use mcp_common::testing::{Era, Replay, Sandbox, assert_mentions, chars, rows};
use serde_json::{Value, json};

/// Asks in both eras, and returns the pages on which they agree.
async fn pages(mut arguments: Value) -> Vec<Value> {
    let replay = Replay::start("replay", &["boe"], &[]).await;
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain"))
        .config(format!("[boe]\nurl = \"{}\"\nrate_limit = []", replay.url));
    let [one, other] = Era::BOTH;
    let (mut one, mut other) = (sandbox.start(one).await, sandbox.start(other).await);
    let mut pages = Vec::new();
    loop {
        let page = one.answer("get_law", arguments.clone()).await;
        assert_eq!(page["summary"], other.answer("get_law", arguments.clone()).await["summary"]);
        arguments["cursor"] = page["next_cursor"].clone();
        pages.push(page);
        if arguments["cursor"].is_null() {
            return pages;
        }
    }
}

async fn law(law: &str) -> Value {
    pages(json!({"law": law})).await.swap_remove(0)
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_repeal_is_found_in_the_flags_or_in_the_opening_note_alone() {
    for (name, id, day, act) in [
        ("Ley 30/2007", "BOE-A-2007-18874", "2011-12-16", "Real Decreto Legislativo 3/2011 (BOE-A-2011-17887)"),
        ("LO 15/1999", "BOE-A-1999-23750", "2018-12-07", "Ley Orgánica 3/2018 (BOE-A-2018-16673), with exceptions"),
    ] {
        for argument in [name, id] {
            let answer = law(argument).await;
            assert_eq!([&answer["law_id"], &answer["status"], &answer["ended_on"]], [id, "repealed", day]);
            assert_mentions(answer["summary"].clone(), &["is repealed", act]);
        }
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn an_annulled_law_names_the_ruling() {
    let answer = law("BOE-A-2013-4828").await;
    assert_mentions(answer["summary"].clone(), &["is annulled from 2014-07-22 by Sentencia 106/2014"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_text_that_is_out_of_date_says_so_and_skips_the_repeal_that_was_undone() {
    let answer = law("BOE-A-2019-1543").await;
    assert_eq!(answer["consolidation_lagging"], true);
    let expected = ["repealed from 2025-12-07 by Decreto-ley 8/2025", "superseded from 2019-04-03", "out of date"];
    assert_mentions(answer["summary"].clone(), &expected);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_spent_decree_has_expired_with_or_without_a_date() {
    let (alarm, wage) = (law("RD 463/2020").await, law("RD 145/2024").await);
    assert_eq!([&alarm["status"], &alarm["ended_on"]], ["expired", "2020-06-21"]);
    assert_mentions(alarm["summary"].clone(), &["Annulled in part by Sentencia 148/2021"]);
    assert_eq!(wage["status"], "expired");
    assert!(wage["ended_on"].is_null());
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_partly_repealed_law_is_in_force() {
    let answer = law("LAU").await;
    assert_eq!(answer["status"], "in_force");
    assert_mentions(answer["summary"].clone(), &["Nothing is left of Artículo 38, Artículo 39 and Artículo 40."]);
    assert_mentions(answer["contents"].clone(), &["arts. 38 to 40"]);
    assert!(chars(&answer) <= 3000, "{}", chars(&answer));
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn no_reference_is_lost() {
    let mut later = 0;
    for show in ["changes", "related"] {
        for page in pages(json!({"law": "LIRPF", "show": show, "limit": 30})).await {
            let is_passive = |text: &str| text.starts_with("SE ");
            later += rows(&page["references"])
                .iter()
                .filter(|row| show == "changes" || is_passive(row["relation"].as_str().unwrap()))
                .count();
        }
    }
    assert_eq!(later, 98);
}
