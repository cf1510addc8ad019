//! No argument to any tool panics or hangs.

use mcp_common::testing::check_any_input;
use serde_json::json;

use crate::f1db::release::Release;
use crate::results::{finishes, page, race};
use crate::telemetry::{duel, serve};
use crate::weekend::{PRACTICE, QUALIFYING, RACE, SPRINT};

#[tokio::test]
async fn no_argument_panics_or_hangs() {
    let mut served = serve(|_, _| {}).await;
    let races = [race(2024, "Atlantis", &json!({"Results": finishes()}))];
    for at in ["2024", "2024/1/results"] {
        page(&served.mock, at, 0, 1, &races).await;
    }
    let jolpica = format!("{}/f1", served.mock.uri());
    served.sandbox = served.sandbox.env("MCP_SERVERS_JOLPICA_URL", jolpica).env("MCP_SERVERS_JOLPICA_RATE_LIMIT", "[]");
    let zip = served.sandbox.home().join("f1db-csv.zip");
    std::fs::write(&zip, Release::up_to_date().zip()).unwrap();
    served.sandbox = served.sandbox.env("MCP_SERVERS_F1DB_FILE", zip.to_str().unwrap());
    let known = json!([
        duel(),
        {"session_key": RACE},
        {"session_key": PRACTICE, "driver": "STE"},
        {"session_key": SPRINT, "driver": "7"},
        {"session_key": QUALIFYING, "driver": "Quick", "other": "Stevens"},
        {"year": 2024, "grand_prix": "Atlantis"},
        {"year": 2024, "grand_prix": "1", "session": "race", "driver": "Quick"},
        {"year": 2010, "driver": "Eva", "other": "Berg"},
        {"year": 2010, "progression": true},
        {"constructor": "Arrow", "circuit": "Isle"},
        {"sql": "SELECT driver, wins FROM drivers WHERE driver <> 'Berg'"},
        {"year": 2099, "grand_prix": "Mars"},
        {"year": 2024, "timezone": "Pacific/Kiritimati"},
    ]);
    check_any_input(&served.sandbox, &known).await;
}
