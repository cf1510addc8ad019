//! Careers, records, results and tables.

use mcp_common::testing::{assert_mentions, rows, told};
use serde_json::json;

use super::release::Release;

#[tokio::test]
async fn a_career_counts_shared_drives_once_and_non_starts_never() {
    let served = Release::up_to_date().serve().await;
    let mut session = served.start().await;
    for (question, said) in [
        (json!({"driver": "ana rios"}), "1 start, 1 win, 1 podium and 0 poles; no drivers' title"),
        (json!({"driver": "Bo"}), "2 starts, 2 wins, 2 podiums and 2 poles; 1 drivers' title (1951)"),
        (
            json!({"constructor": "Arrow Racing"}),
            "5 starts, 5 wins, 7 podiums and 5 poles; 1 constructors' title (2010)",
        ),
        (json!({"constructor": "Arrow-Hum"}), "Arrow with Hum engines: 5 starts"),
        (json!({"driver": "Eva", "circuit": "isle"}), "Eva Ríos at Isle Ring: 2 starts, 1 win, 2 podiums and 1 pole."),
        (json!({"driver": "Eva", "circuit": "Lemuria GP"}), "in the Lemuria Grand Prix: 1 start, 1 win"),
        (json!({"driver": "Eva", "constructor": "Dart"}), "Eva Ríos for Dart: no race entered."),
    ] {
        assert_mentions(told(&session.answer("get_career", question).await), &[said]);
    }
    let eva = session.answer("get_career", json!({"driver": "Eva"})).await;
    assert_mentions(told(&eva), &["First win: the 2010 Lemuria Grand Prix; last win: the 2010 Atlantis"]);
    assert_eq!(rows(&eva["seasons"])[0]["championship_position"], 1);
    assert_eq!(eva["sources"].as_array().unwrap().len(), 1);
    assert_eq!(served.requests().await, 1);
}

#[tokio::test]
async fn a_surname_is_its_best_known_bearer_unless_it_is_really_shared() {
    let served = Release::up_to_date().serve().await;
    let mut session = served.start().await;
    let lind = session.answer("get_career", json!({"driver": "LIND"})).await;
    assert_mentions(lind["notes"].clone(), &["was read as Bo Lind. It also fits Cy Lind (2010, 1 start)"]);
    assert_eq!(session.answer("get_career", json!({"driver": "Lind", "year": 2010})).await["name"], "Cy Lind");
    assert_eq!(session.answer("get_career", json!({"driver": "Eva Maria Rios"})).await["name"], "Eva Ríos");
    assert_mentions(session.error("get_career", json!({"driver": "Kim Berg"})).await, &["Nearest: Gus Berg"]);

    let mut release = Release::up_to_date();
    let bo = release.file("drivers").iter_mut().find(|driver| driver["id"] == "bo").unwrap();
    (bo["name"], bo["lastName"]) = (json!("Bo Ríos"), json!("Ríos"));
    let served = release.serve().await;
    let mut session = served.start().await;
    assert_mentions(session.error("get_career", json!({"driver": "Rios"})).await, &["Eva Ríos (2010", "Bo Ríos (1951"]);
    assert_eq!(session.answer("get_career", json!({"driver": "Rios", "other": "Berg"})).await["name"], "Eva Ríos");
}

#[tokio::test]
async fn a_head_to_head_is_of_a_season_or_of_those_that_were_shared() {
    let served = Release::up_to_date().serve().await;
    let mut session = served.start().await;
    let season = session.answer("get_career", json!({"driver": "Rios", "year": 2010})).await;
    let said = ["champion with 68", "1–2 in qualifying (a median 0.100 s slower over 3", "2–1 in races (1–1 when"];
    assert_mentions(told(&season), &said);
    let first = &rows(&season["rounds"])[0];
    assert_eq!(json!([first["gap_s"], first["gap_phase"], first["gap_to_pole_s"]]), json!([0.8, "Q1", 0.8]));
    for other in ["Berg", "teammate"] {
        let career = session.answer("get_career", json!({"driver": "Eva", "other": other})).await;
        assert_mentions(told(&career), &["As teammates at Arrow (2010), Eva Ríos had 2 wins to Gus Berg's 1"]);
    }
    let teams = session.answer("get_career", json!({"constructor": "Arrow", "other": "Dart"})).await;
    assert_mentions(told(&teams), &["Arrow had 3 wins to Dart's 0, with 5–0 in podiums"]);
    assert_mentions(session.error("get_career", json!({"driver": "Eva", "other": "Bo"})).await, &["shared no season"]);
}

#[tokio::test]
async fn a_grid_penalty_never_reads_as_a_qualifying_result() {
    let mut release = Release::up_to_date();
    release.file("races-qualifying-results").retain(|row| row["round"] != 1);
    let served = release.serve().await;
    let answer = served.start().await.answer("get_career", json!({"driver": "Eva", "year": 2010})).await;
    assert_mentions(
        &*answer.to_string(),
        &["1–1 in qualifying at the 2 rounds with a result", "1–2 on the starting grid"],
    );
    let first = &rows(&answer["rounds"])[0];
    assert_eq!(json!([first["qualified"], first["grid"]]), json!([null, 9]));
}

#[tokio::test]
async fn every_kind_of_record_is_counted() {
    let served = Release::up_to_date().serve().await;
    let mut session = served.start().await;
    for (by, said) in [
        (
            "wins",
            "Most wins: Bo Lind and Eva Ríos (2 each), then Ana Ríos and Gus Berg (1 each); of constructors, Arrow (5)",
        ),
        ("poles", "Most poles: Bo Lind and Gus Berg (2 each)"),
        ("podiums", "Most podiums: Eva Ríos (3)"),
        ("starts", "Most starts: Eva Ríos and Gus Berg (3 each)"),
        ("fastest_laps", "Most fastest laps: Eva Ríos (2)"),
        ("points", "Eva Ríos (68), then Gus Berg (43); of constructors, Arrow (111)"),
        ("titles", "Most titles: Bo Lind and Eva Ríos (1 each); of constructors, Arrow (1)"),
        ("win_streak", "of constructors, 5, by Arrow (1951 Atlantis Grand Prix to 2010 Atlantis Grand Prix)"),
        ("closest_finish", "0.500 s, in the 2010 Lemuria Grand Prix, won by Eva Ríos from Gus Berg"),
        ("retirements", "of 3 in all: engine (3)"),
        ("places_gained", "7, by Eva Ríos (P9 to P2, 2010 Atlantis Grand Prix)"),
        ("pit_stops", "20.101 s, by Gus Berg (2010 Atlantis Grand Prix)"),
    ] {
        assert_mentions(told(&session.answer("get_records", json!({"by": by})).await), &[said]);
    }
    let early = session.answer("get_records", json!({"year_to": 1959})).await;
    let said =
        ["2 races", "wins: Bo Lind (2); of constructors, Arrow (2)", "pole: 1 (50%)", "Ana Ríos, 21 years and 1 day ("];
    assert_mentions(told(&early), &said);
    for question in
        [json!({"grand_prix": "Lemuria"}), json!({"circuit": "lemuria grand prix"}), json!({"grand_prix": "Cape"})]
    {
        assert_eq!(session.answer("get_records", question).await["races"], 2);
    }
    for (question, said) in [
        (json!({"year_from": 1970, "year_to": 1980}), "No race"),
        (json!({"by": "titles", "circuit": "Isle"}), "over a season"),
        (json!({"by": "pit_stops", "year_to": 1960}), "begin in 1994"),
        (json!({"circuit": "Port"}), "fits several"),
    ] {
        assert_mentions(session.error("get_records", question).await, &[said]);
    }
}

#[tokio::test]
async fn an_old_result_has_its_times_and_a_table_its_course() {
    let served = Release::up_to_date().serve().await;
    let mut session = served.start().await;
    let race = session.answer("get_results", json!({"year": 1951, "grand_prix": "Isle Ring"})).await;
    assert_mentions(told(&race), &["Ana Ríos and Bo Lind (Arrow), sharing a car", "Ana Ríos, 1:31.100 on lap 40"]);
    let qualifying = session.answer("get_results", json!({"year": 1951, "grand_prix": 1, "session": "quali"})).await;
    assert_mentions(told(&qualifying), &["Bo Lind (Arrow) took pole", "1:30.100, 0.100 s ahead"]);
    assert_mentions(session.error("get_results", json!({"year": 1951, "grand_prix": 9})).await, &["rounds 1 to 2"]);

    let (table, picture) = session.chart("get_standings", json!({"year": 2010, "progression": true})).await;
    let said =
        ["Eva Ríos won", "Gus Berg led first, and the lead changed 1 time: to Eva Ríos at round 2", "level on 43 each"];
    assert_mentions(told(&table), &said);
    assert_eq!(rows(&table["points_by_round"])[0]["points"], json!([18, 43, 68]));
    assert_eq!(rows(&table["standings"])[2]["status"], "not classified");
    assert!(picture.pixels_of(0x4F_A8_FF) > 100);
    let early = session.answer("get_standings", json!({"year": 2010, "round": "Lemuria", "progression": true})).await;
    assert_eq!(rows(&early["progression"]).len(), 2);
    assert_eq!(served.requests().await, 1, "Jolpica is not asked");
}
