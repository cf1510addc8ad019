//! The days of pay that a length of service earns.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::model::data_file::DataFile;

pub(super) static LAW: DataFile<Law> = DataFile::new("severance.toml", include_str!("../../../../data/severance.toml"));

/// In a leap year too.
const DAYS_IN_YEAR: u32 = 365;
const MONTHS_IN_YEAR: u32 = 12;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Law {
    unfair: Scale,
    pub(super) earlier: EarlierScale,
    objective: Scale,
    temporary: Temporary,
    pub(super) challenge: Challenge,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scale {
    basis: String,
    days_a_year: u32,
    most_days: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EarlierScale {
    basis: String,
    pub(super) until: Date,
    days_a_year: u32,
    most_days: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Temporary {
    basis: String,
    days_a_year: BTreeMap<Date, u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Challenge {
    pub(super) basis: String,
    pub(super) working_days: u16,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Unfair,
    Objective,
    Temporary,
}

/// Its first and last days were both worked.
#[derive(Clone, Copy)]
pub(super) struct Service {
    pub(super) from: Date,
    pub(super) to: Date,
}

/// Service at one rate.
pub(super) struct Part {
    pub(super) service: Service,
    /// Missing where it goes by the day.
    pub(super) months: Option<u32>,
    pub(super) days_a_year: u32,
    pub(super) days_of_pay: Decimal,
}

pub(super) struct Award<'a> {
    pub(super) parts: Vec<Part>,
    cap: Option<Decimal>,
    pub(super) basis: &'a str,
}

impl Law {
    pub(super) fn award(&self, ending: Ending, service: Service) -> Award<'_> {
        match ending {
            Ending::Unfair if service.from < self.earlier.until => self.across_the_reform(service),
            Ending::Unfair => self.unfair.award(service),
            Ending::Objective => self.objective.award(service),
            // Art. 49.1.c gives "la parte proporcional", where arts. 53 and 56 share a year out by months.
            Ending::Temporary => {
                let rate = self.temporary.days_a_year.range(..=service.from).next_back();
                let part = Part::by_days(service, rate.map_or(0, |(_, days)| *days));
                Award { parts: vec![part], cap: None, basis: &self.temporary.basis }
            }
        }
    }

    /// Each side has its own started month.
    fn across_the_reform(&self, service: Service) -> Award<'_> {
        let EarlierScale { basis, until, days_a_year, most_days } = &self.earlier;
        let before = Part::by_months(Service { to: until.saturating_sub(1.day()), ..service }, *days_a_year);
        let after = Part::by_months(Service { from: *until, ..service }, self.unfair.days_a_year);
        let cap = before.days_of_pay.max(self.unfair.most_days.into()).min((*most_days).into());
        Award { parts: vec![before, after], cap: Some(cap), basis }
    }
}

impl Scale {
    fn award(&self, service: Service) -> Award<'_> {
        let parts = vec![Part::by_months(service, self.days_a_year)];
        Award { parts, cap: Some(self.most_days.into()), basis: &self.basis }
    }
}

impl Part {
    fn by_months(service: Service, days_a_year: u32) -> Self {
        let months = service.started_months();
        let days_of_pay = Decimal::from(months * days_a_year) / Decimal::from(MONTHS_IN_YEAR);
        Self { service, months: Some(months), days_a_year, days_of_pay }
    }

    fn by_days(service: Service, days_a_year: u32) -> Self {
        let days_of_pay = Decimal::from(service.days() * days_a_year) / Decimal::from(DAYS_IN_YEAR);
        Self { service, months: None, days_a_year, days_of_pay }
    }
}

impl Award<'_> {
    pub(super) fn uncapped_days(&self) -> Decimal {
        self.parts.iter().map(|part| part.days_of_pay).sum()
    }

    /// What an award that goes by the day would be, if it were counted as a dismissal's is.
    pub(super) fn days_by_started_months(&self) -> Option<Decimal> {
        let part = self.parts.iter().find(|part| part.months.is_none())?;
        Some(Part::by_months(part.service, part.days_a_year).days_of_pay)
    }

    pub(super) fn days_of_pay(&self) -> Decimal {
        self.cap.map_or(self.uncapped_days(), |cap| cap.min(self.uncapped_days()))
    }
}

impl Service {
    /// A month that lacks the day on which the service began is complete on its last.
    fn started_months(self) -> u32 {
        let Self { from, to } = self;
        let apart = i32::from(to.year() - from.year()) * 12 + i32::from(to.month() - from.month());
        (apart + i32::from(to.day() >= from.day())).unsigned_abs()
    }

    pub(super) fn days(self) -> u32 {
        (self.to - self.from).get_days().unsigned_abs() + 1
    }
}

/// What so many days are worth, on that yearly salary.
pub(super) fn pay_for(days: Decimal, salary: Decimal) -> Decimal {
    salary * days / Decimal::from(DAYS_IN_YEAR)
}
