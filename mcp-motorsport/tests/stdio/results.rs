//! Results, schedules and early lap times, against a made-up Jolpica beside the made-up weekend.

use mcp_common::testing::{Session, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::weekend::{Served, Weekend};

pub(crate) fn race(year: u16, name: &str, lists: &Value) -> Value {
    let mut race = json!({"season": year.to_string(), "round": "1", "raceName": format!("{name} Grand Prix"),
        "date": format!("{year}-07-07"), "time": "14:00:00Z",
        "Circuit": {"circuitId": "ring", "circuitName": "The Ring", "Location": {"locality": name, "country": name}}});
    race.as_object_mut().unwrap().extend(lists.as_object().unwrap().clone());
    race
}

fn finish(surname: &str, number: u32, position: &str, laps: u32, status: &str, millis: u32) -> Value {
    json!({"number": number.to_string(), "positionText": position, "points": "0", "grid": (10 - number).to_string(),
        "laps": laps.to_string(), "status": status, "Time": {"millis": millis.to_string(), "time": ""},
        "Driver": {"driverId": surname.to_lowercase(), "givenName": "A", "familyName": surname},
        "Constructor": {"constructorId": "comet", "name": "Comet"}})
}

pub(crate) fn finishes() -> Vec<Value> {
    vec![
        finish("Quick", 7, "1", 60, "Finished", 5_400_000),
        finish("Steady", 8, "2", 59, "Lapped", 5_404_000),
        finish("Stevens", 9, "D", 60, "Disqualified", 5_300_000),
    ]
}

pub(crate) async fn page(mock: &MockServer, at: &str, offset: usize, total: usize, races: &[Value]) {
    let body = json!({"MRData": {"total": total.to_string(), "RaceTable": {"Races": races}}});
    let request = Mock::given(path(format!("/f1/{at}.json"))).and(query_param("offset", offset.to_string()));
    request.respond_with(ResponseTemplate::new(200).set_body_json(body)).mount(mock).await;
}

pub(crate) async fn serve(replies: &[(&str, &[Value])]) -> (Session, Served) {
    let mut weekend = Weekend::new();
    weekend.table("session_result").extend([
        json!({"driver_number": 7, "position": 2, "number_of_laps": 12, "duration": 90.5}),
        json!({"driver_number": 8, "position": 1, "number_of_laps": 12, "duration": 90.25}),
    ]);
    let mut served = weekend.serve().await;
    for (at, races) in replies {
        page(&served.mock, at, 0, races.len(), races).await;
    }
    let url = format!("{}/f1", served.mock.uri());
    served.sandbox = served.sandbox.env("MCP_SERVERS_JOLPICA_URL", url);
    (served.start().await, served)
}

#[tokio::test]
async fn a_race_cut_by_the_page_limit_is_whole_and_a_lapped_car_has_no_time_gap() {
    let (mut session, served) = serve(&[]).await;
    for (offset, part) in [(0, &finishes()[..1]), (100, &finishes()[1..])] {
        page(&served.mock, "1960/1/results", offset, 102, &[race(1960, "Atlantis", &json!({"Results": part}))]).await;
    }
    let answer = session.answer("get_results", json!({"year": 1960, "grand_prix": 1})).await;
    assert_mentions(
        answer["summary"].clone(),
        &["Quick (Comet) won", "by 1 lap from A Steady", "Disqualified: A Stevens"],
    );
    let table = rows(&answer["race"]);
    assert_eq!((&table[1]["gap_s"], &table[2]["position"]), (&Value::Null, &Value::Null));
    let unclear = session.error("get_results", json!({"year": 1960, "grand_prix": 1, "driver": "Ste"})).await;
    assert_mentions(unclear, &["A Steady, A Stevens"]);
}

#[tokio::test]
async fn the_grid_stands_in_for_qualifying_that_is_not_on_record() {
    let result = [race(1960, "Atlantis", &json!({"Results": finishes()}))];
    let (mut session, _served) = serve(&[("1960/1/results", &result), ("1960/1/qualifying", &[])]).await;
    let answer = session.answer("get_results", json!({"year": 1960, "grand_prix": 1, "session": "quali"})).await;
    assert_mentions(
        answer,
        &["A Stevens (Comet) started the 1960 Atlantis Grand Prix from pole", "no qualifying times"],
    );
}

#[tokio::test]
async fn the_quickest_qualifier_is_not_given_a_pole_lost_to_a_penalty() {
    let qualifier = |at: usize, first, second| {
        let mut row = finishes().swap_remove(at);
        (row["position"], row["Q1"], row["Q2"]) = (json!((at + 1).to_string()), json!(first), json!(second));
        row
    };
    let listed =
        [qualifier(0, "1:30.000", "1:31.000"), qualifier(1, "1:30.900", "1:30.300"), qualifier(2, "1:32.000", "")];
    let qualifying = [race(2005, "Atlantis", &json!({"QualifyingResults": listed}))];
    let result = [race(2005, "Atlantis", &json!({"Results": finishes()}))];
    let (mut session, _served) = serve(&[("2005/1/results", &result), ("2005/1/qualifying", &qualifying)]).await;
    let answer = session.answer("get_results", json!({"year": 2005, "grand_prix": 1, "session": "quali"})).await;
    assert_mentions(
        answer,
        &[
            "Quick (Comet) was first",
            "3:01.000",
            "0.200 s ahead",
            "Quick started from P3",
            "Stevens started from the front",
        ],
    );
}

#[tokio::test]
async fn openf1_has_practice_and_what_jolpica_has_not_published() {
    let season = [race(2024, "Atlantis", &json!({}))];
    let (mut session, _served) = serve(&[("2024", &season), ("2024/1/results", &[])]).await;
    let race = session.answer("get_results", json!({"year": 2024, "grand_prix": "Atlantis"})).await;
    assert_mentions(race, &["Bo Steady (Comet) won", "from OpenF1", "Jolpica has no race result"]);
    let practice = session.answer("get_results", json!({"year": 2024, "grand_prix": 1, "session": "FP1"})).await;
    assert_mentions(
        practice,
        &["Bo Steady (Comet) was first", "1:30.250", "0.250 s ahead of Ada Quick", "gives no reason: Cy Stevens"],
    );
    let absent = json!({"year": 2024, "grand_prix": 1, "session": "FP1", "driver": 9});
    assert_mentions(session.error("get_results", absent).await, &["gives no reason: Cy Stevens"]);
}

#[tokio::test]
async fn what_was_not_run_is_refused_with_the_reason() {
    let [past, future] = [(2024, "Atlantis"), (2099, "Martian")].map(|(year, name)| [race(year, name, &json!({}))]);
    let replies: [(_, &[Value]); 5] =
        [("2024", &past), ("2099", &future), ("2099/1/results", &[]), ("2024/1/sprint", &[]), ("2024/9/results", &[])];
    let (mut session, _served) = serve(&replies).await;
    for (tool, question, expected) in [
        ("get_results", json!({"year": 2099, "grand_prix": 1}), "not been run yet: it starts on 2099-07-07"),
        ("get_results", json!({"year": 2024, "grand_prix": "Lemuria"}), "was cancelled"),
        ("get_results", json!({"year": 2024, "grand_prix": 1, "session": "sprint"}), "has no sprint"),
        ("get_results", json!({"year": 2024, "grand_prix": 9}), "rounds 1 to 1"),
        ("get_results", json!({"year": 2010, "session": "FP1"}), "starts in 2023"),
        ("compare_drivers", json!({"driver": "Quick", "grand_prix": "Atlantis 2010"}), "get_lap_times has race laps"),
        ("get_lap_times", json!({"driver": "Quick", "year": 1990}), "races from 1996"),
    ] {
        assert_mentions(session.error(tool, question).await, &[expected]);
    }
    let schedule = session.answer("get_schedule", json!({"year": 2099, "timezone": "asia/tokyo"})).await;
    assert_mentions(schedule, &["Next is the 2099 Martian Grand Prix", "2099-07-07 23:00 Asia/Tokyo"]);
}

#[tokio::test]
async fn early_laps_have_stops_and_no_sectors() {
    let laps = [(1, "1:35.000"), (2, "1:50.000"), (3, "40:00.000"), (4, "1:30.500")].map(|(number, time)| {
        json!({"number": number.to_string(), "Timings": [{"driverId": "quick", "position": "2", "time": time}]})
    });
    let [result, laps, stops] = [
        json!({"Results": finishes()}),
        json!({"Laps": laps}),
        json!({"PitStops": [{"driverId": "quick", "lap": "2"}]}),
    ]
    .map(|lists| [race(2012, "Atlantis", &lists)]);
    let (mut session, _served) =
        serve(&[("2012/1/results", &result), ("2012/1/drivers/quick/laps", &laps), ("2012/1/pitstops", &stops)]).await;
    let answer = session.answer("get_lap_times", json!({"year": 2012, "grand_prix": 1, "driver": 7})).await;
    assert_eq!(rows(&answer["laps"])[2]["marks"], "out-lap, stopped");
    assert_mentions(answer, &["1:30.500 (lap 4)", "pits on lap 2", "no sectors", "lacks 56 laps"]);
}

#[tokio::test]
async fn a_null_or_an_unreadable_round_costs_only_itself() {
    let mut season = ["Atlantis", "Lemuria", "Mu", "Thule"].map(|name| race(1960, name, &json!({})));
    for (round, race) in (1..).zip(&mut season) {
        race["round"] = json!(round.to_string());
    }
    season[0]["Circuit"]["Location"] = json!({"locality": null, "country": null});
    season[1]["raceName"] = Value::Null;
    season[2].as_object_mut().unwrap().remove("date");
    let (mut session, _served) = serve(&[("1960", &season)]).await;
    let answer = session.answer("get_schedule", json!({"year": 1960})).await;
    assert_eq!(rows(&answer["rounds"]).iter().map(|row| row["round"].clone()).collect::<Vec<_>>(), [1, 2, 4]);
    assert_mentions(answer["notes"].clone(), &["1 row of Jolpica's Races could not be read"]);
}
