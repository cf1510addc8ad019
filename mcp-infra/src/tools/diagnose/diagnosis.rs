//! Puts the surveys together: whose findings count, in what order, and the verdict.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use mcp_common::{Error, Result, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::host_names::HostNames;
use super::identities::recognise;
use super::join::{alert_name, is_muted, join, name_top_containers, place_container_alerts};
use super::parts::fold_parts;
use crate::model::survey::{Coverage, Finding, Host, Scope, Severity, SourceStatus, Survey};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Ok,
    Warning,
    Critical,
    Unknown,
}

#[derive(Debug)]
pub(super) struct Diagnosis {
    /// The one host that was asked about.
    pub host: Option<String>,
    pub is_past: bool,
    pub findings: Vec<Finding>,
    pub coverage: Vec<Coverage>,
    pub notes: Vec<String>,
}

impl Diagnosis {
    /// `local_name` is the name of this machine, which "localhost" stands for.
    pub(super) fn new(mut surveys: Vec<Survey>, scope: &Scope, host: Option<&str>, local_name: &str) -> Result<Self> {
        let known = name_hosts_alike(&mut surveys);
        let has_failure = surveys.iter().flat_map(|survey| &survey.coverage).any(|source| source.status.is_failure());
        let mut diagnosis = Self {
            host: None,
            is_past: !scope.wants_present,
            findings: Vec::new(),
            coverage: Vec::new(),
            notes: Vec::new(),
        };
        if let Some(typed) = host {
            diagnosis.host = Some(match known.find(typed.trim(), local_name) {
                Ok(name) => name,
                // The source that failed may be the one that knows it.
                Err(_) if has_failure => return Ok(diagnosis.with_unknown_host(typed, surveys)),
                Err(error) => return Err(error),
            });
        }

        fold_parts(&mut surveys);
        let (mut consumers, mut others_have_problems) = (Vec::new(), false);
        for survey in surveys {
            if diagnosis.host.is_none() || survey.only_host.is_none() || survey.only_host == diagnosis.host {
                diagnosis.findings.extend(survey.findings);
                diagnosis.coverage.extend(survey.coverage);
                diagnosis.notes.extend(survey.notes);
                consumers.extend(survey.consumers);
            } else {
                others_have_problems |= survey.findings.iter().any(|finding| finding.severity > Severity::Info);
            }
        }
        place_container_alerts(&mut diagnosis.findings, &known.machines);
        diagnosis.findings = join(diagnosis.findings);
        diagnosis.keep_own_host(others_have_problems);
        diagnosis.set_muted_aside();
        if !diagnosis.is_past {
            diagnosis.findings.iter_mut().for_each(|finding| name_top_containers(finding, &consumers));
        }
        diagnosis.rank();
        Ok(diagnosis)
    }

    fn with_unknown_host(self, host: &str, surveys: Vec<Survey>) -> Self {
        let coverage =
            surveys.into_iter().flat_map(|survey| survey.coverage).filter(|source| source.status.is_failure());
        let host = text::truncate(host, 80).into_owned();
        let notes = vec![format!("No source that answered knows a host \"{host}\".")];
        Self { host: Some(host), coverage: coverage.collect(), notes, ..self }
    }

    fn keep_own_host(&mut self, others_have_problems: bool) {
        let Some(host) = self.host.clone() else { return };
        let elsewhere = self.findings.extract_if(.., |finding| finding.host.as_ref() != Some(&host));
        let problems = elsewhere.filter(|finding| finding.severity > Severity::Info && !is_muted(finding)).count();
        if problems > 0 || others_have_problems {
            self.notes.push(format!("There are also problems not tied to {host}. Ask without `host` to see all."));
        }
    }

    fn set_muted_aside(&mut self) {
        let muted: Vec<Finding> = self.findings.extract_if(.., |finding| is_muted(finding)).collect();
        let names: BTreeSet<&str> = muted.iter().filter_map(alert_name).collect();
        if !names.is_empty() {
            let names = text::list(names);
            self.notes.push(format!(
                "Silenced or inhibited, so not counted: {}. list_alerts says by whom.",
                text::truncate(&names, 200)
            ));
        }
    }

    /// The past reads in order of time. The present has the worst first, and what is over last.
    fn rank(&mut self) {
        let (mut over, mut ongoing): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.findings).into_iter().partition(|finding| !self.counts(finding));
        if self.is_past {
            ongoing.extend(over);
            ongoing.sort_by_key(|finding| finding.since);
        } else {
            ongoing.sort_by_key(|finding| (Reverse(finding.severity), finding.topic.clone(), finding.since));
            over.sort_by_key(|finding| finding.since);
            ongoing.extend(over);
        }
        self.findings = ongoing;
    }

    /// Whether a finding bears on the verdict.
    pub(super) fn counts(&self, finding: &Finding) -> bool {
        finding.severity > Severity::Info && (self.is_past || finding.ended.is_none())
    }

    pub(super) fn sources(&self, status: SourceStatus) -> impl Iterator<Item = &Coverage> {
        self.coverage.iter().filter(move |source| source.status == status)
    }

    pub(super) fn failed_sources(&self) -> impl Iterator<Item = &Coverage> {
        self.coverage.iter().filter(|source| source.status.is_failure())
    }

    /// A service that is down fails several sources in the same words, which are given once.
    pub(super) fn failures(&self) -> Vec<String> {
        let mut causes: Vec<(&str, Vec<&str>)> = Vec::new();
        let failed = self.failed_sources().filter(|source| source.status != SourceStatus::Forbidden);
        for Coverage { source, detail, .. } in failed {
            match causes.iter_mut().find(|(cause, _)| cause == detail) {
                Some((_, sources)) => sources.push(source),
                None => causes.push((detail, vec![source])),
            }
        }
        causes.into_iter().map(|(cause, sources)| format!("{}: {cause}", text::list(sources))).collect()
    }

    /// The verdict and which findings there are, on every page, without their figures, times or order.
    pub(super) fn fingerprint(&self) -> (Verdict, BTreeSet<String>) {
        let identity = |one: &Finding| format!("{:?}", (&one.topic, &one.host, one.severity, one.ended.is_some()));
        (self.verdict(), self.findings.iter().map(identity).collect())
    }

    pub(super) fn verdict(&self) -> Verdict {
        let saw_all = self.sources(SourceStatus::Checked).next().is_some() && self.failed_sources().next().is_none();
        match self.findings.iter().filter(|finding| self.counts(finding)).map(|finding| finding.severity).max() {
            Some(Severity::Critical) => Verdict::Critical,
            Some(_) => Verdict::Warning,
            None if saw_all => Verdict::Ok,
            None => Verdict::Unknown,
        }
    }
}

pub(super) struct KnownHosts {
    host_names: HostNames,
    /// Those that a source reads, as against those that only a label names.
    machines: BTreeSet<String>,
    names: BTreeSet<String>,
}

/// Rewrites every mention of a host to its one name.
pub(super) fn name_hosts_alike(surveys: &mut [Survey]) -> KnownHosts {
    recognise(surveys);
    let lone = surveys.iter().filter_map(|survey| Some(Host { name: survey.only_host.clone()?, aliases: Vec::new() }));
    let hosts: Vec<Host> = surveys.iter().flat_map(|survey| survey.hosts.iter().cloned()).chain(lone).collect();
    let host_names = HostNames::new(&hosts);
    let machines: BTreeSet<String> = hosts.iter().map(|host| host_names.name_of(&host.name)).collect();
    let mut names = machines.clone();
    for survey in surveys {
        let of_findings = survey.findings.iter_mut().filter_map(|finding| finding.host.as_mut());
        let of_consumers = survey.consumers.iter_mut().map(|consumer| &mut consumer.host);
        let of_vitals = survey.vitals.iter_mut().map(|vitals| &mut vitals.host);
        for host in of_findings.chain(of_consumers).chain(of_vitals).chain(&mut survey.only_host) {
            *host = host_names.name_of(host);
            names.insert(host.clone());
        }
    }
    KnownHosts { host_names, machines, names }
}

impl KnownHosts {
    fn find(&self, typed: &str, local_name: &str) -> Result<String> {
        let known = |spelling: &str| {
            let name = self.host_names.name_of(spelling);
            self.names.iter().find(|known| known.eq_ignore_ascii_case(&name)).cloned()
        };
        let local =
            ["localhost", "local"].contains(&typed.to_lowercase().as_str()).then(|| known(local_name)).flatten();
        local.or_else(|| known(typed)).ok_or_else(|| {
            let all = || self.names.iter().map(String::as_str);
            let mut near = text::near_misses(typed, all());
            near.extend(all().filter(|name| text::fold(name).contains(&text::fold(typed))));
            let near: BTreeSet<&str> =
                if near.is_empty() { all().take(10).collect() } else { near.into_iter().take(10).collect() };
            let hint = match self.names.len() {
                0 => "No source lists any host".to_owned(),
                count => format!("Of {}, try: {}", text::count(count, "known host"), Vec::from_iter(near).join(", ")),
            };
            Error::caller(format!(
                "`host` \"{}\" names no one host. {hint}. Leave it out to check everything.",
                text::truncate(typed, 80)
            ))
        })
    }
}
