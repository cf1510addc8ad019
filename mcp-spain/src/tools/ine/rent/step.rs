//! One update of a rent, with INE's rounding.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use jiff::civil::Date;
use mcp_common::{Error, Result};
use rust_decimal::{Decimal, RoundingStrategy};

use crate::model::money::round_to_cents;
use crate::model::periods::Month;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Index {
    Cpi,
    Irav,
}

impl Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Cpi => "CPI",
            Self::Irav => "IRAV",
        })
    }
}

/// INE's published figures: the CPI as an index, and the IRAV as a yearly percentage.
#[derive(Default)]
pub(super) struct Figures {
    pub(super) cpi: BTreeMap<Month, Decimal>,
    pub(super) irav: BTreeMap<Month, Decimal>,
}

/// What a rent is multiplied by, and where that comes from.
#[derive(Clone)]
pub(super) struct Change {
    pub(super) factor: Decimal,
    pub(super) working: String,
}

impl Change {
    pub(super) fn by_percent(percent: Decimal, working: String) -> Self {
        Self { factor: Decimal::ONE + percent / Decimal::ONE_HUNDRED, working }
    }

    pub(super) fn percent(&self) -> Decimal {
        ((self.factor - Decimal::ONE) * Decimal::ONE_HUNDRED).normalize()
    }

    pub(super) fn applied_to(&self, rent: Decimal) -> Decimal {
        round_to_cents(rent.saturating_mul(self.factor))
    }
}

impl Figures {
    /// INE rounds the ratio to three decimals before it multiplies the rent.
    pub(super) fn cpi_change(&self, from: Month, to: Month) -> Result<Change> {
        let (last, first) = (value(&self.cpi, Index::Cpi, to)?, value(&self.cpi, Index::Cpi, from)?);
        let ratio = last.checked_div(first).ok_or_else(|| Error::service("INE", "sent a CPI index of zero."))?;
        let factor = ratio.round_dp_with_strategy(3, RoundingStrategy::MidpointAwayFromZero);
        Ok(Change { factor, working: format!("{last:.3} ({to}) / {first:.3} ({from}) = {factor:.3}") })
    }

    /// The change over the twelve months to `month`.
    pub(super) fn yearly_change(&self, index: Index, month: Month) -> Result<Change> {
        match index {
            Index::Cpi => self.cpi_change(month.plus(-12), month),
            Index::Irav => value(&self.irav, index, month)
                .map(|percent| Change::by_percent(percent, format!("IRAV of {month} = {percent:.2} %"))),
        }
    }
}

fn value(values: &BTreeMap<Month, Decimal>, index: Index, month: Month) -> Result<Decimal> {
    values.get(&month).copied().ok_or_else(|| {
        let known = match (values.keys().next(), values.keys().next_back()) {
            (Some(first), _) if month < *first => format!(" The series that INE sent starts at {first}."),
            (_, Some(last)) if month > *last => format!(" The last month published is {last}."),
            _ => String::new(),
        };
        Error::caller(format!("INE has no final {index} for {month}, which this update needs.{known}"))
    })
}

pub(super) struct Step {
    pub(super) anniversary: Option<Date>,
    /// The contract's index, or the IRAV where its ceiling set the figure.
    pub(super) index: Index,
    pub(super) month: Month,
    pub(super) change: Change,
    pub(super) limited_by: Option<String>,
    pub(super) before: Decimal,
}

impl Step {
    pub(super) fn after(&self) -> Decimal {
        self.change.applied_to(self.before)
    }
}

/// The update from one month's index to another's, with no cap.
pub(super) fn between(rent: Decimal, index: Index, from: Month, to: Month, figures: &Figures) -> Result<Vec<Step>> {
    let step = |month, change, before| Step { anniversary: None, index, month, change, limited_by: None, before };
    if index == Index::Cpi {
        return Ok(vec![step(to, figures.cpi_change(from, to)?, rent)]);
    }
    let mut steps: Vec<Step> = Vec::new();
    for year in 1..=to.since(from) / 12 {
        let month = from.plus(12 * year);
        steps.push(step(month, figures.yearly_change(index, month)?, steps.last().map_or(rent, Step::after)));
    }
    Ok(steps)
}
