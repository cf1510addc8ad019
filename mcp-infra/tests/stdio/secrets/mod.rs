//! No secret reaches an answer, and no cause of an error is taken for one.

mod planted;

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::logs::engine;
use crate::mocks::{self, success};
use crate::sandbox;

/// The text of every line, through all pages.
async fn shown(log: &str) -> Vec<String> {
    let engine = engine(&[("app", log, None)]).await;
    let mut session = sandbox().env("DOCKER_HOST", engine.uri()).start(Era::Stateless).await;
    let (mut lines, mut cursor) = (Vec::new(), Value::Null);
    loop {
        let mut page = session.answer("get_logs", json!({"raw": true, "limit": 500, "cursor": cursor})).await;
        lines.extend(rows(&page["lines"]).iter().map(|row| row["text"].as_str().unwrap().to_owned()));
        cursor = page["next_cursor"].take();
        if cursor.is_null() {
            lines.reverse();
            return lines;
        }
    }
}

#[tokio::test]
async fn no_part_of_a_random_secret_is_shown_in_any_shape_or_wrapping() {
    for batch in planted::planted(20_261_230).chunks(150) {
        let log: Vec<_> = batch.iter().map(|planted| planted.line.as_str()).collect();
        let lines = shown(&log.join("\n")).await.join("\n");
        assert!(lines.matches("***").count() >= batch.len(), "{lines}");
        let engine = engine(&[("app", &log.join("\n"), None)]).await;
        let folded = mocks::ask(&sandbox().env("DOCKER_HOST", engine.uri()), "get_logs", json!({"limit": 500})).await;
        let answers = lines + &folded.to_string();
        for planted in batch {
            let mut pieces = planted.parts.iter().flat_map(|part| [&part[..7], &part[7..]]);
            assert!(!pieces.any(|piece| answers.contains(piece)), "{}", planted.line);
        }
    }
}

#[tokio::test]
async fn a_key_is_masked_behind_any_prefix() {
    let mut random = fastrand::Rng::with_seed(1);
    let body: Vec<String> = [64, 64, 24].map(|length| (0..length).map(|_| random.alphanumeric()).collect()).into();
    for kind in ["RSA PRIVATE KEY", "PGP PRIVATE KEY BLOCK"] {
        let head = [format!("-----BEGIN {kind}-----"), "Proc-Type: 4,ENCRYPTED".to_owned(), String::new()];
        let block = [&head[..], &body, &[format!("-----END {kind}-----")]].concat();
        let wrappings: [fn(&String) -> String; 3] =
            [String::clone, |line| format!("12:00:01 INFO init: {line}"), |line| json!({"msg": line}).to_string()];
        // A period can begin in the middle of a key.
        let logs = wrappings
            .into_iter()
            .flat_map(|wrap| [&block[..], &body[..2]].map(|lines| lines.iter().map(wrap).collect()));
        let lines =
            shown(&(logs.map(|log: Vec<_>| log.join("\n") + "\n").collect::<String>() + "ready")).await.concat();
        assert!(lines.ends_with("ready") && !body.iter().any(|line| lines.contains(&line[4..20])), "{lines}");
    }
}

#[tokio::test]
async fn the_cause_of_an_error_is_kept() {
    let log = "failed to get token: timeout after 30s\nsudo: ann : PWD=/srv/app ; USER=root\ntests pass: 41 fail: 2";
    assert_eq!(shown(log).await.join("\n"), log);
}

#[tokio::test]
async fn a_configured_token_is_taken_out_of_a_reply_before_it_is_cut() {
    const TOKEN: &str = "Zq7xKp2mWv9RtY4nBc6L";
    let prometheus = MockServer::builder().start().await;
    let mut warned = success(json!({"resultType": "scalar", "result": [1, "1"]}));
    warned["warnings"] = json!([format!("unknown {TOKEN}")]);
    let refusals = (270..400).step_by(10).map(|at| json!({"status": "error", "error": "x".repeat(at) + TOKEN}));
    let replies: Vec<_> = refusals.map(|refusal| (400, refusal)).chain([(200, warned)]).collect();
    for (status, reply) in &replies {
        let reply = ResponseTemplate::new(*status).set_body_json(reply);
        Mock::given(path("/api/v1/query")).respond_with(reply).up_to_n_times(1).mount(&prometheus).await;
    }
    let sandbox = sandbox().env("PROMETHEUS_URL", prometheus.uri()).env("MCP_SERVERS_PROMETHEUS_TOKEN", TOKEN);
    let mut session = sandbox.start(Era::Stateless).await;
    let mut said = String::new();
    for n in 0..replies.len() {
        let outcome = session.call("query_prometheus", json!({"query": n.to_string()})).await;
        said += &outcome.map_or_else(|error| error, |answer| answer.to_string());
    }
    assert!(said.contains("unknown ***") && !said.contains(&TOKEN[..4]), "{said}");
}

#[tokio::test]
async fn contains_cannot_confirm_a_guess_at_a_secret_in_loki() {
    let streams = json!([{"stream": {"app": "a"}, "values": [["1769828400000000000", "login password=Zq7x"]]}]);
    let reply = success(json!({"resultType": "streams", "result": streams}));
    let loki = mocks::serving(&[("/loki/api/v1/query_range", reply)]).await;
    let sandbox = sandbox().env("LOKI_URL", loki.uri());
    let ask = async |text| mocks::ask(&sandbox, "get_logs", json!({"logql": "{app=\"a\"}", "contains": text})).await;
    assert_mentions(ask("password=Zq7").await, &["No lines from"]);
    assert_mentions(ask("PASSWORD=").await, &["Read 1 line"]);
}
