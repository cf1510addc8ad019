//! `list_processes`.

use mcp_common::{Answer, Error, Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Choice, Processes};
use crate::sources::machine::{local, remote, sockets};
use crate::tools::host::HostTools;

#[derive(Deserialize, JsonSchema)]
struct ListProcesses {
    /// A machine that is read over ssh. Default: this one.
    host: Option<String>,
    #[serde(flatten)]
    choice: Choice,
    #[serde(flatten)]
    paging: Paging,
}

impl HostTools {
    pub(in crate::tools::host) fn processes_tools() -> Vec<Tool<Self>> {
        tools![list_processes]
    }

    /// A machine's processes, with CPU, memory, disk I/O and listening addresses.
    /// For "what is eating the memory?" or "who listens on 8080?". Example: port=8080.
    #[tool]
    async fn list_processes(&self, Parameters(arguments): Parameters<ListProcesses>) -> Result<Json<Processes>> {
        let (host, listeners) = if let Some(ssh) = self.estate.ssh_to(arguments.host.as_deref(), "processes")? {
            (remote::processes_and_rates(ssh).await?, remote::listeners(ssh).await?)
        } else {
            self.machine.allowed()?;
            tokio::try_join!(local::snapshot_without_disks(), call::blocking(sockets::listeners))?
        };
        let no_sockets =
            listeners.is_none().then(|| "Listening ports can be read only from Linux's /proc/net.".to_owned());
        if let (Some(reason), Some(_)) = (&no_sockets, arguments.choice.port) {
            return Err(Error::caller(format!("{reason} Leave `port` out.")));
        }
        let listing = arguments.choice.list(&host.name, &host.processes, &listeners.unwrap_or_default());
        Answer::new(listing.summary, Processes { processes: listing.rows.into_iter().collect() })
            .notes(host.caveats.into_iter().chain(listing.note).chain(no_sockets))
            .paged(&arguments.paging, |listed| &mut listed.processes)
    }
}
