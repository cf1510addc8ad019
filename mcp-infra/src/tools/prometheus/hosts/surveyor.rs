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
use crate::sources::node_exporter::client::Fleet;
use crate::sources::node_exporter::hosts::{MOST_NAMED, Member, Silence};
use crate::sources::node_exporter::queries::Hosts;

const SOURCE: &str = "node_exporter hosts";
const LONG_GONE: &str = "hosts that stopped reporting over a day ago";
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

impl Surveyor for Fleet {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        Box::pin(async move {
            let mut survey = Survey::default();
            let (state, events) = tokio::join!(
                scope.ask("Prometheus", self.state(scope, &mut survey)),
                scope.ask("Prometheus", self.events(scope))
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
}

impl Fleet {
    /// How the hosts were at the end of the window.
    async fn state(&self, scope: &Scope, survey: &mut Survey) -> Result<()> {
        if !self.is_present().await? {
            survey.absent(SOURCE, "Prometheus is not configured");
            return Ok(());
        }
        let end = if scope.wants_present { scope.now } else { scope.window.end };
        let window = Window { end, ..scope.window };
        let (members, suspects) = tokio::try_join!(self.roster(end), self.suspects(&scope.thresholds, window))?;
        match self.long_gone(&members, end).await {
            Ok(gone) if gone.is_empty() => {}
            Ok(gone) => survey.blind(LONG_GONE, some_of(gone, MOST_NAMED)),
            Err(error) => survey.blind(LONG_GONE, error.to_string()),
        }
        if members.is_empty() {
            survey.absent(SOURCE, "Prometheus has no node_exporter series");
            return Ok(());
        }
        survey.hosts = hosts(&members);
        survey
            .findings
            .extend(members.iter().filter_map(|member| Some(silent(member, member.silence.as_ref()?, scope))));
        name_gaps(&members, survey);
        let is_suspect =
            |member: &&Member| suspects.contains(&member.instance) && member.check_is_one_machine().is_ok();
        let suspects: Vec<_> = members.iter().filter(is_suspect).collect();
        for (member, host) in suspects.iter().zip(self.snapshots(&suspects, end, window.length()).await?) {
            let next = next_call(member, scope, call("get_server_health", &[("host", &member.instance)]));
            let found = concerns(&host, &scope.thresholds).into_iter();
            survey.findings.extend(found.map(|concern| concern.into_finding(&member.instance, next.clone())));
        }
        members.iter().try_for_each(Member::check_is_one_machine)?;
        survey.checked(SOURCE, text::count(members.iter().filter(|member| member.silence.is_none()).count(), "host"));
        Ok(())
    }

    async fn events(&self, scope: &Scope) -> Result<Survey> {
        if !scope.wants_history || !self.is_present().await? {
            return Ok(Survey::default());
        }
        let step = Duration::from_secs((scope.window.length().as_secs() / STEPS).max(60));
        let moves = try_join_all(Gauge::ALL.map(|gauge| self.moves(gauge, scope, step)));
        let (reboots, moves) = tokio::try_join!(self.reboots(scope, step), moves)?;
        let is_capped = moves.iter().any(|moves| moves.is_capped);
        let note = is_capped
            .then(|| format!("For each host figure, only the {MOST_MOVES} series that swung most were followed."));
        let precision = moves.iter().any(|moves| !moves.findings.is_empty()).then(|| {
            format!("When a host figure rose or fell is approximate: it was read every {}.", duration::describe(step))
        });
        let findings = reboots.into_iter().chain(moves.into_iter().flat_map(|moves| moves.findings)).collect();
        Ok(Survey { findings, notes: note.into_iter().chain(precision).collect(), ..Survey::default() })
    }

    async fn reboots(&self, scope: &Scope, step: Duration) -> Result<Vec<Finding>> {
        let Window { start, end } = scope.window;
        let boots = Hosts::all().either(|hosts| hosts.of("boot_time_seconds"));
        let query = format!("max by (instance) (({boots}) >= {} <= {})", start.as_second(), end.as_second());
        let end = end.checked_add(BOOT_ALLOWANCE.max(step)).unwrap_or(end);
        let found = self.ask(query, Evaluation::Over(Range { window: Window { start, end }, step })).await?;
        Ok(found.series().iter().flat_map(|series| history::reboots(series, scope.window)).collect())
    }

    async fn moves(&self, gauge: Gauge, scope: &Scope, step: Duration) -> Result<Moves> {
        let start = scope.window.start.checked_sub(step * 15).unwrap_or(scope.window.start);
        let window = Window { start, ..scope.window };
        let steps = format!("({})[{}s:{}s]", gauge.query(&Hosts::all()), window.length().as_secs(), step.as_secs());
        // The deviation of a series that is flat but for the smallest move that counts.
        let share = history::LEAST_STEPS as f64 / (window.length().div_duration_f64(step) + 1.0);
        let least_deviation = gauge.least_move() * (share * (1.0 - share)).sqrt() * 0.9;
        let query = format!("topk({MOST_MOVES}, stddev_over_time({steps}) >= {least_deviation})");
        let swung = self.ask(query, Evaluation::At(window.end)).await?;
        if swung.series().is_empty() {
            return Ok(Moves::default());
        }
        let query = gauge.query(&Hosts::among(swung.instances().collect::<BTreeSet<_>>()));
        let found = self.ask(query, Evaluation::Over(Range { window, step })).await?;
        let findings = found.series().iter().filter_map(|series| gauge.finding(series, scope));
        Ok(Moves { findings: findings.collect(), is_capped: swung.series().len() >= MOST_MOVES })
    }
}

/// Machines that share a nodename go by their instances, so that their findings are not joined.
fn hosts(members: &[Member]) -> Vec<Host> {
    let mut bearers = HashMap::<_, usize>::new();
    for member in members {
        *bearers.entry(member.name()).or_default() += 1;
    }
    let host = |member: &Member| match bearers.get(member.name()) {
        Some(1) => Host { name: member.name().to_owned(), aliases: vec![member.instance.clone()] },
        _ => Host { name: member.instance.clone(), aliases: Vec::new() },
    };
    members.iter().map(host).collect()
}

fn silent(member: &Member, silence: &Silence, scope: &Scope) -> Finding {
    Finding {
        severity: Severity::Warning,
        topic: Topic::TargetDown { job: silence.job.clone(), instance: member.instance.clone() },
        origin: Origin::Measured,
        host: Some(member.instance.clone()),
        subject: "node_exporter".to_owned(),
        evidence: "its series stopped, so the host's health is unknown".to_owned(),
        since: Some(silence.since),
        ended: None,
        next: next_call(member, scope, call("list_scrape_targets", &[("state", "down")])),
    }
}

fn next_call(member: &Member, scope: &Scope, about_present: String) -> String {
    if scope.wants_present { about_present } else { history::look_back(&member.instance, scope.window) }
}

fn name_gaps(members: &[Member], survey: &mut Survey) {
    for (part, source) in [("CPU", "some hosts' CPU"), ("memory", "some hosts' memory"), ("disk", "some hosts' disks")]
    {
        let lacking =
            some_of(members.iter().filter(|member| member.lacks.contains(&part)).map(Member::name), MOST_NAMED);
        if !lacking.is_empty() {
            survey.blind(source, format!("there are no such series for {lacking}"));
        }
    }
}
