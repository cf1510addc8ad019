//! Tells the kind of an identifier from its shape.

use super::outcome::{Kind, Outcome, Verdict};
use super::{bank, cadastral, compact, digits, eu_vat, is_digits, nif, social_security};

/// What people copy along with the number. No identifier starts with one of these.
const LABELS: [&str; 10] = ["NIF", "CIF", "DNI", "NIE", "IBAN", "NSS", "NAF", "NUSS", "CCC", "Nº"];

/// Whether `text` only names kinds of identifier, as "N.I.F." and "DNI/NIE" do.
pub(crate) fn is_label(text: &str) -> bool {
    let mut parts = text.split(['/', ' ']).map(compact).filter(|part| !part.is_empty()).peekable();
    parts.peek().is_some() && parts.all(|part| LABELS.contains(&part.as_str())) && compact(text).chars().count() > 2
}

pub(crate) fn identify(typed: &str) -> Outcome {
    if regex::regex!(r"^\s*\d([.,]\d+)?[Ee]\+\d+\s*$").is_match(typed) {
        let problem =
            "a spreadsheet turned it into a rounded number, and its digits are lost: format that column as text";
        return Outcome::invalid(Kind::Unknown, typed.trim(), problem);
    }
    let compact = compact(typed);
    let value = LABELS.iter().fold(compact.as_str(), |value, label| value.strip_prefix(label).unwrap_or(value));
    let length = value.chars().count();
    let letters_first = value.chars().take_while(char::is_ascii_alphabetic).count();
    let unknown = || {
        let problem = format!(
            "it fits no kind: it has {length} characters, where a NIF has 9 (one or two of them letters), a Social Security number 12, \
             a cadastral reference 14 or 20, a CCC 20 and a Spanish IBAN 24"
        );
        Outcome::invalid(Kind::Unknown, value, problem)
    };
    if digits(value).count() < 2 {
        return unknown();
    }
    if letters_first < 2 && !is_digits(value) && (13..=21).contains(&length) {
        return cadastral::check(value);
    }
    if !value.is_ascii() {
        return Outcome::invalid(Kind::Unknown, value, "it has a character other than A to Z and 0 to 9");
    }
    if let Some(outcome) = eu_vat::recognise(value) {
        return outcome;
    }
    match (value.strip_prefix("ES"), letters_first, length) {
        (Some(rest), _, ..=13) => nif::check(rest).remark("the ES prefix of an EU VAT number was dropped"),
        (Some(_), ..) | (None, 2, 15..=34) => bank::check_iban(value),
        (None, 0, 20) => bank::check_ccc(value),
        (None, 0, 11 | 12) if is_digits(value) => social_security::check(value),
        (None, 0, ..=7 | 9..) if is_digits(value) => unknown(),
        (None, 0 | 1, ..=11) | (None, 2, 9) => nif::check(value),
        (None, 2 | 3, 10..=14) if !value.starts_with(['X', 'Y', 'Z']) => Outcome::new(
            Kind::Unknown,
            value,
            Verdict::Unchecked("it is neither a Spanish identifier nor the VAT number of an EU country"),
        ),
        _ => unknown(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn valid_values_get_their_kind() {
        for (kind, values) in [
            (
                Kind::Dni,
                "12345678Z 00000000T 99999999R 89890001K 12.345.678-z ES12345678Z 1234567L DNI:12345678Z D.N.I.nº12345678Z",
            ),
            (Kind::Nie, "X1234567L Y1234567X Z1234567R X0000000T es-x-1234567-l X01234567L"),
            (Kind::KlmNif, "K1234567L L1234567L M1234567L ESM1234567L"),
            (Kind::CompanyNif, "A28015865 Q2826000H B00000000 J1234567D J12345674 N1234567D ESB12345674 b-12.345.674"),
            (Kind::CompanyNif, "B1234567D Q28260008 E12345674 ESE12345674"),
            (Kind::Iban, "ES9121000418450200051332 es77-1234-1234-16-1234567890 ES8099990001450000000001"),
            (Kind::Ccc, "2100-0418-45-0200051332"),
            (Kind::SocialSecurity, "28/12345678/40 461000000019 080123456774 280123456742 80123456774"),
            (Kind::EmployerAccount, "28123456742"),
            (Kind::CadastralReference, "9872023VH5797S0001WX 6922624df2862b0005qa 13005A109000050000SL"),
        ] {
            for value in values.split(' ') {
                let outcome = identify(value);
                assert_eq!((outcome.kind, outcome.verdict), (kind, Verdict::Valid), "{value}");
            }
        }
    }

    #[test]
    fn an_invalid_value_names_its_cause() {
        for (value, kind, cause) in [
            ("12345678A", Kind::Dni, "should be Z, not A"),
            ("12345678", Kind::Dni, "would be Z"),
            ("1234567Z", Kind::Dni, "8 digits"),
            ("X1234567A", Kind::Nie, "should be L"),
            ("X12345674", Kind::Nie, "7 digits and a letter"),
            ("B12345675", Kind::CompanyNif, "should be 4"),
            ("Q2826000A", Kind::CompanyNif, "should be H"),
            ("I12345674", Kind::Unknown, "starts with I"),
            ("ES9221000418450200051332", Kind::Iban, "IBAN check digits should be 91"),
            ("ES0212341234001234567890", Kind::Iban, "should be 16, not 00"),
            ("ES9121000418450200051333", Kind::Iban, "both"),
            ("ES912100041845020005133", Kind::Iban, "has 21"),
            ("080123456717", Kind::SocialSecurity, "should be 74"),
            ("280123456785", Kind::SocialSecurity, "should be 42"),
            ("", Kind::Unknown, "fits no kind"),
        ] {
            let outcome = identify(value);
            assert_eq!(outcome.kind, kind, "{value}");
            assert!(matches!(&outcome.verdict, Verdict::Invalid(problem) if problem.contains(cause)), "{outcome:?}");
        }
    }

    #[test]
    fn what_has_no_known_check_is_not_called_valid() {
        for value in ["9872023VH5797S", "M12A4567L", "DE123456789"] {
            assert!(matches!(identify(value).verdict, Verdict::Unchecked(_)), "{value}");
        }
    }

    #[test]
    fn a_repair_or_an_odd_form_is_remarked_on() {
        for (value, remark) in [("1234567L", "zeros"), ("X01234567L", "extra zero"), ("B1234567D", "unusual")] {
            assert!(identify(value).remarks.concat().contains(remark), "{value}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn an_nie_is_never_a_company(value in "(ES)?[XYZ][0-9]{7}[A-Z0-9]") {
            prop_assert_eq!(identify(&value).kind, Kind::Nie);
        }

        #[test]
        fn separators_and_case_change_nothing(value in "(ES)?[A-ZÑ]{0,2}[0-9]{0,22}[A-ZÑ]{0,2}") {
            let typed: String = value.to_lowercase().chars().flat_map(|c| [c, '.', ' ']).collect();
            prop_assert_eq!(identify(&typed).verdict, identify(&value).verdict);
        }
    }
}
