//! What alerts add to a diagnosis.

use futures_util::future::BoxFuture;
use mcp_common::Result;

use super::findings::{of_alert, of_broken_rule, of_episode};
use super::load::{AlertSource, Alerts, History, SourceResult};
use crate::model::survey::{Scope, Survey, Surveyor};
use crate::sources::prometheus::periods::Condition;

const HISTORY: &str = "alert history";

impl Surveyor for Alerts {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async move {
            let mut survey = Survey::default();
            let (present, episodes) = if scope.wants_history {
                let (present, history) =
                    self.with_history(Condition::AlertFiring, scope.window, scope.now, Some(scope)).await;
                let History { episodes, gap, .. } = cover(&mut survey, HISTORY, history).unwrap_or_default();
                if let Some(gap) = gap {
                    survey.failed(HISTORY, &gap);
                }
                if present.has_read(AlertSource::Grafana) {
                    survey.inconclusive("Grafana's past alerts", "only those that have not ended can be read");
                }
                (present, episodes)
            } else {
                (self.present(scope.now, Some(scope)).await, Vec::new())
            };
            // What still fires is reported below, where its silences are known.
            let wanted = episodes.iter().filter(|episode| episode.period.end.is_some() || !scope.wants_present);
            survey.findings.extend(wanted.filter_map(|episode| of_episode(episode, scope.window)));
            if scope.wants_present {
                for (source, result) in present.results {
                    cover(&mut survey, source.name(), result);
                }
                survey.findings.extend(present.alerts.iter().filter_map(of_alert));
                survey.findings.extend(present.broken.iter().map(of_broken_rule));
                survey.notes = present.notes;
            }
            survey
        })
    }
}

fn cover<T>(survey: &mut Survey, source: &str, result: Result<SourceResult<T>>) -> Option<T> {
    match result {
        Ok(SourceResult::Read(found, what)) => {
            survey.checked(source, what);
            return Some(found);
        }
        Ok(SourceResult::NotConfigured) => survey.absent(source, "not configured"),
        Ok(SourceResult::CannotTell(why)) => survey.inconclusive(source, why),
        Err(error) => survey.failed(source, &error),
    }
    None
}
