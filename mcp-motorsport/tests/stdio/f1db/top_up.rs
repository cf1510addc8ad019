//! Races that Jolpica has and the release lacks.

use mcp_common::testing::{assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::path_regex;
use wiremock::{Mock, ResponseTemplate};

use super::release::{Release, Served};
use crate::results::page;

fn race(round: u32, date: &str, lists: &Value) -> Value {
    let mut race = crate::results::race(2010, "Other Name", lists);
    (race["round"], race["date"]) = (json!(round.to_string()), json!(date));
    race
}

/// Jolpica spells Gus Berg and his team otherwise, and has a newcomer in a new team.
fn finishes() -> Vec<Value> {
    let lines = [
        ("Gustav", "Berg", "1982-01-01", "Arrow F1 Team", 25),
        ("Hal", "Novak", "1990-01-01", "Bolt F1 Team", 18),
        ("Eva", "Rios", "1980-01-01", "Arrow F1 Team", 15),
    ];
    let line = |(place, (given, family, born, team, points)): (u32, (&str, &str, &str, &str, u32))| {
        json!({"number": place.to_string(), "position": place.to_string(), "positionText": place.to_string(),
            "points": points.to_string(), "grid": (4 - place).to_string(), "laps": "50", "status": "Finished",
            "Time": {"millis": (5_400_000 + place).to_string(), "time": ""}, "Q1": "1:30.000",
            "Driver": {"driverId": family, "givenName": given, "familyName": family, "dateOfBirth": born},
            "Constructor": {"constructorId": team, "name": team}})
    };
    (1..).zip(lines).map(line).collect()
}

/// Jolpica's calendar has these dates after the three that the release has, and results for the first `known`.
async fn serve(dates: &[&str], known: usize) -> Served {
    let served = Release::behind().serve().await;
    let all = ["2010-06-02", "2010-07-02", "2010-08-02"].iter().chain(dates);
    let calendar: Vec<_> = (1..).zip(all).map(|(round, date)| race(round, date, &json!({}))).collect();
    page(&served.mock, "2010", 0, calendar.len(), &calendar).await;
    for (round, date) in (4..).zip(&dates[..known]) {
        let stops = json!([{"driverId": "Berg", "lap": "9", "stop": "1", "duration": "19.500"}]);
        for (end, lists) in [
            ("results", json!({"Results": finishes()})),
            ("qualifying", json!({"QualifyingResults": finishes()})),
            ("pitstops", json!({"PitStops": stops})),
        ] {
            page(&served.mock, &format!("2010/{round}/{end}"), 0, 3, &[race(round, date, &lists)]).await;
        }
    }
    let empty = json!({"MRData": {"total": "0", "RaceTable": {"Races": []}}});
    let later_years = Mock::given(path_regex(r"^/f1/\d{4}\.json$"));
    later_years
        .respond_with(ResponseTemplate::new(200).set_body_json(empty))
        .with_priority(9)
        .mount(&served.mock)
        .await;
    served
}

#[tokio::test]
async fn added_races_count_everywhere_under_the_releases_names() {
    let served = serve(&["2010-09-02", "2010-10-02"], 2).await;
    let mut session = served.start().await;
    let gus = session.answer("get_career", json!({"driver": "Berg"})).await;
    assert_mentions(
        gus,
        &["5 starts, 3 wins", "no drivers' title", "Added from Jolpica: 2 races", r#""name":"Jolpica""#],
    );
    let eva = session.answer("get_career", json!({"driver": "Eva", "year": 2010})).await;
    assert_mentions(eva["summary"].clone(), &["5 starts, 2 wins, 5 podiums and 3 poles; champion with 98 points"]);
    let bolt = session.answer("get_career", json!({"constructor": "Bolt", "year": 2010})).await;
    assert_mentions(bolt["summary"].clone(), &["2 starts", "P2 in the championship with 36 points"]);

    let requests = served.requests().await;
    let sql = "SELECT race_no, r.grand_prix, r.constructor, engine, places_gained, pit_lane_s, q.time_s FROM results r \
               JOIN pit_stops USING (race_no, driver) JOIN qualifying q USING (race_no, driver) WHERE r.round = 4";
    let found = session.answer("query_history", json!({"sql": sql})).await;
    assert_eq!(found["result"]["rows"], json!([[6, "Lemuria Grand Prix", "Arrow", "Hum", 2, 19.5, 90]]));
    assert_eq!(served.requests().await, requests);

    let before = session.answer("get_records", json!({"year_to": 2009})).await;
    assert!(!before.to_string().contains("Jolpica"), "{before}");
    let result = session.answer("get_results", json!({"year": 2010, "grand_prix": 5})).await;
    assert_mentions(result["summary"].clone(), &["Gustav Berg (Arrow F1 Team) won"]);
}

#[tokio::test]
async fn rounds_are_matched_by_date() {
    let served = serve(&["2010-10-02"], 1).await;
    let sql = "SELECT round, grand_prix FROM races ORDER BY race_no DESC LIMIT 1";
    let found = served.start().await.answer("query_history", json!({"sql": sql})).await;
    assert_eq!(found["result"]["rows"], json!([[5, "Atlantis Grand Prix"]]));
    assert_mentions(found["notes"].clone(), &["the 2010 Lemuria Grand Prix, in F1DB's calendar and not in Jolpica's"]);
}

#[tokio::test]
async fn the_answer_says_up_to_which_race_it_counts() {
    for (known, wins, latest) in [(0, 1, "Atlantis"), (1, 2, "Lemuria")] {
        let served = serve(&["2010-09-02", "2010-10-02"], known).await;
        let mut session = served.start().await;
        let gus = session.answer("get_career", json!({"driver": "Berg"})).await;
        assert_eq!((&gus["wins"], &rows(&gus["seasons"])[0]["champion"]), (&json!(wins), &Value::Null));
        assert_mentions(gus["notes"].clone(), &[&format!("counts up to the 2010 {latest} Grand Prix"), "HTTP 404"]);
        let table = session.answer("get_standings", json!({"year": 2010})).await;
        assert_mentions(table, &["After round 3 of 5, Eva Ríos leads", "F1DB's latest table", "out of date"]);
    }
}
