//! The rules on those whom a record names: recipients, a third party, who made a cancellation, and the software's maker.

use super::finding::{Check, Findings};
use super::record::{Element, Kind, Record};
use crate::model::identifiers::{is_personal_nif, nif_problem};
use crate::tools::verifactu::data::Validation;

const EU_VAT: &str = "02";
const PASSPORT: &str = "03";
const NOT_IN_CENSUS: &str = "07";

/// A party's `IDOtro`, which stands in for a NIF.
struct OtherId {
    country: String,
    kind: String,
    id: String,
}

/// Whether a party may be a Spaniard whom AEAT's census lacks.
#[derive(Clone, Copy)]
enum NotInCensus {
    /// With the code for a Spanish identifier of another kind.
    Allowed(u16),
    /// With the code for being one.
    Refused(u16),
}

pub(super) fn check(record: &Record, rules: &Validation, findings: &mut Findings) {
    let mut parties = Parties { record, rules, findings };
    parties.check_other_id(record.xml.at("SistemaInformatico"), "the software's maker", NotInCensus::Refused(1221));
    match record.kind {
        Kind::Issue => {
            parties.check_third_party();
            parties.check_recipients();
        }
        Kind::Cancellation => parties.check_generator(),
    }
}

struct Parties<'a> {
    record: &'a Record<'a>,
    rules: &'a Validation,
    findings: &'a mut Findings,
}

impl Parties<'_> {
    fn check_third_party(&mut self) {
        let (xml, third) = (self.record.xml, self.record.xml.at("Tercero"));
        let issued_by = xml.text("EmitidaPorTerceroODestinatario");
        let (by, has_third) = (issued_by.as_str(), third.is_some());
        for (is_wrong, code, problem) in [
            (by == "T" && !has_third, 1186, "EmitidaPorTerceroODestinatario T needs Tercero"),
            (by == "D" && !xml.has("Destinatarios"), 1158, "EmitidaPorTerceroODestinatario D needs Destinatarios"),
            (by == "D" && has_third, 1159, "Tercero goes with EmitidaPorTerceroODestinatario T, not D"),
            (by.is_empty() && has_third, 1155, "Tercero needs EmitidaPorTerceroODestinatario T"),
        ] {
            self.findings.add_if(is_wrong, code, problem);
        }
        if third.is_some_and(|third| self.is_issuer(third)) {
            self.findings.add_as(Check::Identity, 1188, "Tercero has the issuer's own NIF");
        }
        self.check_other_id(third, "Tercero", NotInCensus::Refused(1211));
    }

    fn check_recipients(&mut self) {
        let invoice_type = self.record.xml.text("TipoFactura");
        for (number, recipient) in (1..).zip(self.record.recipients()) {
            let who = format!("recipient {number}");
            self.check_other_id(Some(recipient), &who, NotInCensus::Allowed(1234));
            let (code, problem) = match (invoice_type.as_str(), recipient.text("IDOtro/IDType").as_str()) {
                ("F2" | "R5", EU_VAT) => (1156, "IDType 02 is only for F1, F3 and R1 to R4"),
                ("R3", "02" | "03" | "04" | "05" | "06") => (1191, "an R3 invoice takes only a NIF or IDType 07"),
                ("R2", "03" | "04" | "05" | "06") => (1192, "an R2 invoice takes only a NIF or IDType 02 or 07"),
                _ => continue,
            };
            self.findings.add(code, format!("{who}: {problem}"));
        }
    }

    fn check_generator(&mut self) {
        let (made_by, generator) = (self.record.xml.text("GeneradoPor"), self.record.xml.at("Generador"));
        let is_unpaired = self.record.xml.has("GeneradoPor") != generator.is_some();
        self.findings.add_if(is_unpaired, 1224, "GeneradoPor and Generador go together");
        let Some(generator) = generator else { return };
        if self.is_issuer(generator) {
            self.findings.add_as(Check::Identity, 1259, "Generador has the issuer's own NIF");
        }
        match made_by.as_str() {
            "E" if !generator.has("NIF") => {
                self.findings.add_as(Check::Identity, 1227, "GeneradoPor E needs a NIF in Generador");
            }
            "T" => self.check_other_id(Some(generator), "Generador", NotInCensus::Refused(1229)),
            _ => self.check_other_id(Some(generator), "Generador", NotInCensus::Allowed(1230)),
        }
    }

    fn is_issuer(&self, party: Element) -> bool {
        party.has("NIF") && party.text("NIF") == self.record.id.issuer
    }

    fn check_other_id(&mut self, party: Option<Element>, who: &str, uncensused: NotInCensus) {
        let Some(other) = party.and_then(|party| party.at("IDOtro")) else { return };
        let other = OtherId { country: other.text("CodigoPais"), kind: other.text("IDType"), id: other.text("ID") };
        // The schema's check reports what is missing.
        if other.kind.is_empty() || other.id.is_empty() {
            return;
        }
        let problem = match other.kind_problem(uncensused) {
            Some((code, problem)) => Some((code, problem.to_owned())),
            None if other.kind == EU_VAT => self.vat_number_problem(&other),
            None => None,
        };
        if let Some((code, problem)) = problem {
            self.findings.add_as(Check::Identity, code, format!("{who}: {problem}"));
        }
    }

    fn vat_number_problem(&self, other: &OtherId) -> Option<(u16, String)> {
        let id = &other.id;
        let (prefix, number) = id.split_at_checked(2).unwrap_or_default();
        let Some(state) = self.rules.vat_numbers.get(prefix) else {
            return Some((1103, format!("the VAT number {id} must start with the capitals of another EU state")));
        };
        if !state.fits(number) {
            return Some((1103, format!("{id} is not a VAT number: {prefix} is followed by {}", state.describe())));
        }
        let day = self.record.operated_on();
        if let Some(from) = state.from.filter(|from| day.is_some_and(|day| day < *from)) {
            return Some((1254, format!("a VAT number with {prefix} is for operations from {from}")));
        }
        if let Some(to) = state.to.filter(|to| day.is_some_and(|day| day > *to)) {
            return Some((1255, format!("a VAT number with {prefix} is for operations up to {to}")));
        }
        let is_of_country =
            other.country.is_empty() || other.country == prefix || state.countries.contains(&other.country);
        (!is_of_country)
            .then(|| (1122, format!("CodigoPais is {}, but the VAT number starts with {prefix}", other.country)))
    }
}

impl OtherId {
    fn kind_problem(&self, uncensused: NotInCensus) -> Option<(u16, &'static str)> {
        Some(match (self.kind.as_str(), self.country.as_str(), uncensused) {
            (NOT_IN_CENSUS, _, NotInCensus::Refused(code)) => (code, "IDType may not be 07"),
            (kind, "", _) if kind != EU_VAT => (1111, "CodigoPais is required unless IDType is 02"),
            (NOT_IN_CENSUS, "ES", _) if nif_problem(&self.id).is_some() => {
                (1290, "with IDType 07, ID must be a valid NIF")
            }
            (NOT_IN_CENSUS, "ES", _) if !is_personal_nif(&self.id) => {
                (1131, "IDType 07 is only for an individual's NIF")
            }
            (NOT_IN_CENSUS | PASSPORT, "ES", _) => return None,
            (NOT_IN_CENSUS, ..) => (1126, "IDType 07 goes only with CodigoPais ES"),
            (_, "ES", NotInCensus::Allowed(code)) => (code, "CodigoPais ES goes only with IDType 03 or 07"),
            (_, "ES", NotInCensus::Refused(_)) => (1232, "CodigoPais ES goes only with IDType 03"),
            _ => return None,
        })
    }
}
