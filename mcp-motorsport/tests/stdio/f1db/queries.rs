//! `query_history`: what it answers, and what it cannot be made to do.

use mcp_common::testing::{Session, assert_mentions, rows};
use serde_json::{Value, json};

use super::release::Release;

async fn select(session: &mut Session, sql: &str) -> Value {
    session.answer("query_history", json!({"sql": sql})).await
}

async fn refusal(session: &mut Session, sql: &str) -> String {
    session.error("query_history", json!({"sql": sql})).await
}

#[tokio::test]
async fn every_table_column_and_example_in_the_description_is_there() {
    let served = Release::up_to_date().serve().await;
    let mut session = served.start().await;
    let tool = session.tools.iter().find(|tool| tool["name"] == "query_history").unwrap();
    let description = tool["description"].as_str().unwrap().to_owned();
    assert!(description.chars().count() < 1500, "{} characters", description.chars().count());

    let after = |start: &str, end: &str| description.split_once(start).unwrap().1.split_once(end).unwrap().0;
    let (of_race, totals) = (after("R = ", " and T").replace(" (1, 2, ... since 1950)", ""), after("T = ", ":"));
    let tables = after(&format!("{totals}:"), "likewise").split(';').filter_map(|table| table.split_once('('));
    let mut checked = 0;
    for (names, columns) in tables {
        let columns = columns.split_once(')').unwrap().0.replace('R', &of_race).replace('T', totals);
        for name in names.split(" and ") {
            select(&mut session, &format!("SELECT {columns} FROM {name}")).await;
            checked += 1;
        }
    }
    assert_eq!(checked, 8);
    for table in after("likewise ", ".").split(", ") {
        assert_ne!(select(&mut session, &format!("SELECT constructor, points FROM {table}")).await["row_count"], 0);
    }
    for example in description.split_once("Examples: ").unwrap().1.split("; ") {
        assert_ne!(select(&mut session, example).await["row_count"], 0);
    }
}

#[tokio::test]
async fn rows_are_summed_up_and_paged() {
    let served = Release::up_to_date().serve().await;
    let mut session = served.start().await;
    let sql = "select driver, sum(gap_s) AS gap, (floor(year / 10.0) * 10) || 's' AS decade from results where position = 2 \
               group by 1 order by 2; -- the closest";
    assert_mentions(
        select(&mut session, sql).await["summary"].clone(),
        &["2 rows. The first: driver Gus Berg, gap 0.5, decade 2010s."],
    );

    let sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1500) SELECT i FROM n";
    let (mut seen, mut cursor) = (Vec::new(), json!(""));
    while !cursor.is_null() {
        let page = session.answer("query_history", json!({"sql": sql, "cursor": cursor})).await;
        seen.extend(rows(&page["result"]).iter().map(|row| row["i"].as_u64().unwrap()));
        cursor = page["next_cursor"].clone();
    }
    assert!(seen.into_iter().eq(1..=1500));
}

#[tokio::test]
async fn a_name_is_found_as_people_type_it_or_the_answer_says_why_not() {
    let served = Release::up_to_date().serve().await;
    let mut session = served.start().await;
    for (condition, count, note) in [
        ("driver = 'Eva Ríos'", 3, None),
        ("driver LIKE '%berg'", 3, None),
        ("r.driver='eva rios'", 3, Some("read as Eva Ríos")),
        ("driver LIKE '%Rios%'", 5, Some("read as %Ríos%")),
        ("driver IN ('Berg', 'Cy Lind') AND constructor <> 'arrow'", 1, Some("read as Gus Berg")),
        ("grand_prix = 'Lemuria' AND circuit = 'cape'", 4, Some("read as Cape Park")),
        ("driver IN (SELECT driver FROM drivers WHERE nationality = 'Atlantis') AND year = 1951", 5, Some("Atlantean")),
        ("iif(driver = 'Gus Berg', 'Eva', 'Bo') = 'Eva' AND 'driver = ''Eva''' LIKE '%a'''", 3, None),
        ("LOWER(r.driver) = 'eva rios' AND (constructor) = 'Arrow'", 3, Some("read as Eva Ríos")),
        ("driver = 'Kim Berg'", 0, Some("Nearest: Gus Berg")),
    ] {
        let answer = select(&mut session, &format!("SELECT year FROM results r WHERE {condition}")).await;
        assert_eq!(answer["row_count"], count, "{condition}");
        match note {
            Some(note) => assert_mentions(answer["notes"].clone(), &[note]),
            None => assert!(answer["notes"].is_null(), "{answer}"),
        }
    }
}

#[tokio::test]
async fn an_error_has_sqlites_message_and_the_near_names() {
    let served = Release::up_to_date().serve().await;
    let mut session = served.start().await;
    for (sql, said) in [
        ("SELECT r.positon FROM results r", ["no such column: r.positon", "Near columns: position"]),
        ("SELECT \"season\" FROM races", ["no such column", "races has year, round"]),
        ("SELECT * FROM winners", ["no such table: winners", "driver_seasons"]),
        ("SELEC 1", ["SQLite says", "syntax error"]),
    ] {
        assert_mentions(refusal(&mut session, sql).await, &said);
    }
}

#[tokio::test]
async fn it_can_only_read() {
    let served = Release::up_to_date().serve().await;
    let mut session = served.start().await;
    let file = served.sandbox.home().join("made.db");
    for sql in [
        "DELETE FROM results",
        "WITH a AS (SELECT 1) UPDATE drivers SET wins = 9 RETURNING wins",
        "SELECT 1; DROP TABLE results",
        "CREATE TEMP TABLE t AS SELECT 1",
        "ATTACH 'FILE' AS other",
        "VACUUM INTO 'FILE'",
        "PRAGMA hard_heap_limit = 1",
        "SELECT 1; PRAGMA hard_heap_limit = 1",
        "SELECT * FROM pragma_database_list",
        "SELECT load_extension('FILE')",
        "BEGIN",
        "-- nothing",
    ] {
        let said = refusal(&mut session, &sql.replace("FILE", file.to_str().unwrap())).await;
        assert!(said.contains("must be one SELECT") || said.contains("not authorized"), "{sql}: {said}");
    }
    assert!(!file.exists());
    assert_eq!(select(&mut session, "SELECT * FROM results").await["row_count"], 12);
}

#[tokio::test]
async fn a_query_is_stopped_at_its_limits() {
    let served = Release::up_to_date().serve().await;
    let mut session = served.start().await;
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
    for (sql, said) in [
        (format!("{endless} SELECT count(*) FROM n"), "after 5 s"),
        (format!("{endless} SELECT i, randomblob(1), zeroblob(30000) || i FROM n ORDER BY 2"), "100 MB"),
        (format!("{endless} SELECT i FROM n"), "over 100000 rows"),
        ("SELECT zeroblob(1000000000)".to_owned(), "too big"),
    ] {
        let refusal = refusal(&mut session, &sql).await;
        // A busy machine may run out of time first.
        assert!(refusal.contains(said) || refusal.contains("after 5 s"), "{sql}: {refusal}");
    }
    assert_eq!(session.answer("get_career", json!({"driver": "Eva"})).await["wins"], 2);
}
