//! Cadastral references: 14 characters for a parcel, then 4 for the unit and 2 check letters.

use super::compact;
use super::outcome::{Kind, Outcome, Verdict, compare};

const ALPHABET: &str = "ABCDEFGHIJKLMNÑOPQRSTUVWXYZ";
const WEIGHTS: [usize; 11] = [13, 15, 12, 5, 4, 17, 9, 21, 3, 7, 1];
const CHECK_LETTERS: &[u8; 23] = b"MQWERTYUIOPASDFGHJKLBZX";

/// The reference in upper case and without separators: a parcel's 14 characters, or a unit's 20 with the right check
/// letters. An error is a clause that says what is wrong.
pub(crate) fn cadastral_reference(typed: &str) -> Result<String, String> {
    let outcome = check(&compact(typed));
    match outcome.verdict {
        Verdict::Invalid(problem) => Err(problem),
        Verdict::Valid | Verdict::Unchecked(_) => Ok(outcome.normalized),
    }
}

pub(super) fn check(reference: &str) -> Outcome {
    let values: Option<Vec<usize>> = reference.chars().map(value).collect();
    let verdict = match values.as_deref() {
        None => Verdict::Invalid("a cadastral reference has only digits and unaccented letters".to_owned()),
        Some(values) => match values.len() {
            14 => Verdict::Unchecked("a parcel's 14-character reference has no check letters"),
            18 => Verdict::Invalid(format!("its two check letters are missing, and would be {}", letters(values))),
            20 => compare("check letters", &reference.chars().skip(18).collect::<String>(), &letters(values)),
            length => Verdict::Invalid(format!(
                "it has {length} characters, and a cadastral reference has 20, or 14 for a parcel"
            )),
        },
    };
    Outcome::new(Kind::CadastralReference, reference, verdict)
}

fn value(character: char) -> Option<usize> {
    let digit = character.to_digit(10).map(|digit| digit as usize);
    digit.or_else(|| ALPHABET.chars().position(|letter| letter == character).map(|place| place + 1))
}

fn letters(values: &[usize]) -> String {
    let letter = |half: &[usize]| {
        let sum: usize = half.iter().chain(&values[14..18]).zip(WEIGHTS).map(|(value, weight)| value * weight).sum();
        char::from(CHECK_LETTERS[sum % CHECK_LETTERS.len()])
    };
    values[..14].chunks(7).map(letter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_is_cleaned_or_refused_with_its_cause() {
        assert_eq!(cadastral_reference("9872023 vh5797s-0001 wx").unwrap(), "9872023VH5797S0001WX");
        assert_eq!(cadastral_reference("13 005 A 109 00005").unwrap(), "13005A10900005");
        for (typed, cause) in [
            ("9872023VH5797S0001WW", "should be WX, not WW"),
            ("9872023VH5797S0001", "would be WX"),
            ("9872023VH5797", "13 characters"),
            ("9872023VH5797É", "unaccented"),
        ] {
            assert!(cadastral_reference(typed).unwrap_err().contains(cause), "{typed}");
        }
    }
}
