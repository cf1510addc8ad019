//! The built-in figures, against the recorded provisions that set them.

use mcp_common::testing::{Era, Sandbox, recordings, rows};
use serde_json::{Value, json};

/// Every number in the recorded blocks of the norm that `basis` names first.
fn numbers_in(basis: &Value) -> Vec<f64> {
    let id = regex::regex!(r"BOE-A-\d+-\d+").find(basis.as_str().unwrap()).unwrap().as_str();
    let files = std::fs::read_dir(recordings().join("figures/norms").join(id)).unwrap();
    let text: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let numbers = regex::regex!(r"\d+(\.\d{3})*(,\d+)?").find_iter(&text);
    numbers.map(|number| number.as_str().replace('.', "").replace(',', ".").parse().unwrap()).collect()
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn each_value_is_in_the_text_that_it_cites() {
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain"));
    let mut session = sandbox.start(Era::Stateless).await;
    for (figure, years, names) in [
        ("smi", 2019..=2025, "month_eur day_eur"),
        ("iprem", 2018..=2026, "month_eur day_eur year_eur year_14_payments_eur"),
        ("legal_interest", 2018..=2026, "percent"),
        ("tax_late_interest", 2018..=2026, "percent"),
        ("contribution_bases", 2023..=2025, "top_base_eur bottom_base_eur bottom_group_1_eur bottom_group_3_eur"),
        ("self_employed", 2023..=2025, "lowest_base_eur highest_base_eur"),
    ] {
        for year in years {
            let answer = session.answer("get_official_figure", json!({"figure": figure, "date": year})).await;
            for period in rows(&answer["figures"]) {
                let numbers = numbers_in(&period["basis"]);
                for values in answer.get("brackets").map_or_else(|| vec![period["values"].clone()], rows) {
                    for name in names.split(' ') {
                        let value: f64 = values[name].as_str().unwrap().parse().unwrap();
                        assert!(numbers.contains(&value), "{figure} of {year}: {name} is {value}");
                    }
                }
            }
        }
    }
}
