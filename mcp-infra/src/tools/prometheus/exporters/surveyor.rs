//! What the rules add to a diagnosis, and which scrape jobs they leave unjudged.

use std::collections::BTreeSet;
use std::time::Duration;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use mcp_common::Result;
use mcp_common::text::{self, some_of};

use crate::model::exporters::live_rule::LiveRule;
use crate::model::metrics::evaluation::Evaluation;
use crate::model::survey::{Scope, Severity, Survey, Surveyor};
use crate::model::time::Window;
use crate::sources::exporters::client::{Exporters, Partly};
use crate::sources::exporters::history::rough_starts_note;
use crate::sources::exporters::hit::Hit;
use crate::sources::node_exporter::queries::HOST_METRICS;
use crate::sources::prometheus::periods::precision_note;

const SOURCE: &str = "exporters";
const MOST_NAMED: usize = 8;
const MOST_JOBS_NAMED: usize = 30;
/// How long a job is named after its last scrape. It may have been removed, or its sender may have died.
const MISSED_FOR: Duration = Duration::from_hours(7 * 24);
/// The share of a source's time that may go to finding out since when, without which a fault is still a fault.
const DATING_SHARE: f64 = 0.25;

impl Surveyor for Exporters {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async move {
            let mut survey = Survey::default();
            if let Err(error) = survey_rules(self, scope, &mut survey).await {
                survey.failed(SOURCE, &error);
            }
            survey
        })
    }
}

async fn survey_rules(exporters: &Exporters, scope: &Scope, survey: &mut Survey) -> Result<()> {
    if !scope.ask("Prometheus", exporters.prometheus.is_present()).await? {
        return Ok(());
    }
    let at = if scope.wants_present { scope.now } else { scope.window.end };
    let window = Window { start: if scope.wants_history { scope.window.start } else { at }, end: at };
    let Partly { found: rules, gap } = scope.ask("Prometheus", exporters.live_rules(window, &scope.thresholds)).await?;
    let history = async {
        if scope.wants_history {
            exporters.ended(&rules, scope.window).await
        } else {
            Ok(Partly { found: Vec::new(), gap: None })
        }
    };
    let (present, ended, jobs) = tokio::join!(
        scope.ask("Prometheus", exporters.hits(&rules, "", at)),
        scope.ask("Prometheus", history),
        scope.ask("Prometheus", name_unjudged_jobs(exporters, &rules, at, survey)),
    );
    let Partly { found: mut hits, gap: present_gap } = present?;
    let time_limit = Duration::from_secs_f64(scope.thresholds.source_timeout_seconds * DATING_SHARE);
    tokio::time::timeout(time_limit, exporters.date(&mut hits, &rules, at)).await.ok();
    survey.notes.extend(rough_starts_note(&hits));
    let ended = ended.unwrap_or_else(|error| Partly { found: Vec::new(), gap: Some(error) });
    survey
        .notes
        .extend(precision_note("exporters' past faults", ended.found.iter().filter_map(|hit| hit.period.as_ref())));
    hits.extend(ended.found);
    let details_gap = scope.ask("Prometheus", exporters.complete(&mut hits, at)).await.unwrap_or_else(|error| {
        hits.retain(|hit| hit.live.rule.confirmation.is_none());
        Some(error)
    });

    let (unjudged, faults): (Vec<&Hit>, Vec<_>) = hits.iter().partition(|hit| hit.live.rule.severity == Severity::Info);
    survey.findings = faults.iter().map(|hit| hit.finding(scope)).collect();
    if !unjudged.is_empty() {
        let clauses = unjudged.iter().map(|hit| format!("at {}, {}", hit.instance(), hit.concern().clause()));
        survey.inconclusive("some hardware", some_of(clauses, MOST_NAMED));
    }
    if let Some(error) = [gap, present_gap, ended.gap, details_gap, jobs.err()].into_iter().flatten().next() {
        return Err(error);
    }
    let families: BTreeSet<_> = rules.iter().map(|live| live.rule.family).collect();
    if !families.is_empty() {
        survey.checked(SOURCE, text::list(families));
    }
    Ok(())
}

/// A job is unjudged if one of its targets is up and has the series of neither a host nor a rule.
async fn name_unjudged_jobs(
    exporters: &Exporters,
    rules: &[LiveRule],
    at: Timestamp,
    survey: &mut Survey,
) -> Result<()> {
    let selectors: BTreeSet<&str> = rules.iter().map(|live| live.series.as_str()).chain(HOST_METRICS).collect();
    // Every mode of every core is far more than it takes to know a host.
    let cheap = |selector: &str| {
        if selector.contains("_cpu_") { format!("{selector}{{mode='idle'}}") } else { selector.to_owned() }
    };
    let judged: Vec<_> =
        selectors.into_iter().map(|selector| format!("count by (job, instance) ({})", cheap(selector))).collect();
    let query = format!(
        "count by (job) (up == 1 unless on (job, instance) ({})) or count by (job) (up) * 0",
        judged.join(" or ")
    );
    let (current, recent) = tokio::try_join!(
        exporters.prometheus.query(&query, Evaluation::At(at)),
        exporters.prometheus.label_values_within("job", &["up"], Some(Window::ending_at(at, MISSED_FOR))),
    )?;
    let jobs = current.data.series();
    let unjudged: BTreeSet<_> = jobs.iter().filter(|job| job.last() > 0.0).map(|job| job.label("job")).collect();
    if !unjudged.is_empty() {
        let noun = if unjudged.len() == 1 { "job" } else { "jobs" };
        survey.only_up(format!("{noun} {}", some_of(unjudged, MOST_JOBS_NAMED)));
    }
    let stopped =
        some_of(recent.data.iter().filter(|name| jobs.iter().all(|job| job.label("job") != *name)), MOST_JOBS_NAMED);
    if !stopped.is_empty() && !jobs.is_empty() {
        survey.inconclusive("jobs that stopped reporting within a week", stopped);
    }
    current.require_complete()
}
