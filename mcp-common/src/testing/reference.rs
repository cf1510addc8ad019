//! The tool reference at the end of a server's page of the manual, written from its tool list.

use std::fmt::Write;
use std::path::Path;

use serde_json::Value;

use super::generated::{check_generated, read};

const MARKER: &str = "<!-- The rest is generated from the code by `REGENERATE=1 cargo test contract`. -->";
/// Every answer may have these, and the manual explains them once.
const ENVELOPE: [&str; 5] = ["summary", "details", "notes", "sources", "next_cursor"];

/// The list is read from its file, which is newer than the binary when the same run has just rewritten it.
pub(super) fn check_reference(tool_list: &Path, page: &Path) {
    let toolsets: Vec<Value> = serde_json::from_str(&read(tool_list)).expect("a tool list");
    let tools = toolsets.iter().filter_map(|toolset| toolset["tools"].as_array()).flatten();
    let sections: String = tools.map(section).collect();
    let current = read(page);
    let written = current.split_once(MARKER).map_or(current.as_str(), |(written, _)| written).trim_end();
    check_generated(
        page,
        &format!("{written}\n\n{MARKER}\n\n## Tool reference\n\nRequired arguments are in bold.\n{sections}"),
    );
}

fn section(tool: &Value) -> String {
    let (name, input) = (tool["name"].as_str().expect("a name"), &tool["inputSchema"]);
    let mut text = format!("\n### {name}\n\n{}\n\n| Argument | Type | Meaning |\n|---|---|---|\n", prose(tool));
    for (argument, schema) in fields(input) {
        let is_required = input["required"].as_array().is_some_and(|names| names.contains(&argument.as_str().into()));
        let bold = if is_required { "**" } else { "" };
        let meaning = prose(schema).replace('|', r"\|");
        writeln!(text, "| {bold}`{argument}`{bold} | {} | {meaning} |", kind(schema)).expect("room in a string");
    }
    let answer = fields(&tool["outputSchema"]).filter(|(field, _)| !ENVELOPE.contains(&field.as_str()));
    let answer: Vec<String> = answer.map(|(field, schema)| answer_field(field, schema)).collect();
    if !answer.is_empty() {
        writeln!(text, "\nAnswer: {}.", answer.join(", ")).expect("room in a string");
    }
    text
}

fn fields(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

/// A description, with what Markdown would take for markup made plain. Its code spans stay.
fn prose(described: &Value) -> String {
    let spans = described["description"].as_str().expect("a description").split('`').enumerate();
    let plain = |text: &str| text.replace('\\', r"\\").replace('*', r"\*").replace('<', r"\<").replace('$', r"\$");
    spans.map(|(index, span)| if index % 2 == 0 { plain(span) } else { format!("`{span}`") }).collect()
}

fn kind(schema: &Value) -> String {
    match (schema["enum"].as_array(), schema["type"].as_str().expect("a type")) {
        (Some(values), _) => names(values, "`"),
        (None, "array") => format!("list of {}", kind(&schema["items"])),
        (None, other) => other.to_owned(),
    }
}

fn answer_field(name: &str, schema: &Value) -> String {
    match schema.pointer("/properties/columns/examples/0").and_then(Value::as_array) {
        Some(columns) => format!("`{name}` (table: {})", names(columns, "")),
        None => format!("`{name}`"),
    }
}

fn names(values: &[Value], quote: &str) -> String {
    values.iter().filter_map(Value::as_str).map(|name| format!("{quote}{name}{quote}")).collect::<Vec<_>>().join(", ")
}
