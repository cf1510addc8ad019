//! Official figures in sentences.

use std::fmt;

use jiff::civil::Date;
use mcp_common::text::{capitalised, count, list};
use rust_decimal::Decimal;

use crate::model::figures::{Figure, Stretch};
use crate::model::money::two_decimals;
use crate::model::self_employed::Bracket;

const FIGURES_IN_SUMMARY: usize = 3;

/// Both ends are included.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Days {
    pub(super) from: Date,
    pub(super) to: Date,
}

impl From<&Stretch<'_>> for Days {
    fn from(stretch: &Stretch) -> Self {
        Self { from: stretch.from, to: stretch.to }
    }
}

impl fmt::Display for Days {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { from, to } = *self;
        if from == to {
            write!(f, "on {from}")
        } else if (from, to) == (from.first_of_year(), from.last_of_year()) {
            write!(f, "in {}", from.year())
        } else if (from, to) == (from.first_of_month(), from.last_of_month()) {
            write!(f, "in {}", from.strftime("%B %Y"))
        } else {
            write!(f, "from {from} to {to}")
        }
    }
}

/// All that is known of a figure over a stretch, and what is not.
pub(super) fn in_full(figure: &Figure, stretch: &Stretch) -> String {
    let subject = format!("{} {}", capitalised(&figure.title), Days::from(stretch));
    let Some(period) = stretch.period else {
        return format!("{subject} is not known here. {}", nearest_known(figure, stretch.from));
    };
    let said = format!("{subject}: {}.", figure.clauses(period).collect::<Vec<_>>().join("; "));
    match &period.lacks {
        Some(lacks) => format!("{said} Not known here: {lacks}. {}", nearest_known(figure, stretch.from)),
        None => said,
    }
}

fn nearest_known(figure: &Figure, day: Date) -> String {
    let Some(last) = figure.last_known().filter(|last| last.to < day) else {
        let first = figure.periods.iter().find(|period| period.lacks.is_none());
        return first.map(|first| format!("It is known in full from {}.", first.from)).unwrap_or_default();
    };
    let stays = if figure.stays_with_budget { ", which stays unless a budget law changes it" } else { "" };
    format!("The last known, up to {}, is {}{stays}.", last.to, figure.clauses(last).next().unwrap_or_default())
}

/// For a question about today: what follows, if it is already set.
pub(super) fn next_change(figure: &Figure, today: Date) -> Option<String> {
    let next = figure.periods.iter().find(|period| period.from > today)?;
    Some(format!("From {}: {}.", next.from, figure.clauses(next).next()?))
}

/// The headlines of the first few figures, and then what is not known.
pub(super) fn of_sheet(figures: &[Figure], days: Days) -> String {
    let (mut known, mut unknown) = (Vec::new(), Vec::new());
    for figure in figures {
        let mut headlines = Vec::new();
        for stretch in figure.stretches(days.from, days.to) {
            let part = Days::from(&stretch);
            let when = if part == days { String::new() } else { format!(" {part}") };
            let Some(period) = stretch.period else {
                unknown.push(format!("{}{when}", figure.title));
                continue;
            };
            headlines.extend(figure.clauses(period).next().map(|headline| headline + &when));
            unknown.extend(period.lacks.as_ref().map(|lacks| format!("{lacks} of {}{when}", figure.title)));
        }
        known.extend((!headlines.is_empty()).then(|| format!("{}: {}.", capitalised(&figure.title), list(headlines))));
    }
    if known.is_empty() {
        return format!("No official figure {days} is known here.");
    }
    let gaps = if unknown.is_empty() { String::new() } else { format!(" Not known here: {}.", unknown.join("; ")) };
    let more = known.len().saturating_sub(FIGURES_IN_SUMMARY);
    let more = if more == 0 { String::new() } else { format!(" The table has {}.", count(more, "more figure")) };
    known.truncate(FIGURES_IN_SUMMARY);
    format!("Official figures {days}. {}{more}{gaps}", known.join(" "))
}

pub(super) fn payment(income: Decimal, year: i16, percent: Decimal, bracket: &Bracket) -> String {
    format!(
        "A self-employed person who nets {} € a month in {year} pays at least {} € a month: {percent} % of {} €, the \
         lowest base of bracket {}. On its highest base, {} €, the payment is {} €.",
        two_decimals(income),
        two_decimals(bracket.lowest_payment),
        two_decimals(bracket.lowest_base),
        bracket.name,
        two_decimals(bracket.highest_base),
        two_decimals(bracket.highest_payment),
    )
}

pub(super) fn range_of_payments(brackets: &[Bracket]) -> Option<String> {
    Some(format!(
        "The least that can be paid runs from {} € a month in the lowest bracket to {} € in the highest.",
        two_decimals(brackets.first()?.lowest_payment),
        two_decimals(brackets.last()?.lowest_payment)
    ))
}
