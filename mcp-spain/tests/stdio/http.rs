//! `serve --http`, which is the same in every server.
#![cfg(test)]

use std::time::{Duration, Instant};

use mcp_common::testing::{Era, HttpServer, Sandbox, assert_mentions, rows};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use wiremock::ResponseTemplate;

use crate::mock_gazette::{MockBoe, weekend};
use crate::sandbox;

const TOKEN: &str = "c0rrect-horse-battery";
/// Loose enough for a busy machine, and far short of every default timeout.
const PROMPTLY: Duration = Duration::from_secs(15);

async fn serve(http: &str) -> (HttpServer, Sandbox) {
    let sandbox = sandbox().config(format!("[http]\n{http}"));
    (sandbox.serve_http().await, sandbox)
}

fn friday() -> Value {
    json!({"date_from": "2024-03-01"})
}

/// What the server says on a raw connection before it closes it.
async fn last_words(mut connection: TcpStream, sent: &str) -> String {
    connection.write_all(sent.as_bytes()).await.unwrap();
    let mut said = String::new();
    timeout(PROMPTLY, connection.read_to_string(&mut said)).await.expect("the connection stays open").unwrap();
    said
}

async fn eventually(condition: impl AsyncFn() -> bool) {
    let wait = async {
        while !condition().await {
            sleep(Duration::from_millis(50)).await;
        }
    };
    timeout(PROMPTLY, wait).await.expect("it never happened");
}

#[tokio::test]
async fn both_eras_get_the_tools_and_answers_of_stdio() {
    let (server, sandbox) = serve(&format!("token = '{TOKEN}'")).await;
    let mut stdio = sandbox.start(Era::Stateless).await;
    let question = json!({"model": 303, "year": 2025, "period": "2T"});
    let expected = stdio.answer("get_aeat_calendar", question.clone()).await;
    for era in Era::BOTH {
        let client = server.client().header("authorization", &format!("Bearer {TOKEN}")).open(era).await;
        assert_eq!(
            client.request("tools/list", json!({})).await.message().await["result"]["tools"],
            json!(stdio.tools)
        );
        assert_eq!(client.answer("get_aeat_calendar", question.clone()).await, expected);
    }
    let lost = server.client().get("/sse").await;
    assert_eq!(lost.status(), 404);
    assert_mentions(lost.text().await, &["/mcp"]);
}

#[tokio::test]
async fn without_the_token_no_work_is_done() {
    let boe = weekend().await;
    let sandbox = boe.sandbox().env("MCP_SERVERS_HTTP_TOKEN", format!("{TOKEN}\n"));
    let server = sandbox.serve_http().await;
    let stranger = server.client();
    let bare = stranger.call("search_boe", friday()).await;
    assert_eq!((bare.status(), bare.header("www-authenticate")), (401, r#"Bearer realm="mcp""#));
    for wrong in ["Bearer", "Bearer c0rrect", &format!("Bearer {TOKEN}x"), &format!("Basic {TOKEN}"), TOKEN] {
        let reply = stranger.header("authorization", wrong).call("search_boe", friday()).await;
        assert_eq!(reply.status(), 401, "{wrong}");
        assert_mentions(reply.header("www-authenticate"), &["invalid_token"]);
        assert!(!reply.text().await.contains(TOKEN));
    }
    assert_eq!(stranger.initialize().await.status(), 401);
    assert_eq!(stranger.get("/metrics").await.status(), 401);
    assert_eq!(stranger.send("POST", "/mcp", " ".repeat(8 << 20)).await.status(), 401);
    let body_never_sent = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n";
    assert_mentions(last_words(server.connect().await, body_never_sent).await, &["401 Unauthorized"]);
    assert_eq!(stranger.header("host", "balancer.example").get("/healthz").await.text().await, "ok\n");
    assert_eq!(boe.requests().await, 0);

    let owner = stranger.header("authorization", &format!("bearer {TOKEN}"));
    assert_eq!(owner.get("/metrics").await.status(), 200);
    let session = owner.open(Era::Handshake).await;
    assert_mentions(session.answer("search_boe", friday()).await, &["sequía"]);
    assert_eq!(session.header("authorization", "").get("/mcp").await.status(), 401, "a session is no token");
    if cfg!(unix) {
        server.signal("TERM").await;
        let (_, log) = server.exited().await;
        assert!(log.contains("The token is wrong") && !log.contains("c0rrect"), "{log}");
    }
}

#[tokio::test]
async fn a_foreign_host_is_refused_until_it_is_allowed() {
    let (server, _sandbox) =
        serve("allowed_hosts = ['HTTPS://Mcp.Example.org:443/mcp/', 'box:8080', '2001:db8::7']").await;
    let list = async |host| server.client().header("host", host).request("tools/list", json!({})).await;
    for own in ["localhost:9", "[::1]:9", "mcp.example.org", "MCP.example.org.:8443", "box", "[2001:db8::7]:80"] {
        assert_eq!(list(own).await.status(), 200, "{own}");
    }
    for foreign in ["evil.example", "localhost.evil.example", "mcp.example.org.evil.example", "192.0.2.7"] {
        let reply = list(foreign).await;
        assert_eq!(reply.status(), 403, "{foreign}");
        assert_mentions(reply.text().await, &[foreign, "`allowed_hosts`"]);
    }
    assert_eq!(server.client().header("host", "evil.example").get("/metrics").await.status(), 403);
    assert_mentions(last_words(server.connect().await, "GET /metrics HTTP/1.0\r\n\r\n").await, &["403"]);
}

#[tokio::test]
async fn a_foreign_origin_is_refused_until_it_is_allowed() {
    let allowed = "['HTTPS://App.Example.org:443/', 'chat.example.org', 'localhost:6274', 'vscode-webview://abc']";
    let (server, _sandbox) = serve(&format!("token = '{TOKEN}'\nallowed_origins = {allowed}")).await;
    let owner = server.client().header("authorization", &format!("Bearer {TOKEN}"));
    let own = format!("http://{}", server.address);
    for origin in
        [&own, "https://app.example.org", "https://chat.example.org", "http://localhost:6274", "vscode-webview://abc"]
    {
        let reply = owner.header("origin", origin).initialize().await;
        assert_eq!((reply.status(), reply.header("access-control-allow-origin")), (200, origin));
    }
    for foreign in
        ["https://evil.example", "http://app.example.org", "https://app.example.org:8443", "http://localhost:9", "null"]
    {
        let reply = owner.header("origin", foreign).initialize().await;
        assert_eq!((reply.status(), reply.header("access-control-allow-origin")), (403, ""), "{foreign}");
        assert_mentions(reply.text().await, &[foreign, "`allowed_origins`"]);
    }
    let browser = server.client().header("access-control-request-headers", "authorization");
    let preflight = browser.header("origin", "https://app.example.org").send("OPTIONS", "/mcp", String::new()).await;
    assert_eq!((preflight.status(), preflight.header("access-control-allow-headers")), (204, "authorization"));
}

#[tokio::test]
async fn what_cannot_be_served_is_refused_at_the_start() {
    let taken = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    // The port is taken, so this message shows that the refusal came before any binding.
    let everywhere = [format!("0.0.0.0:{port}"), format!(":{port}"), format!("[::]:{port}")];
    let mut cases: Vec<(&str, Vec<&str>, &str)> =
        everywhere.iter().map(|address| ("token = ' '", vec!["serve", "--http", address], "with no token")).collect();
    cases.extend([
        ("", vec!["serve", "--http", &port], "Cannot listen on 127.0.0.1:"),
        ("", vec!["serve", "--http", "localhost"], "HOST:PORT"),
        ("tokne = 'hunter2'", vec![], "line 2, [http]: Unknown key `tokne`. Did you mean `token`?"),
        ("token = 'hunter2 ñ'", vec![], "line 2, [http]: `token` must be ASCII"),
        ("allowed_hosts = ['*.example.org']", vec![], "`allowed_hosts` cannot use \"*.example.org\""),
        ("allowed_origins = ['*']", vec![], "no wildcard"),
        ("max_sessions = 0", vec![], "`max_sessions`"),
    ]);
    for (http, arguments, cause) in cases {
        let output = sandbox().config(format!("[http]\n{http}")).run(&arguments).await;
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(cause) && !said.contains("hunter2"), "{said}");
    }
}

#[tokio::test]
async fn a_body_has_room_for_the_largest_invoice_file_and_is_bounded() {
    let (server, _sandbox) = serve("").await;
    let (open, close) = ("<RegistroAlta><!--", "--></RegistroAlta>");
    let xml = format!("{open}{}{close}", "\"".repeat((8 << 20) - open.len() - close.len()));
    let answer = server.client().answer("verify_invoice_records", json!({"xml": xml})).await;
    assert_eq!(rows(&answer["records"]).len(), 1);

    let over = " ".repeat((32 << 20) + 1);
    let announced = server.client().send("POST", "/mcp", over.clone()).await;
    assert_eq!(announced.status(), 413);
    assert_mentions(announced.text().await, &["32 MB"]);
    let head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n";
    let chunked = format!("{head}{:x}\r\n{over}\r\n0\r\n\r\n", over.len());
    assert_mentions(last_words(server.connect().await, &chunked).await, &["413", "32 MB"]);
}

#[tokio::test]
async fn sessions_are_bounded_in_number() {
    let (server, _sandbox) = serve("max_sessions = 2").await;
    let client = server.client();
    let first = client.open(Era::Handshake).await;
    let rush = futures_util::future::join_all((0..8).map(|_| client.initialize())).await;
    let (opened, mut refused): (Vec<_>, Vec<_>) = rush.into_iter().partition(|reply| reply.status() == 200);
    assert!(opened.len() == 1 && refused.iter().all(|reply| reply.status() == 503));
    assert_mentions(refused.remove(0).text().await, &["`max_sessions`"]);
    assert_eq!(client.request("tools/list", json!({})).await.status(), 200, "the stateless era needs no session");

    assert_eq!(first.send("DELETE", "/mcp", String::new()).await.status(), 204);
    assert_eq!(client.initialize().await.status(), 200);
}

#[tokio::test]
async fn an_idle_session_gives_up_its_place() {
    let (server, _sandbox) = serve("max_sessions = 1\nsession_idle_seconds = 2").await;
    let client = server.client();
    let idle = client.open(Era::Handshake).await;
    eventually(async || client.initialize().await.status() == 200).await;
    assert_eq!(idle.request("ping", json!({})).await.status(), 404);
}

#[tokio::test]
async fn connections_are_bounded_in_number() {
    let (server, _sandbox) = serve("max_connections = 2\nread_timeout_seconds = 600").await;
    let held = [server.client(), server.client()];
    for client in &held {
        assert_mentions(client.get("/metrics").await.text().await, &["mcp_tool_calls"]);
    }
    let refused = server.client().get("/healthz").await;
    assert_eq!(refused.status(), 503);
    assert_mentions(refused.text().await, &["`max_connections`"]);
    drop(held);
    eventually(async || server.client().get("/healthz").await.status() == 200).await;
}

#[tokio::test]
async fn connections_without_the_token_give_way_to_its_holder() {
    let (server, _sandbox) =
        serve(&format!("token = '{TOKEN}'\nmax_connections = 8\nread_timeout_seconds = 600")).await;
    let mut silent = Vec::new();
    for _ in 0..100 {
        silent.push(server.connect().await);
    }
    let holder = server.client().header("authorization", &format!("Bearer {TOKEN}"));
    assert_eq!(holder.request("tools/list", json!({})).await.status(), 200);
    assert_eq!(server.client().get("/healthz").await.status(), 200);
    assert_eq!(last_words(silent.remove(0), "").await, "");
}

#[tokio::test]
async fn silent_and_slow_connections_are_closed() {
    let (server, _sandbox) = serve("read_timeout_seconds = 1").await;
    let say = async |sent| last_words(server.connect().await, sent).await;
    let (silent, slow_head, slow_body, idle) = tokio::join!(
        say(""),
        say("POST /mcp HTTP/1.1\r\nHost: loc"),
        say("POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{"),
        say("GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n"),
    );
    assert_eq!((silent.as_str(), slow_head.as_str()), ("", ""));
    assert_mentions(slow_body, &["408", "`read_timeout_seconds`"]);
    assert_mentions(idle, &["200 OK"]);
}

/// A gazette that takes this long to say that there is none.
async fn slow_boe(seconds: u64) -> MockBoe {
    let boe = MockBoe::start().await;
    let absent = ResponseTemplate::new(404)
        .set_body_raw("<response><status><code>404</code></status></response>", "application/xml");
    boe.reply("boe/sumario/20240301", absent.set_delay(Duration::from_secs(seconds))).await;
    boe
}

#[tokio::test]
#[cfg_attr(not(unix), ignore = "needs signals")]
async fn a_signal_lets_calls_finish_and_streams_do_not_hold_up_the_exit() {
    for (signal, era) in ["INT", "TERM"].into_iter().zip(Era::BOTH) {
        let boe = slow_boe(3).await;
        // A call may also outlast the time that a connection may be silent.
        let sandbox = boe.sandbox().env("MCP_SERVERS_HTTP_READ_TIMEOUT_SECONDS", "2");
        let server = sandbox.serve_http().await;
        let events = server.client().open(Era::Handshake).await.get("/mcp").await;
        let subscription = server.client().request("subscriptions/listen", json!({"notifications": {}})).await;
        assert_eq!((events.status(), subscription.status()), (200, 200));
        let client = server.client().open(era).await;

        let stop = async {
            eventually(async || boe.requests().await > 0).await;
            server.signal(signal).await;
            Instant::now()
        };
        let (answer, signalled) = tokio::join!(client.answer("search_boe", friday()), stop);
        assert_mentions(answer["summary"].clone(), &["2024-03-01"]);
        let (status, log) = server.exited().await;
        assert!(status.success() && signalled.elapsed() < PROMPTLY && !log.contains("cut off"), "{log}");
        events.text().await;
        subscription.text().await;
    }
}

#[tokio::test]
#[cfg_attr(not(unix), ignore = "needs signals")]
async fn the_deadline_or_a_second_signal_cuts_a_long_call_off() {
    for (shutdown_seconds, second_signal) in [("1", None), ("50", Some("INT"))] {
        let boe = slow_boe(60).await;
        let sandbox = boe.sandbox().env("MCP_SERVERS_HTTP_SHUTDOWN_SECONDS", shutdown_seconds);
        let server = sandbox.serve_http().await;
        let _call = server.client().open(Era::Handshake).await.call("search_boe", friday()).await;
        eventually(async || boe.requests().await > 0).await;
        let signalled = Instant::now();
        server.signal("TERM").await;
        if let Some(signal) = second_signal {
            server.signal(signal).await;
        }
        let (status, log) = server.exited().await;
        assert!(status.success() && signalled.elapsed() < PROMPTLY, "{log}");
        assert_eq!(log.contains("`shutdown_seconds`"), second_signal.is_none(), "{log}");
    }
}

#[tokio::test]
async fn a_cursor_from_one_process_works_on_another() {
    let ((one, _home), (other, _other_home)) = tokio::join!(serve(""), serve(""));
    let mut question = json!({"year": 2025, "business_type": "sl", "limit": 6});
    let whole = one.client().answer("get_aeat_calendar", question.clone()).await;
    question["limit"] = 3.into();
    let first = one.client().answer("get_aeat_calendar", question.clone()).await;
    question["cursor"] = first["next_cursor"].clone();
    let second = other.client().answer("get_aeat_calendar", question).await;
    let pages = [rows(&first["deadlines"]), rows(&second["deadlines"])].concat();
    assert_eq!((pages.len(), pages), (6, rows(&whole["deadlines"])));
}

#[tokio::test]
async fn metrics_count_calls_errors_requests_and_cache_hits() {
    let boe = weekend().await;
    let sandbox = boe.sandbox();
    let client_of = async |server: &HttpServer| {
        let client = server.client();
        client.answer("search_boe", friday()).await;
        client
    };
    let server = sandbox.serve_http().await;
    let client = client_of(&server).await;
    client.answer("search_boe", friday()).await;
    client.call("search_boe", json!({"date_from": "never"})).await.message().await;
    client.call("made_up_tool", json!({})).await.message().await;
    let page = client.get("/metrics").await.text().await;
    let expected = [
        "mcp_tool_calls_total{tool=\"search_boe\"} 3\n",
        "mcp_tool_calls_total{tool=\"get_aeat_calendar\"} 0\n",
        "mcp_tool_errors_total{tool=\"search_boe\",kind=\"caller_error\"} 1\n",
        "mcp_tool_errors_total{tool=\"search_boe\",kind=\"service_error\"} 0\n",
        "mcp_tool_call_duration_seconds_count{tool=\"search_boe\"} 3\n",
        "mcp_upstream_requests_total{service=\"boe\",status=\"2xx\"} 1\n",
        "mcp_cache_hits_total{service=\"boe\",cache=\"memory\"} 1\n",
    ];
    assert_mentions(page.as_str(), &expected);
    assert!(!page.contains("made_up_tool"));

    let restarted = sandbox.serve_http().await;
    let page = client_of(&restarted).await.get("/metrics").await.text().await;
    assert_mentions(page, &["mcp_cache_hits_total{service=\"boe\",cache=\"disk\"} 1\n"]);
    assert_eq!(boe.requests().await, 1);
}

#[tokio::test]
async fn metrics_count_each_try_at_a_service_that_is_down() {
    let sandbox = sandbox();
    let dead = sandbox.dead_url();
    let sandbox = sandbox.config(format!("[boe]\nurl = '{dead}'\nrate_limit = []"));
    let server = sandbox.serve_http().await;
    server.client().call("search_boe", friday()).await.message().await;
    let expected = [
        "mcp_upstream_requests_total{service=\"boe\",status=\"none\"} 3\n",
        "mcp_tool_errors_total{tool=\"search_boe\",kind=\"service_error\"} 1\n",
    ];
    assert_mentions(server.client().get("/metrics").await.text().await, &expected);
}
