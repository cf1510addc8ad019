//! The real binary against the live public APIs. Run by hand before a release.

mod catastro;
mod cnae;
mod ine;
mod laws;

use mcp_common::testing::{Era, Sandbox, assert_mentions};
use serde_json::{Value, json};

async fn ask(tool: &str, arguments: Value) -> Value {
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).env("NO_PROXY", "*");
    sandbox.start(Era::Handshake).await.answer(tool, arguments).await
}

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
async fn consolidated_norm() {
    let answer = ask("get_article", json!({"law": "LAU", "article": "9.1", "date": "2019-02-15"})).await;
    assert_mentions(answer["text"].clone(), &["inferior a tres años"]);
}
