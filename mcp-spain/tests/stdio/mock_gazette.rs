//! A mock of the BOE's daily summaries, with invented items in the real shape.

use mcp_common::testing::Sandbox;
use serde_json::{Value, json};
use wiremock::matchers::{header, path, path_regex};
use wiremock::{Mock, MockServer, ResponseTemplate};

pub(crate) struct MockBoe(pub(crate) MockServer);

impl MockBoe {
    /// Every day has no gazette until it is given one.
    pub(crate) async fn start() -> Self {
        let server = MockServer::builder().start().await;
        let absent = "<response><status><code>404</code><text>No</text></status><data/></response>";
        Mock::given(path_regex("^/datosabiertos/api/"))
            .respond_with(ResponseTemplate::new(404).set_body_raw(absent, "application/xml"))
            .with_priority(9)
            .mount(&server)
            .await;
        Self(server)
    }

    /// `day` is such as "boe/sumario/20240301".
    pub(crate) async fn reply(&self, day: &str, reply: ResponseTemplate) {
        Mock::given(path(format!("/datosabiertos/api/{day}")))
            .and(header("accept", "application/json"))
            .respond_with(reply)
            .mount(&self.0)
            .await;
    }

    pub(crate) async fn publish(&self, day: &str, issues: Value) {
        let body = json!({"status": {"code": "200"}, "data": {"sumario": {"diario": issues}}});
        self.reply(day, ResponseTemplate::new(200).set_body_json(body)).await;
    }

    pub(crate) fn sandbox(&self) -> Sandbox {
        crate::sandbox().config(format!("[boe]\nurl = \"{}\"\nrate_limit = []", self.0.uri()))
    }

    pub(crate) async fn requests(&self) -> usize {
        self.0.received_requests().await.map_or(0, |requests| requests.len())
    }
}

pub(crate) fn item(id: &str, title: &str) -> Value {
    json!({"identificador": id, "titulo": title})
}

/// Friday 1 March 2024 has two issues, Saturday has one, and Sunday none.
pub(crate) async fn weekend() -> MockBoe {
    let general =
        |department: Value| json!({"codigo": "1", "nombre": "I. Disposiciones generales", "departamento": department});
    let under = |code: &str, name: &str, heading: &str, items: Value| json!({"codigo": code, "nombre": name, "epigrafe": [{"nombre": heading, "item": items}]});
    let treasury = |heading, items| under("5140", "MINISTERIO DE HACIENDA", heading, items);
    let urgent = item("A-3", "Real Decreto-ley 9/2024, de ayudas urgentes por la sequía.");
    let taxes = json!([
        item("A-1", "Orden por la que se aprueba el modelo del IVA."),
        item("A-2", "Orden de gestión administrativa de la ayuda al alquiler."),
    ]);
    let exam = item("A-4", "Resolución referente a la convocatoria de una plaza.");
    let exams = json!({
        "codigo": "2B", "nombre": "II. Autoridades y personal. - B. Oposiciones y concursos",
        "departamento": [under("9525", "ADMINISTRACIÓN LOCAL", "Personal", exam)],
    });
    let saturday = item("A-5", "Orden de ayudas a la pesca.");

    let boe = MockBoe::start().await;
    let friday = json!([
        {"numero": "55", "seccion": general(under("7723", "JEFATURA DEL ESTADO", "Sequía", urgent))},
        {"numero": "54", "seccion": [general(treasury("Impuestos", taxes)), exams]},
    ]);
    boe.publish("boe/sumario/20240301", friday).await;
    let saturday = json!({"numero": "56", "seccion": general(treasury("Pesca", saturday))});
    boe.publish("boe/sumario/20240302", saturday).await;
    boe
}
