//! The real binary against recorded replies of OpenF1 and Jolpica, and a release of F1DB. Needs `MCP_RECORDINGS`.
#![cfg(test)]

mod any_input;
mod caching;
mod charts;
mod f1db;
mod history;
mod laps;
mod live_cases;
mod promise;
mod protocol;
mod ranking;
mod released;
mod results;
mod sessions;
mod stops;
mod story;
mod strategy;
mod telemetry;

use mcp_common::testing::{Era, Replay, Sandbox, Session, recordings, rows};
use serde_json::Value;

/// F1DB refuses every connection.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-motorsport"));
    let dead = sandbox.dead_url();
    sandbox.env("MCP_SERVERS_F1DB_URL", dead)
}

/// Gives it the recorded release of F1DB, as a local copy. A debug build on a busy machine is slow to load it.
fn with_f1db(sandbox: Sandbox) -> Sandbox {
    let zip = recordings().join("f1db/f1db-csv.zip");
    sandbox.env("MCP_SERVERS_F1DB_FILE", zip.to_str().unwrap()).env("MCP_SERVERS_SERVER_CALL_TIMEOUT_SECONDS", "200")
}

/// A replay server, and a home whose config points at it.
struct Rig {
    replay: Replay,
    sandbox: Sandbox,
}

impl Rig {
    async fn new(flags: &[&str], openf1_config: &str) -> Self {
        Self::of("openf1", flags, openf1_config).await
    }

    async fn of(folder: &str, flags: &[&str], openf1_config: &str) -> Self {
        let replay = Replay::start("openf1-replay", &[folder], flags).await;
        let config = format!("[openf1]\nurl = '{}'\n{openf1_config}", replay.url);
        Self { replay, sandbox: sandbox().config(config) }
    }

    async fn unlimited() -> Self {
        Self::new(&[], "rate_limit = []").await
    }

    async fn start(&self) -> Session {
        self.sandbox.start(Era::Stateless).await
    }
}

/// The row of a table for "sector_2" or "lap".
fn part(table: &Value, part: &str) -> Value {
    rows(table).into_iter().find(|row| row["part"] == part).unwrap_or_else(|| panic!("no {part} in {table}"))
}
