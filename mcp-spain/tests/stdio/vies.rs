//! `validate_identifier` with `vies`, on invented traders.
#![cfg(test)]

use std::path::Path;

use mcp_common::testing::{Era, Sandbox, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer};

use crate::ine::ok;
use crate::sandbox_of;

const TOOL: &str = "validate_identifier";

fn reply(number: &str, code: &str, name: &str) -> Mock {
    let address = if name.len() > 3 { "Kade 1\n1000 Haven\n" } else { name };
    let body = json!({"isValid": code == "VALID", "userError": code, "name": name, "address": address});
    Mock::given(path(format!("/ms/{}/vat/{}", &number[..2], &number[2..]))).respond_with(ok(&body))
}

/// Each entry is a VAT number, VIES's code for it, and a name.
pub(crate) async fn register(entries: &[(&str, &str, &str)]) -> (MockServer, Sandbox) {
    let server = MockServer::builder().start().await;
    for (number, code, name) in entries {
        reply(number, code, name).mount(&server).await;
    }
    let sandbox = sandbox_of(&[("vies", server.uri())]);
    (server, sandbox)
}

async fn ask(sandbox: &Sandbox, values: &str) -> Value {
    sandbox.start(Era::Stateless).await.answer(TOOL, json!({"values": values, "vies": true})).await
}

async fn requests(server: &MockServer) -> usize {
    server.received_requests().await.unwrap().len()
}

fn results(answer: &Value) -> Value {
    rows(&answer["vies"]).iter().map(|row| json!([row["vat_number"], row["result"]])).collect()
}

fn is_saved(folder: &Path, text: &str) -> bool {
    std::fs::read_dir(folder).unwrap().flatten().map(|entry| entry.path()).any(|path| match std::fs::read(&path) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).contains(text),
        Err(_) => is_saved(&path, text),
    })
}

#[tokio::test]
async fn nothing_is_sent_unasked_and_nothing_is_kept() {
    let (server, sandbox) = register(&[("BE0123456749", "VALID", "Faros NV")]).await;
    let mut session = sandbox.start(Era::Stateless).await;
    let offline = session.answer(TOOL, json!({"values": "BE0123456749, B12345674"})).await;
    assert_mentions(offline, &["eu_vat", "vies=true"]);
    assert_eq!(requests(&server).await, 0);

    for asked in 1..=2 {
        let answer = session.answer(TOOL, json!({"values": "BE0123456749", "vies": true})).await;
        assert_eq!(answer["summary"], "BE0123456749 is valid in VIES, registered to Faros NV.");
        assert_eq!(rows(&answer["vies"])[0]["address"], "Kade 1, 1000 Haven");
        assert_eq!(rows(&answer["identifiers"])[0]["valid"], true);
        assert_eq!(requests(&server).await, asked);
    }
    assert!(session.close().await.success());
    assert!(!is_saved(sandbox.home(), "0123456749") && !is_saved(sandbox.home(), "Faros"));
}

#[tokio::test]
async fn a_failed_check_is_never_a_verdict() {
    for (code, tries) in [("MS_MAX_CONCURRENT_REQ", 3), ("MS_UNAVAILABLE", 1), ("IP_BLOCKED", 1), ("NEW_CODE", 1)] {
        let (server, sandbox) = register(&[("FR11123456789", code, "---")]).await;
        let answer = ask(&sandbox, "FR11123456789").await;
        assert_eq!(results(&answer), json!([["FR11123456789", "not checked"]]));
        assert_eq!(rows(&answer["identifiers"])[0]["valid"], Value::Null);
        assert_mentions(answer["summary"].clone(), &["was not checked", code]);
        assert!(!answer.to_string().contains("not valid"), "{answer}");
        assert_eq!(requests(&server).await, tries, "{code}");
    }
}

#[tokio::test]
async fn a_busy_register_is_asked_again() {
    let (server, sandbox) = register(&[("FR11123456789", "VALID", "Phares SA")]).await;
    reply("FR11123456789", "GLOBAL_MAX_CONCURRENT_REQ", "---").up_to_n_times(1).with_priority(1).mount(&server).await;
    assert_eq!(results(&ask(&sandbox, "FR11123456789").await), json!([["FR11123456789", "valid"]]));
}

#[tokio::test]
async fn numbers_are_found_as_they_are_typed_and_pasted() {
    let known = [("EL123456783", "VALID", "---"), ("BE0123456749", "INVALID", ""), ("ATU12345675", "VALID", "N/A")];
    let (_server, sandbox) = register(&known).await;
    for typed in [
        "gr 123456783, BE 0123.456.749, atu12345675",
        "ELEL123456783; BE123456749; AT U12345675; BE0123456749",
        "EL123456783 BE0123456749 ATU12345675",
        "Cliente;IVA;Saldo\nFaros;EL 123456783;12\nHaven;BE 0123.456.749;7\nTurm, tel. de 612345678;ATU 12345675;0",
    ] {
        let answer = ask(&sandbox, typed).await;
        let expected = json!([["EL123456783", "valid"], ["BE0123456749", "not valid"], ["ATU12345675", "valid"]]);
        assert_eq!(results(&answer), expected, "{typed}");
        assert!(rows(&answer["vies"]).iter().all(|row| row["name"].is_null() && row["address"].is_null()));
    }
}

#[tokio::test]
async fn only_a_well_formed_nif_is_sent_and_it_stays_well_formed() {
    let (server, sandbox) = register(&[("ESB12345674", "INVALID", "")]).await;
    let answer = ask(&sandbox, "es b-12345674, B12345675, ES9121000418450200051332, GB123456789, DESCONOCIDO12").await;
    assert_eq!((results(&answer), requests(&server).await), (json!([["ESB12345674", "not valid"]]), 1));
    assert_eq!(rows(&answer["identifiers"])[0]["valid"], true);
    assert_mentions(answer, &["ESB12345674 is not valid in VIES", "rest was not sent", "may still be real"]);
    assert_mentions(ask(&sandbox, "B12345675").await["notes"].clone(), &["VIES was not asked"]);
}

#[tokio::test]
async fn a_long_list_is_counted_and_a_longer_one_refused() {
    let (server, sandbox) = register(&[("DE100000000", "VALID", "---"), ("DE100000001", "INVALID", "")]).await;
    let numbers = |count: u32| (0..count).map(|at| format!("DE{}", 100_000_000 + at)).collect::<Vec<_>>().join("\n");
    let too_many = json!({"values": numbers(21), "vies": true});
    assert_mentions(sandbox.start(Era::Stateless).await.error(TOOL, too_many).await, &["at most 20"]);
    assert_eq!(requests(&server).await, 0);
    let counts = "1 valid (DE100000000), 1 not valid (DE100000001) and 18 not checked";
    assert_mentions(ask(&sandbox, &numbers(20)).await["summary"].clone(), &[counts]);
}

#[tokio::test]
async fn doctor_passes_only_on_a_verdict() {
    for (code, verdict) in [("VALID", "ok"), ("IP_BLOCKED", "FAILED")] {
        let (_server, sandbox) = register(&[("BE0417497106", code, "---")]).await;
        let output = String::from_utf8(sandbox.run(&["doctor"]).await.stdout).unwrap();
        assert!(output.lines().any(|line| line.starts_with(verdict) && line.contains("VIES")), "{output}");
    }
}
