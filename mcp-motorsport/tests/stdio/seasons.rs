//! What a season or a career is summed up with, so that the reader has nothing to count.

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

/// The answer, and its count of requests, from a Jolpica that has only these lists: a path, a kind of table, and the items.
async fn ask(lists: &[(&str, &str, Vec<Value>)], tool: &str, question: Value) -> (Value, usize) {
    let jolpica = MockServer::builder().start().await;
    for (at, kind, items) in lists {
        let list = if *kind == "Standings" { "StandingsLists".to_owned() } else { format!("{kind}s") };
        let body = json!({"MRData": {"total": items.len().to_string(), format!("{kind}Table"): {list: items}}});
        let reply = ResponseTemplate::new(200).set_body_json(body);
        Mock::given(path(format!("/{at}.json"))).respond_with(reply).mount(&jolpica).await;
    }
    let sandbox = crate::sandbox().config(format!("[jolpica]\nurl = '{}'\nrate_limit = []", jolpica.uri()));
    let answer = sandbox.start(Era::Stateless).await.answer(tool, question).await;
    (answer, jolpica.received_requests().await.unwrap().len())
}

fn sibling(given: &str) -> Value {
    json!({"driverId": given.to_lowercase(), "givenName": given, "familyName": "Ríos"})
}

/// A round of 2001 in which one of the family started from pole.
fn round(number: u32, given: &str, place: &str, points: &str) -> Value {
    let result = json!({"positionText": place, "points": points, "grid": "1", "laps": "50", "Driver": sibling(given),
        "Constructor": {"constructorId": "dart", "name": "Dart"}});
    json!({"season": "2001", "round": number.to_string(), "date": format!("2001-05-0{number}"), "Results": [result],
        "raceName": format!("Cape {number} Grand Prix"),
        "Circuit": {"circuitId": "cape", "circuitName": "Cape", "Location": {"locality": "Cape", "country": "Mu"}}})
}

#[tokio::test]
async fn a_champion_with_fewer_wins_is_told_who_had_more() {
    for (wins, is_said) in [("2", true), ("1", false)] {
        let table = [("1", "Ana", "30", "1"), ("2", "Eva", "20", wins)].map(|(place, given, points, wins)| {
            json!({"position": place, "positionText": place, "points": points, "wins": wins, "Driver": sibling(given)})
        });
        let lists = [("2001/driverstandings", "Standings", vec![json!({"round": "3", "DriverStandings": table})])];
        let summary = ask(&lists, "get_standings", json!({"year": 2001})).await.0["summary"].to_string();
        assert_eq!(summary.contains("Most wins"), is_said, "{summary}");
        assert_eq!(summary.contains("Eva Ríos (2), against 1 for Ana Ríos"), is_said, "{summary}");
    }
}

#[tokio::test]
async fn a_full_name_needs_no_list_of_drivers_and_a_namesake_is_passed_over() {
    let lists = [
        ("drivers/rios", "Driver", vec![sibling("Ana")]),
        ("drivers/eva_rios", "Driver", vec![sibling("Eva")]),
        ("drivers/eva/results", "Race", vec![round(1, "Eva", "2", "4.5"), round(2, "Eva", "5", "2")]),
    ];
    let (career, requests) = ask(&lists, "get_career", json!({"driver": "Eva Ríos"})).await;
    let said = ["Eva Ríos: 2 starts", "Best finish: P2 in the 2001 Cape 1 Grand Prix", "6.5 points"];
    assert_mentions(career["summary"].clone(), &said);
    assert_eq!(requests, 3);
}

#[tokio::test]
async fn a_result_without_points_still_counts_and_is_owned_up_to() {
    let mut races = vec![round(1, "Eva", "2", "6"), round(2, "Eva", "3", "4")];
    races[1]["Results"][0].as_object_mut().unwrap().remove("points");
    let lists = [("drivers/rios", "Driver", vec![sibling("Eva")]), ("drivers/eva/results", "Race", races)];
    let (career, _) = ask(&lists, "get_career", json!({"driver": "Eva Ríos"})).await;
    assert_mentions(career, &["2 podiums", "6 points", "no points for 1 result"]);
}

#[tokio::test]
async fn a_round_that_jolpica_has_no_path_for_is_the_callers_to_mend() {
    let (mut session, _served) = crate::results::serve(&[]).await;
    assert_mentions(session.error("get_results", json!({"year": 2001, "grand_prix": 100})).await, &["two digits"]);
}

#[tokio::test]
async fn one_season_lists_every_pole_sitter_and_winner_of_whichever_list_can_be_had() {
    let winners = ["Ana", "Bea", "Cy", "Di", "Eva", "Flo", "Gus", "Ana"];
    let races: Vec<_> = (1..).zip(winners).map(|(number, given)| round(number, given, "1", "10")).collect();
    let lists = [("2001/grid/1/results", "Race", races.clone()), ("2001/results/1", "Race", races)];
    let season = json!({"year_from": 2001, "year_to": 2001});

    let (both, _) = ask(&lists, "get_records", season.clone()).await;
    assert_mentions(both["summary"].clone(), &["8 races", "7 different winners"]);
    assert_eq!([&both["driver_wins"], &both["driver_poles"]].map(|table| rows(table).len()), [7, 7]);

    let (poles, _) = ask(&lists[..1], "get_records", season).await;
    assert!(poles["races"].is_null() && poles["won_from_pole"].is_null(), "{poles}");
    assert_mentions(poles, &["had 7 different pole-sitters", "Winners could not be fetched"]);
}
