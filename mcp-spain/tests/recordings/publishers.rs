//! The Banco de España, VIES and a municipality's income, on their recorded replies.

use mcp_common::testing::{Era, Replay, Sandbox, assert_mentions, chars};
use serde_json::{Value, json};

async fn world() -> (Replay, Sandbox) {
    let replay = Replay::start("replay", &["bde", "vies", "ine", "ine-municipal"], &[]).await;
    let paths = [("bde", "/bierest/resources/srdatosapp"), ("vies", "/taxation_customs/vies/rest-api")];
    let sections = paths.into_iter().chain(["boe", "catastro", "cnae", "ine"].map(|name| (name, "")));
    let sections = sections.map(|(name, path)| format!("[{name}]\nurl = '{}{path}'\nrate_limit = []", replay.url));
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).config(sections.collect::<Vec<_>>().join("\n"));
    (replay, sandbox)
}

async fn check_summaries(tool: &str, cases: &[(Value, &[&str])]) {
    let (_replay, sandbox) = world().await;
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, expected) in cases {
        let answer = session.answer(tool, arguments.clone()).await;
        assert!(chars(&answer) <= 3000, "{answer}");
        assert_mentions(answer["summary"].clone(), expected);
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn mortgage_rates_and_income_are_each_one_call() {
    let month = |month| json!({"indicator": "euribor", "date_from": month, "date_to": month});
    let income = ["net income per person in Valladolid: 16356 Euros for 2023", "37466 Euros", "20073 Euros"];
    let cases: [(Value, &[&str]); 6] = [
        (json!({"indicator": "euribor"}), &["3.247 % for 2026-09, after 2.954 %"]),
        (month("2026-09"), &["One-year Euribor: 3.247 % for 2026-09."]),
        (month("marzo de 2024"), &["3.718 % for 2024-03."]),
        (json!({"indicator": "irph"}), &["3.189 % for 2026-09"]),
        (json!({"indicator": "income", "filters": "Valladolid"}), &income),
        (
            json!({"indicator": "renta", "filters": ["47186", "mediana"], "date_from": "2023"}),
            &["20650 Euros for 2023"],
        ),
    ];
    check_summaries("get_statistic", &cases).await;
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_vat_number_is_valid_not_valid_or_not_checked() {
    let asked = |number| json!({"values": number, "vies": true});
    let cases: [(Value, &[&str]); 5] = [
        (asked("BE0417497106"), &["BE0417497106 is valid in VIES", "NV Anheuser-Busch InBev"]),
        (asked("BE 0999.999.922"), &["BE0999999922 is not valid"]),
        (asked("FR44732829320"), &["FR44732829320 was not checked", "MS_MAX_CONCURRENT_REQ"]),
        (asked("FR 27 552 032 534"), &["SA DANONE"]),
        (asked("dk 24 25 67 90"), &["NOVO NORDISK A/S"]),
    ];
    check_summaries("validate_identifier", &cases).await;
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn doctor_reads_both_services() {
    let (_replay, sandbox) = world().await;
    let output = String::from_utf8(sandbox.run(&["doctor"]).await.stdout).unwrap();
    for said in ["BE0417497106 is valid", "Euribor is published up to 2026-09"] {
        assert!(output.lines().any(|line| line.starts_with("ok") && line.contains(said)), "{output}");
    }
}
