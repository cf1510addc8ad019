//! Standings, careers and records, against a made-up Jolpica.

use mcp_common::testing::{Era, Sandbox, Session, assert_mentions, rows};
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
        "fangio" => ("Juan", "Fangio", "1911-06-24"),
        _ => ("Bo", "Lind", "1920-06-01"),
    };
    json!({"driverId": id, "givenName": given, "familyName": family, "dateOfBirth": born})
}

fn team() -> Value {
    json!({"constructorId": "arrow", "name": "Arrow"})
}

fn race(year: u16, round: u32, list: &str, items: &[Value]) -> Value {
    json!({"season": year.to_string(), "round": round.to_string(), "raceName": format!("Isle {round} Grand Prix"),
        "date": format!("{year}-06-{:02}", round + 1), list: items, "Circuit": circuit()})
}

fn circuit() -> Value {
    json!({"circuitId": "isle", "circuitName": "Isle Ring", "Location": {"locality": "Port", "country": "Atlantis"}})
}

fn finish(id: &str, place: &str, grid: u32, laps: u32) -> Value {
    json!({"positionText": place, "points": "0", "grid": grid.to_string(), "laps": laps.to_string(),
        "Driver": driver(id), "Constructor": team()})
}

#[tokio::test]
async fn the_leader_is_told_what_clinches_the_title() {
    let archive = Archive::new().await;
    archive.calendar(2025, 4, &[]).await;
    archive.standings("2025/3", 3, &[("ana", 62.0, 2), ("bo", 50.0, 1), ("eva", 37.0, 0)]).await;
    let mut session = archive.start().await;
    for round in [json!(3), json!("Round 3"), json!("isle 3")] {
        let answer = session.answer("get_standings", json!({"year": 2025, "round": round})).await;
        assert_mentions(
            answer["summary"].clone(),
            &["25 points left", "lose no more than 11 points to Bo Lind", "top-3"],
        );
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
async fn a_career_counts_shared_drives_once_and_non_starts_never() {
    let archive = Archive::new().await;
    archive.list("drivers", ["DriverTable", "Drivers"], json!(["ana", "eva", "bo"].map(driver))).await;
    let races = [
        race(1951, 1, "Results", &[finish("ana", "2", 1, 60), finish("ana", "3", 5, 60)]),
        race(1951, 2, "Results", &[finish("ana", "W", 4, 0)]),
        race(1951, 3, "Results", &[finish("ana", "R", 4, 0)]),
        // The car on pole here was qualified by Fangio.
        race(1951, 4, "Results", &[finish("ana", "1", 7, 77), finish("ana", "11", 1, 55)]),
        race(1952, 1, "Results", &[finish("ana", "F", 0, 0)]),
    ];
    archive.races("drivers/ana/results", &races).await;
    let mut session = archive.start().await;
    let unchecked = session.answer("get_career", json!({"driver": "ana rios"})).await;
    assert_mentions(unchecked["summary"].clone(), &["titles could not be checked"]);
    assert!(unchecked["titles"].is_null());

    archive.standings("1951", 4, &[("ana", 14.0, 1)]).await;
    let answer = session.answer("get_career", json!({"driver": "ana rios"})).await;
    assert_mentions(answer["summary"].clone(), &["3 starts, 1 win, 2 podiums and 1 pole; 1 drivers' title (1951)"]);
    let shared = session.error("get_career", json!({"driver": "Rios"})).await;
    assert_mentions(shared, &["Eva Ríos (born 1980); Ana Ríos (born 1930)"]);
}

#[tokio::test]
async fn a_year_settles_a_name_and_gives_the_head_to_head() {
    let archive = Archive::new().await;
    let results = [
        race(2010, 1, "Results", &[finish("bo", "1", 1, 50), finish("eva", "2", 9, 50)]),
        race(2010, 2, "Results", &[finish("eva", "1", 2, 50), finish("bo", "R", 1, 3)]),
        race(2010, 3, "Results", &[finish("eva", "1", 1, 50), finish("bo", "W", 2, 0)]),
    ];
    archive.races("2010/results", &results).await;
    let lap = |id, position, [q1, q2, q3]: [&str; 3]| json!({"position": position, "Driver": driver(id), "Constructor": team(), "Q1": q1, "Q2": q2, "Q3": q3});
    let sessions = [
        [lap("bo", "1", ["1:31.000", "1:30.500", "1:30.000"]), lap("eva", "9", ["1:30.900", "1:30.800", ""])],
        [lap("eva", "1", ["59.900", "59.500", "59.000"]), lap("bo", "2", ["59.000", "59.000", "59.100"])],
    ];
    let sessions: Vec<_> = sessions.iter().zip(1..).map(|(laps, n)| race(2010, n, "QualifyingResults", laps)).collect();
    archive.races("2010/qualifying", &sessions).await;
    archive.standings("2010", 3, &[("eva", 68.0, 2), ("bo", 25.0, 1)]).await;
    let mut session = archive.start().await;
    let answer = session.answer("get_career", json!({"driver": "Rios", "year": 2010})).await;
    let said = [
        "champion with 68",
        "1–1 in qualifying at the 2 rounds with a result (a median 0.100 s slower over 2",
        "1–2 on the starting grid",
        "1–1 in races (0–1 when",
    ];
    assert_mentions(answer["summary"].clone(), &said);
    let first = &rows(&answer["rounds"])[0];
    assert_eq!(json!([first["gap_s"], first["gap_phase"], first["gap_to_pole_s"]]), json!([0.3, "Q2", 0.8]));

    let team = session.answer("get_career", json!({"constructor": "arrow", "year": 2010})).await;
    assert_mentions(team["summary"].clone(), &["3 starts, 3 wins, 4 podiums and 3 poles", "Bo Lind against Eva Ríos"]);
}

#[tokio::test]
async fn a_grid_penalty_never_reads_as_a_qualifying_result() {
    // Eva was quicker both times, and was put back to 11th at round 1.
    let results = [
        race(2024, 1, "Results", &[finish("bo", "1", 1, 50), finish("eva", "2", 11, 50)]),
        race(2024, 2, "Results", &[finish("eva", "1", 1, 50), finish("bo", "2", 2, 50)]),
    ];
    let order = [("eva", "1"), ("bo", "2")]
        .map(|(id, position)| json!({"position": position, "Driver": driver(id), "Constructor": team()}));
    let sessions = [1, 2].map(|round| race(2024, round, "QualifyingResults", &order));
    for (known, said, counts, qualified) in [
        (0, "Lind: 1–1 on the starting grid, 1–1 in races", json!([null, null, 1, 1]), json!([null, null])),
        (1, "1–0 in qualifying at the 1 round with a result, 1–1 on the", json!([1, 0, 1, 1]), json!([1, null])),
        (2, "Lind: 2–0 in qualifying, 1–1 in races", json!([2, 0, null, null]), json!([1, 1])),
    ] {
        let archive = Archive::new().await;
        archive.races("2024/results", &results).await;
        if known > 0 {
            archive.races("2024/qualifying", &sessions[..known]).await;
        }
        let question = json!({"driver": "Rios", "other": "Lind", "year": 2024});
        let answer = archive.start().await.answer("get_career", question).await;
        assert_mentions(answer["summary"].clone(), &[said]);
        let (duel, rounds) = (&rows(&answer["head_to_head"])[0], rows(&answer["rounds"]));
        let columns = ["qualifying_ahead", "qualifying_behind", "grid_ahead", "grid_behind"];
        assert_eq!(json!(columns.map(|column| &duel[column])), counts);
        assert_eq!(json!([rounds[0]["qualified"], rounds[1]["qualified"]]), qualified);
        assert_eq!(json!([rounds[0]["grid"], rounds[0]["other_grid"]]), json!([11, 1]));
        assert_eq!(answer["notes"].to_string().contains("after penalties"), known < 2);
    }
}

#[tokio::test]
async fn a_pole_that_is_listed_twice_goes_to_the_driver_who_took_it() {
    let archive = Archive::new().await;
    let poles = [(1952, 8, "ascari", "moss"), (1953, 8, "fangio", "bonetto"), (1964, 9, "clark", "spence")].map(
        |(year, round, taker, other)| {
            race(year, round, "Results", &[finish(other, "R", 1, 9), finish(taker, "1", 1, 50)])
        },
    );
    archive.races("results/1", &poles).await;
    archive.races("grid/1/results", &poles).await;
    let answer = archive.start().await.answer("get_records", json!({"year_to": 1964, "limit": 9})).await;
    let years: Vec<_> = rows(&answer["driver_poles"]).iter().map(|row| row["first_year"].clone()).collect();
    assert_eq!(years, [1952, 1953, 1964]);
}

#[tokio::test]
async fn records_count_a_shared_win_once_for_the_team() {
    let archive = Archive::new().await;
    archive.list("circuits", ["CircuitTable", "Circuits"], json!([circuit()])).await;
    let winners = [
        race(1951, 4, "Results", &[finish("ana", "1", 7, 77), finish("fangio", "1", 7, 77)]),
        race(1952, 1, "Results", &[finish("ana", "1", 1, 60)]),
        race(1960, 1, "Results", &[finish("bo", "1", 20, 60)]),
    ];
    let poles = [race(1951, 4, "Results", &[finish("bo", "11", 1, 55), finish("fangio", "11", 1, 55)])];
    for scope in ["", "circuits/isle/"] {
        archive.races(&format!("{scope}results/1"), &winners).await;
        archive.races(&format!("{scope}grid/1/results"), &poles).await;
    }
    let mut session = archive.start().await;
    let said = [
        "wins: Ana Ríos (2); of constructors, Arrow (2)",
        "poles: Juan Fangio (1)",
        "Won from pole: 1 (50%)",
        "P7: Ana Ríos",
        "Youngest winner: Ana Ríos, 21 years and 4 days",
        "Oldest winner: Juan Fangio, 39 years and 346 days",
    ];
    for question in [json!({"year_to": 1959}), json!({"circuit": "atlantis", "year_to": 1959})] {
        assert_mentions(session.answer("get_records", question).await["summary"].clone(), &said);
    }
    assert_mentions(session.error("get_records", json!({"year_from": 1970, "year_to": 1980})).await, &["No race"]);
}
