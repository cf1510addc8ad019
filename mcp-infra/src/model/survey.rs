//! What `diagnose` asks of each source, and what a source tells it.

use std::time::Duration;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use mcp_common::{Error, FailureCause, Result, ServiceFailure, duration};
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::identity::Identity;
use crate::model::thresholds::Thresholds;
use crate::model::time::Window;
use crate::model::vitals::Vitals;

/// One kind of source. It reports on every host that it knows: `diagnose` filters and joins.
pub(crate) trait Surveyor: Send + Sync {
    /// A failure is part of the survey, as [`Survey::failed`], beside whatever else could be read.
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey>;

    /// Slow to measure, so it is waited for only when a host is short of CPU or memory.
    fn consumers<'a>(&'a self, _scope: &'a Scope) -> BoxFuture<'a, Vec<Consumer>> {
        Box::pin(async { Vec::new() })
    }

    /// For `list_hosts`, from a source whose survey reads only the hosts that may be in trouble.
    fn vitals<'a>(&'a self, _scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async { Survey::default() })
    }
}

pub(crate) struct Scope {
    pub now: Timestamp,
    /// How far back a restart or a kill still counts, and the period whose history is wanted.
    pub window: Window,
    /// Report what is wrong now. False when the window ends in the past.
    pub wants_present: bool,
    /// Report what began or ended within the window, even if it is over.
    pub wants_history: bool,
    pub thresholds: Thresholds,
}

impl Scope {
    /// Applies `source_timeout_seconds` to one request.
    pub(crate) fn ask<T>(
        &self,
        source: &str,
        question: impl Future<Output = Result<T>>,
    ) -> impl Future<Output = Result<T>> {
        within(self.thresholds.source_timeout(), source, question)
    }
}

pub(crate) async fn within<T>(
    time_limit: Duration,
    source: &str,
    question: impl Future<Output = Result<T>>,
) -> Result<T> {
    let too_slow = |_| timed_out(source, format!("gave no answer in {}.", duration::describe(time_limit)));
    tokio::time::timeout(time_limit, question).await.map_err(too_slow)?
}

/// `problem` follows the source's name.
pub(crate) fn timed_out(source: &str, problem: impl Into<String>) -> Error {
    ServiceFailure::new(source, FailureCause::Timeout, problem).into()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Severity {
    /// Worth knowing in a timeline, but no fault: a container that was started, a metric that moved.
    Info,
    Warning,
    Critical,
}

/// What a finding is about. Findings of one topic and host have one cause, and are joined.
/// Among findings of equal severity, an earlier topic ranks first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    /// A machine in `[machines]` that gives no answer.
    Unreachable,
    /// A listed or probed site, by its address.
    Site(String),
    /// By mount point.
    Disk(String),
    /// By device name, without "/dev/".
    Raid(String),
    /// Another part of a host, by its subject: "pool tank", "drive sda".
    Part(String),
    /// What is not a part of the host that reports it, by its subject: "pod shop/api", "Proxmox guest qemu/100".
    Reported(String),
    Container {
        /// Set in Kubernetes, where `name` is "pod/container".
        namespace: Option<String>,
        name: String,
    },
    /// Kills that the kernel counted or logged for the whole host.
    OomKill,
    Memory,
    Unit(String),
    TargetDown {
        job: String,
        instance: String,
    },
    Io,
    Cpu,
    /// An alert or a rule that fits no other topic, by a name that tells it from the rest.
    Other(String),
    Reboot,
}

impl Topic {
    /// One that is in no pod.
    pub(crate) fn container(name: impl Into<String>) -> Self {
        Self::Container { namespace: None, name: name.into() }
    }

    pub(crate) fn site(address: &str) -> Self {
        Self::Site(address.trim_end_matches('/').to_owned())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    Measured,
    /// A container that was killed for memory, which explains its host's [`Topic::OomKill`].
    ContainerOomKill,
    /// A firing alert, by its name.
    Alert(String),
    /// An alert that is silenced or inhibited. It is counted, and is no finding.
    MutedAlert {
        name: String,
        /// Who silenced it and until when, or which alerts inhibit it.
        by: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finding {
    pub severity: Severity,
    pub topic: Topic,
    pub origin: Origin,
    /// Any of the host's names, such as an `instance` label with its port.
    pub host: Option<String>,
    /// Without the host: "container api", "disk /var", "alert HighLatency".
    pub subject: String,
    /// A clause with the cause and the figures, in up to about 200 characters: "97% full, 1.2 GiB free".
    pub evidence: String,
    pub since: Option<Timestamp>,
    /// Set for what is over.
    pub ended: Option<Timestamp>,
    /// The call that digs further, from [`call`].
    pub next: String,
}

/// A tool call as a finding suggests it: `get_logs container=api errors_only=true`.
pub(crate) fn call(tool: &str, arguments: &[(&str, &str)]) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_.:/@+".contains(c);
    arguments.iter().fold(tool.to_owned(), |call, (name, value)| {
        if value.chars().all(is_plain) {
            format!("{call} {name}={value}")
        } else {
            format!("{call} {name}='{}'", value.replace('\'', r"'\''"))
        }
    })
}

/// One machine, under all the names that a source has for it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Host {
    pub name: String,
    /// Such as its `instance` label.
    pub aliases: Vec<String>,
}

/// A container's share of its host, to name it when the host is short of CPU or memory.
#[derive(Clone, Debug)]
pub(crate) struct Consumer {
    pub host: String,
    pub container: String,
    /// Of one core.
    pub cpu_percent: f64,
    pub memory_bytes: u64,
}

/// What suffers from a fault that a cluster has reported, such as a pod of a failing workload.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// Its subject, as in [`Topic::Reported`], or its address.
    pub name: String,
    /// The context's name.
    pub cluster: String,
    /// The topic of that fault's finding.
    pub whole: Topic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SourceStatus {
    Checked,
    /// Neither configured nor present, or without history for a question about the past.
    Absent,
    /// It answered, but cannot tell, as a store that evaluates no alert rules. The summary says so.
    Inconclusive,
    /// Scrape jobs that no rule covers, of which it is only known that they are up. The summary says so.
    OnlyUp,
    /// It should have answered, wholly, and did not. This rules out an all-clear.
    Failed,
    /// The account may not read it, and it could hide a fault. It is named as unchecked, and rules out an all-clear.
    Forbidden,
    /// A setting that has no effect, and may be a source that the operator believes to be watched. It counts as failed.
    IgnoredSetting,
}

impl SourceStatus {
    pub(crate) fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Forbidden | Self::IgnoredSetting)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Coverage {
    pub status: SourceStatus,
    pub source: String,
    /// A few words on what was read ("12 containers"), or why it was not.
    pub detail: String,
}

#[derive(Debug, Default)]
pub(crate) struct Survey {
    /// Set by a source that speaks for one machine only, as Docker does.
    pub only_host: Option<String>,
    pub coverage: Vec<Coverage>,
    pub findings: Vec<Finding>,
    pub hosts: Vec<Host>,
    /// Of the machines that were read directly, which tell which hosts are the same.
    pub identities: Vec<Identity>,
    pub vitals: Vec<Vitals>,
    pub consumers: Vec<Consumer>,
    pub parts: Vec<Part>,
    pub notes: Vec<String>,
}

impl Survey {
    /// Adds `host` to the call that each finding suggests.
    pub(crate) fn direct_calls_to(&mut self, host: &str) {
        for finding in &mut self.findings {
            finding.next = call(&finding.next, &[("host", host)]);
        }
    }

    pub(crate) fn checked(&mut self, source: &str, what: impl Into<String>) {
        self.coverage.push(Coverage { status: SourceStatus::Checked, source: source.to_owned(), detail: what.into() });
    }

    pub(crate) fn absent(&mut self, source: &str, why: impl Into<String>) {
        self.coverage.push(Coverage { status: SourceStatus::Absent, source: source.to_owned(), detail: why.into() });
    }

    pub(crate) fn inconclusive(&mut self, source: &str, why: impl Into<String>) {
        self.coverage.push(Coverage {
            status: SourceStatus::Inconclusive,
            source: source.to_owned(),
            detail: why.into(),
        });
    }

    pub(crate) fn forbidden(&mut self, source: &str, why: String) {
        self.coverage.push(Coverage { status: SourceStatus::Forbidden, source: source.to_owned(), detail: why });
    }

    pub(crate) fn only_up(&mut self, jobs: String) {
        self.coverage.push(Coverage {
            status: SourceStatus::OnlyUp,
            source: "no rules, so only known to be up".to_owned(),
            detail: jobs,
        });
    }

    pub(crate) fn ignored_setting(&mut self, why: &str) {
        self.coverage.push(Coverage {
            status: SourceStatus::IgnoredSetting,
            source: "some settings".to_owned(),
            detail: why.to_owned(),
        });
    }

    pub(crate) fn failed(&mut self, source: &str, error: &Error) {
        self.coverage.push(Coverage {
            status: SourceStatus::Failed,
            source: source.to_owned(),
            detail: error.to_string(),
        });
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_suggested_call_can_be_pasted_into_a_shell() {
        let call = super::call("query_prometheus", &[("query", "up{job='a b'}"), ("start", "1h")]);
        assert_eq!(call, r"query_prometheus query='up{job='\''a b'\''}' start=1h");
    }
}
