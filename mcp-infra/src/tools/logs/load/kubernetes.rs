//! Reads the logs of workloads' pods: every container, and the run before a crash.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use futures_util::{StreamExt, stream};
use mcp_common::{Result, call, text};
use tokio::time::{Instant, timeout_at};

use super::{Period, TAIL_LINES, fill, only_the_newest};
use crate::model::logs::digest::{Digest, Line};
use crate::model::survey::timed_out;
use crate::sources::kubernetes::client::Cluster;
use crate::sources::kubernetes::log::{Log, MOST_BYTES, Run, Span};
use crate::sources::kubernetes::wire::pod::Pod;
use crate::tools::kubernetes::inventory::Item;
use crate::tools::logs::answer::Unread;

/// Shared among the runs of one call.
const MOST_LINES: usize = 200_000;
const MOST_RUNS: usize = 200;
const RUNS_AT_ONCE: usize = 4;
/// Beyond this many, replicas are folded together under their container's name.
const MOST_PODS_TOLD_APART: usize = 3;

/// Each with its name in the answer. Pods that are not ready, or have restarted, come first.
fn runs<'a>(items: &[Item<'a>], is_raw: bool) -> Vec<(&'a Cluster, Run, String)> {
    let mut pods: Vec<_> = items.iter().flat_map(|item| item.pods.iter().map(move |pod| (item, *pod))).collect();
    pods.sort_by_key(|(_, pod)| (pod.is_ready(), pod.restarts() == 0, Reverse(pod.metadata.creation_timestamp)));
    let names_pods = pods.len() > 1 && (is_raw || (items.len() == 1 && pods.len() <= MOST_PODS_TOLD_APART));
    let of_pod = |(item, pod): (&Item<'a>, &Pod)| {
        let owner = if names_pods { Some(pod.name()) } else { (items.len() > 1).then_some(item.name) };
        let place = (items.len() > 1).then_some(item.namespace);
        let (prefix, cluster) = (place.into_iter().chain(owner).collect::<Vec<_>>(), &item.reading.cluster);
        runs_of(pod, &prefix).into_iter().map(move |(run, name)| (cluster, run, name))
    };
    pods.into_iter().flat_map(of_pod).collect()
}

fn runs_of(pod: &Pod, prefix: &[&str]) -> Vec<(Run, String)> {
    let mut runs = Vec::new();
    for member in pod.members().filter(|member| member.is_running() || member.last_exit().is_some()) {
        let container = &member.spec.name;
        let run = |is_previous| Run {
            namespace: pod.metadata.namespace.clone(),
            pod: pod.name().to_owned(),
            container: container.clone(),
            is_previous,
        };
        let name = [prefix, &[container.as_str()]].concat().join("/");
        if member.is_running() && member.last_exit().is_some() {
            runs.push((run(true), format!("{name} (previous run)")));
        }
        runs.push((run(false), name));
    }
    runs
}

/// The one source's name, if there is only one.
pub(in crate::tools::logs) fn sole_source(items: &[Item<'_>], is_raw: bool) -> String {
    let names: BTreeSet<String> = runs(items, is_raw).into_iter().map(|(.., name)| name).collect();
    names.first().filter(|_| names.len() == 1).cloned().unwrap_or_default()
}

pub(in crate::tools::logs) async fn workloads(
    items: &[Item<'_>],
    period: Period,
    digest: &mut Digest,
) -> Result<Unread> {
    let (mut runs, mut unread) = (runs(items, digest.wanted.raw), Unread::default());
    if runs.is_empty() && items.len() == 1 {
        call::note("None of its containers has started. inspect_workload says why.".to_owned());
    } else if runs.len() > MOST_RUNS {
        unread.gaps.push(format!(
            "Only {MOST_RUNS} of {} containers' logs were read. Name a workload or a pod for others.",
            runs.len()
        ));
        runs.truncate(MOST_RUNS);
    }
    let (total, share) = (runs.len(), MOST_LINES / runs.len().max(1));
    // The kubelet takes no end of a period.
    let (span, end) = match period {
        Period::Recent(window) => (Span { since: Some(window.start), last_lines: Some(share) }, None),
        Period::Past(window) => (Span { since: Some(window.start), last_lines: None }, Some(window.end)),
        Period::Tail => (Span { since: None, last_lines: Some(TAIL_LINES) }, None),
    };
    let deadline = Instant::now() + call::time_left().mul_f64(0.7);
    let mut readings = Vec::new();
    for (index, (cluster, run, name)) in runs.into_iter().enumerate() {
        readings.push(async move {
            let log = timeout_at(deadline, cluster.log(&run, span)).await;
            (index, name, log.unwrap_or_else(|_| Err(timed_out(cluster.title(), "sent no log in time."))))
        });
    }
    let mut logs = stream::iter(readings).buffer_unordered(RUNS_AT_ONCE);
    let (mut gaps, mut failures) = (BTreeMap::<Gap, Vec<String>>::new(), Vec::new());
    while let Some((index, name, log)) = logs.next().await {
        let log = match log {
            Ok(log) => log,
            Err(error) => {
                gaps.entry(Gap::Failed(error.to_string())).or_default().push(name);
                failures.push(error);
                continue;
            }
        };
        let is_past_end = |time| end.is_some_and(|end| time > end);
        let gap = match &log {
            Log { is_gone: true, .. } => Some(Gap::Gone),
            Log { is_cut: true, lines, .. } if !lines.last().is_some_and(|(time, _)| is_past_end(*time)) => {
                Some(Gap::TooLarge)
            }
            Log { lines, .. } => (matches!(period, Period::Recent(_)) && lines.len() >= share).then_some(Gap::TooLong),
        };
        if let Some(gap) = gap {
            gaps.entry(gap).or_default().push(name.clone());
        }
        fill(digest, move |digest| {
            let is_wanted = |time| span.since.is_none_or(|start| time >= start) && end.is_none_or(|end| time <= end);
            for (time, text) in call::while_wanted(log.lines).filter(|(time, _)| is_wanted(*time)) {
                digest.push(&Line { source: &name, stream: index, time, text: &text, level: None });
            }
        })
        .await?;
    }
    if let Some(error) = failures.first().filter(|_| failures.len() == total) {
        return Err(error.clone());
    }
    unread.gaps.extend(gaps.into_iter().map(|(gap, names)| gap.describe(names, share)));
    Ok(unread)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Failed(String),
    Gone,
    TooLarge,
    TooLong,
}

impl Gap {
    fn describe(self, mut names: Vec<String>, share: usize) -> String {
        names.sort();
        names.dedup();
        let names = text::some_of(names, 5);
        match self {
            Self::Failed(cause) => format!("Could not read {names}: {cause}"),
            Self::Gone => format!("The node no longer has the log of {names}."),
            Self::TooLarge => {
                format!("Only the first {} MB of {names} were read. Use a later `since`.", MOST_BYTES >> 20)
            }
            Self::TooLong => only_the_newest(share, &names),
        }
    }
}
