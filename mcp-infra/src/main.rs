//! An MCP server for the people who run a few servers.

mod host;
mod prometheus;
mod time;
mod units;

use std::process::ExitCode;

use mcp_common::{Data, Server};

const INSTRUCTIONS: &str = "\
Read-only answers about servers and their metrics.
- get_server_health: CPU, load, memory, disks, network and top processes of the machine this runs on, right now. \
Check that the host it names is the one meant.
- query_prometheus: any PromQL, at one time or over a range, summarised. Use it for history and for other hosts.
Each answer's `summary` has the result and `notes` has its caveats. Times are UTC.
It cannot change or restart anything, run commands, or read files.";

const SERVER: Server = Server {
    name: env!("CARGO_PKG_NAME"),
    version: env!("CARGO_PKG_VERSION"),
    about: env!("CARGO_PKG_DESCRIPTION"),
    instructions: INSTRUCTIONS,
    data: Data::Private,
    toolsets: |setup| Ok(vec![host::toolset(setup)?, prometheus::toolset(setup)?]),
};

fn main() -> ExitCode {
    mcp_common::run(&SERVER)
}
