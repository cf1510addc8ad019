//! Tax numbers (NIF) of individuals and of entities.

use super::outcome::{Kind, Outcome, Verdict, compare};
use super::{digits, is_digits, remainder};

const PERSON_LETTERS: &str = "TRWAGMYFPDXBNJZSQVHLCKE";
const ENTITY_LETTERS: &str = "JABCDEFGHI";

/// Orden EHA/451/2008, arts. 3 to 5.
const ENTITIES: [(&str, &str); 17] = [
    ("A", "public limited company (SA)"),
    ("B", "private limited company (SL)"),
    ("C", "general partnership"),
    ("D", "limited partnership"),
    ("E", "joint ownership, undivided estate or other body with no legal personality"),
    ("F", "cooperative"),
    ("G", "association"),
    ("H", "owners' association"),
    ("J", "civil partnership"),
    ("N", "foreign entity"),
    ("P", "local authority"),
    ("Q", "public body"),
    ("R", "religious body"),
    ("S", "state or regional organ"),
    ("U", "temporary joint venture (UTE)"),
    ("V", "other kind of entity"),
    ("W", "permanent establishment of a non-resident"),
];

/// What is wrong with a NIF that must be written exactly, as in a record for AEAT.
pub(crate) fn nif_problem(nif: &str) -> Option<String> {
    let is_plain = nif.len() == 9 && nif.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
    if !is_plain {
        return Some("a NIF is 9 digits and capital letters, with no prefix or separator".to_owned());
    }
    match check(nif).verdict {
        Verdict::Invalid(problem) => Some(problem),
        Verdict::Valid | Verdict::Unchecked(_) => None,
    }
}

/// Whether a NIF is that of an individual, going by its first character.
pub(crate) fn is_personal_nif(nif: &str) -> bool {
    nif.starts_with(|first: char| first.is_ascii_digit() || "KLMXYZ".contains(first))
}

/// `nif` is ASCII, in upper case, and not empty.
pub(super) fn check(nif: &str) -> Outcome {
    match nif.split_at(1) {
        (first, _) if is_digits(first) => dni(nif),
        ("X" | "Y" | "Z", _) => nie(nif),
        ("K", rest) => klm(nif, rest).remark("K: a resident Spaniard under 14"),
        ("L", rest) => klm(nif, rest).remark("L: a Spaniard abroad with no DNI"),
        ("M", rest) => klm(nif, rest).remark("M: a foreigner with no NIE"),
        (first, rest) => match ENTITIES.iter().find(|(letter, _)| *letter == first) {
            Some((_, holder)) => entity(nif, first, rest).remark(format!("{first}: {holder}")),
            None => Outcome::invalid(Kind::Unknown, nif, format!("no kind of NIF starts with {first}")),
        },
    }
}

fn person_letter(number: &str) -> &'static str {
    let place = remainder(number, PERSON_LETTERS.len());
    &PERSON_LETTERS[place..=place]
}

/// The digits of `text` and the letter that ends it, if it has that shape.
fn number_and_letter(text: &str) -> Option<(&str, &str)> {
    let (number, letter) = text.split_at(text.len().checked_sub(1)?);
    (is_digits(number) && !is_digits(letter)).then_some((number, letter))
}

fn missing_letter(number: &str) -> Verdict {
    Verdict::Invalid(format!("the check letter is missing, and would be {}", person_letter(number)))
}

fn wrong_shape(shape: &str) -> Verdict {
    Verdict::Invalid(format!("it should be {shape}"))
}

fn dni(nif: &str) -> Outcome {
    let verdict = match number_and_letter(nif) {
        Some((number, letter)) if number.len() == 8 => compare("check letter", letter, person_letter(number)),
        Some((number, letter)) if number.len() < 8 && letter == person_letter(number) => {
            return dni(&format!("{nif:0>9}")).remark("leading zeros were added to make 8 digits");
        }
        None if nif.len() == 8 && is_digits(nif) => missing_letter(nif),
        _ => wrong_shape("8 digits and a letter"),
    };
    Outcome::new(Kind::Dni, nif, verdict)
}

fn nie(nif: &str) -> Outcome {
    let (first, rest) = nif.split_at(1);
    let counted = |number: &str| format!("{}{number}", "XYZ".find(first).unwrap_or_default());
    let verdict = match number_and_letter(rest) {
        Some((number, letter)) if number.len() == 7 => compare("check letter", letter, person_letter(&counted(number))),
        Some((number, _)) if number.len() == 8 && nif.starts_with("X0") => {
            return nie(&format!("X{}", &rest[1..])).remark("the extra zero of an old NIE was dropped");
        }
        None if rest.len() == 7 && is_digits(rest) => missing_letter(&counted(rest)),
        _ => wrong_shape("X, Y or Z, 7 digits and a letter"),
    };
    Outcome::new(Kind::Nie, nif, verdict)
}

fn klm(nif: &str, rest: &str) -> Outcome {
    let verdict = match number_and_letter(rest) {
        Some((number, letter)) if number.len() == 7 => compare("check letter", letter, person_letter(number)),
        None if rest.len() == 7 && is_digits(rest) => missing_letter(rest),
        None if rest.len() == 8 && !is_digits(&rest[7..]) => {
            Verdict::Unchecked("letters may stand among its 7 middle characters, but no check is known for them")
        }
        _ => wrong_shape("K, L or M, 7 characters and a letter"),
    };
    Outcome::new(Kind::KlmNif, nif, verdict)
}

fn entity(nif: &str, first: &str, rest: &str) -> Outcome {
    let outcome = |verdict| Outcome::new(Kind::CompanyNif, nif, verdict);
    let Some((number, given)) = rest.split_at_checked(7).filter(|cut| is_digits(cut.0) && cut.1.len() == 1) else {
        return outcome(wrong_shape("a letter, 7 digits and a check character"));
    };
    let doubled = |digit: usize| digit * 2 / 10 + digit * 2 % 10;
    let sum: usize = digits(number).enumerate().map(|(at, d)| if at % 2 == 0 { doubled(d) } else { d }).sum();
    let check = (10 - sum % 10) % 10;
    let (digit, letter) = (check.to_string(), &ENTITY_LETTERS[check..=check]);
    // Which of the two forms a kind takes is custom, on which sources conflict, so the other form only earns a remark.
    let takes_letter = "NPQRSW".contains(first) || (!"ABEH".contains(first) && !is_digits(given));
    let (usual, other) = if takes_letter { (letter, digit.as_str()) } else { (digit.as_str(), letter) };
    if given == other {
        return outcome(Verdict::Valid).remark(format!("unusual form: this kind normally ends in {usual}"));
    }
    outcome(compare("check character", given, usual))
}
