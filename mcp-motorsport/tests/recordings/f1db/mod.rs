//! History from a real release of F1DB, with results up to round 11 of 2026. Loading it is slow in a debug build, so
//! each test asks many questions.

mod facts;
mod sweep;
mod top_up;

use std::io::Read;

use mcp_common::testing::{Era, Replay, Sandbox, Session, recordings};

/// Downloads the release from a replay server. Jolpica's recordings end before it does.
pub(crate) async fn start() -> (Session, (Replay, Sandbox)) {
    let replay = Replay::start("replay", &["f1db", "jolpica"], &[]).await;
    let config = format!(
        "[server]\ncall_timeout_seconds = 200\n[f1db]\nurl = '{0}/f1db/f1db/releases/latest/download'\n\
         [jolpica]\nurl = '{0}/ergast/f1'\nrate_limit = []",
        replay.url
    );
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-motorsport")).config(config);
    (sandbox.start(Era::Stateless).await, (replay, sandbox))
}

fn release() -> zip::ZipArchive<std::fs::File> {
    zip::ZipArchive::new(std::fs::File::open(recordings().join("f1db/f1db-csv.zip")).unwrap()).unwrap()
}

fn text_of(file: &str) -> String {
    let mut text = String::new();
    release().by_name(file).unwrap().read_to_string(&mut text).unwrap();
    text
}

/// Every row of a query, through all its pages.
async fn all_rows(session: &mut Session, sql: &str) -> Vec<serde_json::Value> {
    let (mut found, mut cursor) = (Vec::new(), serde_json::json!(""));
    while !cursor.is_null() {
        let page =
            session.answer("query_history", serde_json::json!({"sql": sql, "limit": 9999, "cursor": cursor})).await;
        found.extend(mcp_common::testing::rows(&page["result"]));
        cursor = page["next_cursor"].clone();
    }
    found
}
