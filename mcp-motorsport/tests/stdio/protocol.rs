//! Prompts, resources and completion.

use mcp_common::testing::{Era, assert_mentions};
use serde_json::json;

use crate::results::{finishes, race, serve};

const RESULTS: &str = "f1://{year}/{round}/results";

#[tokio::test]
async fn a_result_is_a_resource_by_round_or_by_name() {
    let result = [race(1960, "Atlantis", &json!({"Results": finishes()}))];
    let (mut session, _served) = serve(&[("1960", &result), ("1960/1/results", &result)]).await;
    let answer = session.answer("get_results", json!({"year": 1960, "grand_prix": 1})).await;
    for uri in ["f1://1960/1/results", "f1://1960/Atlantis%20GP/results"] {
        assert_eq!(session.read(uri).await.unwrap()["race"], answer["race"]);
    }
    assert_mentions(session.read("f1://1960/Mu/results").await.unwrap_err(), &["not found", "There are: Atlantis"]);
    assert_mentions(session.read("f1://1900/1/results").await.unwrap_err(), &["not found", "year"]);
}

#[tokio::test]
async fn completion_goes_by_the_year_filled_in_and_asks_once() {
    let calendars = [(1960, "Atlantis"), (1961, "Lemuria")].map(|(year, name)| [race(year, name, &json!({}))]);
    let (mut session, served) = serve(&[("1960", &calendars[0]), ("1961", &calendars[1])]).await;
    for (year, typed, name) in [("1960", "", "Atlantis"), ("1960", "the ri", "Atlantis"), ("1961", "LEM", "Lemuria")] {
        let names = session.complete("race_debrief", "grand_prix", typed, json!({"year": year})).await;
        assert_eq!(names, [format!("{name} Grand Prix")]);
        assert_eq!(session.complete(RESULTS, "round", typed, json!({"year": year})).await, ["1"]);
    }
    for year in ["196", "../1960", "2099"] {
        assert!(session.complete(RESULTS, "round", "", json!({"year": year})).await.is_empty());
    }
    assert_eq!(session.complete(RESULTS, "year", "195", json!({})).await[..2], ["1959", "1958"]);
    assert_eq!(served.requests_for(".json").await, 2);
}

#[tokio::test]
async fn a_prompt_names_only_calls_that_its_year_can_answer() {
    let mut session = crate::sandbox().start(Era::Handshake).await;
    let latest = session.prompt("race_debrief", json!({})).await.unwrap();
    assert_mentions(latest, &["get_results()", "get_race_story(chart=true)"]);
    for old in [json!({"year": "1996", "grand_prix": "Monaco"}), json!({"grand_prix": "Monaco 1996"})] {
        let text = session.prompt("race_debrief", old).await.unwrap();
        assert!(text.contains("get_results(") && !text.contains("get_race_story"), "{text}");
    }
    for (year, is_timed) in [("2022", false), ("2023", true)] {
        let given = json!({"year": year, "driver": "a\"), b", "grand_prix": "Monaco"});
        let text = session.prompt("teammate_battle", given).await.unwrap();
        assert!(text.contains(&format!(r#"get_career(year="{year}", driver="a\"), b")"#)), "{text}");
        assert_eq!(text.contains("compare_drivers"), is_timed);
    }
    assert_mentions(session.prompt("race_debrief", json!({"year": "24"})).await.unwrap_err(), &["from 1950"]);
}
