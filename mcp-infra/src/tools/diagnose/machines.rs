//! Surveys one entry of `[machines]` with the surveyors of this machine, and reports it as one source.

use futures_util::future::{BoxFuture, FutureExt, join_all};
use mcp_common::{Error, FailureCause, Result, Setup};

use super::load::{in_time, shows_shortage};
use crate::model::identity::Marks;
use crate::model::survey::{
    Coverage, Finding, Host, Origin, Scope, Severity, SourceStatus, Survey, Surveyor, Topic, call,
};
use crate::sources::estate::{Member, Way};
use crate::sources::machine::remote;
use crate::sources::ssh::client::Ssh;
use crate::sources::systemd::client::Systemd;
use crate::tools::docker::surveyor::DockerSurveyor;
use crate::tools::host::surveyor::judge;
use crate::tools::{docker, host, logs};

const FIGURES: &str = "figures";
pub(super) const SEE_FINDING: &str = "not reached; `findings` has the cause";

/// It has only the parts whose toolsets are on.
pub(super) struct Machine {
    member: Member,
    wants_figures: bool,
    systemd: Option<Systemd>,
    docker: Option<DockerSurveyor>,
}

impl Machine {
    /// `None` if nothing of it is wanted.
    pub(super) fn new(member: &Member, setup: &Setup) -> Option<Self> {
        let wants_figures = !setup.is_disabled(host::TOOLSET) && !matches!(member.way, Way::Engine(_));
        let systemd = member.ssh().filter(|_| !setup.is_disabled(logs::TOOLSET)).cloned().map(Systemd::over);
        let docker = member.docker().filter(|_| !setup.is_disabled(docker::TOOLSET)).map(DockerSurveyor::new);
        (wants_figures || systemd.is_some() || docker.is_some()).then(|| Self {
            member: member.clone(),
            wants_figures,
            systemd,
            docker,
        })
    }

    pub(super) fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async move {
            let name = &self.member.name;
            let mut survey = Survey { only_host: Some(name.clone()), ..Survey::default() };
            survey.hosts.push(Host { name: name.clone(), aliases: Vec::new() });
            let (marks, parts) = self.parts(scope).await.unwrap_or_else(|error| {
                self.report_unreachable(&error, scope, &mut survey);
                Default::default()
            });
            survey.identities.push(self.member.identity(marks));
            for part in parts {
                self.absorb(part, scope, &mut survey);
            }
            if let Some(docker) = self.docker.as_ref().filter(|_| shows_shortage(&survey)) {
                let time_limit = scope.thresholds.source_timeout().min(mcp_common::call::time_left() / 2);
                survey.consumers = tokio::time::timeout(time_limit, docker.consumers(scope)).await.unwrap_or_default();
            }
            survey
        })
    }

    /// An error means that nothing could be read.
    async fn parts(&self, scope: &Scope) -> Result<(Marks, Vec<Survey>)> {
        match (&self.member.way, &self.docker) {
            (Way::Ssh(ssh, _), docker) => {
                let marks = remote::introduction(ssh).await?.marks;
                let parts = [
                    self.wants_figures.then(|| figures_over(ssh, scope).boxed()),
                    self.systemd.as_ref().map(|systemd| systemd.survey(scope)),
                    docker.as_ref().map(|docker| docker.survey(scope)),
                ];
                let parts: Vec<_> = parts.into_iter().flatten().map(|part| in_time(part, scope)).collect();
                Ok((marks, join_all(parts).await))
            }
            (Way::Exporter(_), _) if !scope.wants_present => Ok((Marks::default(), vec![without_history()])),
            (Way::Exporter(exporter), _) => {
                let (host, marks) = scope.ask(&exporter.name(), exporter.snapshot()).await?;
                let mut survey = Survey::default();
                judge(host, FIGURES, scope, &mut survey);
                survey.direct_calls_to(&self.member.name);
                Ok((marks, vec![survey]))
            }
            (Way::Engine(_), Some(docker)) => Ok((Marks::default(), vec![docker.look(scope).await?])),
            (Way::Engine(_), None) => Ok(Default::default()),
        }
    }

    fn report_unreachable(&self, error: &Error, scope: &Scope, survey: &mut Survey) {
        let name = &self.member.name;
        let (subject, tool) = match self.member.way {
            Way::Ssh(..) => ("machine", "get_server_health"),
            Way::Exporter(_) => ("node_exporter on", "get_server_health"),
            Way::Engine(_) => ("Docker on", "list_docker_containers"),
        };
        // A setting that cannot be used says nothing of the machine, and nor does its state now say anything of the past.
        let Some(failure) = error.service_failure().filter(|_| scope.wants_present) else {
            return survey.failed(name, error);
        };
        let is_down = matches!(failure.cause, FailureCause::Unreachable | FailureCause::Timeout);
        survey.findings.push(Finding {
            severity: if is_down { Severity::Critical } else { Severity::Warning },
            topic: Topic::Unreachable,
            origin: Origin::Measured,
            host: Some(name.clone()),
            subject: format!("{subject} {name}"),
            evidence: [&failure.problem].into_iter().chain(&failure.advice).cloned().collect::<Vec<_>>().join(" "),
            since: None,
            ended: None,
            next: call(tool, &[("host", name)]),
        });
        survey.failed(name, &Error::operator(SEE_FINDING));
    }

    /// What was checked makes one line, and so does what is absent. Each failure has its own.
    fn absorb(&self, part: Survey, scope: &Scope, survey: &mut Survey) {
        let name = &self.member.name;
        survey.findings.extend(part.findings);
        survey.identities.extend(part.identities);
        survey.vitals.extend(part.vitals);
        let placed =
            |note: String| if note.contains(&format!(" on {name} ")) { note } else { format!("{name}: {note}") };
        survey.notes.extend(part.notes.into_iter().map(placed));
        for Coverage { status, source, detail } in part.coverage {
            let detail = match status {
                SourceStatus::Checked => detail,
                SourceStatus::Absent if scope.wants_present => format!("{source} not found"),
                SourceStatus::Absent => format!("{source} ({detail})"),
                _ => {
                    survey.coverage.push(Coverage { status, source: format!("{source} on {name}"), detail });
                    continue;
                }
            };
            match survey.coverage.iter_mut().find(|line| line.status == status) {
                Some(line) => line.detail = format!("{}; {detail}", line.detail),
                None => survey.coverage.push(Coverage { status, source: name.clone(), detail }),
            }
        }
    }
}

async fn figures_over(ssh: &Ssh, scope: &Scope) -> Survey {
    if !scope.wants_present {
        return without_history();
    }
    let mut survey = Survey::default();
    match scope.ask(ssh.name(), remote::snapshot(ssh)).await {
        Ok(host) => judge(host, FIGURES, scope, &mut survey),
        Err(error) => survey.failed(FIGURES, &error),
    }
    survey.direct_calls_to(ssh.name());
    survey
}

fn without_history() -> Survey {
    let mut survey = Survey::default();
    survey.absent(FIGURES, "it keeps no history");
    survey
}
