//! What a period is a period of, in PromQL.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::model::metrics::rewrite::narrowed;
use crate::model::metrics::series::one_of;

#[derive(Clone, Copy)]
pub(crate) enum Condition {
    AlertFiring,
    AlertPending,
    TargetDown,
}

/// The values of [`Condition::key`] that a query is about. `None` is all.
pub(super) type Only<'a> = Option<&'a BTreeSet<&'a str>>;

impl Condition {
    /// The label by which a query is narrowed.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::AlertFiring | Self::AlertPending => "alertname",
            Self::TargetDown => "instance",
        }
    }

    fn series(self) -> &'static str {
        match self {
            Self::AlertFiring => "ALERTS{alertstate='firing'}",
            Self::AlertPending => "ALERTS{alertstate='pending'}",
            Self::TargetDown => "up",
        }
    }

    /// While it holds, the time of the sample that says so.
    fn holds(self, offset: &str) -> String {
        let series = format!("{}{offset}", self.series());
        match self {
            Self::AlertFiring | Self::AlertPending => format!("timestamp({series})"),
            Self::TargetDown => format!("(timestamp({series}) and {series} == 0)"),
        }
    }

    /// At each step, with 0 or 1 for what came and went since the step before.
    pub(crate) fn held(self, only: Only, step: Duration) -> String {
        let (series, step) = (self.series(), step.as_secs());
        let meanwhile = match self {
            Self::AlertFiring | Self::AlertPending => format!("max_over_time({series}[{step}s])"),
            Self::TargetDown => format!("min_over_time({series}[{step}s]) == 0"),
        };
        self.among(only, &format!("{} or {meanwhile}", self.holds("")))
    }

    /// Only at the steps where it changed: the time of its first sample, or minus that of its last.
    pub(super) fn edges(self, only: Only, step: Duration) -> String {
        let (now, before) = (self.holds(""), self.holds(&format!(" offset {}s", step.as_secs())));
        self.among(only, &format!("({now} unless {before}) or -({before} unless {now})"))
    }

    fn among(self, only: Only, query: &str) -> String {
        let matcher = only.map(|values| one_of(self.key(), values.iter().copied())).unwrap_or_default();
        // The aggregation drops the metric's name, which some stores keep on one half only.
        format!("max without (alertstate) ({})", narrowed(query, &matcher))
    }
}
