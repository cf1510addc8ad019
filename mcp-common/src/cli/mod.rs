//! The command line, the same for every server. Only this module writes to stdout.

mod cache;
mod call;
mod doctor;
mod grid;
mod log;
mod progress;
mod render;
mod setup;
mod style;
mod tools;
mod usage;
mod width;

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tracing::level_filters::LevelFilter;

use self::width::Width;
use crate::config::Config;
use crate::server::{Handler, Registry};
use crate::transport::http::{Address, HttpServer};
use crate::transport::serve_stdio;
use crate::{Error, Result, Server};

/// A tool gave an error, or `doctor` found a fault.
const FAILED: u8 = 1;
/// Bad usage or configuration. clap exits with the same.
const MISUSED: u8 = 2;
const USUAL_LOG_LEVEL: LevelFilter = LevelFilter::WARN;

#[derive(Parser)]
struct Arguments {
    /// The config file [default: $MCP_SERVERS_CONFIG, else mcp-servers/config.toml in your config directory]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// What to log to stderr: off, error, warn, info, debug or trace
    #[arg(long, global = true, value_name = "LEVEL", default_value_t = USUAL_LOG_LEVEL)]
    log_level: LevelFilter,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve MCP over stdio, as running with no command does, or over HTTP
    Serve {
        /// Serve Streamable HTTP here: 8080 (this machine only), :8080 (every interface) or HOST:PORT
        #[arg(long, value_name = "ADDRESS")]
        http: Option<Address>,
    },
    /// Call one tool and print its answer
    Call(call::Arguments),
    /// `call TOOL --help`, which `usage` recognises.
    #[command(skip)]
    HelpWithCall { tool: String },
    /// List the tools, or show one tool's arguments
    Tools { name: Option<String> },
    /// Check the configuration, and each service with one real request
    Doctor,
    /// Print what to run or paste so that a client starts this server
    Setup {
        /// Leave it out to list them
        #[arg(ignore_case = true)]
        client: Option<setup::Client>,
    },
    /// Show or clear the cache of public data
    #[command(subcommand)]
    Cache(cache::Action),
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs a server's command line. This is all that its `main` does.
pub fn run(server: &Server) -> ExitCode {
    crate::allocator::return_freed_memory();
    let arguments = match usage::parse(server) {
        Ok(arguments) => arguments,
        Err(status) => return status,
    };
    log::start(arguments.log_level);
    let _last_lines = log::FlushOnExit;
    execute(server, arguments).unwrap_or_else(|error| {
        log::write_line(&Width::of_stderr().wrap(&format!("{}: {error}", server.name)));
        ExitCode::from(MISUSED)
    })
}

fn completions(server: &Server, shell: clap_complete::Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut usage::command_line(server), server.name, &mut script);
    finish(&String::from_utf8_lossy(&script))
}

fn execute(server: &Server, arguments: Arguments) -> Result<ExitCode> {
    // Long work has threads of its own. For one client, a second worker would only add the cost of waking it.
    let workers = if matches!(arguments.command, Some(Command::Serve { http: Some(_) })) { 2 } else { 1 };
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build();
    let runtime = runtime.map_err(Error::internal)?;
    let status = runtime.block_on(async {
        let config = || Config::load(arguments.config.clone());
        match arguments.command.unwrap_or(Command::Serve { http: None }) {
            Command::Serve { http: Some(address) } => {
                let config = config()?;
                let (http, registry) = (HttpServer::new(&config)?, Registry::new(server, config)?);
                let announce = |bound| complain(&format!("{}: serving http://{bound}/mcp", server.name));
                http.serve(&address, registry, announce).await.map(|()| ExitCode::SUCCESS)
            }
            Command::Serve { http: None } => {
                let handler = Handler::new(registry(server, config()?)?);
                if std::io::stdin().is_terminal() {
                    complain(&format!(
                        "Waiting for an MCP client on stdin. For commands, see `{} --help`.",
                        server.name
                    ));
                }
                serve_stdio(handler).await.map(|()| ExitCode::SUCCESS)
            }
            Command::Call(call) => call::run(registry(server, config()?)?, call).await,
            Command::HelpWithCall { tool } => {
                let registry = registry(server, config()?)?;
                finish(&tools::how_to_call(server.name, registry.route(&tool)?.tool.parsed()?, Width::of_stdout()))
            }
            Command::Tools { name: Some(name) } => {
                let registry = registry(server, config()?)?;
                finish(&tools::with_arguments(registry.route(&name)?.tool.parsed()?, Width::of_stdout()))
            }
            Command::Tools { name: None } => finish(&tools::list(&registry(server, config()?)?, Width::of_stdout())?),
            Command::Doctor => {
                let config = config()?;
                let config_line = doctor::describe_config(&config);
                doctor::run(&registry(server, config)?, config_line).await
            }
            Command::Setup { client: Some(client) } => setup::run(server, client, config()?),
            Command::Setup { client: None } => finish(&setup::list(server, Width::of_stdout())),
            Command::Cache(action) => cache::run(action, &config()?),
            Command::Completions { shell } => completions(server, shell),
        }
    });
    // A plain drop would wait for the thread that is blocked reading stdin.
    runtime.shutdown_background();
    status
}

/// A mistake in `[http]` is reported at once, not on the day that it is first used.
fn registry(server: &Server, config: Config) -> Result<Registry> {
    HttpServer::new(&config)?;
    Registry::new(server, config)
}

fn finish(text: &str) -> Result<ExitCode> {
    print(text).map(|()| ExitCode::SUCCESS)
}

/// The text is printed as it is, since some is for pasting. A reader that has left, as `head` does, is no error.
fn print(text: &str) -> Result<()> {
    match writeln!(anstream::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::operator(format!("Cannot print: {error}.")))
        }
        _ => Ok(()),
    }
}

fn complain(text: &str) {
    // With stderr gone there is nowhere left to report to.
    writeln!(anstream::stderr(), "{}", Width::of_stderr().wrap(text)).ok();
}
