//! An MCP server for the people who run a few servers.

mod model;
mod sources;
mod tools;

use std::process::ExitCode;

use mcp_common::{Data, Server};

const INSTRUCTIONS: &str = "\
Read-only answers about servers, containers, metrics, alerts and logs. Start with diagnose.
- diagnose: is anything wrong, and why? One verdict from every source; with `until`, what happened at a past time.
- list_hosts: every machine in one table, worst first. Its names are what `host` takes.
- get_server_health: CPU, memory, disks, pools, SMART and temperatures of one machine.
- list_processes: what uses a machine's CPU or memory, and who listens on a port.
- list_docker_containers, inspect_docker_container: state, health, restarts and usage; why one stopped.
- list_workloads, inspect_workload: Kubernetes workloads, pods and nodes; why one fails.
- get_logs: Docker, Kubernetes, journal or Loki logs, folded into patterns with errors first.
- list_alerts: what is firing or silenced, and what fired earlier. list_scrape_targets: which targets are down.
- query_prometheus: any PromQL, summarised. explore_metrics: find metric names, labels and values first, also Loki's.
- find_anomalies: which series changed most in a period.
- search_dashboards, read_dashboard: find a Grafana dashboard, list its panels, run a panel's queries.
Each answer's `summary` has the result, `details` the lesser findings and `notes` the caveats.
It cannot change or restart anything, run commands, read files, or ask a cloud provider.";

const SERVER: Server = Server {
    name: env!("CARGO_PKG_NAME"),
    version: env!("CARGO_PKG_VERSION"),
    about: env!("CARGO_PKG_DESCRIPTION"),
    examples: &["diagnose", "diagnose since=12h", "list_processes", r#"query_prometheus query="up == 0""#],
    instructions: INSTRUCTIONS,
    data: Data::Private,
    toolsets: tools::all,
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
        let setup = mcp_common::testing::check_examples(&super::SERVER, env!("CARGO_MANIFEST_DIR"));
        assert_eq!(
            crate::model::thresholds::Thresholds::new(&setup).unwrap(),
            crate::model::thresholds::Thresholds::default()
        );
    }

    #[test]
    fn imports_follow_the_layers() {
        mcp_common::testing::check_layout(&super::SERVER, env!("CARGO_MANIFEST_DIR"), &["model", "sources", "tools"]);
    }
}
