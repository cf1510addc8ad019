//! Levels, traces and patterns, in the logs of a mock Docker engine.

use jiff::{SignedDuration, Timestamp};
use mcp_common::testing::{assert_mentions, chars, rows};
use serde_json::{Value, json};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::mocks::{START, ask, serving};
use crate::sandbox;

/// Each container has a name, its log, and unless it runs, the minutes since it stopped.
pub(crate) async fn engine(containers: &[(&str, &str, Option<i64>)]) -> MockServer {
    let state = |stopped: Option<i64>| if stopped.is_some() { "exited" } else { "running" };
    let listed = containers
        .iter()
        .map(|(name, _, stopped)| json!({"Id": name, "Names": [name], "Image": "x", "State": state(*stopped)}));
    let version = json!({"Version": "29.0.0", "ApiVersion": "1.47"});
    let engine = serving(&[("/version", version), ("/v1.47/containers/json", listed.collect())]).await;
    for (name, log, stopped) in containers {
        let time = Timestamp::now() - SignedDuration::from_mins(stopped.unwrap_or(1));
        let details = json!({"Created": START, "RestartCount": 0, "Config": {"Tty": true}, "HostConfig": {},
            "State": {"Status": state(*stopped), "ExitCode": 1, "StartedAt": START, "FinishedAt": stopped.map_or(START.into(), |_| time.to_string())}});
        let body: String = log.lines().flat_map(|line| [format!("{time:.9} "), format!("{line}\r\n")]).collect();
        for (end, body) in [("json", details.to_string()), ("logs", body)] {
            let reply = ResponseTemplate::new(200).set_body_string(body);
            Mock::given(path(format!("/v1.47/containers/{name}/{end}"))).respond_with(reply).mount(&engine).await;
        }
    }
    engine
}

async fn read(log: &str, arguments: Value) -> Value {
    let engine = engine(&[("app", log, None)]).await;
    ask(&sandbox().env("DOCKER_HOST", engine.uri()), "get_logs", arguments).await
}

async fn assert_summary(log: &str, said: &[&str]) {
    assert_mentions(read(log, json!({})).await["summary"].take(), said);
}

#[tokio::test]
async fn a_crash_after_a_warning_is_an_error() {
    for (log, cause) in [
        (include_str!("logs/crash-after-warning-java.log"), "OutOfMemoryError"),
        (include_str!("logs/crash-after-warning-node.log"), "TypeError"),
    ] {
        let logs = read(log, json!({"errors_only": true})).await;
        assert_mentions(logs["summary"].clone(), &["1 error and 1 warning", cause]);
        assert_eq!(rows(&logs["patterns"]).len(), 1);
    }
}

#[tokio::test]
async fn a_lines_own_level_wins_and_a_plain_failure_is_an_error() {
    assert_summary(include_str!("logs/nextcloud-levels.log"), &["1 error and 1 warning", "db gone"]).await;
    assert_summary(include_str!("logs/missed-errors.log"), &["9 errors and no warnings"]).await;
    assert_summary(include_str!("logs/false-errors.log"), &["no errors and no warnings"]).await;
}

#[tokio::test]
async fn a_level_key_that_cannot_be_read_hides_none_that_can() {
    for keys in [r#""level":400,"level_name":"ERROR""#, r#""level":40,"levelname":"ERROR""#, r#""log_level":"error""#] {
        assert_summary(&format!(r#"{{"message":"stalled",{keys}}}"#), &["1 error and no warnings"]).await;
    }
}

#[tokio::test]
async fn continuation_lines_stay_with_their_error() {
    assert_summary(include_str!("logs/exception-group.log"), &["1 error and", "«TimeoutError: redis timed out"]).await;
    let log = include_str!("logs/postgres-detail.log");
    let lines = rows(&read(log, json!({"errors_only": true, "raw": true})).await["lines"]);
    assert_eq!(lines.iter().map(|line| &line["text"]).collect::<Vec<_>>(), [log.trim_end()]);
}

#[tokio::test]
async fn a_rare_wording_leads_the_patterns() {
    let logs = read(include_str!("logs/rare-error-hidden.log"), json!({})).await;
    let patterns = rows(&logs["patterns"]);
    assert_eq!(patterns.iter().map(|pattern| &pattern["count"]).collect::<Vec<_>>(), [1, 16]);
    assert_mentions(patterns[0]["example"].clone(), &["database corruption"]);
    assert_mentions(logs["summary"].clone(), &["17 errors", "16 times", "job <*> could not", "ping ×2"]);
}

#[tokio::test]
async fn a_count_is_not_pinned_on_the_latest_value() {
    let log = "ERROR connection to db1 refused\n".repeat(40) + "ERROR connection to db2 refused";
    let logs = read(&log, json!({})).await;
    assert_eq!(rows(&logs["patterns"])[0]["values"], "to db1 ×40, db2 ×1");
    assert_mentions(logs["summary"].clone(), &["41 times", "«ERROR connection to <*> refused»", "db1 ×40, db2 ×1"]);
}

#[tokio::test]
async fn the_summary_says_who_is_trying_to_log_in() {
    let attempts = |wording: fn(&str) -> String| {
        let line = |n: usize| {
            let address = if n.is_multiple_of(4) { "198.51.100.2" } else { "203.0.113.9" };
            let user = if n.is_multiple_of(3) { "admin" } else { "root" };
            format!(
                "Jan 31 03:00:{:02} box sshd[{}]: {} from {address} port {}\n",
                n % 60,
                n / 2,
                wording(user),
                40_000 + n / 2
            )
        };
        (0..120).map(line).collect::<String>()
    };
    let with_passwords =
        attempts(|user| format!("Failed password for {}", user.replace("admin", "invalid user admin")));
    for log in [with_passwords, attempts(|user| format!("Invalid user {user}"))] {
        let logs = read(&log, json!({})).await;
        assert_mentions(
            logs["summary"].clone(),
            &["root ×80, ", "admin ×40; from 203.0.113.9 ×90, 198.51.100.2 ×30)."],
        );
        assert!(chars(&logs) < 1500, "{logs}");
    }
}

#[tokio::test]
async fn with_no_source_the_containers_that_stopped_within_the_period_are_read_too() {
    let containers = [("web", "ready", None), ("db", "FATAL no space", Some(20)), ("old", "FATAL long ago", Some(90))];
    let engine = engine(&containers).await;
    let sandbox = sandbox().env("DOCKER_HOST", engine.uri());
    let hour = ask(&sandbox, "get_logs", json!({})).await;
    assert_mentions(hour["summary"].clone(), &["Read 2 lines", "(2 containers)", "1 error and", "no space"]);
    let longer = ask(&sandbox, "get_logs", json!({"since": "2h"})).await;
    assert_mentions(longer["summary"].clone(), &["(3 containers)", "Errors are in db and old"]);
}
