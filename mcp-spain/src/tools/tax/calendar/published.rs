//! The dates in `data/aeat-published.toml`.

use std::collections::BTreeMap;

use jiff::civil::Date;
use mcp_common::Result;
use serde::Deserialize;

use super::period::Period;
use crate::model::data_file::{DataFile, Rules};

static FILE: DataFile<Published> =
    DataFile::new("aeat-published.toml", include_str!("../../../../data/aeat-published.toml"));

pub(super) fn load() -> Result<&'static Rules<Published>> {
    FILE.load()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Published {
    pub(super) publications: Vec<Publication>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Publication {
    pub(super) name: String,
    pub(super) days: Vec<Day>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Day {
    pub(super) opens: Option<Date>,
    pub(super) deadline: Date,
    pub(super) debit: Option<Date>,
    /// "2026-1T" to "130 303".
    pub(super) due: BTreeMap<String, String>,
}

impl Published {
    /// The name of the publication that dates a return, and its dates. A later entry corrects an earlier one.
    pub(super) fn find(&self, model: &str, year: i16, period: Period) -> Option<(&str, &Day)> {
        let key = format!("{year}-{period}");
        let lists_it = |day: &&Day| day.due.get(&key).is_some_and(|models| models.split(' ').any(|m| m == model));
        let mut latest_first = self.publications.iter().rev();
        latest_first.find_map(|publication| Some((publication.name.as_str(), publication.days.iter().find(lists_it)?)))
    }
}
