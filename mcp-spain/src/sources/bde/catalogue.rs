//! The codes behind the rates that can be asked for by name.

use mcp_common::text::words;
use serde::Deserialize;

use crate::model::data_file::DataFile;

pub(crate) static RATES: DataFile<Rates> = DataFile::new("bde.toml", include_str!("../../../data/bde.toml"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rates {
    pub(super) official_rates: Vec<String>,
    #[serde(rename = "rates")]
    pub(crate) all: Vec<Rate>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rate {
    pub(crate) name: String,
    aliases: Vec<String>,
    pub(crate) code: String,
    pub(crate) title: String,
}

impl Rates {
    pub(crate) fn named(&self, typed: &str) -> Option<&Rate> {
        let wanted = words(typed);
        self.all.iter().find(|rate| rate.aliases.iter().chain([&rate.name]).any(|name| words(name) == wanted))
    }
}
