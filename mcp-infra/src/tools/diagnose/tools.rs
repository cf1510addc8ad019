//! `diagnose`.

use futures_util::future::{join, join_all};
use mcp_common::{Answer, Json, Paging, Result, Tool, call, duration, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::DiagnoseTools;
use super::answer::{Report, Row};
use super::diagnosis::Diagnosis;
use super::load::survey_all;
use super::period::{AFTERMATH, scope};
use super::summary::summary;
use crate::model::survey::{Scope, SourceStatus, Survey};
use crate::sources::machine;

/// This many findings are always given together.
const FEW_FINDINGS: usize = 20;

#[derive(Deserialize, JsonSchema)]
struct Diagnose {
    /// One machine's name or address. Default: all.
    host: Option<String>,
    /// Also list what happened from this time on: 12h, yesterday 22:00, now/d, RFC 3339. Default: an hour before `until`.
    since: Option<String>,
    /// A past time to ask about, such as 2026-01-31T03:12:00Z. Default: now.
    until: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl DiagnoseTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![diagnose]
    }

    /// Is anything wrong, and why? One verdict with ranked findings over every machine, Docker, systemd, Kubernetes,
    /// alerts, listed sites and what Prometheus scrapes (ZFS, RAID, SMART, probes, databases, Proxmox). Start here.
    /// With a past `until`, what happened then. Example: until=2026-01-31T03:12:00Z.
    #[tool]
    async fn diagnose(&self, Parameters(arguments): Parameters<Diagnose>) -> Result<Json<Report>> {
        let scope = scope(arguments.since.as_deref(), arguments.until.as_deref(), call::now(), self.thresholds)?;
        let mut surveys = self.survey_everything(&scope).await;
        let mut unasked = Survey::default();
        self.switched_off.iter().for_each(|toolset| unasked.absent(toolset, "in `disabled_toolsets`"));
        self.ignored_settings.iter().for_each(|ignored| unasked.ignored_setting(ignored));
        if !scope.wants_present && arguments.since.is_none() {
            unasked.notes.push(format!(
                "The period runs up to {} past `until`, since alerts fire after their cause. Give `since` too for an exact period.",
                duration::describe(AFTERMATH.unsigned_abs())
            ));
        }
        surveys.push(unasked);

        let host = arguments.host.as_deref().map(|typed| self.estate.name_for(typed));
        let diagnosis = Diagnosis::new(surveys, &scope, host, &machine::name())?;
        call::fingerprint(diagnosis.fingerprint());
        let lines = |status| diagnosis.sources(status).map(|source| format!("{}: {}", source.source, source.detail));
        let (checked, failed) = (lines(SourceStatus::Checked).collect(), diagnosis.failures());
        let not_checked =
            [SourceStatus::Forbidden, SourceStatus::OnlyUp, SourceStatus::Inconclusive, SourceStatus::Absent]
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

impl DiagnoseTools {
    pub(super) async fn survey_everything(&self, scope: &Scope) -> Vec<Survey> {
        let machines = join_all(self.machines.iter().map(|machine| machine.survey(scope)));
        let (mut surveys, of_machines) = join(survey_all(&self.surveyors, scope), machines).await;
        surveys.extend(of_machines);
        surveys
    }
}
