use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::json;

use crate::sandbox;

#[tokio::test]
async fn an_iban_fails_on_its_ccc_digits_alone() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let answer = session.answer("validate_identifier", json!({"values": "ES0212341234001234567890"})).await;
    assert_mentions(answer["summary"].clone(), &["not a valid IBAN", "CCC check digits", "should be 16, not 00"]);
}

#[tokio::test]
async fn a_pasted_list_gets_a_row_for_each_value() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    let values = json!(["es x-1234567-l, B12345675\r\n9872023VH5797S", "12,345,678-Z"]);
    let answer = session.answer("validate_identifier", json!({"values": values})).await;
    let found: Vec<_> = rows(&answer["identifiers"]).iter().map(|row| json!([row["kind"], row["valid"]])).collect();
    assert_eq!(
        json!(found),
        json!([["nie", true], ["company_nif", false], ["cadastral_reference", null], ["dni", true]])
    );
    assert_mentions(answer["summary"].clone(), &["2 valid, 1 invalid and 1 not checkable", "B12345675 is not"]);
    let spaced = json!({"values": ["B12345674 A28015865", "ES9121000418 450200051332"]});
    assert_eq!(session.answer("validate_identifier", spaced).await["summary"], "Of 3 values: 3 valid.");
}

#[tokio::test]
async fn identifiers_are_picked_out_of_a_spreadsheets_rows() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for pasted in [
        "Ana Ejemplo\t12345678Z\nTalleres Prueba SL\tB12345674\n",
        "Ana Ejemplo 12345678Z\nTalleres Prueba SL B12345674",
        "12345678-Z Ana Ejemplo\r\n\r\nB-12.345.674 - Talleres Prueba, S.L.",
        "Clientes a 31/12/2026\n\nNombre;NIF;Teléfono;Saldo\nAna Ejemplo;12.345.678 Z;612 345 678;1.200,50\nTalleres 2000;b12345674;+34 912345678;0",
        "NIF,Nombre,Alta\n12345678Z,\"Ejemplo, Ana\",01/02/2024\n\"B12345674\",\"Talleres Prueba\",2024-02-01\n,,\n",
        "| Ana | ES12345678Z | ana12345678z@example.org | F-2026/0001 |\n| Talleres | B 12345674 | | F-2026/0002 |",
        "Ana (DNI: 12345678Z), Talleres Prueba (CIF B12345674)",
        "NIF\n12345678Z\nB12345674",
    ] {
        let answer = session.answer("validate_identifier", json!({"values": pasted})).await;
        let found: Vec<_> = rows(&answer["identifiers"]).iter().map(|row| row["normalized"].clone()).collect();
        assert_eq!(
            (json!(found), &answer["summary"]),
            (json!(["12345678Z", "B12345674"]), &json!("Of 2 values: 2 valid.")),
            "{pasted}"
        );
    }
}

#[tokio::test]
async fn a_row_with_a_wrong_or_missing_identifier_is_named() {
    let pasted = "Ana\t12345678A\tES91 2100 0418 4502 0005 1332\t28/12345678/40\n\
        Luis\t1234567\tES92 2100 0418 45 0200051332\n\
        Eva\t\t\n\
        Talleres\tB12345674\tGB29 NWBK 6016 1331 9268 19\n\
        Werkstatt\tDE123456789";
    let answer = sandbox().start(Era::Stateless).await.answer("validate_identifier", json!({"values": pasted})).await;
    let found: Vec<_> =
        rows(&answer["identifiers"]).iter().map(|row| json!([row["beside"], row["kind"], row["valid"]])).collect();
    let expected = json!([
        ["Ana", "dni", false],
        ["Ana", "iban", true],
        ["Ana", "social_security", true],
        ["Luis", "unknown", false],
        ["Luis", "iban", false],
        ["Talleres", "company_nif", true],
        ["Talleres", "iban", true],
        ["Werkstatt", "eu_vat", null],
    ]);
    assert_eq!(json!(found), expected);
    assert_mentions(answer["summary"].clone(), &["12345678A (Ana) is not", "No identifier was found in 1 row: Eva."]);
}

#[tokio::test]
async fn a_faulty_first_row_is_never_dropped_in_silence() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (first_rows, said) in [
        ("Luis\t123456", "123456 (Luis) is not"),
        ("Nombre\tNIF\nEva\t", "No identifier was found in 1 row: Eva."),
        ("Eva\t", "Skipped as headings: Eva."),
    ] {
        let values = format!("{first_rows}\nAna\t12345678Z");
        assert_mentions(session.answer("validate_identifier", json!({"values": values})).await, &[said]);
    }
}

#[tokio::test]
async fn a_line_that_a_spreadsheet_rounded_spoils_no_other() {
    let column = json!({"values": "ES91 2100 0418 4502 0005 1332\n2,10004E+19\n1234\nB12345674"});
    let answer = sandbox().start(Era::Stateless).await.answer("validate_identifier", column).await;
    let valid: Vec<_> = rows(&answer["identifiers"]).iter().map(|row| row["valid"].clone()).collect();
    assert_eq!(valid, [true, false, false, true]);
    assert_mentions(answer["summary"].clone(), &["2,10004E+19 is not", "format that column as text"]);
}
