//! A client that speaks raw JSON-RPC to a child process.

use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use super::Usage;

/// Longer than any deadline that a test gives a call, so that only a hung server reaches it.
const PATIENCE: Duration = Duration::from_mins(6);

/// The two ways in which clients speak the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Era {
    /// Up to 2025-11-25: `initialize` opens a session.
    Handshake,
    /// From 2026-07-28: every request carries its version.
    Stateless,
}

impl Era {
    pub const BOTH: [Self; 2] = [Self::Handshake, Self::Stateless];
}

/// One running server. Dropping it kills the process.
pub struct Session {
    /// The result of `initialize` or `server/discover`.
    pub greeting: Value,
    /// The definitions from `tools/list`.
    pub tools: Vec<Value>,
    /// Every notification so far. Each call asks for progress.
    pub notifications: Vec<Value>,
    era: Era,
    child: Child,
    /// Until the client has left.
    input: Option<ChildStdin>,
    output: Lines<BufReader<ChildStdout>>,
    last_id: u64,
}

impl Session {
    pub async fn open(mut command: Command, era: Era) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the binary starts");
        let input = child.stdin.take();
        let output = BufReader::new(child.stdout.take().expect("a piped stdout")).lines();
        let mut session = Self {
            greeting: Value::Null,
            tools: Vec::new(),
            notifications: Vec::new(),
            era,
            child,
            input,
            output,
            last_id: 0,
        };
        if era == Era::Handshake {
            let client = json!({"name": "tests", "version": "0"});
            let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
            session.greeting = session.request("initialize", hello).await["result"].take();
            session.notify("notifications/initialized", json!({})).await;
        } else {
            session.greeting = session.request("server/discover", json!({})).await["result"].take();
        }
        let list = session.request("tools/list", json!({})).await;
        session.tools.clone_from(list["result"]["tools"].as_array().expect("a list of tools"));
        session
    }

    /// The structured answer of a call that must succeed.
    pub async fn answer(&mut self, tool: &str, arguments: Value) -> Value {
        self.call(tool, arguments.clone()).await.unwrap_or_else(|error| panic!("{tool} {arguments} failed: {error}"))
    }

    /// The message of a call that must fail.
    pub async fn error(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments).await.expect_err("the call should fail")
    }

    /// The structured answer, checked against the tool's output schema, or the error's text.
    pub async fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let meta = json!({"progressToken": self.last_id});
        let mut reply = self.request("tools/call", json!({"name": tool, "arguments": arguments, "_meta": meta})).await;
        let text =
            reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {reply}")).to_owned();
        let answer = reply["result"]["structuredContent"].take();
        if reply["result"]["isError"] == true {
            assert!(answer.is_null(), "an error must be text only: {answer}");
            return Err(text);
        }
        assert_eq!(text, answer.to_string(), "the text block must be the same compact JSON");
        assert!(text.starts_with(r#"{"summary":""#), "the summary must come first: {text}");
        let definition = self.tools.iter().find(|known| known["name"] == tool).expect("a listed tool");
        if let Err(error) = jsonschema::validate(&definition["outputSchema"], &answer) {
            panic!("{tool}'s answer breaks its schema at {}: {error}", error.instance_path());
        }
        for field in answer.as_object().into_iter().flat_map(|fields| fields.keys()) {
            assert!(
                definition["outputSchema"]["properties"].get(field).is_some(),
                "`{field}` is not in {tool}'s schema"
            );
        }
        Ok(answer)
    }

    /// The text of a prompt, or the whole JSON-RPC error.
    pub async fn prompt(&mut self, name: &str, arguments: Value) -> Result<String, Value> {
        let result = self.result("prompts/get", json!({"name": name, "arguments": arguments})).await?;
        assert_eq!(result["messages"][0]["role"], "user", "{result}");
        Ok(result["messages"][0]["content"]["text"].as_str().expect("a text message").to_owned())
    }

    /// The answer that a resource holds, or the whole JSON-RPC error.
    pub async fn read(&mut self, uri: &str) -> Result<Value, Value> {
        let result = self.result("resources/read", json!({"uri": uri})).await?;
        let contents = &result["contents"][0];
        assert_eq!([&contents["uri"], &contents["mimeType"]], [uri, "application/json"]);
        Ok(serde_json::from_str(contents["text"].as_str().expect("text")).expect("JSON"))
    }

    /// The suggestions for an argument of `owner`, a prompt's name or a URI template. `filled` has the other arguments.
    pub async fn complete(&mut self, owner: &str, argument: &str, typed: &str, filled: Value) -> Vec<String> {
        let reference = if owner.contains("://") {
            json!({"type": "ref/resource", "uri": owner})
        } else {
            json!({"type": "ref/prompt", "name": owner})
        };
        let argument = json!({"name": argument, "value": typed});
        let params = json!({"ref": reference, "argument": argument, "context": {"arguments": filled}});
        let mut result = self.result("completion/complete", params).await.expect("a completion never fails");
        serde_json::from_value(result["completion"]["values"].take()).expect("a list of texts")
    }

    /// Subscribes as this era does, and returns the id that `unsubscribe` needs.
    pub async fn subscribe(&mut self, uri: &str) -> u64 {
        if self.era == Era::Handshake {
            self.result("resources/subscribe", json!({"uri": uri})).await.expect("a subscription");
        } else {
            let wanted = json!({"resourceSubscriptions": [uri]});
            self.send("subscriptions/listen", json!({"notifications": wanted})).await;
            let accepted = self.notification("notifications/subscriptions/acknowledged", PATIENCE).await;
            assert_eq!(accepted.expect("an acknowledgement")["notifications"], wanted);
        }
        self.last_id
    }

    pub async fn unsubscribe(&mut self, uri: &str, id: u64) {
        if self.era == Era::Handshake {
            self.result("resources/unsubscribe", json!({"uri": uri})).await.expect("the subscription ends");
        } else {
            self.notify("notifications/cancelled", json!({"requestId": id})).await;
        }
    }

    /// Takes the parameters of the oldest notification of this method, waiting up to `patience` for one.
    pub async fn notification(&mut self, method: &str, patience: Duration) -> Option<Value> {
        let deadline = tokio::time::Instant::now() + patience;
        loop {
            if let Some(place) = self.notifications.iter().position(|message| message["method"] == method) {
                return Some(self.notifications.remove(place)["params"].take());
            }
            let message = tokio::time::timeout_at(deadline, self.next_message()).await.ok()?;
            assert!(message.get("id").is_none(), "a reply that nobody waits for: {message}");
            self.notifications.push(message);
        }
    }

    /// The `result` of a request, or its `error`.
    pub async fn result(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let mut reply = self.request(method, params).await;
        if reply["error"].is_null() { Ok(reply["result"].take()) } else { Err(reply["error"].take()) }
    }

    /// Sends a request and returns the whole message that answers it.
    pub async fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params).await;
        let reply = self.receive().await;
        assert_eq!(reply["id"], id, "a reply to another request: {reply}");
        reply
    }

    /// Sends a request without waiting, and returns its id.
    pub async fn send(&mut self, method: &str, mut params: Value) -> u64 {
        if self.era == Era::Stateless {
            params["_meta"]["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
        }
        self.last_id += 1;
        self.write(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})).await;
        self.last_id
    }

    pub async fn notify(&mut self, method: &str, params: Value) {
        self.write(json!({"jsonrpc": "2.0", "method": method, "params": params})).await;
    }

    /// The next reply. Anything on stdout that is not a protocol message fails the test.
    pub async fn receive(&mut self) -> Value {
        loop {
            let message = self.next_message().await;
            if message.get("method").is_none() {
                return message;
            }
            self.notifications.push(message);
        }
    }

    pub fn process_id(&self) -> u32 {
        self.child.id().expect("a running process")
    }

    pub fn usage(&self) -> Usage {
        Usage::of(self.process_id())
    }

    /// Waits for the process to end by itself.
    pub async fn exited(&mut self) -> ExitStatus {
        tokio::time::timeout(PATIENCE, self.child.wait()).await.expect("the server does not exit").expect("a status")
    }

    /// Closes stdin. Replies can still be received.
    pub fn end_input(&mut self) {
        self.input = None;
    }

    /// Closes stdin, as a client does when it leaves, and waits for the process to end.
    pub async fn close(mut self) -> ExitStatus {
        self.end_input();
        self.exited().await
    }

    /// Writes to stdin, with no line end of its own.
    pub async fn write_bytes(&mut self, bytes: &[u8]) {
        self.input.as_mut().expect("an open stdin").write_all(bytes).await.expect("the server reads stdin");
    }

    async fn next_message(&mut self) -> Value {
        let line = tokio::time::timeout(PATIENCE, self.output.next_line()).await.expect("the server hangs");
        let line = line.expect("a readable stdout").expect("the server closed stdout");
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON on stdout: {line}"))
    }

    async fn write(&mut self, message: Value) {
        self.write_bytes(format!("{message}\n").as_bytes()).await;
    }
}
