//! The BOE, Catastro, INE and its CNAE workbook, the Banco de España and VIES, under the table of faults.

use mcp_common::Data;
use mcp_common::testing::{Mocked, check_faults};
use serde_json::{Value, json};
use wiremock::matchers::path_regex;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::articles::{LAW, block, law_with, original};
use crate::{catastro, cnae, documents, ine, mock_gazette, mortgage_rates, vies};

async fn serve(mock: &MockServer, ending: &str, body: Value) {
    Mock::given(path_regex(format!("{ending}$"))).respond_with(ine::ok(&body)).mount(mock).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_fault_of_the_boe_is_reported_or_answered_stale() {
    let name = "Boletín Oficial del Estado";
    let law = law_with(&[block("a1", "Artículo 1", &[original("Los faros lucirán.")])]).await;
    let gazette = mock_gazette::weekend().await;
    documents::serve(&gazette, "BOE-A-2024-7", documents::document("BOE-A-2024-7", "", "<p>Hágase.</p>")).await;
    let coded = json!({"codigo": "1", "texto": "Ley"});
    let hit = json!({"identificador": LAW, "titulo": "Ley 1/2000, de faros.", "vigencia_agotada": "N",
        "rango": coded, "departamento": coded, "ambito": coded});
    serve(&gazette.0, "/legislacion-consolidada", json!({"data": [hit]})).await;
    let (law, gazette) = (Mocked::new(name, "boe", law.uri()), Mocked::new(name, "boe", gazette.0.uri()));

    let probes = [
        law.asked("get_article", json!({"law": LAW, "article": "1"}), LAW, "Los faros lucirán.")
            .under_every_fault()
            .needing_elements(&["data", "metadatos", "identificador", "texto", "bloque", "version"]),
        gazette
            .asked("search_boe", json!({"date_from": "2024-03-02", "query": "pesca"}), "/20240302", "A-5")
            .under_every_fault()
            .needing(&["sumario", "seccion", "item", "identificador", "titulo"]),
        gazette
            .asked("get_boe_document", json!({"id": "BOE-A-2024-7"}), "/xml.php", "Hágase.")
            .needing_elements(&["metadatos", "texto"]),
        gazette.asked("search_legislation", json!({"query": "faros"}), "/legislacion-consolidada", LAW).needing(&[
            "data",
            "titulo",
            "vigencia_agotada",
        ]),
    ];
    check_faults(|_| crate::sandbox(), Data::Public, &probes).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_fault_of_catastro_and_ine_is_reported_or_answered_stale() {
    let mock = MockServer::builder().start().await;
    catastro::serve(&mock, "Consulta_DNPRC", ("RefCat", catastro::PARCEL), catastro::building()).await;
    let series = ine::monthly("ABC1", "Faros. ", &[("2025-01", Some(187.5))]);
    serve(&mock, "/DATOS_TABLA/7", json!([series])).await;
    serve(&mock, "/DATOS_SERIE/ABC1", series).await;
    serve(&mock, "/OPERACIONES_DISPONIBLES", json!([{"Id": 3, "Nombre": "Encuesta de faros"}])).await;
    serve(&mock, "/TABLAS_OPERACION/3", json!([{"Id": 7, "Nombre": "Faros por provincia"}])).await;
    let workbook = ResponseTemplate::new(200).set_body_bytes(cnae::whole_workbook());
    Mock::given(path_regex("xlsx$")).respond_with(workbook).mount(&mock).await;
    let statistics = Mocked::new("Instituto Nacional de Estadística", "ine", mock.uri());

    let search = |path| statistics.asked("search_statistics", json!({"query": "faros"}), path, "Faros por provincia");
    let probes = [
        Mocked::new("Catastro", "catastro", mock.uri())
            .asked("query_catastro", json!({"reference": catastro::PARCEL}), "/Consulta_DNPRC", "2 units")
            .under_every_fault()
            .needing(&["lrcdnp", "rcdnp", "rc"]),
        statistics
            .asked("get_statistic", json!({"series": "ABC1"}), "/ABC1", "187.5")
            .under_every_fault()
            .needing(&["Data", "Fecha", "Valor"]),
        statistics.asked("get_statistic", json!({"table": 7}), "/DATOS_TABLA/7", "187.5").needing(&["Data", "Valor"]),
        search("/OPERACIONES_DISPONIBLES").needing(&["Nombre"]),
        search("/TABLAS_OPERACION/3").needing(&["Id"]).admitting("Incomplete."),
        Mocked::new("CNAE", "cnae", mock.uri())
            .asked("lookup_cnae", json!({"code": "0111"}), ".xlsx", "Actividad 0111")
            .under_every_fault(),
    ];
    check_faults(|_| crate::sandbox(), Data::Public, &probes).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_fault_of_the_banco_de_espana_is_reported_or_answered_stale() {
    let (mock, _) = mortgage_rates::bank(vec![("D_1NBAF472", "30M", mortgage_rates::series(2024))]).await;
    let probe = Mocked::new("Banco de España", "bde", mock.uri())
        .asked("get_statistic", json!({"indicator": "euribor", "date_to": "2025"}), "/listaSeries", "2.512 %")
        .under_every_fault()
        .needing(&["fechas", "valores"]);
    check_faults(|_| crate::sandbox(), Data::Public, &[probe]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_fault_of_vies_leaves_a_number_not_checked_and_is_never_answered_stale() {
    let (mock, _) = vies::register(&[("BE0123456749", "VALID", "Faros NV")]).await;
    let probe = Mocked::new("VIES", "vies", mock.uri())
        .asked("validate_identifier", json!({"values": "BE0123456749", "vies": true}), "/0123456749", "Faros NV")
        .under_every_fault()
        .needing(&["isValid", "userError"])
        .admitting("was not checked");
    check_faults(|_| crate::sandbox(), Data::Private, &[probe]).await;
}
