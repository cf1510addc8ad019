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

use self::diagnose::guidance::Guidance;
use crate::sources::Sources;

/// In the order in which their tools are listed.
pub(crate) fn all(setup: &Setup) -> Result<Vec<Toolset>> {
    let sources = &Sources::new(setup)?;
    let toolsets = [
        diagnose::toolset(setup, sources),
        host::toolset(sources),
        alerts::toolset(sources),
        docker::toolset(sources),
        kubernetes::toolset(sources),
        logs::toolset(sources),
        prometheus::toolset(sources),
        endpoints::toolset(sources),
        grafana::toolset(sources),
    ];
    let guidance = Guidance::new(setup, sources);
    setup.add_instructions(guidance.sources());
    let zone = setup.zone().iana_name().unwrap_or("the machine's zone");
    setup.add_instructions(format!(
        "Times without an offset, and those in summaries, are in {zone}; data fields are in UTC."
    ));
    let guided = |toolset: Toolset| {
        let alternative = guidance.alternative_to(toolset.name());
        toolset.with_alternative(alternative)
    };
    Ok(toolsets.into_iter().map(guided).collect())
}
