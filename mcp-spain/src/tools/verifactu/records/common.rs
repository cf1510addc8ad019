//! The rules that issues and cancellations share: the invoice's identity, the software, the time and the hashes.

use super::audit::Clock;
use super::finding::{Check, Findings};
use super::record::Record;
use crate::tools::verifactu::data::Validation;

pub(super) fn check(record: &Record, rules: &Validation, clock: Clock, findings: &mut Findings) {
    let issuer = &record.id.issuer;
    if let Some(header) = record.header.filter(|header| !header.issuer.is_empty() && header.issuer != *issuer) {
        findings.add_as(
            Check::Identity,
            1108,
            format!("the issuer's NIF is {issuer}, but the header's is {}", header.issuer),
        );
    }
    if let Some((code, problem)) = number_problem(&record.id.number) {
        findings.add(code, problem);
    }
    // The schema's check reports one that is empty or too long.
    let system = record.xml.text("SistemaInformatico/IdSistemaInformatico");
    let is_sound = system.len() == 2 && system.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
    if !is_sound && (1..=2).contains(&system.chars().count()) {
        findings.add(1177, format!("IdSistemaInformatico is {system}, and must be two digits or capitals from A to Z"));
    }
    if record.generated_at().is_some_and(|time| time.duration_since(clock.now).as_secs() > rules.clock_margin_seconds) {
        findings.add(2004, format!("FechaHoraHusoGenRegistro, {}, is in the future", record.stamp));
    }
    check_hashes(record, findings);
}

fn number_problem(number: &str) -> Option<(u16, String)> {
    if let Some(sign) = number.chars().find(|c| "\"'<>=".contains(*c)) {
        return Some((1287, format!("the invoice number may not contain {sign}")));
    }
    let other = number.chars().find(|c| !(' '..='~').contains(c))?;
    Some((1130, format!("the invoice number must be printable ASCII, which {other:?} is not")))
}

fn check_hashes(record: &Record, findings: &mut Findings) {
    let is_alphanumeric = |hash: &str| hash.bytes().all(|byte| byte.is_ascii_alphanumeric());
    findings.add_if(!is_alphanumeric(&record.hash), 1292, "Huella may have only letters and digits");
    let previous = &record.previous_hash;
    if !is_alphanumeric(previous) {
        findings.add(1291, "the previous hash may have only letters and digits");
    } else if (1..64).contains(&previous.len()) {
        findings.add(2002, format!("the previous hash has {} characters, not 64", previous.len()));
    } else if !previous.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F')) {
        findings.add(2003, "the previous hash must be upper-case hexadecimal");
    }
}
