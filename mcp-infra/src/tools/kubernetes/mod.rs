//! The `kubernetes` toolset: workloads, and what is wrong with them.

mod answer;
pub(super) mod find;
pub(super) mod inventory;
mod judge;
pub(super) mod load;
pub(super) mod surveyor;
mod tools;

use mcp_common::{Check, Result, Toolset};

use self::load::Reading;
use crate::model::thresholds::Thresholds;
use crate::sources::Sources;
use crate::sources::kubernetes::client::KUBERNETES;
use crate::sources::kubernetes::finder::Kubernetes;

pub(super) const TOOLSET: &str = "kubernetes";

struct KubernetesTools {
    kubernetes: Kubernetes,
    thresholds: Thresholds,
}

pub(super) fn toolset(sources: &Sources) -> Toolset {
    let kubernetes = &sources.kubernetes;
    let tools = KubernetesTools { kubernetes: kubernetes.clone(), thresholds: sources.thresholds };
    let toolset = Toolset::new(TOOLSET, tools, [KubernetesTools::tools]);
    match kubernetes.configured_contexts() {
        contexts @ [_, _, ..] if kubernetes.is_on() => contexts.iter().fold(toolset, |toolset, name| {
            toolset.with_check(format!("{} ({name})", KUBERNETES.name), (kubernetes.clone(), Some(name.clone())), check)
        }),
        _ => toolset.with_check(KUBERNETES.name, (kubernetes.clone(), None), check),
    }
}

async fn check((kubernetes, name): (Kubernetes, Option<String>)) -> Result<Check> {
    if !kubernetes.is_on() {
        return Ok(Check::Skipped(format!("it is switched off. {}", kubernetes.how_to_switch_on())));
    }
    let mut said = Vec::new();
    for context in kubernetes.contexts(name.as_deref())? {
        let reading = Reading::of(kubernetes.connect(&context).await?, None).await?;
        reading.snapshot.failures.first().cloned().map_or(Ok(()), Err)?;
        said.push(reading.extent());
        said.extend(reading.beyond_rights());
    }
    Ok(Check::Working(said.join("; ")))
}
