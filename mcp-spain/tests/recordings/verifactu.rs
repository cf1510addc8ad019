#![cfg(test)]

use std::fmt::Write;

use mcp_common::testing::{Era, Sandbox, assert_mentions, recordings, rows};
use serde_json::{Value, json};

fn read(name: &str) -> String {
    String::from_utf8_lossy(&std::fs::read(recordings().join("verifactu").join(name)).unwrap()).into_owned()
}

async fn verify(xml: &str) -> Value {
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain"));
    sandbox.start(Era::Stateless).await.answer("verify_invoice_records", json!({"xml": xml, "limit": 10})).await
}

/// The least of a record that holds a vector's fields.
fn record(vector: &Value) -> String {
    let (mut id, mut rest) = (String::new(), String::new());
    for (name, value) in vector["fields"].as_object().unwrap() {
        let element = format!("<{name}>{}</{name}>", value.as_str().unwrap());
        match name.as_str() {
            "Huella" if value == "" => rest += "<Encadenamiento><PrimerRegistro>S</PrimerRegistro></Encadenamiento>",
            "Huella" => {
                write!(rest, "<Encadenamiento><RegistroAnterior>{element}</RegistroAnterior></Encadenamiento>")
                    .unwrap();
            }
            "TipoFactura" | "CuotaTotal" | "ImporteTotal" | "FechaHoraHusoGenRegistro" => rest += &element,
            _ => id += &element,
        }
    }
    let root = if vector["record"] == "alta" { "RegistroAlta" } else { "RegistroAnulacion" };
    format!("<{root}><IDFactura>{id}</IDFactura>{rest}<Huella>{}</Huella></{root}>", vector["sha256"].as_str().unwrap())
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_three_hash_vectors_verify_as_one_chain() {
    let vectors: Vec<Value> = serde_json::from_str(&read("hash-vectors.json")).unwrap();
    let answer = verify(&vectors.iter().map(record).collect::<String>()).await;
    assert_mentions(answer["summary"].clone(), &["All 3 hashes are right and the chain is intact"]);
    for (row, vector) in rows(&answer["records"]).iter().zip(&vectors) {
        assert_eq!(row["computed_hash"], vector["sha256"]);
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn the_examples_verify_until_a_cent_is_changed() {
    // Two of them give the software's maker a NIF with the wrong letter.
    for (name, findings) in
        [("aeat-alta-R3", 0), ("aeat-alta-R3-signed", 0), ("gobl-inv-base", 1), ("gobl-inv-simplified", 1)]
    {
        let xml = read(&format!("examples/{name}.xml"));
        let answer = verify(&xml).await;
        let row = &rows(&answer["records"])[0];
        assert_eq!((&row["hash"], &answer["finding_count"]), (&json!("ok"), &json!(findings)), "{name}: {answer}");

        let total = xml.split_once("ImporteTotal>").unwrap().1.split_once('<').unwrap().0;
        let changed = total.parse::<rust_decimal::Decimal>().unwrap() + rust_decimal::Decimal::new(1, 2);
        let answer = verify(&xml.replace(&format!("ImporteTotal>{total}"), &format!("ImporteTotal>{changed}"))).await;
        let finding = &rows(&answer["findings"])[0];
        assert_eq!([&finding["code"], &finding["effect"]], [&json!(2000), &json!("accepted_with_errors")], "{name}");
    }
}

#[test]
#[ignore = "needs MCP_RECORDINGS"]
fn each_section_of_the_published_list_has_the_same_codes_as_ours() {
    let rules: toml::Table = include_str!("../../data/verifactu.toml").parse().unwrap();
    let published = read("errores.properties");
    let sections: Vec<&str> = published.split("Listado de").skip(1).collect();
    for (at, key) in ["submission_rejected", "record_rejected", "accepted_with_errors"].into_iter().enumerate() {
        let mut theirs: Vec<i64> =
            sections[at].lines().filter_map(|line| line.split_once(" =")?.0.parse().ok()).collect();
        let entries = rules["validation"]["errors"][key].as_array().unwrap();
        let codes = entries.iter().flat_map(|entry| entry[0].as_array().unwrap());
        let mut ours: Vec<i64> = codes.map(|code| code.as_integer().unwrap()).collect();
        theirs.sort_unstable();
        ours.sort_unstable();
        assert_eq!(ours, theirs, "{key}");
    }
}
