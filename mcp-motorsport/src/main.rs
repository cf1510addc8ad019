//! An MCP server for Formula 1 timing.

mod analysis;
mod model;
mod sources;
mod tools;

use std::process::ExitCode;

use mcp_common::{Data, Server};

const INSTRUCTIONS: &str = "\
Formula 1: results and standings from 1950, and laps, tyres and telemetry from 2023. Ask in one call, with names as people say them.
- get_schedule: a season's calendar and session times, and what is next.
- get_results: the classification of any race, sprint, qualifying or practice.
- get_standings: the championship, who can still win it, and its course round by round.
- get_career: a driver's or team's totals, seasons and first and last wins, at one circuit or all; head-to-heads.
- get_records: who has most wins, poles, podiums, titles and so on; streaks and closest finishes; by years, circuit or Grand Prix.
- query_history: any other question about history, as one SQL SELECT.
- get_race_story: what happened in a session: start, leaders, safety cars, penalties, retirements.
- compare_drivers: who was faster of two, by how much, and in which sector.
- rank_drivers: the whole field by best lap, sector, top speed, race pace, overtakes or start.
- get_lap_times: one driver's laps. get_tyre_strategy: stints, pit stops, degradation and undercuts.
- get_telemetry: speed, throttle and braking on one lap, and where two drivers' time differs.
- resolve_session_key, resolve_driver_number: OpenF1's ids. No other tool needs them called first.
chart=true adds a picture to get_standings, get_lap_times, compare_drivers, get_telemetry, get_tyre_strategy and get_race_story.
Session tools take year, grand_prix and session; the default is the latest finished race. \
Quote the summary and its basis, since a gap's sign can depend on the method, and pass on the notes.
It cannot answer about live timing, news, regulations, betting odds or other series.";

const SERVER: Server = Server {
    name: env!("CARGO_PKG_NAME"),
    version: env!("CARGO_PKG_VERSION"),
    about: env!("CARGO_PKG_DESCRIPTION"),
    examples: &[
        "get_standings",
        "get_results year=1988 grand_prix=monaco",
        "compare_drivers driver=verstappen year=2023 grand_prix=singapore session=qualifying",
    ],
    instructions: INSTRUCTIONS,
    data: Data::Public,
    toolsets: tools::toolsets,
    tool_list: include_str!("../tools.json"),
};

fn main() -> ExitCode {
    mcp_common::run(&SERVER)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tool_list_is_the_contract_of_the_code() {
        mcp_common::testing::check_tool_list(&super::SERVER, env!("CARGO_MANIFEST_DIR"));
    }

    #[test]
    fn the_examples_are_true() {
        mcp_common::testing::check_examples(&super::SERVER, env!("CARGO_MANIFEST_DIR"));
    }

    #[test]
    fn imports_point_down_the_layers() {
        let layers = ["model", "sources", "analysis", "tools"];
        mcp_common::testing::check_layout(&super::SERVER, env!("CARGO_MANIFEST_DIR"), &layers);
    }
}
