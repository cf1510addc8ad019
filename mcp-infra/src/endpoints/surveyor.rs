//! The listed sites in `diagnose` and in `doctor`.

use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use jiff::Timestamp;
use mcp_common::{Check, Error, Result, Setup, Toolset, call, text};
use rmcp::handler::server::tool::ToolRouter;

use super::Sites;
use super::findings::finding;
use crate::survey::{Finding, Scope, Severity, Survey, Surveyor};
use crate::thresholds::Thresholds;

const SOURCE: &str = "Sites";
const NONE_LISTED: &str = "no `urls` in [endpoints]";

/// It has no tools of its own.
pub(crate) fn toolset(setup: &Setup) -> Result<Toolset> {
    let state = (Sites::new(setup)?, Thresholds::new(setup)?);
    Ok(Toolset::new("endpoints", (), ToolRouter::new()).with_check(SOURCE, state, check))
}

async fn check((sites, thresholds): (Sites, Thresholds)) -> Result<Check> {
    if sites.urls.is_empty() {
        return Ok(Check::Skipped(NONE_LISTED.to_owned()));
    }
    let findings = sites.findings(&thresholds, call::now()).await?;
    let said = findings.iter().map(|finding| format!("{} is {}", finding.subject, finding.evidence));
    if findings.iter().any(|finding| finding.severity == Severity::Critical) {
        return Err(Error::operator(said.collect::<Vec<_>>().join("; ")));
    }
    let all_up = format!("{} up", text::count(sites.urls.len(), "site"));
    Ok(Check::Working(std::iter::once(all_up).chain(said).collect::<Vec<_>>().join("; ")))
}

impl Sites {
    /// A site that stays silent is down, and not a source that could not be read, so it keeps its own time.
    async fn findings(&self, thresholds: &Thresholds, now: Timestamp) -> Result<Vec<Finding>> {
        let visits = self.visit_all(Duration::from_secs_f64(thresholds.source_timeout_seconds)).await?;
        let visits = self.urls.iter().zip(visits);
        Ok(visits.filter_map(|(url, visit)| finding(url, visit, thresholds.certificate_days, now)).collect())
    }
}

impl Surveyor for Sites {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        async move {
            let mut survey = Survey::default();
            if self.urls.is_empty() {
                survey.absent(SOURCE, NONE_LISTED);
            } else if scope.wants_present {
                match self.findings(&scope.thresholds, scope.now).await {
                    Ok(findings) => {
                        survey.findings = findings;
                        survey.checked(SOURCE, text::count(self.urls.len(), "site"));
                    }
                    Err(error) => survey.failed(SOURCE, &error),
                }
            } else {
                survey.absent(SOURCE, "keeps no history");
            }
            survey
        }
        .boxed()
    }
}
