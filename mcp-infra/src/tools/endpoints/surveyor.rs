//! The listed sites in `diagnose`.

use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use jiff::Timestamp;
use mcp_common::{Result, text};

use super::findings::finding;
use crate::model::survey::{Finding, Scope, Survey, Surveyor};
use crate::model::thresholds::Thresholds;
use crate::sources::sites::client::Sites;

pub(super) const SOURCE: &str = "Sites";
pub(super) const NONE_LISTED: &str = "no `urls` in [endpoints]";

/// A site that stays silent is down, and not a source that could not be read, so it keeps its own time.
pub(crate) async fn visit_and_judge(sites: &Sites, thresholds: &Thresholds, now: Timestamp) -> Result<Vec<Finding>> {
    let visits = sites.visit_all(Duration::from_secs_f64(thresholds.source_timeout_seconds)).await?;
    let visits = sites.urls.iter().zip(visits);
    Ok(visits.filter_map(|(url, visit)| finding(url, visit, thresholds.certificate_days, now)).collect())
}

impl Surveyor for Sites {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        async move {
            let mut survey = Survey::default();
            if self.urls.is_empty() {
                survey.absent(SOURCE, NONE_LISTED);
            } else if scope.wants_present {
                match visit_and_judge(self, &scope.thresholds, scope.now).await {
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
