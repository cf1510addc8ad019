//! `calculate_severance`.

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};

use crate::sandbox;

const TOOL: &str = "calculate_severance";

fn job(salary: &str, started_on: &str, ended_on: &str, kind: &str) -> Value {
    json!({"salary": salary, "started_on": started_on, "ended_on": ended_on, "kind": kind})
}

#[tokio::test]
async fn a_dismissal_shows_its_working_and_the_day_to_challenge_it() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let unfair = session.answer(TOOL, job("24000", "2020-09-01", "2026-11-30", "")).await;
    assert_eq!([&unfair["severance_eur"], &unfair["challenge_by"]], ["13561.64", "2026-12-30"]);
    let working = ["13561.64 €", "206.25 days of pay at 65.75 €: 75 months at 33 days", "Wednesday 2026-12-30"];
    assert_mentions(unfair["summary"].clone(), &working);
    assert_mentions(unfair["notes"].clone(), &["finiquito", "conciliation"]);
    assert!(!unfair.to_string().contains("minimum wage"));

    let typed = job("24.000 €", "1 de septiembre de 2020", "30/11/2026", "Despido objetivo");
    assert_eq!(session.answer(TOOL, typed).await["severance_eur"], "8219.18");

    let august = session.answer(TOOL, job("2000", "2020-09-01", "2026-07-31", "")).await;
    assert_eq!(august["challenge_by"], "2026-08-28");
    assert_mentions(august["notes"].clone(), &["below the full-time minimum wage of 17094.00 €"]);
    let long_ago = session.answer(TOOL, job("24000", "2010-09-01", "2015-07-31", "")).await;
    assert_eq!(long_ago.get("challenge_by"), None);
}

/// Another project reports these as results of the calculator of the Consejo General del Poder Judicial.
#[tokio::test]
async fn the_caps_and_the_split_agree_with_the_judiciarys_calculator() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (salary, from, to, unfair, objective) in [
        ("30000", "2010-03-01", "2026-09-15", "47178.08", Some("27260.27")),
        ("40000", "1990-01-01", "2026-06-30", "109315.07", Some("39452.05")),
        ("35000", "2000-01-01", "2026-09-30", "69041.10", Some("34520.55")),
        ("22000", "2025-06-15", "2026-10-02", "2652.05", Some("1607.31")),
        ("18000", "2024-01-01", "2024-04-01", "542.47", Some("328.77")),
        ("18000", "2018-05-03", "2026-07-20", "13426.03", Some("8136.99")),
        ("20000", "2012-02-11", "2012-02-12", "356.16", None),
        ("28000", "1985-02-01", "2026-08-31", "93493.15", None),
    ] {
        for (kind, expected) in [("unfair", Some(unfair)), ("objective", objective)] {
            let Some(expected) = expected else { continue };
            assert_eq!(session.answer(TOOL, job(salary, from, to, kind)).await["severance_eur"], expected, "{from}");
        }
    }
}

#[tokio::test]
async fn a_started_month_counts_whole_and_a_cap_is_said() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (from, to, months, days_of_pay, capped) in [
        ("2026-03-10", "2026-03-10", json!([1]), "2.75", false),
        ("2025-03-10", "2026-03-09", json!([12]), "33.00", false),
        ("2025-03-10", "2026-03-10", json!([13]), "35.75", false),
        ("2026-01-31", "2026-02-28", json!([1]), "2.75", false),
        ("2026-01-31", "2026-03-01", json!([2]), "5.50", false),
        ("2024-02-29", "2025-02-28", json!([12]), "33.00", false),
        ("2012-02-12", "2013-02-11", json!([12]), "33.00", false),
        ("2011-02-12", "2013-02-11", json!([12, 12]), "78.00", false),
        ("2012-02-12", "2040-02-11", json!([336]), "720.00", true),
        ("1996-02-11", "2026-02-11", json!([193, 168]), "723.75", true),
        ("1975-01-01", "2026-02-11", json!([446, 168]), "1260.00", true),
    ] {
        let answer = session.answer(TOOL, job("36500", from, to, "unfair")).await;
        assert_eq!(rows(&answer["service"]).iter().map(|row| row["months"].clone()).collect::<Value>(), months);
        assert_eq!((&answer["days_of_pay"], &answer["capped"]), (&json!(days_of_pay), &json!(capped)), "{from}");
        assert_eq!(answer["summary"].to_string().contains("without the cap"), capped);
    }
}

#[tokio::test]
async fn a_temporary_contract_goes_by_the_day_at_the_rate_of_its_year() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (from, to, expected) in [
        ("2025-01-01", "2025-12-31", "1200.00"),
        ("2013-06-01", "2014-05-31", "1000.00"),
        ("2011-12-31", "2012-12-29", "800.00"),
        ("2001-03-03", "2013-01-01", "0.00"),
    ] {
        assert_eq!(session.answer(TOOL, job("36500", from, to, "temporary")).await["severance_eur"], expected);
    }
    let half = session.answer(TOOL, job("36500", "2026-01-01", "2026-06-30", "fin de contrato")).await;
    assert_eq!([&half["severance_eur"], &half["by_started_months_eur"]], ["595.07", "600.00"]);
    assert_mentions(half, &["by started months it would be 600.00 €", "substitution"]);
}

#[tokio::test]
async fn a_refusal_names_its_cause() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, cause) in [
        (job("24000", "2026-02-01", "2026-01-01", ""), "is after"),
        (job("24000", "2005-01-01", "2012-02-11", ""), "before 2012-02-12"),
        (job("24000", "1020-01-01", "2026-01-01", ""), "Check both years"),
        (job("24000", "2020-01-01", "2026-01-01", "despido procedente"), "earns no severance"),
        (job("2000 al mes", "2020-01-01", "2026-01-01", ""), "`salary`"),
    ] {
        assert_mentions(session.error(TOOL, arguments).await, &[cause]);
    }
}
