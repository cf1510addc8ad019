//! What keeps its own log, and which of those a call means.

use futures_util::future::try_join_all;
use mcp_common::{Error, Result, call, text};

use super::LogTools;
use super::answer::Unread;
use super::load::{self, Period};
use super::tools::GetLogs;
use crate::model::logs::digest::Digest;
use crate::model::time::Window;
use crate::sources::docker::container::{Container, find_each, of_project};
use crate::sources::engines::Inventory;
use crate::sources::kubernetes::load::is_forbidden;
use crate::sources::systemd::client::Systemd;
use crate::tools::kubernetes::find::find;
use crate::tools::kubernetes::inventory::{self, Item};
use crate::tools::kubernetes::load::Readings;

enum Writer<'a> {
    Containers(Inventory, Vec<Container>),
    Unit(Systemd, &'a str),
    Workloads(Vec<Item<'a>>),
}

#[derive(Default)]
pub(super) struct Writers<'a> {
    /// Each with the words for it in a summary.
    all: Vec<(Writer<'a>, String)>,
    /// A sentence for each engine or cluster that could not say what it runs.
    gaps: Vec<String>,
}

impl Writers<'_> {
    pub(super) fn name(&self) -> String {
        text::list(self.all.iter().map(|(_, name)| name))
    }

    pub(super) async fn read(&self, period: Period, digest: &mut Digest) -> Result<Unread> {
        let mut gaps = self.gaps.clone();
        for (writer, _) in &self.all {
            let unread = match writer {
                Writer::Containers(inventory, all) => load::containers(inventory, all, period, digest).await,
                Writer::Unit(systemd, name) => load::unit(systemd, name, period, digest).await,
                Writer::Workloads(items) => load::kubernetes::workloads(items, period, digest).await,
            };
            match unread {
                Ok(unread) => gaps.extend(unread.gaps),
                Err(error) if self.all.len() > 1 => gaps.push(error.to_string()),
                Err(error) => return Err(error),
            }
        }
        Ok(Unread { gaps })
    }

    pub(super) fn sole_source(&self, is_raw: bool) -> String {
        match &self.all[..] {
            [(Writer::Containers(_, containers), _)] if containers.len() == 1 => containers[0].name().to_owned(),
            [(Writer::Unit(_, name), _)] => (*name).to_owned(),
            [(Writer::Workloads(items), _)] => load::kubernetes::sole_source(items, is_raw),
            _ => String::new(),
        }
    }
}

impl LogTools {
    /// `None` if the call is not about a cluster.
    pub(super) async fn clusters(&self, arguments: &GetLogs) -> Option<Result<Readings>> {
        let is_included = arguments.names_nothing() && arguments.host.is_none() && self.kubernetes.is_on();
        if !arguments.names_kubernetes() && !is_included {
            return None;
        }
        match Readings::of(&self.kubernetes, arguments.context.as_deref(), arguments.namespace.as_deref()).await {
            // Every pod has an account, and most were never meant to read the cluster.
            Err(error) if is_included && is_forbidden(&error) && !self.kubernetes.is_chosen() => None,
            readings => Some(readings),
        }
    }

    pub(super) async fn writers<'a>(
        &self,
        arguments: &'a GetLogs,
        clusters: Option<&'a Result<Readings>>,
        window: Window,
    ) -> Result<Writers<'a>> {
        let one = |writer| Writers { all: vec![writer], gaps: Vec::new() };
        if let Some(unit) = arguments.unit.as_deref().map(str::trim) {
            let systemd = self.systemd_of(arguments)?;
            systemd.require_enabled()?;
            let place = systemd.ssh.as_ref().map(|ssh| format!(" on {}", ssh.name())).unwrap_or_default();
            return Ok(one((Writer::Unit(systemd, unit), format!("unit {unit}{place}"))));
        }
        let Some(clusters) = clusters else {
            let inventory = self.engines.inventory(arguments.host.as_deref()).await?;
            return Ok(one(containers(inventory, arguments, window).await?));
        };
        let pods = clusters.as_ref().map_err(Error::clone).and_then(|readings| workloads(readings, arguments));
        if arguments.names_kubernetes() {
            return pods;
        }
        let inventory = self.engines.inventory_of_any().await;
        if inventory.engines.is_empty() {
            return pods.map(|pods| Writers { gaps: [pods.gaps, inventory.gaps()].concat(), ..pods });
        }
        let mut both = pods.unwrap_or_else(|error| Writers { gaps: vec![error.to_string()], ..Writers::default() });
        both.all.insert(0, containers(inventory, arguments, window).await?);
        Ok(both)
    }

    pub(super) fn systemd_of(&self, arguments: &GetLogs) -> Result<Systemd> {
        let ssh = self.estate.ssh_to(arguments.host.as_deref(), "journal")?;
        Ok(ssh.map_or_else(|| self.systemd.clone(), |ssh| Systemd::over(ssh.clone())))
    }
}

async fn containers(inventory: Inventory, arguments: &GetLogs, window: Window) -> Result<(Writer<'_>, String)> {
    let (name, containers) = if let Some(names) = &arguments.container {
        let containers = find_each(&inventory.containers, names).map_err(|error| inventory.with_gaps(error))?;
        inventory.gaps().into_iter().for_each(call::note);
        let noun = if containers.len() == 1 { "container" } else { "containers" };
        (format!("{noun} {}", text::list(containers.iter().map(Container::label))), containers)
    } else {
        let (kind, containers) = if let Some(project) = &arguments.project {
            let containers = of_project(&inventory.containers, project).map_err(|error| inventory.with_gaps(error))?;
            (format!("project {project}"), containers)
        } else {
            let active: Vec<_> = inventory.by_engine().map(|(engine, own)| engine.active_in(own, window)).collect();
            ("everything that ran".to_owned(), try_join_all(active).await?.concat())
        };
        let which = match containers.as_slice() {
            [only] => format!("container {}", only.label()),
            all => text::count(all.len(), "container"),
        };
        (format!("{kind} ({which})"), containers)
    };
    // A container that is named and found is whole, whatever other engines hold.
    let failures = if arguments.container.is_some() { Vec::new() } else { inventory.failures };
    let inventory = Inventory { failures, ..inventory };
    Ok((Writer::Containers(inventory, containers), name))
}

fn workloads<'a>(readings: &'a Readings, arguments: &GetLogs) -> Result<Writers<'a>> {
    let mut items: Vec<Item<'a>> = readings.all.iter().flat_map(inventory::items).collect();
    let Some(typed) = &arguments.workload else {
        items.retain(Item::is_workload);
        let pods = text::count(items.iter().map(|item| item.pods.len()).sum(), "pod");
        let place = arguments.namespace.as_ref().map_or("Kubernetes".to_owned(), |name| format!("namespace {name}"));
        let confined = readings.all.iter().filter(|reading| reading.snapshot.is_confined);
        let unseen = confined.map(|reading| format!("In {}, only one namespace may be read.", reading.cluster.title()));
        let gaps = readings.gaps.iter().cloned().chain(unseen).collect();
        return Ok(Writers { all: vec![(Writer::Workloads(items), format!("{place} ({pods})"))], gaps });
    };
    let item = find(items, typed, readings)?;
    if !item.is_workload() {
        let subject = text::capitalised(&item.subject());
        return Err(Error::caller(format!("{subject} has no log. Name a workload or a pod.")));
    }
    readings.gaps.iter().cloned().for_each(call::note);
    let name = format!("{} ({})", item.subject(), text::count(item.pods.len(), "pod"));
    Ok(Writers { all: vec![(Writer::Workloads(vec![item]), name)], gaps: Vec::new() })
}
