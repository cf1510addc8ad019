//! Asks every source of alerts at once, and keeps track of which could be read.

use std::collections::HashSet;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join, join4, try_join};
use jiff::Timestamp;
use mcp_common::{Error, Result, text};

use crate::model::alerts::alert::{Alert, BrokenRule, Episode, InactiveRule, SilenceRow};
use crate::model::alerts::merge::merge;
use crate::model::metrics::evaluation::{Evaluation, Range};
use crate::model::metrics::series::NAME_LABEL;
use crate::model::survey::Scope;
use crate::model::time::Window;
use crate::sources::Sources;
use crate::sources::alert_rules::{self, Evaluated};
use crate::sources::alertmanager::client::{Alertmanager, Received};
use crate::sources::grafana::client::Grafana;
use crate::sources::prometheus::client::Prometheus;
use crate::sources::prometheus::periods::{self, Condition, Found, Recorded};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AlertSource {
    Alertmanager,
    Prometheus,
    /// The part that is missing from a partial answer.
    PartOfPrometheus,
    Grafana,
}

impl AlertSource {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Alertmanager => "Alertmanager",
            Self::Prometheus => "Prometheus alerts",
            Self::PartOfPrometheus => "some of Prometheus's alerts",
            Self::Grafana => "Grafana alerts",
        }
    }
}

#[derive(Clone)]
pub(crate) struct Alerts {
    alertmanager: Alertmanager,
    prometheus: Prometheus,
    grafana: Grafana,
}

/// What came of asking a source that did not fail.
pub(super) enum SourceResult<T> {
    /// With a few words on what was read.
    Read(T, String),
    NotConfigured,
    /// With the reason why it cannot tell.
    CannotTell(&'static str),
}

#[derive(Default)]
pub(super) struct History {
    pub episodes: Vec<Episode>,
    /// Why some may be missing.
    pub gap: Option<Error>,
    /// When, within the period, Prometheus has no samples.
    pub missing: Option<String>,
}

#[derive(Default)]
pub(super) struct Present {
    /// Worst first.
    pub alerts: Vec<Alert>,
    pub broken: Vec<BrokenRule>,
    pub inactive_in_prometheus: Vec<InactiveRule>,
    pub inactive_in_grafana: Vec<InactiveRule>,
    /// Some source listed its alerting rules.
    pub has_rules: bool,
    pub silences: Vec<SilenceRow>,
    /// The silences of some Alertmanager could not be read.
    pub lacks_silences: bool,
    pub results: Vec<(AlertSource, Result<SourceResult<()>>)>,
    pub notes: Vec<String>,
    prometheus_rules: Vec<(String, Option<String>)>,
}

impl Present {
    pub(super) fn has_read(&self, source: AlertSource) -> bool {
        self.results.iter().any(|(own, result)| *own == source && matches!(result, Ok(SourceResult::Read(..))))
    }

    fn failure_of(&self, source: AlertSource) -> Option<&Error> {
        self.results.iter().find(|(own, _)| *own == source)?.1.as_ref().err()
    }

    fn take<T: Default>(&mut self, source: AlertSource, result: Result<SourceResult<T>>) -> T {
        let (found, result) = match result {
            Ok(SourceResult::Read(found, what)) => (found, Ok(SourceResult::Read((), what))),
            Ok(SourceResult::NotConfigured) => (T::default(), Ok(SourceResult::NotConfigured)),
            Ok(SourceResult::CannotTell(why)) => (T::default(), Ok(SourceResult::CannotTell(why))),
            Err(error) => (T::default(), Err(error)),
        };
        self.results.push((source, result));
        found
    }
}

/// Within a survey, `source_timeout_seconds` applies.
async fn ask<T>(scope: Option<&Scope>, service: &str, question: BoxFuture<'_, Result<T>>) -> Result<T> {
    match scope {
        Some(scope) => scope.ask(service, question).await,
        None => question.await,
    }
}

impl Alerts {
    pub(crate) fn new(sources: &Sources) -> Self {
        let Sources { alertmanager, prometheus, grafana, .. } = sources;
        Self { alertmanager: alertmanager.clone(), prometheus: prometheus.clone(), grafana: grafana.clone() }
    }

    pub(super) async fn present(&self, now: Timestamp, scope: Option<&Scope>) -> Present {
        let (alertmanager, prometheus, grafana, in_grafana) = join4(
            ask(scope, "Alertmanager", received_by(&self.alertmanager).boxed()),
            ask(scope, "Prometheus", self.evaluated_by_prometheus(now).boxed()),
            ask(scope, "Grafana", self.evaluated_by_grafana(now).boxed()),
            ask(scope, "Grafana", received_by(&Alertmanager::InGrafana(self.grafana.clone())).boxed()),
        )
        .await;
        let mut present = Present::default();
        let alertmanager = present.take(AlertSource::Alertmanager, alertmanager);
        let prometheus = present.take(AlertSource::Prometheus, prometheus);
        present.results.extend(prometheus.gap.map(|gap| (AlertSource::PartOfPrometheus, Err(gap))));
        let grafana = present.take(AlertSource::Grafana, grafana);
        present.lacks_silences = alertmanager.note.is_some()
            || present.failure_of(AlertSource::Alertmanager).is_some()
            || present.has_read(AlertSource::Grafana)
                && !matches!(in_grafana, Ok(SourceResult::Read(Received { note: None, .. }, _)));
        // Grafana's own Alertmanager only adds silences to what its rules have said.
        let in_grafana = match in_grafana {
            Ok(SourceResult::Read(received, _)) => received,
            Err(error) if !grafana.alerts.is_empty() => {
                Received { note: Some(format!("Grafana's alerts may be silenced: {error}")), ..Received::default() }
            }
            _ => Received::default(),
        };
        present.alerts =
            merge(&[prometheus.alerts, grafana.alerts].concat(), &[alertmanager.alerts, in_grafana.alerts].concat());
        present.broken = [prometheus.broken, grafana.broken].concat();
        present.silences = [alertmanager.silences, in_grafana.silences].concat();
        present.notes = alertmanager.note.into_iter().chain(in_grafana.note).collect();
        (present.inactive_in_prometheus, present.inactive_in_grafana) = (prometheus.inactive, grafana.inactive);
        present.has_rules = !prometheus.rules.is_empty() || !grafana.rules.is_empty();
        present.prometheus_rules = prometheus.rules;
        present
    }

    /// The metrics that have had a sample in the last day.
    pub(super) async fn recent_metrics(&self, now: Timestamp) -> Result<HashSet<String>> {
        let last_day = Window::ending_at(now, Duration::from_hours(24));
        let names = self.prometheus.label_values_within(NAME_LABEL, &[], Some(last_day)).await?;
        names.require_complete()?;
        Ok(names.data.iter().cloned().collect())
    }

    async fn evaluated_by_prometheus(&self, now: Timestamp) -> Result<SourceResult<Evaluated>> {
        if !self.prometheus.is_present().await? {
            return Ok(SourceResult::NotConfigured);
        }
        let mut evaluated = alert_rules::of_prometheus(&self.prometheus, now).await?;
        if !evaluated.rules.is_empty() {
            let what = text::count(evaluated.rules.len(), "rule");
            return Ok(SourceResult::Read(evaluated, what));
        }
        // VictoriaMetrics lists no rule whatever is firing, but vmalert may write `ALERTS` to it.
        let last_day =
            Range { window: Window::ending_at(now, Duration::from_hours(24)), step: Duration::from_hours(1) };
        let (current, recent) = join(
            self.prometheus.query("{__name__=~'ALERTS|ALERTS_FOR_STATE'}", Evaluation::At(now)),
            self.prometheus.query("count(count_over_time(ALERTS[1h]))", Evaluation::Over(last_day)),
        )
        .await;
        let current = current?;
        evaluated.alerts = alert_rules::from_series(current.data.series());
        evaluated.gap = evaluated.gap.or(current.require_complete().err());
        let is_empty = evaluated.alerts.is_empty() && evaluated.broken.is_empty() && evaluated.gap.is_none();
        if is_empty && recent?.data.series().is_empty() {
            return Ok(SourceResult::CannotTell(
                "it lists no alerting rules and has no ALERTS series, so alerts could not be seen",
            ));
        }
        Ok(SourceResult::Read(evaluated, "the ALERTS series".to_owned()))
    }

    async fn evaluated_by_grafana(&self, now: Timestamp) -> Result<SourceResult<Evaluated>> {
        if !self.grafana.is_configured() {
            return Ok(SourceResult::NotConfigured);
        }
        let Some(evaluated) = alert_rules::of_grafana(&self.grafana, now).await? else {
            return Ok(SourceResult::CannotTell("it has no unified alerting"));
        };
        if evaluated.rules.is_empty() && evaluated.broken.is_empty() {
            return Ok(SourceResult::CannotTell("it shows no alert rules"));
        }
        let what = text::count(evaluated.rules.len(), "rule");
        Ok(SourceResult::Read(evaluated, what))
    }

    /// What is so now, and the episodes that overlap the window. Only the `ALERTS` series has those.
    pub(super) async fn with_history(
        &self,
        condition: Condition,
        window: Window,
        now: Timestamp,
        scope: Option<&Scope>,
    ) -> (Present, Result<SourceResult<History>>) {
        let found = ask(
            scope,
            "Prometheus",
            async {
                if !self.prometheus.is_present().await? {
                    return Ok(None);
                }
                let found = periods::find(&self.prometheus, condition, window);
                try_join(found, Recorded::read(&self.prometheus, window)).await.map(Some)
            }
            .boxed(),
        );
        let (present, found) = join(self.present(now, scope), found).await;
        // Without the rules, an empty history could as well mean that none is kept.
        let found = match (found, present.failure_of(AlertSource::Prometheus)) {
            (Ok(Some((found, _))), Some(error)) if found.periods.is_empty() => Err(error.clone()),
            (found, _) => found,
        };
        let history = found.map(|found| match found {
            None => SourceResult::CannotTell("only Prometheus keeps it, and none is configured"),
            Some((found, None)) if found.periods.is_empty() => {
                SourceResult::CannotTell("Prometheus has no samples from that period")
            }
            Some((found, _)) if found.periods.is_empty() && !present.has_read(AlertSource::Prometheus) => {
                SourceResult::CannotTell("Prometheus shows no alerting rules and no ALERTS series")
            }
            Some((Found { periods, gap }, recorded)) => {
                let missing = recorded.and_then(|recorded| recorded.missing(periods.iter()));
                let episodes = periods.into_iter().map(|period| {
                    let mut alert = Alert { labels: period.labels.clone(), ..Alert::default() };
                    let rule = present.prometheus_rules.iter().find(|(name, _)| name == alert.name());
                    alert.expression = rule.and_then(|(_, expression)| expression.clone());
                    Episode { alert, period }
                });
                let episodes: Vec<_> = episodes.collect();
                let counted = episodes.iter().filter(|episode| !episode.alert.is_heartbeat()).count();
                SourceResult::Read(History { episodes, gap, missing }, text::count(counted, "episode"))
            }
        });
        (present, history)
    }
}

async fn received_by(alertmanager: &Alertmanager) -> Result<SourceResult<Received>> {
    if !alertmanager.is_configured() {
        return Ok(SourceResult::NotConfigured);
    }
    let received = alertmanager.read().await?;
    let what = text::count(received.alerts.len(), "alert");
    Ok(SourceResult::Read(received, what))
}
