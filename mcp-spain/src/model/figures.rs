//! Figures that a norm sets for a period, such as the minimum wage and the legal interest.

use std::collections::{BTreeMap, BTreeSet};

use jiff::ToSpan;
use jiff::civil::Date;
use mcp_common::text::{list, words};
use mcp_common::{Error, Result};
use rust_decimal::Decimal;
use serde::Deserialize;

use super::data_file::{DataFile, Rules};
use super::self_employed::Brackets;

static FILE: DataFile<Figures> = DataFile::new("figures.toml", include_str!("../../data/figures.toml"));

pub(crate) const LEGAL_INTEREST: &str = "legal_interest";
pub(crate) const TAX_INTEREST: &str = "tax_late_interest";
pub(crate) const COMMERCIAL_INTEREST: &str = "commercial_late_interest";
pub(crate) const SELF_EMPLOYED: &str = "self_employed";
/// The status of a time that no period covers.
pub(crate) const NOT_KNOWN: &str = "not known";

pub(crate) fn load() -> Result<&'static Rules<Figures>> {
    FILE.load()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Figures {
    #[serde(rename = "figures")]
    pub(crate) all: Vec<Figure>,
    pub(crate) self_employed: Brackets,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Figure {
    pub(crate) name: String,
    aliases: Vec<String>,
    /// Such as "the legal interest".
    pub(crate) title: String,
    says: Vec<String>,
    /// By the name of the value that each bears on.
    #[serde(default)]
    notes: BTreeMap<String, String>,
    #[serde(default)]
    pub(crate) stays_with_budget: bool,
    /// Oldest first.
    pub(crate) periods: Vec<Period>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Period {
    pub(crate) from: Date,
    pub(crate) to: Date,
    pub(crate) values: BTreeMap<String, Decimal>,
    pub(crate) lacks: Option<String>,
    certainty: Certainty,
    pub(crate) basis: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Certainty {
    Published,
    Extended,
    Secondary,
}

/// Days, both included, over which a figure is the same, or is not known.
#[derive(Clone, Copy)]
pub(crate) struct Stretch<'a> {
    pub(crate) from: Date,
    pub(crate) to: Date,
    pub(crate) period: Option<&'a Period>,
}

impl Figures {
    /// The figure that goes by that name, in English or Spanish.
    pub(crate) fn named(&self, typed: &str) -> Result<&Figure> {
        let wanted = words(typed);
        let is_named = |figure: &&Figure| figure.aliases.iter().chain([&figure.name]).any(|name| words(name) == wanted);
        self.all.iter().find(is_named).ok_or_else(|| {
            let names = list(self.all.iter().map(|figure| &figure.name));
            Error::caller(format!(
                "`figure`: \"{typed}\" is none of {names}. The IPC and Euribor are in get_statistic."
            ))
        })
    }
}

impl Figure {
    /// From the legal interest, that on a debt which a court has ordered paid.
    pub(crate) fn after_judgment(&self) -> Self {
        let note =
            "It runs from the first judgment, unless the parties or a special law set another rate (LEC art. 576).";
        let mut rate = Self { title: "the interest after a judgment".to_owned(), ..self.clone() };
        rate.notes = BTreeMap::from([("percent".to_owned(), note.to_owned())]);
        for period in &mut rate.periods {
            period.values.values_mut().for_each(|percent| *percent += Decimal::TWO);
            period.basis.push_str(", plus two points");
        }
        rate
    }

    /// Every day from `first` to `last`, divided where the figure changes.
    pub(crate) fn stretches(&self, first: Date, last: Date) -> Vec<Stretch<'_>> {
        let starting = |from: Date| {
            let (to, period) = match self.periods.iter().find(|period| from <= period.to) {
                Some(period) if period.from <= from => (period.to, Some(period)),
                Some(later) => (later.from.saturating_sub(1.day()), None),
                None => (last, None),
            };
            (from <= last).then_some(Stretch { from, to: to.min(last), period })
        };
        std::iter::successors(starting(first), |before| starting(before.to.tomorrow().ok()?)).collect()
    }

    /// The newest period of which everything is known.
    pub(crate) fn last_known(&self) -> Option<&Period> {
        self.periods.iter().rfind(|period| period.lacks.is_none())
    }

    /// The notes that bear on the values of those periods, and on how sure they are.
    pub(crate) fn notes_on<'a>(&self, periods: impl Iterator<Item = &'a Period>) -> Vec<String> {
        let periods: Vec<_> = periods.collect();
        let is_given = |name: &String| periods.iter().any(|period| period.values.contains_key(name));
        let own = self.notes.iter().filter(|(name, _)| is_given(name)).map(|(_, note)| note.clone());
        own.chain(notes_on_certainty(periods.iter().copied())).collect()
    }

    /// What can be said of that period, the headline first.
    pub(crate) fn clauses(&self, period: &Period) -> impl Iterator<Item = String> {
        let filled = |clause: &String| {
            let fill =
                |text: String, (name, value): (_, &Decimal)| text.replace(&format!("{{{name}}}"), &value.to_string());
            period.values.iter().fold(clause.clone(), fill)
        };
        self.says.iter().map(filled).filter(|clause| !clause.contains('{'))
    }
}

/// What each status other than "published" means, if one of the periods has it.
pub(crate) fn notes_on_certainty<'a>(periods: impl Iterator<Item = &'a Period>) -> BTreeSet<String> {
    let note = |period: &Period| match period.certainty {
        Certainty::Published => None,
        Certainty::Extended => {
            Some("In a year with no budget law, the figure of the last one stays: \"extended budget\".")
        }
        Certainty::Secondary => {
            Some("A \"secondary source\" value was read in others' tables, not in the norm itself.")
        }
    };
    periods.filter_map(note).map(str::to_owned).collect()
}

impl Period {
    /// The value of a figure that is a rate.
    pub(crate) fn percent(&self) -> Option<Decimal> {
        self.values.get("percent").copied()
    }

    pub(crate) fn status(&self) -> &'static str {
        match (&self.lacks, self.certainty) {
            (Some(_), _) => "partly known",
            (None, Certainty::Published) => "published",
            (None, Certainty::Extended) => "extended budget",
            (None, Certainty::Secondary) => "secondary source",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_are_in_order_and_only_one_that_says_so_lacks_a_value() {
        for figure in &load().unwrap().all {
            assert!(figure.periods.is_sorted_by(|before, after| before.to < after.from), "{}", figure.name);
            for period in &figure.periods {
                let said = figure.clauses(period).count();
                assert!(period.from <= period.to && said > 0 && period.basis.contains("BOE-A-"), "{}", period.basis);
                assert_eq!(said < figure.says.len(), period.lacks.is_some(), "{}", period.basis);
            }
        }
    }

    #[test]
    fn no_interest_rate_has_a_gap() {
        for name in [LEGAL_INTEREST, TAX_INTEREST, COMMERCIAL_INTEREST] {
            let periods = &load().unwrap().named(name).unwrap().periods;
            assert!(periods.is_sorted_by(|before, after| before.to.tomorrow().unwrap() == after.from), "{name}");
        }
    }
}
