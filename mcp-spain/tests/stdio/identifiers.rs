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
