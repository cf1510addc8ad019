//! A late filing's cost as an answer.

use jiff::civil::Date;
use mcp_common::text::{count, list};
use mcp_common::{Answer, Table};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use super::cost::{Cost, Delay, Law, months_after};
use crate::model::data_file::Rules;
use crate::model::figures::Figure;
use crate::model::interest::known_total;
use crate::model::money::two_decimals;
use crate::tools::tax::interest::InterestRow;

pub(super) struct Filing {
    pub(super) tax: Decimal,
    pub(super) due: Due,
    pub(super) filed_on: Date,
}

pub(super) struct Due {
    pub(super) date: Date,
    pub(super) status: &'static str,
    /// What was due, for the summary: "modelo 303, 1T 2026".
    pub(super) form: Option<String>,
    pub(super) notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct CostReport {
    deadline: String,
    /// Whether the deadline is published, computed or was given.
    deadline_status: &'static str,
    filed_on: String,
    complete_months: i32,
    surcharge_percent: String,
    surcharge_eur: String,
    reduced_surcharge_eur: String,
    /// For the years whose rate is known.
    interest_eur: Option<String>,
    /// Tax, surcharge and interest.
    total_eur: String,
    reduced_total_eur: String,
    interest: Table<InterestRow>,
    basis: String,
    checked_on: String,
}

pub(super) fn answer(law: &Rules<Law>, rate: &'static Figure, filing: Filing) -> Answer<CostReport> {
    let cost = law.cost(rate, filing.tax, filing.due.date, filing.filed_on);
    let interest = cost.as_ref().and_then(|cost| known_total(&cost.interest));
    let owed = filing.tax + interest.unwrap_or_default();
    let (findings, notes) = match &cost {
        Some(cost) => (findings(&filing, cost, owed), notes(law, &filing, cost)),
        None => (vec![on_time(&filing)], vec![]),
    };
    let cost = cost.unwrap_or_default();
    let interest_basis = interest.map(|_| format!("; interest: {}", law.scale.interest_basis));
    let surcharge = CostReport {
        deadline: filing.due.date.to_string(),
        deadline_status: filing.due.status,
        filed_on: filing.filed_on.to_string(),
        complete_months: cost.delay.months,
        surcharge_percent: cost.percent.to_string(),
        surcharge_eur: two_decimals(cost.surcharge),
        reduced_surcharge_eur: two_decimals(cost.reduced),
        interest_eur: interest.map(two_decimals),
        total_eur: two_decimals(owed + cost.surcharge),
        reduced_total_eur: two_decimals(owed + cost.reduced),
        interest: cost.interest.iter().map(InterestRow::from).collect(),
        basis: format!(
            "{}, outside the Basque Country and Navarra{}",
            law.scale.basis,
            interest_basis.unwrap_or_default()
        ),
        checked_on: law.checked_on.to_string(),
    };
    Answer::told(findings, surcharge).notes(filing.due.notes).notes(notes)
}

fn on_time(filing: &Filing) -> String {
    format!(
        "There is no surcharge: {} is on time for {}. The total owed is the tax, {} €.",
        filing.filed_on,
        filing.due.name(),
        two_decimals(filing.tax)
    )
}

/// `owed` is the tax with its known interest.
fn findings(filing: &Filing, cost: &Cost, owed: Decimal) -> Vec<String> {
    let unknown: Vec<i16> = cost.interest.iter().filter(|year| year.amount.is_none()).map(|y| y.from.year()).collect();
    let total = format!(
        "The total owed{} is {} €, or {} € with the reduction for prompt payment.",
        if unknown.is_empty() { "" } else { ", before the interest that is not known," },
        two_decimals(owed + cost.surcharge),
        two_decimals(owed + cost.reduced),
    );
    let [tax, surcharge, reduced] = [filing.tax, cost.surcharge, cost.reduced].map(two_decimals);
    let interest = known_total(&cost.interest).map(two_decimals);
    let interest =
        interest.map(|amount| format!(", and the totals include {amount} € of late interest")).unwrap_or_default();
    let surcharge =
        format!("The surcharge is {} % of {tax} €: {surcharge} €, or {reduced} € reduced{interest}.", cost.percent);
    let assumed = cost.interest.iter().find(|year| year.is_assumed).map(|year| {
        let year = year.from.year();
        format!("The interest of {year} assumes the rate of {}, which stays unless a budget law changes it.", year - 1)
    });
    let left_out = (!unknown.is_empty()).then(|| {
        format!(
            "Late interest for {} is also owed, but is left out of the totals: its rate is not known here.",
            list(unknown)
        )
    });
    let delay = format!("Filing on {} is {} after {}.", filing.filed_on, describe(cost.delay), filing.due.name());
    [Some(total), Some(surcharge), left_out, assumed, Some(delay)].into_iter().flatten().collect()
}

fn describe(delay: Delay) -> String {
    let parts = [(delay.months, "month"), (delay.days, "day")].into_iter().filter(|(number, _)| *number > 0);
    list(parts.map(|(number, noun)| count(number.unsigned_abs() as usize, noun)))
}

fn notes(law: &Law, filing: &Filing, cost: &Cost) -> Vec<String> {
    let (scale, months) = (&law.scale, cost.delay.months);
    let mut notes = Vec::new();
    if cost.delay.days == 0 && months <= scale.months {
        notes.push(format!(
            "Month {months} ends on the very day of filing, and was counted as complete. If the tax office counts it \
             only from the next day, the surcharge is {} %.",
            scale.percent(months - 1)
        ));
    }
    if months < scale.months {
        let next_step = months_after(filing.due.date, months + 1);
        notes.push(format!("It rises to {} % for a filing from {next_step}.", scale.percent(months + 1)));
    }
    notes.push(format!(
        "The {} % reduction needs the tax paid on filing, or under a guaranteed deferral, and the surcharge paid \
         within the time that its notice gives.",
        scale.reduction_percent
    ));
    notes.push(
        "No penalty is added, unless the tax office has already asked for the return: then penalties apply instead. \
         Tax left unpaid on filing also bears the surcharges of art. 28."
            .to_owned(),
    );
    notes
}

impl Due {
    fn name(&self) -> String {
        match &self.form {
            Some(form) => format!("the deadline of {form}, on {} ({})", self.date, self.status),
            None => format!("the deadline of {}", self.date),
        }
    }
}
