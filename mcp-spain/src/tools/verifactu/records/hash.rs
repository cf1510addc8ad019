//! A record's hash (huella).

use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::finding::Findings;
use super::record::{Kind, Record, amount};

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum HashStatus {
    Ok,
    /// Right for the same amounts with other trailing zeros.
    OtherSpelling,
    Wrong,
}

/// Compares the stated hash with that of the record's text as it stands, which it also returns.
pub(super) fn check(record: &Record, findings: &mut Findings) -> (HashStatus, String) {
    let (tax, total) = (record.xml.text("CuotaTotal"), record.xml.text("ImporteTotal"));
    let computed = digest(record, &tax, &total);
    if computed == record.hash {
        return (HashStatus::Ok, computed);
    }
    for tax in spellings(&tax) {
        if let Some(total) = spellings(&total).iter().find(|total| digest(record, &tax, total) == record.hash) {
            let problem = format!(
                "the hash was made from CuotaTotal={tax} and ImporteTotal={total}, which the record spells otherwise. \
                 AEAT calls both spellings valid, but hashing the text as it stands is safer"
            );
            findings.add(None, problem);
            return (HashStatus::OtherSpelling, computed);
        }
    }
    let problem = if record.hash.is_empty() {
        "the record has no Huella"
    } else if record.hash.eq_ignore_ascii_case(&computed) {
        "Huella has the right digits, but must be in upper case"
    } else {
        "Huella does not match the record: a hashed field was changed afterwards, or the hash was miscalculated"
    };
    findings.add_break(2000, problem);
    (HashStatus::Wrong, computed)
}

fn digest(record: &Record, tax: &str, total: &str) -> String {
    let (id, invoice_type) = (&record.id, record.xml.text("TipoFactura"));
    let mut fields: Vec<(&str, &str)> =
        record.kind.id_fields().into_iter().zip([id.issuer.as_str(), &id.number, &id.date]).collect();
    if record.kind == Kind::Issue {
        fields.extend([("TipoFactura", invoice_type.as_str()), ("CuotaTotal", tax), ("ImporteTotal", total)]);
    }
    fields.extend([("Huella", record.previous_hash.as_str()), ("FechaHoraHusoGenRegistro", &record.stamp)]);
    let pairs: Vec<String> = fields.iter().map(|(name, value)| format!("{name}={value}")).collect();
    hex::encode_upper(Sha256::digest(pairs.join("&")))
}

/// The text, and the same amount with each number of decimals that holds it.
fn spellings(text: &str) -> Vec<String> {
    let others = amount(text).into_iter().flat_map(|value| {
        let value = value.normalize();
        (value.scale() as usize..=2).map(move |decimals| format!("{value:.decimals$}"))
    });
    others.filter(|other| other != text).chain([text.to_owned()]).collect()
}
