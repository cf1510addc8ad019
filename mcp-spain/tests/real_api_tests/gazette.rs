use mcp_common::testing::{Era, assert_mentions};
use serde_json::json;

use crate::ask;

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn boe_summary() {
    let arguments = json!({"query": "estado de alarma", "date_to": "2020-03-14"});
    assert_mentions(ask("search_boe", arguments).await, &["BOE-A-2020-3692", "419 items"]);
}

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn boe_summary_of_a_sunday() {
    let answer = ask("search_boe", json!({"date_to": "2026-10-04"})).await;
    assert_eq!(answer["summary"], "No BOE was published on Sunday 2026-10-04.");
}

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn borme_summary() {
    let arguments = json!({"gazette": "borme", "query": "Nokia", "date_to": "2026-10-08"});
    assert_mentions(ask("search_boe", arguments).await, &["BORME-C-2026-5358", "60 items"]);
}

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn boe_document() {
    assert_mentions(ask("get_boe_document", json!({"id": "BOE-A-2025-20687"})).await, &["1,1553", ".pdf"]);
}

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn borme_notice() {
    assert_mentions(ask("get_boe_document", json!({"id": "BORME-C-2026-5358"})).await, &["NOKIA", "\"text\""]);
}

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn borme_province_list() {
    let arguments = json!({"company": "MA5 Mamey", "province": "Madrid", "date_to": "2026-09-30"});
    assert_mentions(ask("search_boe", arguments).await, &["BORME-A-2026-189-28", "435794"]);
}

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn a_document_that_does_not_exist() {
    let arguments = json!({"id": "BOE-A-2020-999999"});
    let error = crate::live().start(Era::Handshake).await.error("get_boe_document", arguments).await;
    assert_mentions(error, &["has no document"]);
}
