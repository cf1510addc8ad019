//! A child process that serves over HTTP, and clients of both eras for it.

use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use reqwest::header::{HeaderMap, HeaderName};
use reqwest::{Client, Method};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};
use tokio::task::JoinHandle;

use super::{Era, Usage};
use crate::net::client_builder;

/// Longer than a call's own deadline, so that only a hung server reaches it.
const PATIENCE: Duration = Duration::from_secs(90);

/// One running server, on a free loopback port. Dropping it kills the process.
pub struct HttpServer {
    /// Such as "127.0.0.1:41234".
    pub address: String,
    child: Child,
    log: JoinHandle<String>,
}

/// Sends requests with a set of headers.
#[derive(Clone)]
#[must_use]
pub struct HttpClient {
    client: Client,
    address: String,
    headers: HeaderMap,
    era: Era,
}

/// A reply whose body may still be on its way.
pub struct HttpReply(reqwest::Response);

impl HttpServer {
    pub(super) async fn start(mut command: Command) -> Self {
        command.args(["serve", "--http", "0", "--log-level", "trace"]).stdin(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().expect("the binary starts");
        let mut stderr = BufReader::new(child.stderr.take().expect("a piped stderr"));
        let mut log = String::new();
        stderr.read_line(&mut log).await.expect("a readable stderr");
        let address = log.split_once("http://").and_then(|(_, url)| url.trim_end().strip_suffix("/mcp"));
        let address = address.unwrap_or_else(|| panic!("no address in: {log}")).to_owned();
        let log = tokio::spawn(async move {
            stderr.read_to_string(&mut log).await.expect("a readable stderr");
            log
        });
        Self { address, child, log }
    }

    /// A client of the stateless era, with connections of its own.
    pub fn client(&self) -> HttpClient {
        let client = client_builder(None, false).expect("no TLS").build().expect("a client");
        HttpClient { client, address: self.address.clone(), headers: HeaderMap::new(), era: Era::Stateless }
            .header("content-type", "application/json")
            .header("accept", "application/json, text/event-stream")
    }

    pub async fn connect(&self) -> TcpStream {
        TcpStream::connect(&self.address).await.expect("the server listens")
    }

    pub fn usage(&self) -> Usage {
        Usage::of(self.child.id().expect("a running process"))
    }

    /// `name` is such as "TERM".
    pub async fn signal(&self, name: &str) {
        super::process::send_signal(self.child.id().expect("a running process"), name).await;
    }

    /// Waits for the process to end, and gives all that it logged, at the most talkative level.
    pub async fn exited(mut self) -> (ExitStatus, String) {
        let status = tokio::time::timeout(PATIENCE, self.child.wait()).await.expect("the server does not exit");
        (status.expect("a status"), self.log.await.expect("a log"))
    }
}

impl HttpClient {
    /// A copy that also sends this header.
    pub fn header(&self, name: &'static str, value: &str) -> Self {
        let mut copy = self.clone();
        copy.headers.insert(HeaderName::from_static(name), value.parse().expect("a header's value"));
        copy
    }

    /// A copy that is ready to call in `era`: with a new session, in the era that has them.
    pub async fn open(&self, era: Era) -> Self {
        if era == Era::Stateless {
            return self.clone();
        }
        let greeting = self.initialize().await;
        let session = Self { era, ..self.header("mcp-session-id", greeting.header("mcp-session-id")) };
        assert_eq!(greeting.message().await["result"]["protocolVersion"], "2025-11-25");
        let initialized = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
        assert_eq!(session.send("POST", "/mcp", initialized.to_string()).await.status(), 202);
        session
    }

    pub async fn initialize(&self) -> HttpReply {
        let client = json!({"name": "tests", "version": "0"});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
        Self { era: Era::Handshake, ..self.clone() }.request("initialize", hello).await
    }

    /// The structured answer of a call that must succeed.
    pub async fn answer(&self, tool: &str, arguments: Value) -> Value {
        let mut message = self.call(tool, arguments).await.message().await;
        assert_eq!(message["result"]["isError"], false, "{message}");
        message["result"]["structuredContent"].take()
    }

    pub async fn call(&self, tool: &str, arguments: Value) -> HttpReply {
        self.request("tools/call", json!({"name": tool, "arguments": arguments})).await
    }

    pub async fn request(&self, method: &str, mut params: Value) -> HttpReply {
        let mut sender = self.header("mcp-protocol-version", "2025-11-25");
        if self.era == Era::Stateless {
            sender = self.header("mcp-protocol-version", "2026-07-28").header("mcp-method", method);
            if let Some(name) = params.get("name").or(params.get("uri")).and_then(Value::as_str) {
                sender = sender.header("mcp-name", name);
            }
            params["_meta"]["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
        }
        let message = json!({"jsonrpc": "2.0", "id": fastrand::u32(..), "method": method, "params": params});
        sender.send("POST", "/mcp", message.to_string()).await
    }

    pub async fn get(&self, path: &str) -> HttpReply {
        self.send("GET", path, String::new()).await
    }

    pub async fn send(&self, method: &str, path: &str, body: String) -> HttpReply {
        let method = Method::from_bytes(method.as_bytes()).expect("a method");
        let request = self.client.request(method, format!("http://{}{path}", self.address));
        HttpReply(request.headers(self.headers.clone()).body(body).timeout(PATIENCE).send().await.expect("a reply"))
    }
}

impl HttpReply {
    pub fn status(&self) -> u16 {
        self.0.status().as_u16()
    }

    /// Empty when there is no such header.
    pub fn header(&self, name: &str) -> &str {
        self.0.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    /// Fails if the body is cut off.
    pub async fn text(self) -> String {
        self.0.text().await.expect("a whole body")
    }

    /// The last protocol message, whether the body is JSON or a stream of events.
    pub async fn message(self) -> Value {
        let text = self.text().await;
        let last = text.lines().filter_map(|line| line.strip_prefix("data: ")).next_back().unwrap_or(&text);
        serde_json::from_str(last).unwrap_or_else(|_| panic!("no message in: {text}"))
    }
}
