//! A contract's updates, anniversary by anniversary.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use mcp_common::Result;
use rust_decimal::Decimal;

use super::law::{Cap, Law, Use};
use super::step::{Change, Figures, Index, Step};
use crate::model::periods::Month;

pub(super) const IRAV_CEILING: &str = "the IRAV ceiling";

pub(super) struct Contract<'a> {
    pub(super) law: &'a Law,
    pub(super) signed_on: Date,
    pub(super) used_for: Use,
    /// The index that its clause names, if the caller said.
    pub(super) agreed: Option<Index>,
}

/// One anniversary's update, and what it was chosen from.
pub(super) struct Update<'a> {
    pub(super) day: Date,
    pub(super) step: Step,
    /// The contract's own index, and its change before any limit.
    pub(super) unlimited: (Index, Change),
    pub(super) ceiling: Ceiling,
    /// The cap that covers the day, whether or not it lowered the rise.
    pub(super) cap: Option<&'a Cap>,
    /// The change within the IRAV ceiling, if the cap lowered it further.
    pub(super) without_cap: Option<Change>,
    pub(super) is_month_certain: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ceiling {
    /// It does not bind the contract that day, or the rise is within it.
    NotReached,
    Reached,
    /// It binds, and its figure is not to hand.
    Unknown,
}

impl<'a> Contract<'a> {
    pub(super) fn anniversaries(&self) -> impl Iterator<Item = Date> {
        (1..).map_while(|years: i32| self.signed_on.checked_add(years.years()).ok())
    }

    pub(super) fn is_housing(&self) -> bool {
        self.used_for == Use::Housing
    }

    /// Whether it is a home let since the law that brought the IRAV in.
    pub(super) fn is_signed_under_irav(&self) -> bool {
        self.is_housing() && self.signed_on >= self.law.irav.contracts_from
    }

    pub(super) fn irav_limits(&self, day: Date) -> bool {
        let irav = &self.law.irav;
        self.is_housing() && day >= if self.is_signed_under_irav() { irav.applies_from } else { irav.binds_all_from }
    }

    pub(super) fn index_on(&self, day: Date) -> Index {
        let usual = if self.is_signed_under_irav() { Index::Irav } else { Index::Cpi };
        if day < self.law.irav.first_published_on { Index::Cpi } else { self.agreed.unwrap_or(usual) }
    }

    pub(super) fn cap_on(&self, day: Date) -> Option<&'a Cap> {
        self.law.caps.iter().filter(|cap| self.is_housing() && cap.covers(day)).min_by_key(|cap| cap.percent)
    }

    /// Whether the rent of that day cannot be given without the IRAV. Under a cap it can, as the most that it may be.
    pub(super) fn needs_irav(&self, day: Date) -> bool {
        let is_only_limit = self.irav_limits(day) && self.cap_on(day).is_none();
        self.index_on(day) == Index::Irav || (is_only_limit && day >= self.law.irav.first_published_on)
    }

    /// Whether `day` is so near the usual release that INE's calendar should decide.
    pub(super) fn is_near_release(&self, day: Date) -> bool {
        (self.law.release.earliest_day - 2..=self.law.release.latest_day + 2).contains(&day.day())
    }

    /// The last month published on `day`, and whether that is certain.
    fn month_on(&self, day: Date, releases: &BTreeMap<Month, Date>) -> (Month, bool) {
        let (previous, usual) = (Month::of(day).plus(-1), &self.law.release);
        let (is_out, is_certain) = match releases.get(&previous) {
            Some(came_out) => (*came_out <= day, true),
            None => (day.day() >= usual.latest_day, !(usual.earliest_day..usual.latest_day).contains(&day.day())),
        };
        (if is_out { previous } else { previous.plus(-1) }, is_certain)
    }

    pub(super) fn update(
        &self,
        rent: Decimal,
        days: &[Date],
        figures: &Figures,
        releases: &BTreeMap<Month, Date>,
    ) -> Result<Vec<Update<'a>>> {
        let mut updates: Vec<Update> = Vec::new();
        for &day in days {
            let before = updates.last().map_or(rent, |update| update.step.after());
            updates.push(self.update_on(day, before, figures, self.month_on(day, releases))?);
        }
        Ok(updates)
    }

    fn update_on(
        &self,
        day: Date,
        before: Decimal,
        figures: &Figures,
        (month, is_month_certain): (Month, bool),
    ) -> Result<Update<'a>> {
        let index = self.index_on(day);
        let unlimited = figures.yearly_change(index, month)?;
        let mut step =
            Step { anniversary: Some(day), index, month, change: unlimited.clone(), limited_by: None, before };

        let mut ceiling = Ceiling::NotReached;
        if index == Index::Cpi && self.irav_limits(day) {
            match figures.yearly_change(Index::Irav, month) {
                Ok(irav) if day >= self.law.irav.first_published_on => {
                    if limit(&mut step, IRAV_CEILING, irav.percent(), &irav.working).is_some() {
                        (step.index, ceiling) = (Index::Irav, Ceiling::Reached);
                    }
                }
                Err(error) if self.needs_irav(day) => return Err(error),
                _ => ceiling = Ceiling::Unknown,
            }
        }
        let cap = self.cap_on(day);
        let without_cap = cap.and_then(|cap| limit(&mut step, &cap.name, cap.percent, &format!("{} %", cap.percent)));
        if without_cap.is_some() {
            step.index = index;
        }
        Ok(Update { day, step, unlimited: (index, unlimited), ceiling, cap, without_cap, is_month_certain })
    }
}

impl Update<'_> {
    /// The act that repealed the cap, if that cap lowered this update.
    pub(super) fn cap_repealed_by(&self) -> Option<&str> {
        self.without_cap.as_ref().and(self.cap?.repealed_by.as_deref())
    }
}

/// The last rent, had the caps that were later repealed never applied.
pub(super) fn without_repealed_caps(rent: Decimal, updates: &[Update]) -> Decimal {
    updates.iter().fold(rent, |rent, update| {
        let uncapped = update.cap_repealed_by().and(update.without_cap.as_ref());
        uncapped.unwrap_or(&update.step.change).applied_to(rent)
    })
}

/// Lowers the step to `percent` if it is above it, and returns the change that it had.
fn limit(step: &mut Step, name: &str, percent: Decimal, working: &str) -> Option<Change> {
    (percent < step.change.percent()).then(|| {
        let limited = Change::by_percent(percent, format!("{}, limited to {working}", step.change.working));
        step.limited_by = Some(name.to_owned());
        std::mem::replace(&mut step.change, limited)
    })
}
