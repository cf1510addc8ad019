//! Downloading the database, keeping it, and refreshing it.

use std::fs::File;
use std::time::{Duration, SystemTime};

use mcp_common::testing::{Session, assert_mentions};
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use super::release::{Release, Served};

async fn ask(session: &mut Session) -> Value {
    session.answer("get_career", json!({"driver": "Eva", "year": 2010})).await
}

fn zip(bytes: Vec<u8>) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_bytes(bytes)
}

fn renamed() -> Vec<u8> {
    Release::up_to_date().zip_with(|_, csv| Some(csv.replace("Eva Ríos", "Eva Reyes")))
}

fn age(served: &Served, hours: u64) {
    let file = File::options().write(true).open(&served.databases()[0]).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_hours(hours)).unwrap();
}

#[tokio::test]
async fn processes_share_one_download_which_cache_clear_deletes() {
    let served = Release::up_to_date().serve().await;
    let (mut one, mut other) = (served.start().await, served.start().await);
    assert_eq!(served.requests().await, 0, "nothing is fetched at start");
    let (first, second) = tokio::join!(ask(&mut one), ask(&mut other));
    assert_eq!(second["summary"], first["summary"]);
    assert_eq!(ask(&mut served.start().await).await["summary"], first["summary"]);
    assert_eq!((served.requests().await, served.databases().len()), (1, 1));

    assert!(served.sandbox.run(&["cache", "clear"]).await.status.success());
    assert!(served.databases().is_empty());
    assert_eq!(ask(&mut one).await["summary"], first["summary"]);
    assert_eq!(ask(&mut served.start().await).await["summary"], first["summary"]);
    assert_eq!(served.requests().await, 2);
}

#[tokio::test]
async fn without_a_disk_cache_it_stays_in_memory() {
    for (variable, value) in
        [("MCP_SERVERS_CACHE_DISK", "false"), ("MCP_SERVERS_CACHE_DIR", "config.toml/under-a-file")]
    {
        let mut served = Release::up_to_date().serve().await;
        served.sandbox = served.sandbox.env(variable, value);
        let mut session = served.start().await;
        assert_eq!(ask(&mut session).await["wins"], 2);
        assert_eq!(session.answer("query_history", json!({"sql": "SELECT * FROM races"})).await["row_count"], 5);
        assert_eq!((served.requests().await, served.databases().len()), (1, 0));
    }
}

#[tokio::test]
async fn it_is_refreshed_weekly_and_the_old_one_serves_if_that_fails() {
    let served = Release::up_to_date().serve().await;
    ask(&mut served.start().await).await;
    served.reply(zip(renamed())).await;
    age(&served, 6 * 24);
    assert_eq!(ask(&mut served.start().await).await["name"], "Eva Ríos");

    age(&served, 8 * 24);
    for (reply, said) in [(ResponseTemplate::new(404), "HTTP 404"), (zip(renamed()[..900].to_vec()), "cut off")] {
        served.reply(reply).await;
        let mut session = served.start().await;
        for _ in 0..2 {
            assert_mentions(ask(&mut session).await, &["Eva Ríos", "Stale data from F1DB", said]);
        }
        assert_eq!(served.requests().await, 1, "a failure is not tried again at once");
    }
    served.reply(zip(renamed())).await;
    assert_eq!(ask(&mut served.start().await).await["name"], "Eva Reyes");
    assert_eq!(served.databases().len(), 1);
}

#[tokio::test]
async fn it_is_refreshed_sooner_while_it_lacks_a_race() {
    let served = Release::behind().serve().await;
    ask(&mut served.start().await).await;
    for (hours, downloads) in [(5, 1), (7, 2)] {
        age(&served, hours);
        ask(&mut served.start().await).await;
        assert_eq!(served.downloads().await, downloads);
    }
}

#[tokio::test]
async fn a_damaged_database_is_fetched_again() {
    let served = Release::up_to_date().serve().await;
    ask(&mut served.start().await).await;
    let file = &served.databases()[0];
    let whole = std::fs::read(file).unwrap();
    for damaged in [&whole[..whole.len() / 2], b"SQLite format 3 and no more", b""] {
        std::fs::write(file, damaged).unwrap();
        assert_eq!(ask(&mut served.start().await).await["wins"], 2);
    }
    assert_eq!(served.requests().await, 4);
}

#[tokio::test]
async fn a_process_that_is_killed_while_loading_leaves_nothing_in_the_way() {
    let served = Release::up_to_date().serve().await;
    let slow_to_load = Release::up_to_date().zip_with(|name, csv| {
        let more = (0..100_000).filter(|_| name == "engine-manufacturers").map(|id| format!("\n{id},Engine"));
        Some(csv + &more.collect::<Vec<_>>().concat())
    });
    served.reply(zip(slow_to_load)).await;
    let mut doomed = served.start().await;
    let call = json!({"name": "get_records", "arguments": {}, "_meta": {"progressToken": 1}});
    doomed.send("tools/call", call).await;
    for step in ["Downloading F1DB", "Loading F1DB"] {
        assert_mentions(doomed.notification("notifications/progress", Duration::from_mins(1)).await.unwrap(), &[step]);
    }
    // Dropping a session kills its process with SIGKILL.
    drop(doomed);
    served.reply(zip(Release::up_to_date().zip())).await;
    assert_eq!(ask(&mut served.start().await).await["wins"], 2);
}

#[tokio::test]
async fn a_file_that_is_not_whole_is_refused_with_the_reason() {
    let release = Release::up_to_date();
    let edited = |file: &str, edit: fn(String) -> Option<String>| {
        release.zip_with(|name, csv| if name == file { edit(csv) } else { Some(csv) })
    };
    let mut flipped = release.zip();
    flipped[55] ^= 0x10;
    let served = release.serve().await;
    let mut session = served.start().await;
    for (bytes, said) in [
        (flipped, "f1db-countries.csv"),
        (edited("races-pit-stops", |_| None), "has no f1db-races-pit-stops.csv"),
        (edited("races-race-results", |csv| Some(csv.replace("polePosition", "pole"))), "no column polePosition"),
        (edited("races-race-results", |csv| csv.lines().next().map(String::from)), "holds no results"),
        (edited("races-race-results", |csv| Some(csv.replace(",50,", ",many,"))), "results.laps"),
        (edited("drivers", |csv| Some(csv.replace("\"gus\"", "\"gone\""))), "results.driver"),
        (edited("drivers", |csv| Some(csv + &"\n".repeat(65 << 20))), "unpacks to more than 64 MB"),
    ] {
        served.reply(zip(bytes)).await;
        assert_mentions(session.error("get_records", json!({})).await, &["F1DB sent a file that", said]);
    }
    assert!(served.databases().is_empty());
}

#[tokio::test]
async fn a_local_copy_is_never_refreshed_but_is_read_again_when_it_changes() {
    let mut served = Release::up_to_date().serve().await;
    let file = served.sandbox.home().join("own.zip");
    served.sandbox = served.sandbox.env("MCP_SERVERS_F1DB_FILE", file.to_str().unwrap());
    let mut session = served.start().await;
    assert_mentions(session.error("get_records", json!({})).await, &["`file` in [f1db]", "own.zip, cannot be read"]);
    std::fs::write(&file, Release::up_to_date().zip()).unwrap();
    assert_eq!(ask(&mut session).await["name"], "Eva Ríos");
    age(&served, 30 * 24);
    assert!(!ask(&mut served.start().await).await.to_string().contains("Stale"));
    std::fs::write(&file, renamed()).unwrap();
    assert_eq!(ask(&mut session).await["name"], "Eva Reyes");
    assert_eq!(served.requests().await, 0);
}

#[tokio::test]
async fn doctor_loads_the_latest_release() {
    let served = Release::up_to_date().serve().await;
    let line = async || {
        let report = String::from_utf8(served.sandbox.run(&["doctor"]).await.stdout).unwrap();
        report.lines().find(|line| line.contains("F1DB")).unwrap().to_owned()
    };
    assert_mentions(line().await, &["ok", "results up to the 2010 Atlantis Grand Prix", "takes 1 MB"]);
    served.reply(ResponseTemplate::new(404)).await;
    assert_mentions(line().await, &["FAILED", "HTTP 404"]);
}
