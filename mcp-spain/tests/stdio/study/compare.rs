use mcp_common::testing::{Era, assert_mentions};
use serde_json::{Value, json};

use super::{LAW, allotments, column, norm, serving, version};

async fn call(article: &str, from: &str, to: &str) -> Result<Value, String> {
    let boe = allotments().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Handshake).await;
    session.call("compare_article", json!({"law": LAW, "article": article, "date_from": from, "date_to": to})).await
}

async fn compare(article: &str, from: &str, to: &str) -> Value {
    call(article, from, to).await.unwrap()
}

fn texts(answer: &Value) -> Vec<Value> {
    column(&answer["changes"], "text")
}

#[tokio::test]
async fn the_default_is_the_latest_change() {
    let answer = compare("1", "", "").await;
    assert_mentions(answer["summary"].clone(), &["2015-03-01", "BOE-A-2015-3", "\"cinco años\" became \"tres años\""]);
    assert_eq!(
        texts(&answer),
        ["1. La cesión dura [-cinco años-]{+tres años+}.", "3. Sin riego, el riego ajeno se indemniza."]
    );
    assert_eq!(column(&answer["changes"], "change"), ["reworded", "added"]);
    assert_eq!(column(&answer["changes"], "section"), ["1", "3"]);
}

#[tokio::test]
async fn the_latest_change_of_a_section_is_its_own() {
    let answer = compare("art. 1.2", "", "").await;
    assert_eq!(column(&answer["acts"], "id"), ["BOE-A-2012-2"]);
    assert_eq!(texts(&answer), ["2. El preaviso se dará por [-carta-]{+escrito+}."]);
}

#[tokio::test]
async fn a_table_changes_by_rows_and_a_future_change_is_only_announced() {
    let answer = compare("2", "", "").await;
    assert_eq!(texts(&answer), ["| Metros | Euros |", "| 100 | [-20-]{+25+} |"]);
    assert_mentions(answer["notes"].clone(), &["2199-01-01", "BOE-A-2020-4"]);
    assert_eq!(texts(&compare("2", "2020-01-01", "2199-01-01").await)[1], "| 100 | [-25-]{+90+} |");
}

#[tokio::test]
async fn what_was_added_or_repealed_is_said_to_be() {
    for (article, verb, change) in
        [("3", "was repealed", "removed"), ("4", "was added", "added"), ("1.3", "was added", "added")]
    {
        let answer = compare(article, "2011-01-01", "2016-01-01").await;
        assert_mentions(answer["summary"].clone(), &[verb]);
        assert!(column(&answer["changes"], "change").contains(&change.into()), "{answer}");
    }
}

#[tokio::test]
async fn no_change_is_said_to_be_so() {
    for (article, from, to, said) in [
        ("5", "", "", "has not changed"),
        ("1", "2013-01-01", "2014-01-01", "did not change"),
        ("1.1", "2011-01-01", "2016-01-01", "changed 2 times in between"),
        ("4", "2010-01-01", "2011-01-01", "did not exist"),
        ("", "2013-01-01", "2014-01-01", "No article"),
    ] {
        let answer = compare(article, from, to).await;
        assert_mentions(answer["summary"].clone(), &[said]);
        assert!(answer["changes"].is_null() && answer["articles"].is_null());
    }
}

#[tokio::test]
async fn with_no_article_the_changed_ones_are_listed_with_their_acts() {
    let answer = compare("", "1/1/2011", "").await;
    assert_eq!(column(&answer["articles"], "article"), ["Artículo 1", "Artículo 2", "Artículo 3", "Artículo 4"]);
    assert_eq!(column(&answer["articles"], "change"), ["amended", "amended", "repealed", "added"]);
    assert_eq!(column(&answer["articles"], "acts")[0], "BOE-A-2012-2, BOE-A-2015-3");
    assert_eq!(column(&answer["acts"], "article_count"), [3, 2]);

    assert_eq!(column(&compare("", "", "").await["articles"], "article"), ["Artículo 1", "Artículo 3"]);
    assert_eq!(column(&compare("", "2000-01-01", "").await["articles"], "article").len(), 4);
}

#[tokio::test]
async fn a_question_with_no_answer_is_refused() {
    assert_mentions(call("1", "2015-01-01", "2014-01-01").await.unwrap_err(), &["`date_from`", "after"]);
    assert_mentions(call("1.9", "", "").await.unwrap_err(), &["section"]);
    assert_mentions(call("9", "", "").await.unwrap_err(), &["9"]);
}

#[tokio::test]
async fn a_repeated_title_is_listed_with_its_id_unless_it_leads_back() {
    let wording = |act, day, text| version(act, day, "Artículo.", &[text]);
    let amended = wording(LAW, "20100101", "Antes.") + &wording("BOE-A-2012-2", "20120601", "Después.");
    let yet_to_come = wording("BOE-A-2020-4", "21990101", "Luego.");
    let blocks = [
        ("a", "1", &amended),
        ("b", "1", &amended),
        ("c", "1 bis", &amended),
        ("d", "2", &amended),
        ("e", "2", &yet_to_come),
    ];
    let blocks = blocks.map(|(id, number, versions)| {
        format!("<bloque id='{id}' tipo='precepto' titulo='Artículo {number}'>{versions}</bloque>")
    });
    let boe = serving(norm(&blocks.concat())).await;
    let sandbox = boe.sandbox();
    let answer = sandbox.start(Era::Stateless).await.answer("compare_article", json!({"law": LAW})).await;
    assert_eq!(
        column(&answer["articles"], "article"),
        ["Artículo 1 (#a)", "Artículo 1 (#b)", "Artículo 1 bis", "Artículo 2"]
    );
}
