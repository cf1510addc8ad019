use std::time::{Duration, Instant};

use mcp_common::testing::{Era, Sandbox, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::{any, path_regex, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

const TOOL: &str = "query_catastro";
pub(crate) const PARCEL: &str = "1234567AB1234C";

pub(crate) fn sandbox(server: &MockServer) -> Sandbox {
    super::sandbox().config(format!("[catastro]\nurl = '{}'\nrate_limit = []", server.uri()))
}

/// Answers the requests for `operation` that have that parameter. The first mounted wins.
pub(crate) async fn serve(server: &MockServer, operation: &str, (name, value): (&str, &str), result: Value) {
    let body = json!({format!("{}Result", operation.to_lowercase()): result});
    let request = Mock::given(path_regex(format!("/json/{operation}$"))).and(query_param(name, value));
    request.respond_with(ResponseTemplate::new(200).set_body_json(body)).mount(server).await;
}

pub(crate) async fn requests(server: &MockServer) -> usize {
    server.received_requests().await.map_or(usize::MAX, |requests| requests.len())
}

fn error(code: &str, description: &str) -> Value {
    json!({"control": {"cuerr": 1}, "lerr": [{"cod": code, "des": description}]})
}

fn flat(number: &str, floor: &str, door: &str) -> Value {
    json!({
        "rc": {"pc1": "1234567", "pc2": "AB1234C", "car": number, "cc1": "A", "cc2": "B"},
        "dt": {"loine": {"cp": "08", "cm": "19"}, "cmc": "900", "nm": "BARCELONA", "locs": {"lous": {"lourb": {
            "dir": {"tv": "CL", "nv": "OLMO", "pnp": "7"}, "loint": {"pt": floor, "pu": door}}}}},
        "debi": {"luso": "Residencial", "sfc": "1.020", "cpt": "50,000000", "ant": "1990"},
    })
}

pub(crate) fn building() -> Value {
    json!({"lrcdnp": {"rcdnp": [flat("0001", "01", "02"), flat("0002", "02", "01")]}})
}

fn at(address: &str) -> Value {
    json!({"address": address, "municipality": "barcelona"})
}

#[tokio::test]
async fn a_floor_and_door_choose_a_unit_from_one_cached_list() {
    let server = MockServer::builder().start().await;
    serve(&server, "Consulta_DNPLOC", ("Calle", "OLMO"), building()).await;
    let mut unit = flat("0002", "02", "01");
    unit["idbi"] = json!({"cn": "UR", "rc": unit["rc"]});
    let detail = json!({"bico": {"bi": unit, "finca": {"dff": {"ss": "300"}}}});
    serve(&server, "Consulta_DNPRC", ("RefCat", "1234567AB1234C0002AB"), detail).await;
    let sandbox = sandbox(&server);

    let chosen = sandbox.start(Era::Stateless).await.answer(TOOL, at("C/ del Olmo 7, 2º 1ª")).await;
    assert_eq!((&chosen["reference"], &chosen["plot_m2"]), (&json!("1234567AB1234C0002AB"), &json!(300)));

    let absent = sandbox.start(Era::Handshake).await.answer(TOOL, at("calle olmo 7, 9B")).await;
    assert_mentions(absent["summary"].clone(), &["no unit with floor 9, door B", "2 units", "2,040 m²"]);
    assert_eq!(requests(&server).await, 2);
}

#[tokio::test]
async fn names_are_searched_only_after_a_miss_and_never_guessed() {
    let server = MockServer::builder().start().await;
    serve(&server, "Consulta_DNPLOC", ("Municipio", "PRAT DE MAR"), error("22", "EL MUNICIPIO NO EXISTE")).await;
    serve(&server, "Consulta_DNPLOC", ("Calle", "OLMO, EL"), building()).await;
    serve(&server, "Consulta_DNPLOC", ("Calle", "OLMO"), error("33", "LA VÍA NO EXISTE")).await;
    let towns = json!({"municipiero": {"muni": [{"nm": "EL PRAT DE MAR"}, {"nm": "PRAT ALT"}]}});
    serve(&server, "ObtenerMunicipios", ("Provincia", "BARCELONA"), towns).await;
    let streets = json!({"callejero": {"calle": {"dir": {"tv": "CL", "nv": "OLMO, EL"}}}});
    serve(&server, "ObtenerCallejero", ("NomVia", "OLMO"), streets).await;
    let sandbox = sandbox(&server);
    let mut session = sandbox.start(Era::Stateless).await;

    let arguments = json!({"address": "Calle Olmo 7", "municipality": "Prat de Mar", "province": "08"});
    assert_mentions(session.answer(TOOL, arguments).await, &["CL OLMO, EL 7, EL PRAT DE MAR has 2 units"]);
    assert_mentions(session.error(TOOL, at("Plaza del Olmo 7")).await, &["PZ OLMO", "It has CL OLMO, EL"]);
}

#[tokio::test]
async fn a_point_and_a_rural_number_lead_to_their_parcel_even_without_its_outline() {
    let server = MockServer::builder().start().await;
    let holder = json!({"pc": {"pc1": "1234567", "pc2": "AB1234C"}, "ldt": "CL OLMO 7", "dis": "0"});
    let near = json!({"coordenadas_distancias": {"coordd": [{"lpcd": [holder]}]}});
    serve(&server, "Consulta_RCCOOR_Distancia", ("CoorX", "2.17"), near).await;
    serve(&server, "Consulta_DNPRC", ("RefCat", PARCEL), building()).await;
    serve(&server, "Consulta_DNPPP", ("Poligono", "3"), building()).await;
    let sandbox = sandbox(&server);
    let mut session = sandbox.start(Era::Stateless).await;

    for arguments in [
        json!({"latitude": 41.4, "longitude": 2.17, "geometry": true}),
        json!({"polygon": "003", "parcel": 15, "municipality": "Barcelona", "geometry": true}),
    ] {
        let answer = session.answer(TOOL, arguments).await;
        assert_eq!((&answer["parcel_reference"], rows(&answer["units"]).len()), (&json!(PARCEL), 2));
        assert_mentions(answer["notes"].clone(), &["No outline", "404"]);
    }
}

#[tokio::test]
async fn what_can_be_told_without_catastro_makes_no_request() {
    let server = MockServer::builder().start().await;
    let sandbox = sandbox(&server);
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, cause) in [
        (json!({"reference": "9872023VH5797S0001WW"}), "should be WX"),
        (json!({"latitude": -3.7, "longitude": 40.4}), "swapped"),
        (json!({"reference": PARCEL, "polygon": 1}), "exactly one"),
        (json!({"address": "Calle Mayor 1", "municipality": "Getafe"}), "`province` is required"),
        (at("Calle Mayor s/n"), "coordinates"),
    ] {
        assert_mentions(session.error(TOOL, arguments).await, &[cause]);
    }
    let foral = json!({"address": "Gran Vía 1", "municipality": "Getxo", "province": "Vizcaya"});
    assert_mentions(session.answer(TOOL, foral).await, &["does not cover Bizkaia"]);
    assert_eq!(requests(&server).await, 0);
}

#[tokio::test]
async fn a_failure_is_neither_retried_nor_cached_nor_taken_for_nothing_found() {
    for reply in [
        ResponseTemplate::new(503),
        ResponseTemplate::new(403),
        ResponseTemplate::new(200).set_body_string("Sistema no disponible"),
        ResponseTemplate::new(200).set_body_json(json!({"consulta_dnprcResult": {"control": {}}})),
        ResponseTemplate::new(200).set_body_json(json!({"consulta_dnprcResult": error("99", "ERROR INTERNO")})),
    ] {
        let server = MockServer::builder().start().await;
        Mock::given(any()).respond_with(reply).mount(&server).await;
        let sandbox = sandbox(&server);
        let mut session = sandbox.start(Era::Stateless).await;
        for made in 1..=2 {
            assert_mentions(session.error(TOOL, json!({"reference": PARCEL})).await, &["Catastro"]);
            assert_eq!(requests(&server).await, made);
        }
    }
}

#[tokio::test]
async fn a_block_is_not_taken_for_a_missing_password() {
    let server = MockServer::builder().start().await;
    Mock::given(any()).respond_with(ResponseTemplate::new(403)).mount(&server).await;
    let refusal = sandbox(&server).start(Era::Stateless).await.error(TOOL, json!({"reference": PARCEL})).await;
    assert!(refusal.contains("data centres and VPNs") && !refusal.contains("password"), "{refusal}");

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let sandbox =
        sandbox(&server).env("MCP_SERVERS_CATASTRO_URL", format!("http://{}", listener.local_addr().unwrap()));
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    let dropped = sandbox.start(Era::Stateless).await.error(TOOL, json!({"reference": PARCEL})).await;
    assert_mentions(dropped, &["about ten minutes"]);
}

#[tokio::test]
async fn a_miss_is_asked_again_no_sooner_than_a_second_later() {
    let server = MockServer::builder().start().await;
    serve(&server, "Consulta_DNPRC", ("RefCat", PARCEL), error("5", "NO EXISTE NINGÚN INMUEBLE")).await;
    let sandbox = super::sandbox().config(format!("[catastro]\nurl = '{}'", server.uri()));
    let mut session = sandbox.start(Era::Stateless).await;
    let start = Instant::now();
    for made in 1..=2 {
        assert_mentions(session.answer(TOOL, json!({"reference": PARCEL})).await, &["no such property", "Navarra"]);
        assert_eq!(requests(&server).await, made);
    }
    assert!(start.elapsed() >= Duration::from_secs(1));
}

#[tokio::test]
async fn a_crop_is_summed_over_its_subparcels() {
    let server = MockServer::builder().start().await;
    let mut unit = flat("0000", "00", "01");
    unit["idbi"] = json!({"cn": "RU", "rc": unit["rc"]});
    let crops = [("a", "OLIVAR", "900"), ("b", "PASTOS", "1000"), ("c", "OLIVAR", "600")]
        .map(|(letter, name, m2)| json!({"cspr": letter, "dspr": {"dcc": name, "ssp": m2}}));
    serve(&server, "Consulta_DNPRC", ("RefCat", PARCEL), json!({"bico": {"bi": unit, "lspr": crops}})).await;
    let answer = sandbox(&server).start(Era::Stateless).await.answer(TOOL, json!({"reference": PARCEL})).await;
    assert_mentions(answer["summary"].clone(), &["1,500 m² of OLIVAR and 1,000 m² of PASTOS"]);
}

#[tokio::test]
async fn a_street_that_catastro_writes_otherwise_is_searched_for_whatever_the_refusal() {
    for refusal in [
        error("34", "EL NOMBRE DE LA VÍA DEBE SER UNA SECUENCIA DE HASTA 25 CARACTERES"),
        error("5", "NO EXISTE NINGÚN INMUEBLE CON LOS PARÁMETROS INDICADOS"),
    ] {
        let server = MockServer::builder().start().await;
        serve(&server, "Consulta_DNPLOC", ("Sigla", "CL"), refusal).await;
        serve(&server, "Consulta_DNPLOC", ("Sigla", "PS"), building()).await;
        let streets = json!({"callejero": {"calle": [{"dir": {"tv": "PS", "nv": "VIRGEN OLMOS CENTENARIOS"}}]}});
        serve(&server, "ObtenerCallejero", ("NomVia", "CENTENARIOS"), streets).await;
        let arguments = at("Virgen de los Olmos Centenarios 7");
        let answer = sandbox(&server).start(Era::Stateless).await.answer(TOOL, arguments).await;
        assert_mentions(answer["summary"].clone(), &["PS VIRGEN OLMOS CENTENARIOS 7", "2 units"]);
    }
}

#[tokio::test]
async fn an_error_about_the_question_is_not_blamed_on_the_service() {
    let server = MockServer::builder().start().await;
    serve(&server, "Consulta_DNPRC", ("RefCat", PARCEL), error("9", "LA REFERENCIA CATASTRAL NO EXISTE")).await;
    let too_long = error("63", "EL POLÍGONO DEBE SER UNA SECUENCIA DE HASTA 3 DÍGITOS");
    serve(&server, "Consulta_DNPPP", ("Poligono", "1234"), too_long).await;
    let sandbox = sandbox(&server);
    let mut session = sandbox.start(Era::Stateless).await;

    assert_mentions(session.answer(TOOL, json!({"reference": PARCEL})).await, &["no such property"]);
    let rural = json!({"polygon": 1234, "parcel": 5, "municipality": "Soria"});
    assert_mentions(session.error(TOOL, rural).await, &["refused the question", "3 DÍGITOS"]);
}
