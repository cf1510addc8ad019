//! `get_statistic` and `search_statistics`, on invented figures.

use mcp_common::testing::{Era, Sandbox, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, MockBuilder, MockServer, ResponseTemplate};

pub(crate) fn at(function: &str) -> MockBuilder {
    Mock::given(path(format!("/wstempus/js/ES/{function}")))
}

pub(crate) fn ok(body: &Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(body)
}

pub(crate) async fn serve(replies: &[(&str, Value)]) -> (MockServer, Sandbox) {
    let server = MockServer::builder().start().await;
    for (function, body) in replies {
        at(function).respond_with(ok(body)).mount(&server).await;
    }
    let sandbox = crate::sandbox_of(&[("ine", server.uri()), ("boe", server.uri())]);
    (server, sandbox)
}

pub(crate) fn monthly(code: &str, name: &str, values: &[(&str, Option<f64>)]) -> Value {
    let point = |(month, value): &(&str, Option<f64>)| {
        let (day, period) = (format!("{month}-01T00:00:00.000+01:00"), format!("M{}", &month[5..]));
        json!({"Fecha": day, "T3_TipoDato": "Definitivo", "T3_Periodo": period, "Valor": value})
    };
    json!({"COD": code, "Nombre": name, "T3_Escala": " ", "Data": values.iter().map(point).collect::<Vec<_>>()})
}

/// Prices rise by 10 %, 5 % and 4 % in the years to February 2023, 2024 and 2025.
pub(crate) fn rent_series() -> Vec<(&'static str, Value)> {
    let cpi = [("2022-02", 100.0), ("2023-02", 110.0), ("2024-02", 115.5), ("2025-02", 120.12)];
    let irav = [("2025-01", Some(1.5)), ("2025-02", Some(2.08)), ("2026-02", Some(2.5)), ("2026-09", Some(2.5))];
    vec![
        ("DATOS_SERIE/IPC290751", monthly("IPC290751", "Índice. ", &cpi.map(|(month, value)| (month, Some(value))))),
        ("DATOS_SERIE/IRAV1", monthly("IRAV1", "Variación anual. ", &irav)),
    ]
}

#[tokio::test]
async fn an_income_that_ine_calls_a_percentage_is_in_euros() {
    let series = |name: &str| {
        let point = json!({"Fecha": "2023-01-01T00:00:00.000+01:00", "T3_Periodo": "A", "Valor": 20073.0});
        json!({"COD": "X1", "Nombre": format!("Soria. Dato base. {name}. "), "T3_Unidad": "Porcentaje", "Data": [point]})
    };
    let table = json!([series("Renta bruta media por persona"), series("Hogares unipersonales")]);
    let (_server, sandbox) = serve(&[("DATOS_TABLA/7", table)]).await;
    let answer = sandbox.start(Era::Stateless).await.answer("get_statistic", json!({"table": 7})).await;
    assert_eq!(
        rows(&answer["series"]).iter().map(|row| row["unit"].clone()).collect::<Vec<_>>(),
        ["Euros", "Porcentaje"]
    );
}

#[tokio::test]
async fn a_failure_after_raw_ids_says_that_they_may_be_wrong() {
    let (server, sandbox) = serve(&[]).await;
    at("DATOS_TABLA/31259").respond_with(ResponseTemplate::new(500).set_body_string("<html/>")).mount(&server).await;
    let mut session = sandbox.start(Era::Stateless).await;
    let error = session.error("get_statistic", json!({"table": 31259, "filters": "19:47186"})).await;
    assert_mentions(error, &["19:47186 is not in table 31259", "internal ids"]);
    assert!(!session.error("get_statistic", json!({"table": 31259})).await.contains("internal ids"));
}

#[tokio::test]
async fn a_large_table_is_narrowed_by_the_ids_of_the_names() {
    let (server, sandbox) = serve(&[
        ("DATOS_TABLA/7", json!({"status": "No puede mostrarse por restricciones de volumen"})),
        ("GRUPOS_TABLA/7", json!([{"Id": 1, "Nombre": "Provincias"}])),
        (
            "VALORES_GRUPOSTABLA/7/1",
            json!([{"Id": 27, "FK_Variable": 115, "Nombre": "Rioja, La"}, {"Id": 9, "FK_Variable": 115, "Nombre": "Soria"}]),
        ),
    ])
    .await;
    let table = json!([monthly("X1", "Rioja, La. Fincas. ", &[("2020-02", None), ("2020-01", Some(12.0))])]);
    let selected = || at("DATOS_TABLA/7").and(query_param("tv", "115:27"));
    selected().respond_with(ResponseTemplate::new(202)).up_to_n_times(1).with_priority(1).mount(&server).await;
    selected().respond_with(ok(&table)).with_priority(2).mount(&server).await;
    at("DATOS_SERIE/NONE1").respond_with(ResponseTemplate::new(200)).mount(&server).await;
    let mut session = sandbox.start(Era::Stateless).await;

    let answer = session.answer("get_statistic", json!({"table": 7, "filters": "la rioja"})).await;
    assert_mentions(answer, &["Frozen", "12 for 2020-01", "not zero"]);
    let later = session.answer("get_statistic", json!({"table": 7, "filters": "115:27", "date_from": "2024"})).await;
    assert_mentions(later["summary"].clone(), &["no value from 2024-01-01 on", "Frozen"]);
    assert_mentions(session.error("get_statistic", json!({"table": 7})).await, &["too large", "Soria"]);
    assert_mentions(session.error("get_statistic", json!({"series": "none1"})).await, &["no series NONE1"]);
}

#[tokio::test]
async fn two_municipalities_of_one_name_are_never_guessed() {
    let town = |id: u32, code: &str| json!({"Id": id, "FK_Variable": 19, "Nombre": "Mieres", "Codigo": code});
    let (server, sandbox) =
        serve(&[("VALORES_VARIABLEOPERACION/19/22", json!([town(1, "17105"), town(2, "33037")]))]).await;
    let point = json!({"Fecha": "2025-01-01T00:00:00.000+01:00", "T3_Periodo": "A", "Valor": 36000.0});
    let table = json!([{"COD": "DPOP1", "Nombre": "Mieres. Total. ", "T3_Unidad": "Personas", "Data": [point]}]);
    at("DATOS_TABLA/29005").and(query_param("tv", "19:2")).respond_with(ok(&table)).mount(&server).await;
    let mut session = sandbox.start(Era::Stateless).await;

    let population = |filters: Value| json!({"indicator": "population", "filters": filters});
    assert_mentions(session.error("get_statistic", population(json!("mieres"))).await, &["17105", "33037"]);
    for filters in [json!(["33037"]), json!(["Mieres", "Asturias"]), json!(["Mieres (Asturias)"])] {
        assert_mentions(session.answer("get_statistic", population(filters)).await, &["36000 people for 2025"]);
    }
}

#[tokio::test]
async fn a_search_puts_the_live_table_before_its_frozen_twin() {
    let table =
        |id: u32, name: &str, modified: Value| json!({"Id": id, "Nombre": name, "Ultima_Modificacion": modified});
    let (_server, sandbox) = serve(&[
        ("OPERACIONES_DISPONIBLES", json!([{"Id": 293, "Nombre": "Encuesta de Población Activa", "Codigo": "EPA"}])),
        (
            "TABLAS_OPERACION/293",
            json!([
                table(1, "Tasas de paro por provincia", json!(1_600_000_000_000_i64)),
                table(2, "Tasas de paro por provincia", json!("2026-07-28T09:00:00.000+02:00")),
                table(3, "Ocupados por sector", json!("null")),
            ]),
        ),
    ])
    .await;
    let mut session = sandbox.start(Era::Stateless).await;
    let answer = session.answer("search_statistics", json!({"query": "Paro por provincias"})).await;
    assert_eq!(rows(&answer["tables"]).iter().map(|row| row["table"].clone()).collect::<Vec<_>>(), [2, 1]);
    assert_eq!(answer["indicators"], json!(["unemployment"]));
    assert_mentions(session.answer("search_statistics", json!({"query": "ovnis"})).await, &["No INE survey"]);
}
