//! VAT numbers as the EU's register, VIES, takes them.

use std::fmt;

use super::outcome::{Kind, Outcome, Verdict};

/// Each prefix but Spain's, with the usual shape of what follows it. Greece is EL, and Northern Ireland XI.
const COUNTRIES: [(&str, &str); 27] = [
    ("AT", r"U\d{8}"),
    ("BE", r"\d{9,10}"),
    ("BG", r"\d{9,10}"),
    ("CY", r"\d{8}[A-Z]"),
    ("CZ", r"\d{8,10}"),
    ("DE", r"\d{9}"),
    ("DK", r"\d{8}"),
    ("EE", r"\d{9}"),
    ("EL", r"\d{9}"),
    ("FI", r"\d{8}"),
    ("FR", r"[0-9A-Z]{2}\d{9}"),
    ("HR", r"\d{11}"),
    ("HU", r"\d{8}"),
    ("IE", r"\d[0-9A-Z]\d{5}[A-Z]{1,2}"),
    ("IT", r"\d{11}"),
    ("LT", r"\d{9}|\d{12}"),
    ("LU", r"\d{8}"),
    ("LV", r"\d{11}"),
    ("MT", r"\d{8}"),
    ("NL", r"\d{9}B\d{2}"),
    ("PL", r"\d{10}"),
    ("PT", r"\d{9}"),
    ("RO", r"\d{2,10}"),
    ("SE", r"\d{12}"),
    ("SI", r"\d{8}"),
    ("SK", r"\d{10}"),
    ("XI", r"\d{9}|\d{12}"),
];
const LONGEST_NUMBER: usize = 12;
const MOST_LETTERS: usize = 3;

#[derive(Clone, PartialEq)]
pub(crate) struct VatNumber {
    pub(crate) country: &'static str,
    /// Without the prefix.
    pub(crate) number: String,
}

impl VatNumber {
    /// That of another country's VAT number, or of a Spanish NIF that is well formed.
    pub(crate) fn of(outcome: &Outcome) -> Option<Self> {
        match outcome.kind {
            Kind::EuVat => Self::foreign(&outcome.normalized),
            Kind::Dni | Kind::Nie | Kind::KlmNif | Kind::CompanyNif => {
                (!matches!(outcome.verdict, Verdict::Invalid(_)))
                    .then(|| Self { country: "ES", number: outcome.normalized.clone() })
            }
            _ => None,
        }
    }

    /// Its exact shape is left for VIES to judge, but a word such as DESCONOCIDO1 is never sent.
    fn foreign(value: &str) -> Option<Self> {
        let (prefix, number) = value.split_at_checked(2)?;
        let prefix = if prefix == "GR" { "EL" } else { prefix };
        let (country, _) = COUNTRIES.into_iter().find(|(country, _)| *country == prefix)?;
        // VIES calls a number with its prefix typed twice, or a Belgian one without its zero, not valid.
        let number = number.strip_prefix(country).filter(|_| country != "FR" || number.len() > 11).unwrap_or(number);
        let zero = if country == "BE" && number.len() == 9 { "0" } else { "" };
        let letters = number.bytes().filter(|byte| !byte.is_ascii_digit()).count();
        let is_plausible = number.len() <= LONGEST_NUMBER && letters <= MOST_LETTERS && letters < number.len();
        is_plausible.then(|| Self { country, number: format!("{zero}{number}") })
    }
}

impl fmt::Display for VatNumber {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.country, self.number)
    }
}

pub(super) fn recognise(value: &str) -> Option<Outcome> {
    let number = VatNumber::foreign(value)?;
    Some(Outcome::new(Kind::EuVat, &number.to_string(), Verdict::Unchecked("give vies=true to ask VIES")))
}

/// A regular expression for the VAT numbers of the other countries.
pub(crate) fn usual_shapes() -> String {
    COUNTRIES.map(|(country, shape)| format!("{country}({shape})")).join("|").replace("EL", "(EL|GR)")
}
