//! Which returns a question is about.

use std::ops::RangeInclusive;

use jiff::ToSpan;
use jiff::civil::Date;
use mcp_common::text::list;
use mcp_common::{Error, Result};

use super::engine::{Due, Engine};
use super::forms::Form;
use super::period::Period;
use super::taxpayer::{Taxpayer, Territory};

const YEARS: RangeInclusive<i16> = 2022..=2100;
const USUAL_DAYS: i16 = 60;
const MOST_YEARS: i16 = 10;
const DAYS_JUST_AFTER: i16 = 5;
/// A deadline on 31 December can move into the second year after the one declared.
const MOST_YEARS_TO_FILE: i16 = 2;

pub(super) struct Question {
    /// Empty for every form.
    pub(super) forms: Vec<&'static Form>,
    pub(super) year: Option<i16>,
    pub(super) period: Option<Period>,
    pub(super) from: Option<Date>,
    pub(super) to: Option<Date>,
    pub(super) taxpayer: Taxpayer,
    pub(super) territory: Territory,
}

/// A return in an answer, with what it still depends on.
#[derive(Clone, Copy)]
pub(super) struct Listed {
    pub(super) due: Due,
    pub(super) condition: Option<&'static str>,
}

impl Listed {
    pub(super) fn applies(&self) -> Option<String> {
        let except = self.due.filing.except.as_ref().map(|except| format!("except for {except}"));
        let parts: Vec<String> = self.condition.map(|text| format!("if {text}")).into_iter().chain(except).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

/// The year and the period declared, from the two arguments that may hold them.
pub(super) fn declared(year: Option<i16>, period: Option<&str>) -> Result<(Option<i16>, Option<Period>)> {
    let (period, its_year) = period.map(Period::parse).transpose()?.unzip();
    let year = match (year, its_year.flatten()) {
        (Some(year), Some(other)) if year != other => {
            return Err(Error::caller(format!("`year` is {year}, but `period` says {other}. Give the year declared.")));
        }
        (year, other) => year.or(other),
    };
    year.map_or(Ok(()), |year| check_year("year", year))?;
    Ok((year, period))
}

fn check_year(argument: &str, year: i16) -> Result<()> {
    if YEARS.contains(&year) {
        return Ok(());
    }
    Err(Error::caller(format!("`{argument}`: the calendar covers {} to {}, not {year}.", YEARS.start(), YEARS.end())))
}

/// Refuses a period for which the form is not filed, naming those for which it is.
pub(super) fn check_period(engine: Engine, form: &Form, year: Option<i16>, period: Option<Period>) -> Result<()> {
    let periods = engine.catalogue.periods(form, year.unwrap_or(*YEARS.end()));
    if period.map_or(!periods.is_empty(), |period| periods.contains(&period)) {
        return Ok(());
    }
    let asked: Vec<String> = period.iter().map(Period::to_string).chain(year.map(|year| year.to_string())).collect();
    let others = if periods.is_empty() { String::new() } else { format!(" Its periods are {}.", list(periods)) };
    let details = form.details.as_ref().map(|details| format!(" {details}")).unwrap_or_default();
    Err(Error::caller(format!("Modelo {} is not filed for {}.{others}{details}", form.model, asked.join(" "))))
}

impl Question {
    /// Checks the question, and bounds the deadlines of one that names no year.
    pub(super) fn settled(mut self, engine: Engine, today: Date) -> Result<Self> {
        for (argument, date) in [("date_from", self.from), ("date_to", self.to)] {
            date.map_or(Ok(()), |date| check_year(argument, date.year()))?;
        }
        let checks = self.forms.iter().map(|form| check_period(engine, form, self.year, self.period));
        if let Some(refusal) = checks.reduce(Result::or) {
            refusal?;
        }
        if self.year.is_none() {
            // Whoever names a form or a period wants its next deadline, however far off.
            let is_named = !self.forms.is_empty() || self.period.is_some();
            let from = *self.from.get_or_insert(today);
            self.to.get_or_insert(from.saturating_add(if is_named { 1.year().days(7) } else { USUAL_DAYS.days() }));
        }
        match (self.from, self.to) {
            (Some(from), Some(to)) if to < from => Err(Error::caller(format!(
                "`date_to` {to} is before `date_from` {from}, which is today unless it is given."
            ))),
            (Some(from), Some(to)) if to > from.saturating_add(MOST_YEARS.years()) => {
                Err(Error::caller(format!("From {from} to {to} is more than the limit of {MOST_YEARS} years.")))
            }
            _ => Ok(self),
        }
    }

    pub(super) fn has_vat(&self) -> bool {
        !matches!(self.territory, Territory::Canarias | Territory::CeutaMelilla)
    }

    /// The returns that the question selects for `taxpayer`, by deadline.
    pub(super) fn select(&self, engine: Engine, taxpayer: &Taxpayer) -> Vec<Listed> {
        self.select_where(engine, taxpayer, |due| self.spans(due.deadline))
    }

    /// The returns due after the range that still need attention within it.
    pub(super) fn just_after(&self, engine: Engine) -> Vec<Listed> {
        let Some(to) = self.to else { return Vec::new() };
        let soon = to.saturating_add(DAYS_JUST_AFTER.days());
        self.select_where(engine, &self.taxpayer, |due| {
            let has_a_day_inside = self.spans(due.nominal) || due.debit.is_some_and(|day| self.spans(day));
            due.deadline > to && (due.deadline <= soon || has_a_day_inside)
        })
    }

    fn select_where(&self, engine: Engine, taxpayer: &Taxpayer, is_wanted: impl Fn(&Due) -> bool) -> Vec<Listed> {
        let is_asked = |form: &&Form| self.forms.is_empty() || self.forms.iter().any(|asked| asked.model == form.model);
        let mut listed = Vec::new();
        for form in engine.catalogue.forms.iter().filter(is_asked).filter(|form| self.has_vat() || !form.is_vat) {
            let filings = form.filings.iter().filter(|filing| taxpayer.may_file(filing));
            let filings = filings.filter(|filing| self.period.is_some() || !taxpayer.finds_unusual(filing));
            for (year, period) in self.periods() {
                let due = filings.clone().find_map(|filing| engine.due(form, filing, year, period));
                listed.extend(due.filter(&is_wanted).map(|due| {
                    let Due { filing, .. } = due;
                    let is_met = taxpayer.has_any(&filing.met_by) && !taxpayer.finds_unusual(filing);
                    Listed { due, condition: filing.condition.as_deref().filter(|_| !is_met) }
                }));
            }
        }
        listed.sort_by_key(|Listed { due, .. }| (due.deadline, due.year, due.period, &due.form.model));
        listed
    }

    fn periods(&self) -> impl Iterator<Item = (i16, Period)> {
        let first = self.year.or(self.from.map(|from| from.year() - MOST_YEARS_TO_FILE)).unwrap_or(*YEARS.start());
        let last = self.year.or(self.to.map(Date::year)).unwrap_or(first);
        let asked = self.period;
        (first..=last).flat_map(move |year| {
            Period::all().filter(move |period| asked.is_none_or(|asked| asked == *period)).map(move |p| (year, p))
        })
    }

    fn spans(&self, day: Date) -> bool {
        self.from.is_none_or(|from| from <= day) && self.to.is_none_or(|to| day <= to)
    }
}
