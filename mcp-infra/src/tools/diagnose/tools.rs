//! The `diagnose` toolset.

use std::time::Duration;

use mcp_common::{Answer, Error, Json, Paging, Resource, Result, Setup, Toolset, call, duration};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Report, Row};
use super::diagnosis::Picture;
use super::load::survey_all;
use super::period::{AFTERMATH, scope};
use super::sources::surveyors;
use super::summary::{SETTINGS, summary};
use super::{completions, prompts};
use crate::model::survey::{Reach, Survey, Surveyor};
use crate::model::thresholds::Thresholds;
use crate::sources::{Shared, machine};

/// This many findings are always given together.
const FEW_FINDINGS: usize = 20;

struct Diagnosis {
    surveyors: Vec<Box<dyn Surveyor>>,
    switched_off: Vec<&'static str>,
    /// Each may be a source that the operator believes to be watched.
    ignored_settings: Vec<String>,
    thresholds: Thresholds,
}

pub(crate) fn toolset(setup: &Setup, shared: &Shared) -> Toolset {
    let (off, on): (Vec<_>, Vec<_>) =
        surveyors(shared).into_iter().partition(|(toolset, _)| setup.is_disabled(toolset));
    let mut switched_off: Vec<_> = off.into_iter().map(|(toolset, _)| toolset).collect();
    switched_off.sort_unstable();
    switched_off.dedup();
    let surveyors = on.into_iter().map(|(_, surveyor)| surveyor).collect();
    let diagnosis = Diagnosis {
        surveyors,
        switched_off,
        ignored_settings: setup.ignored_settings(),
        thresholds: shared.thresholds,
    };
    let description =
        "Is anything wrong now? The verdict and findings of diagnose. Subscribe to hear when they change.";
    let status = Resource::new("infra://status", "status", description, "diagnose")
        .polled_every(Duration::from_secs_f64(diagnosis.thresholds.poll_seconds));
    let (hosts, containers) =
        (completions::hosts(setup, &shared.prometheus), completions::containers(setup, &shared.docker));
    Toolset::new("diagnose", diagnosis, Diagnosis::tool_router())
        .with_prompt(prompts::investigate_incident(setup, shared.thresholds, hosts.clone(), containers))
        .with_prompt(prompts::morning_check(setup, shared.thresholds, hosts))
        .with_resource(status)
}

#[derive(Deserialize, JsonSchema)]
struct Question {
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
impl Diagnosis {
    /// Is anything wrong, and why? Checks this machine, Docker, systemd, alerts, listed sites, and what Prometheus
    /// scrapes (hosts, ZFS, RAID, SMART, probes, databases, Kubernetes, Proxmox) at once, and gives a verdict with ranked findings. Start here. With a past `until`, it says what happened
    /// then, in order of time. Example: until=2026-01-31T03:12:00Z.
    #[tool]
    async fn diagnose(&self, Parameters(question): Parameters<Question>) -> Result<Json<Report>> {
        let scope = scope(question.since.as_deref(), question.until.as_deref(), call::now(), self.thresholds)?;
        let mut surveys = survey_all(&self.surveyors, &scope).await;
        let mut unasked = Survey::default();
        self.switched_off.iter().for_each(|toolset| unasked.absent(toolset, "in `disabled_toolsets`"));
        self.ignored_settings.iter().for_each(|ignored| unasked.failed(SETTINGS, &Error::operator(ignored)));
        if !scope.wants_present && question.since.is_none() {
            unasked.notes.push(format!(
                "The period runs up to {} past `until`, since alerts fire after their cause. Give `since` too for an exact period.",
                duration::describe(AFTERMATH.unsigned_abs())
            ));
        }
        surveys.push(unasked);

        let picture = Picture::new(surveys, &scope, question.host.as_deref(), &machine::name())?;
        call::fingerprint(picture.essence());
        let lines = |reach| picture.sources(reach).map(|source| format!("{}: {}", source.source, source.detail));
        let (checked, failed) = (lines(Reach::Checked).collect(), picture.failures());
        let not_checked = [Reach::OnlyUp, Reach::Blind, Reach::Absent].into_iter().flat_map(lines).collect();
        let findings = picture.findings.iter().map(Row::from).collect();
        let report = Report { verdict: picture.verdict(), findings, checked, failed, not_checked };
        let answer = Answer::new(summary(&picture, &scope), report).notes(picture.notes);
        if picture.findings.len() <= FEW_FINDINGS {
            answer.paged_whole(&question.paging, |report| &mut report.findings)
        } else {
            answer.paged(&question.paging, |report| &mut report.findings)
        }
    }
}
