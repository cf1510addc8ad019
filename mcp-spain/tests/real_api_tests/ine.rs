use mcp_common::testing::assert_mentions;
use serde_json::json;

use crate::ask;

#[tokio::test]
#[ignore = "calls servicios.ine.es"]
async fn no_indicator_is_frozen() {
    for indicator in ["cpi", "core_cpi", "irav", "unemployment", "gdp", "population"] {
        let answer = ask("get_statistic", json!({"indicator": indicator})).await.to_string();
        assert!(answer.contains("\"series\"") && !answer.contains("Frozen") && !answer.contains("Missing"), "{answer}");
    }
}

#[tokio::test]
#[ignore = "calls servicios.ine.es"]
async fn a_municipality() {
    let arguments = json!({"indicator": "population", "filters": "Abengibre", "date_to": "2025"});
    assert_mentions(ask("get_statistic", arguments).await, &["753 people for 2025"]);
}

#[tokio::test]
#[ignore = "calls servicios.ine.es"]
async fn a_table_too_large_to_send_whole() {
    assert_mentions(ask("get_statistic", json!({"table": 30824, "filters": "Abengibre"})).await, &["Abengibre"]);
}

#[tokio::test]
#[ignore = "calls servicios.ine.es"]
async fn surveys_and_their_tables() {
    assert_mentions(ask("search_statistics", json!({"query": "IRAV"})).await["tables"].clone(), &["72975"]);
}

#[tokio::test]
#[ignore = "calls servicios.ine.es"]
async fn the_release_calendar() {
    let arguments = json!({"rent": "1000", "signed_on": "2025-10-14", "date_to": "2026"});
    assert_mentions(ask("update_rent", arguments).await["summary"].clone(), &["IRAV of 2026-09"]);
}
