//! What alerts add to a diagnosis.

use futures_util::future::BoxFuture;
use mcp_common::Result;

use super::findings::{of_alert, of_broken_rule, of_episode};
use super::merge::Index;
use super::sources::{Alerts, History, NOT_CONFIGURED, Sight};
use super::topic::topic;
use crate::periods::Condition;
use crate::survey::{Finding, Scope, Survey, Surveyor, Topic};

const HISTORY: &str = "alert history";

impl Surveyor for Alerts {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async move {
            let mut survey = Survey::default();
            let (present, episodes) = if scope.wants_history {
                let (present, history) =
                    self.with_history(Condition::AlertFiring, scope.window, scope.now, Some(scope)).await;
                let History { episodes, gap, .. } = cover(&mut survey, HISTORY, history).unwrap_or_default();
                gap.iter().for_each(|gap| survey.failed(HISTORY, gap));
                (present, episodes)
            } else {
                (self.present(scope.now, Some(scope)).await, Vec::new())
            };
            // What still fires is reported below, where its silences are known.
            let wanted = episodes.iter().filter(|episode| episode.period.end.is_some() || !scope.wants_present);
            survey.findings.extend(wanted.filter_map(|episode| of_episode(episode, scope.window)));
            if scope.wants_present {
                for (source, sight) in present.sights {
                    cover(&mut survey, source, sight);
                }
                // Alertmanager's copy has more labels than the history's, and must still be seen as the same alert.
                let earlier = Index::new(episodes.iter().map(|episode| &episode.alert));
                survey.findings.extend(present.alerts.iter().filter_map(|alert| {
                    let finding = of_alert(alert)?;
                    Some(match (earlier.origin_of(alert), &finding.topic) {
                        (Some(at), Topic::Other(_)) => Finding { topic: topic(&episodes[at].alert), ..finding },
                        _ => finding,
                    })
                }));
                survey.findings.extend(present.broken.iter().map(of_broken_rule));
                survey.notes = present.notes;
            }
            survey
        })
    }
}

fn cover<T>(survey: &mut Survey, source: &'static str, sight: Result<Sight<T>>) -> Option<T> {
    match sight {
        Ok(Sight::Seen(found, what)) => {
            survey.checked(source, what);
            return Some(found);
        }
        Ok(Sight::Blind(NOT_CONFIGURED)) => survey.absent(source, NOT_CONFIGURED),
        Ok(Sight::Blind(why)) => survey.blind(source, why),
        Err(error) => survey.failed(source, &error),
    }
    None
}
