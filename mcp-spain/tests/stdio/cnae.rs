use mcp_common::testing::{Era, assert_mentions};
use serde_json::json;
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::sandbox;

const WORKBOOK: &str = "/daco/daco42/clasificaciones/cnae25/Correspondencia_CNAE09_CNAE25.xlsx";

#[tokio::test]
async fn a_reply_that_is_not_the_whole_workbook_is_refused_and_not_kept() {
    let replies = [
        (ResponseTemplate::new(200).set_body_string("<html>En mantenimiento</html>"), "not a readable Excel workbook"),
        (ResponseTemplate::new(200).set_body_bytes(*include_bytes!("cnae-partial.xlsx")), "1 section codes"),
        (ResponseTemplate::new(404), "HTTP 404"),
    ];
    for (reply, cause) in replies {
        let ine = MockServer::start().await;
        Mock::given(path(WORKBOOK)).respond_with(reply).expect(2).mount(&ine).await;
        let sandbox = sandbox().config(format!("[cnae]\nurl = '{}'\nrate_limit = []", ine.uri()));
        let mut session = sandbox.start(Era::Stateless).await;
        for _ in 0..2 {
            assert_mentions(session.error("lookup_cnae", json!({"code": "6210"})).await, &[cause, "`file` in [cnae]"]);
        }
    }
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
