//! The lists of the live Jolpica that standings, careers and records read.

use mcp_common::testing::{Era, Sandbox, assert_mentions};
use serde_json::json;

#[tokio::test]
#[ignore = "asks the live service"]
async fn history_still_has_its_shape() {
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-motorsport")).env("NO_PROXY", "*");
    let mut session = sandbox.start(Era::Stateless).await;
    for (tool, question, said) in [
        ("get_standings", json!({"year": 2025, "round": 23}), "A top-3 finish is enough"),
        ("get_career", json!({"driver": "Nico Rosberg"}), "1 drivers' title (2016)"),
        ("get_career", json!({"constructor": "Brawn"}), "1 constructors' title (2009)"),
        ("get_career", json!({"driver": "Norris", "year": 2024}), "median gap to pole"),
        ("get_records", json!({"circuit": "Monaco", "year_to": 2020}), "Ayrton Senna (6)"),
        ("get_records", json!({"year_to": 2010}), "Most poles: Michael Schumacher"),
    ] {
        assert_mentions(session.answer(tool, question).await["summary"].clone(), &[said]);
    }
}
