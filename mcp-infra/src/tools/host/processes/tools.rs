//! `list_processes`.

use mcp_common::{Answer, Error, Json, Paging, Result, Toolset, call};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Choice, Processes};
use crate::sources::Shared;
use crate::sources::machine::local::{self, ThisMachine};
use crate::sources::machine::sockets;

#[derive(Clone)]
struct ProcessTools {
    machine: ThisMachine,
}

pub(crate) fn toolset(shared: &Shared) -> Toolset {
    Toolset::new("host", ProcessTools { machine: shared.machine.clone() }, ProcessTools::tool_router())
}

#[derive(Deserialize, JsonSchema)]
struct ListProcesses {
    #[serde(flatten)]
    choice: Choice,
    #[serde(flatten)]
    paging: Paging,
}

#[tool_router]
impl ProcessTools {
    /// The processes of the machine that this server runs on, with CPU, memory, disk I/O and listening addresses.
    /// Use it for "what is eating the memory?" or "who listens on 8080?". Example: port=8080.
    #[tool]
    async fn list_processes(&self, Parameters(args): Parameters<ListProcesses>) -> Result<Json<Processes>> {
        self.machine.allowed()?;
        let (host, listeners) = tokio::try_join!(local::snapshot_without_disks(), call::blocking(sockets::listeners))?;
        let no_sockets =
            listeners.is_none().then(|| "Listening ports can be read only from Linux's /proc/net.".to_owned());
        if let (Some(reason), Some(_)) = (&no_sockets, args.choice.port) {
            return Err(Error::caller(format!("{reason} Leave `port` out.")));
        }
        let listing = args.choice.list(&host.name, &host.processes, &listeners.unwrap_or_default());
        Answer::new(listing.summary, Processes { processes: listing.rows.into_iter().collect() })
            .notes(host.caveats.into_iter().chain(listing.note).chain(no_sockets))
            .paged(&args.paging, |listed| &mut listed.processes)
    }
}
