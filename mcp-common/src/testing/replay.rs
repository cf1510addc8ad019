//! The servers that play back recorded replies. They live in `bin/`, beside the recordings.

use std::path::PathBuf;
use std::process::Stdio;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

/// The folder named by `$MCP_RECORDINGS`. A relative path starts at the workspace's root.
pub fn recordings() -> PathBuf {
    let folder = std::env::var_os("MCP_RECORDINGS").expect("MCP_RECORDINGS names the folder of recordings");
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).canonicalize().expect("MCP_RECORDINGS exists")
}

/// A replay server on loopback. Dropping it kills the process.
pub struct Replay {
    /// What to put in a service's `url`.
    pub url: String,
    _process: Child,
}

impl Replay {
    /// Starts `program` ("replay" or "openf1-replay") on these folders of the recordings.
    pub async fn start(program: &str, folders: &[&str], flags: &[&str]) -> Self {
        let root = recordings();
        let mut process = Command::new("python3")
            .arg(root.join("../bin").join(program))
            .args(folders.iter().map(|folder| root.join(folder)))
            .args(flags)
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .expect("python3 starts");
        let mut lines = BufReader::new(process.stdout.as_mut().expect("a piped stdout")).lines();
        let url = lines.next_line().await.ok().flatten().expect("the replay server prints its address");
        Self { url, _process: process }
    }

    /// The requests served so far, as the server lists them.
    pub async fn hits(&self) -> Vec<Value> {
        let address = self.url.split('/').nth(2).expect("a URL");
        let mut connection = TcpStream::connect(address).await.expect("the replay server listens");
        connection.write_all(b"GET /_hits HTTP/1.0\r\n\r\n").await.expect("the replay server reads");
        let mut reply = String::new();
        connection.read_to_string(&mut reply).await.expect("the replay server answers");
        let hits: Value = serde_json::from_str(reply.split_once("\r\n\r\n").expect("an HTTP reply").1).expect("JSON");
        hits["requests"].as_array().expect("a list of requests").clone()
    }
}
