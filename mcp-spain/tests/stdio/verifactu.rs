use mcp_common::testing::{Era, assert_mentions, chars, rows};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::sandbox;

#[tokio::test]
async fn the_date_comes_with_its_caveat_and_the_date_that_applies_otherwise() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (business, otherwise) in [
        ("S.L.", "2027-01-01"),
        ("cooperativa", "2027-01-01"),
        ("Autónomo", "2027-07-01"),
        ("", "2027-01-01 for corporate taxpayers and 2027-07-01 for the rest"),
    ] {
        let answer = session.answer("check_verifactu", json!({"business_type": business})).await;
        assert_eq!([&answer["applies"], &answer["from"], &answer["otherwise_from"]], ["yes", "2028-10-06", otherwise]);
        assert_mentions(answer["summary"].clone(), &["2028-10-06", "ratification", otherwise]);
        assert_mentions(answer["notes"].clone(), &["assumes invoices made with software"]);
        assert_eq!(rows(&answer["penalties"])[0]["fine_eur"], "50000.00");
        assert!(chars(&answer) < 3000);
    }
}

#[tokio::test]
async fn each_exception_gives_its_reason() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, applies, reason) in [
        (json!({"business_type": "company", "sii": true}), "no", "SII"),
        (json!({"territory": "Bilbao", "invoices_with": "excel"}), "no", "TicketBAI"),
        (json!({"territory": "País Vasco"}), "no", "TicketBAI"),
        (json!({"territory": "Nafarroa"}), "no", "Navarra"),
        (json!({"territory": "Tenerife", "business_type": "sa"}), "yes", "corporate"),
        (json!({"invoices_with": "a mano"}), "no", "by hand"),
        (json!({"invoices_with": "Excel"}), "depends", "tax books"),
        (json!({"business_type": "non-resident"}), "depends", "permanent establishment"),
        (json!({"business_type": "individual"}), "no", "business or profession"),
        (json!({"business_type": "software_maker", "sii": true}), "yes", "2025-07-29"),
    ] {
        let answer = session.answer("check_verifactu", arguments.clone()).await;
        assert_eq!(answer["applies"], applies, "{arguments}");
        assert_eq!(answer["from"].is_null(), applies == "no", "{arguments}");
        assert_mentions(answer["summary"].clone(), &[reason]);
    }
    assert_mentions(session.error("check_verifactu", json!({"territory": "Getxo"})).await, &["province"]);
}

#[tokio::test]
async fn a_doubt_is_stated_briefly() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let answer =
        session.answer("check_verifactu", json!({"business_type": "autonomo", "invoices_with": "excel"})).await;
    let summary = answer["summary"].as_str().unwrap();
    assert!(summary.len() < 450 && summary.split(". ").all(|sentence| sentence.len() < 170), "{summary}");
    assert_mentions(answer["notes"].clone(), &["stricter"]);
    for (sii, is_open) in [(false, true), (true, false)] {
        let arguments = json!({"business_type": "individual", "invoices_with": "word", "sii": sii});
        let answer = session.answer("check_verifactu", arguments).await;
        assert_eq!(answer["summary"].to_string().contains("landlord was not checked"), is_open);
    }
}

#[tokio::test]
async fn an_error_code_is_explained_with_its_effect() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (code, meaning, effect) in [
        (3000, "duplicate", "record_rejected"),
        (3501, "technical fault", "submission_rejected"),
        (2001, "census", "accepted_with_errors"),
    ] {
        let answer = session.answer("check_verifactu", json!({"error_code": code})).await;
        assert_mentions(answer["summary"].clone(), &[meaning]);
        assert_eq!((&answer["effect"], answer.get("applies")), (&json!(effect), None));
    }
    assert_mentions(session.error("check_verifactu", json!({"error_code": 1113})).await, &["not in AEAT's list"]);
}

#[tokio::test]
async fn a_record_with_no_hash_is_told_the_one_it_needs() {
    let xml = "<RegistroAnulacion><IDFactura><NumSerieFacturaAnulada>A/1</NumSerieFacturaAnulada></IDFactura></RegistroAnulacion>";
    let hashed = "IDEmisorFacturaAnulada=&NumSerieFacturaAnulada=A/1&FechaExpedicionFacturaAnulada=&Huella=&FechaHoraHusoGenRegistro=";
    let answer = sandbox().start(Era::Stateless).await.answer("verify_invoice_records", json!({"xml": xml})).await;
    assert_mentions(
        answer["summary"].clone(),
        &[&format!("its fields give, {}", hex::encode_upper(Sha256::digest(hashed))), "lacks the hash"],
    );
}
