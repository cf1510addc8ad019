//! `update_rent`, on invented figures.
#![cfg(test)]

use mcp_common::testing::{Era, assert_mentions, chars, rows};
use serde_json::{Value, json};

use crate::ine::{monthly, rent_series, serve};

/// The index is 100 a year before each of these months, and rises by that many per cent.
pub(crate) fn cpi(rises: &[(&str, f64)]) -> (&'static str, Value) {
    let earlier: Vec<String> =
        rises.iter().map(|(month, _)| format!("{}{}", month[..4].parse::<i16>().unwrap() - 1, &month[4..])).collect();
    let values = earlier
        .iter()
        .zip(rises)
        .flat_map(|(before, (month, rise))| [(before.as_str(), Some(100.0)), (*month, Some(100.0 + rise))]);
    ("DATOS_SERIE/IPC290751", monthly("IPC290751", "Índice. ", &values.collect::<Vec<_>>()))
}

pub(crate) fn irav(month: &str, percent: f64) -> (&'static str, Value) {
    ("DATOS_SERIE/IRAV1", monthly("IRAV1", "Variación anual. ", &[(month, Some(percent))]))
}

/// The update of 1,000 € at the one anniversary in `month`.
pub(crate) fn anniversary(signed_on: &str, month: &str) -> Value {
    json!({"rent": "1000", "signed_on": signed_on, "date_from": month, "date_to": month})
}

fn with(mut arguments: Value, name: &str, value: &str) -> Value {
    arguments[name] = value.into();
    arguments
}

async fn update(figures: &[(&str, Value)], arguments: Value) -> Value {
    let (_server, sandbox) = serve(figures).await;
    let answer = sandbox.start(Era::Stateless).await.answer("update_rent", arguments).await;
    assert!(chars(&answer) < 3000, "{answer}");
    answer
}

#[tokio::test]
async fn from_october_2026_a_home_rises_by_two_percent_at_most() {
    let figures = [cpi(&[("2026-09", 4.9)]), irav("2026-09", 2.54)];
    for signed_on in ["2021-10-20", "20/10/2022", "2023-10-20", "2012-10-20"] {
        let answer = update(&figures, anniversary(signed_on, "2026-10")).await;
        assert_eq!(answer["updated_rent_eur"], "1020.00");
        assert_mentions(
            answer["summary"].clone(),
            &["becomes 1020.00 €", "by the 2 % cap (RDL 29/2026", "new agreement", "1025.40 €", "reference price"],
        );
        assert_mentions(answer["notes"].clone(), &["names no index means the IRAV"]);
        assert!(!answer.to_string().contains("not bind") && !answer.to_string().contains("IGC"), "{answer}");
    }
}

#[tokio::test]
async fn housing_caps_bind_only_housing() {
    let figures = [cpi(&[("2026-09", 4.9)]), irav("2026-09", 2.54)];
    for (signed_on, used_for, rent) in [
        ("2021-10-20", "premises", "1049.00"),
        ("2023-10-20", "Local comercial", "1049.00"),
        ("1990-10-20", "other", "1049.00"),
        ("2021-10-20", "Vivienda", "1020.00"),
    ] {
        let answer = update(&figures, with(anniversary(signed_on, "2026-10"), "use", used_for)).await;
        assert_eq!(answer["updated_rent_eur"], rent, "{used_for}");
        assert_eq!(answer["summary"].to_string().contains("cap"), rent == "1020.00", "{answer}");
    }
    let (_server, sandbox) = serve(&figures).await;
    let unknown = with(anniversary("2021-10-20", "2026-10"), "use", "barco");
    assert_mentions(sandbox.start(Era::Stateless).await.error("update_rent", unknown).await, &["housing, premises"]);
}

#[tokio::test]
async fn the_index_that_set_the_figure_is_the_one_named() {
    let clause = with(anniversary("20/09/2023", "2025-09"), "index", "ipc");
    let old = anniversary("2021-11-20", "2026-11");
    for (month, percent, arguments, rent) in [("2025-08", 2.19, clause, "1021.90"), ("2026-10", 1.5, old, "1015.00")] {
        let answer = update(&[cpi(&[(month, 2.7)]), irav(month, percent)], arguments).await;
        let row = &rows(&answer["updates"])[0];
        assert_eq!([&row["rent_eur"], &row["index"], &row["limited_by"]], [rent, "IRAV", "the IRAV ceiling"]);
        let said = [format!("by the IRAV of {month} ({percent} %)"), format!("the CPI of {month} was 2.7 %")];
        assert_mentions(answer["summary"].clone(), &[&said[0], &said[1]]);
    }
}

#[tokio::test]
async fn each_cap_starts_and_ends_on_its_day() {
    for (day, month, rent) in [
        ("2022-03-30", "2022-02", "1050.00"),
        ("2022-03-31", "2022-02", "1020.00"),
        ("2023-12-19", "2023-11", "1020.00"),
        ("2023-12-20", "2023-11", "1005.80"),
        ("2023-12-31", "2023-11", "1005.80"),
        ("2024-01-01", "2023-11", "1030.00"),
        ("2024-12-31", "2024-11", "1030.00"),
        ("2025-01-01", "2024-11", "1050.00"),
        ("2026-03-21", "2026-02", "1050.00"),
        ("2026-03-22", "2026-02", "1020.00"),
        ("2026-04-29", "2026-03", "1020.00"),
        ("2026-04-30", "2026-03", "1050.00"),
        ("2026-10-01", "2026-08", "1020.00"),
        ("2026-10-02", "2026-08", "1050.00"),
        ("2026-10-07", "2026-08", "1050.00"),
        ("2026-10-08", "2026-08", "1020.00"),
    ] {
        let figures = [cpi(&[(month, 5.0)]), irav(month, 2.47)];
        let answer = update(&figures, anniversary(&format!("2020{}", &day[4..]), &day[..7])).await;
        assert_eq!(answer["updated_rent_eur"], rent, "{day}");
    }
}

#[tokio::test]
async fn a_cap_that_was_later_repealed_gives_both_figures() {
    let answer = update(&[cpi(&[("2026-03", 3.4)])], anniversary("2021-04-20", "2026-04")).await;
    assert_eq!(answer["updated_rent_eur"], "1020.00");
    assert_mentions(answer["summary"].clone(), &["RDL 8/2026", "later repealed", "would be 1034.00 €"]);
}

#[tokio::test]
async fn without_the_irav_a_rent_is_given_only_if_a_cap_bounds_it() {
    let capped = update(&[cpi(&[("2026-09", 4.9)])], anniversary("2021-10-20", "2026-10")).await;
    assert_eq!(
        (&capped["updated_rent_eur"], &capped["caps_not_applied"]),
        (&json!("1020.00"), &json!(["the IRAV ceiling"]))
    );
    assert_mentions(capped["summary"].clone(), &["IRAV of 2026-09 is not to hand"]);

    let (_server, sandbox) = serve(&[cpi(&[("2025-08", 2.7)]), irav("2025-07", 2.15)]).await;
    let clause = with(anniversary("2023-09-20", "2025-09"), "index", "cpi");
    assert_mentions(sandbox.start(Era::Stateless).await.error("update_rent", clause).await, &["IRAV for 2025-08"]);
}

#[tokio::test]
async fn the_index_alone_comes_with_what_the_law_leaves_a_home() {
    let figures = [cpi(&[("2026-09", 4.9)]), irav("2026-09", 2.54)];
    let months = json!({"rent": "1000", "date_from": "2025-09", "date_to": "2026-09"});
    let home = update(&figures, months.clone()).await;
    assert_mentions(home["summary"].clone(), &["1049.00 €", "1025.40 €", "allows 1020.00 €"]);
    assert_mentions(home["caps_not_applied"].clone(), &["RDL 29/2026", "for every housing contract"]);
    let shop = update(&figures, with(months, "use", "premises")).await;
    assert_eq!(shop["summary"], "1000.00 € becomes 1049.00 € (+49.00 €) by the CPI from 2025-09 to 2026-09 (4.9 %).");
}

fn contract(signed_on: &str, until: &str) -> Value {
    json!({"rent": "1000", "signed_on": signed_on, "date_to": until})
}

#[tokio::test]
async fn a_contract_gets_its_index_and_caps_year_by_year() {
    let (_server, sandbox) = serve(&rent_series()).await;
    let mut session = sandbox.start(Era::Stateless).await;

    let old = session.answer("update_rent", contract("20/03/2022", "2025")).await;
    let rents: Vec<Value> = rows(&old["updates"]).iter().map(|row| row["rent_eur"].clone()).collect();
    assert_eq!(rents, ["1020.00", "1050.60", "1092.62"]);
    assert_mentions(old["summary"].clone(), &["by the CPI of 2025-02 (4 %)", "IGC cap of 2 %", "the 3 % cap"]);

    let new = session.answer("update_rent", contract("2024-03-20", "2026")).await;
    assert_eq!(new["updated_rent_eur"], "1046.32");
    assert!(new.get("caps_not_applied").is_none() && !new["summary"].to_string().contains("cap"), "{new}");

    let early = session.answer("update_rent", contract("2024-03-20", "2024")).await;
    assert_mentions(early["summary"].clone(), &["stays at 1000.00", "2025-03-20"]);
}

#[tokio::test]
async fn near_a_release_the_calendar_decides_or_the_doubt_is_stated() {
    let (_server, sandbox) = serve(&rent_series()).await;
    let unsure = sandbox.start(Era::Stateless).await.answer("update_rent", contract("2024-03-13", "2025")).await;
    assert_mentions(unsure, &["1015.00", "month is assumed", "2.08 %"]);

    let release = |day: &str| json!({"Fecha": format!("{day}T09:00:00.000+01:00"), "Anyo": 2025, "T3_Periodo": "M02"});
    let mut replies = rent_series();
    replies.push(("PUBLICACIONFECHA_PUBLICACION/8", json!([release("2025-03-13"), release("2025-02-27")])));
    let (_server, sandbox) = serve(&replies).await;
    let mut session = sandbox.start(Era::Stateless).await;
    for (signed_on, rent) in [("2024-03-13", "1020.80"), ("2024-03-12", "1015.00")] {
        let answer = session.answer("update_rent", contract(signed_on, "2025")).await;
        assert_eq!(answer["updated_rent_eur"], rent);
        assert!(!answer.to_string().contains("month is assumed"));
    }
}

#[tokio::test]
async fn an_update_that_cannot_be_made_names_its_cause() {
    let (_server, sandbox) = serve(&rent_series()).await;
    let mut session = sandbox.start(Era::Stateless).await;
    for (from, to, index, cause) in [
        ("2024-02", "2025-03", "cpi", "last month published is 2025-02"),
        ("2024-06", "2025-02", "irav", "whole years"),
        ("1999-01", "2025-02", "cpi", "2002-01"),
        ("2025-02", "2024-02", "cpi", "later month"),
        ("2024", "2025", "cpi", "more than a month"),
    ] {
        let arguments = json!({"rent": "800", "date_from": from, "date_to": to, "index": index});
        assert_mentions(session.error("update_rent", arguments).await, &[cause]);
    }
}

#[tokio::test]
async fn with_no_index_named_the_irav_is_given_beside_the_cpi() {
    let cpi = [("2023-02", 96.0), ("2024-02", 100.0), ("2024-08", 102.0), ("2025-02", 104.0), ("2026-02", 110.0)];
    let (_server, sandbox) = serve(&[
        ("DATOS_SERIE/IPC290751", monthly("IPC290751", "Índice. ", &cpi.map(|(month, value)| (month, Some(value))))),
        ("DATOS_SERIE/IRAV1", monthly("IRAV1", "Variación anual. ", &[("2025-02", Some(2.08))])),
    ])
    .await;
    let mut session = sandbox.start(Era::Stateless).await;
    let update = |from: &str, to: &str, index: &str| -> Value {
        json!({"rent": "500", "date_from": from, "date_to": to, "index": index})
    };

    let both = session.answer("update_rent", update("2024-02", "2025-02", "")).await;
    assert_eq!(both["updated_rent_eur"], "520.00");
    assert_mentions(both["summary"].clone(), &["By the IRAV (2.08 %), 500.00 € becomes 510.40 €"]);

    let unpublished = session.answer("update_rent", update("2025-02", "2026-02", "")).await;
    assert_mentions(unpublished["notes"].clone(), &["by the IRAV is left out", "2026-02"]);

    for (from, to, index) in [("2024-02", "2025-02", "cpi"), ("2024-08", "2025-02", ""), ("2023-02", "2024-02", "")] {
        let alone = session.answer("update_rent", update(from, to, index)).await;
        assert!(!alone.to_string().contains("y the IRAV"), "{alone}");
    }
}
