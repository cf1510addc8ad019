//! `setup`: what to run or paste so that a client starts this binary. It writes no file.

use std::path::Path;
use std::process::ExitCode;

use clap::ValueEnum;
use serde_json::{Value, json};

use super::width::{Width, indent};
use super::{complain, grid, print};
use crate::config::{Carried, Config};
use crate::{Error, Result, Server, Setup, text};

const UVX_CACHE: &str = "archive-v0";

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Codex,
    Cursor,
    Gemini,
    Vscode,
}

impl Client {
    fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::ClaudeDesktop => "Claude Desktop",
            Self::Codex => "Codex",
            Self::Cursor => "Cursor",
            Self::Gemini => "Gemini CLI",
            Self::Vscode => "VS Code",
        }
    }

    /// Only these have the shell's variables to pass on.
    fn starts_in_a_shell(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::Codex | Self::Gemini)
    }

    fn where_it_goes(self) -> String {
        let file = match self {
            Self::ClaudeCode => return "Run this in a terminal".to_owned(),
            Self::ClaudeDesktop => &desktop_file(),
            Self::Codex => "~/.codex/config.toml",
            Self::Cursor => "~/.cursor/mcp.json",
            Self::Gemini => "~/.gemini/settings.json",
            Self::Vscode => "the mcp.json that the command \"MCP: Open User Configuration\" opens",
        };
        format!("Add this to {file}, beside any servers that it has, and restart {}", self.title())
    }
}

pub(super) fn list(server: &Server, width: Width) -> String {
    let row = |client: &Client| Some([client.to_possible_value()?.get_name().to_owned(), client.title().to_owned()]);
    let rows: Vec<[String; 2]> = Client::value_variants().iter().filter_map(row).collect();
    let lead = format!("`{} setup CLIENT` prints what connects one of these clients:", server.name);
    format!("{}\n\n{}", width.wrap(&lead), indent(&grid::explained(&rows, width.indented())))
}

/// Only what is to be pasted goes to stdout, so that it can be piped.
pub(super) fn run(server: &Server, client: Client, config: Config) -> Result<ExitCode> {
    // Building the toolsets shows which settings the server reads, and refuses those that it could not start with.
    let setup = Setup::new(server, config)?;
    (server.toolsets)(&setup)?;
    let config = &setup.config;
    // A client starts the server in another folder, and with few of the shell's variables.
    let launch = Launch {
        name: server.short_name(),
        binary: text_of(&std::env::current_exe().map_err(Error::internal)?)?,
        arguments: match config.chosen_file() {
            Some(file) => vec!["--config".to_owned(), text_of(file)?],
            None => Vec::new(),
        },
        variables: config.carried(),
    };
    complain(&format!("{}:\n", client.where_it_goes()));
    print(&launch.snippet(client)?)?;
    for remark in remarks(client, &launch, config) {
        complain(&format!("\n{remark}"));
    }
    Ok(ExitCode::SUCCESS)
}

struct Launch {
    name: &'static str,
    binary: String,
    arguments: Vec<String>,
    variables: Carried,
}

impl Launch {
    fn snippet(&self, client: Client) -> Result<String> {
        let Carried { values, secrets, of_this_login } = &self.variables;
        let by_name = [&secrets[..], of_this_login].concat();
        let mut entry = json!({"command": self.binary, "args": self.arguments});
        if !values.is_empty() {
            entry["env"] = json!(values);
        }
        match client {
            Client::ClaudeCode => return self.claude_command(),
            Client::Codex => {
                if !by_name.is_empty() {
                    entry["env_vars"] = json!(by_name);
                }
                return toml::to_string(&json!({"mcp_servers": {self.name: entry}})).map_err(Error::internal);
            }
            // It withholds a variable that looks secret, unless the entry asks for it.
            Client::Gemini => by_name.iter().for_each(|name| entry["env"][name] = Value::from(format!("${{{name}}}"))),
            Client::Vscode => {
                entry["type"] = "stdio".into();
                return Ok(format!("{:#}", json!({"servers": {self.name: entry}})));
            }
            Client::ClaudeDesktop | Client::Cursor => {}
        }
        Ok(format!("{:#}", json!({"mcpServers": {self.name: entry}})))
    }

    /// Claude Code passes on all its variables, so the secret ones need no mention.
    fn claude_command(&self) -> Result<String> {
        let mut parts = vec![format!("claude mcp add --scope user {}", self.name)];
        for (name, value) in &self.variables.values {
            parts.push(format!("--env {}", quoted(&format!("{name}={value}"))?));
        }
        parts.push("--".to_owned());
        for word in [&self.binary].into_iter().chain(&self.arguments) {
            parts.push(quoted(word)?);
        }
        Ok(Width::of_stdout().command(&parts))
    }
}

fn remarks(client: Client, launch: &Launch, config: &Config) -> Vec<String> {
    let (title, file, variables) = (client.title(), config.file().name(), &launch.variables);
    let mut remarks = Vec::new();
    if Path::new(&launch.binary).iter().any(|folder| folder == UVX_CACHE) {
        let advice = "Install it with `uv tool install`, and run `setup` again.";
        remarks.push(format!("This copy is in uvx's cache, and goes when that is cleaned. {advice}"));
    }
    if !variables.secrets.is_empty() {
        let advice = if client.starts_in_a_shell() {
            format!("Start {title} from a shell where that is set, or put the setting in {file}.")
        } else {
            format!("{title} will not pass that on. Put the setting in {file}, or add it to \"env\" yourself.")
        };
        remarks.push(format!("Secret, so not printed: {}. {advice}", text::list(&variables.secrets)));
    } else if !config.file().exists() {
        remarks.push(format!("Settings, such as a service's address or token, go in {file}."));
    }
    if !variables.of_this_login.is_empty() && !client.starts_in_a_shell() {
        let names = text::list(&variables.of_this_login);
        remarks.push(format!("Left out, since it changes with each login: {names}. {title} may not pass it on."));
    }
    remarks
}

fn text_of(path: &Path) -> Result<String> {
    let refusal = || Error::operator(format!("{} is not valid Unicode, so no client can name it.", path.display()));
    path.to_str().map(str::to_owned).ok_or_else(refusal)
}

fn desktop_file() -> String {
    let folder = match std::env::consts::OS {
        "macos" => "~/Library/Application Support/Claude/",
        "windows" => r"%APPDATA%\Claude\",
        _ => "~/.config/Claude/",
    };
    format!("{folder}claude_desktop_config.json (Settings > Developer > Edit Config)")
}

fn quoted(word: &str) -> Result<String> {
    if cfg!(windows) {
        // Double quotes are what cmd and PowerShell have in common, and no Windows path holds one.
        return Ok(format!("\"{}\"", word.replace('"', "\\\"")));
    }
    shlex::try_quote(word).map(Into::into).map_err(Error::internal)
}
