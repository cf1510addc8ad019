//! A debt's interest as an answer.

use jiff::ToSpan;
use jiff::civil::Date;
use mcp_common::text::{capitalised, count, list};
use mcp_common::{Answer, Table};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::figures::{Figure, NOT_KNOWN, Period};
use crate::model::interest::{Accrual, accrue, known_total};
use crate::model::money::two_decimals;

pub(super) struct Debt {
    pub(super) amount: Decimal,
    pub(super) from: Date,
    /// Bears no interest itself.
    pub(super) paid_on: Date,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct InterestReport {
    amount_eur: String,
    days: usize,
    /// Left out if some period has no rate.
    interest_eur: Option<String>,
    /// The amount and its interest.
    total_eur: Option<String>,
    /// In their place: the interest of the periods that have one.
    known_interest_eur: Option<String>,
    interest: Table<InterestRow>,
    checked_on: String,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::tools::tax) struct InterestRow {
    from: String,
    to: String,
    days: i16,
    rate_percent: Option<String>,
    interest_eur: Option<String>,
    status: &'static str,
    basis: Option<String>,
}

pub(super) fn answer(rate: &Figure, debt: &Debt, checked_on: Date) -> Answer<InterestReport> {
    let accruals = accrue(rate, debt.amount, debt.from, debt.paid_on.saturating_sub(1.day()));
    let known = known_total(&accruals);
    let whole = accruals.iter().map(|accrual| accrual.amount).sum::<Option<Decimal>>();
    let days = accruals.iter().map(|accrual| usize::from(accrual.days.unsigned_abs())).sum();
    let question = format!(
        "{} on {} € from {} to {} ({})",
        rate.title,
        two_decimals(debt.amount),
        debt.from,
        debt.paid_on,
        count(days, "day")
    );
    let mut sentences = vec![match whole {
        Some(interest) => format!(
            "{} is {} €, which makes {} € in all.",
            capitalised(&question),
            two_decimals(interest),
            two_decimals(debt.amount + interest)
        ),
        None => format!("There is no total for {question}: the rate {} is not known here.", gaps(&accruals)),
    }];
    let partial = known.filter(|_| whole.is_none()).map(two_decimals);
    sentences.extend(partial.as_ref().map(|interest| format!("The other days bear {interest} €.")));
    sentences.extend(accruals.iter().find_map(assumption));
    let report = InterestReport {
        amount_eur: two_decimals(debt.amount),
        days,
        interest_eur: whole.map(two_decimals),
        total_eur: whole.map(|interest| two_decimals(debt.amount + interest)),
        known_interest_eur: partial,
        interest: accruals.iter().map(InterestRow::from).collect(),
        checked_on: checked_on.to_string(),
    };
    Answer::new(sentences.join(" "), report)
        .note(
            "Simple interest: amount × rate × days ÷ the 365 or 366 days of the year, rounded in each period. The first \
             day counts, and the day of payment does not.",
        )
        .notes(rate.notes_on(accruals.iter().filter_map(|accrual| accrual.period)))
}

fn gaps(accruals: &[Accrual]) -> String {
    let runs = accruals.chunk_by(|before, after| before.amount.is_none() == after.amount.is_none());
    list(runs.filter_map(|run| {
        let (first, last) = (run.first()?, run.last()?);
        first.amount.is_none().then(|| format!("from {} to {}", first.from, last.to))
    }))
}

fn assumption(accrual: &Accrual) -> Option<String> {
    let year = accrual.from.year();
    let (amount, percent) = (accrual.amount.filter(|_| accrual.is_assumed)?, accrual.period?.percent()?);
    Some(format!(
        "The rate for {year} is not known here: its {} € assume the {percent} % of {}, which stays unless a budget law \
         changes it.",
        two_decimals(amount),
        year - 1
    ))
}

impl From<&Accrual<'_>> for InterestRow {
    fn from(accrual: &Accrual) -> Self {
        Self {
            from: accrual.from.to_string(),
            to: accrual.to.to_string(),
            days: accrual.days,
            rate_percent: accrual.period.and_then(Period::percent).map(|percent| percent.to_string()),
            interest_eur: accrual.amount.map(two_decimals),
            status: if accrual.is_assumed { "assumed" } else { accrual.period.map_or(NOT_KNOWN, Period::status) },
            basis: accrual.period.map(|period| period.basis.clone()),
        }
    }
}
