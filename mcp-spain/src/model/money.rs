//! Amounts in euros, typed the Spanish way or the English way. They are never floating point.

use std::fmt;

use mcp_common::{Error, Result};
use rust_decimal::{Decimal, RoundingStrategy};

/// Keeps every product of an amount, a rate and a number of days far inside what `Decimal` holds.
const MOST_WHOLE_DIGITS: usize = 12;

#[derive(Debug, PartialEq)]
enum AmountFault {
    NotPositive,
    Unreadable,
    /// Holds the amount if its separator marks thousands.
    Ambiguous(String),
    TooManyDecimals,
    TooManyDigits,
}

impl fmt::Display for AmountFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotPositive => f.write_str("must be above zero"),
            Self::Unreadable => f.write_str("is not an amount in euros. Write it as 1234.56 or 1.234,56"),
            Self::Ambiguous(thousands) => write!(
                f,
                "is ambiguous: its separator may mark thousands or decimals. Write {thousands} for thousands, or \
                 give two decimals"
            ),
            Self::TooManyDecimals => f.write_str("has more than two decimals"),
            Self::TooManyDigits => write!(f, "has more than {MOST_WHOLE_DIGITS} digits before the decimals"),
        }
    }
}

/// Reads the amount given as the tool argument `argument`. It is above zero and has two decimals at most.
pub(crate) fn parse_amount(argument: &str, text: &str) -> Result<Decimal> {
    read(text).map_err(|cause| Error::caller(format!("`{argument}`: \"{text}\" {cause}.")))
}

/// The same for a sum that is usually in thousands, where "24.000" is 24000.
///
/// "833.333" is still refused: it is more likely the result of a division.
pub(crate) fn parse_large_amount(argument: &str, text: &str) -> Result<Decimal> {
    match read(text) {
        Err(AmountFault::Ambiguous(digits)) if digits.len() < 6 || digits.ends_with('0') => {
            parse_amount(argument, &digits)
        }
        _ => parse_amount(argument, text),
    }
}

pub(crate) fn is_zero_or_less(text: &str) -> bool {
    read(text) == Err(AmountFault::NotPositive)
}

/// To the cent, with half a cent going up.
pub(crate) fn round_to_cents(amount: Decimal) -> Decimal {
    amount.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero)
}

/// As answers give money: "1234.50".
pub(crate) fn two_decimals(amount: Decimal) -> String {
    format!("{:.2}", round_to_cents(amount))
}

fn read(text: &str) -> Result<Decimal, AmountFault> {
    let bare = ["euros", "euro", "eur", "€"].iter().fold(text.to_lowercase(), |text, unit| text.replace(unit, ""));
    // An apostrophe is the handwritten decimal comma: 12'50.
    let bare = bare.trim().replace(['\'', '’'], ",").replace(char::is_whitespace, " ");
    if bare.starts_with(['-', '−']) {
        return Err(AmountFault::NotPositive);
    }

    let (whole, cents, decimal_mark) = match bare.rfind(['.', ',']).map(|at| bare.split_at(at)) {
        Some((whole, tail)) if (2..=3).contains(&tail.len()) => (whole, &tail[1..], tail.chars().next()),
        _ => (bare.as_str(), "0", None),
    };
    let separator = whole.chars().find(|c| ['.', ',', ' '].contains(c));
    let groups: Vec<&str> = whole.split(|c| Some(c) == separator).collect();
    if !groups.iter().chain([&cents]).all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit())) {
        return Err(AmountFault::Unreadable);
    }
    if let [first, rest @ ..] = &groups[..]
        && !rest.is_empty()
    {
        let is_grouped = first.len() <= 3 && !first.starts_with('0') && rest.iter().all(|group| group.len() == 3);
        let could_be_decimal = rest.len() == 1 && decimal_mark.is_none() && separator != Some(' ');
        match (is_grouped && separator != decimal_mark, could_be_decimal) {
            (true, false) => {}
            (true, true) => return Err(AmountFault::Ambiguous(groups.concat())),
            (false, true) => return Err(AmountFault::TooManyDecimals),
            (false, false) => return Err(AmountFault::Unreadable),
        }
    }

    let whole = groups.concat();
    if whole.len() > MOST_WHOLE_DIGITS {
        return Err(AmountFault::TooManyDigits);
    }
    let amount: Decimal = format!("{whole}.{cents}").parse().map_err(|_| AmountFault::Unreadable)?;
    if amount.is_zero() { Err(AmountFault::NotPositive) } else { Ok(amount) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_convention_gives_the_same_amount() {
        for (expected, texts) in [
            ("1234.56", &["1234.56", "1234,56", "1.234,56", "1,234.56", "1 234,56 €", "EUR 1234.56", "1.234'56"][..]),
            ("1000.00", &["1000", "1.000,00", "1\u{a0}000", "1000 euros", "1000.0", "€1000"]),
            ("1234567.00", &["1.234.567", "1,234,567"]),
            ("0.50", &["0,5", "0.50"]),
        ] {
            for text in texts {
                assert_eq!(read(text).map(two_decimals).as_deref(), Ok(expected), "{text}");
            }
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (cause, texts) in [
            ("ambiguous", &["1.234", "1,000 €", "825.600"][..]),
            ("more than two decimals", &["1234.567", "0,125", "1.2345"]),
            ("above zero", &["-5", "0", "0,00"]),
            ("not an amount", &["", "mil", "1.234.56", "1,23,456", "12 34", "1e3", "$5", "5.", "1.234,567", "1,é"]),
            ("12 digits", &["1234567890123"]),
        ] {
            for text in texts {
                assert!(read(text).unwrap_err().to_string().contains(cause), "{text}");
            }
        }
    }

    #[test]
    fn half_a_cent_goes_up() {
        assert_eq!(two_decimals(Decimal::new(1125, 3)), "1.13");
        assert_eq!(two_decimals(Decimal::new(11249, 4)), "1.12");
    }
}
