//! What scrape targets add to a diagnosis.

use futures_util::future::{BoxFuture, join, join3};
use mcp_common::{Result, text};

use super::client::Targets;
use super::report::{Health, Target, past_finding};
use crate::periods::{self, Condition};
use crate::survey::{Scope, Survey, Surveyor};

const PRESENT: &str = "scrape targets";
const HISTORY: &str = "target history";

impl Surveyor for Targets {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async move {
            let mut survey = Survey::default();
            match scope.ask("Prometheus", self.prometheus.is_present()).await {
                Ok(true) => {
                    let (present, history) = join(self.survey_present(scope), self.survey_history(scope)).await;
                    for (source, part) in [(PRESENT, present), (HISTORY, history)] {
                        match part {
                            Ok(part) => {
                                survey.coverage.extend(part.coverage);
                                survey.findings.extend(part.findings);
                                survey.notes.extend(part.notes);
                            }
                            Err(error) => survey.failed(source, &error),
                        }
                    }
                }
                Ok(false) => survey.absent(PRESENT, "not configured"),
                Err(error) => survey.failed(PRESENT, &error),
            }
            survey
        })
    }
}

impl Targets {
    async fn survey_present(&self, scope: &Scope) -> Result<Survey> {
        let mut survey = Survey::default();
        if !scope.wants_present {
            return Ok(survey);
        }
        let mut scraped = scope.ask("Prometheus", self.read(scope.now)).await?;
        // A target is down whether or not it can be said since when.
        scope.ask("Prometheus", self.date_outages(&mut scraped.targets, scope.now)).await.ok();
        let down = scraped.targets.iter().filter(|target| target.health == Health::Down);
        survey.findings.extend(down.map(Target::finding));
        match (scraped.gap, scraped.targets.iter().filter(|target| target.health != Health::Unknown).count()) {
            (Some(error), _) => survey.failed(PRESENT, &error),
            (None, 0) => survey.absent(PRESENT, "none has been scraped lately"),
            (None, count) => survey.checked(PRESENT, text::count(count, "target")),
        }
        Ok(survey)
    }

    async fn survey_history(&self, scope: &Scope) -> Result<Survey> {
        let mut survey = Survey::default();
        if !scope.wants_history {
            return Ok(survey);
        }
        let late_start = async { Ok(periods::late_start_note(&self.prometheus, scope.window).await) };
        let (outages, has_samples, late_start) = join3(
            scope.ask("Prometheus", periods::find(&self.prometheus, Condition::TargetDown, scope.window)),
            scope.ask("Prometheus", periods::has_samples(&self.prometheus, scope.window)),
            scope.ask("Prometheus", late_start),
        )
        .await;
        let outages = outages?;
        survey.notes.extend(late_start.ok().flatten());
        survey.notes.extend(periods::precision_note(scope.window).filter(|_| !outages.is_empty()));
        if outages.is_empty() && !has_samples? {
            survey.absent(HISTORY, "Prometheus has no samples from that period");
        } else {
            survey.checked(HISTORY, text::count(outages.len(), "outage"));
        }
        // What is still down is reported with its error.
        let wanted = outages.iter().filter(|outage| outage.end.is_some() || !scope.wants_present);
        survey.findings.extend(wanted.map(|outage| past_finding(outage, scope.window)));
        Ok(survey)
    }
}
