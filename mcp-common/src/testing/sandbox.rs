//! A home of its own for a binary under test.

use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use tempfile::TempDir;
use tokio::net::TcpSocket;
use tokio::process::Command;

use super::{Era, HttpServer, Session};

/// The last two let `faketime` move the binary's clock with the test's.
const INHERITED: [&str; 4] = ["PATH", "SYSTEMROOT", "LD_PRELOAD", "FAKETIME"];

/// Runs a binary with an empty environment and its own config file, cache folder and Docker socket.
///
/// Every address outside loopback goes to a proxy that refuses, so a default URL is never reached.
/// Processes started from one sandbox share its disk cache.
#[must_use]
pub struct Sandbox {
    binary: PathBuf,
    home: TempDir,
    variables: Vec<(String, String)>,
    /// Bound and never listening, so that the port refuses connections and nobody else takes it.
    closed_port: TcpSocket,
}

impl Sandbox {
    /// `binary` is `env!("CARGO_BIN_EXE_<name>")`.
    pub fn new(binary: impl Into<PathBuf>) -> Self {
        let closed_port = TcpSocket::new_v4().expect("a socket");
        closed_port.bind(([127, 0, 0, 1], 0).into()).expect("a free port");
        let home = tempfile::tempdir().expect("a temporary folder");
        Self { binary: binary.into(), home, variables: Vec::new(), closed_port }.config("")
    }

    /// Replaces the config file.
    pub fn config(self, toml: impl AsRef<str>) -> Self {
        std::fs::write(self.home().join("config.toml"), toml.as_ref()).expect("a writable folder");
        self
    }

    pub fn env(mut self, name: &str, value: impl Into<String>) -> Self {
        self.variables.push((name.to_owned(), value.into()));
        self
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn cache_dir(&self) -> PathBuf {
        self.home().join("cache")
    }

    /// A loopback address that refuses every connection.
    pub fn dead_url(&self) -> String {
        format!("http://{}", self.closed_port.local_addr().expect("a bound socket"))
    }

    pub fn command(&self) -> Command {
        self.in_environment(Command::new(&self.binary))
    }

    /// The binary under `ulimit -v`, which aborts it when it asks for more.
    pub fn command_within(&self, megabytes: u32) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"ulimit -v {} && exec "$0""#, megabytes * 1024)]).arg(&self.binary);
        self.in_environment(shell)
    }

    fn in_environment(&self, mut command: Command) -> Command {
        command
            .env_clear()
            .envs(INHERITED.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
            .env("HOME", self.home())
            .env("MCP_SERVERS_CONFIG", self.home().join("config.toml"))
            .env("MCP_SERVERS_CACHE_DIR", self.cache_dir())
            .env("DOCKER_HOST", format!("unix://{}", self.home().join("docker.sock").display()))
            .env("ALL_PROXY", self.dead_url())
            .env("NO_PROXY", "127.0.0.1,localhost,::1")
            .envs(self.variables.iter().cloned())
            .current_dir(self.home())
            .kill_on_drop(true);
        command
    }

    /// Runs the command line to its end.
    pub async fn run(&self, arguments: &[&str]) -> Output {
        self.command().args(arguments).stdin(Stdio::null()).output().await.expect("the binary starts")
    }

    /// Starts a new process that serves over HTTP, on a free loopback port.
    pub async fn serve_http(&self) -> HttpServer {
        HttpServer::start(self.command()).await
    }

    /// Starts a new process that serves over stdio.
    pub async fn start(&self, era: Era) -> Session {
        Session::open(self.command(), era).await
    }
}
