//! The Banco de España's rates in `get_statistic`, on invented figures.
#![cfg(test)]

use mcp_common::testing::{Era, Sandbox, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::ine::ok;
use crate::sandbox_of;

const TOOL: &str = "get_statistic";
const EURIBOR: &str = "D_1NBAF472";
const IRPH: &str = "D_1T9H0000";

/// Newest first, from December 2025 back to January of `first_year`. June 2024 is 2.406, and June 2020 is -2.006.
pub(crate) fn series(first_year: i32) -> ResponseTemplate {
    let months = || (first_year..=2025).rev().flat_map(|year| (1..=12).rev().map(move |month| (year, month)));
    let value = |(year, month)| f64::from((year - 2000) * 100 + month) / if year < 2022 { -1000.0 } else { 1000.0 };
    let stamps: Vec<_> = months().map(|(year, month)| format!("{year}-{month:02}-01T08:15:00Z")).collect();
    ok(&json!([{"simbolo": "%", "fechas": stamps, "valores": months().map(value).collect::<Vec<_>>()}]))
}

/// Each entry is a series, a `rango` and its reply.
pub(crate) async fn bank(entries: Vec<(&str, &str, ResponseTemplate)>) -> (MockServer, Sandbox) {
    let server = MockServer::builder().start().await;
    for (code, months, reply) in entries {
        Mock::given(path("/listaSeries"))
            .and(query_param("idioma", "es"))
            .and(query_param("series", code))
            .and(query_param("rango", months))
            .respond_with(reply)
            .mount(&server)
            .await;
    }
    let sandbox = sandbox_of(&[("bde", server.uri())]);
    (server, sandbox)
}

fn month(indicator: &str, month: &str) -> Value {
    json!({"indicator": indicator, "date_from": month, "date_to": month})
}

#[tokio::test]
async fn the_whole_history_is_read_only_for_an_old_month() {
    let replies = vec![(EURIBOR, "30M", series(2024)), (EURIBOR, "MAX", series(2019)), (IRPH, "30M", series(2024))];
    let (server, sandbox) = bank(replies).await;
    let mut session = sandbox.start(Era::Stateless).await;
    let year = session.answer(TOOL, json!({"indicator": "Euríbor", "date_to": "2025-06"})).await;
    assert_eq!(year["summary"], "One-year Euribor: 2.506 % for 2025-06, after 2.505 % for 2025-05.");
    assert_eq!(rows(&year["values"]).last().unwrap()["period"], "2024-06");
    assert_mentions(year["sources"].clone(), &["Banco de España"]);
    assert_mentions(session.answer(TOOL, month("IRPH", "junio de 2024")).await, &["lenders): 2.406 % for 2024-06."]);
    assert_eq!(server.received_requests().await.unwrap().len(), 2);

    assert_mentions(session.answer(TOOL, month("euribor", "06/2020")).await, &["-2.006 % for 2020-06."]);
    let future = session.answer(TOOL, month("euribor", "2090-01")).await;
    assert_mentions(
        future["summary"].clone(),
        &["Banco de España has no value from 2090-01-01", "2.512 % for 2025-12"],
    );
    assert!(!future.to_string().contains("INE"), "{future}");
    let filtered = json!({"indicator": "euribor", "filters": "6 meses"});
    assert_mentions(session.error(TOOL, filtered).await, &["euribor_6m"]);
}

#[tokio::test]
async fn a_part_of_the_history_stands_in_only_where_it_answers() {
    let (server, sandbox) = bank(vec![(EURIBOR, "30M", series(2024))]).await;
    let last =
        json!([{"codigo": "XX", "errNum": 404}, {"serie": IRPH, "fechaValor": "2025-12-01T09:15:00Z", "valor": 2.9}]);
    Mock::given(path("/favoritas")).respond_with(ok(&last)).mount(&server).await;
    let mut session = sandbox.start(Era::Stateless).await;
    let part = session.answer(TOOL, json!({"indicator": "euribor", "date_from": "2023", "date_to": "2024"})).await;
    assert_mentions(part, &["2.412 % for 2024-12", "Missing: the values before 2024-01", "404"]);
    let only_last = session.answer(TOOL, month("irph", "2025-12")).await;
    assert_mentions(only_last, &["2.9 % for 2025-12", "Missing: the values before 2025-12"]);
    for arguments in [month("euribor", "2020-06"), month("irph", "2025-06")] {
        assert_mentions(session.error(TOOL, arguments).await, &["Banco de España", "404"]);
    }
}

#[tokio::test]
async fn a_refusal_is_an_error_whatever_its_status() {
    let refusal = json!({"errNum": 412, "errMsgUsr": "Error", "errMsgDebug": "Rango raro"});
    for (reply, said) in [
        (ok(&refusal), "refused the request (error 412): Rango raro"),
        (ResponseTemplate::new(412).set_body_json(&refusal), "refused the request (error 412): Rango raro"),
        (ok(&json!([{"codigo": EURIBOR, "errNum": 404}])), "no longer has that series"),
        (ok(&json!([{"fechas": ["2025-01-01T09:15:00Z"], "valores": [1.0, 2.0]}])), "unexpected shape"),
    ] {
        let (_server, sandbox) = bank(vec![(EURIBOR, "30M", reply)]).await;
        assert_mentions(
            sandbox.start(Era::Stateless).await.error(TOOL, json!({"indicator": "euribor"})).await,
            &[said],
        );
    }
}

#[tokio::test]
async fn doctor_names_the_last_month() {
    let (_server, sandbox) = bank(vec![(EURIBOR, "30M", series(2024))]).await;
    let output = String::from_utf8(sandbox.run(&["doctor"]).await.stdout).unwrap();
    let line = output.lines().find(|line| line.contains("Banco de España")).unwrap();
    assert!(line.starts_with("ok") && line.contains("up to 2025-12"), "{line}");
}
