use mcp_common::testing::{Era, Replay, Sandbox, assert_mentions, chars, rows};
use serde_json::{Value, json};

async fn ask(tool: &str, arguments: Value) -> Value {
    let replay = Replay::start("replay", &["ine", "ine-municipal", "boe"], &[]).await;
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain"))
        .config(["ine", "boe"].map(|name| format!("[{name}]\nurl = '{}'\nrate_limit = []\n", replay.url)).concat());
    let answer = sandbox.start(Era::Stateless).await.answer(tool, arguments).await;
    assert!(chars(&answer) <= 3000, "{answer}");
    answer
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_rent_follows_the_cpi_with_the_ratio_rounded() {
    for (rent, from, to, updated) in
        [("800", "2025-06", "2026-06", "825.60"), ("1.000,00 €", "marzo de 2025", "03/2026", "1034.00")]
    {
        let answer = ask("update_rent", json!({"rent": rent, "date_from": from, "date_to": to, "index": "IPC"})).await;
        assert_eq!(answer["updated_rent_eur"], updated);
        assert_mentions(answer, &["art. 18", "no legal cap applied"]);
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn an_anniversary_takes_the_last_month_published() {
    for (signed_on, month) in [("2021-07-20", "2026-06"), ("2021-07-01", "2026-05")] {
        let arguments = json!({"rent": "800", "signed_on": signed_on, "date_from": "2026", "date_to": "2026"});
        assert_eq!(rows(&ask("update_rent", arguments).await["updates"])[0]["month"], month);
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_home_is_capped_in_october_2026_and_premises_are_not() {
    for (signed_on, used_for, rent) in
        [("2021-10-20", "", "1020.00"), ("20/10/2022", "", "1020.00"), ("2021-10-20", "premises", "1049.00")]
    {
        let arguments = json!({"rent": "1000", "signed_on": signed_on, "date_from": "2026-10", "date_to": "2026-10", "use": used_for});
        let answer = ask("update_rent", arguments).await;
        assert_eq!(answer["updated_rent_eur"], rent);
        // Of the norms that its rules rest on, only this one is not recorded.
        assert_mentions(answer["notes"].clone(), &["Not checked for amendments: RDL 29/2026. "]);
        assert!(answer["summary"].as_str().unwrap().starts_with("1000.00 €"), "{answer}");
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn each_value_has_its_period_and_status() {
    for (arguments, expected) in [
        (json!({"indicator": "cpi"}), &["4.9 % for 2026-09 (flash estimate)", "4.3 % for 2026-08"][..]),
        (json!({"indicator": "IPC", "date_from": "2026-06", "date_to": "2026-06"}), &["3.2 % for 2026-06.", "103.598"]),
        (
            json!({"indicator": "cpi", "date_from": "2020-01"}),
            &["97.729 for 2024-10, a change of +7.4 %", "no value from before 2024-10"],
        ),
        (json!({"indicator": "paro", "date_to": "febrero 2026"}), &["10.83 % for 2026-Q1"]),
        (json!({"indicator": "population"}), &["49687120 people for 2026-04-01 (provisional)"]),
        (json!({"indicator": "population", "filters": "abengibre"}), &["753 people for 2025"]),
        (json!({"series": "ipc251856"}), &["Frozen", "2.9 for 2025-12", "IPC290750"]),
        (json!({"series": "EPA452434", "date_from": "2024T3", "date_to": "2024T3"}), &["11.21 for 2024-Q3"]),
        (json!({"table": 31259, "filters": ["19:495", "Renta bruta media por persona"]}), &["20073 Euros for 2023"]),
        (json!({"table": 76125, "filters": "variación anual"}), &["4.9 % for 2026-09"]),
    ] {
        assert_mentions(ask("get_statistic", arguments).await["summary"].clone(), expected);
    }
}
