use std::time::{Duration, Instant};

use mcp_common::testing::{Era, Session, assert_mentions, chars, rows};
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::mock_gazette::{MockBoe, item, weekend};

fn ids(answer: &Value) -> Vec<Value> {
    answer.get("items").map(rows).into_iter().flatten().map(|row| row["id"].clone()).collect()
}

async fn over_the_weekend(session: &mut Session, mut arguments: Value) -> Value {
    arguments["date_from"] = "1/3/2024".into();
    arguments["date_to"] = "3 de marzo de 2024".into();
    session.answer("search_boe", arguments).await
}

#[tokio::test]
async fn an_overview_counts_every_issue_and_lists_the_general_provisions() {
    let boe = weekend().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Handshake).await;
    let answer = session.answer("search_boe", json!({"date_from": "2024-03-01"})).await;

    assert_eq!(
        answer["summary"],
        "There are 4 items in 2 issues (nos. 54 and 55) of the BOE on 2024-03-01. \
         This lists the 3 general provisions of section 1."
    );
    assert_eq!(ids(&answer), ["A-3", "A-1", "A-2"]);
    let counts: Vec<_> = rows(&answer["sections"]).iter().map(|r| r["item_count"].clone()).collect();
    assert_eq!(counts, [3, 1]);
    assert_eq!(answer["sources"][0]["name"], "Agencia Estatal Boletín Oficial del Estado");
}

#[tokio::test]
async fn a_range_is_searched_day_by_day_with_progress() {
    let boe = weekend().await;
    let sandbox = boe.sandbox();
    for era in Era::BOTH {
        let mut session = sandbox.start(era).await;
        let answer = over_the_weekend(&mut session, json!({"query": "AYUDA"})).await;

        assert_eq!(ids(&answer), ["A-5", "A-3", "A-2"]);
        assert_mentions(answer["notes"].clone(), &["No BOE was published on Sunday 2024-03-03."]);
        let progress = session.notifications.iter().map(|note| &note["params"]);
        let progress = progress.map(|at| (at["progress"].as_f64(), at["total"].as_f64()));
        assert!(progress.eq([1.0, 2.0, 3.0].map(|done| (Some(done), Some(3.0)))));
    }
    assert_eq!(boe.requests().await, 3, "the second process reads the disk cache");
}

#[tokio::test]
async fn filters_combine() {
    let boe = weekend().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, expected) in [
        (json!({"query": "iva"}), &["A-1"][..]),
        (json!({"query": "\"ayudas urgentes\" OR plaza"}), &["A-3", "A-4"]),
        (json!({"section": "II.B"}), &["A-4"]),
        (json!({"section": 1, "department": "hacienda", "query": "ayudas"}), &["A-5", "A-2"]),
        (json!({"department": 7723}), &["A-3"]),
        (json!({"heading": "impuesto", "gazette": "BOE"}), &["A-1", "A-2"]),
    ] {
        let answer = over_the_weekend(&mut session, arguments.clone()).await;
        assert_eq!(ids(&answer), expected, "{arguments}");
        assert_eq!(answer["match_count"], expected.len());
    }
}

#[tokio::test]
async fn a_query_finds_items_by_their_section_or_heading() {
    let boe = weekend().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (query, expected, said) in [
        ("oposiciones", &["A-4"][..], "1 under section=2B (Oposiciones y concursos)"),
        ("oposición plaza", &["A-4"], "No title matches alone"),
        ("impuestos -alquiler", &["A-1"], "1 under heading="),
        (
            "impuestos OR plaza",
            &["A-4", "A-1", "A-2"],
            "the 1 found by title. The rest come from a section or heading, with 2 under",
        ),
        ("plaza -concursos", &["A-4"], "1 item (A-4) matches"),
        ("oposiciones pesca", &[], "No item matches"),
        ("II", &[], "No item matches"),
    ] {
        let answer = over_the_weekend(&mut session, json!({"query": query})).await;
        assert_eq!(ids(&answer), expected, "{query}");
        assert_mentions(answer["summary"].clone(), &[said]);
    }
}

#[tokio::test]
async fn an_empty_search_says_where_else_to_look() {
    let boe = weekend().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, hint) in [
        (json!({"query": "hacienda"}), "3 under department="),
        (json!({"query": "ayudas vivienda"}), "ayudas in 3 titles and vivienda in 0 titles"),
        (json!({"department": "Acienda"}), "Those with items: MINISTERIO DE HACIENDA;"),
        (json!({"department": "Jefatura del Reino"}), "Those with items: JEFATURA DEL ESTADO;"),
        (json!({"section": "5A"}), "Nothing is filed under that `section`"),
    ] {
        let answer = over_the_weekend(&mut session, arguments).await;
        assert_mentions(answer, &["No item matches", "among the 5 items in 3 issues", hint]);
    }
}

#[tokio::test]
async fn a_day_that_fails_is_named_and_never_taken_for_a_day_off() {
    for (reply, cause) in [
        (ResponseTemplate::new(500), "HTTP 500"),
        (ResponseTemplate::new(404).set_body_string("<html>Not Found</html>"), "not from its API"),
        (ResponseTemplate::new(200).set_body_string("<html>En obras</html>"), "web page"),
        (ResponseTemplate::new(200).set_body_json(json!({"data": ""})), "no summary"),
    ] {
        let boe = weekend().await;
        boe.reply("boe/sumario/20240303", reply).await;
        let sandbox = boe.sandbox();
        let mut session = sandbox.start(Era::Handshake).await;

        let answer = over_the_weekend(&mut session, json!({"query": "pesca"})).await;
        let lost = "the BOE of 2024-03-03 could not be fetched";
        assert_mentions(answer["summary"].clone(), &["Incomplete", lost, "A-5"]);
        assert_mentions(answer["notes"].clone(), &[cause]);
        assert_eq!(answer["days_not_fetched"], json!(["2024-03-03"]));

        let range = json!({"date_from": "2024-03-03", "date_to": "2024-03-04"});
        let error = session.error("search_boe", range).await;
        assert_mentions(error, &[lost, cause, "No BOE was published on Monday 2024-03-04"]);
    }
}

#[tokio::test]
async fn a_service_that_is_down_is_not_retried_for_every_day() {
    let boe = MockBoe::start().await;
    for day in 1..=31 {
        boe.reply(&format!("boe/sumario/202403{day:02}"), ResponseTemplate::new(503)).await;
    }
    let sandbox = boe.sandbox();
    let month = json!({"date_from": "2024-03-01", "date_to": "2024-03-31"});
    let error = sandbox.start(Era::Handshake).await.error("search_boe", month).await;

    assert_mentions(error, &["HTTP 503", "2024-03-01", "2024-03-17", "2024-03-31"]);
    assert!((31..=41).contains(&boe.requests().await));
}

#[tokio::test]
async fn with_no_date_it_asks_for_today_whose_gazette_may_yet_come_out() {
    let boe = MockBoe::start().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for _ in 0..2 {
        let answer = session.answer("search_boe", json!({})).await;
        assert_mentions(answer["summary"].clone(), &["No BOE has been published so far today"]);
    }
    assert_eq!(boe.requests().await, 2);
}

#[tokio::test]
async fn the_borme_says_which_companies_it_could_not_search() {
    let boe = MockBoe::start().await;
    let merger = json!({"nombre": "FUSIONES", "item": item("C-1", "QUESOS LUNA, S.L.")});
    let sections = json!([
        {"codigo": "A", "nombre": "SECCIÓN PRIMERA", "item": item("A-28", "MADRID")},
        {"codigo": "C", "nombre": "SECCIÓN SEGUNDA", "apartado": merger},
    ]);
    boe.publish("borme/sumario/20240301", json!({"numero": "44", "seccion": sections})).await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Handshake).await;

    for (query, found) in [("Quesos Luna SL", &["C-1"][..]), ("Quesos Sol", &[])] {
        let answer = over_the_weekend(&mut session, json!({"gazette": "borme", "query": query})).await;
        assert_eq!(ids(&answer), found);
        assert_mentions(answer["summary"].clone(), &["the companies in them were not searched"]);
    }
}

#[tokio::test]
async fn pages_neither_skip_nor_repeat() {
    let boe = MockBoe::start().await;
    let expected: Vec<_> = (0..90).map(|number| format!("B-{number}")).collect();
    let notices: Vec<_> = expected.iter().map(|id| item(id, &"Anuncio largo. ".repeat(9))).collect();
    let section = json!({"codigo": "5B", "departamento": {"nombre": "OTROS", "item": notices}});
    boe.publish("boe/sumario/20240301", json!({"numero": "54", "seccion": section})).await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Stateless).await;

    let (mut seen, mut cursor) = (Vec::new(), json!(""));
    while !cursor.is_null() {
        let page = over_the_weekend(&mut session, json!({"query": "anuncio", "cursor": cursor})).await;
        assert!(chars(&page) < 3000);
        seen.extend(ids(&page));
        cursor = page["next_cursor"].clone();
    }
    assert_eq!(seen, expected);
}

#[tokio::test]
async fn bad_arguments_are_refused_before_any_request() {
    let boe = MockBoe::start().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Handshake).await;
    for (arguments, said) in [
        (json!({"date_from": "02/15/2019"}), ["`date_from`", "the day comes first"]),
        (json!({"date_from": "2024-01-01", "date_to": "2024-02-01"}), ["32 days", "at most 31"]),
        (json!({"date_to": "2999-01-01"}), ["2999-01-01", "in the future"]),
        (json!({"query": "\"bono joven"}), ["`query`", "quotation"]),
        (json!({"query": "a".repeat(1001)}), ["`query`", "1000"]),
        (json!({"section": "C", "gazette": "bocm"}), ["`gazette`", "boe, borme"]),
        (json!({"section": "5A", "gazette": "borme"}), ["`section`", "C (legal notices)"]),
        (json!({"department": "Madrid", "gazette": "borme"}), ["`department`", "`heading`"]),
    ] {
        assert_mentions(session.error("search_boe", arguments).await, &said);
    }
    assert_eq!(boe.requests().await, 0);
}

#[tokio::test]
async fn the_default_limit_is_two_requests_a_second() {
    let boe = MockBoe::start().await;
    let sandbox = crate::sandbox().config(format!("[boe]\nurl = \"{}\"", boe.0.uri()));
    let mut session = sandbox.start(Era::Handshake).await;
    let started = Instant::now();
    over_the_weekend(&mut session, json!({})).await;
    assert!(started.elapsed() >= Duration::from_secs(1));
}

#[tokio::test]
async fn doctor_passes_only_on_a_summary_that_it_could_read() {
    let boe = MockBoe::start().await;
    let sandbox = boe
        .sandbox()
        .env("MCP_SERVERS_SERVER_DISABLED_TOOLSETS", "spain.catastro,spain.cnae,spain.ine,spain.identifiers");
    assert!(!sandbox.run(&["doctor"]).await.status.success());

    let section = json!({"codigo": "1", "departamento": {"item": item("A-1", "Ley.")}});
    boe.publish("boe/sumario/20200314", json!({"numero": "66", "seccion": section})).await;
    let output = sandbox.run(&["doctor"]).await;
    assert!(output.status.success());
    assert_mentions(String::from_utf8_lossy(&output.stdout), &["2020-03-14 has 1 item"]);
}
