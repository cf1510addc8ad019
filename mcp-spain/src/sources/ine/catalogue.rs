//! The codes behind the indicators that can be asked for by name.

use std::collections::BTreeMap;

use mcp_common::text::{list, words};
use mcp_common::{Error, Result};
use serde::Deserialize;

use crate::model::data_file::DataFile;

pub(crate) static CATALOGUE: DataFile<Catalogue> = DataFile::new("ine.toml", include_str!("../../../data/ine.toml"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Catalogue {
    pub(crate) cpi_index: String,
    pub(crate) irav: String,
    pub(crate) cpi_publication: u32,
    pub(crate) municipalities: Municipalities,
    pub(crate) indicators: Vec<Indicator>,
    pub(crate) replaced: BTreeMap<String, String>,
    pub(crate) surveys: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
pub(crate) struct Municipalities {
    pub(crate) table: u32,
    pub(crate) variable: u32,
    pub(crate) operation: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Indicator {
    pub(crate) name: String,
    aliases: Vec<String>,
    pub(crate) series: Vec<NamedSeries>,
    pub(crate) table: Option<u32>,
    #[serde(default)]
    pub(crate) ranges_from_table: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedSeries {
    pub(crate) code: String,
    /// In English.
    pub(crate) name: String,
    #[serde(default)]
    pub(super) is_percent: bool,
}

impl Indicator {
    /// Each of its names, as folded words.
    pub(crate) fn names(&self) -> impl Iterator<Item = Vec<String>> {
        self.aliases.iter().chain([&self.name]).map(|name| words(name))
    }
}

impl Catalogue {
    pub(crate) fn indicator(&self, typed: &str) -> Result<&Indicator> {
        let wanted = words(typed);
        self.indicators.iter().find(|indicator| indicator.names().any(|name| name == wanted)).ok_or_else(|| {
            Error::caller(format!(
                "`indicator`: \"{typed}\" is none of {}. Find other data with search_statistics.",
                list(self.indicators.iter().map(|indicator| &indicator.name))
            ))
        })
    }

    pub(super) fn series(&self, code: &str) -> Option<&NamedSeries> {
        let mut series = self.indicators.iter().flat_map(|indicator| &indicator.series);
        series.find(|series| series.code == code)
    }
}
