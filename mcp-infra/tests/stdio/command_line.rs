//! `call` and `doctor`, as a person in a shell meets them.

use std::process::Stdio;
use std::time::Duration;

use mcp_common::testing::assert_mentions;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::sandbox;

const CALL: [&str; 3] = ["call", "query_prometheus", "query=40+2"];

async fn prometheus(delay: Duration) -> MockServer {
    let mock = MockServer::start().await;
    let reply = json!({"status": "success", "data": {"resultType": "scalar", "result": [1_769_828_400, "42"]}});
    let reply = ResponseTemplate::new(200).set_body_json(reply).set_delay(delay);
    Mock::given(path("/api/v1/query")).respond_with(reply).mount(&mock).await;
    mock
}

#[tokio::test]
async fn a_proxy_from_the_environment_carries_the_request() {
    let (service, proxy) = (MockServer::start().await, prometheus(Duration::ZERO).await);
    let sandbox = sandbox().env("PROMETHEUS_URL", service.uri()).env("HTTP_PROXY", proxy.uri()).env("NO_PROXY", "");
    let printed = String::from_utf8(sandbox.run(&CALL).await.stdout).unwrap();
    assert!(printed.contains("value: 42") && !printed.contains('\x1b'), "{printed:?}");
    assert_eq!(proxy.received_requests().await.unwrap()[0].url.port(), Some(service.address().port()));
    assert!(service.received_requests().await.unwrap().is_empty());
}

#[tokio::test]
async fn long_work_shows_on_stderr_while_it_lasts() {
    let slow = prometheus(Duration::from_mins(1)).await;
    let sandbox = sandbox().env("PROMETHEUS_URL", slow.uri());
    let mut call = sandbox.command().args(CALL).stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(call.stderr.take().unwrap()).lines().next_line().await.unwrap();
    assert_mentions(line, &["Working for "]);
    assert!(call.try_wait().unwrap().is_none());
}

#[tokio::test]
async fn an_answer_ends_quietly_on_a_closed_pipe() {
    let mock = prometheus(Duration::ZERO).await;
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = sandbox().env("PROMETHEUS_URL", mock.uri());
    let call = sandbox.command().args(CALL).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
    let output = call.wait_with_output().await.unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.lines().all(|line| line.starts_with("Working for ")), "{output:?}");
}

#[tokio::test]
async fn doctor_gives_a_failure_one_line_with_its_fix() {
    let sandbox = sandbox().config("[docker]\nenabled = false\n[host]\nsystemd = false");
    assert_eq!(sandbox.run(&["doctor"]).await.status.code(), Some(0));

    let url = sandbox.dead_url();
    let output = sandbox.env("LOKI_URL", url).run(&["doctor"]).await;
    let report = String::from_utf8(output.stdout).unwrap();
    let failures: Vec<&str> = report.lines().filter(|line| line.starts_with("FAILED")).collect();
    assert_eq!((output.status.code(), failures.len()), (Some(1), 1), "{report}");
    assert_mentions(failures[0], &["Loki", "`url` in [loki]"]);
}
