//! `calculate_interest`.

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};

use crate::sandbox;

const TOOL: &str = "calculate_interest";

fn debt(amount: &str, from: &str, to: &str, kind: &str) -> Value {
    json!({"amount": amount, "date_from": from, "date_to": to, "kind": kind})
}

#[tokio::test]
async fn each_period_has_its_own_rate_and_length_of_year() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, days, interest) in [
        (debt("10000", "2025-01-01", "2026-01-01", ""), json!([365]), "325.00"),
        (debt("10.000 €", "1 de enero de 2024", "1/1/2025", "interés legal"), json!([366]), "325.00"),
        (debt("10.000,00", "28/02/2024", "01/03/2024", "legal"), json!([2]), "1.78"),
        (debt("10000", "2022-12-31", "2023-01-02", "legal"), json!([1, 1]), "1.71"),
        (debt("10000", "2009-01-01", "2010-01-01", "tributario"), json!([90, 275]), "549.31"),
        (debt("10000", "2026-06-01", "2026-09-01", "comercial"), json!([30, 62]), "260.08"),
        (debt("10000", "2025-01-01", "2026-01-01", "mora procesal"), json!([365]), "525.00"),
        (debt("10000", "2022-12-31", "2023-01-02", "judgment"), json!([1, 1]), "2.81"),
        (debt("10000", "2026-06-01", "2026-06-01", "tax"), json!([]), "0.00"),
    ] {
        let answer = session.answer(TOOL, arguments).await;
        let periods = answer.get("interest").map(rows).unwrap_or_default();
        assert_eq!(periods.iter().map(|row| row["days"].clone()).collect::<Value>(), days, "{answer}");
        assert_eq!(answer["interest_eur"], interest);
        assert_mentions(answer["summary"].clone(), &[interest, "10000.00 €"]);
    }
}

#[tokio::test]
async fn tax_interest_is_that_of_a_late_return() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let late = json!({"amount": "1000", "deadline": "2021-10-20", "filed_on": "2027-03-01"});
    let surcharge = session.answer("calculate_late_surcharge", late).await;
    let alone = session.answer(TOOL, debt("1000", "2022-10-21", "2027-03-02", "tax")).await;
    assert_eq!(rows(&alone["interest"]).len(), 6);
    assert_eq!([&surcharge["interest"], &surcharge["interest_eur"]], [&alone["interest"], &alone["interest_eur"]]);
}

#[tokio::test]
async fn a_rate_that_is_not_known_is_never_used_in_silence() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let assumed = session.answer(TOOL, debt("10000", "2026-01-01", "2027-02-01", "legal")).await;
    assert_eq!([&assumed["total_eur"], &rows(&assumed["interest"])[1]["status"]], ["10352.60", "assumed"]);
    assert_mentions(assumed["summary"].clone(), &["2027 is not known here: its 27.60 € assume the 3.25 % of 2026"]);

    for (arguments, gap, known) in [
        (debt("10000", "2026-12-01", "2027-02-01", "commercial"), "from 2027-01-01 to 2027-01-31", "88.33"),
        (debt("10000", "2001-06-01", "2004-01-01", "legal"), "from 2001-06-01 to 2002-12-31", "425.00"),
    ] {
        let answer = session.answer(TOOL, arguments).await;
        assert_eq!((answer.get("interest_eur"), answer.get("total_eur")), (None, None));
        assert_eq!(answer["known_interest_eur"], known);
        assert_mentions(answer["summary"].clone(), &["no total", &format!("{gap} is not known"), known]);
    }
}

#[tokio::test]
async fn a_refusal_names_its_cause() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, cause) in [
        (debt("100", "2026-02-01", "2026-01-01", ""), "is after"),
        (debt("100", "1026-01-01", "2026-01-01", ""), "Check both years"),
        (debt("100", "2025-01-01", "2026-01-01", "smi"), "`kind`"),
        (debt("0", "2025-01-01", "2026-01-01", ""), "above zero"),
    ] {
        assert_mentions(session.error(TOOL, arguments).await, &[cause]);
    }
}
