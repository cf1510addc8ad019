//! The verdict in a few sentences.

use std::cmp::Reverse;

use mcp_common::text::{self, capitalised, some_of};

use super::diagnosis::{Diagnosis, Verdict};
use crate::model::survey::{Coverage, Finding, Scope, Severity, SourceStatus};

/// The worst problems come with their causes.
const EXPLAINED: usize = 3;
/// Beyond those, this many are named.
const ALSO_NAMED: usize = 5;
const MOST_SOURCES_NAMED: usize = 20;

pub(super) fn summary(diagnosis: &Diagnosis, scope: &Scope) -> String {
    let place = diagnosis.host.as_ref().map(|host| format!(" on {host}")).unwrap_or_default();
    let when =
        if diagnosis.is_past { format!(" from {} to {}", scope.window.start, scope.window.end) } else { String::new() };
    let mut problems: Vec<&Finding> = diagnosis.findings.iter().filter(|finding| diagnosis.counts(finding)).collect();
    problems.sort_by_key(|finding| Reverse(finding.severity));
    let (checked, failed) =
        (source_names(diagnosis.sources(SourceStatus::Checked)), source_names(diagnosis.failed_sources()));

    let mut sentences = vec![match diagnosis.verdict() {
        Verdict::Ok => format!("OK: no problem found{place}{when}. Checked: {checked}."),
        Verdict::Unknown if failed.is_empty() => {
            format!(
                "Unknown: no source can tell what {} wrong{place}{when}. `not_checked` says why.",
                if diagnosis.is_past { "was" } else { "is" }
            )
        }
        Verdict::Unknown => format!("Unknown, not an all-clear{place}{when}: could not read {failed}."),
        Verdict::Warning => format!("Warning: {}{place}{when}.", text::count(problems.len(), "problem")),
        Verdict::Critical => {
            let critical = problems.iter().filter(|finding| finding.severity == Severity::Critical).count();
            let share = if critical < problems.len() { format!(", {critical} critical") } else { String::new() };
            format!("Critical: {}{place}{when}{share}.", text::count(problems.len(), "problem"))
        }
    }];
    if !problems.is_empty() {
        let (explained, rest) = problems.split_at(problems.len().min(EXPLAINED));
        sentences.extend(explained.iter().map(|finding| {
            let evidence = text::truncate(finding.evidence.trim_end_matches('.'), 240);
            format!("{}: {evidence}.", capitalised(&name(finding, diagnosis)))
        }));
        if !rest.is_empty() {
            let names = rest.iter().map(|finding| name(finding, diagnosis));
            sentences.push(format!("Also: {}.", some_of(names, ALSO_NAMED)));
        }
        if !failed.is_empty() {
            sentences.push(format!("There may be more: could not read {failed}."));
        }
    } else if !failed.is_empty() && !checked.is_empty() {
        sentences.push(format!("No problem found in the rest: {checked}."));
    }
    sentences.extend(diagnosis.sources(SourceStatus::IgnoredSetting).next().map(|ignored| ignored.detail.clone()));
    if let (Verdict::Ok, Some(jobs)) = (diagnosis.verdict(), diagnosis.sources(SourceStatus::OnlyUp).next()) {
        sentences.push(format!("For {}, only being up was checked.", text::truncate(&jobs.detail, 160)));
    }
    let inconclusive = source_names(diagnosis.sources(SourceStatus::Inconclusive));
    if problems.is_empty() && !inconclusive.is_empty() && !(checked.is_empty() && failed.is_empty()) {
        sentences.push(format!("This says nothing of {inconclusive}; see `not_checked`."));
    }
    let others = diagnosis.findings.len() - problems.len();
    if others > 0 {
        let kind = if diagnosis.is_past { "other event" } else { "past or minor event" };
        let mut events: Vec<&Finding> =
            diagnosis.findings.iter().filter(|finding| !diagnosis.counts(finding)).collect();
        events.sort_by_key(|finding| Reverse(finding.severity));
        // Beside an all-clear, they are what the caller came for.
        let names = some_of(events.iter().map(|finding| name(finding, diagnosis)), ALSO_NAMED);
        let names = if problems.is_empty() { format!(": {names}") } else { String::new() };
        sentences.push(format!("`findings` also lists {}{names}.", text::count(others, kind)));
    }
    sentences.join(" ")
}

fn source_names<'a>(sources: impl Iterator<Item = &'a Coverage>) -> String {
    let mut names: Vec<&str> = Vec::new();
    for source in sources {
        if !names.contains(&source.source.as_str()) {
            names.push(&source.source);
        }
    }
    some_of(names, MOST_SOURCES_NAMED)
}

fn name(finding: &Finding, diagnosis: &Diagnosis) -> String {
    match &finding.host {
        Some(host) if diagnosis.host.is_none() && !finding.subject.contains(host) => {
            format!("{} on {host}", finding.subject)
        }
        _ => finding.subject.clone(),
    }
}
