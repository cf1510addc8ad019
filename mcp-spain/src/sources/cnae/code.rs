//! Versions, levels, and codes as people and spreadsheets write them.

use std::fmt;

use mcp_common::{Error, Result, text};
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::words::runs;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub(crate) enum Version {
    #[serde(rename = "CNAE-2009")]
    Of2009,
    #[default]
    #[serde(rename = "CNAE-2025")]
    Of2025,
}

impl Version {
    pub(crate) fn parse(typed: &str) -> Result<Self> {
        match runs(&text::fold(typed))[..] {
            [year] | ["cnae", year] => Self::of_year(year),
            _ => None,
        }
        .ok_or_else(|| Error::caller("`version` is 2025 or 2009. No other version of the CNAE is known."))
    }

    fn of_year(year: &str) -> Option<Self> {
        match year {
            "2009" | "09" | "9" => Some(Self::Of2009),
            "2025" | "25" => Some(Self::Of2025),
            _ => None,
        }
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Of2009 => Self::Of2025,
            Self::Of2025 => Self::Of2009,
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Of2009 => "CNAE-2009",
            Self::Of2025 => "CNAE-2025",
        })
    }
}

/// The levels from the top down. A code's length is its level.
pub(super) const LEVELS: [&str; 4] = ["section", "division", "group", "class"];

pub(crate) fn level(code: &str) -> &'static str {
    LEVELS[code.len().clamp(1, LEVELS.len()) - 1]
}

/// A code as typed.
#[derive(Debug, PartialEq)]
pub(crate) struct Typed {
    /// Without dots: the literal reading, then the one with the zero that a spreadsheet may have dropped.
    pub(crate) readings: Vec<String>,
    /// The letter in front of the digits, as in `J6201`.
    pub(crate) section: Option<String>,
    /// As in `CNAE-2009 6201`.
    pub(crate) version: Option<Version>,
}

impl Typed {
    pub(crate) fn parse(typed: &str) -> Result<Self> {
        read(&text::fold(typed)).map_err(|problem| {
            Error::caller(format!("\"{}\" is not a CNAE code: {problem}.", text::truncate(typed, 40)))
        })
    }
}

fn read(folded: &str) -> Result<Typed, &'static str> {
    let is_label = |part: &&str| ["cnae", "codigo", "seccion", "division", "grupo", "clase"].contains(part);
    let mut parts = runs(folded);
    parts.retain(|part| !is_label(part) && !LEVELS.contains(part));
    let named = parts.iter().position(|part| ["2009", "2025"].contains(part)).filter(|_| parts.len() > 1);
    // "CNAE-09 6201" names a version, but "CNAE 09.10" is a class.
    let short = matches!(parts[..], ["09" | "25", .., last] if last.len() == 4 || parts.len() > 2).then_some(0);
    let version = named.or(short).and_then(|at| Version::of_year(parts.remove(at)));

    let is_letter = |part: &&str| part.len() == 1 && part.starts_with(|c: char| c.is_ascii_alphabetic());
    let mut section = parts.first().copied().filter(is_letter).map(str::to_ascii_uppercase);
    let digits = &parts[usize::from(section.is_some())..];
    if digits.iter().any(|part| !part.starts_with(|c: char| c.is_ascii_digit())) {
        return Err("to search by words, use `query`");
    }
    let readings = match *digits {
        [] => vec![section.take().ok_or("it has no digits and no section letter")?],
        [whole] if whole.len() <= 4 => undotted(whole),
        [whole, "0"] if matches!(whole.len(), 3 | 4) => undotted(whole),
        [division, rest] if division.len() <= 2 && rest.len() == 2 => vec![format!("{division:0>2}{rest}")],
        [division, rest] if division.len() <= 2 && rest.len() == 1 => {
            vec![format!("{division:0>2}{rest}"), format!("{division:0>2}{rest}0")]
        }
        [heading, rest] if heading.len() == 3 && rest.len() == 1 => {
            return Err(
                "it looks like an IAE heading (epígrafe), which is another list. Describe the activity in `query`",
            );
        }
        _ => {
            return Err(
                "give one code of up to four digits, such as 6210 or 62.10. Brazil's longer codes are another list",
            );
        }
    };
    Ok(Typed { readings, section, version })
}

fn undotted(digits: &str) -> Vec<String> {
    match digits.len() {
        1 => vec![format!("0{digits}")],
        2 | 3 if !digits.starts_with('0') => vec![digits.to_owned(), format!("0{digits}")],
        _ => vec![digits.to_owned()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_code() {
        for typed in ["6210", "62.10", "62,10", " 62 10", "K6210", "k 62.10", "CNAE 6210", "cnae-2025: 62.10", "6210.0"]
        {
            assert_eq!(Typed::parse(typed).unwrap().readings, ["6210"], "{typed}");
        }
        assert_eq!(Typed::parse("sección k").unwrap().readings, ["K"]);
    }

    #[test]
    fn a_dropped_zero_is_the_second_reading() {
        let cases = [
            ("111", "111 0111"),
            ("62.1", "621 6210"),
            ("11", "11 011"),
            ("1.11", "0111"),
            ("1", "01"),
            ("011", "011"),
        ];
        for (typed, readings) in cases {
            assert_eq!(Typed::parse(typed).unwrap().readings.join(" "), readings);
        }
    }

    #[test]
    fn a_version_may_be_part_of_the_code() {
        for typed in ["CNAE-2009 4781", "4781 (CNAE 2009)", "CNAE09 47.81"] {
            let expected = Typed { readings: vec!["4781".into()], section: None, version: Some(Version::Of2009) };
            assert_eq!(Typed::parse(typed).unwrap(), expected, "{typed}");
        }
        assert_eq!(Typed::parse("CNAE 09.10").unwrap().readings, ["0910"]);
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (typed, cause) in [
            ("505.6", "IAE"),
            ("6201-5/01", "Brazil"),
            ("6201, 5610", "one code"),
            ("bar", "`query`"),
            ("?", "no digits"),
        ] {
            assert!(Typed::parse(typed).unwrap_err().to_string().contains(cause), "{typed}");
        }
    }
}
