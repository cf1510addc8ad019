//! Simple interest at an official rate, period by period.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::figures::{Figure, Period, Stretch};
use super::money::round_to_cents;

/// The interest of some days, both ends included, within one year and at one rate.
pub(crate) struct Accrual<'a> {
    pub(crate) from: Date,
    pub(crate) to: Date,
    pub(crate) days: i16,
    /// Where the rate comes from. Both are missing if it is not known.
    pub(crate) period: Option<&'a Period>,
    pub(crate) amount: Option<Decimal>,
    /// The rate is the year before's, which stays until a budget law changes it.
    pub(crate) is_assumed: bool,
}

/// From `first` to `last`, both included, over the 365 or 366 days of each year.
pub(crate) fn accrue(rate: &Figure, principal: Decimal, first: Date, last: Date) -> Vec<Accrual<'_>> {
    let starts = std::iter::successors(Some(first), |from| from.last_of_year().tomorrow().ok());
    let years = starts.take_while(|from| *from <= last);
    let accrual = |Stretch { from, to, period }| {
        let is_year_before = |known: &&Period| rate.stays_with_budget && known.to.year() + 1 == Date::year(from);
        let assumed = rate.last_known().filter(is_year_before);
        let period = period.or(assumed);
        let days = to.day_of_year() - from.day_of_year() + 1;
        let divisor = Decimal::ONE_HUNDRED * Decimal::from(from.days_in_year());
        let percent = period.and_then(Period::percent);
        let amount = percent.map(|percent| round_to_cents(principal * percent * Decimal::from(days) / divisor));
        Accrual { from, to, days, period, amount, is_assumed: assumed.is_some() }
    };
    years.flat_map(|from| rate.stretches(from, last.min(from.last_of_year()))).map(accrual).collect()
}

/// The interest of the periods that have a rate, if there are any.
pub(crate) fn known_total(accruals: &[Accrual]) -> Option<Decimal> {
    accruals.iter().filter_map(|accrual| accrual.amount).reduce(|sum, amount| sum + amount)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::model::figures::{COMMERCIAL_INTEREST, TAX_INTEREST, load};

    #[test]
    fn only_a_budgets_rate_is_assumed_and_only_for_one_year() {
        for (name, expected) in [
            (TAX_INTEREST, [(true, false), (true, true), (false, false)]),
            (COMMERCIAL_INTEREST, [(true, false), (false, false), (false, false)]),
        ] {
            let rate = load().unwrap().named(name).unwrap();
            let last = rate.last_known().unwrap().to;
            let accruals = accrue(rate, Decimal::ONE_THOUSAND, last, date(last.year() + 2, 1, 1));
            let found: Vec<_> = accruals.iter().map(|one| (one.amount.is_some(), one.is_assumed)).collect();
            assert_eq!(found, expected, "{name}");
        }
    }
}
