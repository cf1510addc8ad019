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
use crate::sources::docker::finder::Docker;
use crate::sources::engines::Engines;
use crate::sources::estate::Member;

pub(super) const TOOLSET: &str = "docker";

struct DockerTools {
    engines: Engines,
    thresholds: Thresholds,
}

pub(super) fn toolset(sources: &Sources) -> Toolset {
    let tools = DockerTools { engines: sources.engines.clone(), thresholds: sources.thresholds };
    let engines = [&sources.docker].into_iter().chain(sources.estate.members().iter().filter_map(Member::docker));
    let toolset = Toolset::new(TOOLSET, tools, [DockerTools::tools]);
    engines.fold(toolset, |toolset, docker| toolset.with_check(docker.name(), docker.clone(), check))
}

async fn check(docker: Docker) -> Result<Check> {
    let Some(engine) = docker.engine_if_present().await? else {
        return Ok(Check::Skipped(docker.why_absent().to_owned()));
    };
    let containers = text::count(engine.containers().await?.len(), "container");
    Ok(Check::Working(format!("{}: {containers}", engine.describe())))
}
