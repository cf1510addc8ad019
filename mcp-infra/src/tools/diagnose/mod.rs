//! The `diagnose` toolset: one verdict from every source.

mod answer;
mod completions;
mod diagnosis;
mod flapping;
pub(super) mod guidance;
mod host_names;
mod hosts;
mod identities;
mod join;
mod load;
mod machines;
mod parts;
mod period;
mod prompts;
mod summary;
#[cfg(test)]
mod tests;
mod tools;

use std::time::Duration;

use mcp_common::{Resource, Setup, Toolset};

use self::load::surveyors;
use self::machines::Machine;
use crate::model::survey::Surveyor;
use crate::model::thresholds::Thresholds;
use crate::sources::Sources;
use crate::sources::estate::Estate;

pub(super) const TOOLSET: &str = "diagnose";

struct DiagnoseTools {
    surveyors: Vec<Box<dyn Surveyor>>,
    machines: Vec<Machine>,
    estate: Estate,
    switched_off: Vec<&'static str>,
    /// Each may be a source that the operator believes to be watched.
    ignored_settings: Vec<String>,
    thresholds: Thresholds,
}

pub(super) fn toolset(setup: &Setup, sources: &Sources) -> Toolset {
    let (off, on): (Vec<_>, Vec<_>) =
        surveyors(sources).into_iter().partition(|(toolset, _)| setup.is_disabled(toolset));
    let mut switched_off: Vec<_> = off.into_iter().map(|(toolset, _)| toolset).collect();
    switched_off.sort_unstable();
    switched_off.dedup();
    let surveyors = on.into_iter().map(|(_, surveyor)| surveyor).collect();
    let diagnosis = DiagnoseTools {
        surveyors,
        machines: sources.estate.members().iter().filter_map(|member| Machine::new(member, setup)).collect(),
        estate: sources.estate.clone(),
        switched_off,
        ignored_settings: setup.ignored_settings(),
        thresholds: sources.thresholds,
    };
    let description =
        "Is anything wrong now? The verdict and findings of diagnose. Subscribe to hear when they change.";
    let status = Resource::new("infra://status", "status", description, "diagnose")
        .polled_every(Duration::from_secs_f64(diagnosis.thresholds.poll_seconds));
    let (hosts, containers) = (completions::hosts(setup, sources), completions::containers(setup, &sources.engines));
    Toolset::new(TOOLSET, diagnosis, [DiagnoseTools::tools, DiagnoseTools::hosts_tools])
        .with_prompt(prompts::investigate_incident(setup, sources.thresholds, hosts.clone(), containers))
        .with_prompt(prompts::morning_check(setup, sources.thresholds, hosts))
        .with_resource(status)
}
