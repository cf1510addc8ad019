//! Names of sessions and drivers, against the real calendar.

use mcp_common::testing::{assert_mentions, recordings};
use serde_json::{Value, json};

use crate::Rig;

#[tokio::test]
#[ignore = "needs the recordings"]
async fn sessions_are_found_as_people_name_them() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    for (year, grand_prix, name, circuit, found) in [
        (2024, "Spa", "quali", "Spa-Francorchamps", "Qualifying"),
        (2024, "COTA", "sprint", "Austin", "Sprint"),
        (2024, "COTA", "race", "Austin", "Race"),
        (2025, "Great Britain", "FP2", "Silverstone", "Practice 2"),
        (2023, "UK", "race", "Silverstone", "Race"),
        (2023, "baku", "sprint qualifying", "Baku", "Sprint Shootout"),
        (2024, "Brazilian GP", "sprint shootout", "Interlagos", "Sprint Qualifying"),
        (2023, "6", "race", "Monte Carlo", "Race"),
        (2026, "round 4", "practice", "Miami", "Practice 1"),
        (2024, "Italy", "race", "Monza", "Race"),
        (2025, "Spain", "race", "Catalunya", "Race"),
        (2026, "Spain", "race", "Madring", "Race"),
        (2026, "Barcelona", "race", "Catalunya", "Race"),
        (2024, "Bahrain", "FP1", "Sakhir", "Practice 1"),
    ] {
        let answer = session
            .answer("resolve_session_key", json!({"year": year, "grand_prix": grand_prix, "session": name}))
            .await;
        assert_eq!((&answer["circuit"], &answer["session"]), (&json!(circuit), &json!(found)), "{grand_prix} {year}");
        assert!(answer["round"].is_number(), "{answer}");
    }

    let answer = session.answer("resolve_session_key", json!({"year": 2024, "grand_prix": "United States"})).await;
    assert_eq!(answer["location"], "Austin");
    assert_mentions(answer["notes"].clone(), &["Miami", "Las Vegas"]);

    for (year, grand_prix, said) in [
        (2024, "Austr", &["Australian", "Austrian"][..]),
        (2023, "Imola", &["cancelled"]),
        (2026, "Jeddah", &["cancelled"]),
        (2024, "Germany", &["No Grand Prix", "Hungarian"]),
        (2022, "Monaco", &["2023"]),
    ] {
        assert_mentions(
            session.error("resolve_session_key", json!({"year": year, "grand_prix": grand_prix})).await,
            said,
        );
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn every_grand_prix_is_found_by_its_name_its_city_and_its_circuit() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    let meetings = std::fs::read(recordings().join("openf1/meetings.json")).unwrap();
    let mut meetings: Vec<Value> = serde_json::from_slice(&meetings).unwrap();
    meetings.retain(|meeting| meeting["is_cancelled"] != true && meeting["meeting_name"] != "Pre-Season Testing");
    assert_eq!(meetings.len(), 92);
    for meeting in meetings {
        for field in ["meeting_name", "location", "circuit_short_name"] {
            let question = json!({"year": meeting["year"], "grand_prix": meeting[field]});
            assert_eq!(session.answer("resolve_session_key", question).await["meeting_key"], meeting["meeting_key"]);
        }
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn numbers_and_teammates_belong_to_a_session() {
    let rig = Rig::unlimited().await;
    let mut session = rig.start().await;
    for (key, driver, name, number, teammate) in [
        (9161, "VER", "Max Verstappen", 1, "PER"),
        (9839, "max", "Max Verstappen", 1, "TSU"),
        (11282, "verstappen", "Max Verstappen", 3, "HAD"),
        (11286, "1", "Lando Norris", 1, "PIA"),
        (9616, "Hülkenberg", "Nico Hülkenberg", 27, "MAG"),
    ] {
        let answer = session.answer("resolve_driver_number", json!({"driver": driver, "session_key": key})).await;
        assert_eq!(
            json!([answer["name"], answer["driver_number"], answer["teammate"]["code"]]),
            json!([name, number, teammate])
        );
    }
    // Williams ran one car in Australia in 2024.
    let alone = session.error("compare_drivers", json!({"driver": "Albon", "session_key": 9488})).await;
    assert_mentions(alone, &["no teammate", "`other`"]);
}
