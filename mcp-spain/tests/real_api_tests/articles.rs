use std::time::Duration;

use mcp_common::testing::{Era, Sandbox, assert_mentions};
use serde_json::json;
use wiremock::matchers::{any, path};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::{ask, live};

const LAU: &str = "/datosabiertos/api/legislacion-consolidada/id/BOE-A-1994-26003";

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn consolidated_norm() {
    let answer = ask("get_article", json!({"law": "LAU", "article": "9.1", "date": "2019-02-15"})).await;
    assert_mentions(answer["text"].clone(), &["inferior a tres años"]);
}

#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn index() {
    let sandbox = live();
    let mut session = sandbox.start(Era::Handshake).await;
    let offered = session.complete("boe://{law}/{article}", "article", "9", json!({"law": "LAU"})).await;
    assert!(offered.contains(&"9".to_owned()), "{offered:?}");
}

/// The parts are read only when the whole norm fails, so a mock that fails everything else serves their live replies.
#[tokio::test]
#[ignore = "calls www.boe.es"]
async fn the_parts_of_a_norm() {
    let client = mcp_common::net::client_builder(Some(&mcp_common::net::Trust::default()), true).unwrap();
    let client = client.user_agent(env!("CARGO_PKG_NAME")).build().unwrap();
    for parts in [
        &["metadatos", "analisis", "texto"][..],
        &["metadatos", "texto/indice", "texto/bloque/preambulo", "texto/bloque/a9"],
    ] {
        let boe = MockServer::builder().start().await;
        for part in parts {
            tokio::time::sleep(Duration::from_secs(1)).await;
            let request = client.get(format!("https://www.boe.es{LAU}/{part}")).header("Accept", "application/xml");
            let body = request.send().await.unwrap().error_for_status().unwrap().bytes().await.unwrap();
            let reply = ResponseTemplate::new(200).set_body_raw(body, "application/xml");
            Mock::given(path(format!("{LAU}/{part}"))).respond_with(reply).mount(&boe).await;
        }
        Mock::given(any()).respond_with(ResponseTemplate::new(500)).mount(&boe).await;

        let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).config(format!("[boe]\nurl = '{}'", boe.uri()));
        let question = json!({"law": "LAU", "article": "9.1", "date": "2019-02-15"});
        let answer = sandbox.start(Era::Handshake).await.answer("get_article", question).await;
        assert_mentions(answer["text"].clone(), &["inferior a tres años"]);
    }
}
