//! The answer for a contract's yearly updates.

use jiff::civil::Date;
use mcp_common::Answer;
use mcp_common::text::{count, list};
use rust_decimal::Decimal;

use super::answer::{RentReport, standing_notes};
use super::contract::{Ceiling, Contract, IRAV_CEILING, Update, without_repealed_caps};
use super::law::Use;
use super::step::{Figures, Index};
use crate::model::money::two_decimals;

/// The rest become notes.
const CAUTIONS_IN_SUMMARY: usize = 2;

pub(super) struct Yearly<'a> {
    pub(super) contract: &'a Contract<'a>,
    pub(super) rent: Decimal,
    pub(super) updates: &'a [Update<'a>],
    pub(super) next: Date,
}

impl Yearly<'_> {
    pub(super) fn answer(&self, opening: &str, figures: &Figures) -> Answer<RentReport> {
        let Self { contract, rent, updates, next } = *self;
        let mut report = RentReport::new(rent, updates.iter().map(|update| &update.step));
        report.next_anniversary = Some(next.to_string());
        let Some((last, earlier)) = updates.split_last() else {
            return Answer::new(format!("{opening}{}", self.not_yet()), report).notes(standing_notes(
                contract.law,
                contract.used_for,
                next,
                &[],
            ));
        };

        let updated = format!("{} after {}", report.headline(), count(updates.len(), "yearly update"));
        let headline = format!("{opening}{updated}, the last on {} {}.", last.day, what_set(last));

        // What may make the figure wrong comes before what the parties could do about it.
        let mut cautions = Vec::from_iter(reference_price(updates));
        let unknown: Vec<_> = updates.iter().filter(|update| update.ceiling == Ceiling::Unknown).collect();
        if !unknown.is_empty() {
            let months = list(unknown.iter().map(|update| update.step.month));
            cautions.push(format!("The IRAV of {months} is not to hand: if it was lower, it is the limit."));
            report.caps_not_applied = vec![IRAV_CEILING.to_owned()];
        }
        let other_months: Vec<String> = updates.iter().filter_map(|update| other_month(update, figures)).collect();
        if !other_months.is_empty() {
            cautions.push(
                "INE's release day was not found and falls near the anniversary, so the month is assumed.".into(),
            );
        }
        cautions.extend(self.repealed_caps());
        cautions.extend(new_agreement(last));
        let mut limits: Vec<&String> = earlier.iter().filter_map(|update| update.step.limited_by.as_ref()).collect();
        limits.dedup();
        cautions.extend((!limits.is_empty()).then(|| format!("Earlier updates were limited by {}.", list(limits))));

        let mut notes = cautions.split_off(cautions.len().min(CAUTIONS_IN_SUMMARY));
        notes.extend(other_months);
        notes.extend(self.assumptions());
        let indices: Vec<Index> = updates.iter().map(|update| update.unlimited.0).collect();
        notes.extend(standing_notes(contract.law, contract.used_for, last.day, &indices));
        Answer::new([vec![headline], cautions].concat().join(" "), report).notes(notes)
    }

    fn not_yet(&self) -> String {
        let (contract, next) = (self.contract, self.next);
        let index = contract.index_on(next);
        let ceiling = (index == Index::Cpi && contract.irav_limits(next)).then_some(IRAV_CEILING);
        let limits = list(ceiling.into_iter().chain(contract.cap_on(next).map(|cap| cap.name.as_str())));
        let within = if limits.is_empty() { limits } else { format!(", within {limits}") };
        format!(
            "The rent stays at {} €: no anniversary has come in that time. The next is on {next}, by the {index}{within}.",
            two_decimals(self.rent)
        )
    }

    fn repealed_caps(&self) -> Option<String> {
        let (day, act) = self.updates.iter().find_map(|update| Some((update.day, update.cap_repealed_by()?)))?;
        Some(format!(
            "The cap of {day} was later repealed ({act}), and the law does not say if it still counts: without it, the \
             rent would be {} €.",
            two_decimals(without_repealed_caps(self.rent, self.updates))
        ))
    }

    fn assumptions(&self) -> Vec<String> {
        let (contract, irav) = (self.contract, &self.contract.law.irav);
        if contract.used_for != Use::Housing {
            let index = contract.agreed.unwrap_or(Index::Cpi);
            return vec![format!("This assumes an update at each anniversary listed, by the last {index} published.")];
        }
        let (side, from, basis) = if contract.is_signed_under_irav() {
            ("on or after", irav.applies_from, &irav.basis)
        } else {
            ("before", irav.binds_all_from, &irav.binds_all_basis)
        };
        let mut notes = vec![
            "This assumes a home (if not, give `use`), let from the day of signing and updated at each anniversary \
             listed, with no new agreement."
                .to_owned(),
        ];
        if self.updates.iter().any(|update| update.day >= from) {
            notes.push(format!(
                "It was signed {side} {}, so the IRAV is the ceiling for anniversaries from {from} ({basis}).",
                irav.contracts_from
            ));
        }
        let clause_needed_from = contract.law.lau.clause_needed_from;
        if contract.signed_on < clause_needed_from {
            notes.push(format!(
                "A contract from before {clause_needed_from} follows an earlier wording of art. 18, under which the CPI \
                 applies even without a clause, and the month is the last one published at signing."
            ));
        }
        notes
    }
}

fn what_set(update: &Update) -> String {
    let (step, (index, unlimited)) = (&update.step, &update.unlimited);
    let (month, percent) = (step.month, step.change.percent());
    let own = format!("the {index} of {month} was {} %", unlimited.percent());
    match (update.cap.filter(|_| update.without_cap.is_some()), update.ceiling) {
        (Some(cap), _) => format!("by {}; {own}", cap.name),
        (None, Ceiling::Reached) => format!("by the IRAV of {month} ({percent} %), its ceiling; {own}"),
        (None, _) => format!("by the {index} of {month} ({percent} %)"),
    }
}

/// What the parties could agree in place of the cap that set this update.
fn new_agreement(update: &Update) -> Option<String> {
    let (cap, change) = (update.cap.filter(|cap| cap.repealed_by.is_none())?, update.without_cap.as_ref()?);
    let who = if cap.binds_large_landlords_anyway { ", unless the landlord is a large one (gran tenedor)" } else { "" };
    let (percent, rent) = (change.percent(), two_decimals(change.applied_to(update.step.before)));
    let instead = match update.ceiling {
        Ceiling::NotReached => format!("the {} would give {rent} €", update.unlimited.0),
        Ceiling::Reached => format!("{IRAV_CEILING} of {percent} % would give {rent} €"),
        Ceiling::Unknown => format!("{IRAV_CEILING} would then apply"),
    };
    Some(format!("A new agreement can lift that cap{who}: {instead}."))
}

fn reference_price(updates: &[Update]) -> Option<String> {
    let is_bound = |update: &&Update| update.cap.is_some_and(|cap| cap.no_rise_above_reference_price);
    let first = updates.iter().filter(is_bound).find(|update| update.step.after() > update.step.before)?;
    Some(format!(
        "No rise is allowed on {} if {} € is above the top of the official reference price for the home, which \
         cannot be looked up here.",
        first.day,
        two_decimals(first.step.before)
    ))
}

fn other_month(update: &Update, figures: &Figures) -> Option<String> {
    let month = update.step.month.plus(1);
    let change = figures.yearly_change(update.unlimited.0, month);
    let rate = change.map(|change| format!(" ({} % before any cap)", change.percent())).unwrap_or_default();
    (!update.is_month_certain).then(|| format!("{}: if {month} was already out, it applies instead{rate}.", update.day))
}
