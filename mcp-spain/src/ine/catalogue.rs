//! The codes behind the indicators that can be asked for by name.

use std::collections::BTreeMap;

use mcp_common::text::{list, words};
use mcp_common::{Error, Result};
use serde::Deserialize;

use crate::rules::DataFile;

pub(crate) static CATALOGUE: DataFile<Catalogue> = DataFile::new("ine.toml", include_str!("../../data/ine.toml"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Catalogue {
    pub(crate) cpi_index: String,
    pub(crate) irav: String,
    pub(crate) cpi_publication: u32,
    pub(super) municipalities: Municipalities,
    pub(super) indicators: Vec<Indicator>,
    pub(super) replaced: BTreeMap<String, String>,
    pub(super) surveys: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
pub(super) struct Municipalities {
    pub(super) table: u32,
    pub(super) variable: u32,
    pub(super) operation: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Indicator {
    pub(super) name: String,
    aliases: Vec<String>,
    /// Codes with their English names.
    pub(super) series: Vec<(String, String)>,
    pub(super) table: Option<u32>,
    #[serde(default)]
    pub(super) ranges_from_table: bool,
}

impl Indicator {
    /// Each of its names, as folded words.
    pub(super) fn names(&self) -> impl Iterator<Item = Vec<String>> {
        self.aliases.iter().chain([&self.name]).map(|name| words(name))
    }
}

impl Catalogue {
    pub(super) fn indicator(&self, typed: &str) -> Result<&Indicator> {
        let wanted = words(typed);
        self.indicators.iter().find(|indicator| indicator.names().any(|name| name == wanted)).ok_or_else(|| {
            Error::caller(format!(
                "`indicator`: \"{typed}\" is none of {}. Find other data with search_statistics.",
                list(self.indicators.iter().map(|indicator| &indicator.name))
            ))
        })
    }

    pub(super) fn english_name(&self, code: &str) -> Option<&str> {
        let mut series = self.indicators.iter().flat_map(|indicator| &indicator.series);
        series.find(|(known, _)| known == code).map(|(_, name)| name.as_str())
    }
}
