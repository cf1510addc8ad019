//! What a rule is.

use super::template;
use crate::model::host::concerns::Predicate::{self, Verb};
use crate::model::survey::{Severity, Topic};

/// The commonest condition. It is also seen when it held only between two steps of a long period.
pub(super) const IS_ZERO: &str = "$series == 0";
/// As a rule's series: each metric named `something_up` that no other rule has.
pub(super) const ANY_UP: &str = "*_up";

pub(crate) struct Rule {
    /// What is being checked, for the list of what was: "ZFS pools".
    pub family: &'static str,
    /// A selector, or several joined by `or`. The rule is asked only if the store has one of their metrics.
    pub series: &'static str,
    /// PromQL that gives one series for each fault, with its `instance`. Its value is `{value}`.
    pub condition: &'static str,
    /// `Info` is for what is there and cannot be judged.
    pub severity: Severity,
    pub subject: Subject,
    /// A template for what follows the subject: `Is("{state}")`.
    pub evidence: Predicate<&'static str>,
    /// Queries that are asked only about what the condition found. Each adds its labels, and its value under its name.
    pub details: &'static [(&'static str, &'static str)],
    /// A query that is too costly to ask of every series. Only what it also finds is a fault.
    pub confirmation: Option<&'static str>,
    /// False where the condition is about a count or a date, whose start and end say nothing.
    pub has_periods: bool,
}

/// A template for a name, and what kind of thing has it. That decides which other findings have the same cause.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Site(&'static str),
    Disk(&'static str),
    Raid(&'static str),
    Unit(&'static str),
    /// Of the host that reports it. The template has the noun too.
    Part(&'static str),
    /// Not of the host that reports it. The template has the noun too, and `{node}` is its host where known.
    Reported(&'static str),
}

impl Subject {
    pub(crate) fn template(self) -> &'static str {
        let (Self::Site(name)
        | Self::Disk(name)
        | Self::Raid(name)
        | Self::Unit(name)
        | Self::Part(name)
        | Self::Reported(name)) = self;
        name
    }

    /// The words for it, and its topic.
    pub(crate) fn fill(self, known: &impl Fn(&str) -> Option<String>) -> Option<(String, Topic)> {
        // One exporter names a device "sda", and another "/dev/sda".
        let name = template::fill(self.template(), known)?;
        let device = || name.replace("/dev/", "");
        Some(match self {
            Self::Site(_) if name.contains("://") => (format!("site {name}"), Topic::site(&name)),
            Self::Site(_) => (format!("probe of {name}"), Topic::site(&name)),
            Self::Disk(_) => (format!("disk {name}"), Topic::Disk(name)),
            Self::Raid(_) => (format!("RAID {}", device()), Topic::Raid(device())),
            Self::Unit(_) => (format!("unit {name}"), Topic::Unit(name)),
            Self::Part(_) => (device(), Topic::Part(device())),
            Self::Reported(_) => (name.clone(), Topic::Reported(name)),
        })
    }
}

impl Rule {
    /// The rest of an entry, unless it says otherwise.
    pub(super) const CRITICAL: Self = Self {
        family: "",
        series: "",
        condition: "$series == 1",
        severity: Severity::Critical,
        subject: Subject::Part(""),
        evidence: Verb(""),
        details: &[],
        confirmation: None,
        has_periods: true,
    };
    pub(super) const WARNING: Self = Self { severity: Severity::Warning, ..Self::CRITICAL };
    pub(super) const UNJUDGED: Self = Self { severity: Severity::Info, has_periods: false, ..Self::CRITICAL };

    pub(super) fn selectors(&self) -> impl Iterator<Item = &'static str> {
        self.series.split(" or ").map(str::trim)
    }
}
