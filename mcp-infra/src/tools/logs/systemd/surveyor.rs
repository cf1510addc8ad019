//! What systemd and the journal tell `diagnose`.

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join, join_all};
use jiff::SignedDuration;
use mcp_common::{Error, Result};

use super::findings::findings;
use super::trouble::{Failures, Trouble, troubles};
use crate::model::survey::{Host, Scope, Survey, Surveyor};
use crate::model::time::Window;
use crate::sources::machine::stat;
use crate::sources::systemd::client::Systemd;
use crate::sources::systemd::journal;
use crate::sources::systemd::kills::kills;
use crate::sources::systemd::record::Record;
use crate::sources::systemd::runs::{self, STILL_LOOPING};
use crate::sources::systemd::units::{self, Unit};

const SYSTEMD: &str = "systemd";
const JOURNAL: &str = "journal";
pub(crate) const SWITCHED_OFF: &str = "switched off in [host] for this machine";
pub(crate) const NOT_RUNNING: &str = "it does not run this machine";
const MOST_INCIDENTS: usize = 20_000;
/// A unit that failed this long before a period is looked at, in case it was still down in it.
const EARLIER: SignedDuration = SignedDuration::from_hours(31 * 24);
const MOST_EARLIER_FAILURES: usize = 2000;
/// Each costs two or three runs of journalctl.
const MOST_UNITS_EXPLAINED: usize = 10;
const LAST_LINES: usize = 300;

async fn survey_units(systemd: &Systemd, scope: &Scope) -> Survey {
    let host = systemd.host();
    let mut survey = Survey { only_host: Some(host.clone()), ..Survey::default() };
    if !systemd.is_enabled {
        survey.absent(SYSTEMD, SWITCHED_OFF);
        return survey;
    }
    let units = match scope.ask(SYSTEMD, units::troubled(systemd)).await {
        Ok(Some(units)) => {
            if scope.wants_present {
                survey.checked(SYSTEMD, "failed units and timers");
            }
            units
        }
        Ok(None) => {
            survey.absent(SYSTEMD, NOT_RUNNING);
            return survey;
        }
        Err(error) => {
            survey.failed(SYSTEMD, &error);
            Vec::new()
        }
    };
    survey.hosts.push(Host { name: host.clone(), aliases: Vec::new() });

    let (incidents, failures, is_readable) = match scope.ask(JOURNAL, read_journal(systemd, scope, &mut survey)).await {
        Ok((incidents, failures)) => (incidents, failures, true),
        Err(error) => {
            survey.failed(JOURNAL, &error);
            (Vec::new(), Failures::default(), false)
        }
    };
    let units = with_recently_looping(systemd, units, &failures, scope).await;
    let mut troubles = troubles(units, failures, scope);
    let most_explained = if is_readable { MOST_UNITS_EXPLAINED } else { 0 };
    let present = troubles.iter_mut().filter(|trouble| trouble.is_present());
    join_all(present.take(most_explained).map(|trouble| find_beginning(systemd, trouble, scope))).await;
    troubles.retain_mut(|trouble| trouble.narrow_to(scope));
    troubles.sort_by_key(|trouble| trouble.rank(scope.window));
    join_all(troubles.iter_mut().take(most_explained).map(|trouble| explain(systemd, trouble, scope))).await;
    troubles.retain(|trouble| trouble.ended().is_none_or(|ended| ended >= scope.window.start));
    survey.findings = findings(&troubles, kills(&incidents), scope, &host);
    if systemd.ssh.is_some() {
        survey.direct_calls_to(&host);
    }
    survey
}

impl Surveyor for Systemd {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        survey_units(self, scope).boxed()
    }
}

/// The window's incidents, and the failures in and around it.
async fn read_journal(systemd: &Systemd, scope: &Scope, survey: &mut Survey) -> Result<(Vec<Record>, Failures)> {
    let start = scope.window.start;
    let damaged = journal::require_access(systemd).await?;
    let files = stat::files(systemd.ssh.as_ref(), damaged.clone()).await?;
    let may_hold_period = |path: &String| files.get(path).is_none_or(|file| file.modified >= start);
    if let Some(damaged) = damaged.into_iter().find(may_hold_period) {
        let problem = format!("skipped {damaged}, which it cannot read. `journalctl --verify` says why.");
        survey.failed(JOURNAL, &Error::service("journalctl", problem));
    }
    let incidents = incidents(systemd, scope, survey).await?;
    let recent =
        journal::failures(systemd, Window { start: scope.now - STILL_LOOPING, end: scope.now }, MOST_INCIDENTS).await?;
    let mut earlier = Vec::new();
    if scope.wants_history {
        let before = Window { start: start.checked_sub(EARLIER).unwrap_or(start), end: start };
        earlier = journal::failures(systemd, before, MOST_EARLIER_FAILURES).await?.records;
    }
    let failures = Failures::new(&earlier, &incidents, &recent.records);
    Ok((incidents, failures))
}

/// Also says how much of the window the journal covers.
async fn incidents(systemd: &Systemd, scope: &Scope, survey: &mut Survey) -> Result<Vec<Record>> {
    let excerpt = journal::incidents(systemd, scope.window, MOST_INCIDENTS).await?;
    if scope.wants_history && !journal::reaches_back_to(systemd, scope.window.start).await? {
        if !journal::reaches_back_to(systemd, scope.window.end).await? {
            survey.absent(JOURNAL, "it does not reach back to that period");
            return Ok(Vec::new());
        }
        survey
            .notes
            .push("The journal begins within the period, so earlier failures and kills are not known.".to_owned());
    }
    if excerpt.has_older {
        survey.notes.push(format!("Only the journal's newest {MOST_INCIDENTS} failures and kills were read."));
    }
    survey.checked(JOURNAL, "unit failures and OOM kills");
    Ok(excerpt.records)
}

/// Between two crashes a unit reads "active", and is not listed.
async fn with_recently_looping(
    systemd: &Systemd,
    mut units: Vec<Unit>,
    failures: &Failures,
    scope: &Scope,
) -> Vec<Unit> {
    let is_unlisted = |name: &&str| !units.iter().any(|unit| unit.name == *name);
    let names: Vec<&str> = failures.relapsing(scope).filter(is_unlisted).collect();
    // If its state cannot be read, the unit is judged by the journal alone.
    units.extend(scope.ask(SYSTEMD, units::described(systemd, &names)).await.unwrap_or_default());
    units
}

async fn find_beginning(systemd: &Systemd, trouble: &mut Trouble, scope: &Scope) {
    let restarts = trouble.state.as_ref().map_or(0, |unit| unit.restarts);
    let since = runs::failing_since(systemd, &trouble.name, restarts, scope.now);
    trouble.failing_since = scope.ask(JOURNAL, since).await.unwrap_or_default();
}

/// A failure is a finding even if its log and its end cannot be had.
async fn explain(systemd: &Systemd, trouble: &mut Trouble, scope: &Scope) {
    let log = journal::unit_records(systemd, &trouble.name, trouble.lead_up(scope.now), LAST_LINES);
    let recovery = async {
        let Some(last) = trouble.failures.last().filter(|_| !trouble.is_present()) else { return Ok(None) };
        runs::recovery(systemd, &trouble.name, Window { start: last.time, end: scope.now }).await
    };
    let (log, recovery) = join(scope.ask(JOURNAL, log), scope.ask(JOURNAL, recovery)).await;
    (trouble.log, trouble.recovered_at) = (log.unwrap_or_default().records, recovery.unwrap_or_default());
}
