//! A day's issues of a gazette, as its summary (*sumario*) lists them.

use std::fmt;

use jiff::civil::{Date, date};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Gazette {
    #[default]
    Boe,
    Borme,
}

impl Gazette {
    /// The first day that the API covers. Before it, a 404 does not mean that nothing came out.
    pub(crate) fn first_day(self) -> Date {
        match self {
            Self::Boe => date(1960, 9, 1),
            Self::Borme => date(2009, 1, 2),
        }
    }

    /// The gazette's name in the paths of boe.es.
    pub(crate) fn slug(self) -> &'static str {
        match self {
            Self::Boe => "boe",
            Self::Borme => "borme",
        }
    }
}

impl fmt::Display for Gazette {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.slug().to_uppercase())
    }
}

/// The contents of every issue of one day.
#[derive(Debug, Default)]
pub(crate) struct DailySummary {
    /// The issues' numbers, lowest first.
    pub(crate) issues: Vec<String>,
    pub(crate) items: Vec<Item>,
}

/// One act or notice.
#[derive(Debug)]
pub(crate) struct Item {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) filing: Filing,
}

/// Where an item stands in the summary.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filing {
    pub(crate) section: Label,
    /// The BORME has none.
    pub(crate) department: Option<Label>,
    /// The BOE's *epígrafe* or the BORME's *apartado*.
    pub(crate) heading: Option<String>,
}

impl Filing {
    /// The section's own name, without its numeral or its parent's: "Oposiciones y concursos".
    pub(crate) fn section_subject(&self) -> &str {
        self.section.name.rsplit(". ").next().unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Label {
    pub(crate) code: String,
    pub(crate) name: String,
}
