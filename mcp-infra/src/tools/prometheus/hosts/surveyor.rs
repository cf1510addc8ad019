//! What `diagnose` learns from every node_exporter host.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use futures_util::future::{BoxFuture, try_join_all};
use mcp_common::text::{self, some_of};
use mcp_common::{Result, duration};

use super::history::{self, Gauge};
use crate::model::host::concerns::concerns;
use crate::model::metrics::evaluation::{Evaluation, Range};
use crate::model::survey::{Finding, Host, Origin, Scope, Severity, Survey, Surveyor, Topic, call};
use crate::model::time::Window;
use crate::model::vitals::Vitals;
use crate::sources::node_exporter::client::NodeExporters;
use crate::sources::node_exporter::hosts::{MOST_NAMED, Machine, Outage};
use crate::sources::node_exporter::queries::Hosts;

const SOURCE: &str = "node_exporter hosts";
const STOPPED_LONG_AGO: &str = "hosts that stopped reporting over a day ago";
/// For each gauge, the series that swung most are looked at closely.
const MOST_MOVES: usize = 30;
const STEPS: u64 = 60;
/// Time for a host that booted at the end of a period to be scraped.
const BOOT_ALLOWANCE: Duration = Duration::from_mins(10);

#[derive(Default)]
struct Moves {
    findings: Vec<Finding>,
    is_capped: bool,
}

impl Surveyor for NodeExporters {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async move {
            let mut survey = Survey::default();
            let (state, events) = tokio::join!(
                scope.ask("Prometheus", state(self, scope, &mut survey)),
                scope.ask("Prometheus", events(self, scope))
            );
            let events = events.map(|events| {
                survey.findings.extend(events.findings);
                survey.notes.extend(events.notes);
            });
            if let Err(error) = state.and(events) {
                survey.failed(SOURCE, &error);
            }
            survey
        })
    }

    fn vitals<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async move {
            let mut survey = Survey::default();
            match scope.ask("Prometheus", vitals(self, scope)).await {
                Ok(vitals) => survey.vitals = vitals,
                Err(error) => survey.failed(SOURCE, &error),
            }
            survey
        })
    }
}

async fn vitals(exporters: &NodeExporters, scope: &Scope) -> Result<Vec<Vitals>> {
    if !exporters.is_present().await? {
        return Ok(Vec::new());
    }
    let machines = exporters.machines(scope.now).await?;
    let is_readable = |machine: &&Machine| machine.outage.is_none() && machine.check_is_one_machine().is_ok();
    let readable: Vec<_> = machines.iter().filter(is_readable).collect();
    let hosts = exporters.snapshots(&readable, scope.now, scope.window.length()).await?;
    Ok(readable.iter().zip(hosts).map(|(machine, host)| host.vitals(&machine.instance)).collect())
}

/// How the hosts were at the end of the window.
async fn state(exporters: &NodeExporters, scope: &Scope, survey: &mut Survey) -> Result<()> {
    if !exporters.is_present().await? {
        survey.absent(SOURCE, "Prometheus is not configured");
        return Ok(());
    }
    let end = if scope.wants_present { scope.now } else { scope.window.end };
    let window = Window { end, ..scope.window };
    let (machines, suspects) =
        tokio::try_join!(exporters.machines(end), exporters.suspects(&scope.thresholds, window))?;
    match exporters.stopped_long_ago(&machines, end).await {
        Ok(gone) if gone.is_empty() => {}
        Ok(gone) => survey.inconclusive(STOPPED_LONG_AGO, some_of(gone, MOST_NAMED)),
        Err(error) => survey.inconclusive(STOPPED_LONG_AGO, error.to_string()),
    }
    if machines.is_empty() {
        survey.absent(SOURCE, "Prometheus has no node_exporter series");
        return Ok(());
    }
    survey.hosts = hosts(&machines);
    survey
        .findings
        .extend(machines.iter().filter_map(|machine| Some(stopped(machine, machine.outage.as_ref()?, scope))));
    name_gaps(&machines, survey);
    let is_suspect =
        |machine: &&Machine| suspects.contains(&machine.instance) && machine.check_is_one_machine().is_ok();
    let suspects: Vec<_> = machines.iter().filter(is_suspect).collect();
    for (machine, host) in suspects.iter().zip(exporters.snapshots(&suspects, end, window.length()).await?) {
        let next = next_call(machine, scope, call("get_server_health", &[("host", &machine.instance)]));
        let found = concerns(&host, &scope.thresholds).into_iter();
        survey.findings.extend(found.map(|concern| concern.into_finding(&machine.instance, next.clone())));
    }
    machines.iter().try_for_each(Machine::check_is_one_machine)?;
    survey.checked(SOURCE, text::count(machines.iter().filter(|machine| machine.outage.is_none()).count(), "host"));
    Ok(())
}

async fn events(exporters: &NodeExporters, scope: &Scope) -> Result<Survey> {
    if !scope.wants_history || !exporters.is_present().await? {
        return Ok(Survey::default());
    }
    let step = Duration::from_secs((scope.window.length().as_secs() / STEPS).max(60));
    let moves = try_join_all(Gauge::ALL.map(|gauge| moves(exporters, gauge, scope, step)));
    let (reboots, moves) = tokio::try_join!(reboots(exporters, scope, step), moves)?;
    let is_capped = moves.iter().any(|moves| moves.is_capped);
    let note =
        is_capped.then(|| format!("For each host figure, only the {MOST_MOVES} series that swung most were followed."));
    let precision = moves.iter().any(|moves| !moves.findings.is_empty()).then(|| {
        format!("When a host figure rose or fell is approximate: it was read every {}.", duration::describe(step))
    });
    let findings = reboots.into_iter().chain(moves.into_iter().flat_map(|moves| moves.findings)).collect();
    Ok(Survey { findings, notes: note.into_iter().chain(precision).collect(), ..Survey::default() })
}

async fn reboots(exporters: &NodeExporters, scope: &Scope, step: Duration) -> Result<Vec<Finding>> {
    let Window { start, end } = scope.window;
    let boots = Hosts::all().either(|hosts| hosts.of("boot_time_seconds"));
    let query = format!("max by (instance) (({boots}) >= {} <= {})", start.as_second(), end.as_second());
    let end = end.checked_add(BOOT_ALLOWANCE.max(step)).unwrap_or(end);
    let found = exporters.ask(query, Evaluation::Over(Range { window: Window { start, end }, step })).await?;
    Ok(found.series().iter().flat_map(|series| history::reboots(series, scope.window)).collect())
}

async fn moves(exporters: &NodeExporters, gauge: Gauge, scope: &Scope, step: Duration) -> Result<Moves> {
    let start = scope.window.start.checked_sub(step * 15).unwrap_or(scope.window.start);
    let window = Window { start, ..scope.window };
    let steps = format!("({})[{}s:{}s]", gauge.query(&Hosts::all()), window.length().as_secs(), step.as_secs());
    // The deviation of a series that is flat but for the smallest move that counts.
    let share = history::LEAST_STEPS as f64 / (window.length().div_duration_f64(step) + 1.0);
    let least_deviation = gauge.least_move() * (share * (1.0 - share)).sqrt() * 0.9;
    let query = format!("topk({MOST_MOVES}, stddev_over_time({steps}) >= {least_deviation})");
    let swung = exporters.ask(query, Evaluation::At(window.end)).await?;
    if swung.series().is_empty() {
        return Ok(Moves::default());
    }
    let query = gauge.query(&Hosts::among(swung.instances().collect::<BTreeSet<_>>()));
    let found = exporters.ask(query, Evaluation::Over(Range { window, step })).await?;
    let findings = found.series().iter().filter_map(|series| gauge.finding(series, scope));
    Ok(Moves { findings: findings.collect(), is_capped: swung.series().len() >= MOST_MOVES })
}

/// Machines that share a nodename go by their instances, so that their findings are not joined.
fn hosts(machines: &[Machine]) -> Vec<Host> {
    let mut name_counts = HashMap::<_, usize>::new();
    for machine in machines {
        *name_counts.entry(machine.name()).or_default() += 1;
    }
    let host = |machine: &Machine| match name_counts.get(machine.name()) {
        Some(1) => Host { name: machine.name().to_owned(), aliases: vec![machine.instance.clone()] },
        _ => Host { name: machine.instance.clone(), aliases: Vec::new() },
    };
    machines.iter().map(host).collect()
}

fn stopped(machine: &Machine, outage: &Outage, scope: &Scope) -> Finding {
    Finding {
        severity: Severity::Warning,
        topic: Topic::TargetDown { job: outage.job.clone(), instance: machine.instance.clone() },
        origin: Origin::Measured,
        host: Some(machine.instance.clone()),
        subject: "node_exporter".to_owned(),
        evidence: "its series stopped, so the host's health is unknown".to_owned(),
        since: Some(outage.since),
        ended: None,
        next: next_call(machine, scope, call("list_scrape_targets", &[("state", "down")])),
    }
}

fn next_call(machine: &Machine, scope: &Scope, about_present: String) -> String {
    if scope.wants_present { about_present } else { history::look_back(&machine.instance, scope.window) }
}

fn name_gaps(machines: &[Machine], survey: &mut Survey) {
    for (part, source) in [("CPU", "some hosts' CPU"), ("memory", "some hosts' memory"), ("disk", "some hosts' disks")]
    {
        let lacking =
            some_of(machines.iter().filter(|machine| machine.lacks.contains(&part)).map(Machine::name), MOST_NAMED);
        if !lacking.is_empty() {
            survey.inconclusive(source, format!("there are no such series for {lacking}"));
        }
    }
}
