//! An updated rent as an answer.

use jiff::civil::Date;
use mcp_common::text::{count, list};
use mcp_common::{Answer, Result, Table};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use super::contract::{Contract, Updates};
use super::law::Law;
use super::step::{Index, Step};
use crate::ine::Month;
use crate::money::two_decimals;

#[derive(Serialize, JsonSchema)]
pub(super) struct RentReport {
    rent_eur: String,
    updated_rent_eur: String,
    increase_eur: String,
    next_anniversary: Option<String>,
    caps_not_applied: Vec<String>,
    updates: Table<UpdateRow>,
}

#[derive(Serialize, JsonSchema)]
struct UpdateRow {
    anniversary: Option<String>,
    index: String,
    month: String,
    change_percent: String,
    sum: String,
    rent_eur: String,
}

impl RentReport {
    fn new(rent: Decimal, steps: &[Step]) -> Self {
        let updated = steps.last().map_or(rent, Step::after);
        let row = |step: &Step| UpdateRow {
            anniversary: step.anniversary.map(|day| day.to_string()),
            index: step.index.to_string(),
            month: step.month.to_string(),
            change_percent: step.change.percent().to_string(),
            sum: format!("{}; {} × {}", step.change.working, two_decimals(step.before), step.change.factor.normalize()),
            rent_eur: two_decimals(step.after()),
        };
        Self {
            rent_eur: two_decimals(rent),
            updated_rent_eur: two_decimals(updated),
            increase_eur: two_decimals(updated - rent),
            next_anniversary: None,
            caps_not_applied: Vec::new(),
            updates: steps.iter().map(row).collect(),
        }
    }

    fn headline(&self) -> String {
        let sign = if self.increase_eur.starts_with('-') { "" } else { "+" };
        format!("{} € becomes {} € ({sign}{} €)", self.rent_eur, self.updated_rent_eur, self.increase_eur)
    }
}

/// `by_irav` is the same update by the IRAV, for a caller who named no index.
pub(super) fn between(
    law: &Law,
    rent: Decimal,
    index: Index,
    months: [Month; 2],
    steps: &[Step],
    by_irav: Option<Result<Vec<Step>>>,
) -> Answer<RentReport> {
    let [from, to] = months;
    let mut report = RentReport::new(rent, steps);
    // A month's index serves the anniversaries of the two months after it.
    let (first, last) = (from.plus(13).min(to).first_day(), to.plus(3).first_day());
    let caps = law.caps.iter().filter(|cap| cap.from < last && first <= cap.to);
    let name_with_dates = caps.map(|cap| format!("{}, for anniversaries from {} to {}", cap.name, cap.from, cap.to));
    report.caps_not_applied = name_with_dates.collect();
    if index == Index::Cpi && last > law.irav.applies_from {
        let (basis, since) = (&law.irav.basis, law.irav.contracts_from);
        report.caps_not_applied.push(format!("the IRAV ceiling ({basis}), for contracts signed from {since}"));
    }
    let rates = |steps: &[Step]| list(steps.iter().map(|step| format!("{} %", step.change.percent())));
    let (beside, failure) = match by_irav {
        Some(Ok(steps)) => {
            (format!(" By the IRAV ({}), {}.", rates(&steps), RentReport::new(rent, &steps).headline()), None)
        }
        Some(Err(error)) => (String::new(), Some(format!("The rent by the IRAV is left out: {error}"))),
        None => (String::new(), None),
    };
    let summary = format!(
        "{} by the {index} from {from} to {to} ({}).{beside} This is the index alone, with no legal cap applied.",
        report.headline(),
        rates(steps)
    );
    Answer::new(summary, report)
        .notes(failure)
        .note("Give `signed_on` to have the index, the months and the caps chosen for a contract.")
        .notes(standing_notes(law, steps))
}

pub(super) fn for_contract(contract: &Contract, rent: Decimal, updates: Updates, next: Date) -> Answer<RentReport> {
    let Updates { steps, not_applied, if_capped, has_assumed_month, mut notes } = updates;
    let mut report = RentReport::new(rent, &steps);
    report.next_anniversary = Some(next.to_string());
    let Some((last, day)) = steps.last().and_then(|last| Some((last, last.anniversary?))) else {
        let summary = format!(
            "The rent stays at {} €: no anniversary has come in that time. The next is on {next}, by the {}.",
            report.rent_eur,
            contract.index_on(next)
        );
        return Answer::new(summary, report).notes(standing_notes(contract.law, &steps));
    };

    let mut sentences = vec![format!(
        "{} after {}, the last on {day} by the {} of {} ({} %).",
        report.headline(),
        count(steps.len(), "yearly update"),
        last.index,
        last.month,
        last.change.percent()
    )];
    let mut applied: Vec<&String> = steps.iter().filter_map(|step| step.capped_by.as_ref()).collect();
    applied.dedup();
    if !applied.is_empty() {
        sentences.push(format!("Limited by {}.", list(applied)));
    }
    if !not_applied.is_empty() {
        sentences
            .push(format!("The rent that may be charged can be lower: {} could not be applied.", list(&not_applied)));
    }
    sentences.extend(if_capped);
    if has_assumed_month {
        sentences
            .push("INE's release day was not found and falls near the anniversary, so the month is assumed.".into());
    }
    report.caps_not_applied = not_applied;
    notes.extend(contract_notes(contract));
    Answer::new(sentences.join(" "), report).notes(notes).notes(standing_notes(contract.law, &steps))
}

fn contract_notes(contract: &Contract) -> Vec<String> {
    let (irav, lau) = (&contract.law.irav, &contract.law.lau);
    let (since, basis) = (irav.contracts_from, &irav.basis);
    let regime = if contract.is_under_irav() {
        format!("Signed on or after {since}, so the IRAV is the ceiling from {} ({basis}).", irav.applies_from)
    } else {
        format!("Signed before {since}, so the IRAV does not bind it (Ley 12/2023, transitional provision 4).")
    };
    let mut notes = vec![format!(
        "{regime} Assumed: a home, let from the day of signing, updated at each anniversary listed, with no new \
         agreement, and the CPI wherever the IRAV is not used."
    )];
    if contract.signed_on < lau.clause_needed_from {
        notes.push(format!(
            "A contract from before {} follows an earlier wording of art. 18, under which the CPI applies even \
             without a clause, and the month is the last one published at signing.",
            lau.clause_needed_from
        ));
    }
    notes
}

fn standing_notes(law: &Law, steps: &[Step]) -> Vec<String> {
    let mut notes = vec![format!(
        "Own calculation from INE's data, not a ruling on what may be charged. Under {}, a rent is updated only on \
         the contract's anniversary and if the contract says so (a clause that names no index means the IGC), and is \
         due from the month after written notice.",
        law.lau.basis
    )];
    if steps.iter().any(|step| step.index == Index::Cpi) {
        notes.push(
            "The CPI ratio is rounded to three decimals, as INE says; its calculator can differ slightly.".into(),
        );
    }
    notes
}
