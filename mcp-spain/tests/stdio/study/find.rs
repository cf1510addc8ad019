use mcp_common::testing::{Era, assert_mentions};
use serde_json::{Value, json};

use super::{LAW, allotments, column};

async fn ask(mut arguments: Value) -> Value {
    let boe = allotments().await;
    let sandbox = boe.sandbox();
    arguments["law"] = json!(LAW);
    sandbox.start(Era::Stateless).await.answer("find_in_law", arguments).await
}

async fn find(query: &str, date: &str) -> Value {
    ask(json!({"query": query, "date": date})).await
}

#[tokio::test]
async fn a_heading_outweighs_the_body() {
    let answer = find("RIEGOS", "2016-01-01").await;
    assert_eq!(column(&answer["articles"], "article"), ["Artículo 5", "Artículo 1"]);
    assert_eq!(column(&answer["articles"], "excerpt")[1], "3. Sin riego, el riego ajeno se indemniza.");
    assert_mentions(answer["summary"].clone(), &["best match is Artículo 5", "Next comes Artículo 1"]);
    assert_mentions(answer["notes"].clone(), &["informative"]);
}

#[tokio::test]
async fn only_the_wording_in_force_is_searched() {
    for (query, date, expected) in [
        ("gallinas", "28/02/2015", &["Artículo 3"][..]),
        ("gallinas", "01/03/2015", &[]),
        ("arbol", "2012-05-31", &[]),
        ("arbol", "2012-06-01", &["Artículo 4"]),
        ("carta", "2016-01-01", &[]),
        ("bonificaciones", "2016-01-01", &[]),
        ("colmenas", "2016-01-01", &[]),
    ] {
        let answer = find(query, date).await;
        assert_eq!(column(&answer["articles"], "article"), expected, "{query} {date}");
        assert_eq!(answer["summary"].as_str().unwrap().contains("None of"), expected.is_empty());
    }
}

#[tokio::test]
async fn an_everyday_word_finds_the_legal_one_and_a_table_comes_whole() {
    let notice = find("¿cómo tengo que avisar?", "2016-01-01").await;
    assert_mentions(notice["text"].clone(), &["El preaviso se dará por escrito"]);
    assert_mentions(find("tasas", "2016-01-01").await["text"].clone(), &["| 50 | 10 |", "| 100 | 25 |"]);
}

#[tokio::test]
async fn a_weak_match_says_so_and_gives_the_outline() {
    let answer = find("preaviso de desahucio", "2016-01-01").await;
    assert_mentions(answer["summary"].clone(), &["No article is a good match", "\"desahucio\""]);
    assert_eq!(column(&answer["articles"], "lacks"), ["desahucio"]);
    assert!(answer["weak"] == true && answer["text"].is_null());
    assert_mentions(answer["outline"].clone(), &["Artículo 2. Tasas", "Artículo 5. Riego"]);
}

#[tokio::test]
async fn another_wording_is_ranked_with_the_query() {
    let answer = ask(json!({"query": "limoneros", "also": ["plantar árboles"], "date": "2016-01-01"})).await;
    assert_eq!(answer["text"], json!(["No se plantarán árboles."]));
}

#[tokio::test]
async fn a_day_before_the_law_is_not_nothing_found() {
    assert_mentions(find("riego", "2009-12-31").await["summary"].clone(), &["nothing was searched"]);
}

#[tokio::test]
async fn a_refusal_names_its_cause() {
    let boe = allotments().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, cause) in [
        (json!({"query": "ornitorrinco"}), "Give `law`"),
        (json!({"law": LAW, "query": "riego", "also": vec!["agua"; 9]}), "at most 8"),
        (json!({"law": LAW, "query": "riego", "also": ["agua ".repeat(65)]}), "`also` needs 1 to 64 words"),
    ] {
        assert_mentions(session.error("find_in_law", arguments).await, &[cause]);
    }
}
