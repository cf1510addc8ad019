//! No argument to any tool panics or hangs.

use mcp_common::testing::check_any_input;
use serde_json::json;
use wiremock::Mock;
use wiremock::matchers::path;

use crate::mock_gazette::{MockBoe, item};
use crate::{catastro, companies, documents, ine, invoice_records, laws, mortgage_rates, study};

const LAW: &str = "BOE-A-2010-1";
const LIST: &str = "BORME-A-2024-1-28";

async fn boe() -> MockBoe {
    let boe = study::allotments().await;
    let hits = laws::data(json!([laws::hit(1, "1300", "7723"), laws::hit(2, "1300", "8090")]));
    Mock::given(path("/datosabiertos/api/legislacion-consolidada")).respond_with(hits).mount(&boe.0).await;
    let heading = json!({"nombre": "Ayudas", "item": item("BOE-A-2024-7", "Orden de ayudas al alquiler.")});
    let department = json!({"codigo": "5140", "nombre": "MINISTERIO DE HACIENDA", "epigrafe": [heading]});
    let section = json!({"codigo": "1", "nombre": "I. Disposiciones generales", "departamento": department});
    boe.publish("boe/sumario/20240301", json!({"numero": "54", "seccion": section})).await;
    companies::publish_summary(&boe, 1).await;
    documents::serve(&boe, LIST, documents::province_list(LIST, &[("PEÑA ALTA SL", "Constitución.")])).await;
    boe
}

#[tokio::test]
async fn no_argument_panics_or_hangs() {
    let boe = boe().await;
    let mut statistics = ine::rent_series();
    statistics.extend([
        ("DATOS_TABLA/7", json!([ine::monthly("X1", "Soria. Fincas. ", &[("2020-01", Some(12.0))])])),
        ("OPERACIONES_DISPONIBLES", json!([{"Id": 293, "Nombre": "Encuesta de Población Activa", "Codigo": "EPA"}])),
        ("TABLAS_OPERACION/293", json!([{"Id": 1, "Nombre": "Tasas de paro por provincia"}])),
    ]);
    let (others, sandbox) = ine::serve(&statistics).await;
    catastro::serve(&others, "Consulta_DNPLOC", ("Calle", "OLMO"), catastro::building()).await;
    catastro::serve(&others, "Consulta_DNPRC", ("RefCat", catastro::PARCEL), catastro::building()).await;
    let (bank, _) = mortgage_rates::bank(vec![("D_1NBAF472", "30M", mortgage_rates::series(2024))]).await;
    let config = [
        ("boe", &boe.0),
        ("ine", &others),
        ("catastro", &others),
        ("cnae", &others),
        ("bde", &bank),
        ("vies", &others),
    ]
    .map(|(section, mock)| format!("[{section}]\nurl = '{}'\nrate_limit = []\n", mock.uri()));
    let sandbox = sandbox.config(config.concat());

    let known = json!([
        {"law": LAW},
        {"law": LAW, "article": "1", "date": "2013-01-01"},
        {"law": LAW, "article": "1.1", "date_from": "2011-01-01", "date_to": "2016-01-01"},
        {"law": LAW, "query": "huerto"},
        {"law": "Ley 4/2019, de 7 de marzo"},
        {"id": LIST, "company": "Peña Alta"},
        {"query": "ayudas", "date_from": "2024-03-01", "date_to": "2024-03-02"},
        {"company": "Peña Alta", "province": "Madrid", "date_to": "2024-03-01"},
        {"query": "paro por provincia"},
        {"series": "IPC290751", "date_from": "2023-02"},
        {"table": "7", "filters": ["Soria"]},
        {"rent": "1.000,50", "signed_on": "2022-03-20", "date_to": "2025"},
        {"rent": "800", "date_from": "2023-02", "date_to": "2025-02"},
        {"address": "C/ del Olmo 7, 9º B", "municipality": "Barcelona"},
        {"reference": catastro::PARCEL},
        {"latitude": "41.4036", "longitude": "2.1744"},
        {"amount": "1000", "deadline": "2025-01-30", "filed_on": "2026-06-01"},
        {"notified_on": "2026-01-31", "months": 1, "holidays": ["2026-03-02"]},
        {"notified_on": "2026-07-29", "days": 20, "procedure": "labour"},
        {"figure": "self_employed", "date": "2026", "income": "2000"},
        {"amount": "10000", "date_from": "2025-01-01", "date_to": "2026-01-01", "kind": "commercial"},
        {"salary": "24000", "started_on": "2010-09-01", "ended_on": "2026-11-30", "kind": "unfair"},
        {"indicator": "euribor", "date_to": "2025"},
        {"values": ["BE 0123.456.749", "B12345674"], "vies": true},
        {"business_type": "autonomo", "territory": "Canarias"},
        {"values": ["12345678Z", "ES91 2100 0418 4502 0005 1332", "1234567AB1234C0001AB", "28/12345678/40"]},
        {"xml": invoice_records::submission(&invoice_records::chain(2))},
    ]);
    check_any_input(&sandbox, &known).await;
}
