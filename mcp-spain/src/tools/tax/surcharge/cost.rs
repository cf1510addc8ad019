//! The surcharge and the interest for a delay.

use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::model::data_file::DataFile;
use crate::model::figures::Figure;
use crate::model::interest::{Accrual, accrue};
use crate::model::money::round_to_cents;

pub(super) static LAW: DataFile<Law> = DataFile::new("surcharge.toml", include_str!("../../../../data/surcharge.toml"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Law {
    pub(super) scale: Scale,
    pub(super) no_tax_due: NoTaxDue,
    pub(super) unpaid_tax: UnpaidTax,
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
    pub(super) interest_basis: String,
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
    pub(super) interest: Vec<Accrual<'static>>,
}

impl Law {
    /// Nothing if the return is on time.
    pub(super) fn cost(&self, rate: &'static Figure, tax: Decimal, deadline: Date, filed_on: Date) -> Option<Cost> {
        let delay = Delay::between(deadline, filed_on)?;
        let percent = self.scale.percent(delay.months);
        let surcharge = round_to_cents(tax * percent / Decimal::ONE_HUNDRED);
        let reduction = round_to_cents(surcharge * self.scale.reduction_percent / Decimal::ONE_HUNDRED);
        let interest_from = months_after(deadline, self.scale.months).saturating_add(1.day());
        let interest = accrue(rate, tax, interest_from, filed_on);
        Some(Cost { delay, percent, surcharge, reduced: surcharge - reduction, interest })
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
    use crate::model::figures;
    use crate::model::money::two_decimals;

    fn cost(deadline: Date, filed_on: Date) -> Option<Cost> {
        let rate = figures::load().unwrap().named(figures::TAX_INTEREST).unwrap();
        LAW.load().unwrap().cost(rate, Decimal::ONE_THOUSAND, deadline, filed_on)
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
    fn interest_takes_each_years_rate_and_length() {
        let interest = cost(date(2021, 10, 20), date(2024, 3, 1)).unwrap().interest;
        let years: Vec<_> = interest.iter().map(|year| (year.days, two_decimals(year.amount.unwrap()))).collect();
        assert_eq!(years, [(72, "7.40".to_owned()), (365, "40.63".to_owned()), (61, "6.77".to_owned())]);
        assert_eq!(interest[0].from, date(2022, 10, 21));
    }
}
