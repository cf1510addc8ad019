use std::io::{Cursor, Write};

use mcp_common::testing::{Era, assert_mentions};
use serde_json::json;
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::sandbox;

const WORKBOOK: &str = "/daco/daco42/clasificaciones/cnae25/Correspondencia_CNAE09_CNAE25.xlsx";

const PARTIAL: &[u8] = include_bytes!("cnae-partial.xlsx");
const SHEET: &str = "xl/worksheets/sheet2.xml";

#[cfg(test)]
fn workbook_with(rows: &str) -> Vec<u8> {
    let mut partial = ZipArchive::new(Cursor::new(PARTIAL)).unwrap();
    let mut workbook = ZipWriter::new(Cursor::new(Vec::new()));
    let sheet = partial.index_for_name(SHEET);
    for index in (0..partial.len()).filter(|index| Some(*index) != sheet) {
        workbook.raw_copy_file(partial.by_index(index).unwrap()).unwrap();
    }
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    workbook.start_file(SHEET, stored).unwrap();
    write!(workbook, "<worksheet><sheetData>{rows}</sheetData></worksheet>").unwrap();
    workbook.finish().unwrap().into_inner()
}

/// Invented codes, as many on each level as the real ones, and as many pairs.
#[cfg(test)]
pub(crate) fn whole_workbook() -> Vec<u8> {
    let codes = |[sections, divisions, groups, classes]: [usize; 4]| {
        let below = |parents: &[String], count| -> Vec<String> {
            (0..count).map(|n| format!("{}{}", parents[n % parents.len()], n / parents.len() + 1)).collect()
        };
        let divisions: Vec<_> = (1..=divisions).map(|division| format!("{division:02}")).collect();
        let groups = below(&divisions, groups);
        let classes = below(&groups, classes);
        [('A'..).take(sections).map(String::from).collect(), divisions, groups, classes]
    };
    let text = |text: &str| format!("<c t='inlineStr'><is><t>{text}</t></is></c>");
    let activity = |code: &str| text(code) + &text(&format!("Actividad {code}"));
    let mut rows = Vec::new();
    for (level, (old, new)) in (1..).zip(codes([21, 88, 272, 629]).iter().zip(codes([22, 87, 287, 664]))) {
        for n in 0..old.len().max(new.len()) * if level == 4 { 2 } else { 1 } {
            let (old, new) = (activity(&old[n % old.len()]), activity(&new[n % new.len()]));
            rows.push(format!("<row>{old}{new}<c><v>{level}</v></c></row>"));
        }
    }
    workbook_with(&rows.concat())
}

#[tokio::test]
async fn a_reply_that_is_not_the_whole_workbook_is_refused_and_not_kept() {
    let replies = [
        (ResponseTemplate::new(200).set_body_string("En mantenimiento"), "not a readable Excel workbook"),
        (ResponseTemplate::new(200).set_body_bytes(PARTIAL), "1 section codes"),
        (ResponseTemplate::new(404), "HTTP 404"),
    ];
    for (reply, cause) in replies {
        let ine = MockServer::builder().start().await;
        Mock::given(path(WORKBOOK)).respond_with(reply).expect(2).mount(&ine).await;
        let sandbox = sandbox().config(format!("[cnae]\nurl = '{}'\nrate_limit = []", ine.uri()));
        let mut session = sandbox.start(Era::Stateless).await;
        for _ in 0..2 {
            assert_mentions(session.error("lookup_cnae", json!({"code": "6210"})).await, &[cause, "`file` in [cnae]"]);
        }
    }
}

#[tokio::test]
async fn a_small_workbook_that_unpacks_past_the_limit_is_refused() {
    let sandbox = sandbox().config("[cnae]\nfile = 'bomb.xlsx'\n[server]\ncall_timeout_seconds = 85");
    std::fs::write(sandbox.home().join("bomb.xlsx"), include_bytes!("cnae-bomb.xlsx")).unwrap();
    let refusal = sandbox.start(Era::Stateless).await.error("lookup_cnae", json!({"code": "6210"})).await;
    assert_mentions(refusal, &["unpacks to more than the limit of 64 MB"]);
}

#[tokio::test]
async fn bad_arguments_are_refused_before_the_file_is_missed() {
    let sandbox = sandbox().config("[cnae]\nfile = 'absent.xlsx'");
    let mut session = sandbox.start(Era::Stateless).await;
    let cases = [
        (json!({"code": "6210", "version": 1993}), "2025 or 2009"),
        (json!({"code": "6210", "query": "bar"}), "not both"),
        (json!({"code": "CNAE-2009 4781", "version": "CNAE-2025"}), "The code says CNAE-2009"),
        (json!({"query": "505.6"}), "IAE"),
        (json!({"code": "6210"}), "absent.xlsx, cannot be read"),
    ];
    for (arguments, cause) in cases {
        assert_mentions(session.error("lookup_cnae", arguments).await, &[cause]);
    }
}
