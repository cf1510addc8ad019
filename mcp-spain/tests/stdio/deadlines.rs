//! `count_deadline`.

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};

use crate::sandbox;

const TOOL: &str = "count_deadline";

fn skipped(answer: &Value) -> Vec<String> {
    let text = |cell: &Value| cell.as_str().unwrap_or_default().to_owned();
    rows(&answer["skipped"])
        .iter()
        .map(|row| format!("{} {}", &text(&row["date"])[5..], text(&row["reason"])))
        .collect()
}

#[tokio::test]
async fn working_days_skip_weekends_and_each_kind_of_holiday() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let valencia = session.answer(TOOL, json!({"notified_on": "3/12/2026", "days": 10, "region": "Valencia"})).await;
    assert_eq!(valencia["deadline"], "2026-12-18");
    assert_eq!(
        skipped(&valencia),
        ["12-05 Saturday", "12-06 Sunday", "12-08 national holiday", "12-12 Saturday", "12-13 Sunday"]
    );
    assert_mentions(valencia.to_string(), &["Friday 2026-12-18", "Local holidays", "BOE-A-2025-21667"]);

    let local = "9/11/2026, 15/5/2026";
    let madrid = json!({"notified_on": "2026-10-30", "days": 5, "region": "madrid", "holidays": local});
    let madrid = session.answer(TOOL, madrid).await;
    assert_eq!([&madrid["first_day"], &madrid["deadline"]], ["2026-11-03", "2026-11-10"]);
    assert_mentions(skipped(&madrid).join(", "), &["11-02 holiday in Madrid", "11-09 local holiday"]);
    assert_mentions(madrid["notes"].to_string(), &["2026-05-15 made no difference"]);
}

#[tokio::test]
async fn calendar_days_and_months_end_on_a_working_day() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let days = session.answer(TOOL, json!({"notified_on": "2026-12-05", "days": 20, "kind": "Días naturales"})).await;
    assert_eq!(days["deadline"], "2026-12-28");
    let month = session.answer(TOOL, json!({"notified_on": "2026-01-31", "months": 1, "region": "Palma"})).await;
    assert_eq!(skipped(&month), ["02-28 Saturday", "03-01 Sunday", "03-02 holiday in Illes Balears"]);
    assert_eq!(month["deadline"], "2026-03-03");
}

#[tokio::test]
async fn what_was_assumed_is_said() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let nowhere = session.answer(TOOL, json!({"notified_on": "2026-09-10", "days": 2})).await;
    assert_mentions(nowhere["notes"].to_string(), &["later in Cataluña: give `region`"]);
    let far = session.answer(TOOL, json!({"notified_on": "2060-01-10", "days": 200, "region": "Galicia"})).await;
    assert_mentions(far["notes"].to_string(), &["2060 is not known", "are not listed"]);
}

#[tokio::test]
async fn a_refusal_names_its_cause() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, cause) in [
        (json!({"notified_on": "2026-12-03"}), "either `days` or `months`"),
        (json!({"notified_on": "2026-12-03", "days": 1, "months": 1}), "either `days` or `months`"),
        (json!({"notified_on": "2026-12-03", "days": 1, "kind": "court"}), "`kind`"),
        (json!({"notified_on": "2026-12-03", "days": 1, "region": "Valenica"}), "Did you mean Valencia"),
        (json!({"notified_on": "2026-12-03", "days": 1, "holidays": ["9 de noviembre"]}), "`holidays`"),
        (json!({"notified_on": "2020-03-10", "days": 1}), "only from 2022"),
    ] {
        assert_mentions(session.error(TOOL, arguments).await, &[cause]);
    }
}
