//! Respells the names that a query compares a column with, as the database has them.
//!
//! `driver = 'Sergio Perez'` would otherwise find nothing, and read as "he never did". This is a convenience, and no
//! part of what confines a query.

use std::collections::HashMap;
use std::sync::LazyLock;

use mcp_common::{Error, Result, text};
use regex::{Captures, Regex};

use crate::model::scope::{self, VenueKind};
use crate::model::standings::Championship;
use crate::model::{names, places};
use crate::sources::f1db::Database;
use crate::tools::history::resolve::Entrants;

const TEXT: &str = "'(?:[^']|'')*'";
/// Each costs a pass over all the names.
const MOST_RESPELT: usize = 40;

/// Text and comments, which are passed over, and comparisons. Then the text in one of those.
static PATTERNS: LazyLock<Result<(Regex, Regex), regex::Error>> = LazyLock::new(|| {
    let column = "(?<column>driver|constructor|grand_prix|circuit|country|nationality)";
    let operand = format!(r"\b(?<recased>(?:lower|upper)\s*\(\s*)?(?<name>(?:\w+\.)?{column})(?<closed>\s*\))?");
    let operator = r"(?<operator>\s*(?:==?|<>|!=|(?:not\s+)?(?:(?<like>like)|in\s*\())\s*)";
    let comparison = format!(r"(?i-u:{operand}{operator})(?<values>{TEXT}(?:\s*,\s*{TEXT})*)");
    Ok((Regex::new(&format!("{TEXT}|--.*|{comparison}"))?, Regex::new(TEXT)?))
});

struct Speller<'a> {
    database: &'a Database,
    /// Each column's values, once it has been met.
    values: HashMap<String, Vec<String>>,
    tries: usize,
    notes: &'a mut Vec<String>,
}

pub(super) fn respelt(database: &Database, sql: &str, notes: &mut Vec<String>) -> Result<String> {
    let (comparisons, texts) = PATTERNS.as_ref().map_err(Error::internal)?;
    let mut speller = Speller { database, values: HashMap::new(), tries: 0, notes };
    let respell = |found: &Captures| {
        // lower(driver) is compared as driver. Any other function of it is left alone.
        let is_plain = found.name("recased").is_some() == found.name("closed").is_some();
        let (Some(column), Some(values), true) = (found.name("column"), found.name("values"), is_plain) else {
            return found[0].to_owned();
        };
        let head = [&found["name"], &found["operator"]].concat();
        // After `=`, a comma starts something else, as in iif(driver = 'A', 'B', 'C').
        let most = usize::from(!head.contains('('));
        let values = texts.replacen(values.as_str(), most, |quoted: &Captures| {
            let typed = quoted[0][1..quoted[0].len() - 1].replace("''", "'");
            let meant = speller.meant(&column.as_str().to_lowercase(), &typed, found.name("like").is_some());
            format!("'{}'", meant.unwrap_or(typed).replace('\'', "''"))
        });
        format!("{head}{values}")
    };
    Ok(comparisons.replace_all(sql, respell).into_owned())
}

impl Speller<'_> {
    /// `None` if it is right as it is, or if nothing better is known.
    fn meant(&mut self, column: &str, typed: &str, is_pattern: bool) -> Option<String> {
        if !self.values.contains_key(column) {
            self.values.insert(column.to_owned(), self.values_of(column).ok()?);
        }
        let (values, bare) = (&self.values[column], typed.trim_matches('%'));
        if bare.is_empty() || (is_pattern && bare.contains(['%', '_'])) || values.iter().any(|value| value == typed) {
            return None;
        }
        let lower = bare.to_ascii_lowercase();
        let is_like = |value: &String| match (value.to_ascii_lowercase(), typed.starts_with('%'), typed.ends_with('%'))
        {
            (value, true, true) => value.contains(&lower),
            (value, true, false) => value.ends_with(&lower),
            (value, false, true) => value.starts_with(&lower),
            (value, false, false) => value == lower,
        };
        self.tries += 1;
        if (is_pattern && values.iter().any(is_like)) || self.tries > MOST_RESPELT {
            return None;
        }
        let accented = values
            .iter()
            .find_map(|value| with_accents(value, bare))
            .filter(|part| is_pattern && !part.eq_ignore_ascii_case(bare));
        let mut readings = Vec::new();
        let meant =
            accented.map_or_else(|| self.resolve(column, bare, &mut readings), |part| Ok(typed.replace(bare, &part)));
        if readings.is_empty() {
            readings.push(match &meant {
                Ok(meant) => format!("{typed:?} was read as {meant}."),
                Err(error) => format!("No {column} is spelt {typed:?}, so that matches nothing. {error}"),
            });
        }
        self.notes.append(&mut readings);
        meant.ok()
    }

    fn values_of(&self, column: &str) -> Result<Vec<String>> {
        Ok(match Column::named(column) {
            Column::Entrant(kind) => self.database.candidates(kind, None)?.into_iter().map(|any| any.name).collect(),
            Column::Venue(kind) => {
                self.database.venues()?.into_iter().filter(|any| any.kind == kind).map(|any| any.name).collect()
            }
            Column::Origin { is_nationality } => {
                self.database.origins(is_nationality)?.into_iter().map(|(value, _)| value).collect()
            }
        })
    }

    fn resolve(&self, column: &str, asked: &str, notes: &mut Vec<String>) -> Result<String> {
        match Column::named(column) {
            Column::Entrant(kind) => Ok(Entrants::new(self.database, kind, None)?.one(asked, notes)?.name.clone()),
            Column::Venue(kind) => {
                let mut venues = self.database.venues()?;
                venues.retain(|venue| venue.kind == kind);
                Ok(scope::venue_named(&venues, asked, kind, notes)?.name.clone())
            }
            Column::Origin { is_nationality } => {
                let origins = self.database.origins(is_nationality)?;
                let fits = names::best_fits(asked, &origins, |(one, other)| {
                    [one, other]
                        .into_iter()
                        .flat_map(|name| places::country_names(name).iter().copied().chain([name.as_str()]))
                        .collect()
                });
                match fits.as_ref().map(|(_, found)| &found[..]) {
                    Some([(only, _)]) => Ok(only.clone()),
                    _ => Err(Error::caller("A country is like 'United Kingdom', and a nationality like 'British'.")),
                }
            }
        }
    }
}

enum Column {
    Entrant(Championship),
    Venue(VenueKind),
    Origin { is_nationality: bool },
}

impl Column {
    fn named(name: &str) -> Self {
        match name {
            "driver" => Self::Entrant(Championship::Drivers),
            "constructor" => Self::Entrant(Championship::Constructors),
            "circuit" => Self::Venue(VenueKind::Circuit),
            "grand_prix" => Self::Venue(VenueKind::GrandPrix),
            _ => Self::Origin { is_nationality: name == "nationality" },
        }
    }
}

/// The part of `value` that is `part` but for its accents and case.
fn with_accents(value: &str, part: &str) -> Option<String> {
    let (letters, part): (Vec<_>, _) = (value.chars().collect(), text::fold(part));
    let windows = letters.windows(part.len().max(1)).map(String::from_iter);
    windows.take_while(|_| text::fold(value).contains(&part)).find(|window| text::fold(window) == part)
}
