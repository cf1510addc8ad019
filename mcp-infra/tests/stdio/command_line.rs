//! `call` and `doctor`, as a person in a shell meets them.

use std::process::Stdio;
use std::time::Duration;

use mcp_common::testing::assert_mentions;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use wiremock::matchers::{any, path};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::sandbox;

const CALL: [&str; 3] = ["call", "query_prometheus", "query=40+2"];

async fn prometheus(delay: Duration) -> MockServer {
    let mock = MockServer::builder().start().await;
    let reply = json!({"status": "success", "data": {"resultType": "scalar", "result": [1_769_828_400, "42"]}});
    let reply = ResponseTemplate::new(200).set_body_json(reply).set_delay(delay);
    Mock::given(path("/api/v1/query")).respond_with(reply).mount(&mock).await;
    mock
}

#[tokio::test]
async fn a_proxy_carries_requests_to_other_machines_only() {
    let (service, proxy) = (prometheus(Duration::ZERO).await, prometheus(Duration::ZERO).await);
    let through = |proxy: &str, url: &str| {
        sandbox()
            .env("PROMETHEUS_URL", url)
            .env("MCP_SERVERS_PROMETHEUS_TOKEN", "t0ken")
            .env("HTTP_PROXY", proxy)
            .env("NO_PROXY", "")
    };
    for url in [service.uri(), service.uri().replace("127.0.0.1", "localhost")] {
        let printed = String::from_utf8(through(&proxy.uri(), &url).run(&CALL).await.stdout).unwrap();
        assert!(printed.contains("value: 42") && !printed.contains('\x1b'), "{printed:?}");
    }
    assert!(proxy.received_requests().await.unwrap().is_empty());

    // No resolver knows this name, so only the proxy can answer.
    let elsewhere = "http://prometheus.invalid:9090";
    assert!(through(&proxy.uri(), elsewhere).run(&CALL).await.status.success());
    assert_eq!(proxy.received_requests().await.unwrap()[0].url.host_str(), Some("prometheus.invalid"));

    proxy.reset().await;
    Mock::given(any()).respond_with(ResponseTemplate::new(502)).mount(&proxy).await;
    let failed = through(&proxy.uri().replace("://", "://me:pr0xy-pass@"), elsewhere).run(&CALL).await;
    let said = String::from_utf8(failed.stderr).unwrap();
    assert!(said.contains(&format!("through the proxy {}", proxy.uri())) && !said.contains("pr0xy-pass"), "{said}");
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
