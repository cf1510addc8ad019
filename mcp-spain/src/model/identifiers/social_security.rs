//! Social Security numbers: a province, a number and two check digits.

use super::outcome::{Kind, Outcome, compare};
use super::remainder;

/// Higher codes exist, but sources disagree on which.
const LAST_PROVINCE: &str = "52";

/// `number` is 12 digits for a person, or 11 for an employer's contribution account.
pub(super) fn check(number: &str) -> Outcome {
    let outcome = check_as_typed(number);
    if outcome.kind == Kind::EmployerAccount && !outcome.is_valid() {
        let padded = check_as_typed(&format!("0{number}"));
        if padded.is_valid() {
            return padded.remark("a leading zero was added to make 12 digits");
        }
    }
    outcome
}

fn check_as_typed(number: &str) -> Outcome {
    let (body, given) = number.split_at(number.len() - 2);
    let (province, serial) = body.split_at(2);
    let kind = if serial.len() == 8 { Kind::SocialSecurity } else { Kind::EmployerAccount };
    // A serial under ten million counts as 7 digits.
    let serial = serial.strip_prefix('0').filter(|short| short.len() == 7).unwrap_or(serial);
    let expected = format!("{:02}", remainder(&format!("{province}{serial}"), 97));
    let mut outcome = Outcome::new(kind, number, compare("check digits", given, &expected));
    if kind == Kind::EmployerAccount {
        outcome = outcome.remark("read as an employer's account because it has 11 digits; a person's number has 12");
    }
    if province == "00" || province > LAST_PROVINCE {
        outcome = outcome.remark(format!("{province} is not a usual province code"));
    }
    outcome
}
