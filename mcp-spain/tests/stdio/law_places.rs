//! The place, the law and the notes that a question means.

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::path_regex;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::articles::{LAW, block, law_with, original, sandbox, version};
use crate::law_force::{call, invented_norms};

fn column(table: &Value, name: &str) -> Vec<Value> {
    if table.is_null() { Vec::new() } else { rows(table).iter().map(|row| row[name].clone()).collect() }
}

#[tokio::test]
async fn an_exact_title_beats_a_near_one() {
    let boe = invented_norms().await;
    let sandbox = sandbox(&boe);
    let mut session = sandbox.start(Era::Stateless).await;
    let question = |article| json!({"law": "BOE-A-2015-90007", "article": article});
    for (article, text) in [
        ("Regla 2", "Los libros"),
        ("regla segunda", "Los libros"),
        ("Primera", "El ministro"),
        ("1ª", "El ministro"),
        ("2", "La tasa"),
        ("primero", "Esta norma"),
        ("anexo", "Tarifa general"),
        ("anexo I", "Tarifa especial"),
    ] {
        assert_mentions(session.answer("get_article", question(article)).await["text"].clone(), &[text]);
    }
    for article in ["Regla 3", "segunda", "apartado 2", "norma 2"] {
        assert_mentions(session.error("get_article", question(article)).await, &["has no"]);
    }
}

#[tokio::test]
async fn rules_and_the_items_of_a_resolution_have_sections() {
    let boe = law_with(&[
        block("a3", "Artículo 3", &[original("1. No.\n2. Tampoco.")]),
        block("te", "Tercero", &[original("1. Uno.\n2. Del apartado.")]),
        block("r3", "Regla 3", &[original("1. Uno.\n2. De la regla.")]),
    ])
    .await;
    for (spellings, text) in [
        ("Regla 3.2|regla 3, apartado 2|apartado 2 de la regla 3", "2. De la regla."),
        ("Tercero.2|apartado tercero.2|punto 2 del apartado tercero", "2. Del apartado."),
        ("art. 3.2|Artículo 3.2", "2. Tampoco."),
    ] {
        for article in spellings.split('|') {
            let answer = call(&boe, "get_article", json!({"law": LAW, "article": article})).await;
            assert_eq!(answer["text"], json!([text]), "{article}");
        }
    }
}

#[tokio::test]
async fn annexes_compare_word_by_word() {
    let question = json!({"law": "BOE-A-2015-90006", "article": "anexo", "date_from": "2019-01-01"});
    let answer = call(&invented_norms().await, "compare_article", question).await;
    assert_mentions(answer["summary"].clone(), &["\"10 euros\" became \"14 euros\""]);

    let amended = |old, new| [original(old), version("BOE-A-2005-2", "20050101", "20050102", new)];
    let boe = law_with(&[
        block("an", "ANEXO", &amended("Tarifa de 3 puestos.", "Tarifa de 4 puestos.")),
        block("pr", "Primero", &amended("Un puesto paga 10 euros.", "Un puesto paga 14 euros.")),
    ])
    .await;
    let answer = call(&boe, "compare_article", json!({"law": LAW, "article": "anexo"})).await;
    assert_eq!(column(&answer["changes"], "section"), ["ANEXO", "Primero"]);
    assert_mentions(answer["changes"].clone(), &["[-10 euros-]{+14 euros+}"]);
}

#[tokio::test]
async fn the_provisions_in_force_that_cite_an_article_are_named() {
    let question = json!({"law": "BOE-A-2015-90008", "article": "2", "date": "2026-06-01"});
    let answer = call(&invented_norms().await, "get_article", question).await;
    assert_mentions(answer["summary"].clone(), &["Disposición transitoria única"]);
    assert_eq!(column(&answer["see_also"], "heading"), ["Tasa en 2026"]);

    let provision = |title: &str, text| block(title, &format!("Disposición adicional {title}"), &[original(text)]);
    let repealed = [original("Véase el artículo 2."), version("BOE-A-2005-2", "20050101", "20050102", "(Derogada)")];
    let boe = law_with(&[
        block("a2", "Artículo 2", &[original("1. Luz.\n2. Más.")]),
        provision("primera", "No rigen los artículos 1 a 3 de esta Ley."),
        provision("segunda", "No rige el apartado 2 del artículo segundo."),
        provision("tercera", "No rigen el artículo 2 y el artículo 5 de la Ley 9/1990."),
        provision("cuarta", "No rigen los artículos 2 bis, 12 y 20.2."),
        block("da5", "Disposición adicional quinta", &repealed),
    ])
    .await;
    let both = ["Disposición adicional primera", "Disposición adicional segunda"];
    for (article, citing) in [("2", &both[..]), ("2.2", &both), ("2.1", &both[..1])] {
        let answer = call(&boe, "get_article", json!({"law": LAW, "article": article})).await;
        assert_eq!(column(&answer["see_also"], "article"), citing, "{article}");
    }
}

async fn serve_statute(boe: &MockServer, id: &str, start: &str, days: u8) {
    let article = block("a56", "Artículo 56", &[version(id, start, start, &format!("1. Son {days} días por año."))]);
    let norm = format!(
        "<response><data><metadatos><identificador>{id}</identificador><fecha_vigencia>{start}</fecha_vigencia>\
         </metadatos><texto>{article}</texto></data></response>"
    );
    let reply = ResponseTemplate::new(200).set_body_string(norm);
    Mock::given(path_regex(format!("{id}$"))).respond_with(reply).mount(boe).await;
}

#[tokio::test]
async fn a_usual_name_on_an_earlier_day_means_the_predecessor() {
    let boe = MockServer::builder().start().await;
    let question = |law, date| json!({"law": law, "article": "56.1", "date": date});
    serve_statute(&boe, "BOE-A-2015-11430", "20151113", 33).await;
    let without = call(&boe, "get_article", question("ET", "2011-06-01")).await;
    assert_eq!(without["in_force"], false);
    assert_mentions(without["summary"].clone(), &["ask for law=", "de 1995"]);

    serve_statute(&boe, "BOE-A-1995-7730", "19950501", 45).await;
    for date in ["2011-06-01", "2015-11-12"] {
        let answer = call(&boe, "get_article", question("Estatuto de los Trabajadores", date)).await;
        assert_eq!([&answer["law_id"], &answer["text"][0]], ["BOE-A-1995-7730", "1. Son 45 días por año."]);
        assert_mentions(answer["summary"].clone(), &["its predecessor"]);
    }
    for (law, date) in [("ET", "2015-11-13"), ("BOE-A-2015-11430", "2011-06-01"), ("RDLeg 2/2015", "2011-06-01")] {
        assert_eq!(call(&boe, "get_article", question(law, date)).await["law_id"], "BOE-A-2015-11430", "{law}");
    }
    let split = call(&boe, "get_article", question("ET", "2015")).await;
    assert_mentions(
        split["summary"].clone(),
        &["to 2015-11-12 under Estatuto de los Trabajadores de 1995", "from 2015-11-13"],
    );
    let found = call(&boe, "find_in_law", json!({"law": "ET", "query": "días", "date": "2011-06-01"})).await;
    assert_mentions(found, &["its predecessor", "45 días"]);
    let compared =
        call(&boe, "compare_article", json!({"law": "ET", "article": "56", "date_from": "2011-06-01"})).await;
    assert_mentions(compared["summary"].clone(), &["between 2015-11-12", "is not compared"]);
}

#[tokio::test]
async fn a_note_is_shown_only_on_its_section_and_only_while_it_matters() {
    let warning = |text| format!("<blockquote class='soloTexto'><p>Téngase en cuenta que {text}</p></blockquote>");
    let body = format!(
        "1. Luces:\na) roja\nb) verde\n2. Boyas:\na) azul\nb) negra\n{}\n3. Sirenas.\n{}\n4. Faros.\n{}",
        warning("esta letra b) solo rige en Ceuta."),
        warning("este apartado se suspende durante el año 2003."),
        warning("el apartado 4 entra en vigor el 1 de enero de 2004."),
    );
    let boe = law_with(&[block("a1", "Artículo 1", &[original(&body)])]).await;
    let sandbox = sandbox(&boe);
    let mut session = sandbox.start(Era::Stateless).await;
    for (article, date, about) in [
        ("1.1", "2003-06-01", ""),
        ("1.1.b", "2003-06-01", ""),
        ("1.2.a", "2003-06-01", ""),
        ("1.2.b", "2003-06-01", "warning"),
        ("1.3", "2003-06-01", "warning"),
        ("1.3", "2004-01-01", ""),
        ("1.4", "2003-06-01", "delay"),
        ("1.4", "2004-01-01", ""),
        ("1", "2004-01-01", "warning"),
    ] {
        let answer = session.answer("get_article", json!({"law": LAW, "article": article, "date": date})).await;
        let expected = Vec::from_iter(Some(about).filter(|about| !about.is_empty()));
        assert_eq!(column(&answer["editorial_notes"], "about"), expected, "{article} {date}");
        assert_eq!(answer["summary"].to_string().contains("qualifies"), about == "warning", "{article} {date}");
        assert_eq!(answer.get("in_force").is_none(), about == "delay", "{article} {date}");
    }
}
