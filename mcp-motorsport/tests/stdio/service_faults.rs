//! OpenF1, Jolpica and F1DB, under the table of faults.

use mcp_common::Data;
use mcp_common::testing::{Mocked, check_faults};
use serde_json::json;

use crate::f1db::release::Release;
use crate::results::{finishes, race, serve};
use crate::weekend::RACE;

#[tokio::test(flavor = "multi_thread")]
async fn every_fault_is_reported_or_answered_stale() {
    let result = [race(1960, "Atlantis", &json!({"Results": finishes()}))];
    let (_, served) = serve(&[("1960/1/results", &result)]).await;
    let openf1 = Mocked { prefix: "/v1", ..Mocked::new("OpenF1", "openf1", served.mock.uri()) };
    let jolpica = Mocked { prefix: "/f1", ..Mocked::new("Jolpica", "jolpica", served.mock.uri()) };

    let pace = |path| {
        let question = json!({"driver": "Quick", "session_key": RACE});
        openf1.asked("compare_drivers", question, path, "0.200 s faster than Steady per lap")
    };
    let probes = [
        pace("/laps").under_every_fault().needing(&["driver_number", "lap_number", "lap_duration"]),
        pace("/sessions").needing(&["session_key", "session_name", "date_start"]),
        pace("/meetings").needing(&["meeting_key", "meeting_name"]),
        pace("/stints").needing(&["lap_start"]).admitting("stints could not"),
        pace("/pit").needing(&["lap_number"]).admitting("pit stops could not"),
        pace("/race_control").needing(&["message"]).admitting("race control messages could not"),
        jolpica
            .asked("get_results", json!({"year": 1960, "grand_prix": 1}), "/results.json", "Quick (Comet) won")
            .under_every_fault()
            .needing(&["MRData", "total", "Races", "Results", "positionText"]),
    ];
    check_faults(|_| crate::sandbox(), Data::Public, &probes).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_fault_of_a_download_is_reported() {
    let served = Release::up_to_date().serve().await;
    let f1db = Mocked::new("F1DB", "f1db", served.mock.uri());
    let probe = f1db.asked("get_career", json!({"driver": "Eva"}), "/f1db-csv.zip", "3 starts, 2 wins");
    check_faults(|_| crate::bare_sandbox(), Data::Public, &[probe.under_every_fault().keeping_its_own_copy()]).await;
}
