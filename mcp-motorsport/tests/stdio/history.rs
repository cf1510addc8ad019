//! The fight for a title, from a made-up Jolpica while F1DB cannot be reached.

use mcp_common::testing::{Era, Sandbox, Session, assert_mentions, rows, told};
use serde_json::{Value, json};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

struct Archive {
    server: MockServer,
    sandbox: Sandbox,
}

impl Archive {
    async fn new() -> Self {
        let server = MockServer::builder().start().await;
        let sandbox = crate::sandbox().config(format!("[jolpica]\nurl = '{}'\nrate_limit = []", server.uri()));
        Self { server, sandbox }
    }

    async fn start(&self) -> Session {
        self.sandbox.start(Era::Stateless).await
    }

    async fn list(&self, at: &str, [table, list]: [&str; 2], items: Value) {
        let total = items.as_array().unwrap().len().to_string();
        let reply = ResponseTemplate::new(200).set_body_json(json!({"MRData": {"total": total, table: {list: items}}}));
        Mock::given(path(format!("/{at}.json"))).respond_with(reply).mount(&self.server).await;
    }

    async fn races(&self, at: &str, races: &[Value]) {
        self.list(at, ["RaceTable", "Races"], json!(races)).await;
    }

    async fn calendar(&self, year: u16, rounds: u32, sprints: &[u32]) {
        let mut races: Vec<_> = (1..=rounds).map(|round| race(year, round, "Results", &[])).collect();
        for &round in sprints {
            races[round as usize - 1]["Sprint"] = json!({"date": format!("{year}-06-01")});
        }
        self.races(&year.to_string(), &races).await;
    }

    async fn standings(&self, at: &str, round: u32, table: &[(&str, f64, u32)]) {
        let row = |(&(id, points, wins), place): (&(&str, f64, u32), u32)| {
            json!({"position": place.to_string(), "positionText": place.to_string(), "points": points.to_string(),
                "wins": wins.to_string(), "Driver": driver(id), "Constructors": []})
        };
        let table: Vec<_> = table.iter().zip(1..).map(row).collect();
        let lists = json!([{"round": round.to_string(), "DriverStandings": table}]);
        self.list(&format!("{at}/driverstandings"), ["StandingsTable", "StandingsLists"], lists).await;
    }
}

fn driver(id: &str) -> Value {
    let (given, family, born) = match id {
        "ana" => ("Ana", "Ríos", "1930-06-01"),
        "eva" => ("Eva", "Ríos", "1980-01-01"),
        _ => ("Bo", "Lind", "1920-06-01"),
    };
    json!({"driverId": id, "givenName": given, "familyName": family, "dateOfBirth": born})
}

fn race(year: u16, round: u32, list: &str, items: &[Value]) -> Value {
    json!({"season": year.to_string(), "round": round.to_string(), "raceName": format!("Isle {round} Grand Prix"),
        "date": format!("{year}-06-{:02}", round + 1), list: items, "Circuit": circuit()})
}

fn circuit() -> Value {
    json!({"circuitId": "isle", "circuitName": "Isle Ring", "Location": {"locality": "Port", "country": "Atlantis"}})
}

#[tokio::test]
async fn the_leader_is_told_what_clinches_the_title() {
    let archive = Archive::new().await;
    archive.calendar(2025, 4, &[]).await;
    archive.standings("2025/3", 3, &[("ana", 62.0, 2), ("bo", 50.0, 1), ("eva", 37.0, 0)]).await;
    let mut session = archive.start().await;
    for round in [json!(3), json!("Round 3"), json!("isle 3")] {
        let answer = session.answer("get_standings", json!({"year": 2025, "round": round})).await;
        assert_mentions(told(&answer), &["25 points left", "lose no more than 12 points to Bo Lind", "top-3"]);
        // Eva can only draw level, with fewer wins.
        assert_eq!(rows(&answer["standings"])[2]["can_win_title"], false);
    }
}

#[tokio::test]
async fn a_table_ahead_of_its_races_keeps_the_race_open_and_tells_if_the_sprint_is_in() {
    for (points, left) in [(50.0, "33 points left in 1 race and 1 sprint"), (58.0, "25 points left in 1 race,")] {
        let archive = Archive::new().await;
        archive.calendar(2025, 3, &[3]).await;
        archive.standings("2025/2", 2, &[("ana", 50.0, 2), ("bo", 36.0, 0)]).await;
        archive.standings("2025", 3, &[("ana", points, 2), ("bo", 36.0, 0)]).await;
        let answer = archive.start().await.answer("get_standings", json!({"year": 2025})).await;
        assert_mentions(answer, &[left, "Ana Ríos leads", "labels this table round 3"]);
    }
}

#[tokio::test]
async fn nothing_is_claimed_when_scores_could_be_dropped() {
    let archive = Archive::new().await;
    archive.calendar(1988, 4, &[]).await;
    archive.standings("1988/3", 3, &[("ana", 27.0, 3), ("bo", 6.0, 0)]).await;
    let mut session = archive.start().await;
    let answer = session.answer("get_standings", json!({"year": 1988, "round": 3})).await;
    assert_mentions(answer["notes"].clone(), &["only the best results counted"]);
    assert!(!answer.to_string().contains("clinch") && rows(&answer["standings"])[0]["can_win_title"].is_null());
    assert_mentions(session.error("get_standings", json!({"year": 1955, "kind": "constructors"})).await, &["1958"]);
}

#[tokio::test]
async fn a_champion_with_fewer_wins_is_told_who_had_more() {
    for (wins, is_said) in [(2, true), (1, false)] {
        let archive = Archive::new().await;
        archive.standings("2001", 3, &[("ana", 30.0, 1), ("eva", 20.0, wins)]).await;
        let answer = archive.start().await.answer("get_standings", json!({"year": 2001})).await;
        assert_mentions(answer["notes"].clone(), &["This is from Jolpica, because F1DB could not be reached"]);
        let summary = told(&answer);
        assert_eq!(summary.contains("Most wins"), is_said, "{summary}");
        assert_eq!(summary.contains("Eva Ríos (2), against 1 for Ana Ríos"), is_said, "{summary}");
    }
}

#[tokio::test]
async fn a_round_that_jolpica_has_no_path_for_is_the_callers_to_mend() {
    let (mut session, _served) = crate::results::serve(&[]).await;
    assert_mentions(session.error("get_results", json!({"year": 2001, "grand_prix": 100})).await, &["two digits"]);
}
