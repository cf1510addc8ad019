//! The `docker` toolset: containers, and what is wrong with them.

mod answer;
mod history;
mod load;
mod onset;
mod project;
mod status;
pub(super) mod surveyor;
mod tools;
mod trouble;

use mcp_common::{Check, Result, Toolset, text};

use crate::model::thresholds::Thresholds;
use crate::sources::Sources;
use crate::sources::docker::client::NAME;
use crate::sources::docker::finder::Docker;

pub(super) const TOOLSET: &str = "docker";

struct DockerTools {
    docker: Docker,
    thresholds: Thresholds,
}

pub(super) fn toolset(sources: &Sources) -> Toolset {
    let tools = DockerTools { docker: sources.docker.clone(), thresholds: sources.thresholds };
    Toolset::new(TOOLSET, tools, DockerTools::tool_router()).with_check(NAME, sources.docker.clone(), check)
}

async fn check(docker: Docker) -> Result<Check> {
    let Some(engine) = docker.engine_if_present().await? else {
        return Ok(Check::Skipped(docker.why_absent().to_owned()));
    };
    let containers = text::count(engine.containers().await?.len(), "container");
    Ok(Check::Working(format!("{}: {containers}", engine.describe())))
}
