//! `list_hosts`: the diagnosis, by machine.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use futures_util::future::{join, join_all};
use mcp_common::text::{self, some_of};
use mcp_common::{Answer, Json, Paging, Result, Table, Tool, call, duration, number, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::DiagnoseTools;
use super::diagnosis::{Diagnosis, Verdict, name_hosts_alike};
use super::identities::recognise;
use super::period::scope;
use crate::model::survey::{Finding, Severity, SourceStatus, Survey, Topic};
use crate::model::vitals::Vitals;
use crate::sources::machine;

const MOST_NAMED: usize = 5;
const LONGEST_PROBLEM: usize = 200;

#[derive(Deserialize, JsonSchema)]
struct ListHosts {
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
struct Hosts {
    hosts: Table<HostRow>,
}

#[derive(Serialize, JsonSchema)]
struct HostRow {
    host: String,
    status: Verdict,
    cpu_percent: Option<f64>,
    memory_percent: Option<u8>,
    fullest_disk: Option<String>,
    /// Of its bytes or inodes.
    disk_percent: Option<u8>,
    uptime: Option<String>,
    pending_updates: Option<u64>,
    reboot_pending: Option<bool>,
    /// Its worst.
    problem: Option<String>,
}

/// What is known of a machine beside its findings.
#[derive(Default)]
struct Seen {
    vitals: Vitals,
    /// Its own sources that failed.
    unread: Vec<String>,
}

impl DiagnoseTools {
    pub(super) fn hosts_tools() -> Vec<Tool<Self>> {
        tools![list_hosts]
    }

    /// Every machine in one table, worst first: CPU, memory, fullest disk, uptime, pending updates and reboot, and its
    /// problem. Example, for the worst five: limit=5.
    #[tool]
    async fn list_hosts(&self, Parameters(arguments): Parameters<ListHosts>) -> Result<Json<Hosts>> {
        let scope = scope(None, None, call::now(), self.thresholds)?;
        let vitals = join_all(self.surveyors.iter().map(|surveyor| surveyor.vitals(&scope)));
        let (mut surveys, vitals) = join(self.survey_everything(&scope), vitals).await;
        surveys.extend(vitals);
        let same_machines = recognise(&mut surveys);
        name_hosts_alike(&mut surveys);
        let machines = machines(&mut surveys);
        let shared = surveys.iter().filter(|survey| survey.only_host.is_none()).flat_map(|survey| &survey.coverage);
        let failed: BTreeSet<_> =
            shared.filter(|line| line.status.is_failure()).map(|line| line.source.clone()).collect();

        let diagnosis = Diagnosis::new(surveys, &scope, None, &machine::name())?;
        let mut problems = BTreeMap::<Option<&str>, Vec<&Finding>>::new();
        for finding in diagnosis.findings.iter().filter(|finding| diagnosis.counts(finding)) {
            let host = finding.host.as_deref().filter(|host| machines.contains_key(*host));
            problems.entry(host).or_default().push(finding);
        }
        let own = |name: &str| problems.get(&Some(name)).cloned().unwrap_or_default();
        let mut hosts: Table<_> = machines.iter().map(|(name, seen)| HostRow::new(name, seen, &own(name))).collect();
        let is_reached = |name: &str| own(name).first().is_none_or(|worst| worst.topic != Topic::Unreachable);
        hosts.sort_by_cached_key(|row| {
            (rank(row.status), is_reached(&row.host), Reverse(row.disk_percent.max(row.memory_percent)))
        });

        let unplaced = problems.get(&None).map_or(0, Vec::len);
        let sentences = [
            Some(summary(&hosts)),
            (unplaced > 0)
                .then(|| format!("diagnose also finds {} outside any one machine.", text::count(unplaced, "problem"))),
            (!failed.is_empty()).then(|| format!("There may be more: could not read {}.", text::list(failed))),
        ];
        Answer::new(sentences.into_iter().flatten().collect::<Vec<_>>().join(" "), Hosts { hosts })
            .notes(diagnosis.failures().into_iter().filter(|failure| !failure.ends_with(super::machines::SEE_FINDING)))
            .notes(same_machines)
            .notes(self.ignored_settings.clone())
            .paged(&arguments.paging, |listed| &mut listed.hosts)
    }
}

/// Those that a source lists or has tried to read. Hosts must already have their one name.
fn machines(surveys: &mut [Survey]) -> BTreeMap<String, Seen> {
    let mut machines = BTreeMap::<String, Seen>::new();
    for survey in surveys {
        for host in &survey.hosts {
            machines.entry(host.name.clone()).or_default();
        }
        for vitals in survey.vitals.drain(..) {
            let seen = machines.entry(vitals.host.clone()).or_default();
            seen.vitals = std::mem::take(&mut seen.vitals).or(vitals);
        }
        let tried = survey.coverage.iter().filter(|line| line.status != SourceStatus::Absent);
        for (host, line) in tried.filter_map(|line| Some((survey.only_host.clone()?, line))) {
            machines.entry(host).or_default().unread.extend(line.status.is_failure().then(|| line.source.clone()));
        }
    }
    machines
}

impl HostRow {
    /// `problems` are worst first.
    fn new(name: &str, Seen { vitals, unread }: &Seen, problems: &[&Finding]) -> Self {
        let figures = [
            ("CPU", vitals.cpu_percent.is_some()),
            ("memory", vitals.memory_percent.is_some()),
            ("disks", vitals.fullest_disk.is_some()),
        ];
        let lacking = figures.into_iter().filter(|figure| !figure.1).map(|figure| figure.0);
        let unread = text::list(lacking.chain(unread.iter().map(String::as_str)));
        let (status, problem) = match problems {
            [] if unread.is_empty() => (Verdict::Ok, None),
            [] => (Verdict::Unknown, Some(format!("not read: {unread}"))),
            [worst, rest @ ..] => {
                let is_itself = worst.topic == Topic::Unreachable && worst.subject.starts_with("machine");
                let subject = if is_itself { String::new() } else { format!("{}: ", worst.subject) };
                let evidence = text::truncate(worst.evidence.trim_end_matches('.'), LONGEST_PROBLEM);
                let more =
                    (!rest.is_empty()).then(|| format!("; also {}", some_of(rest.iter().map(|one| &one.subject), 2)));
                let status = if worst.severity == Severity::Critical { Verdict::Critical } else { Verdict::Warning };
                (status, Some(format!("{subject}{evidence}{}", more.unwrap_or_default())))
            }
        };
        let (fullest_disk, disk_percent) = vitals.fullest_disk.clone().unzip();
        Self {
            host: name.to_owned(),
            status,
            cpu_percent: vitals.cpu_percent.map(|percent| number::decimals(percent, 0)),
            memory_percent: vitals.memory_percent,
            fullest_disk,
            disk_percent,
            uptime: vitals.uptime_seconds.map(|seconds| duration::describe(Duration::from_secs(seconds))),
            pending_updates: vitals.pending_updates,
            reboot_pending: vitals.is_reboot_pending,
            problem,
        }
    }
}

const WORST_FIRST: [(Verdict, &str); 4] = [
    (Verdict::Critical, "critical"),
    (Verdict::Warning, "with a warning"),
    (Verdict::Unknown, "not wholly read"),
    (Verdict::Ok, "ok"),
];

fn rank(status: Verdict) -> Option<usize> {
    WORST_FIRST.iter().position(|(own, _)| *own == status)
}

fn summary(hosts: &[HostRow]) -> String {
    if hosts.is_empty() {
        return "No machine is known. List some in [machines], or configure Prometheus.".to_owned();
    }
    let those = |fits: &dyn Fn(&HostRow) -> bool| -> Vec<&str> {
        hosts.iter().filter(|row| fits(row)).map(|row| row.host.as_str()).collect()
    };
    let counts = WORST_FIRST.into_iter().filter_map(|(status, words)| match those(&|row| row.status == status) {
        names if names.is_empty() => None,
        names if status == Verdict::Ok => Some(format!("{} {words}", names.len())),
        names => Some(format!("{} {words} ({})", names.len(), some_of(names, MOST_NAMED))),
    });
    let pending = |what: &str, names: Vec<&str>| {
        (!names.is_empty()).then(|| format!("{what} pending on {}.", some_of(names, MOST_NAMED)))
    };
    let sentences = [
        Some(format!("{}: {}.", text::count(hosts.len(), "machine"), text::list(counts))),
        hosts.first().and_then(|worst| Some(format!("Worst is {}: {}.", worst.host, worst.problem.as_ref()?))),
        pending("Updates are", those(&|row| row.pending_updates > Some(0))),
        pending("A reboot is", those(&|row| row.reboot_pending == Some(true))),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
