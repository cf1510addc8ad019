//! Spanish identifiers: which kind a value is, and whether its check characters are right.

mod bank;
mod cadastral;
mod eu_vat;
mod nif;
mod outcome;
mod recognise;
mod social_security;

pub(crate) use cadastral::cadastral_reference;
pub(crate) use eu_vat::{VatNumber, usual_shapes as eu_vat_shapes};
pub(crate) use nif::{is_personal_nif, nif_problem};
pub(crate) use outcome::{Kind, Outcome, Verdict};
pub(crate) use recognise::{identify, is_label};

use crate::model::data_file::DataFile;
use crate::model::legal_basis::LegalBasis;

static FILE: DataFile<toml::Table> = DataFile::new("identifiers.toml", include_str!("../../../data/identifiers.toml"));

pub(crate) fn legal_basis() -> mcp_common::Result<&'static [LegalBasis]> {
    Ok(&FILE.load()?.rests_on)
}

/// Upper case, without the spaces and punctuation that people group characters with.
pub(crate) fn compact(typed: &str) -> String {
    typed.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_uppercase).collect()
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn digits(text: &str) -> impl Iterator<Item = usize> {
    text.chars().filter_map(|c| c.to_digit(10)).map(|digit| digit as usize)
}

/// The remainder of a decimal number of any length.
fn remainder(number: &str, divisor: usize) -> usize {
    digits(number).fold(0, |rest, digit| (rest * 10 + digit) % divisor)
}
