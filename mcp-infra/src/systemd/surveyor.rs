//! What systemd and the journal tell `diagnose` and `doctor`.

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use mcp_common::{Check, Error, Result, Setup, call, text};

use super::findings::{Trouble, findings, troubles};
use super::kills::kills;
use super::{journal, units};
use crate::machine::{self, HostSettings};
use crate::survey::{Host, Scope, Survey, Surveyor};

const SYSTEMD: &str = "systemd";
const JOURNAL: &str = "journal";
const SWITCHED_OFF: &str = "switched off in [host]";
const NOT_RUNNING: &str = "it does not run this machine";
const MOST_INCIDENTS: usize = 20_000;
/// Each costs one run of journalctl.
const MOST_UNITS_EXPLAINED: usize = 10;
const LAST_LINES: usize = 300;

#[derive(Clone)]
pub(crate) struct Systemd {
    is_enabled: bool,
    config_file: String,
}

impl Systemd {
    pub(crate) fn new(settings: HostSettings, setup: &Setup) -> Self {
        Self { is_enabled: settings.enabled && settings.systemd, config_file: setup.config_file() }
    }

    pub(crate) fn require_enabled(&self) -> Result<()> {
        self.is_enabled.then_some(()).ok_or_else(|| {
            Error::operator(format!(
                "Reading the journal is switched off. Set `enabled` and `systemd` to true in the [host] section of {}.",
                self.config_file
            ))
        })
    }

    async fn look(&self, scope: &Scope) -> Survey {
        let host = machine::name();
        let mut survey = Survey { only_host: Some(host.clone()), ..Survey::default() };
        if !self.is_enabled {
            survey.absent(SYSTEMD, SWITCHED_OFF);
            return survey;
        }
        let units = match scope.ask(SYSTEMD, units::troubled()).await {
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

        let incidents = scope.ask(JOURNAL, incidents(scope, &mut survey)).await;
        let mut troubles = troubles(units, incidents.as_deref().unwrap_or_default(), scope);
        match &incidents {
            Ok(_) => {
                join_all(troubles.iter_mut().take(MOST_UNITS_EXPLAINED).map(|unit| explain(unit, scope))).await;
            }
            Err(error) => survey.failed(JOURNAL, error),
        }
        survey.findings = findings(&troubles, kills(&incidents.unwrap_or_default()), scope, &host);
        survey
    }
}

impl Surveyor for Systemd {
    fn survey<'a>(&'a self, scope: &'a Scope) -> BoxFuture<'a, Survey> {
        self.look(scope).boxed()
    }
}

/// Also says how much of the window the journal covers.
async fn incidents(scope: &Scope, survey: &mut Survey) -> Result<Vec<journal::Record>> {
    let excerpt = journal::incidents(scope.window, MOST_INCIDENTS).await?;
    if scope.wants_history && !journal::reaches_back_to(scope.window.start).await? {
        if !journal::reaches_back_to(scope.window.end).await? {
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

/// A failure is a finding even if its log cannot be had.
async fn explain(trouble: &mut Trouble, scope: &Scope) {
    let log = journal::of_unit(&trouble.name, trouble.lead_up(scope.now), LAST_LINES);
    trouble.log = scope.ask(JOURNAL, log).await.unwrap_or_default().records;
}

pub(crate) async fn check(systemd: Systemd) -> Result<Check> {
    if !systemd.is_enabled {
        return Ok(Check::Skipped(SWITCHED_OFF.to_owned()));
    }
    let Some(units) = units::troubled().await? else { return Ok(Check::Skipped(NOT_RUNNING.to_owned())) };
    journal::reaches_back_to(call::now()).await?;
    let failed = units.iter().filter(|unit| unit.has_failed).count();
    Ok(Check::Working(format!("{}, and the journal can be read", text::count(failed, "failed unit"))))
}
