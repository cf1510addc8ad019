//! Reads the clusters that a question is about, and the logs that tell why a run ended.

use std::time::Duration;

use futures_util::future::join_all;
use mcp_common::{Error, Result, call, text};
use tokio::time::{Instant, timeout_at};

use super::inventory::Item;
use super::judge::symptom::Symptom;
use crate::model::logs::last_output::LastOutput;
use crate::model::survey::timed_out;
use crate::sources::kubernetes::client::Cluster;
use crate::sources::kubernetes::finder::{Context, Kubernetes};
use crate::sources::kubernetes::load::{Snapshot, is_forbidden, missing_namespace};
use crate::sources::kubernetes::log::{Run, Span};

/// The worst this many problems get their last words.
const MOST_LOGS: usize = 40;
const LAST_LINES: Span = Span { since: None, last_lines: Some(50) };
/// For one cluster, so that one that hangs holds up no other for long.
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) struct Reading {
    pub cluster: Cluster,
    pub snapshot: Snapshot,
}

impl Reading {
    pub(super) async fn of(cluster: Cluster, namespace: Option<&str>) -> Result<Self> {
        Ok(Self { snapshot: Snapshot::read(&cluster, namespace).await?, cluster })
    }

    /// What was read.
    pub(super) fn extent(&self) -> String {
        let Snapshot { pods, nodes, namespace, .. } = &self.snapshot;
        let nodes = if nodes.is_empty() { String::new() } else { format!(" and {}", text::count(nodes.len(), "node")) };
        let place = namespace.as_ref().map(|name| format!("namespace {name} of ")).unwrap_or_default();
        format!("{}{nodes} in {place}context {}", text::count(pods.len(), "pod"), self.cluster.context)
    }

    /// What the account may not see.
    pub(super) fn beyond_rights(&self) -> Option<String> {
        let kinds = self.snapshot.forbidden.iter().map(|resource| resource.name());
        let unseen: Vec<&str> =
            self.snapshot.is_confined.then_some("other namespaces").into_iter().chain(kinds).collect();
        (!unseen.is_empty()).then(|| format!("this account may not list {}", text::list(unseen)))
    }
}

/// Several contexts may lead to one cluster. Addresses do not tell, since one proxy may serve many clusters.
pub(super) fn drop_repeats(readings: &mut Vec<Reading>) {
    let shows_all_of = |wide: &Snapshot, narrow: &Snapshot| {
        let shared = narrow.pods.first().map(|pod| &pod.metadata.uid).filter(|uid| !uid.is_empty());
        wide.pods.iter().any(|pod| Some(&pod.metadata.uid) == shared)
            && (wide.namespace.is_none() || wide.namespace == narrow.namespace)
            && wide.forbidden.iter().all(|resource| narrow.forbidden.contains(resource))
            && wide.failures.is_empty()
    };
    for index in (0..readings.len()).rev() {
        let mut others = readings.iter().enumerate().filter(|(other, _)| *other != index);
        if let Some((_, wide)) = others.find(|(_, other)| shows_all_of(&other.snapshot, &readings[index].snapshot)) {
            let (repeat, kept) = (&readings[index].cluster.context, &wide.cluster.context);
            call::note(format!("Context {repeat} leads to the same cluster as {kept}, so it is counted once."));
            readings.remove(index);
        }
    }
}

/// The clusters that answered.
pub(crate) struct Readings {
    pub all: Vec<Reading>,
    pub has_several_contexts: bool,
    /// A sentence for each cluster or list that should have been read, and was not.
    pub gaps: Vec<String>,
}

impl Readings {
    /// Fails if no cluster answers, or none has the namespace.
    pub(crate) async fn of(kubernetes: &Kubernetes, context: Option<&str>, namespace: Option<&str>) -> Result<Self> {
        let namespace = namespace.map(checked_namespace).transpose()?;
        let contexts = kubernetes.contexts(context)?;
        let deadline = Instant::now() + PATIENCE.min(call::time_left().mul_f64(0.7));
        let mut pending = Vec::new();
        for context in &contexts {
            let reading = timeout_at(deadline, read(kubernetes, context, namespace.as_deref()));
            let late = timed_out(&context.title, "timed out. Naming a `namespace` asks for less.");
            pending.push(async { reading.await.unwrap_or(Err(late)) });
        }
        let (mut all, mut errors) = (Vec::new(), Vec::new());
        for outcome in join_all(pending).await {
            match outcome {
                Ok(reading) => all.push(reading),
                Err(error) => errors.push(error),
            }
        }
        // A namespace need not be in every cluster, and may be in one that failed.
        errors.sort_by_key(|error| matches!(error, Error::Caller(_)));
        if let (true, Some(error)) = (all.is_empty(), errors.first()) {
            return Err(error.clone());
        }
        drop_repeats(&mut all);
        errors.retain(|error| !matches!(error, Error::Caller(_)));
        let lists = all.iter().flat_map(|reading| &reading.snapshot.failures);
        let gaps = errors.iter().chain(lists).map(Error::to_string).collect();
        Ok(Self { all, has_several_contexts: kubernetes.configured_contexts().len() > 1, gaps })
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        let rights = self.all.iter().filter_map(|reading| {
            Some(format!("Not checked in {}: {}.", reading.cluster.title(), reading.beyond_rights()?))
        });
        self.gaps.iter().cloned().chain(rights).collect()
    }
}

fn checked_namespace(typed: &str) -> Result<String> {
    let name = typed.trim().to_lowercase();
    let is_valid = (1..=63).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    is_valid.then_some(name).ok_or_else(|| {
        let typed = text::truncate(typed, 80);
        Error::caller(format!(
            "\"{typed}\" cannot be a namespace, which has only letters, digits and \"-\". Leave it out for all."
        ))
    })
}

async fn read(kubernetes: &Kubernetes, context: &Context, namespace: Option<&str>) -> Result<Reading> {
    let reading = Reading::of(kubernetes.connect(context).await?, namespace).await?;
    match namespace.filter(|_| !reading.snapshot.has_objects()) {
        Some(name) => missing_namespace(&reading.cluster, name).await?.map_or(Ok(reading), Err),
        None => Ok(reading),
    }
}

/// Adds to each crash what its run said last. `items` are worst first. Gives a note if a log could not be read.
pub(super) async fn add_last_words(items: &mut [Item<'_>], deadline: Instant) -> Option<String> {
    let mut wanted: Vec<(&Cluster, Run, &mut Symptom)> = Vec::new();
    for Item { reading, trouble, .. } in items {
        let symptoms = trouble.iter_mut().flat_map(|trouble| &mut trouble.symptoms);
        wanted.extend(symptoms.filter_map(|symptom| Some((&reading.cluster, symptom.run.clone()?, symptom))));
    }
    let left_out = wanted.len().saturating_sub(MOST_LOGS);
    wanted.truncate(MOST_LOGS);
    let mut readings = Vec::new();
    for (cluster, run, symptom) in wanted {
        readings.push(async move {
            let log = timeout_at(deadline, cluster.log(&run, LAST_LINES)).await;
            let log = log.unwrap_or_else(|_| Err(timed_out(cluster.title(), "sent no log in time.")))?;
            symptom.last_words = LastOutput::among(log.lines.iter().map(|(time, text)| (*time, &**text)));
            Ok::<(), Error>(())
        });
    }
    match join_all(readings).await.into_iter().find_map(Result::err) {
        Some(error) if is_forbidden(&error) => {
            Some("This account may not read pods' logs, so crashes lack their cause.".to_owned())
        }
        Some(error) => Some(format!("The log of a crashed container could not be read: {error}")),
        None => (left_out > 0).then(|| format!("Only the logs of the worst {MOST_LOGS} crashes were read.")),
    }
}
