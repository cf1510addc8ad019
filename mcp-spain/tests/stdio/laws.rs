//! `search_legislation`, `get_law`, and the searches that settle a `law` argument.

use mcp_common::testing::{Era, Sandbox, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

const SEARCH: &str = "/datosabiertos/api/legislacion-consolidada";
const STATE: &str = "7723";
const GALICIA: &str = "8090";

fn sandbox(boe: &MockServer) -> Sandbox {
    crate::sandbox().config(format!("[boe]\nurl = \"{}\"\nrate_limit = []", boe.uri()))
}

pub(crate) fn hit(serial: usize, rank: &str, department: &str) -> Value {
    let jurisdiction = if department == STATE { "es" } else { "es-ga" };
    json!({
        "identificador": format!("BOE-A-2019-{serial}"), "titulo": "Ley 4/2019, de 7 de marzo, de faros.",
        "numero_oficial": "4/2019", "fecha_disposicion": "20190307", "fecha_publicacion": "20190308",
        "fecha_actualizacion": "20200101T101010Z", "vigencia_agotada": "N",
        "rango": {"codigo": rank, "texto": "Ley"}, "departamento": {"codigo": department, "texto": "Gobierno"},
        "ambito": {"codigo": if department == STATE { "1" } else { "2" }, "texto": ""},
        "url_eli": format!("https://www.boe.es/eli/{jurisdiction}/l/2019/03/07/4"),
    })
}

pub(crate) fn data(data: impl Into<Value>) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(json!({"status": {"code": "200", "text": "ok"}, "data": data.into()}))
}

fn failure(status: u16, text: &str) -> ResponseTemplate {
    let body = format!("<response><status><code>{status}</code><text>{text}</text></status><data/></response>");
    ResponseTemplate::new(status).set_body_raw(body, "application/xml")
}

async fn serve(boe: &MockServer, at: &str, reply: ResponseTemplate) {
    Mock::given(path(at)).respond_with(reply).mount(boe).await;
}

async fn searching(reply: ResponseTemplate) -> MockServer {
    let boe = MockServer::builder().start().await;
    serve(&boe, SEARCH, reply).await;
    boe
}

async fn serve_norm(boe: &MockServer, id: &str, note: &str) {
    let version = |text: &str| {
        format!(r#"<version id_norma="{id}" fecha_publicacion="20190308" fecha_vigencia="20190309">{text}</version>"#)
    };
    let body = format!(
        r#"<response><data><metadatos><identificador>{id}</identificador>
        <titulo>Ley 4/2019, de 7 de marzo, de faros.</titulo><fecha_vigencia>20190309</fecha_vigencia>
        <estatus_derogacion>N</estatus_derogacion></metadatos><texto>
        <bloque id="no" tipo="nota_inicial">{}</bloque>
        <bloque id="ti" tipo="encabezado" titulo="TÍTULO I">{}</bloque>
        <bloque id="a1" tipo="precepto" titulo="Artículo 1">{}</bloque>
        <bloque id="a2" tipo="precepto" titulo="Artículo 2">{}</bloque></texto></data></response>"#,
        version(&format!(r#"<p class="siempreSeVe">{note}</p>"#)),
        version(r#"<p class="titulo_num">TÍTULO I</p><p class="titulo_tit">De los faros</p>"#),
        version(r#"<p class="articulo">Artículo 1. Luz.</p><p class="parrafo">Los faros lucirán.</p>"#),
        version(r#"<p class="articulo">Artículo 2. Sirena.</p><p class="parrafo">(Derogado)</p>"#),
    );
    serve(boe, &format!("{SEARCH}/id/{id}"), ResponseTemplate::new(200).set_body_raw(body, "application/xml")).await;
}

async fn searches(boe: &MockServer) -> Vec<Value> {
    let requests = boe.received_requests().await.unwrap_or_default();
    let queries = requests.iter().flat_map(|request| request.url.query_pairs()).filter(|(name, _)| name == "query");
    queries.map(|(_, query)| serde_json::from_str(&query).unwrap_or_default()).collect()
}

fn ids(answer: &Value) -> Vec<Value> {
    rows(&answer["norms"]).iter().map(|row| row["id"].clone()).collect()
}

#[tokio::test]
async fn every_filter_reaches_the_service_and_is_checked_again() {
    let boe = searching(data([hit(1, "1450", GALICIA), hit(2, "1300", GALICIA), hit(3, "1300", STATE)])).await;
    let subjects = json!({"7": "Faros", "8": "Faros flotantes"});
    serve(&boe, "/datosabiertos/api/datos-auxiliares/materias", data(subjects)).await;
    let sandbox = sandbox(&boe);
    let arguments = json!({
        "query": "luz 4/2019", "in_text": true, "rank": "leyes", "scope": "galicia", "subject": "faro",
        "date_from": "1/2/2019", "in_force": true,
    });
    let answer = sandbox.start(Era::Handshake).await.answer("search_legislation", arguments).await;

    assert_eq!(ids(&answer), ["BOE-A-2019-2"]);
    let query = &searches(&boe).await[0]["query"];
    assert_eq!(
        query["query_string"]["query"],
        "(titulo:(luz AND 4\\/2019) OR texto:(luz AND 4\\/2019)) AND rango@codigo:1300 AND departamento@codigo:8090 \
         AND materia@codigo:7 AND vigencia_agotada:N"
    );
    assert_eq!(query["range"]["fecha_publicacion"], json!({"gte": "20190201", "lte": "20991231"}));
}

#[tokio::test]
async fn pages_go_past_the_first_batch_with_each_norm_once() {
    let boe = MockServer::builder().start().await;
    for (offset, serials) in [("0", 0..300), ("300", 300..420)] {
        let hits: Vec<_> = serials.map(|n| hit(n, if n % 3 == 0 { "1300" } else { "1350" }, STATE)).collect();
        Mock::given(query_param("offset", offset)).respond_with(data(hits)).mount(&boe).await;
    }
    let sandbox = sandbox(&boe);
    let mut session = sandbox.start(Era::Stateless).await;
    let (mut seen, mut cursor) = (Vec::new(), Value::Null);
    loop {
        let page = session.answer("search_legislation", json!({"query": "faros", "limit": 99, "cursor": cursor})).await;
        if seen.is_empty() {
            assert_mentions(page["summary"].clone(), &["at least 300"]);
            assert_eq!(ids(&page)[..2], ["BOE-A-2019-0", "BOE-A-2019-3"]);
        }
        seen.extend(ids(&page).iter().map(Value::to_string));
        cursor = page["next_cursor"].clone();
        if cursor.is_null() {
            break;
        }
    }
    assert_eq!((seen.len(), seen.iter().collect::<std::collections::HashSet<_>>().len()), (420, 420));
}

#[tokio::test]
async fn a_rejected_query_is_not_retried_and_another_500_is() {
    for (text, tries) in [("Server error - Code: 101", 1), ("Server error - Code: 109", 1), ("Server error", 4)] {
        let boe = searching(failure(500, text)).await;
        let sandbox = sandbox(&boe);
        sandbox.start(Era::Handshake).await.error("search_legislation", json!({"query": "faros"})).await;
        assert_eq!(searches(&boe).await.len(), tries, "{text}");
    }
}

#[tokio::test]
async fn nothing_found_is_an_answer_and_a_bad_filter_an_error() {
    let boe = searching(data("")).await;
    let sandbox = sandbox(&boe);
    let mut session = sandbox.start(Era::Handshake).await;
    let answer = session.answer("search_legislation", json!({"query": "faros"})).await;
    assert_eq!(answer["summary"], "Found no consolidated norm (\"faros\" in the title).");
    for (arguments, cause) in [
        (json!({}), "Give a `query`"),
        (json!({"query": "*:*"}), "no word"),
        (json!({"rank": "bando"}), "Ley Orgánica"),
        (json!({"scope": "Lisboa"}), "`scope`"),
        (json!({"date_from": "2020-01-02", "date_to": "2020-01-01"}), "is after"),
    ] {
        assert_mentions(session.error("search_legislation", arguments).await, &[cause]);
    }
}

#[tokio::test]
async fn a_citation_or_an_eli_is_matched_against_the_hits() {
    let boe = searching(data([hit(1, "1300", GALICIA), hit(2, "1300", STATE)])).await;
    serve_norm(&boe, "BOE-A-2019-1", "").await;
    serve_norm(&boe, "BOE-A-2019-2", "").await;
    let sandbox = sandbox(&boe);
    let mut session = sandbox.start(Era::Handshake).await;
    for (law, id) in [
        ("Ley 4/2019", "BOE-A-2019-2"),
        ("Ley 4/2019 de Galicia", "BOE-A-2019-1"),
        ("https://www.boe.es/eli/es-ga/l/2019/03/07/4/con", "BOE-A-2019-1"),
    ] {
        assert_eq!(session.answer("get_law", json!({"law": law})).await["law_id"], id, "{law}");
    }
    let error = session.error("get_law", json!({"law": "Ley de faros"})).await;
    assert_mentions(error, &["BOE-A-2019-2 (State)", "BOE-A-2019-1 (Galicia)"]);
}

#[tokio::test]
async fn a_well_known_law_needs_no_search_and_has_an_outline() {
    let boe = MockServer::builder().start().await;
    serve_norm(&boe, "BOE-A-1889-4763", "Incluye la corrección de errores.").await;
    let sandbox = sandbox(&boe);
    let mut session = sandbox.start(Era::Stateless).await;
    let answer = session.answer("get_law", json!({"law": "codigo civil"})).await;

    assert_eq!(answer["status"], "in_force");
    assert_eq!(answer["contents"], json!(["TÍTULO I. De los faros: arts. 1 to 2"]));
    assert_eq!(boe.received_requests().await.unwrap().len(), 1);
    let answer = session.answer("get_law", json!({"law": "CC", "show": "contents"})).await;
    assert_eq!(
        answer["contents"],
        json!(["TÍTULO I. De los faros", "Artículo 1. Luz", "Artículo 2. Sirena (repealed)"])
    );
}

#[tokio::test]
async fn an_opening_note_repeals_from_its_own_date() {
    let boe = MockServer::builder().start().await;
    let sandbox = sandbox(&boe);
    let mut session = sandbox.start(Era::Handshake).await;
    for (year, status, says) in [(2021, "repealed", "is repealed"), (2190, "in_force", "already published: repealed")] {
        let id = format!("BOE-A-2019-{year}");
        serve_norm(&boe, &id, &format!("Norma derogada, con efectos de 1 de mayo de {year}. Ref. BOE-A-2020-7")).await;
        let answer = session.answer("get_law", json!({"law": id})).await;
        assert_eq!(answer["status"], status);
        assert_mentions(answer["summary"].clone(), &[&format!("{says} from {year}-05-01 by BOE-A-2020-7")]);
    }
}

#[tokio::test]
async fn a_norm_with_no_consolidated_text_is_told_from_its_publication() {
    let boe = MockServer::builder().start().await;
    serve(&boe, &format!("{SEARCH}/id/BOE-A-2019-9"), failure(404, "No existe")).await;
    let document = "<documento><metadatos><identificador>BOE-A-2019-9</identificador>\
        <titulo>Ley 5/2019, que modifica la de faros.</titulo></metadatos><texto><p>Uno.</p></texto></documento>";
    serve(&boe, "/diario_boe/xml.php", ResponseTemplate::new(200).set_body_raw(document, "application/xml")).await;
    let sandbox = sandbox(&boe);
    let answer = sandbox.start(Era::Handshake).await.answer("get_law", json!({"law": "BOE-A-2019-9"})).await;

    assert_eq!(answer["status"], "not_consolidated");
    assert_mentions(answer, &["no consolidated text", "Ley 5/2019", "get_boe_document"]);
}

#[tokio::test]
async fn when_the_search_fails_well_known_candidates_are_listed_and_none_is_chosen() {
    let boe = searching(failure(400, "Search error")).await;
    let sandbox = sandbox(&boe);
    let mut session = sandbox.start(Era::Handshake).await;
    for law in ["RDL 2/2015", "Estatuto"] {
        assert_mentions(session.error("get_law", json!({"law": law})).await, &["search failed", "BOE-A-2015-11430"]);
    }
}
