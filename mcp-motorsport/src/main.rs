//! An MCP server for Formula 1 timing.

mod laps;
mod millis;
mod names;
mod openf1;
mod sessions;

use std::process::ExitCode;

use mcp_common::{Data, Result, Server, Setup, Toolset};

use crate::openf1::OpenF1;

const INSTRUCTIONS: &str = "\
Formula 1 lap and sector times for every session since 2023, from OpenF1. Ask in one call, with names as people say them.
- compare_drivers: who was faster, by how much, and in which sector. The other driver defaults to the teammate.
- get_lap_times: one driver's laps with sectors and tyres, and their best lap and best sectors.
- resolve_session_key, resolve_driver_number: OpenF1's key for a session, and a driver's number, team and teammate in it. \
No other tool needs them called first.
Every tool takes year, grand_prix and session, or a session_key; the default is the latest finished race. \
Quote the summary and its basis, since a gap's sign can depend on the method, and pass on the notes.
It cannot answer about sessions before 2023, live timing, results, standings, telemetry or other series.";

fn toolsets(setup: &Setup) -> Result<Vec<Toolset>> {
    let openf1 = OpenF1::new(setup)?;
    Ok(vec![sessions::toolset(openf1.clone()), laps::toolset(openf1)])
}

fn main() -> ExitCode {
    mcp_common::run(&Server {
        name: env!("CARGO_PKG_NAME"),
        version: env!("CARGO_PKG_VERSION"),
        about: env!("CARGO_PKG_DESCRIPTION"),
        instructions: INSTRUCTIONS,
        data: Data::Public,
        toolsets,
    })
}
