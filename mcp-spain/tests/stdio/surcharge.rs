//! `calculate_late_surcharge`.

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};

use crate::sandbox;

const TOOL: &str = "calculate_late_surcharge";

fn late(amount: &str, deadline: &str, filed_on: &str) -> Value {
    json!({"amount": amount, "deadline": deadline, "filed_on": filed_on})
}

#[tokio::test]
async fn two_months_and_ten_days_cost_three_percent() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let answer = session.answer(TOOL, late("1.000,00 €", "2026-04-20", "30/06/2026")).await;
    assert_eq!([&answer["surcharge_eur"], &answer["reduced_surcharge_eur"]], ["30.00", "22.50"]);
    assert_eq!([&answer["total_eur"], &answer["reduced_total_eur"]], ["1030.00", "1022.50"]);
    assert_mentions(
        answer.to_string(),
        &["2 months and 10 days", "4 % for a filing from 2026-07-20", "art. 27", "No penalty"],
    );
    assert_mentions(answer["summary"].clone(), &["total owed is 1030.00 €, or 1022.50 €", "30.00 €, or 22.50 €"]);

    let on_time = session.answer(TOOL, late("1000", "2026-04-20", "2026-04-20")).await;
    assert_eq!(on_time["surcharge_eur"], "0.00");
    assert_mentions(on_time["summary"].to_string(), &["no surcharge", "total owed is the tax, 1000.00 €"]);
}

#[tokio::test]
async fn interest_runs_after_twelve_months_where_its_rate_is_known() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let answer = session.answer(TOOL, late("1000", "2025-04-21", "2026-07-30")).await;
    assert_eq!(rows(&answer["interest"])[0]["days"], 100);
    assert_eq!([&answer["surcharge_eur"], &answer["interest_eur"]], ["150.00", "11.13"]);
    assert_eq!([&answer["total_eur"], &answer["reduced_total_eur"]], ["1161.13", "1123.63"]);
    assert_mentions(answer["summary"].clone(), &["total owed is 1161.13 €, or 1123.63 €", "include 11.13 €"]);

    let older = session.answer(TOOL, late("1000", "2020-01-30", "2022-03-01")).await;
    assert_eq!([&rows(&older["interest"])[0]["interest_eur"], &older["interest_eur"]], ["34.42", "40.58"]);
    let oldest = session.answer(TOOL, late("1000", "2018-01-30", "2022-03-01")).await;
    assert!(rows(&oldest["interest"]).iter().all(|year| year["interest_eur"].is_string()), "{oldest}");

    let unknown = session.answer(TOOL, late("1000", "2050-04-20", "2051-07-30")).await;
    assert_eq!(unknown["total_eur"], "1150.00");
    assert_mentions(unknown["summary"].to_string(), &["interest for 2051", "left out", "not known, is 1150.00 €"]);
}

#[tokio::test]
async fn the_calendar_gives_the_deadline_of_a_modelo() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (mut arguments, filed_on, deadline, surcharge) in [
        (json!({"model": "303", "year": 2026, "period": "1T"}), "2026-06-30", "2026-04-20", "30.00"),
        (json!({"model": "modelo 303", "period": "4T 2026"}), "2027-02-01", "2027-02-01", "0.00"),
        (json!({"model": "111", "year": 2026, "period": "4T"}), "2027-02-01", "2027-01-20", "10.00"),
        (json!({"model": 100, "year": 2025}), "2026-12-01", "2026-06-30", "60.00"),
    ] {
        arguments["amount"] = json!(1000);
        arguments["filed_on"] = json!(filed_on);
        let answer = session.answer(TOOL, arguments).await;
        assert_eq!([&answer["deadline"], &answer["surcharge_eur"]], [deadline, surcharge]);
    }
}

#[tokio::test]
async fn a_doubtful_day_is_pointed_out() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let weekend = session.answer(TOOL, late("1000", "2027-01-30", "2027-02-01")).await;
    assert_mentions(weekend["notes"].to_string(), &["Saturday 2027-01-30", "move to 2027-02-01"]);
    let anniversary = session.answer(TOOL, late("1000", "2025-10-20", "2026-10-20")).await;
    assert_mentions(anniversary.to_string(), &["is 15 %", "the surcharge is 12 %"]);
}

#[tokio::test]
async fn a_refusal_names_its_cause() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, cause) in [
        (late("1.000", "2026-04-20", "2026-06-30"), "ambiguous"),
        (late("0", "2026-04-20", "2026-06-30"), "art. 198"),
        (late("1000", "2020-01-20", "2020-06-30"), "before 2021-07-11"),
        (late("1000", "1026-04-20", "2026-06-30"), "Check both years"),
        (json!({"amount": "1000"}), "`deadline`"),
        (json!({"amount": "1000", "model": "303", "year": 2026}), "`period`"),
        (json!({"amount": "1000", "model": "347", "year": 2025}), "information return"),
        (json!({"amount": "1000", "model": "102", "year": 2025}), "art. 28"),
    ] {
        assert_mentions(session.error(TOOL, arguments).await, &[cause]);
    }
}
