use mcp_common::testing::{assert_mentions, rows};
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

#[tokio::test]
#[ignore = "calls servicios.ine.es"]
async fn a_series_and_a_table_by_dates() {
    let core =
        ask("get_statistic", json!({"indicator": "core_cpi", "date_from": "2026-06", "date_to": "2026-06"})).await;
    assert_mentions(core["summary"].clone(), &["103.339 for 2026-06"]);
    let general = ask("get_statistic", json!({"indicator": "cpi", "date_from": "2026-06", "date_to": "2026-06"})).await;
    assert_mentions(general["summary"].clone(), &["3.2 % for 2026-06", "103.598"]);
}

#[tokio::test]
#[ignore = "calls servicios.ine.es"]
async fn both_series_of_gdp_are_seasonally_adjusted() {
    let series = rows(&ask("get_statistic", json!({"indicator": "gdp"})).await["series"]);
    assert_eq!(series.len(), 2);
    for row in series {
        assert_mentions(row["name"].clone(), &["Datos ajustados", "Producto interior bruto"]);
    }
}

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn every_provision_under_the_built_in_rules_is_found_unchanged() {
    let output = String::from_utf8(crate::live().run(&["doctor"]).await.stdout).unwrap();
    assert!(output.lines().any(|line| line.starts_with("ok") && line.contains("Built-in rules")), "{output}");
}
