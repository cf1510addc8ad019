//! The indicators of `get_statistic` that no recording covers, on invented figures.

use mcp_common::testing::{Era, assert_mentions};
use serde_json::{Value, json};

use crate::ine::{monthly, serve};

fn quarterly(code: &str, name: &str, values: [f64; 2]) -> Value {
    let point = |(day, period), value| {
        let day = format!("{day}T00:00:00.000+01:00");
        json!({"Fecha": day, "T3_TipoDato": "Provisional", "T3_Periodo": period, "Valor": value})
    };
    let data = [point(("2025-10-01", "T4"), values[0]), point(("2026-01-01", "T1"), values[1])];
    json!({"COD": code, "Nombre": name, "T3_Unidad": "Índice", "T3_Escala": " ", "Data": data})
}

#[tokio::test]
async fn gdp_and_core_inflation_give_their_rate_and_their_index() {
    let (_server, sandbox) = serve(&[
        ("DATOS_SERIE/CNTR6654", quarterly("CNTR6654", "Variación anual. ", [2.5, 2.0])),
        ("DATOS_SERIE/CNTR6652", quarterly("CNTR6652", "Dato base. ", [120.0, 120.6])),
        ("DATOS_SERIE/IPC292510", monthly("IPC292510", "Variación anual. ", &[("2026-03", Some(2.4))])),
        ("DATOS_SERIE/IPC292511", monthly("IPC292511", "Índice. ", &[("2026-03", Some(101.5))])),
    ])
    .await;
    let mut session = sandbox.start(Era::Stateless).await;
    for (indicator, rate, index) in [
        (
            "PIB",
            "seasonally adjusted: 2 % for 2026-Q1 (provisional), from 2.5 % for 2025-Q4 (provisional).",
            "index, seasonally adjusted: 120.6 for 2026-Q1 (provisional), from 120 for 2025-Q4 (provisional), a change of +0.5 %",
        ),
        ("core_cpi", "Core inflation, year on year: 2.4 % for 2026-03.", "(2025 = 100): 101.5 for 2026-03."),
    ] {
        let arguments = json!({"indicator": indicator, "date_from": "2025-Q4", "date_to": "2026-Q1"});
        assert_mentions(session.answer("get_statistic", arguments).await["summary"].clone(), &[rate, index]);
    }
}

#[tokio::test]
async fn a_towns_income_is_read_from_its_provinces_table() {
    let measure = |(label, value): (&str, f64)| {
        let point = json!({"Fecha": "2023-01-01T00:00:00.000+01:00", "T3_Periodo": "A", "Valor": value});
        json!({"Nombre": format!("Almazán. Dato base. {label}. "), "T3_Unidad": "Euros", "Data": [point]})
    };
    let table = [
        ("Renta bruta media por hogar", 40_000.0),
        ("Mediana de la renta por unidad de consumo", 19_000.0),
        ("Renta neta media por persona", 14_000.0),
    ];
    let towns = json!([{"Id": 7, "Nombre": "Almazán", "Codigo": "42020"}]);
    let (server, sandbox) =
        serve(&[("VALORES_VARIABLEOPERACION/19/22", towns), ("DATOS_TABLA/31214", json!(table.map(measure)))]).await;
    let mut session = sandbox.start(Era::Stateless).await;
    let asked = |filters: Value| json!({"indicator": "income", "filters": filters, "date_to": "2023"});
    for (filters, summary) in [
        (json!("almazan"), "Mean net income per person in Almazán: 14000 Euros for 2023."),
        (json!(["Almazán", "bruta por hogar"]), "Mean gross income per household in Almazán: 40000 Euros for 2023."),
        (
            json!(["mediana", "Almazán", "Soria"]),
            "Median income per consumption unit in Almazán: 19000 Euros for 2023.",
        ),
    ] {
        assert_eq!(session.answer("get_statistic", asked(filters)).await["summary"], summary);
    }
    let requests = server.received_requests().await.unwrap();
    assert!(requests.last().unwrap().url.query_pairs().any(|pair| pair == ("tv".into(), "19:7".into())));
    for (filters, cause) in [
        (json!([]), "needs a municipality"),
        (json!("Almazn"), "Similar: Almazán (42020)"),
        (json!(["Almazán", "neta", "bruta"]), "no such measure"),
    ] {
        assert_mentions(session.error("get_statistic", asked(filters)).await, &[cause]);
    }
}

#[tokio::test]
async fn the_countrys_table_of_income_stands_in_for_a_provinces() {
    let point = json!({"Fecha": "2023-01-01T00:00:00.000+01:00", "T3_Periodo": "A", "Valor": 14_000.0});
    let name = "Almazán. Dato base. Renta neta media por persona. ";
    let (_server, sandbox) = serve(&[
        ("VALORES_VARIABLEOPERACION/19/22", json!([{"Id": 7, "Nombre": "Almazán", "Codigo": "42020"}])),
        ("DATOS_TABLA/30824", json!([{"Nombre": name, "T3_Unidad": "Euros", "Data": [point]}])),
    ])
    .await;
    let asked = json!({"indicator": "income", "filters": "Almazán", "date_to": "2023"});
    let answer = sandbox.start(Era::Stateless).await.answer("get_statistic", asked).await;
    assert_mentions(answer, &["14000 Euros for 2023", "t=30824"]);
}

#[tokio::test]
async fn a_search_for_a_mortgage_rate_names_its_indicator() {
    let surveys = json!([{"Id": 25, "Nombre": "Índice de Precios de Consumo (IPC)", "Codigo": "IPC"}]);
    let (_server, sandbox) = serve(&[("OPERACIONES_DISPONIBLES", surveys)]).await;
    let answer = sandbox.start(Era::Stateless).await.answer("search_statistics", json!({"query": "euríbor"})).await;
    assert_eq!(answer["indicators"], json!(["euribor"]));
    assert_mentions(answer["summary"].clone(), &["indicator=euribor"]);
}
