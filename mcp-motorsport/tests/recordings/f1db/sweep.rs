//! Our counts against the totals that F1DB publishes, which the server never reads.

use std::collections::HashMap;

use serde_json::json;

use super::{all_rows, text_of};

const TOTALS: [(&str, &str); 8] = [
    ("entries", "totalRaceEntries"),
    ("starts", "totalRaceStarts"),
    ("wins", "totalRaceWins"),
    ("podiums", "totalPodiums"),
    ("poles", "totalPolePositions"),
    ("fastest_laps", "totalFastestLaps"),
    ("points", "totalPoints"),
    ("titles", "totalChampionshipWins"),
];

/// Each is asked for by name through `get_career`, and is also read from the table that `query_history` offers.
#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn every_driver_and_constructor_has_f1dbs_own_totals() {
    let (mut session, _rig) = super::start().await;
    let mut differences = Vec::new();
    for (kind, count) in [("driver", 917), ("constructor", 187)] {
        let text = text_of(&format!("f1db-{kind}s.csv"));
        let published: Vec<HashMap<String, String>> =
            csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
        let ours = all_rows(&mut session, &format!("SELECT * FROM {kind}s")).await;
        assert_eq!((published.len(), ours.len()), (count, count));
        for theirs in published {
            let row = ours.iter().find(|row| row["id"] == theirs["id"]).unwrap();
            let career = session.answer("get_career", json!({kind: row[kind]})).await;
            assert_eq!(career["name"], row[kind]);
            for (field, column) in TOTALS {
                let expected: f64 = theirs[column].parse().unwrap();
                if [row, &career].iter().any(|ours| (ours[field].as_f64().unwrap() - expected).abs() > 0.011) {
                    differences
                        .push(format!("{} {field}: {} and {}, not {expected}", row[kind], row[field], career[field]));
                }
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
