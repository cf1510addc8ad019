use std::collections::{BTreeMap, BTreeSet};

use mcp_common::testing::{Era, Replay, Sandbox, assert_mentions, chars, recordings, rows};
use serde_json::{Value, json};

fn with_local_copy() -> Sandbox {
    let file = recordings().join("cnae/Correspondencia_CNAE09_CNAE25.xlsx");
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).config(format!("[cnae]\nfile = '{}'", file.display()))
}

fn codes(table: &Value) -> Vec<String> {
    let rows = if table.is_null() { Vec::new() } else { rows(table) };
    rows.iter().map(|row| row["code"].as_str().unwrap().to_owned()).collect()
}

/// The first `columns` cells of each row, none of which is quoted.
fn reference(file: &str, columns: usize) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(recordings().join("cnae").join(file)).unwrap();
    text.lines().skip(1).map(|line| line.split(',').take(columns).map(str::to_owned).collect()).collect()
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn old_codes_are_mapped_from_a_workbook_that_is_fetched_once() {
    let replay = Replay::start("replay", &["cnae"], &[]).await;
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).config(format!("[cnae]\nurl = '{}'", replay.url));
    for (code, expected) in [("6201", vec!["6210"]), ("56.10", vec!["5611", "5612"])] {
        let mut session = sandbox.start(Era::Stateless).await;
        let answer = session.answer("lookup_cnae", json!({"code": code, "version": 2009})).await;
        assert_eq!(codes(&answer["in_cnae_2025"]), expected);
        assert_mentions(answer["summary"].clone(), &expected);
        session.close().await;
    }
    assert_eq!(replay.hits().await.len(), 1);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_code_is_read_as_typed_and_a_changed_meaning_is_told() {
    let sandbox = with_local_copy();
    let mut session = sandbox.start(Era::Stateless).await;
    let cases: [(&str, &[&str]); 8] = [
        ("4781", &["CNAE-2025 class 4781", "vehículos de motor", "4781 changed meaning", "mercadillos"]),
        ("CNAE-2009 4781", &["CNAE-2009 class 4781", "4781 changed meaning"]),
        ("4791", &["4791 changed meaning", "Internet"]),
        ("k", &["K changed meaning"]),
        ("6201", &["6201 does not exist in CNAE-2025", "becomes CNAE-2025 6210"]),
        ("J6391", &["CNAE-2009 class 6391"]),
        ("111", &["class 0111", "Read as 0111"]),
        ("62.1", &["group 621", "class 6210"]),
    ];
    for (code, said) in cases {
        assert_mentions(session.answer("lookup_cnae", json!({"code": code})).await, said);
    }
    assert!(session.answer("lookup_cnae", json!({"code": "4771"})).await["changed_meaning"].is_null());
    assert_mentions(session.error("lookup_cnae", json!({"code": "6219"})).await, &["not a code", "6210"]);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn every_code_has_its_parent_and_every_class_its_equivalents() {
    let sandbox = with_local_copy();
    let mut session = sandbox.start(Era::Stateless).await;
    let pairs = reference("cnae2009-to-cnae2025.csv", 2);
    for (version, side, other) in [("2009", 0, "in_cnae_2025"), ("2025", 1, "in_cnae_2009")] {
        for row in reference(&format!("cnae{version}.csv"), 3) {
            let answer = session.answer("lookup_cnae", json!({"code": row[0], "version": version})).await;
            assert_eq!(answer["level"], row[1]);
            assert_eq!(codes(&answer["parents"]).first().map_or("", String::as_str), row[2]);
            if row[1] == "class" {
                let own = pairs.iter().filter(|pair| pair[side] == row[0]);
                let expected: BTreeSet<String> = own.map(|pair| pair[1 - side].clone()).collect();
                assert_eq!(codes(&answer[other]), Vec::from_iter(expected), "{version} {}", row[0]);
            }
        }
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn everyday_words_find_their_class_first() {
    let sandbox = with_local_copy();
    let mut session = sandbox.start(Era::Stateless).await;
    let cases = [
        ("programador", "6210", "6201"),
        ("bar", "5630", "5630"),
        ("fontanero", "4322", "4322"),
        ("peluquería canina", "9699", "9609"),
        ("reparación de coches", "9531", "4520"),
        ("mayorista de frutas", "4631", "4631"),
        ("fábrica de cervezas", "1105", "1105"),
        ("limpio comunidades y portales", "8121", "8121"),
        ("hago uñas a domicilio", "9622", "9602"),
        ("hago unas a domicilio", "9622", "9602"),
        ("vendo unas camisetas", "4771", "4771"),
        ("hago fotos en hoteles", "7420", "7420"),
        ("alquilo mi piso a turistas en Airbnb", "5520", "5520"),
    ];
    for (query, new, old) in cases {
        for (version, expected) in [(2025, new), (2009, old)] {
            let answer = session.answer("lookup_cnae", json!({"query": query, "version": version})).await;
            assert_eq!(codes(&answer["matches"])[0], expected, "{query}");
            assert!(chars(&answer) < 3000);
        }
    }
    for query in ["barnizo portales", "afino pianos en un hotel"] {
        let stray = session.answer("lookup_cnae", json!({"query": query})).await;
        assert!(stray["matches"].is_null() && stray["summary"].as_str().unwrap().starts_with("No class"), "{stray}");
    }
    assert_mentions(session.answer("lookup_cnae", json!({"query": "fontanreo"})).await, &["No class", "fontanero"]);
}

#[test]
#[ignore = "needs MCP_RECORDINGS"]
fn the_two_classes_of_each_trade_correspond() {
    let pairs = reference("cnae2009-to-cnae2025.csv", 2);
    let mut file: BTreeMap<String, toml::Value> = toml::from_str(include_str!("../../data/cnae-words.toml")).unwrap();
    let trades: Vec<Vec<String>> = file.remove("trades").unwrap().try_into().unwrap();
    assert!(trades.len() > 100);
    for trade in trades {
        assert!(pairs.iter().any(|pair| pair[0] == trade[1] && pair[1] == trade[0]), "{trade:?}");
    }
}
