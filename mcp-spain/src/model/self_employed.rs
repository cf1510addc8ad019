//! The brackets of net income by which the self-employed pay Social Security.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::Deserialize;

use super::money::round_to_cents;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Brackets {
    /// What comes off profit for general expenses.
    pub(crate) expenses_percent: Decimal,
    limits: Vec<Decimal>,
    #[serde(rename = "reduced_brackets")]
    reduced: usize,
    bases: BTreeMap<String, Bases>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Bases {
    lowest: Vec<Decimal>,
    highest: Vec<Decimal>,
}

/// Its amounts are monthly.
#[derive(Clone, PartialEq)]
pub(crate) struct Bracket {
    /// Such as "general 5".
    pub(crate) name: String,
    /// The last bracket has no limit.
    pub(crate) income_up_to: Option<Decimal>,
    pub(crate) lowest_base: Decimal,
    pub(crate) highest_base: Decimal,
    pub(crate) lowest_payment: Decimal,
    pub(crate) highest_payment: Decimal,
}

impl Brackets {
    /// Lowest first, with the payments at that year's rate.
    pub(crate) fn of_year(&self, year: i16, percent: Decimal) -> Vec<Bracket> {
        let Some(bases) = self.bases.get(&year.to_string()) else { return Vec::new() };
        let payment = |base: Decimal| round_to_cents(base * percent / Decimal::ONE_HUNDRED);
        let bracket = |(at, (&lowest_base, &highest_base)): (usize, _)| Bracket {
            name: match at.checked_sub(self.reduced) {
                Some(general) => format!("general {}", general + 1),
                None => format!("reduced {}", at + 1),
            },
            income_up_to: self.limits.get(at).copied(),
            lowest_base,
            highest_base,
            lowest_payment: payment(lowest_base),
            highest_payment: payment(highest_base),
        };
        bases.lowest.iter().zip(&bases.highest).enumerate().map(bracket).collect()
    }

    pub(crate) fn less_expenses(&self, profit: Decimal) -> Decimal {
        round_to_cents(profit - profit * self.expenses_percent / Decimal::ONE_HUNDRED)
    }
}

pub(crate) fn bracket_of(brackets: &[Bracket], income: Decimal) -> Option<&Bracket> {
    brackets.iter().find(|bracket| bracket.income_up_to.is_none_or(|limit| income <= limit))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::figures::{SELF_EMPLOYED, load};

    #[test]
    fn every_year_with_a_rate_has_every_bracket() {
        let figures = load().unwrap();
        for period in &figures.named(SELF_EMPLOYED).unwrap().periods {
            let brackets = figures.self_employed.of_year(period.to.year(), Decimal::TEN);
            assert_eq!(brackets.len(), figures.self_employed.limits.len() + 1, "{}", period.basis);
            assert!(brackets.is_sorted_by_key(|bracket| bracket.lowest_base), "{}", period.basis);
        }
    }
}
