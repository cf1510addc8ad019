//! Prompts, resources, completion and subscriptions, with sources that misbehave.

use std::cell::Cell;
use std::time::Duration;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::tests::{Client, registry, toys};
use super::*;
use crate::{Answer, Error, Json, Paging, Tool, tools};

thread_local! {
    static READS: Cell<usize> = const { Cell::new(0) };
}

struct Shelf;

#[derive(Deserialize, JsonSchema)]
struct Read {
    title: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
struct Book {
    pages: Vec<u8>,
}

impl Shelf {
    fn tools() -> Vec<Tool<Self>> {
        tools![read]
    }

    /// Gives three pages, and the title as its summary.
    #[tool]
    async fn read(&self, Parameters(read): Parameters<Read>) -> Result<Json<Book>> {
        READS.set(READS.get() + 1);
        let title = read.title.unwrap_or_default();
        match title.as_str() {
            "missing" => return Err(Error::caller("No such book.")),
            "down" => return Err(Error::service("Library", "is closed.")),
            "slow" => std::future::pending().await,
            _ => {}
        }
        Answer::new(title, Book { pages: vec![1, 2, 3] }).paged(&read.paging, |book| &mut book.pages)
    }
}

fn resource(uri: &'static str, tool: &'static str) -> Resource {
    Resource::new(uri, "book", "A book.", tool)
}

fn prompt() -> Prompt {
    Prompt::new("review", "Review", "Reviews.", |arguments| async move { Ok(arguments.pairs(&["title", "year"])) })
}

fn shelf() -> Toolset {
    let titles = Completer::new((), |(), typed, filled| async move {
        assert_ne!(typed, "panic");
        match typed.as_str() {
            "down" => Err(Error::service("Library", "is closed.")),
            "slow" => std::future::pending().await,
            _ => Ok(vec![format!("Ñandú {}", filled.get("year").unwrap_or_default())]),
        }
    });
    let book = resource("shelf://books/{title}", "read")
        .arguments(|variables| json!({"title": variables.get("title"), "limit": 2}))
        .completing("title", titles.clone());
    Toolset::new("shelf", Shelf, [Shelf::tools])
        .with_prompt(prompt().required("title", "Its title.").optional("year", "Its year.").completing("title", titles))
        .with_resource(book)
        .with_resource(resource("shelf://new", "read").polled_every(Duration::from_secs(10)))
}

fn handler() -> Handler {
    Handler::new(registry(|_| Ok(vec![shelf()]), "").unwrap())
}

impl Client {
    async fn shake_hands(handler: Handler) -> Self {
        let mut client = Self::of(handler);
        let identity = json!({"name": "tests", "version": "0"});
        client
            .ask("initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": identity}))
            .await;
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await;
        client
    }

    async fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})).await;
        self.message().await
    }

    async fn book(&mut self, uri: &str) -> Value {
        let reply = self.ask("resources/read", json!({"uri": uri})).await;
        serde_json::from_str(reply["result"]["contents"][0]["text"].as_str().unwrap()).unwrap()
    }
}

#[tokio::test(start_paused = true)]
async fn a_resource_is_read_page_by_page_and_only_a_callers_error_is_not_found() {
    let mut client = Client::shake_hands(handler()).await;
    let first = client.book("shelf://books/Ley%2039%2F2015").await;
    assert_eq!(json!([first["summary"], first["pages"]]), json!(["Ley 39/2015", [1, 2]]));
    let last = client.book(first["next_uri"].as_str().unwrap()).await;
    assert_eq!(json!([last["pages"], last["next_uri"]]), json!([[3], null]));

    for (title, code, said) in [
        ("missing", -32002, "No such book."),
        ("39/2015", -32002, "%2F"),
        ("any?cursor=damaged", -32002, "`cursor`"),
        ("down", -32603, "Library is closed."),
        ("slow", -32603, "timed out"),
    ] {
        let uri = format!("shelf://books/{title}");
        let error = client.ask("resources/read", json!({"uri": uri})).await["error"].take();
        assert_eq!(json!([error["code"], error["data"]["uri"]]), json!([code, uri]));
        assert!(error["message"].as_str().unwrap().contains(said), "{error}");
    }
}

#[tokio::test]
async fn a_prompt_takes_numbers_as_text_and_names_what_is_wrong() {
    let mut client = Client::shake_hands(handler()).await;
    let given = json!({"name": "review", "arguments": {"title": " a\"b\u{0} ", "year": 1605}});
    let reply = client.ask("prompts/get", given).await;
    assert_eq!(reply["result"]["messages"][0]["content"]["text"], r#"title="a\"b", year="1605""#);
    for (name, arguments, said) in [
        ("review", json!({"title": " "}), "`title` is required"),
        ("review", json!({"titel": "a"}), "Did you mean `title`?"),
        ("review", json!({"title": ["a"]}), "`title` must be text"),
        ("reveiw", json!({}), "Did you mean `review`?"),
    ] {
        let error = client.ask("prompts/get", json!({"name": name, "arguments": arguments})).await["error"].take();
        assert!(error["code"] == -32602 && error["message"].as_str().unwrap().contains(said), "{error}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_completer_sees_the_other_arguments_and_its_failures_are_empty_completions() {
    let mut client = Client::shake_hands(handler()).await;
    let began = tokio::time::Instant::now();
    for reference in [
        json!({"type": "ref/prompt", "name": "review"}),
        json!({"type": "ref/resource", "uri": "shelf://books/{title}"}),
    ] {
        for (typed, values) in [("NAN", &["Ñandú 1605"][..]), ("down", &[]), ("slow", &[]), ("panic", &[])] {
            let (argument, context) =
                (json!({"name": "title", "value": typed}), json!({"arguments": {"year": "1605"}}));
            let reply = client
                .ask("completion/complete", json!({"ref": reference, "argument": argument, "context": context}))
                .await;
            assert_eq!(reply["result"]["completion"]["values"], json!(values), "{typed}");
        }
    }
    assert_eq!(began.elapsed().as_secs(), 2 * 3);
}

#[tokio::test(start_paused = true)]
async fn sessions_share_one_poller_which_stops_when_the_last_disconnects() {
    let polls_in_a_minute = async || {
        tokio::time::sleep(Duration::from_secs(15)).await;
        READS.set(0);
        tokio::time::sleep(Duration::from_mins(1)).await;
        READS.get()
    };
    let handler = handler();
    let mut first = Client::shake_hands(handler.for_new_session()).await;
    let mut second = Client::shake_hands(handler.for_new_session()).await;
    assert_eq!(first.ask("resources/subscribe", json!({"uri": "shelf://books/any"})).await["error"]["code"], -32602);
    assert_eq!(polls_in_a_minute().await, 0);

    for client in [&mut first, &mut second] {
        assert_eq!(client.ask("resources/subscribe", json!({"uri": "shelf://new"})).await["result"], json!({}));
    }
    assert_eq!(polls_in_a_minute().await, 6);
    tokio::time::sleep(Duration::from_secs(5)).await;
    drop(first);
    assert_eq!(polls_in_a_minute().await, 6);
    drop(second);
    assert_eq!(polls_in_a_minute().await, 0);
}

#[test]
fn a_duplicate_or_a_loose_end_fails_at_start() {
    let fails = |toolsets, said: &str| {
        let error = registry(toolsets, "").err().unwrap().to_string();
        assert!(error.contains(said), "{error}");
    };
    fails(|_| Ok(vec![shelf(), toys("toys").with_prompt(prompt())]), "shelf and toys both have a prompt `review`");
    fails(
        |_| Ok(vec![shelf(), toys("toys").with_resource(resource("shelf://books/{name}", "nap"))]),
        "shelf and toys both have a resource `shelf://books/{name}`",
    );
    fails(|_| Ok(vec![toys("toys").with_resource(resource("toys://a", "read"))]), "no tool of the toolset toys");
    fails(
        |_| Ok(vec![toys("toys").with_prompt(prompt().completing("a", Completer::among(&[])))]),
        "no `a` to complete",
    );
}
