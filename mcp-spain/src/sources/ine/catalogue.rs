//! The codes behind the indicators that can be asked for by name.

use std::collections::BTreeMap;

use mcp_common::text::words;
use serde::Deserialize;

use super::wire::Entry;
use crate::model::data_file::DataFile;

pub(crate) static CATALOGUE: DataFile<Catalogue> = DataFile::new("ine.toml", include_str!("../../../data/ine.toml"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Catalogue {
    pub(crate) cpi_index: String,
    pub(crate) irav: String,
    pub(crate) cpi_publication: u32,
    pub(crate) municipalities: Municipalities,
    pub(crate) income: Income,
    pub(crate) indicators: Vec<Indicator>,
    pub(crate) replaced: BTreeMap<String, String>,
    pub(crate) surveys: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
pub(crate) struct Municipalities {
    pub(crate) table: u32,
    pub(crate) variable: u32,
    pub(crate) operation: u32,
    /// Found without the list of all municipalities, which is slow to come.
    pub(crate) cities: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Income {
    pub(crate) table_of_regions: u32,
    /// In the order of the provinces' codes.
    province_tables: Vec<u32>,
    pub(crate) measures: Vec<Measure>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Measure {
    /// INE's own.
    pub(crate) label: String,
    /// In English.
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) is_usual: bool,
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
    #[serde(default)]
    pub(crate) is_income: bool,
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

impl Income {
    /// A municipality's code starts with its province's.
    pub(crate) fn table_for(&self, municipality: &str) -> Option<u32> {
        let province: usize = municipality.get(..2)?.parse().ok()?;
        self.province_tables.get(province.checked_sub(1)?).copied()
    }
}

impl Indicator {
    /// Each of its names, as folded words.
    pub(crate) fn names(&self) -> impl Iterator<Item = Vec<String>> {
        self.aliases.iter().chain([&self.name]).map(|name| words(name))
    }
}

impl Catalogue {
    pub(crate) fn indicator(&self, typed: &str) -> Option<&Indicator> {
        let wanted = words(typed);
        self.indicators.iter().find(|indicator| indicator.names().any(|name| name == wanted))
    }

    pub(super) fn series(&self, code: &str) -> Option<&NamedSeries> {
        let mut series = self.indicators.iter().flat_map(|indicator| &indicator.series);
        series.find(|series| series.code == code)
    }
}
