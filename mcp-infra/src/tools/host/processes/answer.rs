//! Chooses and orders processes, and says what the choice shows.

use mcp_common::Table;
use mcp_common::number::decimals;
use mcp_common::text::{self, some_of};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::host::snapshot::{Process, whole};
use crate::model::units::{KIB, MIB, bytes};
use crate::sources::machine;
use crate::sources::machine::sockets::Listener;

/// Linux keeps this many bytes of a name.
const LONGEST_NAME: usize = 15;
const MOST_NAMED: usize = 8;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Sort {
    #[default]
    Cpu,
    Memory,
    Io,
}

#[derive(Default, Deserialize, JsonSchema)]
pub(super) struct Choice {
    /// Default: cpu.
    #[serde(default)]
    sort: Sort,
    /// Part of a process's name.
    name: Option<String>,
    /// Only what listens on this TCP or UDP port.
    #[schemars(range(min = 1, max = 65535))]
    pub port: Option<u16>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ProcessRow {
    name: String,
    pid: u32,
    cpu_percent_of_core: f64,
    memory_mib: f64,
    io_kib_per_second: f64,
    listens_on: Option<String>,
}

pub(super) struct Listing {
    pub summary: String,
    pub rows: Vec<ProcessRow>,
    pub note: Option<String>,
}

impl Choice {
    pub(super) fn list(&self, host: &str, processes: &[Process], listeners: &[Listener]) -> Listing {
        let listeners: Vec<_> =
            listeners.iter().filter(|listener| self.port.is_none_or(|port| port == listener.address.port())).collect();
        let sockets_of = |pid| listeners.iter().copied().filter(move |listener| listener.pids.contains(&pid));
        let is_chosen = |process: &&Process| {
            self.fits_name(&process.name) && (self.port.is_none() || sockets_of(process.pid).next().is_some())
        };
        let mut chosen: Vec<_> = processes.iter().filter(is_chosen).collect();
        chosen.sort_by(|a, b| self.usage(b).total_cmp(&self.usage(a)).then(b.resident_bytes.cmp(&a.resident_bytes)));
        let hidden = first_few(
            listeners
                .iter()
                .filter(|listener| listener.pids.is_empty())
                .map(|listener| format!("{listener} (user {})", listener.uid)),
        );
        let summary = match self.port {
            Some(port) => self.port_summary(host, port, &chosen, &listeners),
            None => self.usage_summary(host, &chosen, processes),
        };
        let row = |process: &&Process| ProcessRow {
            name: process.name.clone(),
            pid: process.pid,
            cpu_percent_of_core: process.cpu_percent.round(),
            memory_mib: decimals(process.resident_bytes as f64 / MIB, 1),
            io_kib_per_second: (process.io_bytes_per_second / KIB).round(),
            listens_on: first_few(sockets_of(process.pid).map(Listener::to_string)),
        };
        let note = hidden.map(|hidden| format!("Who listens on {hidden} is hidden: only root sees other users' sockets, and those of the kernel or another container have no owner here."));
        Listing { summary, rows: chosen.iter().map(row).collect(), note }
    }

    fn fits_name(&self, name: &str) -> bool {
        self.name.as_deref().is_none_or(|typed| {
            let (typed, name) = (typed.trim().to_lowercase(), name.to_lowercase());
            name.contains(&typed) || (name.len() == LONGEST_NAME && typed.starts_with(&name))
        })
    }

    fn usage(&self, process: &Process) -> f64 {
        match self.sort {
            Sort::Cpu => process.cpu_percent,
            Sort::Memory => process.resident_bytes as f64,
            Sort::Io => process.io_bytes_per_second,
        }
    }

    fn named(&self) -> String {
        self.name.as_deref().map(|name| format!(" named like \"{}\"", text::truncate(name, 60))).unwrap_or_default()
    }

    fn port_summary(&self, host: &str, port: u16, chosen: &[&Process], listeners: &[&Listener]) -> String {
        let Some(bound) = first_few(listeners.iter().map(ToString::to_string)) else {
            return format!(
                "Nothing listens on port {port} of {host}. A port that is only forwarded, as to a container, would not show."
            );
        };
        let reach = if listeners.iter().all(|listener| listener.address.ip().is_loopback()) {
            " (this machine only)"
        } else if listeners.iter().any(|listener| listener.address.ip().is_unspecified()) {
            " (every interface)"
        } else {
            ""
        };
        let owners = first_few(chosen.iter().map(|process| format!("{} (pid {})", process.name, process.pid)));
        let is_ours =
            host == machine::name() && listeners.iter().any(|listener| listener.pids.contains(&std::process::id()));
        let owners = match owners {
            Some(owners) => format!("held by {owners}"),
            None if is_ours => "held by this MCP server".to_owned(),
            None => format!("but held by no visible process{}", self.named()),
        };
        format!("Port {port} of {host} is open on {bound}{reach}, {owners}.")
    }

    fn usage_summary(&self, host: &str, chosen: &[&Process], all: &[Process]) -> String {
        let named = self.named();
        let Some(top) = chosen.first() else {
            let typed = self.name.as_deref().unwrap_or_default();
            let near = first_few(
                text::near_misses(typed, all.iter().map(|process| process.name.as_str()))
                    .into_iter()
                    .map(str::to_owned),
            );
            let near = near.map(|near| format!(" Similar: {near}.")).unwrap_or_default();
            return format!(
                "{host} has no visible process{named}. A script goes by its interpreter's name, such as python3.{near}"
            );
        };
        let cpu: f64 = chosen.iter().map(|process| process.cpu_percent).sum();
        let memory = bytes(chosen.iter().map(|process| process.resident_bytes).sum());
        let (resource, amount) = match self.sort {
            Sort::Cpu => ("CPU", format!("{:.0}% of a core", top.cpu_percent)),
            Sort::Memory => ("memory", bytes(top.resident_bytes)),
            Sort::Io => ("disk I/O", format!("{}/s", bytes(whole(top.io_bytes_per_second)))),
        };
        let leader = if self.usage(top) > 0.0 {
            format!("{} (pid {}) uses most {resource}: {amount}", top.name, top.pid)
        } else {
            format!("None used any {resource} during the sample")
        };
        let noun = if chosen.len() == 1 { "process" } else { "processes" };
        format!("{host} has {} {noun}{named}, using {cpu:.0}% of a core and {memory}. {leader}.", chosen.len())
    }
}

/// The first few, without repeats.
fn first_few(all: impl Iterator<Item = String>) -> Option<String> {
    let mut all: Vec<_> = all.collect();
    all.dedup();
    (!all.is_empty()).then(|| some_of(all, MOST_NAMED))
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Processes {
    pub processes: Table<ProcessRow>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::host::snapshot::Snapshot;

    #[test]
    fn a_port_whose_owner_is_hidden_is_not_called_free() {
        let listener = Listener { protocol: "tcp", address: "0.0.0.0:443".parse().unwrap(), uid: 33, pids: [].into() };
        let listing =
            Choice { port: Some(443), ..Choice::default() }.list("web-1", &Snapshot::made_up().processes, &[listener]);
        assert_eq!(
            listing.summary,
            "Port 443 of web-1 is open on 0.0.0.0:443/tcp (every interface), but held by no visible process."
        );
        assert!(listing.note.unwrap().contains("(user 33) is hidden"));
    }

    #[test]
    fn a_name_that_the_kernel_cut_short_is_still_found() {
        let choice = Choice { name: Some("Prometheus-Node-Exporter".into()), ..Choice::default() };
        assert!(choice.fits_name("prometheus-node") && !choice.fits_name("prometheus"));
    }
}
