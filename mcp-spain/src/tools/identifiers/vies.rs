//! Asking VIES about the VAT numbers among some identifiers, and saying what it found.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use mcp_common::text::{list, some_of};
use mcp_common::{Error, Result};
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::identifiers::{Outcome, VatNumber};
use crate::sources::vies::{Registration, Vies};

/// VIES blocks an address that asks in bulk.
const MOST_NUMBERS: usize = 20;
const NAMED_IN_SUMMARY: usize = 3;

pub(super) struct Enquiry {
    pub(super) number: VatNumber,
    registration: Result<Registration>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ViesRow {
    vat_number: String,
    result: &'static str,
    name: Option<String>,
    address: Option<String>,
    problem: Option<String>,
}

/// Each number is asked about once. A country's register takes one question at a time.
pub(super) async fn enquire(vies: &Vies, outcomes: &[Outcome]) -> Result<Vec<Enquiry>> {
    let mut numbers = Vec::new();
    for number in outcomes.iter().filter_map(VatNumber::of) {
        if !numbers.contains(&number) {
            numbers.push(number);
        }
        if numbers.len() > MOST_NUMBERS {
            return Err(Error::caller(format!(
                "With `vies`, give at most {MOST_NUMBERS} VAT numbers in a call. Nothing was sent."
            )));
        }
    }
    let mut by_country: BTreeMap<&str, Vec<VatNumber>> = BTreeMap::new();
    for number in &numbers {
        by_country.entry(number.country).or_default().push(number.clone());
    }
    let countries = join_all(by_country.into_values().map(|numbers| in_turn(vies, numbers))).await;
    let mut enquiries: Vec<Enquiry> = countries.into_iter().flatten().collect();
    enquiries.sort_by_key(|enquiry| numbers.iter().position(|number| *number == enquiry.number));
    Ok(enquiries)
}

async fn in_turn(vies: &Vies, numbers: Vec<VatNumber>) -> Vec<Enquiry> {
    let mut enquiries = Vec::new();
    for number in numbers {
        enquiries.push(Enquiry { registration: vies.registration(&number).await, number });
    }
    enquiries
}

pub(super) fn summary(enquiries: &[Enquiry]) -> String {
    if enquiries.len() <= NAMED_IN_SUMMARY {
        return enquiries.iter().map(Enquiry::sentence).collect::<Vec<_>>().join(" ");
    }
    let groups = [Some(true), Some(false), None].into_iter().filter_map(|verdict| {
        let group: Vec<_> = enquiries.iter().filter(|enquiry| enquiry.verdict() == verdict).collect();
        let result = group.first()?.result();
        let named = some_of(group.iter().map(|enquiry| &enquiry.number), NAMED_IN_SUMMARY);
        Some(format!("{} {result} ({named})", group.len()))
    });
    format!("Of {} VAT numbers in VIES: {}.", enquiries.len(), list(groups))
}

pub(super) fn notes(enquiries: &[Enquiry]) -> Vec<String> {
    let is_nameless =
        |enquiry: &Enquiry| enquiry.registration.as_ref().is_ok_and(|found| found.is_valid && found.name.is_none());
    [
        (
            enquiries.is_empty(),
            "VIES was not asked: no value is a well-formed NIF, or a VAT number with its country's prefix.",
        ),
        (
            enquiries.iter().any(|enquiry| enquiry.verdict() == Some(false)),
            "A number that VIES does not list may still be real: many are not registered for trade within the EU.",
        ),
        (enquiries.iter().any(is_nameless), "Some countries, such as Spain and Germany, do not say whose a number is."),
    ]
    .into_iter()
    .filter(|(applies, _)| *applies)
    .map(|(_, note)| note.to_owned())
    .collect()
}

impl Enquiry {
    /// Nothing if the check failed.
    pub(super) fn verdict(&self) -> Option<bool> {
        self.registration.as_ref().ok().map(|registration| registration.is_valid)
    }

    fn result(&self) -> &'static str {
        match self.verdict() {
            Some(true) => "valid",
            Some(false) => "not valid",
            None => "not checked",
        }
    }

    fn sentence(&self) -> String {
        let number = &self.number;
        match &self.registration {
            Ok(Registration { is_valid: true, name: Some(name), .. }) => {
                format!("{number} is valid in VIES, registered to {}.", name.trim_end_matches('.'))
            }
            Ok(Registration { is_valid: true, .. }) => format!("{number} is valid in VIES."),
            Ok(_) => format!("{number} is not valid in VIES: it is not registered for trade within the EU."),
            Err(error) => format!("{number} was not checked: {error}"),
        }
    }
}

impl From<&Enquiry> for ViesRow {
    fn from(enquiry: &Enquiry) -> Self {
        let registration = enquiry.registration.as_ref();
        Self {
            vat_number: enquiry.number.to_string(),
            result: enquiry.result(),
            name: registration.ok().and_then(|found| found.name.clone()),
            address: registration.ok().and_then(|found| found.address.clone()),
            problem: registration.err().map(ToString::to_string),
        }
    }
}
