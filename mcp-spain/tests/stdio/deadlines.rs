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
async fn a_civil_period_skips_the_recess_and_has_a_day_of_grace() {
    let served = json!({"notified_on": "18/12/2026", "days": 20, "region": "Madrid", "procedure": "civil"});
    let answer = sandbox().start(Era::Stateless).await.answer(TOOL, served).await;
    assert_eq!([&answer["deadline"], &answer["grace_until"]], ["2027-01-29", "2027-02-01"]);
    assert_eq!(skipped(&answer)[2..4], ["12-24 day of the court recess to 6 January", "01-09 Saturday"]);
    assert_mentions(
        answer["summary"].clone(),
        &["8 weekend days and 14 court recess days", "until 15:00 on Monday 2027-02-01"],
    );
    assert_mentions(answer["basis"].clone(), &["LOPJ", "LEC"]);
}

#[tokio::test]
async fn each_procedure_has_its_own_days_off() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (procedure, notified_on, unit, length, deadline, grace) in [
        ("administrative", "2026-07-29", "days", 5, "2026-08-05", None),
        ("civil", "2026-07-29", "days", 5, "2026-09-03", Some("2026-09-04")),
        ("laboral", "2026-07-29", "days", 5, "2026-09-03", Some("2026-09-04")),
        ("labour_urgent", "2026-07-29", "days", 5, "2026-08-05", Some("2026-08-06")),
        ("despido", "2026-12-23", "days", 8, "2027-01-07", Some("2027-01-08")),
        ("civil", "2026-08-10", "days", 1, "2026-09-01", Some("2026-09-02")),
        ("civil", "2026-12-22", "days", 1, "2026-12-23", Some("2027-01-07")),
        ("civil", "2026-07-15", "months", 1, "2026-09-01", Some("2026-09-02")),
        ("civil", "2026-07-15", "months", 2, "2026-09-15", Some("2026-09-16")),
        // There was no recess at Christmas until December 2022.
        ("civil", "2022-01-03", "days", 2, "2022-01-05", Some("2022-01-07")),
    ] {
        let arguments = json!({"notified_on": notified_on, unit: length, "procedure": procedure, "region": "Madrid"});
        let answer = session.answer(TOOL, arguments).await;
        assert_eq!((&answer["deadline"], &answer["grace_until"]), (&json!(deadline), &json!(grace)), "{answer}");
        let warns = answer["summary"].to_string().contains("no recess, and the last day is Wednesday 2026-08-05");
        assert_eq!(warns, procedure == "laboral", "{answer}");
    }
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
        (json!({"notified_on": "2026-12-03", "days": 1, "procedure": "contencioso-administrativo"}), "not covered"),
        (json!({"notified_on": "2026-12-03", "days": 1, "procedure": "civil", "region": ["Soria", "Lugo"]}), "seat"),
        (json!({"notified_on": "2020-03-10", "days": 1}), "only from 2022"),
    ] {
        assert_mentions(session.error(TOOL, arguments).await, &[cause]);
    }
}
