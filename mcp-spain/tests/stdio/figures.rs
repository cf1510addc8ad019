//! `get_official_figure`.

use mcp_common::testing::{Era, assert_mentions, chars, rows};
use serde_json::{Value, json};

use crate::sandbox;

const TOOL: &str = "get_official_figure";

#[tokio::test]
async fn each_figure_has_its_value_basis_and_status() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (figure, date, name, value, basis, status) in [
        ("smi", "junio de 2021", "month_eur", "950.00", "BOE-A-2020-1652", "published"),
        ("SMI", "31/08/2021", "month_eur", "950.00", "BOE-A-2020-1652", "published"),
        ("salario mínimo", "1-9-2021", "month_eur", "965.00", "BOE-A-2021-15770", "published"),
        ("smi", "2026", "month_eur", "1221.00", "BOE-A-2026-3815", "published"),
        ("smi", "2027", "year_eur", "18004.00", "BOE-A-2026-24189", "published"),
        ("iprem", "2022", "month_eur", "579.02", "BOE-A-2021-21653", "published"),
        ("iprem", "2026", "month_eur", "600.00", "BOE-A-2022-22128", "extended budget"),
        ("Interés legal", "2026", "percent", "3.25", "BOE-A-2022-22128", "extended budget"),
        ("tax_late_interest", "2015", "percent", "4.375", "BOE-A-2014-13612", "published"),
        ("commercial_late_interest", "07/2026", "percent", "10.40", "BOE-A-2026-14327", "secondary source"),
        ("contribution_bases", "2026", "top_base_eur", "5101.20", "BOE-A-2026-7296", "published"),
    ] {
        let answer = session.answer(TOOL, json!({"figure": figure, "date": date})).await;
        let [row] = &rows(&answer["figures"])[..] else { panic!("{answer}") };
        assert_eq!([&row["values"][name], &row["status"]], [value, status], "{figure} {date}");
        assert_mentions(row["basis"].clone(), &[basis]);
        assert_mentions(answer["summary"].clone(), &[value]);
    }
}

#[tokio::test]
async fn a_year_gives_every_value_that_it_had() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let smi = session.answer(TOOL, json!({"figure": "smi", "date": 2021})).await;
    assert_mentions(smi["summary"].clone(), &["to 2021-08-31: 950.00 €", "from 2021-09-01 to 2021-12-31: 965.00 €"]);

    let sheet = session.answer(TOOL, json!({"date": 2026})).await;
    assert_mentions(sheet["summary"].clone(), &["1221.00", "600.00", "3.25 %", "4 more figures"]);
    assert_mentions(sheet["figures"].clone(), &["4.0625", "10.15", "10.40", "5101.20", "31.5"]);
    assert_mentions(sheet["notes"].clone(), &["no budget law", "secondary source"]);
    assert!(chars(&sheet) < 3000 && !sheet.to_string().contains("not known"), "{sheet}");
}

#[tokio::test]
async fn a_year_that_is_not_known_has_no_value() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (figure, date, said) in [
        ("iprem", "2027", "The last known, up to 2026-12-31, is 600.00 € a month, which stays unless a budget law"),
        ("legal_interest", "2027", "in 2027 is not known here"),
        ("commercial_late_interest", "2027-01", "is 10.40 % a year."),
        ("smi", "2028", "up to 2027-12-31, is 1286.00 €"),
        ("smi", "2010", "known in full from 2018-01-01"),
        ("self_employed", "2022", "known in full from 2023-01-01"),
    ] {
        let answer = session.answer(TOOL, json!({"figure": figure, "date": date})).await;
        let row = &rows(&answer["figures"])[0];
        assert_eq!((&row["values"], &row["status"]), (&Value::Null, &json!("not known")), "{answer}");
        assert_mentions(answer["summary"].clone(), &["is not known here", said]);
    }

    let bases = session.answer(TOOL, json!({"figure": "contribution_bases", "date": 2027})).await;
    assert_mentions(bases["summary"].clone(), &["1.00 % for the MEI", "Not known here: the bases"]);
    assert_eq!(rows(&bases["figures"])[0]["values"].get("top_base_eur"), None);

    let payment = session.answer(TOOL, json!({"income": "2000", "date": 2027})).await;
    assert_eq!((payment.get("monthly_payment_eur"), payment.get("brackets")), (None, None));
    assert_mentions(payment["summary"].clone(), &["in 2027 is not known here", "In 2026, 2000.00 €", "380.88 €"]);

    let sheet = session.answer(TOOL, json!({"date": 2027})).await["summary"].to_string();
    assert_mentions(sheet.as_str(), &["1286.00 €", "Not known here: the IPREM; the legal interest"]);
    assert!(!sheet.contains("3.25"), "{sheet}");
}

#[tokio::test]
async fn an_income_finds_its_bracket_and_payment() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (income, year, bracket, payment) in [
        ("2000", 2026, "general 5", "380.88"),
        ("2.000 €", 2026, "general 5", "380.88"),
        ("2.030,00", 2026, "general 5", "380.88"),
        ("2030,01", 2026, "general 6", "401.47"),
        ("-300", 2026, "reduced 1", "205.88"),
        ("670", 2025, "reduced 1", "205.23"),
        ("1166,69", 2024, "reduced 3", "273.11"),
        ("1166,70", 2024, "general 1", "297.66"),
        ("6000.01", 2023, "general 12", "509.80"),
    ] {
        let answer = session.answer(TOOL, json!({"figure": "self_employed", "income": income, "date": year})).await;
        assert_eq!([&rows(&answer["brackets"])[0]["bracket"], &answer["monthly_payment_eur"]], [bracket, payment]);
        assert_mentions(answer["summary"].clone(), &[&format!("at least {payment} €")]);
    }
    let near_a_limit = session.answer(TOOL, json!({"income": "2100", "date": 2026})).await;
    assert_mentions(near_a_limit["notes"].clone(), &["less 7 %", "1953.00 € and the least payment 380.88 €"]);
    let all = session.answer(TOOL, json!({"figure": "autónomos", "date": 2026})).await;
    assert_eq!(rows(&all["brackets"]).len(), 15);
    assert_mentions(all["summary"].clone(), &["from 205.88 €", "to 607.35 €"]);
}

#[tokio::test]
async fn a_refusal_names_its_cause() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, cause) in [
        (json!({"figure": "euribor"}), "get_statistic"),
        (json!({"figure": "smi", "income": 2000}), "only for figure=self_employed"),
        (json!({"date": "junio"}), "`date`"),
        (json!({"income": 833.333}), "ambiguous"),
    ] {
        assert_mentions(session.error(TOOL, arguments).await, &[cause]);
    }
}
