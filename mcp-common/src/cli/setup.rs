//! `setup`: what to run or paste so that a client starts this binary. It writes no file.

use std::path::Path;
use std::process::ExitCode;

use serde_json::json;

use super::{complain, print};
use crate::config::Config;
use crate::{Error, Result, Server};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    Vscode,
}

/// Only what is to be pasted goes to stdout, so that it can be piped.
pub(super) fn run(server: &Server, client: Client, config: &Config) -> Result<ExitCode> {
    let binary = text_of(&std::env::current_exe().map_err(Error::internal)?)?;
    // A client starts the server in another folder, and with few of the shell's variables.
    let arguments = match config.chosen_file() {
        Some(file) => vec!["--config".to_owned(), text_of(file)?],
        None => Vec::new(),
    };
    let name = server.short_name();
    let entry = json!({"mcpServers": {name: {"command": binary, "args": arguments}}});
    let (place, snippet) = match client {
        Client::ClaudeCode => {
            let words = [&[binary][..], &arguments].concat();
            let command = if cfg!(windows) { for_windows(&words) } else { for_posix(&words)? };
            ("Run this in a terminal".to_owned(), format!("claude mcp add --scope user {name} -- {command}"))
        }
        Client::ClaudeDesktop => (merge_into(&desktop_file(), "Claude Desktop"), format!("{entry:#}")),
        Client::Cursor => (merge_into("~/.cursor/mcp.json", "Cursor"), format!("{entry:#}")),
        Client::Vscode => {
            let entry = json!({"servers": {name: {"type": "stdio", "command": binary, "args": arguments}}});
            let file = "the mcp.json that the command \"MCP: Open User Configuration\" opens";
            (merge_into(file, "VS Code"), format!("{entry:#}"))
        }
    };
    complain(&format!("{place}:\n"));
    print(&snippet)?;
    if !config.file().exists() {
        complain(&format!("\nSettings, such as a service's address or token, go in {}.", config.file().name()));
    }
    Ok(ExitCode::SUCCESS)
}

fn text_of(path: &Path) -> Result<String> {
    let refusal = || Error::operator(format!("{} is not valid Unicode, so no client can name it.", path.display()));
    path.to_str().map(str::to_owned).ok_or_else(refusal)
}

fn merge_into(file: &str, client: &str) -> String {
    format!("Add this to {file}, beside any servers that it has, and restart {client}")
}

fn desktop_file() -> String {
    let folder = match std::env::consts::OS {
        "macos" => "~/Library/Application Support/Claude/",
        "windows" => r"%APPDATA%\Claude\",
        _ => "~/.config/Claude/",
    };
    format!("{folder}claude_desktop_config.json (Settings > Developer > Edit Config)")
}

fn for_posix(words: &[String]) -> Result<String> {
    shlex::try_join(words.iter().map(String::as_str)).map_err(Error::internal)
}

/// Double quotes are what cmd and PowerShell have in common, and no Windows path holds one.
fn for_windows(words: &[String]) -> String {
    words.iter().map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join(" ")
}
