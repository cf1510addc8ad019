//! Users' questions, each answered by one call.

use std::collections::BTreeSet;

use mcp_common::testing::{Replay, Sandbox, recordings};
use serde_json::{Value, json};
use wiremock::matchers::path_regex;
use wiremock::{Mock, MockServer, ResponseTemplate};

const QUESTIONS: &str = include_str!("../questions.toml");

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn every_question_is_answered() {
    let replay = Replay::start("replay", &["boe", "catastro", "cnae", "ine"], &[]).await;
    let assembled = assembled().await;
    let file: toml::Table = QUESTIONS.parse().unwrap();
    let questions = file["question"].as_array().unwrap();
    let worlds: BTreeSet<&str> = questions.iter().map(|question| question["world"].as_str().unwrap()).collect();
    for world in worlds {
        let url = match world {
            "recorded" => replay.url.clone(),
            "assembled" => assembled.uri(),
            other => panic!("no world is called {other}"),
        };
        let sections =
            ["boe", "catastro", "cnae", "ine"].map(|name| format!("[{name}]\nurl = '{url}'\nrate_limit = []"));
        Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain"))
            .config(sections.join("\n"))
            .check_questions(QUESTIONS, world)
            .await;
    }
}

/// Replies that were never recorded whole, put together from the parts that were.
async fn assembled() -> MockServer {
    let id_alone = |id: &str| format!("<metadatos><identificador>{id}</identificador></metadatos>");
    let from_json = |name: &str| {
        let reply: Value = serde_json::from_str(&read(&format!("boe/norms/BOE-A-1992-26318/{name}.json"))).unwrap();
        as_xml(name, &reply["data"])
    };
    let norm = |id: &str, head: String, block: &str| {
        let reply = read(&format!("boe/norms/{id}/bloque-{block}.xml"));
        let block = reply.split_once("<data>").unwrap().1.split_once("</data>").unwrap().0;
        (format!("/id/{id}$"), format!("<response><data>{head}<texto>{block}</texto></data></response>"))
    };
    // No reply of the IRAV is recorded: this is its published figure, in the shape of the CPI's.
    let point = json!({"Fecha": "2026-03-01T00:00:00.000+01:00", "T3_TipoDato": "Definitivo", "T3_Periodo": "M03", "Valor": 2.47});
    let irav = json!({"COD": "IRAV1", "Nombre": "Variación anual. ", "T3_Escala": " ", "Data": [point]});

    let server = MockServer::builder().start().await;
    for (path, body) in [
        norm("BOE-A-1978-31229", id_alone("BOE-A-1978-31229"), "a135"),
        norm("BOE-A-1992-28740", id_alone("BOE-A-1992-28740"), "a90"),
        norm("BOE-A-1992-26318", from_json("metadatos") + &from_json("analisis"), "no"),
        ("/DATOS_SERIE/IPC290751$".to_owned(), read("ine/serie-IPC290751-24-months.json")),
        ("/DATOS_SERIE/IRAV1$".to_owned(), irav.to_string()),
    ] {
        Mock::given(path_regex(path))
            .respond_with(ResponseTemplate::new(200).set_body_string(body))
            .mount(&server)
            .await;
    }
    server
}

fn read(file: &str) -> String {
    std::fs::read_to_string(recordings().join(file)).unwrap()
}

/// The BOE's JSON as the XML that it sends for the same data.
fn as_xml(name: &str, value: &Value) -> String {
    let inside = match value {
        Value::Array(items) => return items.iter().map(|item| as_xml(name, item)).collect(),
        Value::Object(fields) if fields.contains_key("codigo") => {
            return format!("<{name} codigo={}>{}</{name}>", value["codigo"], character_data(&value["texto"]));
        }
        Value::Object(fields) => fields.iter().map(|(name, value)| as_xml(name, value)).collect(),
        text => character_data(text),
    };
    format!("<{name}>{inside}</{name}>")
}

fn character_data(text: &Value) -> String {
    format!("<![CDATA[{}]]>", text.as_str().unwrap())
}
