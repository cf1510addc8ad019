//! What `diagnose` makes of exporters' series, with no alert rule written.

mod cases;
mod scraped;

use mcp_common::testing::{Era, Session, rows};
use serde_json::{Value, json};

use crate::launch::Daemon;
use crate::sandbox;

pub(crate) async fn connect(store: &Daemon) -> Session {
    let config = format!(
        "[host]\nenabled = false\n[docker]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 40\n\
         [server]\ncall_timeout_seconds = 120\n[prometheus]\nurl = '{}'",
        store.url()
    );
    sandbox().config(config).start(Era::Stateless).await
}

/// The first page, and the findings of all pages.
pub(crate) async fn diagnose(session: &mut Session, mut arguments: Value) -> (Value, Vec<Value>) {
    arguments["limit"] = json!(50);
    let first = session.answer("diagnose", arguments.clone()).await;
    let (mut page, mut findings) = (first.clone(), Vec::new());
    loop {
        findings.extend(page.get("findings").map(rows).unwrap_or_default());
        let Some(cursor) = page.get("next_cursor") else { return (first, findings) };
        arguments["cursor"] = cursor.clone();
        page = session.answer("diagnose", arguments.clone()).await;
    }
}

/// Each of `expected` is a target, and "severity | subject | part of the evidence". There must be no other finding.
fn assert_findings(mut findings: Vec<Value>, expected: &[(&str, &str)]) {
    let mut missing = Vec::new();
    for (target, line) in expected {
        let [severity, subject, evidence] = line.split(" | ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        let fits = |row: &Value| {
            (&row["severity"], &row["subject"]) == (&json!(severity), &json!(subject))
                && row["evidence"].as_str().unwrap().contains(evidence)
                && row["next_call"].as_str().unwrap().contains(target)
        };
        match findings.iter().position(fits) {
            Some(at) => drop(findings.remove(at)),
            None => missing.push((target, line)),
        }
    }
    assert!(missing.is_empty() && findings.is_empty(), "missing: {missing:#?}\nunexpected: {:#}", json!(findings));
}
