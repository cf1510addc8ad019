use std::path::Path;

use mcp_common::testing::{Era, Replay, Sandbox, assert_mentions, rows};
use serde_json::json;

fn sandbox(replay: &Replay) -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).config(format!("[boe]\nurl = \"{}\"\nrate_limit = []", replay.url))
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_pages_of_every_document_hold_all_its_words_in_order() {
    let replay = Replay::start("replay", &["boe"], &[]).await;
    let sandbox = sandbox(&replay);
    let mut session = sandbox.start(Era::Stateless).await;
    let folder = Path::new(&std::env::var("MCP_RECORDINGS").unwrap()).join("boe/documents");
    let files: Vec<_> = folder.read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    assert!(files.len() >= 9);

    for file in files {
        let id = file.file_stem().unwrap().to_str().unwrap();
        let (mut shown, mut cursor) = (String::new(), json!(""));
        while !cursor.is_null() {
            let page = session.answer("get_boe_document", json!({"id": id, "cursor": cursor})).await;
            assert_mentions(page["pdf"].clone(), &["https://www.boe.es/bo", id]);
            shown.extend([page["text"].to_string(), page["entries"]["rows"].to_string()]);
            cursor = page["next_cursor"].clone();
        }
        let xml = std::fs::read_to_string(&file).unwrap();
        let xml = roxmltree::Document::parse(&xml).unwrap();
        let body = xml.root_element().children().find(|node| node.has_tag_name("texto")).unwrap();
        let mut rest = shown.as_str();
        for node in body.descendants().filter(roxmltree::Node::is_text) {
            // Rows of headings are merged, which changes their order.
            let is_heading = node.ancestors().any(|above| above.has_tag_name("thead"));
            for word in node.text().unwrap().split(|c: char| !c.is_alphanumeric()) {
                let (_, after) = rest.split_once(word).unwrap_or_else(|| panic!("{id} lost {word}"));
                rest = if is_heading { rest } else { after };
            }
        }
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn entries_remarks_and_references_are_read_and_an_unknown_id_is_refused() {
    let replay = Replay::start("replay", &["boe"], &[]).await;
    for era in Era::BOTH {
        let sandbox = sandbox(&replay);
        let mut session = sandbox.start(era).await;
        let one = json!({"id": "BORME-A-2026-189-28", "company": "calle muntaner 210, sl"});
        let entries = rows(&session.answer("get_boe_document", one).await["entries"]);
        assert_eq!((entries.len(), &entries[0]["number"]), (1, &json!(435_924)));

        let nokia = json!({"company": "Nokia Spain", "section": "C", "date_to": "2026-10-08"});
        assert_eq!(rows(&session.answer("search_boe", nokia).await["entries"])[0]["id"], "BORME-C-2026-5358");

        let tender = session.answer("get_boe_document", json!({"id": "BOE-B-2025-37212"})).await;
        assert_mentions(tender["notes"].clone(), &["BOE-B-2025-35480"]);
        let amended = session.answer("get_boe_document", json!({"id": "BOE-A-2025-20583"})).await;
        assert_mentions(amended["affected_by"].clone(), &["BOE-A-2025-24547", "BOE-A-2025-25274"]);

        let unknown = session.error("get_boe_document", json!({"id": "BOE-A-2026-999999"})).await;
        assert_mentions(unknown, &["has no document"]);
    }
}
