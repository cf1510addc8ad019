//! The real binary against real servers, which each test starts for itself on loopback.
#![cfg(test)]

mod alerts;
mod booted;
mod booted_machine;
mod diagnose;
mod direct_exporter;
mod docker;
mod docker_exits;
mod docker_logs;
mod docker_tls;
mod dockerd;
mod engine_cli;
mod exporters;
mod findings;
mod fleet;
mod grafana;
mod history;
mod incident;
mod journal;
mod kubernetes;
mod launch;
mod metrics;
mod namespaces;
mod podman;
mod podman_service;
mod private_mounts;
mod prometheus;
mod promise;
mod ssh_booted;
mod tls;

use mcp_common::testing::Sandbox;

fn sandbox() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-infra"))
}
