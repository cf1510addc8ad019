//! The guard and the registry, with tools that misbehave as no real one may.

use std::sync::Arc;
use std::time::Duration;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServiceExt, tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};

use super::*;
use crate::config::Config;
use crate::{Answer, Json, Tool, tools};

#[derive(Default)]
struct Toys {
    /// Each call at work holds a clone.
    at_work: Arc<()>,
}

#[derive(Deserialize, JsonSchema)]
struct Nap {
    seconds: u64,
}

#[derive(Serialize, JsonSchema)]
struct Woken {
    at_work: usize,
}

impl Toys {
    fn tools() -> Vec<Tool<Self>> {
        tools![nap]
    }

    /// Sleeps, and says how many calls were at work when it began.
    #[tool]
    async fn nap(&self, Parameters(nap): Parameters<Nap>) -> Result<Json<Woken>> {
        assert_ne!(nap.seconds, 13, "unlucky");
        let held = Arc::clone(&self.at_work);
        let at_work = Arc::strong_count(&held) - 1;
        tokio::time::sleep(Duration::from_secs(nap.seconds)).await;
        Ok(Answer::new("Awake.", Woken { at_work }))
    }
}

pub(super) fn toys(name: &'static str) -> Toolset {
    Toolset::new(name, Toys::default(), [Toys::tools])
}

pub(super) fn registry(toolsets: fn(&Setup) -> Result<Vec<Toolset>>, config: &str) -> Result<Registry> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, config).unwrap();
    let mut server = Server {
        name: "mcp-test",
        version: "1",
        about: "",
        examples: &[],
        instructions: "",
        data: Data::Private,
        toolsets,
        tool_list: "",
    };
    server.tool_list = super::tool_list::from_code(&server)?.to_string().leak();
    Registry::new(&server, Config::from_parts(Some(file.path().to_owned()), [])?)
}

pub(super) struct Client(BufReader<DuplexStream>);

impl Client {
    fn connect() -> Self {
        Self::of(Handler::new(registry(|_| Ok(vec![toys("toys")]), "").unwrap()))
    }

    pub(super) fn of(handler: Handler) -> Self {
        let (client, server) = tokio::io::duplex(1 << 20);
        tokio::spawn(async move { handler.serve(server).await.unwrap().waiting().await });
        Self(BufReader::new(client))
    }

    pub(super) async fn send(&mut self, message: Value) {
        self.0.write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    async fn start_nap(&mut self, id: usize, seconds: u64) {
        let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
        let params = json!({"name": "nap", "arguments": {"seconds": seconds.to_string()}, "_meta": meta});
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})).await;
    }

    async fn result(&mut self) -> Value {
        self.message().await["result"].take()
    }

    pub(super) async fn message(&mut self) -> Value {
        let mut line = String::new();
        self.0.read_line(&mut line).await.unwrap();
        serde_json::from_str(&line).unwrap()
    }
}

#[tokio::test(start_paused = true)]
async fn a_panic_and_a_timeout_are_error_replies_and_serving_goes_on() {
    let mut client = Client::connect();
    for (id, seconds, expected) in [(1, 13, "`nap` panicked"), (2, 46, "`nap` timed out after 45 s"), (3, 44, "Awake.")]
    {
        client.start_nap(id, seconds).await;
        let result = client.result().await;
        assert!(result["content"][0]["text"].as_str().unwrap().contains(expected), "{result}");
        assert_eq!(result["isError"], id < 3);
        assert_eq!(result["structuredContent"].is_null(), id < 3);
    }
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_call_stops_its_work() {
    let mut client = Client::connect();
    client.start_nap(1, 40).await;
    client.start_nap(2, 1).await;
    client.result().await;
    client.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}})).await;
    tokio::time::sleep(Duration::from_secs(1)).await;
    client.start_nap(3, 1).await;
    assert_eq!(client.result().await["structuredContent"]["at_work"], 1);
}

#[tokio::test(start_paused = true)]
async fn at_most_64_calls_work_at_once_and_the_rest_wait() {
    let mut client = Client::connect();
    for id in 0..200 {
        client.start_nap(id, 1).await;
    }
    let mut busiest = 0;
    for _ in 0..200 {
        busiest = busiest.max(client.result().await["structuredContent"]["at_work"].as_u64().unwrap());
    }
    assert_eq!(busiest, 64);
}

#[test]
fn two_tools_of_one_name_fail_at_start_naming_both_owners() {
    let error = registry(|_| Ok(vec![toys("old"), toys("new")]), "").err().unwrap();
    assert!(error.to_string().contains("the toolsets old and new both have a tool `nap`"));
}

#[test]
fn a_server_checks_only_the_toolsets_with_its_own_prefix() {
    let tools = |names: &str| {
        let config = format!("[server]\ndisabled_toolsets = [{names}]");
        registry(|_| Ok(vec![toys("toys")]), &config).map(|registry| registry.names().count())
    };
    assert_eq!(tools("'spain.anything'"), Ok(1));
    assert_eq!(tools("'Test.Toys'"), Ok(0));
    for mistake in ["'test.toy'", "'toys'", "'tset.toys'", "'mcp-test.toys'"] {
        assert!(tools(mistake).unwrap_err().to_string().contains("This server has test.toys."), "{mistake}");
    }
}

#[test]
fn a_tool_that_the_instructions_leave_out_is_added_to_them() {
    let mut registry = registry(|_| Ok(vec![toys("toys")]), "").unwrap();
    registry.server.instructions = "For naps.";
    let added = "For naps.\n- nap: Sleeps, and says how many calls were at work when it began.";
    assert_eq!(registry.instructions(), added);
    registry.server.instructions = "Use nap.";
    assert_eq!(registry.instructions(), "Use nap.");
}
