//! The surcharge and the interest for a delay.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::model::data_file::DataFile;
use crate::model::money::round_to_cents;

pub(super) static LAW: DataFile<Law> = DataFile::new("surcharge.toml", include_str!("../../../../data/surcharge.toml"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Law {
    pub(super) scale: Scale,
    pub(super) no_tax_due: NoTaxDue,
    pub(super) unpaid_tax: UnpaidTax,
    pub(super) interest: InterestRates,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Scale {
    pub(super) basis: String,
    pub(super) in_force_from: Date,
    base_percent: Decimal,
    percent_per_month: Decimal,
    pub(super) months: i32,
    top_percent: Decimal,
    pub(super) reduction_percent: Decimal,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NoTaxDue {
    pub(super) basis: String,
    pub(super) penalty: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct UnpaidTax {
    pub(super) basis: String,
    pub(super) surcharges: String,
    pub(super) models: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct InterestRates {
    pub(super) basis: String,
    percent: BTreeMap<String, Decimal>,
}

/// Complete months, counted from date to date, and the days left over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Delay {
    pub(super) months: i32,
    pub(super) days: i32,
}

#[derive(Default)]
pub(super) struct Cost {
    pub(super) delay: Delay,
    pub(super) percent: Decimal,
    pub(super) surcharge: Decimal,
    pub(super) reduced: Decimal,
    pub(super) interest: Vec<YearOfInterest>,
}

pub(super) struct YearOfInterest {
    pub(super) from: Date,
    pub(super) to: Date,
    pub(super) days: i16,
    /// Both are missing if the year's rate is not known.
    pub(super) percent: Option<Decimal>,
    pub(super) amount: Option<Decimal>,
    /// The rate is the year before's, which stays until a budget law changes it.
    pub(super) is_carried_over: bool,
}

impl Law {
    /// Nothing if the return is on time.
    pub(super) fn cost(&self, tax: Decimal, deadline: Date, filed_on: Date) -> Option<Cost> {
        let delay = Delay::between(deadline, filed_on)?;
        let percent = self.scale.percent(delay.months);
        let surcharge = round_to_cents(tax * percent / Decimal::ONE_HUNDRED);
        let reduction = round_to_cents(surcharge * self.scale.reduction_percent / Decimal::ONE_HUNDRED);
        let interest_from = months_after(deadline, self.scale.months).saturating_add(1.day());
        let interest = self.interest.by_year(tax, interest_from, filed_on);
        Some(Cost { delay, percent, surcharge, reduced: surcharge - reduction, interest })
    }
}

impl Cost {
    /// The interest of the years whose rate is known, if there are any.
    pub(super) fn known_interest(&self) -> Option<Decimal> {
        self.interest.iter().filter_map(|year| year.amount).reduce(|sum, amount| sum + amount)
    }
}

impl Scale {
    pub(super) fn percent(&self, complete_months: i32) -> Decimal {
        if complete_months >= self.months {
            return self.top_percent;
        }
        self.base_percent + self.percent_per_month * Decimal::from(complete_months)
    }
}

impl InterestRates {
    /// Simple interest, both days included, over the 365 or 366 days of each year.
    fn by_year(&self, tax: Decimal, first: Date, last: Date) -> Vec<YearOfInterest> {
        let starts = std::iter::successors(Some(first), |from| from.last_of_year().tomorrow().ok());
        let year_of_interest = |from: Date| {
            let to = last.min(from.last_of_year());
            let days = to.day_of_year() - from.day_of_year() + 1;
            let listed = |year: i16| self.percent.get(&year.to_string()).copied();
            let percent = listed(from.year()).or_else(|| listed(from.year() - 1));
            let is_carried_over = percent.is_some() && listed(from.year()).is_none();
            let divisor = Decimal::ONE_HUNDRED * Decimal::from(from.days_in_year());
            let amount = percent.map(|percent| round_to_cents(tax * percent * Decimal::from(days) / divisor));
            YearOfInterest { from, to, days, percent, amount, is_carried_over }
        };
        starts.take_while(|from| *from <= last).map(year_of_interest).collect()
    }
}

impl Delay {
    fn between(deadline: Date, filed_on: Date) -> Option<Self> {
        let apart = i32::from(filed_on.year() - deadline.year()) * 12 + i32::from(filed_on.month() - deadline.month());
        let months = apart - i32::from(months_after(deadline, apart) > filed_on);
        (filed_on > deadline).then(|| Self { months, days: (filed_on - months_after(deadline, months)).get_days() })
    }
}

/// The same day of a later month, or that month's last.
pub(super) fn months_after(date: Date, months: i32) -> Date {
    date.saturating_add(months.months())
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::model::money::two_decimals;

    fn cost(deadline: Date, filed_on: Date) -> Option<Cost> {
        LAW.load().unwrap().cost(Decimal::ONE_THOUSAND, deadline, filed_on)
    }

    #[test]
    fn each_complete_month_adds_a_point_until_the_twelfth() {
        let deadline = date(2025, 1, 30);
        assert!(cost(deadline, deadline).is_none() && cost(deadline, date(2024, 12, 1)).is_none());
        for (filed_on, months, days, percent) in [
            (date(2025, 1, 31), 0, 1, 1),
            (date(2025, 2, 27), 0, 28, 1),
            (date(2025, 2, 28), 1, 0, 2),
            (date(2025, 3, 29), 1, 29, 2),
            (date(2025, 3, 30), 2, 0, 3),
            (date(2026, 1, 29), 11, 30, 12),
            (date(2026, 1, 30), 12, 0, 15),
        ] {
            let cost = cost(deadline, filed_on).unwrap();
            assert_eq!((cost.delay, cost.percent), (Delay { months, days }, percent.into()), "{filed_on}");
            assert!(cost.interest.is_empty());
        }
    }

    #[test]
    fn only_the_year_after_the_last_listed_keeps_its_rate() {
        let rates = InterestRates { basis: String::new(), percent: [("2026".to_owned(), Decimal::TEN)].into() };
        let years = rates.by_year(Decimal::ONE_THOUSAND, date(2025, 1, 1), date(2028, 1, 1));
        let found: Vec<_> = years.iter().map(|year| (year.percent.is_some(), year.is_carried_over)).collect();
        assert_eq!(found, [(false, false), (true, false), (true, true), (false, false)]);
    }

    #[test]
    fn interest_takes_each_years_rate_and_length() {
        let interest = cost(date(2021, 10, 20), date(2024, 3, 1)).unwrap().interest;
        let years: Vec<_> = interest.iter().map(|year| (year.days, two_decimals(year.amount.unwrap()))).collect();
        assert_eq!(years, [(72, "7.40".to_owned()), (365, "40.63".to_owned()), (61, "6.77".to_owned())]);
        assert_eq!(interest[0].from, date(2022, 10, 21));
    }
}
