//! The release without its last rounds, which Jolpica's recordings then have to supply.

use std::io::Write;

use mcp_common::testing::{Era, Replay, assert_mentions};
use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{all_rows, release, text_of};

/// Only 2025 and 2026 are kept, and results only up to round 1 of 2026.
fn write_early_release(path: &std::path::Path) {
    let mut zip = ZipWriter::new(std::fs::File::create(path).unwrap());
    let is_kept = |line: &&str| {
        let cells: Vec<_> = line.splitn(4, ',').collect();
        matches!(cells[1..3], ["\"year\"" | "2025", _] | ["2026", "1"])
    };
    for name in release().file_names().map(Result::unwrap) {
        let mut text = text_of(&name);
        if name.starts_with("f1db-races-") {
            text = text.lines().filter(is_kept).collect::<Vec<_>>().join("\n");
        }
        zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn races_added_from_jolpica_agree_with_f1dbs_own() {
    let jolpica = Replay::start("replay", &["jolpica"], &[]).await;
    let sandbox = crate::sandbox().config(format!(
        "[server]\ncall_timeout_seconds = 200\n[f1db]\nfile = 'early.zip'\n[jolpica]\nurl = '{}/ergast/f1'\nrate_limit = []",
        jolpica.url
    ));
    write_early_release(&sandbox.home().join("early.zip"));
    let mut added = sandbox.start(Era::Stateless).await;
    let career = added.answer("get_career", json!({"driver": "Antonelli"})).await;
    assert_mentions(
        career["notes"].clone(),
        &["Added from Jolpica: 5 races", "counts up to the 2026 Monaco Grand Prix"],
    );

    let (mut whole, _rig) = super::start().await;
    for (table, columns, rounds) in [
        (
            "results",
            "grand_prix, circuit, driver, constructor, engine, position, points, pole, fastest_lap, started",
            "2 AND 5",
        ),
        ("sprints", "driver, constructor, points", "2 AND 5"),
        ("standings", "driver, points, iif(points > 0, position, 0), clinched", "2 AND 5"),
        ("constructor_standings", "constructor, points, position", "2 AND 5"),
    ] {
        let sql = format!(
            "SELECT round, {columns} FROM {table} WHERE year = 2026 AND round BETWEEN {rounds} ORDER BY 1, 2, 3, 4"
        );
        let (ours, theirs) = (all_rows(&mut added, &sql).await, all_rows(&mut whole, &sql).await);
        let differences: Vec<_> = ours.iter().zip(&theirs).filter(|(ours, theirs)| ours != theirs).collect();
        assert!(ours.len() == theirs.len() && differences.is_empty(), "{table}: {differences:?}");
    }
}
