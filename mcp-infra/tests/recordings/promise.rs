//! Users' questions, each answered by one call.

use std::fs;

use jiff::{SignedDuration, Timestamp};
use mcp_common::testing::recordings;
use regex::bytes::{Captures, Regex};
use serde_json::json;
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::sandbox;

const QUESTIONS: &str = include_str!("../questions.toml");
/// When the last of Docker's replies was recorded.
const DOCKER_RECORDED_AT: Timestamp = Timestamp::constant(1_798_219_574, 0);

fn recorded(file: &str) -> Vec<u8> {
    fs::read(recordings().join(file)).unwrap()
}

async fn serve(server: &MockServer, at: &str, status: u16, body: Vec<u8>) {
    Mock::given(path(at)).respond_with(ResponseTemplate::new(status).set_body_bytes(body)).mount(server).await;
}

/// Moves a reply's dates and Unix times on. Lengths stay, and so do the frames of a log.
fn later_by(shift: SignedDuration, reply: &[u8]) -> Vec<u8> {
    let times = Regex::new(r#"(2026-\d\d-\d\dT\d\d:\d\d:\d\d)|":(17982\d{5})"#).unwrap();
    let moved = times.replace_all(reply, |found: &Captures<'_>| {
        let text = str::from_utf8(&found[0]).unwrap();
        match text.strip_prefix("\":") {
            Some(seconds) => format!("\":{}", seconds.parse::<i64>().unwrap() + shift.as_secs()),
            None => (format!("{text}Z").parse::<Timestamp>().unwrap() + shift).strftime("%FT%T").to_string(),
        }
    });
    moved.into_owned()
}

/// The recorded engine as if it had been recorded just now, since only a recent exit is a problem.
async fn docker() -> MockServer {
    let server = MockServer::builder().start().await;
    let shift = SignedDuration::from_secs(Timestamp::now().as_second() - DOCKER_RECORDED_AT.as_second());
    let moved = |file: &str| later_by(shift, &recorded(&format!("docker/{file}")));
    serve(&server, "/version", 200, moved("version.json")).await;
    serve(&server, "/v1.41/containers/json", 200, moved("containers-all.json")).await;
    serve(&server, "/v1.41/events", 200, moved("events-all.ndjson")).await;
    for (folder, endpoint) in [("inspect", "json"), ("stats", "stats"), ("logs", "logs")] {
        for entry in fs::read_dir(recordings().join("docker").join(folder)).unwrap() {
            let file = entry.unwrap().file_name().into_string().unwrap();
            let (name, file) = (file.split('.').next().unwrap(), format!("{folder}/{file}"));
            let status = if file == "logs/nolog.json" { 501 } else { 200 };
            serve(&server, &format!("/v1.41/containers/{name}/{endpoint}"), status, moved(&file)).await;
        }
    }
    server
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn questions_about_containers() {
    let engine = docker().await;
    sandbox().env("DOCKER_HOST", engine.uri()).check_questions(QUESTIONS, "docker").await;
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn questions_about_dashboards() {
    let grafana = MockServer::builder().start().await;
    // Grafana itself searches only titles.
    let nothing = ResponseTemplate::new(200).set_body_json(json!([]));
    Mock::given(query_param("query", "ingester")).respond_with(nothing).mount(&grafana).await;
    for (at, file) in [
        ("/api/search", "grafana/search.json"),
        ("/api/datasources", "grafana/datasources.json"),
        ("/api/dashboards/uid/rYdddlPWk", "grafana/dashboards/node-exporter-full.json"),
    ] {
        serve(&grafana, at, 200, recorded(file)).await;
    }
    sandbox().env("GRAFANA_URL", grafana.uri()).check_questions(QUESTIONS, "grafana").await;
}

#[tokio::test]
#[ignore = "needs the recordings"]
async fn questions_about_loki() {
    let loki = MockServer::builder().start().await;
    serve(&loki, "/loki/api/v1/labels", 200, recorded("loki/labels.json")).await;
    serve(&loki, "/loki/api/v1/query_range", 200, recorded("loki/streams.json")).await;
    sandbox().env("LOKI_URL", loki.uri()).check_questions(QUESTIONS, "loki").await;
}

#[test]
fn every_question_has_a_world_that_a_test_runs() {
    // The last two are in the `real_servers` suite.
    let worlds = ["docker", "grafana", "loki", "incident", "machine"];
    let count = |line: &str| QUESTIONS.lines().filter(|other| *other == line).count();
    let placed: usize = worlds.iter().map(|world| count(&format!("world = \"{world}\""))).sum();
    assert_eq!(placed, QUESTIONS.matches("[[question]]").count());
}
