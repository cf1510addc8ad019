//! The `diagnose` toolset.

use std::time::Duration;

use mcp_common::{Answer, Error, Json, Paging, Resource, Result, Setup, Toolset, call, duration};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Report, Row};
use super::diagnosis::Diagnosis;
use super::load::survey_all;
use super::period::{AFTERMATH, scope};
use super::sources::surveyors;
use super::summary::{SETTINGS, summary};
use super::{completions, prompts};
use crate::model::survey::{SourceStatus, Survey, Surveyor};
use crate::model::thresholds::Thresholds;
use crate::sources::{Sources, machine};

/// This many findings are always given together.
const FEW_FINDINGS: usize = 20;

struct DiagnoseTools {
    surveyors: Vec<Box<dyn Surveyor>>,
    switched_off: Vec<&'static str>,
    /// Each may be a source that the operator believes to be watched.
    ignored_settings: Vec<String>,
    thresholds: Thresholds,
}

pub(crate) fn toolset(setup: &Setup, sources: &Sources) -> Toolset {
    let (off, on): (Vec<_>, Vec<_>) =
        surveyors(sources).into_iter().partition(|(toolset, _)| setup.is_disabled(toolset));
    let mut switched_off: Vec<_> = off.into_iter().map(|(toolset, _)| toolset).collect();
    switched_off.sort_unstable();
    switched_off.dedup();
    let surveyors = on.into_iter().map(|(_, surveyor)| surveyor).collect();
    let diagnosis = DiagnoseTools {
        surveyors,
        switched_off,
        ignored_settings: setup.ignored_settings(),
        thresholds: sources.thresholds,
    };
    let description =
        "Is anything wrong now? The verdict and findings of diagnose. Subscribe to hear when they change.";
    let status = Resource::new("infra://status", "status", description, "diagnose")
        .polled_every(Duration::from_secs_f64(diagnosis.thresholds.poll_seconds));
    let (hosts, containers) =
        (completions::hosts(setup, &sources.prometheus), completions::containers(setup, &sources.docker));
    Toolset::new("diagnose", diagnosis, DiagnoseTools::tool_router())
        .with_prompt(prompts::investigate_incident(setup, sources.thresholds, hosts.clone(), containers))
        .with_prompt(prompts::morning_check(setup, sources.thresholds, hosts))
        .with_resource(status)
}

#[derive(Deserialize, JsonSchema)]
struct Diagnose {
    /// One machine's name or address. Default: all.
    host: Option<String>,
    /// Also list what happened from this time on: 12h, now-2d, RFC 3339. Default: an hour before `until`.
    since: Option<String>,
    /// A past time to ask about, such as 2026-01-31T03:12:00Z. Default: now.
    until: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[tool_router]
impl DiagnoseTools {
    /// Is anything wrong, and why? Checks this machine, Docker, systemd, alerts, listed sites, and what Prometheus
    /// scrapes (hosts, ZFS, RAID, SMART, probes, databases, Kubernetes, Proxmox) at once, and gives a verdict with ranked findings. Start here. With a past `until`, it says what happened
    /// then, in order of time. Example: until=2026-01-31T03:12:00Z.
    #[tool]
    async fn diagnose(&self, Parameters(arguments): Parameters<Diagnose>) -> Result<Json<Report>> {
        let scope = scope(arguments.since.as_deref(), arguments.until.as_deref(), call::now(), self.thresholds)?;
        let mut surveys = survey_all(&self.surveyors, &scope).await;
        let mut unasked = Survey::default();
        self.switched_off.iter().for_each(|toolset| unasked.absent(toolset, "in `disabled_toolsets`"));
        self.ignored_settings.iter().for_each(|ignored| unasked.failed(SETTINGS, &Error::operator(ignored)));
        if !scope.wants_present && arguments.since.is_none() {
            unasked.notes.push(format!(
                "The period runs up to {} past `until`, since alerts fire after their cause. Give `since` too for an exact period.",
                duration::describe(AFTERMATH.unsigned_abs())
            ));
        }
        surveys.push(unasked);

        let diagnosis = Diagnosis::new(surveys, &scope, arguments.host.as_deref(), &machine::name())?;
        call::fingerprint(diagnosis.fingerprint());
        let lines = |status| diagnosis.sources(status).map(|source| format!("{}: {}", source.source, source.detail));
        let (checked, failed) = (lines(SourceStatus::Checked).collect(), diagnosis.failures());
        let not_checked = [SourceStatus::OnlyUp, SourceStatus::Inconclusive, SourceStatus::Absent]
            .into_iter()
            .flat_map(lines)
            .collect();
        let findings = diagnosis.findings.iter().map(Row::from).collect();
        let report = Report { verdict: diagnosis.verdict(), findings, checked, failed, not_checked };
        let answer = Answer::new(summary(&diagnosis, &scope), report).notes(diagnosis.notes);
        if diagnosis.findings.len() <= FEW_FINDINGS {
            answer.paged_whole(&arguments.paging, |report| &mut report.findings)
        } else {
            answer.paged(&arguments.paging, |report| &mut report.findings)
        }
    }
}
