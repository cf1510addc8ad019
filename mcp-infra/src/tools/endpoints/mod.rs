//! The `endpoints` toolset has no tools. It is the switch for the listed sites in `diagnose`, and their line in `doctor`.

mod findings;
mod surveyor;

use mcp_common::{Check, Error, Result, Toolset, call, text};

use self::surveyor::{NONE_LISTED, SOURCE, visit_and_judge};
use crate::model::survey::Severity;
use crate::model::thresholds::Thresholds;
use crate::sources::Sources;
use crate::sources::sites::client::Sites;

pub(super) const TOOLSET: &str = "endpoints";

pub(super) fn toolset(sources: &Sources) -> Toolset {
    Toolset::new(TOOLSET, (), []).with_check(SOURCE, (sources.sites.clone(), sources.thresholds), check)
}

async fn check((sites, thresholds): (Sites, Thresholds)) -> Result<Check> {
    if sites.urls.is_empty() {
        return Ok(Check::Skipped(NONE_LISTED.to_owned()));
    }
    let findings = visit_and_judge(&sites, &thresholds, call::now()).await?;
    let said = findings.iter().map(|finding| format!("{} is {}", finding.subject, finding.evidence));
    if findings.iter().any(|finding| finding.severity == Severity::Critical) {
        return Err(Error::operator(said.collect::<Vec<_>>().join("; ")));
    }
    let all_up = format!("{} up", text::count(sites.urls.len(), "site"));
    Ok(Check::Working(std::iter::once(all_up).chain(said).collect::<Vec<_>>().join("; ")))
}
