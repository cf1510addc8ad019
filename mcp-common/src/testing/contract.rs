//! What every tool, prompt and resource of every server must keep to. A new one inherits these checks.

use std::path::Path;

use serde_json::{Value, json};

use super::{Era, Sandbox, Session, assert_mentions, chars};

const MOST_TOOLS: usize = 22;
/// For the names, descriptions and input schemas of one server.
const MOST_LIST_CHARS: usize = 20_000;
/// Claude Code cuts descriptions and instructions here.
const LONGEST_PROMPT: usize = 4096;

/// Checks how the server starts and ends, its greeting, and all its tools, prompts and resources, in both eras.
///
/// `crate_dir` is `env!("CARGO_MANIFEST_DIR")`. That crate's `tests/prompts_and_resources.txt` and the manual's
/// reference must be up to date; `REGENERATE=1` rewrites both.
pub async fn check_contract(sandbox: &Sandbox, name: &str, crate_dir: &str) {
    super::process::check_process(sandbox, name).await;
    super::first_contact::check_first_contact(sandbox, name).await;
    let example = sandbox.run(&["--config", &format!("{crate_dir}/../config.example.toml"), "tools"]).await;
    assert!(example.status.success(), "{}", String::from_utf8_lossy(&example.stderr));

    let mut lists = Vec::new();
    for era in Era::BOTH {
        let mut session = sandbox.start(era).await;
        check_greeting(&session, name);
        for tool in session.tools.clone() {
            let refusal = session.error(text(&tool["name"]), json!({"no_such_argument": 1})).await;
            assert_mentions(refusal, &["Unknown argument `no_such_argument`", "Valid arguments"]);
        }
        lists.push((session.tools.clone(), check_catalogue(&mut session, era).await));
        assert!(session.close().await.success());
    }
    assert_eq!(lists[0], lists[1], "both eras list the same things");

    let (tools, catalogue) = &lists[0];
    assert!((1..=MOST_TOOLS).contains(&tools.len()), "{} tools", tools.len());
    let size: usize =
        tools.iter().flat_map(|tool| ["name", "description", "inputSchema"].map(|part| chars(&tool[part]))).sum();
    assert!(size <= MOST_LIST_CHARS, "the tool list has {size} characters");
    tools.iter().for_each(check_definition);
    #[cfg(target_os = "linux")]
    super::terminal::check_help_fits(sandbox, name, tools).await;
    let folder = Path::new(crate_dir);
    super::generated::check_generated(&folder.join("tests/prompts_and_resources.txt"), &(catalogue.join("\n") + "\n"));
    let page = format!("../docs/{}.md", name.trim_start_matches("mcp-"));
    super::reference::check_reference(&folder.join("tools.json"), &folder.join(page));
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not text: {value}"))
}

fn check_greeting(session: &Session, name: &str) {
    let greeting = &session.greeting;
    let identity = greeting.get("serverInfo").unwrap_or(&greeting["_meta"]["io.modelcontextprotocol/serverInfo"]);
    assert_eq!((text(&identity["name"]), text(&identity["version"])), (name, env!("CARGO_PKG_VERSION")));
    let instructions = text(&greeting["instructions"]);
    assert!(instructions.chars().count() <= LONGEST_PROMPT);
    assert_mentions(instructions, &session.tools.iter().map(|tool| text(&tool["name"])).collect::<Vec<_>>());
}

/// Checks the prompts, resources and templates, and outlines them.
async fn check_catalogue(session: &mut Session, era: Era) -> Vec<String> {
    let ttl_ms = if era == Era::Stateless { json!(3_600_000) } else { Value::Null };
    assert_eq!(session.greeting["ttlMs"], ttl_ms);
    assert_eq!(session.request("tools/list", json!({})).await["result"]["ttlMs"], ttl_ms);

    let mut lines = Vec::new();
    for (method, kind) in [
        ("prompts/list", "prompts"),
        ("resources/list", "resources"),
        ("resources/templates/list", "resourceTemplates"),
    ] {
        let list = session.result(method, json!({})).await.expect("a list");
        assert_eq!(list["ttlMs"], ttl_ms, "{method}");
        for entry in list[kind].as_array().expect("a list") {
            let (name, description) = (text(&entry["name"]), text(&entry["description"]));
            assert!((1..=LONGEST_PROMPT).contains(&description.chars().count()), "{name}'s description");
            let label = ["uri", "uriTemplate", "title"].iter().find_map(|key| entry[key].as_str()).expect("a label");
            lines.push(format!("{kind}: {name} ({label}): {description}"));
            if kind == "prompts" {
                lines.extend(check_prompt(session, entry).await);
            }
        }
    }

    let missing = session.read("none://such/thing").await.expect_err("an unknown resource");
    assert_eq!(missing["code"], if era == Era::Stateless { -32602 } else { -32002 });
    assert_eq!(missing["data"]["uri"], "none://such/thing");
    assert!(session.complete("no_such_prompt", "argument", "", json!({})).await.is_empty());
    lines
}

/// Gives a line for each argument.
async fn check_prompt(session: &mut Session, prompt: &Value) -> Vec<String> {
    let name = text(&prompt["name"]);
    let refusal = session.prompt(name, json!({"no_such_argument": "1"})).await.expect_err("an unknown argument");
    assert_mentions(refusal, &["-32602", "Unknown argument `no_such_argument`"]);
    let mut lines = Vec::new();
    for argument in prompt["arguments"].as_array().into_iter().flatten() {
        let (argument_name, description) = (text(&argument["name"]), text(&argument["description"]));
        assert!(!description.is_empty(), "{name}'s `{argument_name}` has no description");
        let need = if argument["required"] == true { "required" } else { "optional" };
        if need == "required" {
            let refusal = session.prompt(name, json!({})).await.expect_err("a missing argument");
            assert_mentions(refusal, &["-32602", &format!("`{argument_name}` is required")]);
        }
        lines.push(format!("  {argument_name}, {need}: {description}"));
    }
    lines
}

fn check_definition(tool: &Value) {
    let name = text(&tool["name"]);
    assert_eq!(tool["annotations"]["readOnlyHint"], true, "{name} is not marked read-only");
    assert!((1..=LONGEST_PROMPT).contains(&text(&tool["description"]).chars().count()), "{name}'s description");
    for (part, is_input) in [("inputSchema", true), ("outputSchema", false)] {
        assert_eq!(tool[part]["type"], "object", "{name} has no {part}; a tool returns Result<Json<T>>");
        assert!(tool[part]["properties"].is_object(), "{name}'s {part} has no properties");
        check_portable(&tool[part], is_input, &format!("{name}.{part}"));
    }
    for (argument, schema) in tool["inputSchema"]["properties"].as_object().into_iter().flatten() {
        assert!(schema["description"].is_string(), "{name}'s `{argument}` has no description");
    }
}

fn check_portable(schema: &Value, is_input: bool, place: &str) {
    let keywords = schema.as_object().unwrap_or_else(|| panic!("{place} is a boolean schema"));
    let combinators: &[&str] = if is_input { &["anyOf", "oneOf", "allOf"] } else { &[] };
    for keyword in ["$ref", "$defs", "$schema", "format"].iter().chain(combinators) {
        assert!(!keywords.contains_key(*keyword), "{place} has {keyword}");
    }
    assert!(!schema["type"].is_array(), "{place} has a union of types");
    assert!(
        !is_input || schema["type"] != "array" || keywords.contains_key("items"),
        "{place} is an array without items"
    );

    let fields = schema["properties"].as_object().into_iter().flatten().map(|(name, field)| (name.as_str(), field));
    let parts =
        ["items", "additionalProperties"].into_iter().filter_map(|keyword| Some((keyword, keywords.get(keyword)?)));
    let choices = schema["anyOf"].as_array().into_iter().flatten().map(|choice| ("anyOf", choice));
    for (name, child) in fields.chain(parts).chain(choices) {
        check_portable(child, is_input, &format!("{place}.{name}"));
    }
}
