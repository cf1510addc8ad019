//! One folder for each toolset, under its public name.

mod alerts;
mod diagnose;
mod docker;
mod endpoints;
mod grafana;
mod host;
mod kubernetes;
mod logs;
mod prometheus;

use mcp_common::{Result, Setup, Toolset};

use crate::sources::Sources;

/// In the order in which their tools are listed.
pub(crate) fn all(setup: &Setup) -> Result<Vec<Toolset>> {
    let sources = &Sources::new(setup)?;
    let mut toolsets = vec![
        diagnose::toolset(setup, sources),
        host::toolset(sources),
        alerts::toolset(sources),
        docker::toolset(sources),
        kubernetes::toolset(sources),
        logs::toolset(sources),
    ];
    toolsets.extend(prometheus::toolset(sources));
    toolsets.extend([endpoints::toolset(sources), grafana::toolset(sources)]);
    Ok(toolsets)
}
