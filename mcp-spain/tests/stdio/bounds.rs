//! Requests that are too large, broken or never listened to. Every server handles them alike.
#![cfg(test)]

use std::process::Stdio;
use std::time::Duration;

use mcp_common::testing::{Era, Session, assert_grows_linearly, assert_mentions};
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::articles::{self, LAW};
use crate::mock_gazette::MockBoe;
use crate::sandbox;

/// With `id` last, as the TypeScript SDK writes it.
fn call(tool: &str, arguments: &str) -> String {
    format!(r#"{{"method":"tools/call","params":{{"name":"{tool}","arguments":{arguments}}},"jsonrpc":"2.0","id":77}}"#)
}

fn invoice(xml: &str) -> String {
    call("verify_invoice_records", &json!({"xml": xml}).to_string())
}

/// Each with the words of the limit that it passes.
fn oversized() -> Vec<(String, &'static str)> {
    let numbered =
        |count: usize, pattern: &str| (0..count).map(|n| pattern.replace('#', &n.to_string())).collect::<String>();
    let zeros = |count| call("validate_identifier", &format!(r#"{{"values":[{}0]}}"#, "0,".repeat(count)));
    vec![
        (
            invoice(&format!("<a{}>{}</a>", numbered(8000, " xmlns:n#='u#'"), "<b xmlns:c='d'/>".repeat(80_000))),
            "50 namespace",
        ),
        (invoice(&format!("<a{}/>", numbered(160_000, " a#='1'"))), "100 attributes"),
        (invoice(&"<a>".repeat(100_000)), "100 deep"),
        (invoice(&format!("<a>{}</a>", "<b/>".repeat(2_000_000))), "600000 tags"),
        (invoice(&"x".repeat((10 << 20) - 1000)), "`xml` is too long"),
        (invoice(&"x".repeat(17 << 20)), "limit of 10 MB"),
        (call("get_article", &format!("{{{}}}", " ".repeat(33 << 20))), "limit of 32 MB"),
        (zeros(99_000), "the limit is 1000"),
        (zeros(2 << 20), "limit of 100000"),
        (call("get_article", &format!("{}{}", "[".repeat(130), "]".repeat(130))), "limit of 100 levels"),
    ]
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
async fn an_oversized_request_is_refused_cheaply_and_nothing_runs_on() {
    let sandbox = sandbox();
    for (request, limit) in oversized() {
        let mut session = Session::open(sandbox.command_within(1024), Era::Handshake).await;
        let before = session.usage();
        session.write_bytes(format!("{request}\n").as_bytes()).await;
        let (reply, replied) = (session.receive().await, session.usage());
        println!("{} bytes: {:?}, {} MB", request.len(), replied.cpu.abs_diff(before.cpu), replied.peak_megabytes);
        assert_mentions(reply, &[r#""id":77"#, limit]);
        assert!(
            replied.cpu < before.cpu + Duration::from_secs(1) && replied.peak_megabytes < 150,
            "{limit}: {replied:?}"
        );

        tokio::time::sleep(Duration::from_millis(300)).await;
        assert!(session.usage().cpu <= replied.cpu + Duration::from_millis(30), "{limit}: work goes on");
        assert_eq!(session.result("ping", json!({})).await, Ok(json!({})));
    }
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
async fn long_lists_over_http_are_refused_before_they_are_parsed() {
    let sandbox = sandbox();
    let server = sandbox.serve_http().await;
    let request = call("validate_identifier", &format!(r#"{{"values":[{}0]}}"#, "0,".repeat(4 << 20)));
    let client = server.client();
    let (first, second) =
        tokio::join!(client.send("POST", "/mcp", request.clone()), client.send("POST", "/mcp", request));
    for reply in [first, second] {
        assert_eq!(reply.status(), 413);
        assert_mentions(reply.message().await, &[r#""id":77"#, "limit of 100000"]);
    }
    assert!(server.usage().peak_megabytes < 50, "{:?}", server.usage());
}

#[tokio::test]
async fn a_line_that_cannot_be_read_is_answered_under_its_id() {
    let with_law = |value: &[u8]| {
        let request = call("get_article", r#"{"law":@}"#);
        let (head, tail) = request.split_once('@').unwrap();
        [head.as_bytes(), value, tail.as_bytes(), b"\r\n"].concat()
    };
    let cases: [(Vec<u8>, &[&str]); 8] = [
        (with_law(br#""\ud83d""#), &[r#""id":77"#, "-32700", "escape"]),
        (with_law(b"1e999"), &[r#""id":77"#, "-32700", "out of range"]),
        (with_law(b"\"Espa\xf1a\""), &[r#""id":77"#, "-32700", "UTF-8"]),
        (
            b"{\"jsonrpc\":\"2.0\",\"id\":\"a\",\"method\":\"tools/call\",\"params\":{\"na\n".into(),
            &[r#""id":"a""#, "-32700"],
        ),
        (b"{\"id\":3,\"method\":\"ping\"}\n".into(), &[r#""id":3"#, "-32600", "`jsonrpc`"]),
        (b"{\"jsonrpc\":\"2.0\",\"id\":4,\"method\":7}\n".into(), &[r#""id":4"#, "-32600"]),
        (b"[{\"jsonrpc\":\"2.0\",\"id\":5,\"method\":\"ping\"}]\n".into(), &["-32600", "one JSON-RPC"]),
        (b"hello\n".into(), &["-32700"]),
    ];
    let mut session = sandbox().start(Era::Handshake).await;
    for (line, said) in cases {
        session.write_bytes(&line).await;
        assert_mentions(session.receive().await, said);
    }
    let unanswered = [
        "",
        r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1e999}}"#,
        r#"{"jsonrpc":"2.0","id":6,"result":1e999}"#,
    ];
    session.write_bytes(format!("{}\n", unanswered.join("\n")).as_bytes()).await;
    assert_eq!(session.result("ping", json!({})).await, Ok(json!({})));
}

#[tokio::test]
async fn two_calls_with_one_id_and_a_slow_last_line_without_an_end_are_all_answered() {
    let boe = MockBoe::start().await;
    let absent = ResponseTemplate::new(404).set_body_string("<response><status><code>404</code></status></response>");
    // Longer than rmcp itself waits after the end of stdin.
    boe.reply("boe/sumario/20240301", absent.set_delay(Duration::from_secs(6))).await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Handshake).await;
    let slow = call("search_boe", r#"{"date_from":"2024-03-01"}"#);
    session.write_bytes(format!("{slow}\n{slow}\n{}", slow.replace(":77", ":78")).as_bytes()).await;
    session.end_input();

    assert_mentions(session.receive().await, &[r#""id":77"#, "still being answered"]);
    let mut replies = [session.receive().await, session.receive().await];
    replies.sort_by_key(|reply| reply["id"].as_u64());
    assert_eq!(
        replies.map(|reply| json!([reply["id"], reply["result"]["isError"]])),
        [json!([77, false]), json!([78, false])]
    );
    assert!(session.exited().await.success());
}

#[tokio::test]
async fn a_log_that_nobody_reads_holds_up_neither_calls_nor_the_exit() {
    let sandbox = sandbox();
    let mut command = sandbox.command();
    command.args(["--log-level", "info"]).stderr(Stdio::piped());
    let mut session = Session::open(command, Era::Handshake).await;
    // More lines than the pipe and the server's own queue hold together.
    for _ in 0..6000 {
        let reply = session.request("tools/call", json!({"name": "get_article", "arguments": {}})).await;
        assert_eq!(reply["result"]["isError"], true);
    }
    assert!(session.close().await.success());
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
async fn comparing_a_table_grows_with_its_rows() {
    assert_grows_linearly(1000, async |rows| {
        let table = |rate: usize| {
            let cells = (0..rows).map(|n| format!("<tr><td>{n}</td><td>{}</td></tr>", 2 * n + rate));
            format!("<table>{}</table>", cells.collect::<String>())
        };
        let versions =
            [articles::original(&table(0)), articles::version("BOE-A-2005-2", "20050101", "20050102", &table(1))];
        let boe = articles::law_with(&[articles::block("a1", "Artículo 1", &versions)]).await;
        let sandbox = articles::sandbox(&boe);
        let mut session = sandbox.start(Era::Stateless).await;
        let before = session.usage().cpu;
        let answer = session.answer("compare_article", json!({"law": LAW, "article": "1"})).await;
        assert_mentions(answer["summary"].clone(), &[&format!("{rows} table rows reworded")]);
        session.usage().cpu.abs_diff(before)
    })
    .await;
}
