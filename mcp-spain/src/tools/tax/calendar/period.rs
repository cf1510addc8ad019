//! The period that a return declares.

use std::fmt;

use mcp_common::text::fold;
use mcp_common::{Error, Result};

use crate::model::dates::month_named;
use crate::model::words::{is_stop_word, runs};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Period {
    Quarter(i8),
    Month(i8),
    Instalment(i8),
    Year,
    Imputed,
    Rental,
}

const ORDINALS: [&[&str]; 4] =
    [&["primer", "primero", "first"], &["segundo", "second"], &["tercer", "tercero", "third"], &["cuarto", "fourth"]];
const ORDINAL_ENDINGS: [&str; 7] = ["o", "er", "do", "st", "nd", "rd", "th"];

impl Period {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let numbered = (1..=4).map(Self::Quarter).chain((1..=12).map(Self::Month)).chain((1..=3).map(Self::Instalment));
        numbered.chain([Self::Year, Self::Imputed, Self::Rental])
    }

    /// Whether `name` is this period's code or the name of its kind.
    pub(super) fn is_among(self, name: &str) -> bool {
        match (self, name) {
            (Self::Quarter(_), "quarters") | (Self::Month(_), "months") | (Self::Instalment(_), "instalments") => true,
            _ => self.to_string() == name,
        }
    }

    pub(super) fn last_month(self) -> i8 {
        match self {
            Self::Quarter(quarter) => quarter * 3,
            Self::Month(month) => month,
            Self::Instalment(1) => 3,
            Self::Instalment(2) => 9,
            Self::Instalment(_) => 11,
            Self::Year | Self::Imputed | Self::Rental => 12,
        }
    }

    /// Reads a period, and its year if that is typed with it: "4T 2026".
    pub(super) fn parse(text: &str) -> Result<(Self, Option<i16>)> {
        let folded = fold(text);
        let mut parts = runs(&folded);
        let year_at = parts.iter().position(|part| part.len() == 4 && part.parse::<i16>().is_ok());
        let year = year_at.and_then(|at| parts.remove(at).parse().ok());
        if matches!(parts[..], ["0", "a"]) {
            return Ok((Self::Year, year));
        }
        parts.retain(|part| !is_stop_word(part) && !ORDINAL_ENDINGS.contains(part));
        let period = match parts[..] {
            [digit @ ("1" | "2" | "3" | "4")] if year.is_none() => {
                return Err(Error::caller(format!(
                    "`period` {digit} could be a quarter or a month. Write {digit}T or 0{digit}."
                )));
            }
            ["oa" | "anual" | "annual" | "year" | "ano"] => Some(Self::Year),
            ["imputed" | "imputada" | "imputadas"] => Some(Self::Imputed),
            ["rental" | "alquiler" | "arrendamiento"] => Some(Self::Rental),
            [word] if !matches!(word, "1" | "2" | "3" | "4") => {
                word.parse().ok().or_else(|| month_named(word)).map(Self::Month)
            }
            [first, second] => numbered(first, second).or_else(|| numbered(second, first)),
            _ => None,
        };
        period.filter(|period| Self::all().any(|known| known == *period)).map(|period| (period, year)).ok_or_else(
            || {
                Error::caller(format!(
                    "`period` \"{text}\" is not one of 1T to 4T, 01 to 12, 0A (the year), 1P to 3P, imputed or rental."
                ))
            },
        )
    }
}

fn numbered(number: &str, kind: &str) -> Option<Period> {
    let ordinal = (1..).zip(ORDINALS).find(|(_, names)| names.contains(&number)).map(|(number, _)| number);
    let number = ordinal.or_else(|| number.parse().ok())?;
    match kind {
        "t" | "q" | "trim" | "trimestre" | "quarter" => Some(Period::Quarter(number)),
        "m" | "mes" | "month" => Some(Period::Month(number)),
        "p" | "pago" => Some(Period::Instalment(number)),
        _ => None,
    }
}

impl fmt::Display for Period {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Quarter(quarter) => write!(out, "{quarter}T"),
            Self::Month(month) => write!(out, "{month:02}"),
            Self::Instalment(number) => write!(out, "{number}P"),
            Self::Year => out.write_str("0A"),
            Self::Imputed => out.write_str("imputed"),
            Self::Rental => out.write_str("rental"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_is_read_back() {
        for period in Period::all() {
            assert_eq!(Period::parse(&period.to_string()).unwrap(), (period, None));
            assert_eq!(Period::parse(&format!("2026-{period}")).unwrap(), (period, Some(2026)));
        }
    }

    #[test]
    fn a_period_is_read_as_people_write_it() {
        for (period, spellings) in [
            (Period::Quarter(3), &["3t", "T3", "Q3", "3er trimestre", "3.º trim.", "tercer trimestre de 2026"][..]),
            (Period::Month(7), &["7", "7M", "Julio", "july 2026"]),
            (Period::Year, &["0a", "OA", "anual"]),
        ] {
            for text in spellings {
                assert_eq!(Period::parse(text).unwrap().0, period, "{text}");
            }
        }
    }

    #[test]
    fn a_doubtful_period_is_refused() {
        for text in ["2", "2 2026", "5T", "13", "4P", "0", "2026", "renta"] {
            assert!(Period::parse(text).is_err(), "{text}");
        }
    }
}
