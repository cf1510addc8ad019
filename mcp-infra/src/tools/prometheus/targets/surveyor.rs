//! What scrape targets add to a diagnosis.

use futures_util::future::{BoxFuture, join};
use mcp_common::{Error, Result, text};

use super::findings::{past_finding, present_finding};
use crate::model::survey::{Scope, Survey, Surveyor};
use crate::sources::prometheus::periods::{self, Condition, Found, Recorded};
use crate::sources::prometheus::targets::{Health, Targets};

const PRESENT: &str = "scrape targets";
const HISTORY: &str = "target history";
const PART_OF_HISTORY: &str = "the time without samples";
const NO_UP_SERIES: &str = "Prometheus has samples but no `up` series, so a sender that stops is not seen";

impl Surveyor for Targets {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async move {
            let mut survey = Survey::default();
            match scope.ask("Prometheus", self.prometheus.is_present()).await {
                Ok(true) => {
                    let (present, history) = join(survey_present(self, scope), survey_history(self, scope)).await;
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

async fn survey_present(targets: &Targets, scope: &Scope) -> Result<Survey> {
    let mut survey = Survey::default();
    if !scope.wants_present {
        return Ok(survey);
    }
    let mut scraped = scope.ask("Prometheus", targets.read(scope.now)).await?;
    // A target is down whether or not it can be said since when.
    scope.ask("Prometheus", targets.date_outages(&mut scraped.targets, scope.now)).await.ok();
    let down = scraped.targets.iter().filter(|target| target.health == Health::Down);
    survey.findings.extend(down.map(present_finding));
    match (scraped.gap, scraped.targets.iter().filter(|target| target.health != Health::Unknown).count()) {
        (Some(error), _) => survey.failed(PRESENT, &error),
        (None, 0) if scope.ask("Prometheus", targets.has_samples_at(scope.now)).await? => {
            survey.inconclusive(PRESENT, NO_UP_SERIES);
        }
        (None, 0) => survey.failed(PRESENT, &no_samples("from the last five minutes")),
        (None, count) => survey.checked(PRESENT, text::count(count, "target")),
    }
    Ok(survey)
}

async fn survey_history(targets: &Targets, scope: &Scope) -> Result<Survey> {
    let mut survey = Survey::default();
    if !scope.wants_history {
        return Ok(survey);
    }
    let (found, recorded) = join(
        scope.ask("Prometheus", periods::find(&targets.prometheus, Condition::TargetDown, scope.window)),
        scope.ask("Prometheus", Recorded::read(&targets.prometheus, scope.window)),
    )
    .await;
    let (Found { periods: outages, gap }, recorded) = (found?, recorded?);
    survey.notes.extend(periods::precision_note("outages", outages.iter()));
    let missing = match recorded {
        Some(recorded) => recorded.missing(outages.iter()),
        None if scope.ask("Prometheus", targets.has_samples_at(scope.window.end)).await? => {
            survey.inconclusive(HISTORY, NO_UP_SERIES);
            return Ok(survey);
        }
        None => Some("from that period".to_owned()),
    };
    match (gap, missing) {
        (Some(error), _) => survey.failed(HISTORY, &error),
        (None, None) => survey.checked(HISTORY, text::count(outages.len(), "outage")),
        // The verdict is then about the present, which is judged on its own.
        (None, Some(when)) if scope.wants_present => {
            survey.inconclusive(PART_OF_HISTORY, no_samples(&when).to_string());
        }
        (None, Some(when)) => survey.failed(PART_OF_HISTORY, &no_samples(&when)),
    }
    // What is still down is reported with its error.
    let wanted = outages.iter().filter(|outage| outage.end.is_some() || !scope.wants_present);
    survey.findings.extend(wanted.map(|outage| past_finding(outage, scope.window)));
    Ok(survey)
}

fn no_samples(when: &str) -> Error {
    Error::service("Prometheus", format!("has no samples {when}."))
}
