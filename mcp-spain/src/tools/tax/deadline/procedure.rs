//! The kinds of procedure, and the days on which their courts are in recess.

use jiff::civil::{Date, date};
use mcp_common::text::words;
use mcp_common::{Error, Result};

use crate::model::data_file::DataFile;

pub(super) static COURTS: DataFile<toml::Table> =
    DataFile::new("courts.toml", include_str!("../../../../data/courts.toml"));

/// Ley Orgánica 14/2022 brought it in.
const FIRST_CHRISTMAS_RECESS: Date = date(2022, 12, 24);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Procedure {
    Administrative,
    Civil,
    Labour,
    /// Dismissal and the other cases of LRJS art. 43.4, which have no recess.
    UrgentLabour,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Recess {
    August,
    /// From 24 December to 6 January.
    Christmas,
}

impl Procedure {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let mut words = words(text);
        words.sort();
        let is_labour = |word: &str| ["labour", "labor", "laboral", "social"].contains(&word);
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["administrative" | "administrativo"] => Ok(Self::Administrative),
            ["civil" | "mercantil"] => Ok(Self::Civil),
            [word] if is_labour(word) => Ok(Self::Labour),
            [word, "urgent" | "urgente"] if is_labour(word) => Ok(Self::UrgentLabour),
            ["despido" | "dismissal"] => Ok(Self::UrgentLabour),
            _ => Err(Error::caller(format!(
                "`procedure`: \"{text}\" is none of administrative, civil, labour and labour_urgent. Criminal and \
                 contentious-administrative courts have rules of their own, which are not covered."
            ))),
        }
    }

    pub(super) fn is_in_court(self) -> bool {
        self != Self::Administrative
    }

    pub(super) fn recess_on(self, day: Date) -> Option<Recess> {
        match (self, day.month(), day.day()) {
            (Self::Civil | Self::Labour, 8, _) => Some(Recess::August),
            (Self::Civil | Self::Labour, 12, 24..) | (Self::Civil | Self::Labour, 1, ..=6) => {
                (day >= FIRST_CHRISTMAS_RECESS).then_some(Recess::Christmas)
            }
            _ => None,
        }
    }

    pub(super) fn basis(self) -> &'static str {
        match self {
            Self::Administrative => "Ley 39/2015 art. 30",
            Self::Civil => "LOPJ arts. 182, 183 and 185; LEC arts. 130, 133 and 135.5",
            Self::Labour | Self::UrgentLabour => "LOPJ arts. 182, 183 and 185; LRJS arts. 43.4 and 45",
        }
    }
}
