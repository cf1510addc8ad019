//! The periods that statistics refer to, and ranges of them as they are typed.

use std::fmt::{self, Display};

use jiff::ToSpan;
use jiff::civil::Date;
use mcp_common::text::fold;
use mcp_common::{Error, Result};

use super::dates::{month_named, parse_date};
use super::words::runs;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Month(Date);

impl Month {
    pub(crate) fn of(day: Date) -> Self {
        Self(day.first_of_month())
    }

    pub(crate) fn plus(self, months: i32) -> Self {
        Self::of(self.0.saturating_add(months.months()))
    }

    pub(crate) fn since(self, earlier: Self) -> i32 {
        i32::from(self.0.year() - earlier.0.year()) * 12 + i32::from(self.0.month() - earlier.0.month())
    }

    pub(crate) fn first_day(self) -> Date {
        self.0
    }
}

impl Display for Month {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.strftime("%Y-%m").fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Length {
    Month,
    Quarter,
    Half,
    Year,
    /// A count on one day, which stands until the next quarter's.
    Day,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Period {
    pub(crate) start: Date,
    pub(crate) length: Length,
}

impl Period {
    pub(crate) fn end(self) -> Date {
        let months = match self.length {
            Length::Month => 1,
            Length::Quarter | Length::Day => 3,
            Length::Half => 6,
            Length::Year => 12,
        };
        Month::of(self.start).plus(months - 1).0.last_of_month()
    }

    /// Whether a later period would be out by now, even from a slow survey.
    pub(crate) fn is_long_past(self, today: Date) -> bool {
        let months = match self.length {
            Length::Month => 5,
            Length::Quarter => 9,
            Length::Half | Length::Day => 18,
            Length::Year => 36,
        };
        Month::of(today).since(Month::of(self.end())) > months
    }
}

impl Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (year, months_before) = (self.start.year(), self.start.month() - 1);
        match self.length {
            Length::Month => Month::of(self.start).fmt(f),
            Length::Quarter => write!(f, "{year}-Q{}", months_before / 3 + 1),
            Length::Half => write!(f, "{year}-H{}", months_before / 6 + 1),
            Length::Year => year.fmt(f),
            Length::Day => self.start.fmt(f),
        }
    }
}

/// With neither end, it asks for the latest periods.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Range {
    pub(crate) from: Option<Date>,
    pub(crate) to: Option<Date>,
}

impl Range {
    pub(crate) fn parse(from: Option<&str>, to: Option<&str>, today: Date) -> Result<Self> {
        let from = from.map(|text| parse_span("date_from", text, today)).transpose()?.map(|span| span.0);
        let to = to.map(|text| parse_span("date_to", text, today)).transpose()?.map(|span| span.1);
        match (from, to) {
            (Some(from), Some(to)) if from > to => {
                Err(Error::caller(format!("`date_from` ({from}) is after `date_to` ({to}).")))
            }
            _ => Ok(Self { from, to }),
        }
    }

    pub(crate) fn is_latest(self) -> bool {
        self.from.is_none() && self.to.is_none()
    }

    pub(crate) fn touches(self, period: Period) -> bool {
        self.from.is_none_or(|from| from <= period.end()) && self.to.is_none_or(|to| period.start <= to)
    }
}

impl Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.from, self.to) {
            (Some(from), Some(to)) => write!(f, "from {from} to {to}"),
            (Some(from), None) => write!(f, "from {from} on"),
            (None, Some(to)) => write!(f, "up to {to}"),
            (None, None) => f.write_str("in the latest periods"),
        }
    }
}

/// The first and last days of a year, quarter, month or day.
pub(crate) fn parse_span(argument: &str, text: &str, today: Date) -> Result<(Date, Date)> {
    if let Some(period) = read_period(text) {
        return Ok((period.start, period.end()));
    }
    let day = parse_date(argument, text, today)
        .map_err(|error| Error::caller(format!("{error} A month is 2025-06, a quarter 2025-Q2 and a year 2025.")))?;
    Ok((day, day))
}

pub(crate) fn read_period(text: &str) -> Option<Period> {
    let folded = fold(text);
    let mut parts = runs(&folded);
    parts.retain(|part| !["de", "del", "of", "o", "er", "m"].contains(part));
    let at = parts.iter().position(|part| part.len() == 4 && part.parse::<i16>().is_ok())?;
    let year = parts.remove(at).parse().ok()?;
    let is_quarter = |word: &str| ["t", "q", "trimestre", "quarter"].contains(&word);
    let quarter = |number: &str| {
        let named = (1..).zip(["primer", "segundo", "tercer", "cuarto"]).find(|(_, name)| *name == number);
        let number = named.map(|named| named.0).or_else(|| number.parse::<i8>().ok())?;
        (1..=4).contains(&number).then(|| (number * 3 - 2, Length::Quarter))
    };
    let (month, length) = match parts[..] {
        [] => (1, Length::Year),
        [month] => (month_named(month).or_else(|| month.parse().ok())?, Length::Month),
        [word, number] | [number, word] if is_quarter(word) => quarter(number)?,
        _ => return None,
    };
    Some(Period { start: Date::new(year, month, 1).ok()?, length })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_period() {
        for (expected, texts) in [
            ("2025-06", &["2025-06", "06/2025", "6-2025", "junio de 2025", "Jun 2025", "2025M06"][..]),
            ("2025-Q2", &["2025-Q2", "2025T2", "2T 2025", "2º trimestre de 2025", "segundo trimestre 2025"]),
            ("2025", &["2025"]),
        ] {
            for text in texts {
                assert_eq!(read_period(text).unwrap().to_string(), expected, "{text}");
            }
        }
        for text in ["2025-13", "2025T5", "06/25", "2025-06-15", "junio"] {
            assert_eq!(read_period(text), None, "{text}");
        }
    }
}
