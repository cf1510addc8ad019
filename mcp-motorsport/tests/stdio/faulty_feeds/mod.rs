//! Made-up races of six cars, each with one fault that OpenF1's feeds really have.
//!
//! `plain.json` is a sound race, in which Brandt stops on lap 7 and Arden on lap 8. Each other file replaces some of its tables.

use std::collections::BTreeMap;

use mcp_common::testing::{Era, assert_mentions, rows, told};
use serde_json::{Value, json};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer};

use crate::weekend::table;

const STRATEGY: &str = "get_tyre_strategy";
const STORY: &str = "get_race_story";

struct Race(BTreeMap<String, Vec<Value>>);

impl Race {
    fn named(name: &str) -> Self {
        let read = |name: &str| -> BTreeMap<String, Vec<Value>> {
            let file = format!("{}/tests/stdio/faulty_feeds/{name}.json", env!("CARGO_MANIFEST_DIR"));
            serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
        };
        Self(read("plain").into_iter().chain(read(name)).collect())
    }

    fn keeping(mut self, table: &str, test: impl Fn(&Value) -> bool) -> Self {
        self.0.get_mut(table).unwrap().retain(test);
        self
    }

    async fn ask(&self, tool: &str, mut question: Value) -> Value {
        let mock = MockServer::builder().start().await;
        for (name, rows) in &self.0 {
            Mock::given(path(format!("/v1/{name}"))).respond_with(table(rows)).mount(&mock).await;
        }
        let url = mock.uri();
        let sandbox = crate::sandbox()
            .config(format!("[openf1]\nurl = '{url}/v1'\nrate_limit = []\n[jolpica]\nurl = '{url}/f1'"));
        question["session_key"] = json!(70001);
        sandbox.start(Era::Stateless).await.answer(tool, question).await
    }

    /// The strategy of one driver, whose stops and tyres the other tools must give alike.
    async fn strategy_of(&self, driver: &str) -> Value {
        let strategy = self.ask(STRATEGY, json!({"driver": [driver]})).await;
        let stops = column(&strategy["stops"], "lap");
        let events = rows(&self.ask(STORY, json!({"driver": driver})).await["events"]);
        assert_eq!(
            events.iter().filter(|it| it["kind"] == "pit_stop").map(|it| it["lap"].clone()).collect::<Vec<_>>(),
            stops
        );
        let tyres = rows(&strategy["stints"]).into_iter().flat_map(|stint| {
            let laps = stint["first_lap"].as_u64().unwrap()..=stint["last_lap"].as_u64().unwrap();
            laps.map(move |_| stint["compound"].clone())
        });
        let laps = self.ask("get_lap_times", json!({"driver": driver})).await;
        assert_eq!(column(&laps["laps"], "compound"), tyres.collect::<Vec<_>>());
        strategy
    }
}

fn column(table: &Value, name: &str) -> Vec<Value> {
    if table.is_null() { Vec::new() } else { rows(table).iter().map(|row| row[name].clone()).collect() }
}

fn assert_says(answer: &Value, said: &[&str], unsaid: &[&str]) {
    let told = told(answer);
    assert_mentions(told.as_str(), said);
    assert!(!unsaid.iter().any(|words| told.contains(words)), "{told}");
}

#[tokio::test]
async fn a_run_through_the_lane_behind_the_safety_car_is_no_stop() {
    let race = Race::named("safety-car-through-the-lane");
    assert_says(
        &race.ask(STRATEGY, json!({})).await,
        &["had 6 pit stops", "6 cars made 1 stop", "Arden's 22 s"],
        &["15 s"],
    );
    assert_says(&race.strategy_of("Arden").await, &["medium 1–8, hard 9–14", "safety car through the pit lane"], &[]);

    let unannounced = race.keeping("race_control", |row| row["lap_number"] != 2);
    assert_says(&unannounced.ask(STRATEGY, json!({})).await, &["had 6 pit stops"], &["15 s"]);
}

#[tokio::test]
async fn a_stint_that_ends_on_the_wrong_lap_moves_to_the_stop() {
    for has_pit_table in [true, false] {
        let race = Race::named("stint-ends-on-the-wrong-lap").keeping("pit", |_| has_pit_table);
        let answer = race.strategy_of("Arden").await;
        assert_says(&answer, &["medium 1–6, hard 7–14", "1 pit stop (lap 6)"], &[]);
        assert_mentions(answer["notes"].clone(), &["stints disagree", "after lap 10"]);
    }
}

#[tokio::test]
async fn a_suspended_start_is_no_red_flag_on_lap_1_with_or_without_its_message() {
    for is_announced in [true, false] {
        let race = Race::named("start-suspended-then-real-stops")
            .keeping("race_control", |row| is_announced || row["category"] != "Other");
        let field = race.ask(STRATEGY, json!({})).await;
        assert_eq!(column(&field["stops"], "lap"), [9; 6]);
        assert_says(&race.strategy_of("Arden").await, &["intermediate 1–9, soft 10–14"], &["red flag"]);
        assert_says(&race.ask(STORY, json!({})).await, &["The start was suspended"], &["on lap 1"]);
    }
}

#[tokio::test]
async fn a_drive_through_is_not_taken_for_the_stop() {
    for has_pit_table in [true, false] {
        let race = Race::named("drive-through-taken-for-the-stop").keeping("pit", |_| has_pit_table);
        let said = [
            "medium 1–8, hard 9–14",
            "1 pit stop (lap 8)",
            "drive-through penalty, which is no pit stop: Corvo on lap 4",
        ];
        assert_says(&race.strategy_of("Corvo").await, &said, &["16 s"]);
    }
}

#[tokio::test]
async fn a_stint_boundary_with_no_visit_is_no_stop() {
    let race = Race::named("stint-split-with-no-visit");
    assert_says(&race.strategy_of("Arden").await, &["medium 1–8, hard 9–14", "1 pit stop (lap 8)"], &[]);
}

#[tokio::test]
async fn a_change_under_a_red_flag_is_no_stop_in_any_tool() {
    for has_pit_table in [true, false] {
        let race = Race::named("red-flag-change-in-the-story").keeping("pit", |_| has_pit_table);
        assert_says(&race.strategy_of("Arden").await, &["medium 1, hard 2–14", "no pit stop on record"], &[]);
        let story = race.ask(STORY, json!({"driver": "Arden"})).await;
        assert_says(&story, &["No pit stop", "Changed tyres under a red flag on lap 1", "Red flag on lap 1"], &[]);
    }
}

#[tokio::test]
async fn tied_crossings_give_no_order() {
    let race = Race::named("tied-crossings-ordered-by-car-number");
    let story = race.ask(STORY, json!({})).await;
    assert_says(&story, &["Arden led wherever the order is known, which is on 13 of 14 laps"], &["lead change"]);
    assert_says(&race.ask("rank_drivers", json!({"by": "start"})).await, &["There is no ranking"], &[]);
}

#[tokio::test]
async fn cars_struck_from_the_result_are_named_and_gaps_are_to_the_classified_winner() {
    let race = Race::named("struck-from-the-result");
    let said = ["by 6.400 s from Corvo", "third, 12.800 s", "Arden was disqualified", "Eklund was disqualified"];
    assert_says(&race.ask(STORY, json!({})).await, &said, &["No retirements", "adds"]);
    let result = race.ask("get_results", json!({})).await;
    assert_says(&result, &["by 6.400 s", "Disqualified: Ada Arden and Ed Eklund", "Fastest lap: Bo Brandt"], &[]);
    assert_eq!(result["winner_time_s"], 1285.4);
}

#[tokio::test]
async fn the_widest_gap_is_not_one_between_two_stops() {
    let answer = Race::named("plain").ask("compare_drivers", json!({"driver": "Arden", "other": "Brandt"})).await;
    assert_says(&answer, &["6.4 s ahead after lap 14.", "the widest gap was at the end"], &["21.0"]);
}

#[tokio::test]
async fn time_added_after_the_race_is_stated_even_for_the_winner() {
    // Five seconds on Arden's time leave every other car that much closer.
    let mut race = Race::named("plain");
    for row in race.0.get_mut("session_result").unwrap().iter_mut().filter(|row| row["position"] != 1) {
        row["gap_to_leader"] = json!(row["gap_to_leader"].as_f64().unwrap() - 5.0);
    }
    let story = race.ask(STORY, json!({"driver": "Arden"})).await;
    assert_says(&story, &["won by 1.400 s", "adds 5 s to Arden's time on track"], &["No penalty"]);
    assert_says(&race.ask(STORY, json!({"driver": "Brandt"})).await, &["No penalty for Brandt"], &["adds"]);
}

#[tokio::test]
async fn a_position_given_twice_has_a_note() {
    let mut race = Race::named("plain");
    race.0.get_mut("session_result").unwrap()[4]["position"] = json!(4);
    for tool in [STORY, "get_results"] {
        assert_mentions(race.ask(tool, json!({})).await["notes"].clone(), &["same position twice", "P4 to"]);
    }
}

#[tokio::test]
async fn a_thinly_recorded_race_makes_no_claim_about_the_rest() {
    let early = |row: &Value| row["lap_number"].as_u64() <= Some(4);
    let race = Race::named("plain")
        .keeping("laps", early)
        .keeping("session_result", |row| row["position"].as_u64() <= Some(3));
    let story = race.ask(STORY, json!({})).await;
    assert_says(&story, &["on 4 of 14 laps"], &["every lap", "No retirements"]);
    assert_mentions(story["notes"].clone(), &["not in the result: Farrow"]);
}
