use mcp_common::testing::{Era, assert_mentions};
use serde_json::{Value, json};

use super::{LAW, allotments, column};

async fn find(query: &str, date: &str) -> Value {
    let boe = allotments().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    session.answer("find_in_law", json!({"law": LAW, "query": query, "date": date})).await
}

#[tokio::test]
async fn a_heading_outweighs_the_body() {
    let answer = find("RIEGOS", "2016-01-01").await;
    assert_eq!(column(&answer["articles"], "article"), ["Artículo 5", "Artículo 1"]);
    assert_eq!(column(&answer["articles"], "excerpt")[1], "3. Sin riego, el riego ajeno se indemniza.");
    assert_mentions(answer["summary"].clone(), &["Artículo 5", "; Artículo 1", "2 articles"]);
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
        ("bonificaciones", "", &[]),
        ("colmenas", "", &[]),
    ] {
        let answer = find(query, date).await;
        assert_eq!(column(&answer["articles"], "article"), expected, "{query} {date}");
        assert_eq!(answer["summary"].as_str().unwrap().contains("None of"), expected.is_empty());
    }
}

#[tokio::test]
async fn a_word_that_the_law_lacks_is_named() {
    let answer = find("preaviso de desahucio", "").await;
    assert_mentions(answer["summary"].clone(), &["No article", "\"desahucio\""]);
    assert_eq!(column(&answer["articles"], "lacks"), ["desahucio"]);
}

#[tokio::test]
async fn a_day_before_the_law_is_not_nothing_found() {
    assert_mentions(find("riego", "2009-12-31").await["summary"].clone(), &["nothing was searched"]);
}
