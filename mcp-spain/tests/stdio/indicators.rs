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
