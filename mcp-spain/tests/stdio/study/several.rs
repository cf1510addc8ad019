use mcp_common::testing::{Era, assert_mentions};
use serde_json::{Value, json};

use super::{LAW, allotments, column};

async fn get(article: &str, date: &str) -> Value {
    let boe = allotments().await;
    let sandbox = boe.sandbox();
    let arguments = json!({"law": LAW, "article": article, "date": date});
    sandbox.start(Era::Stateless).await.answer("get_article", arguments).await
}

#[tokio::test]
async fn several_articles_come_under_headings_and_each_keeps_its_own_force() {
    let answer = get("arts. 1.2, 3 y 40", "2016-01-01").await;
    let text =
        ["### Artículo 1. Duración, section 2", "2. El preaviso se dará por escrito.", "### Artículo 3. Gallinas"];
    assert_eq!(answer["text"].as_array().unwrap()[..3], text);
    assert_eq!(column(&answer["wordings"], "in_force"), [true, false]);
    assert_mentions(
        answer["summary"].clone(),
        &["Artículo 3 of Ley 1/2010 had been repealed", "40\" could not be given"],
    );
}

#[tokio::test]
async fn a_year_or_month_that_one_wording_covers_gives_it() {
    for (article, date, said) in [("1.1", "2013", "cinco"), ("1.1", "mayo de 2012", "tres"), ("1.2", "2015", "escrito")]
    {
        let answer = get(article, date).await;
        assert_mentions(answer["text"].clone(), &[said]);
        assert_mentions(answer["summary"].clone(), &["all through"]);
    }
}

#[tokio::test]
async fn a_year_with_two_wordings_lists_them() {
    let answer = get("1", "2012").await;
    assert_eq!(column(&answer["wordings"], "from"), ["2012-01-01", "2012-06-01"]);
    assert_eq!(column(&answer["wordings"], "to"), ["2012-05-31", "2012-12-31"]);
    assert!(answer["text"].is_null() && answer["in_force"].is_null());
}

#[tokio::test]
async fn an_article_that_applied_for_part_of_the_year_or_none_says_so() {
    assert_mentions(get("3", "2015").await, &["only from 2015-01-01 to 2015-02-28", "una gallina"]);
    assert_mentions(get("4", "2012").await, &["only from 2012-06-01 to 2012-12-31", "árboles"]);
    assert_mentions(get("4", "2011").await, &["not in force at any time in 2011"]);
}
