//! Reading the findings of `diagnose`.

use std::time::Duration;

use jiff::Timestamp;
use mcp_common::testing::{assert_mentions, rows};
use serde_json::Value;

/// The one finding about a container or unit.
#[track_caller]
pub(crate) fn about(report: &Value, name: &str) -> Value {
    let is_about = |finding: &Value| finding["subject"].as_str().unwrap().split([' ', '.']).nth(1) == Some(name);
    rows(&report["findings"]).into_iter().find(is_about).unwrap_or_else(|| panic!("nothing about {name}: {report}"))
}

/// These are all the problems that have not ended. Each is a name, a severity and a part of its evidence.
#[track_caller]
pub(crate) fn assert_ongoing(report: &Value, expected: &[(&str, &str, &str)]) {
    for (name, severity, evidence) in expected {
        let finding = about(report, name);
        assert!(finding["severity"] == *severity && finding["ended"].is_null(), "{finding}");
        assert_mentions(finding["evidence"].clone(), &[evidence]);
    }
    let is_ongoing = |finding: &&Value| finding["severity"] != "info" && finding["ended"].is_null();
    assert_eq!(rows(&report["findings"]).iter().filter(is_ongoing).count(), expected.len(), "{report}");
}

pub(crate) fn time(cell: &Value) -> Timestamp {
    cell.as_str().unwrap_or_else(|| panic!("no time: {cell}")).parse().unwrap()
}

/// A whole second that is after all that has happened, and before all that will.
pub(crate) async fn moment() -> Timestamp {
    let moment = Timestamp::from_second(Timestamp::now().as_second() + 1).unwrap();
    tokio::time::sleep(Duration::from_secs(2)).await;
    moment
}

/// An `until` within 30 seconds of now asks about the present.
pub(crate) async fn wait_until_past(time: Timestamp) {
    let since = time.duration_until(Timestamp::now()).unsigned_abs();
    tokio::time::sleep(Duration::from_secs(32).saturating_sub(since)).await;
}
