//! `get_boe_document`, against invented documents in the real shape.

use mcp_common::testing::{Era, assert_mentions, chars, rows};
use serde_json::json;
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, ResponseTemplate};

use crate::mock_gazette::MockBoe;

pub(crate) const NOT_FOUND: &str = "<error><descripcion>No se encontr&#xF3; nada.</descripcion></error>";

pub(crate) async fn serve(boe: &MockBoe, id: &str, body: impl Into<Vec<u8>>) {
    let folder = if id.starts_with("BORME") { "diario_borme" } else { "diario_boe" };
    Mock::given(path(format!("/{folder}/xml.php")))
        .and(query_param("id", id))
        .respond_with(ResponseTemplate::new(200).set_body_raw(body, "application/xml"))
        .mount(&boe.0)
        .await;
}

pub(crate) fn document(id: &str, metadata: &str, text: &str) -> String {
    format!(
        "<documento fecha_actualizacion='20240305101500'><metadatos><identificador>{id}</identificador>\
         <titulo>Título.</titulo><fecha_publicacion>20240301</fecha_publicacion>\
         <url_pdf>/pdfs/{id}.pdf</url_pdf>{metadata}</metadatos><texto>{text}</texto></documento>"
    )
}

pub(crate) fn province_list(id: &str, entries: &[(&str, &str)]) -> String {
    let entry = |(number, (company, acts))| {
        format!("<p class='articulo'>{number} - {company}.</p><p class='parrafo'>{acts}</p>")
    };
    document(id, "", &(100..).zip(entries.iter().copied()).map(entry).collect::<Vec<String>>().concat())
}

#[tokio::test]
async fn a_link_is_parsed_and_the_document_is_fetched_once() {
    let boe = MockBoe::start().await;
    let repealed = "<estatus_derogacion>S</estatus_derogacion><fecha_derogacion>20250101</fecha_derogacion>";
    let text = "<p class='articulo'>Artículo 1.</p><blockquote class='sangrado'><p>«Nuevo.»</p></blockquote>";
    serve(&boe, "BOE-A-2024-7", document("BOE-A-2024-7", repealed, text)).await;
    let sandbox = boe.sandbox();

    for (era, id) in Era::BOTH.into_iter().zip(["boe-a-2024-7", "https://www.boe.es/buscar/doc.php?id=BOE-A-2024-7"]) {
        let answer = sandbox.start(era).await.answer("get_boe_document", json!({"id": id})).await;
        assert_eq!(answer["text"], json!(["### Artículo 1.", "> «Nuevo.»"]));
        assert_eq!(answer["pdf"], "https://www.boe.es/pdfs/BOE-A-2024-7.pdf");
        assert_eq!(answer["updated"], "2024-03-05");
        assert_mentions(answer["summary"].clone(), &["as published on 2024-03-01", "repealed on 2025-01-01"]);
    }
    let elsewhere = json!({"id": format!("{}/diario_boe/xml.php?id=BOE-A-2024-8", boe.0.uri())});
    assert_mentions(
        sandbox.start(Era::Handshake).await.error("get_boe_document", elsewhere).await,
        &["only links to boe.es"],
    );
    assert_eq!(boe.requests().await, 1);
}

#[tokio::test]
async fn an_eli_link_gives_its_document_and_half_an_id_is_refused() {
    let boe = MockBoe::start().await;
    serve(&boe, "BOE-A-2015-10565", document("BOE-A-2015-10565", "", "<p>Uno.</p>")).await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Handshake).await;

    let eli = json!({"id": "https://www.boe.es/eli/es/l/2015/10/01/39"});
    assert_eq!(session.answer("get_boe_document", eli).await["id"], "BOE-A-2015-10565");
    for (id, said) in [("BORME-A-2024-44", "not a whole id"), ("DOGC-f-2017-90436", "other gazettes")] {
        assert_mentions(session.error("get_boe_document", json!({"id": id})).await, &[said]);
    }
}

#[tokio::test]
async fn an_error_sent_as_a_success_is_never_cached() {
    let boe = MockBoe::start().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let id = "BOE-B-2024-7";
    for (body, said) in [
        (NOT_FOUND.to_owned(), "has no document BOE-B-2024-7"),
        ("<error><descripcion>Saturado</descripcion></error>".to_owned(), "Saturado"),
        ("<!DOCTYPE html><html/>".to_owned(), "web page"),
        (document("BOE-B-2024-8", "", ""), "not the document"),
        (document(id, "", &("<p>".repeat(50_000) + &"</p>".repeat(50_000))), "100 deep"),
    ] {
        serve(&boe, id, body).await;
        assert_mentions(session.error("get_boe_document", json!({"id": id})).await, &[said]);
        boe.0.reset().await;
    }
    serve(&boe, id, document(id, "", "")).await;
    assert_mentions(session.answer("get_boe_document", json!({"id": id})).await, &["no text for it: read the PDF"]);
}

#[tokio::test]
async fn an_old_notice_is_read_in_its_own_encoding() {
    let boe = MockBoe::start().await;
    let id = "BORME-C-2012-7";
    let xml = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{}", document(id, "", "<p>Compañía</p>"));
    serve(&boe, id, xml.chars().map(|c| u8::try_from(c).unwrap()).collect::<Vec<_>>()).await;
    let sandbox = boe.sandbox();
    let answer = sandbox.start(Era::Handshake).await.answer("get_boe_document", json!({"id": id})).await;
    assert_eq!(answer["text"], json!(["Compañía"]));
}

#[tokio::test]
async fn a_table_longer_than_a_page_loses_no_row() {
    let boe = MockBoe::start().await;
    let cells: Vec<_> = (0..3000).map(|row| format!("<tr><td>Plaza {row}</td></tr>")).collect();
    let table = format!("<table><tr><th>Puesto</th></tr>{}</table>", cells.concat());
    serve(&boe, "BOE-A-2024-7", document("BOE-A-2024-7", "", &table)).await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Stateless).await;

    let (mut seen, mut cursor) = (Vec::new(), json!(""));
    while !cursor.is_null() {
        let page = session.answer("get_boe_document", json!({"id": "BOE-A-2024-7", "cursor": cursor})).await;
        assert!(chars(&page) <= 16_000);
        for piece in page["text"].as_array().unwrap() {
            seen.extend(
                piece.as_str().unwrap().strip_prefix("| Puesto |\n|---|\n").unwrap().lines().map(str::to_owned),
            );
        }
        cursor = page["next_cursor"].clone();
    }
    assert!(seen.into_iter().eq((0..3000).map(|row| format!("| Plaza {row} |"))));
}

#[tokio::test]
async fn a_provinces_list_is_split_by_company() {
    let boe = MockBoe::start().await;
    let id = "BORME-A-2024-44-08";
    serve(&boe, id, province_list(id, &[("LUNA SL", "Constitución."), ("SOL SA", "Extinción.")])).await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Handshake).await;

    assert_eq!(rows(&session.answer("get_boe_document", json!({"id": id})).await["entries"]).len(), 2);
    let one = session.answer("get_boe_document", json!({"id": id, "company": "Sol, S.A."})).await;
    assert_eq!(one["entries"]["rows"], json!([[101, "SOL SA", "Extinción."]]));
}
