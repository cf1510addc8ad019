//! Prompts, resources and completion, from real seasons.

use mcp_common::testing::{Era, assert_mentions};
use serde_json::{Map, Value, json};

use crate::results::start;

/// The lines of a prompt that read `- tool(name="value", chart=true)`.
fn calls(prompt: &str) -> Vec<(&str, Map<String, Value>)> {
    let lines = prompt.lines().filter_map(|line| line.strip_prefix("- ")?.strip_suffix(')')?.split_once('('));
    let argument = |pair: &str| {
        let (name, value) = pair.split_once('=').unwrap();
        (name.to_owned(), serde_json::from_str(value).unwrap())
    };
    lines.map(|(tool, pairs)| (tool, pairs.split(", ").map(argument).collect())).collect()
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn suggested_values_fill_a_prompt_whose_calls_all_succeed() {
    let (_, _replays, sandbox) = start("").await;
    let sandbox = crate::with_f1db(sandbox);
    let mut session = sandbox.start(Era::Stateless).await;
    let filled = json!({"year": "2024"});
    let races = session.complete("race_debrief", "grand_prix", "melb", filled.clone()).await;
    let drivers = session.complete("teammate_battle", "driver", "checo", filled).await;
    assert_eq!([races.concat(), drivers.concat()], ["Australian Grand Prix", "Sergio Pérez"]);
    for (prompt, count) in [("race_debrief", 4), ("teammate_battle", 3)] {
        let given = json!({"year": "2024", "grand_prix": races[0], "driver": drivers[0]});
        let text = session.prompt(prompt, given).await.unwrap();
        assert_eq!(calls(&text).len(), count, "{text}");
        for (tool, mut arguments) in calls(&text) {
            // The laps of that weekend's qualifying were not recorded.
            if arguments.get("session").is_some_and(|session| session == "qualifying") {
                arguments.extend([("year".into(), json!(2023)), ("grand_prix".into(), json!("Singapore"))]);
            }
            assert_mentions(session.answer(tool, arguments.into()).await["summary"].clone(), &["Pérez"]);
        }
    }
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn a_suggested_round_reads_that_race() {
    let (mut session, _replays, _sandbox) = start("").await;
    let rounds = session.complete("f1://{year}/{round}/results", "round", "albert park", json!({"year": "2024"})).await;
    assert_eq!(rounds, ["3"]);
    let result = session.read("f1://2024/3/results").await.unwrap();
    assert_mentions(result["summary"].clone(), &["Sainz (Ferrari) won", "Australian"]);
}
