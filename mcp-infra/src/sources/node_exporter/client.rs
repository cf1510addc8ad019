//! Reads hosts from Prometheus, with the same number of queries for one host as for thousands.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use mcp_common::duration::{self, whole_second};
use mcp_common::{Error, Result};

use super::assemble::{Readings, instant};
use super::hardware;
use super::hosts::{self, Machine, Outage};
use super::queries::{self, HOST_METRICS, Hosts};
use crate::model::host::snapshot::Snapshot;
use crate::model::metrics::evaluation::Evaluation;
use crate::model::metrics::series::{QueryResult, Series};
use crate::model::thresholds::Thresholds;
use crate::model::time::Window;
use crate::sources::exporters::client::Exporters;
use crate::sources::prometheus::client::{Fetched, Prometheus};
use crate::sources::prometheus::union::Parts;

/// A host whose series stopped longer ago than [`REMEMBERED_FOR`] may have been retired, so it is only named.
const MISSED_FOR: Duration = Duration::from_hours(31 * 24);
/// How long a host is a finding after its series stop.
const REMEMBERED_FOR: Duration = Duration::from_hours(24);
/// How far back `get_server_health` counts OOM kills.
const RECENT_KILLS: Duration = Duration::from_hours(1);

/// Queries that read the whole fleet are sent this many together, so that a store with several cores uses them.
const FLEET_QUERIES_IN_ONE: usize = 6;
/// Up to this many hosts, any number of queries is light.
const FEW_HOSTS: usize = 20;

pub(crate) struct Found(Arc<Fetched<QueryResult>>);

impl Found {
    pub(crate) fn series(&self) -> &[Series] {
        self.0.data.series()
    }

    pub(crate) fn instances(&self) -> impl Iterator<Item = &str> {
        self.series().iter().map(|series| series.label("instance"))
    }
}

#[derive(Clone)]
pub(crate) struct NodeExporters {
    prometheus: Prometheus,
}

impl NodeExporters {
    pub(crate) fn new(prometheus: &Prometheus) -> Self {
        Self { prometheus: prometheus.clone() }
    }

    pub(crate) fn is_configured(&self) -> bool {
        self.prometheus.is_configured()
    }

    pub(crate) async fn is_present(&self) -> Result<bool> {
        self.prometheus.is_present().await
    }

    pub(crate) async fn snapshot_of(&self, typed: &str, now: Timestamp, thresholds: &Thresholds) -> Result<Snapshot> {
        let machines = self.machines(now).await?;
        let machine = hosts::find(&machines, typed)?;
        machine.check_is_one_machine()?;
        if let Some(Outage { since, .. }) = machine.outage {
            let (host, ago) =
                (machine.described(), Duration::from_secs(now.duration_since(since).as_secs().unsigned_abs()));
            return Err(Error::service(
                "Prometheus",
                format!(
                    "has had no figures from {host} since {since} ({} ago), so its health is unknown and it may be down. Try list_scrape_targets state=down.",
                    duration::describe(ago)
                ),
            ));
        }
        let mut host = self.in_detail(machine, &machines, now, thresholds).await?;
        host.caveats.push(format!(
            "From the exporter at {}, which reports no processes. Rates are between its last two scrapes.",
            machine.instance
        ));
        Ok(host)
    }

    /// `None` unless exactly one host reports under this name.
    pub(crate) async fn snapshot_by_nodename(
        &self,
        nodename: &str,
        now: Timestamp,
        thresholds: &Thresholds,
    ) -> Result<Option<Snapshot>> {
        if !self.is_present().await? {
            return Ok(None);
        }
        let machines = self.machines(now).await?;
        let named = machines.iter().filter(|machine| machine.outage.is_none() && machine.nodenames.contains(nodename));
        let [machine] = named.collect::<Vec<_>>()[..] else { return Ok(None) };
        self.in_detail(machine, &machines, now, thresholds).await.map(Some)
    }

    /// With its hardware, and whatever else its exporters show to be broken.
    async fn in_detail(
        &self,
        machine: &Machine,
        machines: &[Machine],
        now: Timestamp,
        thresholds: &Thresholds,
    ) -> Result<Snapshot> {
        let (only, matcher) = ([machine], machine.matcher(machines));
        let (queries, exporters) = (hardware::queries(&matcher), Exporters::new(&self.prometheus));
        let (hosts, parts, judged) = tokio::join!(
            self.snapshots(&only, now, RECENT_KILLS),
            self.ask_together(&queries, queries.len(), now),
            exporters.of_host(&matcher, now, thresholds),
        );
        let (mut host, parts) = (hosts?.pop().unwrap_or_default(), parts?);
        let mut readings = Readings::default();
        parts.all().for_each(|(name, series)| readings.add(name, series));
        host.hardware = hardware::assemble(&readings);
        match judged {
            Ok(judged) => (host.faults, host.unjudged) = judged,
            Err(error) => host.unjudged.push(format!("its pools, drives, sensors and units ({error})")),
        }
        Ok(host)
    }

    /// A partial answer is a failure: the missing hosts may be the ones in trouble.
    pub(crate) async fn ask(&self, query: String, when: Evaluation) -> Result<Found> {
        let fetched = self.prometheus.query(&query, when).await?;
        fetched.require_complete()?;
        Ok(Found(fetched))
    }

    async fn ask_together(&self, queries: &[(&str, String)], most_in_one: usize, at: Timestamp) -> Result<Parts> {
        let parts = Parts::ask(&self.prometheus, queries, most_in_one, Evaluation::At(at)).await?;
        parts.require_complete().map(|()| parts)
    }

    /// Every host that reports at `at`, or did in the day before.
    pub(crate) async fn machines(&self, at: Timestamp) -> Result<Vec<Machine>> {
        let all = Hosts::all();
        let having = |selector| format!("count by (instance) ({selector})");
        let queries = [
            (
                "name",
                format!("count by (instance, nodename, hostname) ({})", all.either(|hosts| hosts.of("uname_info"))),
            ),
            ("CPU", having(all.either(|hosts| hosts.cpu("idle")))),
            ("memory", having(all.memory_available())),
            ("disk", having(all.either(|hosts| hosts.disks("avail_bytes")))),
        ];
        let (found, known) =
            tokio::try_join!(self.ask_together(&queries, FLEET_QUERIES_IN_ONE, at), self.instances_in_index(at))?;
        let parts = ["CPU", "memory", "disk"].map(|part| (part, instances(&found, part).collect::<BTreeSet<_>>()));
        let mut machines = BTreeMap::new();
        for instance in parts.iter().flat_map(|(_, having)| having.iter().copied()).chain(instances(&found, "name")) {
            machines.entry(instance).or_insert_with(|| {
                let lacks =
                    parts.iter().filter(|(_, having)| !having.contains(instance)).map(|(part, _)| *part).collect();
                Machine { instance: instance.to_owned(), lacks, ..Machine::default() }
            });
        }
        for series in found.named("name") {
            if let Some(machine) = machines.get_mut(series.label("instance")) {
                machine.nodenames.extend(nodename(series));
            }
        }
        let missing: Vec<_> =
            known.data.iter().map(String::as_str).filter(|instance| !machines.contains_key(instance)).collect();
        let mut stopped = self.stopped_among(&missing, at).await?;
        // A host that reports from a new address has not gone.
        stopped.retain(|gone| machines.values().all(|machine| machine.nodenames.is_disjoint(&gone.nodenames)));
        Ok(machines.into_values().chain(stopped).collect())
    }

    /// Cheap, as it reads no samples, but it may list instances from outside the period.
    async fn instances_in_index(&self, at: Timestamp) -> Result<Arc<Fetched<Vec<String>>>> {
        self.prometheus
            .label_values_within("instance", &HOST_METRICS, Some(Window::ending_at(at, REMEMBERED_FOR)))
            .await
    }

    async fn stopped_among(&self, instances: &[&str], at: Timestamp) -> Result<Vec<Machine>> {
        if instances.is_empty() {
            return Ok(Vec::new());
        }
        let queries = Hosts::among(instances.iter().copied()).of_each_exporter().map(|hosts| {
            let name = format!("last_over_time({}[{}s])", hosts.of("uname_info"), REMEMBERED_FOR.as_secs());
            [("seen", hosts.last_seen(REMEMBERED_FOR)), ("name", name)]
        });
        let found = self.ask_together(&queries.concat(), FLEET_QUERIES_IN_ONE, at).await?;
        let machine = |instance: &&str| {
            let is_its = |series: &&Series| series.label("instance") == *instance;
            let last = found.named("seen").filter(is_its).max_by(|a, b| a.last().total_cmp(&b.last()))?;
            Some(Machine {
                instance: (*instance).to_owned(),
                nodenames: found.named("name").find(is_its).and_then(nodename).into_iter().collect(),
                lacks: Vec::new(),
                outage: Some(Outage { since: instant(last.last())?, job: last.label("job").to_owned() }),
            })
        };
        Ok(instances.iter().filter_map(machine).collect())
    }

    /// The names of hosts that reported within [`MISSED_FOR`] and are not among `machines`.
    pub(crate) async fn stopped_long_ago(&self, machines: &[Machine], at: Timestamp) -> Result<Vec<String>> {
        let window = Some(Window::ending_at(at, MISSED_FOR));
        let known = self.prometheus.label_values_within("nodename", &["node_uname_info"], window).await?;
        let present: BTreeSet<_> = machines.iter().flat_map(|machine| &machine.nodenames).collect();
        Ok(known.data.iter().filter(|name| !present.contains(name)).cloned().collect())
    }

    /// The instances that may have a concern at the end of `window`.
    pub(crate) async fn suspects(&self, thresholds: &Thresholds, window: Window) -> Result<BTreeSet<String>> {
        let queries = queries::suspects(thresholds, window.length()).into_iter().map(|query| ("suspect", query));
        let found = self.ask_together(&queries.collect::<Vec<_>>(), FLEET_QUERIES_IN_ONE, window.end).await?;
        Ok(instances(&found, "suspect").map(str::to_owned).collect())
    }

    /// One for each machine, in their order.
    pub(crate) async fn snapshots(
        &self,
        machines: &[&Machine],
        at: Timestamp,
        kill_period: Duration,
    ) -> Result<Vec<Snapshot>> {
        if machines.is_empty() {
            return Ok(Vec::new());
        }
        let hosts = Hosts::among(machines.iter().map(|machine| machine.instance.as_str()));
        let queries = hosts.readings(kill_period);
        let most_in_one = if machines.len() <= FEW_HOSTS { queries.len() } else { FLEET_QUERIES_IN_ONE };
        let found = self.ask_together(&queries, most_in_one, at).await?;
        let mut by_instance = HashMap::<_, Readings>::new();
        for (name, series) in found.all() {
            by_instance.entry(series.label("instance")).or_default().add(name, series);
        }
        let snapshot = |machine: &&Machine| {
            by_instance
                .remove(machine.instance.as_str())
                .unwrap_or_default()
                .snapshot(machine.name(), Window::ending_at(whole_second(at), kill_period))
        };
        Ok(machines.iter().map(snapshot).collect())
    }
}

fn instances<'a>(parts: &'a Parts, name: &'a str) -> impl Iterator<Item = &'a str> {
    parts.named(name).map(|series| series.label("instance"))
}

/// windows_exporter calls it `hostname`.
fn nodename(series: &Series) -> Option<String> {
    series.labels.get("nodename").or(series.labels.get("hostname")).map(str::to_owned)
}
