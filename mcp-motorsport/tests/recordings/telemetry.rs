//! Car data of the 2023 Monaco Grand Prix.

use mcp_common::testing::{assert_mentions, chars, rows, told};
use serde_json::{Value, json};

use crate::Rig;

fn column(table: &Value, name: &str) -> Vec<f64> {
    rows(table).iter().filter_map(|row| row[name].as_f64()).collect()
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn verstappen_against_perez_on_their_best_laps() {
    let rig = Rig::unlimited().await;
    let question = json!({"driver": "Verstappen", "other": "Perez", "year": 2023, "grand_prix": "Monaco"});
    let answer = rig.start().await.answer("get_telemetry", question).await;
    assert_mentions(
        told(&answer),
        &["0.335 s slower", "0.059 s ahead after sector 1", "0.283 s behind", "270 km/h and Pérez 284"],
    );
    // The anchored gap cannot miss a sector line, so it is the unanchored one that is checked.
    let unanchored = column(&answer["timed_gaps"], "unanchored_gap_s");
    assert!((unanchored[0] + 0.059).abs() < 0.1 && (unanchored[1] - 0.283).abs() < 0.1, "{unanchored:?}");
    assert!((column(&answer["stretches"], "gap_s").iter().sum::<f64>() - 0.335).abs() < 1e-9);
    // The circuit is 3,337 m along its centre line.
    assert!((3250.0..3337.0).contains(&column(&answer["timed_gaps"], "distance_m")[2]));
    let chicane = rows(&answer["braking"]).into_iter().find(|zone| zone["entry_kmh"] == 270).unwrap();
    assert_eq!(chicane["apex_kmh"], 63);
    assert!(chars(&answer) < 3000, "{}", chars(&answer));
}
