//! `call`: one tool call, made as a client would make it, over a transport in memory.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rmcp::ServiceExt;
use rmcp::model::{JsonObject, Tool};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use super::progress::Progress;
use super::width::Width;
use super::{FAILED, complain, print, render};
use crate::server::{Handler, Registry};
use crate::{Error, Result, text};

/// The attachment that `--ics` saves, and the argument that asks for it.
const CALENDAR_FIELD: &str = "ics";
/// Room for the largest text argument. A longer file is refused without being read to its end.
const MAX_FILE_BYTES: u64 = 8 << 20;
/// A saved calendar goes to no model, so the limit on an answer need not cut it into pages.
const MAX_CALENDAR_CHARS: usize = 8 << 20;
const PIPE_BYTES: usize = 64 * 1024;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The tool's name, as `tools` lists it. `call TOOL --help` shows its arguments
    pub(super) tool: String,
    /// Its arguments. KEY=@FILE reads the value from a file, and a repeated key makes a list
    #[arg(value_name = "KEY=VALUE")]
    pairs: Vec<String>,
    /// Print the exact structured answer
    #[arg(long)]
    json: bool,
    /// Save the answer's chart as a PNG file, for a tool that has the argument `chart`
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Save the answer as an iCalendar file, for a tool that has the argument `ics`
    #[arg(long, value_name = "FILE")]
    ics: Option<PathBuf>,
}

pub(super) async fn run(mut registry: Registry, arguments: Arguments) -> Result<ExitCode> {
    let tool = &registry.route(&arguments.tool)?.tool.parsed()?.clone();
    let mut pairs = read_pairs(&arguments.pairs)?;
    if arguments.chart.is_some() {
        ask_for("chart", tool, &mut pairs)?;
    }
    if arguments.ics.is_some() {
        ask_for(CALENDAR_FIELD, tool, &mut pairs)?;
        registry.settings.max_answer_chars = MAX_CALENDAR_CHARS;
    }
    let mut result = exchange(Handler::new(registry), &arguments.tool, pairs).await?;
    let png = result["content"][1]["data"].as_str().and_then(|image| STANDARD.decode(image).ok());
    match &arguments.chart {
        Some(path) if result["isError"] != true => save("chart", png.as_deref(), path)?,
        None if png.is_some() => complain("To see the chart, add --chart FILE.png."),
        _ => {}
    }
    if let (Some(path), Some(Value::Object(answer))) = (&arguments.ics, result.get_mut("structuredContent")) {
        save("calendar", answer.get(CALENDAR_FIELD).and_then(Value::as_str).map(str::as_bytes), path)?;
        if !arguments.json {
            answer.shift_remove(CALENDAR_FIELD);
        }
    }
    match result.get("structuredContent") {
        Some(answer) if arguments.json => print(&answer.to_string())?,
        Some(answer) => print(&render::answer(answer, Width::of_stdout()))?,
        None => {
            complain(result["content"][0]["text"].as_str().unwrap_or_default());
            return Ok(ExitCode::from(FAILED));
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Switches on the argument that a flag of the same name stands for.
fn ask_for(argument: &str, tool: &Tool, pairs: &mut JsonObject) -> Result<()> {
    if tool.input_schema.get("properties").and_then(|properties| properties.get(argument)).is_none() {
        return Err(Error::caller(format!("{} has no `{argument}`. Leave out --{argument}.", tool.name)));
    }
    pairs.insert(argument.to_owned(), true.into());
    Ok(())
}

fn save(what: &str, content: Option<&[u8]>, path: &Path) -> Result<()> {
    let shown = path.display();
    match content {
        Some(content) => {
            std::fs::write(path, content).map_err(|error| Error::caller(format!("Cannot write {shown}: {error}.")))?;
            complain(&format!("Saved the {what} as {shown}."));
        }
        None => complain(&format!("The answer has no {what}, so {shown} was not written.")),
    }
    Ok(())
}

/// Every value stays text, so that `0111` and `48.10` reach the guard as typed.
fn read_pairs(pairs: &[String]) -> Result<JsonObject> {
    let mut arguments = JsonObject::new();
    for pair in pairs {
        let (key, value) = pair.split_once('=').ok_or_else(|| {
            Error::caller(format!(
                "Expected KEY=VALUE, not \"{}\". Quote a value that has spaces.",
                text::truncate(pair, 60)
            ))
        })?;
        let value = Value::from(match value.strip_prefix('@') {
            Some(path) => {
                read_file(path).map_err(|error| Error::caller(format!("Cannot read `{key}` from {path}: {error}.")))?
            }
            None => value.to_owned(),
        });
        match arguments.entry(key).or_insert(Value::Null) {
            unset @ Value::Null => *unset = value,
            Value::Array(values) => values.push(value),
            first => *first = json!([first.take(), value]),
        }
    }
    Ok(arguments)
}

fn read_file(path: &str) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    std::io::copy(&mut std::io::Read::take(std::fs::File::open(path)?, MAX_FILE_BYTES + 1), &mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(std::io::Error::other(format!("it is larger than the limit of {} MB", MAX_FILE_BYTES >> 20)));
    }
    Ok(text::of_file(&bytes)?.trim_end_matches(['\r', '\n']).to_owned())
}

async fn exchange(handler: Handler, tool: &str, arguments: JsonObject) -> Result<Value> {
    let (client, server) = tokio::io::duplex(PIPE_BYTES);
    tokio::spawn(async move { handler.serve(server).await.ok()?.waiting().await.ok() });

    let meta = json!({
        "progressToken": 1,
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let params = json!({"name": tool, "arguments": arguments, "_meta": meta});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    let mut client = BufReader::new(client);
    client.write_all(format!("{request}\n").as_bytes()).await.map_err(Error::internal)?;

    let mut lines = client.lines();
    let mut progress = Progress::start();
    loop {
        let line = tokio::select! {
            biased;
            line = lines.next_line() => line.map_err(Error::internal)?,
            () = progress.report() => continue,
        };
        let line = line.ok_or_else(|| Error::internal("the call ended without a reply"))?;
        let mut message: Value = serde_json::from_str(&line).map_err(Error::internal)?;
        if let Some(result) = message.get_mut("result") {
            return Ok(result.take());
        }
        if let Some(problem) = message["error"]["message"].as_str() {
            return Err(Error::caller(problem));
        }
        if let Some(step) = message["params"]["message"].as_str() {
            progress.reach(step);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_stay_as_typed_and_a_repeated_key_is_a_list() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "\u{feff}up == 0\r\n").unwrap();
        let from_file = format!("query=@{}", file.path().display());
        let pairs = ["code=0111", "article=48.10", "v=a=b", "v=2", "v=3", &from_file].map(str::to_owned);
        let expected = json!({"code": "0111", "article": "48.10", "v": ["a=b", "2", "3"], "query": "up == 0"});
        assert_eq!(Value::from(read_pairs(&pairs).unwrap()), expected);
    }
}
