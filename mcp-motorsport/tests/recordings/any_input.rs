//! No argument to any tool panics or hangs on real races, standings and careers.

use mcp_common::testing::{Replay, check_any_input};
use serde_json::json;

use crate::Rig;

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn no_argument_panics_or_hangs() {
    let jolpica = Replay::start("replay", &["jolpica"], &[]).await;
    let more = format!("rate_limit = []\n[jolpica]\nurl = '{}/ergast/f1'\nrate_limit = []", jolpica.url);
    let rig = Rig::new(&[], &more).await;
    let known = json!([
        {"year": 2025},
        {"year": 1997, "kind": "drivers"},
        {"driver": "Senna", "other": "Prost"},
        {"sql": "SELECT * FROM races WHERE circuit = 'Spa'"},
        {"year": 2024, "driver": "Norris"},
        {"year": 2023, "grand_prix": "Singapore", "session": "qualifying", "driver": "Verstappen"},
        {"year": 2023, "grand_prix": "Monaco", "driver": "Alonso"},
    ]);
    check_any_input(&crate::with_f1db(rig.sandbox), &known).await;
}
