//! What `diagnose` learns from this machine's figures, and by the same rules from another's.

use futures_util::future::BoxFuture;
use mcp_common::Error;

use super::health::answer::kills_since_boot_note;
use crate::model::host::concerns::concerns;
use crate::model::host::snapshot::{OomKills, Snapshot};
use crate::model::identity::Identity;
use crate::model::survey::{Host, Scope, Survey, Surveyor, Topic, call};
use crate::sources::machine;
use crate::sources::machine::local::{self, ThisMachine};

const SOURCE: &str = "this machine";

impl Surveyor for ThisMachine {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async move {
            let mut survey = Survey::default();
            let Ok(local) = self.allowed() else {
                survey.absent(SOURCE, "switched off in [host]");
                return survey;
            };
            survey.only_host = Some(machine::name());
            survey.hosts.push(Host { name: machine::name(), aliases: Vec::new() });
            survey.identities.push(Identity { name: machine::name(), address: None, marks: local::marks() });
            if !scope.wants_present {
                survey.absent(SOURCE, "keeps no history");
                return survey;
            }
            match scope.ask(SOURCE, local.snapshot()).await {
                Ok(host) => judge(host, SOURCE, scope, &mut survey),
                Err(error) => survey.failed(SOURCE, &error),
            }
            survey
        })
    }
}

pub(crate) fn judge(mut host: Snapshot, source: &str, scope: &Scope, survey: &mut Survey) {
    // The kernel's counter has no times, so only a recent boot dates the kills.
    if let Some(count) = host.oom_kills_since_boot.filter(|count| *count > 0) {
        if host.uptime_seconds.is_some_and(|seconds| seconds <= scope.window.length().as_secs()) {
            host.oom_kills = Some(OomKills { count, first: None, within: None });
        } else {
            survey.notes.push(kills_since_boot_note(&host, count));
        }
    }
    for concern in concerns(&host, &scope.thresholds) {
        let next = match concern.topic {
            Topic::Disk(_) => call("get_server_health", &[("detail", "true")]),
            _ if host.processes.is_empty() => call("get_server_health", &[]),
            Topic::Cpu => call("list_processes", &[("sort", "cpu")]),
            Topic::Memory | Topic::OomKill => call("list_processes", &[("sort", "memory")]),
            Topic::Io => call("list_processes", &[("sort", "io")]),
            _ => call("get_server_health", &[]),
        };
        survey.findings.push(concern.into_finding(&host.name, next));
    }
    survey.vitals.push(host.vitals(&host.name));
    if host.cpu.is_none() || host.memory.is_none() || host.disks.is_empty() {
        survey.failed(source, &Error::operator("Its CPU, memory or disks could not be read."));
    } else {
        survey.checked(source, format!("CPU, memory and {}", host.count_disks()));
    }
}
