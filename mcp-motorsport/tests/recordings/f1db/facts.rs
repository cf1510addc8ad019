//! Known facts, each from one call.

use mcp_common::testing::{Session, assert_mentions, rows, told};
use serde_json::{Value, json};

async fn check(session: &mut Session, tool: &str, cases: &[(Value, &[&str])]) {
    for (question, said) in cases {
        assert_mentions(told(&session.answer(tool, question.clone()).await), said);
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn careers() {
    let (mut session, (replay, _sandbox)) = super::start().await;
    let cases: &[(Value, &[&str])] = &[
        (
            json!({"driver": "Hamilton"}),
            &["Lewis Hamilton: 391 starts, 106 wins, 207 podiums and 104 poles; 7 drivers'"],
        ),
        (json!({"driver": "Hamilton", "circuit": "Silverstone"}), &["at Silverstone: 21 starts, 9 wins"]),
        (json!({"driver": "Kevin Magnussen"}), &["1 podium and 1 pole;"]),
        (json!({"constructor": "Williams"}), &["last win: the 2012 Spanish Grand Prix"]),
        (
            json!({"driver": "Senna", "other": "Prost"}),
            &["at McLaren (1988 to 1989), Ayrton Senna had 14 wins to Alain Prost's 11"],
        ),
        (
            json!({"driver": "Hamilton", "other": "Rosberg"}),
            &["at Mercedes (2013 to 2016)", "32 wins to Nico Rosberg's 22"],
        ),
        (json!({"driver": "Schumacher", "constructor": "Ferrari"}), &["for Ferrari", "72 wins", "5 drivers' titles"]),
        (
            json!({"driver": "NOR", "year": 2024}),
            &["24 starts, 4 wins, 13 podiums", "P2 in the championship", "16–8 in races"],
        ),
        (json!({"driver": "Michael Schumacher", "year": 1997}), &["disqualified from the championship with 78"]),
        (json!({"constructor": "Lotus"}), &["Team Lotus:", "79 wins", "7 constructors' titles"]),
        (json!({"constructor": "Lotus Climax"}), &["with Climax engines", "24 wins"]),
    ];
    check(&mut session, "get_career", cases).await;
    for (typed, meant) in [
        ("Lewis", "Lewis Hamilton"),
        ("checo", "Sergio Pérez"),
        ("ALB", "Alexander Albon"),
        ("Carlos Sainz Jr.", "Carlos Sainz"),
        ("Nelson Piquet", "Nelson Piquet"),
        ("Piquet Jr", "Nelson Piquet Jr."),
        ("Giuseppe Farina", "Nino Farina"),
        ("Juan Fangio", "Juan Manuel Fangio"),
        ("Zhou Guanyu", "Guanyu Zhou"),
        ("Andrea Kimi Antonelli", "Kimi Antonelli"),
        ("raikkonen", "Kimi Räikkönen"),
    ] {
        assert_eq!(session.answer("get_career", json!({"driver": typed})).await["name"], meant);
    }
    for (shared, bearers) in [("Hill", ["Graham Hill", "Damon Hill"]), ("Rosberg", ["Nico Rosberg", "Keke Rosberg"])] {
        assert_mentions(session.error("get_career", json!({"driver": shared})).await, &bearers);
    }
    let perez = session.answer("get_career", json!({"driver": "Sergio Perez"})).await;
    let first_win = rows(&perez["milestones"]).into_iter().find(|row| row["milestone"] == "first win").unwrap();
    assert_eq!(first_win["start_no"], 190);
    let alpine = session.answer("get_career", json!({"constructor": "Alpine"})).await;
    assert_mentions(alpine["notes"].clone(), &["Toleman (1981 to 1985), Benetton", "Alpine (from 2021)"]);
    let rivals = session.answer("get_career", json!({"driver": "Senna", "other": "Prost"})).await;
    assert_eq!(rows(&rivals["head_to_head"])[0]["one_twos"], 14);
    let russell = session.answer("get_career", json!({"driver": "Russell", "year": 2024})).await;
    let spa = &rows(&russell["rounds"])[13];
    assert_eq!([&spa["grand_prix"], &spa["finish"], &spa["other_finish"]], ["Belgian", "DSQ", "1"]);
    let bearman = session.answer("get_career", json!({"driver": "Bearman", "year": 2024})).await;
    let met: Vec<_> = rows(&bearman["head_to_head"]).iter().map(|row| json!([row["other"], row["rounds"]])).collect();
    assert_eq!(met, [json!(["Nico Hülkenberg", 2]), json!(["Charles Leclerc", 1])]);
    assert_eq!(replay.hits().await.iter().filter(|hit| hit.to_string().contains("f1db-csv.zip")).count(), 1);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn records_tables_results_and_queries() {
    let (mut session, _rig) = super::start().await;
    let british = ["Most wins: Lewis Hamilton (9), then Jim Clark and Alain Prost (5 each)"];
    let records: &[(Value, &[&str])] = &[
        (json!({"by": "wins", "grand_prix": "British"}), &british),
        (json!({"by": "wins", "circuit": "British Grand Prix"}), &british),
        (json!({"by": "win_streak"}), &["10, by Max Verstappen (2023 Miami", "15, by Red Bull"]),
        (json!({"by": "points_streak"}), &["48, by Lewis Hamilton (2018 British"]),
        (json!({"by": "podium_streak"}), &["19, by Michael Schumacher"]),
        (json!({"by": "pole_streak"}), &["8, by Ayrton Senna", "Max Verstappen"]),
        (json!({"by": "win_streak", "circuit": "Monaco"}), &["5, by Ayrton Senna"]),
        (json!({"by": "closest_finish"}), &["0.010 s, in the 1971 Italian Grand Prix, won by Peter Gethin"]),
        (json!({"by": "titles"}), &["Michael Schumacher and Lewis Hamilton (7 each)", "Ferrari (16)"]),
        (json!({"year_to": 2025}), &["Youngest winner: Max Verstappen, 18 years and 228 days", "P22: John Watson"]),
    ];
    check(&mut session, "get_records", records).await;
    let brazil = session.answer("get_records", json!({"by": "wins", "grand_prix": "Brazil"})).await;
    assert_mentions(brazil["notes"].clone(), &["Not counted", "São Paulo Grand Prix"]);

    let tables: &[(Value, &[&str])] = &[
        (
            json!({"year": 2021, "progression": true}),
            &["After round 21, Max Verstappen and Lewis Hamilton were level on 369.5"],
        ),
        (json!({"year": 2021, "round": 21}), &["with 369.5 points", "Hamilton (369.5, behind on countback)"]),
        (json!({"year": 1988}), &["decided at the Japanese Grand Prix (round 15", "94 and Alain Prost scored 105"]),
        (json!({"year": 1997}), &["Michael Schumacher was disqualified"]),
        (json!({"year": 2007, "kind": "constructors"}), &["McLaren was excluded"]),
        (json!({"year": 1966, "kind": "constructors"}), &["Brabham-Repco won"]),
    ];
    check(&mut session, "get_standings", tables).await;

    let results: &[(Value, &[&str])] = &[
        (
            json!({"year": 1988, "grand_prix": "Monaco", "session": "quali"}),
            &["took pole", "1:23.998, 1.427 s ahead of Alain"],
        ),
        (json!({"year": 2022, "grand_prix": "Brazil", "session": "quali"}), &["Magnussen (Haas) took pole", "from P8"]),
        (json!({"year": 1950, "grand_prix": 1}), &["Fastest lap: Nino Farina, 1:50.600 on lap 2"]),
        (json!({"year": 1996, "grand_prix": "Monaco"}), &["3 finished; 7 were classified"]),
        (json!({"year": 1956, "grand_prix": 1}), &["both first", "by 24.400 s"]),
        (json!({"year": 2005, "grand_prix": 1, "session": "quali"}), &["3:01.460 in two laps added together"]),
        (json!({"year": 2021, "grand_prix": "Monza", "session": "sprint"}), &["Valtteri Bottas (Mercedes) won"]),
        (
            json!({"year": 2024, "grand_prix": "Spa"}),
            &["by 0.647 s from Oscar Piastri", "Disqualified: George Russell"],
        ),
    ];
    check(&mut session, "get_results", results).await;

    let sochi = json!({"year": 2021, "grand_prix": "Russia", "session": "qualifying"});
    let sochi = session.answer("get_results", sochi).await;
    assert_eq!(rows(&sochi["qualifying"]).iter().filter(|row| row["out_in"] == "Q1").count(), 4, "{sochi}");
    let sql = "SELECT driver, titles FROM drivers ORDER BY titles DESC LIMIT 2";
    assert_mentions(told(&session.answer("query_history", json!({"sql": sql})).await), &["the next shares"]);

    let sql = "SELECT driver, starts FROM drivers WHERE wins = 0 ORDER BY starts DESC LIMIT 1";
    assert_eq!(
        session.answer("query_history", json!({"sql": sql})).await["result"]["rows"],
        json!([["Nico Hülkenberg", 260]])
    );
    let sql = "SELECT driver, sum(CASE position WHEN 1 THEN 25 WHEN 2 THEN 18 WHEN 3 THEN 15 WHEN 4 THEN 12 WHEN 5 THEN 10 \
               WHEN 6 THEN 8 WHEN 7 THEN 6 WHEN 8 THEN 4 WHEN 9 THEN 2 WHEN 10 THEN 1 END) AS today \
               FROM results WHERE year = 1988 GROUP BY driver ORDER BY today DESC LIMIT 2";
    let today = session.answer("query_history", json!({"sql": sql})).await;
    assert_eq!(today["result"]["rows"], json!([["Alain Prost", 301], ["Ayrton Senna", 275]]));
}
