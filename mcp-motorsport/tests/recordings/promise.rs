//! Users' questions, each answered by one call.

use std::fs;
use std::path::Path;

use mcp_common::testing::{Replay, Sandbox, recordings};
use serde_json::{Value, json};

const QUESTIONS: &str = include_str!("../questions.toml");
const WORLD: &str = "recordings";

fn recorded_races(file: &str) -> Vec<Value> {
    let reply: Value = serde_json::from_slice(&fs::read(recordings().join("jolpica").join(file)).unwrap()).unwrap();
    reply["MRData"]["RaceTable"]["Races"].as_array().unwrap().clone()
}

/// The rows of 2024 that have a 1 in `field`, as Jolpica's filter on that field gives them.
fn firsts_of_2024(field: &str) -> Vec<Value> {
    let pages = (0..5).map(|page| format!("2024/results.limit100.offset{}.json", page * 100));
    let first = |mut race: Value| {
        race["Results"].as_array_mut().unwrap().retain(|finish| finish[field] == "1");
        race["Results"].get(0).is_some().then_some(race)
    };
    pages.flat_map(|page| recorded_races(&page)).filter_map(first).collect()
}

/// Lists that were not recorded, cut from those that were. Each old calendar holds only its one recorded race.
fn write_stand_ins(folder: &Path) {
    let lists = [
        ("1951", recorded_races("1951/4/results.json")),
        ("1984", recorded_races("1984/6/results.json")),
        ("2024/results/1", firsts_of_2024("position")),
        ("2024/grid/1/results", firsts_of_2024("grid")),
    ];
    let index = lists.map(|(path, races)| {
        let file = path.replace('/', "-");
        let reply = json!({"MRData": {"total": races.len().to_string(), "RaceTable": {"Races": races}}});
        fs::write(folder.join(&file), reply.to_string()).unwrap();
        let path = format!("/ergast/f1/{path}.json");
        json!({"path": path, "query": {}, "status": 200, "content_type": "application/json", "file": file}).to_string()
    });
    fs::write(folder.join("index.jsonl"), index.join("\n")).unwrap();
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn one_call_answers_each_question() {
    let file: toml::Table = QUESTIONS.parse().unwrap();
    for question in file["question"].as_array().unwrap() {
        assert_eq!(question["world"].as_str(), Some(WORLD), "no test puts {}", question["asked"]);
    }
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-motorsport"));
    write_stand_ins(sandbox.home());
    let openf1 = Replay::start("openf1-replay", &["openf1"], &[]).await;
    let jolpica = Replay::start("replay", &["jolpica", sandbox.home().to_str().unwrap()], &[]).await;
    let config = format!(
        "[openf1]\nurl = '{}'\nrate_limit = []\n[jolpica]\nurl = '{}/ergast/f1'\nrate_limit = []",
        openf1.url, jolpica.url
    );
    sandbox.config(config).check_questions(QUESTIONS, WORLD).await;
}
