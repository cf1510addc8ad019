//! Lists the sources of a diagnosis, and asks them all at once.

use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, join_all, select};
use mcp_common::{Error, call};

use crate::model::survey::{Scope, Survey, Surveyor, Topic};
use crate::sources::Sources;
use crate::sources::exporters::client::Exporters;
use crate::sources::node_exporter::client::NodeExporters;
use crate::sources::prometheus::targets::Targets;
use crate::tools::alerts::load::Alerts;
use crate::tools::docker::surveyor::DockerSurveyor;
use crate::tools::{alerts, docker, endpoints, host, kubernetes, logs, prometheus};

pub(super) async fn survey_all(surveyors: &[Box<dyn Surveyor>], scope: &Scope) -> Vec<Survey> {
    let surveys = pin!(join_all(surveyors.iter().map(|surveyor| in_time(surveyor.survey(scope), scope))));
    let consumers = pin!(join_all(surveyors.iter().map(|surveyor| surveyor.consumers(scope))));
    let (mut surveys, consumers) = match select(surveys, consumers).await {
        Either::Left((surveys, consumers)) if surveys.iter().any(shows_shortage) => (surveys, consumers.await),
        Either::Left((surveys, _)) => (surveys, Vec::new()),
        Either::Right((consumers, surveys)) => (surveys.await, consumers),
    };
    surveys.push(Survey { consumers: consumers.concat(), ..Survey::default() });
    surveys
}

pub(super) fn shows_shortage(survey: &Survey) -> bool {
    survey.findings.iter().any(|finding| matches!(finding.topic, Topic::Cpu | Topic::Memory) && finding.ended.is_none())
}

/// A surveyor limits each of its requests. This catches a chain of slow ones before the call's own deadline does.
pub(super) async fn in_time(survey: impl Future<Output = Survey>, scope: &Scope) -> Survey {
    let time_limit = Duration::from_secs_f64(2.0 * scope.thresholds.source_timeout_seconds + 1.0)
        .min(call::time_left().mul_f64(0.9));
    tokio::time::timeout(time_limit, survey).await.unwrap_or_else(|_| {
        let mut survey = Survey::default();
        survey.failed("a slow source", &Error::operator("No answer in time. `mcp-infra doctor` says which it is."));
        survey
    })
}

/// Each with the toolset whose switch also turns it off.
pub(super) fn surveyors(sources: &Sources) -> Vec<(&'static str, Box<dyn Surveyor>)> {
    vec![
        (host::TOOLSET, Box::new(sources.machine.clone())),
        (prometheus::TOOLSET, Box::new(NodeExporters::new(&sources.prometheus))),
        (prometheus::TOOLSET, Box::new(Exporters::new(&sources.prometheus))),
        (docker::TOOLSET, Box::new(DockerSurveyor::new(&sources.docker))),
        (kubernetes::TOOLSET, Box::new(sources.kubernetes.clone())),
        (endpoints::TOOLSET, Box::new(sources.sites.clone())),
        (alerts::TOOLSET, Box::new(Alerts::new(sources))),
        (prometheus::TOOLSET, Box::new(Targets::new(&sources.prometheus))),
        (logs::TOOLSET, Box::new(sources.systemd.clone())),
    ]
}
