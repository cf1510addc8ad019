//! Bank accounts: the 20-digit CCC, and the IBAN round it.

use super::outcome::{Kind, Outcome, Verdict, compare};
use super::{digits, is_digits, remainder};

const WEIGHTS: [usize; 10] = [1, 2, 4, 8, 5, 10, 9, 7, 3, 6];

/// `account` is 20 digits.
pub(super) fn check_ccc(account: &str) -> Outcome {
    let outcome = Outcome::new(Kind::Ccc, account, ccc_verdict(account));
    if !outcome.is_valid() {
        return outcome;
    }
    outcome.remark(format!("its IBAN is ES{}{account}", iban_digits("ES", account)))
}

/// `iban` is ASCII, in upper case, and longer than 4 characters.
pub(super) fn check_iban(iban: &str) -> Outcome {
    let (country, given, account) = (&iban[..2], &iban[2..4], &iban[4..]);
    let outer = compare("IBAN check digits", given, &iban_digits(country, account));
    if country != "ES" {
        return Outcome::new(Kind::Iban, iban, outer)
            .remark("not Spanish: only the two IBAN check digits were tested, not the country's own format");
    }
    if iban.len() != 24 || !is_digits(&iban[2..]) {
        let problem = format!("a Spanish IBAN is ES and 22 digits, and this has {}", digits(iban).count());
        return Outcome::invalid(Kind::Iban, iban, problem);
    }
    match (ccc_verdict(account), outer) {
        (Verdict::Valid, outer) => Outcome::new(Kind::Iban, iban, outer),
        (inner, Verdict::Valid) => Outcome::new(Kind::Iban, iban, inner).remark("the IBAN check digits do pass"),
        _ => Outcome::invalid(
            Kind::Iban,
            iban,
            "both the IBAN and the CCC check digits fail, so one of the last 20 digits is mistyped",
        ),
    }
}

fn ccc_verdict(account: &str) -> Verdict {
    let check_digit = |ten: &str| match digits(ten).zip(WEIGHTS).map(|(d, weight)| d * weight).sum::<usize>() % 11 {
        rest @ (0 | 1) => rest,
        rest => 11 - rest,
    };
    let expected = format!("{}{}", check_digit(&format!("00{}", &account[..8])), check_digit(&account[10..]));
    compare("CCC check digits (after bank and branch)", &account[8..10], &expected)
}

fn iban_digits(country: &str, account: &str) -> String {
    let number: String =
        format!("{account}{country}00").chars().filter_map(|c| c.to_digit(36)).map(|value| value.to_string()).collect();
    format!("{:02}", 98 - remainder(&number, 97))
}
