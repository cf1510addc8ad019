//! Which units are in trouble, and from when to when.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};

use crate::model::survey::Scope;
use crate::model::time::Window;
use crate::sources::systemd::record::Record;
use crate::sources::systemd::units::Unit;

/// How long before a failure its cause is looked for.
pub(super) const LEAD_UP: SignedDuration = SignedDuration::from_mins(30);

pub(super) struct Failure {
    pub time: Timestamp,
    pub result: String,
    /// A start that systemd refused, and no run. It is written as a second failure of the run before it.
    is_refusal: bool,
}

/// By unit, oldest first.
type ByUnit = BTreeMap<String, Vec<Failure>>;

#[derive(Default)]
pub(super) struct Failures {
    before_window: ByUnit,
    in_window: ByUnit,
    /// In the last `STILL_LOOPING`, whatever the window.
    recent: ByUnit,
}

impl Failures {
    pub(crate) fn new(before_window: &[Record], in_window: &[Record], recent: &[Record]) -> Self {
        Self { before_window: by_unit(before_window), in_window: by_unit(in_window), recent: by_unit(recent) }
    }

    /// The units that have lately failed often enough to be in a loop.
    pub(super) fn relapsing(&self, scope: &Scope) -> impl Iterator<Item = &str> {
        let enough = scope.thresholds.crash_loop_restarts as usize;
        self.recent.iter().filter(move |(_, failures)| runs(failures) >= enough).map(|(name, _)| name.as_str())
    }
}

fn by_unit(records: &[Record]) -> ByUnit {
    let (mut failures, mut runs_seen) = (ByUnit::new(), BTreeSet::new());
    for record in records {
        if let (Some(unit), Some(result)) = (&record.unit, &record.failure) {
            let is_refusal = record.invocation.as_ref().is_some_and(|run| !runs_seen.insert(run));
            let failure = Failure { time: record.time, result: result.clone(), is_refusal };
            failures.entry(unit.clone()).or_default().push(failure);
        }
    }
    failures
}

fn runs(failures: &[Failure]) -> usize {
    failures.iter().filter(|failure| !failure.is_refusal).count()
}

/// A unit that is failing, or that was within the window.
#[derive(Default)]
pub(super) struct Trouble {
    pub name: String,
    /// While it has failed, or systemd keeps restarting it.
    pub state: Option<Unit>,
    /// Those in the window, oldest first. With none, the last one before it.
    pub failures: Vec<Failure>,
    pub is_looping: bool,
    // These three are filled in from the unit's own journal.
    pub failing_since: Option<Timestamp>,
    pub recovered_at: Option<Timestamp>,
    pub log: Vec<Record>,
}

pub(super) fn troubles(units: Vec<Unit>, mut failures: Failures, scope: &Scope) -> Vec<Trouble> {
    let enough = scope.thresholds.crash_loop_restarts as usize;
    let relapsing: BTreeSet<String> = failures.relapsing(scope).map(str::to_owned).collect();
    let mut units: BTreeMap<String, Unit> = units.into_iter().map(|unit| (unit.name.clone(), unit)).collect();
    let names = units.keys().chain(&relapsing).chain(failures.in_window.keys()).chain(failures.before_window.keys());
    let names: BTreeSet<String> = names.cloned().collect();
    let trouble = |name: String| {
        let last_before =
            |all: &mut ByUnit| all.remove(&name)?.pop().map(|last| vec![Failure { is_refusal: false, ..last }]);
        let own = failures.in_window.remove(&name).or_else(|| last_before(&mut failures.before_window));
        let (own, is_relapsing) = (own.unwrap_or_default(), relapsing.contains(&name));
        let (state, is_looping) = match units.remove(&name) {
            Some(unit) if unit.has_failed => (Some(unit), false),
            Some(unit) if unit.is_inactive => (None, false),
            Some(unit) if unit.result != "success" && unit.restarts.max(runs(&own)) >= enough => (Some(unit), true),
            Some(unit) if is_relapsing && unit.restarts >= enough => (Some(unit), true),
            _ => (None, is_relapsing),
        };
        let failures =
            if own.is_empty() && is_looping { failures.recent.remove(&name).unwrap_or_default() } else { own };
        Trouble { name, state, failures, is_looping, ..Trouble::default() }
    };
    names.into_iter().map(trouble).collect()
}

impl Trouble {
    pub(super) fn is_present(&self) -> bool {
        self.is_looping || self.state.is_some()
    }

    pub(super) fn failed_runs(&self) -> usize {
        runs(&self.failures)
    }

    pub(super) fn hit_start_limit(&self) -> bool {
        self.failures.last().is_some_and(|failure| failure.is_refusal)
    }

    pub(crate) fn since(&self) -> Option<Timestamp> {
        let first_failure = self.failures.first().map(|failure| failure.time);
        let of_state = self.state.as_ref().and_then(|unit| unit.since);
        self.failing_since.or(first_failure).or(of_state)
    }

    pub(crate) fn ended(&self) -> Option<Timestamp> {
        self.recovered_at.or(self.failures.last().map(|failure| failure.time)).filter(|_| !self.is_present())
    }

    /// Forgets a present trouble that began after a past window. False if nothing is left that was asked about.
    pub(super) fn narrow_to(&mut self, scope: &Scope) -> bool {
        if !scope.wants_present {
            if self.since().is_none_or(|since| since > scope.window.end) {
                (self.state, self.is_looping, self.failing_since) = (None, false, None);
            }
            if !self.is_present() {
                self.failures.retain(|failure| failure.time <= scope.window.end);
            }
        }
        self.is_present() || scope.wants_history && !self.failures.is_empty()
    }

    /// Those that are failing now come first, and those that failed before the window last, the latest first.
    pub(super) fn rank(&self, window: Window) -> impl Ord + use<> {
        (!self.is_present(), Reverse(self.failures.last().map(|failure| failure.time.min(window.start))))
    }

    /// The time before its last failure.
    pub(super) fn lead_up(&self, now: Timestamp) -> Window {
        let last = self.failures.last().map(|failure| failure.time).or(self.state.as_ref().and_then(|unit| unit.since));
        let last = last.unwrap_or(now);
        Window { start: last - LEAD_UP, end: last + SignedDuration::from_secs(2) }
    }
}
