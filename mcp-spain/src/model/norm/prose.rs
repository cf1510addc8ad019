//! Patterns over the Spanish of notes and provisions, and the days that it names.

use std::sync::LazyLock;

use jiff::civil::Date;
use mcp_common::text::{fold, one_line};
use regex::{Captures, Match, Regex};

use crate::model::dates::parse_date;

const DAY: &str = r"(?:\d{1,2} de [a-z]+ (?:del? ?)?\d{4}|\d{1,2}[-/]\d{1,2}[-/]\d{4})";

/// A regular expression over [`plain`] text, compiled on first use. `<day>` in it stands for a date.
pub(crate) struct Pattern(pub LazyLock<Option<Regex>>);

/// Makes a [`Pattern`] from a format string.
macro_rules! pattern {
    ($($source:tt)+) => {
        $crate::model::norm::Pattern(std::sync::LazyLock::new(|| $crate::model::norm::Pattern::compile(&format!($($source)+))))
    };
}
pub(crate) use pattern;

static UNTIL: Pattern = pattern!(
    r"\b(?:hasta|finaliz[a-z]+|expiro|con fecha) (?:a )?(?:las? (\d\d)[:.]\d\d horas? )?(?:d?el )?(?:dia )?(<day>)"
);
/// A term that is counted from a day does not end on it.
static COUNTED: Pattern = pattern!(r"\b(?:dias|meses|anos?) (?:despues|del?|desde|siguientes)\b");
static YEARS: Pattern = pattern!(
    r"\b(?:para|en|durante) (?:(?:el|los) )?(?:(?:ejercicio|ano|periodo impositivo)s? )?(?:(?:19|20)\d\d(?:, | y ))*((?:19|20)\d\d)(?:[ ,.]|$)"
);
static ONWARDS: Pattern = pattern!("siguientes|sucesivos|indefinid|hasta que|hasta tanto");

impl Pattern {
    pub(crate) fn compile(source: &str) -> Option<Regex> {
        let ascii = source.replace("<day>", DAY).replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]");
        Regex::new(&ascii).ok()
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|regex| regex.is_match(text))
    }

    pub(crate) fn find<'a>(&self, text: &'a str) -> Option<Match<'a>> {
        self.0.as_ref()?.find(text)
    }

    pub(crate) fn all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Captures<'a>> {
        self.0.iter().flat_map(move |regex| regex.captures_iter(text))
    }

    /// `text` up to the first match, or all of it.
    pub(crate) fn before<'a>(&self, text: &'a str) -> &'a str {
        self.find(text).map_or(text, |found| &text[..found.start()])
    }

    pub(crate) fn replace(&self, text: &str, with: &str) -> String {
        self.0.as_ref().map_or(text.to_owned(), |regex| regex.replace_all(text, with).into_owned())
    }
}

/// Folded, on one line, and without emphasis or the signs of ordinals.
pub(crate) fn plain(markdown: &str) -> String {
    one_line(&fold(&markdown.replace(".º", "").replace(".ª", "").replace(['*', 'º', 'ª', '°'], "")))
}

pub(crate) fn read_day(text: &str) -> Option<Date> {
    parse_date("note", text, Date::ZERO).ok()
}

/// The first day after the one until which plain `text` says that something lasts.
pub(crate) fn day_after_term(text: &str) -> Option<Date> {
    let found = UNTIL.all(text).last().filter(|_| !COUNTED.is_in(text))?;
    let day = read_day(&found[2])?;
    let ends_as_the_day_begins = found.get(1).is_some_and(|hour| hour.as_str() <= "01");
    if ends_as_the_day_begins { Some(day) } else { day.tomorrow().ok() }
}

/// The first day after the years for which plain `text` says that something holds.
pub(crate) fn day_after_years(text: &str) -> Option<Date> {
    let years = YEARS.all(text).filter_map(|found| found[1].parse::<i16>().ok());
    Date::new(years.max().filter(|_| !ONWARDS.is_in(text) && !COUNTED.is_in(text))? + 1, 1, 1).ok()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_term_ends_after_its_last_day_unless_it_ends_as_that_day_begins() {
        for (text, end) in [
            ("vale hasta el 31 de mayo de 2030", Some(date(2030, 6, 1))),
            ("expiro a las 24:00 horas del 31 de mayo de 2030", Some(date(2030, 6, 1))),
            ("finalizo a las 00:00 horas del dia 31 de mayo de 2030", Some(date(2030, 5, 31))),
            ("vale hasta 90 dias despues de la veda, que finalizo el 31 de mayo de 2030", None),
        ] {
            assert_eq!(day_after_term(text), end, "{text}");
        }
    }

    #[test]
    fn years_end_with_the_last_one_named() {
        assert_eq!(day_after_years("durante los ejercicios 2028, 2029 y 2030, por ley"), Some(date(2031, 1, 1)));
        for text in ["para el ejercicio 2030 y siguientes", "para el curso 2029-2030", "a partir del ano 2030"] {
            assert_eq!(day_after_years(text), None, "{text}");
        }
    }
}
