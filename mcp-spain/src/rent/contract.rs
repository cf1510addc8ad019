//! A contract's updates, anniversary by anniversary.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use mcp_common::Result;
use rust_decimal::Decimal;

use super::law::Law;
use super::step::{Change, Figures, Index, Step};
use crate::ine::Month;
use crate::money::two_decimals;

pub(super) struct Contract<'a> {
    pub(super) law: &'a Law,
    pub(super) signed_on: Date,
    /// The index that its clause names, if the caller said.
    pub(super) agreed: Option<Index>,
}

#[derive(Default)]
pub(super) struct Updates {
    pub(super) steps: Vec<Step>,
    /// Caps that cover an anniversary and could not be applied.
    pub(super) not_applied: Vec<String>,
    /// What an update would give under a cap whose figure is only reported.
    pub(super) if_capped: Vec<String>,
    pub(super) has_assumed_month: bool,
    pub(super) notes: Vec<String>,
}

impl Contract<'_> {
    pub(super) fn anniversaries(&self) -> impl Iterator<Item = Date> {
        (1..).map_while(|years: i32| self.signed_on.checked_add(years.years()).ok())
    }

    pub(super) fn is_under_irav(&self) -> bool {
        self.signed_on >= self.law.irav.contracts_from
    }

    pub(super) fn irav_limits(&self, day: Date) -> bool {
        self.is_under_irav() && day >= self.law.irav.applies_from
    }

    pub(super) fn index_on(&self, day: Date) -> Index {
        let usual = if self.is_under_irav() { Index::Irav } else { Index::Cpi };
        if day < self.law.irav.first_published_on { Index::Cpi } else { self.agreed.unwrap_or(usual) }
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
    ) -> Result<Updates> {
        let mut updates = Updates::default();
        for &day in days {
            let before = updates.steps.last().map_or(rent, Step::after);
            let (index, (month, is_certain)) = (self.index_on(day), self.month_on(day, releases));
            let change = figures.yearly_change(index, month)?;
            if !is_certain {
                let other = figures.yearly_change(index, month.plus(1));
                let other = other.map(|other| format!(" ({} % before any cap)", other.percent())).unwrap_or_default();
                updates.has_assumed_month = true;
                updates.notes.push(format!("{day}: if {} was already out, it applies instead{other}.", month.plus(1)));
            }
            let mut step = Step { anniversary: Some(day), index, month, change, capped_by: None, before };
            self.apply_caps(&mut step, day, figures, &mut updates);
            updates.steps.push(step);
        }
        Ok(updates)
    }

    fn apply_caps(&self, step: &mut Step, day: Date, figures: &Figures, updates: &mut Updates) {
        if step.index == Index::Cpi && self.irav_limits(day) {
            let name = format!("the IRAV ceiling ({})", self.law.irav.basis);
            match figures.yearly_change(Index::Irav, step.month) {
                Ok(ceiling) if day >= self.law.irav.first_published_on => limit(step, &name, ceiling.percent()),
                _ => updates.skip(&name, day, &format!("there is no IRAV of {} to hand for that day", step.month)),
            }
        }
        for cap in self.law.caps.iter().filter(|cap| (cap.from..=cap.to).contains(&day)) {
            if let Some(percent) = cap.percent {
                limit(step, &cap.name, percent);
                continue;
            }
            if let Some(percent) = cap.reported_percent.filter(|percent| *percent < step.change.percent()) {
                let rent = two_decimals(Change::by_percent(percent, String::new()).applied_to(step.before));
                updates.if_capped.push(format!("At {percent} %, the update of {day} would give {rent} €."));
            }
            updates.skip(&cap.name, day, cap.why_not.as_deref().unwrap_or("its figure is not known"));
        }
    }
}

impl Updates {
    fn skip(&mut self, cap: &str, day: Date, why: &str) {
        if !self.not_applied.iter().any(|name| name == cap) {
            self.not_applied.push(cap.to_owned());
        }
        self.notes.push(format!("Not applied on {day}: {cap}, as {why}."));
    }
}

fn limit(step: &mut Step, cap: &str, percent: Decimal) {
    if percent < step.change.percent() {
        step.change = Change::by_percent(percent, format!("{}, capped at {percent} %", step.change.working));
        step.capped_by = Some(cap.to_owned());
    }
}
