use mcp_common::testing::{Era, assert_mentions};
use serde_json::json;

use crate::ask;

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn a_search_with_every_filter() {
    let arguments = json!({
        "query": "derecho vivienda", "in_text": true, "rank": "Ley", "scope": "state", "subject": "Viviendas",
        "date_from": "2023-05-01", "date_to": "2023-05-31", "in_force": true,
    });
    assert_mentions(ask("search_legislation", arguments).await, &["BOE-A-2023-12203"]);
}

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn a_search_by_date_alone() {
    let arguments = json!({"date_from": "2023-05-25", "date_to": "2023-05-25"});
    assert_mentions(ask("search_legislation", arguments).await, &["BOE-A-2023-12203"]);
}

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn a_citation_and_an_eli_that_are_not_well_known() {
    for law in ["Ley 1/2013 de Cantabria", "https://www.boe.es/eli/es-cb/l/2013/04/15/1"] {
        assert_mentions(ask("get_law", json!({"law": law})).await, &["BOE-A-2013-4828", "annulled"]);
    }
}

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn every_well_known_law_has_its_number_and_date() {
    let sandbox = crate::live();
    let mut session = sandbox.start(Era::Handshake).await;
    for line in include_str!("../../data/well-known-laws.txt").lines().filter(|line| line.starts_with("BOE")) {
        let columns: Vec<&str> = line.split('|').map(str::trim).collect();
        let eli: Vec<&str> = columns[1].split('/').collect();
        let answer = session.answer("get_law", json!({"law": columns[0]})).await;
        assert_eq!(answer["enacted"], eli[1..4].join("-"), "{line}");
        if eli[4] != "(1)" {
            assert_mentions(answer["title"].clone(), &[&format!(" {}/{}", eli[4], eli[1])]);
        }
    }
}
