//! Ids, and the links that hold them. A link is only ever read as text.

use jiff::civil::Date;

use super::rank::Rank;

/// The ids in `text`, such as BOE-A-2015-10565 or DOGC-f-2017-90436, as the API spells them.
pub(super) fn ids_in(text: &str) -> Vec<String> {
    let folded = mcp_common::text::fold(text);
    let parts: Vec<&str> = folded.split(|c: char| !c.is_ascii_alphanumeric()).filter(|p| !p.is_empty()).collect();
    let mut ids: Vec<String> = parts.windows(4).filter_map(id).collect();
    ids.dedup();
    ids
}

fn id(parts: &[&str]) -> Option<String> {
    let &[gazette, series, year, number] = parts else { return None };
    let is_gazette = (3..=5).contains(&gazette.len()) && (gazette.starts_with("bo") || gazette.starts_with("do"));
    let is_series = series.len() == 1 && series.chars().all(char::is_alphabetic);
    if !is_gazette || !is_series || year.len() != 4 {
        return None;
    }
    let (year, number): (u16, u32) = (year.parse().ok()?, number.parse().ok()?);
    let is_regional = !matches!(gazette, "boe" | "borme" | "doue");
    let series = if is_regional { series.to_owned() } else { series.to_uppercase() };
    Some(format!("{}-{series}-{year}-{number}", gazette.to_uppercase()))
}

/// The host, if `text` is a link.
pub(super) fn host(text: &str) -> Option<String> {
    let text = text.to_lowercase();
    let bare = || (text.starts_with("www.") || text.starts_with("boe.es/")).then_some(text.as_str());
    let rest = text.split_once("://").map(|(_, rest)| rest).or_else(bare)?;
    rest.split(['/', '?', '#']).next().map(str::to_owned)
}

/// A European Legislation Identifier: `/eli/es/l/2015/10/01/39`.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Eli {
    /// "es" for the State, "es-ct" for Catalonia.
    pub(super) jurisdiction: String,
    pub(super) rank: String,
    pub(super) date: Date,
    /// "39", "hac1177", or "(1)" for a norm with no number.
    pub(super) number: String,
}

impl Eli {
    pub(super) fn in_link(link: &str) -> Option<Self> {
        let link = link.to_lowercase().replace("%28", "(").replace("%29", ")");
        let mut segments = link.split_once("eli/")?.1.split(['/', '?', '#']);
        let mut next = || segments.next();
        let (jurisdiction, rank) = (next()?.to_owned(), next()?.to_owned());
        let date = Date::new(next()?.parse().ok()?, next()?.parse().ok()?, next()?.parse().ok()?).ok()?;
        Some(Self { jurisdiction, rank, date, number: next()?.to_owned() })
    }

    /// "39/2015", for a norm that is numbered so.
    pub(super) fn official_number(&self) -> Option<String> {
        self.number.parse::<u32>().ok().map(|number| format!("{number}/{}", self.date.year()))
    }

    /// "Ley 39/2015".
    pub(super) fn citation(&self) -> Option<String> {
        Some(format!("{} {}", Rank::of_eli(&self.rank)?.name, self.official_number()?))
    }
}
