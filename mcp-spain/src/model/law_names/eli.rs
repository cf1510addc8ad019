//! European Legislation Identifiers, as boe.es links hold them.

use jiff::civil::Date;

use super::rank::Rank;

/// Such as `/eli/es/l/2015/10/01/39`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Eli {
    /// "es" for the State, "es-ct" for Catalonia.
    pub(super) jurisdiction: String,
    pub(crate) rank: String,
    pub(crate) date: Date,
    /// "39", "hac1177", or "(1)" for a norm with no number.
    pub(crate) number: String,
}

impl Eli {
    pub(crate) fn in_link(link: &str) -> Option<Self> {
        let link = link.to_lowercase().replace("%28", "(").replace("%29", ")");
        let mut segments = link.split_once("eli/")?.1.split(['/', '?', '#']);
        let mut next = || segments.next();
        let (jurisdiction, rank) = (next()?.to_owned(), next()?.to_owned());
        let date = Date::new(next()?.parse().ok()?, next()?.parse().ok()?, next()?.parse().ok()?).ok()?;
        Some(Self { jurisdiction, rank, date, number: next()?.to_owned() })
    }

    /// "39/2015", for a norm that is numbered so.
    pub(crate) fn official_number(&self) -> Option<String> {
        self.number.parse::<u32>().ok().map(|number| format!("{number}/{}", self.date.year()))
    }

    /// "Ley 39/2015".
    pub(crate) fn citation(&self) -> Option<String> {
        Some(format!("{} {}", Rank::of_eli(&self.rank)?.name, self.official_number()?))
    }
}
