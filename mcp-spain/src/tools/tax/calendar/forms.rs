//! The rules in `data/aeat-forms.toml`.

use std::collections::BTreeMap;

use mcp_common::text::{fold, list};
use mcp_common::{Error, Result};
use serde::Deserialize;

use super::period::Period;
use super::taxpayer::BusinessType;
use crate::model::data_file::{DataFile, Rules};
use crate::model::words::runs;

static FILE: DataFile<Catalogue> = DataFile::new("aeat-forms.toml", include_str!("../../../../data/aeat-forms.toml"));

pub(super) fn load() -> Result<&'static Rules<Catalogue>> {
    FILE.load()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Catalogue {
    pub(super) debit: DebitMargin,
    pub(super) traits: BTreeMap<String, Vec<String>>,
    pub(super) territories: TerritoryNotes,
    pub(super) notices: Vec<Notice>,
    pub(super) forms: Vec<Form>,
    timetables: BTreeMap<String, Vec<Window>>,
    other_models: BTreeMap<String, String>,
}

/// The working days that AEAT keeps between a direct-debit cut-off and the deadline, and whose holidays count.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DebitMargin {
    pub(super) working_days: usize,
    pub(super) region: String,
    pub(super) local_holidays: Vec<MonthDay>,
}

#[derive(Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub(super) struct MonthDay {
    pub(super) month: i8,
    pub(super) day: i8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TerritoryNotes {
    pub(super) foral: String,
    pub(super) igic: String,
    pub(super) ipsi: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Notice {
    models: Vec<String>,
    from_year: Option<i16>,
    until_year: Option<i16>,
    pub(super) text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Form {
    pub(super) model: String,
    pub(super) name: String,
    pub(super) basis: String,
    #[serde(default)]
    pub(super) is_vat: bool,
    #[serde(default)]
    pub(super) is_informative: bool,
    /// A trait that makes the form due, while the conditions still decide which of its filings is.
    pub(super) certain_with: Option<String>,
    /// Said only when the form is asked for by its number.
    pub(super) details: Option<String>,
    pub(super) filings: Vec<Filing>,
}

/// One way in which a form is filed: by whom, and on which timetable.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Filing {
    timetable: String,
    pub(super) by: Vec<BusinessType>,
    /// A clause that follows "if".
    pub(super) condition: Option<String>,
    /// Who is excused although the filing is otherwise theirs.
    pub(super) except: Option<String>,
    /// Traits that settle the condition.
    #[serde(default)]
    pub(super) met_by: Vec<String>,
    /// Traits without which a described taxpayer is not shown this filing, but the form's usual one.
    #[serde(default)]
    pub(super) only_with: Vec<String>,
    #[serde(default)]
    pub(super) unless: Vec<String>,
}

/// A filing window. Its months are counted from the last month of the period.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Window {
    periods: String,
    from_year: Option<i16>,
    pub(super) opens_in: Option<i8>,
    pub(super) closes_in: i8,
    pub(super) day: i8,
    /// Calendar days from the direct-debit cut-off to the deadline, by the base rule.
    pub(super) debit_days: Option<i8>,
    #[serde(default)]
    pub(super) never_moves: bool,
    #[serde(default)]
    pub(super) by_yearly_order: bool,
}

impl Catalogue {
    pub(super) fn window(&self, filing: &Filing, year: i16, period: Period) -> Option<&Window> {
        let fits = |window: &&Window| period.is_among(&window.periods) && window.from_year.is_none_or(|y| y <= year);
        self.timetables.get(&filing.timetable)?.iter().find(fits)
    }

    /// The periods for which a form is filed in that year.
    pub(super) fn periods(&self, form: &Form, year: i16) -> Vec<Period> {
        let is_filed = |period: &Period| form.filings.iter().any(|filing| self.window(filing, year, *period).is_some());
        Period::all().filter(is_filed).collect()
    }

    /// The forms whose numbers are in `text`: "303", "modelo 303" or "130, 303".
    pub(super) fn named(&self, text: &str) -> Result<Vec<&Form>> {
        let folded = fold(text);
        let mut numbers = runs(&folded);
        numbers.retain(|run| run.starts_with(|c: char| c.is_ascii_digit()));
        if numbers.is_empty() {
            return Err(self.unknown(text));
        }
        numbers.sort_unstable();
        numbers.dedup();
        let find = |number| self.forms.iter().find(|form| form.model == number).ok_or_else(|| self.unknown(number));
        numbers.into_iter().map(find).collect()
    }

    fn unknown(&self, model: &str) -> Error {
        let mut known: Vec<&str> = self.forms.iter().map(|form| form.model.as_str()).collect();
        known.sort_unstable();
        Error::caller(self.other_models.get(&format!("{model:0>3}")).cloned().unwrap_or_else(|| {
            format!("`model` \"{model}\" is not among the modelos known here, which are {}.", list(known))
        }))
    }
}

impl Filing {
    pub(super) fn traits(&self) -> impl Iterator<Item = &String> {
        self.met_by.iter().chain(&self.only_with).chain(&self.unless)
    }
}

impl Notice {
    pub(super) fn concerns(&self, form: &Form, year: i16) -> bool {
        self.models.contains(&form.model)
            && self.from_year.is_none_or(|from| from <= year)
            && self.until_year.is_none_or(|until| year <= until)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_in_the_file_is_defined_and_every_condition_is_a_clause() {
        let catalogue = load().unwrap();
        for filing in catalogue.forms.iter().flat_map(|form| &form.filings) {
            assert!(filing.condition.iter().all(|clause| clause.starts_with("you ")), "{:?}", filing.condition);
            assert!(catalogue.timetables.contains_key(&filing.timetable), "{}", filing.timetable);
            for name in filing.traits() {
                assert!(catalogue.traits.contains_key(name), "{name}");
            }
        }
        for window in catalogue.timetables.values().flatten() {
            assert!(Period::all().any(|period| period.is_among(&window.periods)), "{}", window.periods);
        }
        for model in catalogue.notices.iter().flat_map(|notice| &notice.models) {
            assert!(catalogue.named(model).is_ok(), "{model}");
        }
    }
}
