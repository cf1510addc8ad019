//! The `diagnose` toolset.

use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, join_all, select};
use jiff::{SignedDuration, Timestamp};
use mcp_common::duration::{self, whole_second};
use mcp_common::{Answer, Error, Json, Paging, Resource, Result, Setup, Table, Toolset, call};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::diagnosis::{Picture, Verdict};
use super::sources::surveyors;
use super::summary::{SETTINGS, summary};
use super::{completions, prompts};
use crate::model::survey::{Finding, Reach, Scope, Severity, Survey, Surveyor, Topic};
use crate::model::thresholds::Thresholds;
use crate::model::time::Window;
use crate::sources::{Shared, machine};

/// The period that is looked at when `since` is not given.
const USUAL_PERIOD: Duration = Duration::from_hours(1);
/// An `until` nearer to now than this asks about the present.
const PRESENT: SignedDuration = SignedDuration::from_secs(30);
/// "At 03:12" also means the minutes after it, when its alerts fire.
const AFTERMATH: SignedDuration = SignedDuration::from_mins(5);
const LONGEST_PERIOD: Duration = Duration::from_hours(31 * 24);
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

#[derive(Serialize, JsonSchema)]
struct Report {
    verdict: Verdict,
    findings: Table<Row>,
    checked: Vec<String>,
    /// Sources that should have answered.
    failed: Vec<String>,
    not_checked: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    severity: Severity,
    host: Option<String>,
    subject: String,
    evidence: String,
    since: Option<String>,
    ended: Option<String>,
    next_call: String,
}

impl From<&Finding> for Row {
    fn from(finding: &Finding) -> Self {
        let Finding { severity, host, subject, evidence, since, ended, next, .. } = finding.clone();
        let [since, ended] = [since, ended].map(|time| time.map(|time| format!("{time:.0}")));
        Self { severity, host, subject, evidence, since, ended, next_call: next }
    }
}

#[tool_router]
impl Diagnosis {
    /// Is anything wrong, and why? Checks this machine, Docker, systemd, alerts, listed sites, and what Prometheus
    /// scrapes (hosts, ZFS, RAID, SMART, probes, databases, Kubernetes, Proxmox) at once, and gives a verdict with ranked findings. Start here. With a past `until`, it says what happened
    /// then, in order of time. Example: until=2026-01-31T03:12:00Z.
    #[tool]
    async fn diagnose(&self, Parameters(question): Parameters<Question>) -> Result<Json<Report>> {
        let scope = scope(question.since.as_deref(), question.until.as_deref(), call::now(), self.thresholds)?;
        let mut surveys = self.survey(&scope).await;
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

impl Diagnosis {
    async fn survey(&self, scope: &Scope) -> Vec<Survey> {
        let surveys = pin!(join_all(self.surveyors.iter().map(|surveyor| in_time(surveyor.as_ref(), scope))));
        let consumers = pin!(join_all(self.surveyors.iter().map(|surveyor| surveyor.consumers(scope))));
        let (mut surveys, consumers) = match select(surveys, consumers).await {
            Either::Left((surveys, consumers)) if surveys.iter().any(shows_shortage) => (surveys, consumers.await),
            Either::Left((surveys, _)) => (surveys, Vec::new()),
            Either::Right((consumers, surveys)) => (surveys.await, consumers),
        };
        surveys.push(Survey { consumers: consumers.concat(), ..Survey::default() });
        surveys
    }
}

fn shows_shortage(survey: &Survey) -> bool {
    survey.findings.iter().any(|finding| matches!(finding.topic, Topic::Cpu | Topic::Memory) && finding.ended.is_none())
}

/// A surveyor limits each of its requests. This catches a chain of slow ones before the call's own deadline does.
async fn in_time(surveyor: &dyn Surveyor, scope: &Scope) -> Survey {
    let patience = Duration::from_secs_f64(2.0 * scope.thresholds.source_timeout_seconds + 1.0)
        .min(call::time_left().mul_f64(0.9));
    tokio::time::timeout(patience, surveyor.survey(scope)).await.unwrap_or_else(|_| {
        let mut survey = Survey::default();
        survey.failed("a slow source", &Error::operator("No answer in time. `mcp-infra doctor` says which it is."));
        survey
    })
}

pub(super) fn scope(since: Option<&str>, until: Option<&str>, now: Timestamp, thresholds: Thresholds) -> Result<Scope> {
    let mut window = Window::parse(("since", since), ("until", until), USUAL_PERIOD, now)?;
    if window.start > now {
        return Err(Error::caller(format!(
            "That period is in the future: it is now {now:.0}. Times without an offset are UTC."
        )));
    }
    let is_past = window.end < now - PRESENT;
    if is_past && since.is_none() {
        window.end += AFTERMATH;
    }
    window = Window { start: whole_second(window.start), end: whole_second(window.end.min(now)) };
    if window.length() > LONGEST_PERIOD {
        return Err(Error::caller("The period from `since` to `until` can be at most 31 days."));
    }
    Ok(Scope { now, window, wants_present: !is_past, wants_history: is_past || since.is_some(), thresholds })
}
