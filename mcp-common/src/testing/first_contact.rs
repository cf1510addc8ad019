//! The commands that a new user meets before any tool.

use std::path::Path;
use std::process::{Output, Stdio};

use serde_json::{Value, json};

use super::{Sandbox, assert_mentions};

pub(super) async fn check_first_contact(sandbox: &Sandbox, name: &str) {
    let help = stdout(sandbox, &["--help"]).await;
    assert!(!help.contains('\x1b'), "colour went into a pipe");
    assert_mentions(help, &["Examples:", &format!("  {name} call "), &format!("  {name} setup claude-code")]);
    assert_mentions(stdout(sandbox, &["completions", "bash"]).await, &[name, "doctor", "--config"]);
    check_setup(sandbox, name.trim_start_matches("mcp-")).await;
    check_carried_variables(sandbox, name.trim_start_matches("mcp-")).await;
    check_cache(sandbox).await;

    for arguments in [&["tools"][..], &["completions", "zsh"], &["cache", "path"]] {
        let (reader, writer) = std::io::pipe().expect("a pipe");
        drop(reader);
        let child = sandbox.command().args(arguments).stdout(writer).stderr(Stdio::piped()).spawn();
        let output = child.expect("the binary starts").wait_with_output().await.expect("the binary ends");
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments:?} on a closed pipe: {output:?}");
    }
}

async fn stdout(sandbox: &Sandbox, arguments: &[&str]) -> String {
    text(sandbox.run(arguments).await)
}

fn text(output: Output) -> String {
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).expect("text")
}

async fn check_setup(sandbox: &Sandbox, entry: &str) {
    let file = "it's $HOME; año.toml";
    std::fs::write(sandbox.home().join(file), "").expect("a writable folder");
    let names_of = |path: &str| Path::new(path).canonicalize().expect("an absolute path that exists");
    let binary = names_of(&sandbox.command().as_std().get_program().to_string_lossy());
    let files_before = std::fs::read_dir(sandbox.home()).expect("a folder").count();

    let mut started = Value::Null;
    for (client, key, place) in [
        ("claude-desktop", "mcpServers", "claude_desktop_config.json"),
        ("cursor", "mcpServers", ".cursor/mcp.json"),
        ("gemini", "mcpServers", ".gemini/settings.json"),
        ("vscode", "servers", "mcp.json"),
    ] {
        let output = sandbox.run(&["setup", client, "--config", file]).await;
        assert_mentions(String::from_utf8_lossy(&output.stderr), &[place]);
        started = serde_json::from_str::<Value>(&text(output)).expect("JSON alone")[key][entry].take();
        assert_eq!(names_of(started["command"].as_str().expect("a command")), binary);
        let config = names_of(started["args"][1].as_str().expect("a config file"));
        assert_eq!(config, names_of(&sandbox.home().join(file).to_string_lossy()));
    }
    let codex: Value = toml::from_str(&stdout(sandbox, &["setup", "codex", "--config", file]).await).expect("TOML");
    for part in ["command", "args", "env"] {
        assert_eq!(codex["mcp_servers"][entry][part], started[part]);
    }
    if cfg!(unix) {
        let line = stdout(sandbox, &["setup", "claude-code", "--config", file]).await;
        let script = format!(r#"claude() {{ printf '%s\n' "$@"; }}; {line}"#);
        let words = text(tokio::process::Command::new("sh").args(["-c", &script]).output().await.expect("a shell"));
        let (command, config) = (&started["command"], &started["args"][1]);
        let variables = started["env"].as_object().expect("the sandbox's variables").iter();
        let variables = variables.map(|(name, value)| format!("--env\n{name}={}\n", value.as_str().expect("text")));
        let variables = variables.collect::<Vec<_>>().concat();
        let [command, config] = [command, config].map(|word| word.as_str().expect("text"));
        assert_eq!(words, format!("mcp\nadd\n--scope\nuser\n{entry}\n{variables}--\n{command}\n--config\n{config}\n"));
    }
    assert_eq!(std::fs::read_dir(sandbox.home()).expect("a folder").count(), files_before, "setup wrote a file");
}

async fn check_carried_variables(sandbox: &Sandbox, entry: &str) {
    const SECRET: &str = "hunter2";
    let listed = stdout(sandbox, &["setup"]).await;
    let clients: Vec<&str> = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert_eq!(clients, ["claude-code", "claude-desktop", "codex", "cursor", "gemini", "vscode"]);
    for client in clients {
        let mut command = sandbox.command();
        command.env("HTTPS_PROXY", sandbox.dead_url().replace("://", &format!("://me:{SECRET}@")));
        command.env("MCP_SERVERS_SERVER_CALL_TIMEOUT_SECONDS", "1234").env("MCP_SERVERS_HTTP_TOKEN", SECRET);
        let output = command.args(["setup", client]).output().await.expect("the binary starts");
        let (said, printed) = (String::from_utf8_lossy(&output.stderr).into_owned(), text(output));
        assert!(!format!("{said}{printed}").contains(SECRET), "{said}{printed}");
        assert_mentions(said, &["Secret, so not printed: HTTPS_PROXY."]);
        assert_mentions(printed.as_str(), &["MCP_SERVERS_SERVER_CALL_TIMEOUT_SECONDS", "1234", "--config"]);
        let (settings, key, expected) = match client {
            "codex" => (toml::from_str::<Value>(&printed).ok(), "mcp_servers", ("env_vars", json!(["HTTPS_PROXY"]))),
            "gemini" => {
                (serde_json::from_str(&printed).ok(), "mcpServers", ("env/HTTPS_PROXY", json!("${HTTPS_PROXY}")))
            }
            _ => continue,
        };
        assert_eq!(settings.expect("settings").pointer(&format!("/{key}/{entry}/{}", expected.0)), Some(&expected.1));
    }
}

async fn check_cache(sandbox: &Sandbox) {
    let folder = sandbox.cache_dir();
    assert_eq!(Path::new(stdout(sandbox, &["cache", "path"]).await.trim_end()), folder);
    assert_mentions(stdout(sandbox, &["cache", "clear"]).await, &["Deleted 0 cached files"]);

    let (reply, not_ours) = (folder.join("v1").join("0a".repeat(32)), folder.join("v1/notes.txt"));
    std::fs::create_dir_all(folder.join("v1")).expect("a writable folder");
    for file in [&reply, &not_ours] {
        std::fs::write(file, "text").expect("a writable folder");
    }
    assert_mentions(stdout(sandbox, &["cache", "clear"]).await, &["Deleted 1 cached file "]);
    assert_eq!((reply.exists(), not_ours.exists()), (false, true));
}
