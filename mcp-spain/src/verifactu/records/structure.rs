//! The checks that issues and cancellations share: required elements, and the form of their values.

use mcp_common::text::list;

use super::audit::Clock;
use super::finding::Findings;
use super::record::{Element, Header, Kind, Record, date};
use crate::identifiers::nif_problem;
use crate::verifactu::data::Validation;

const NAMESPACE: &str = "https://www2.agenciatributaria.gob.es/static_files/common/internet/dep/aplicaciones/es/aeat/\
    tike/cont/ws/SuministroInformacion.xsd";
const MAX_SUBMITTED: usize = 1000;
const MAX_NUMBER_CHARS: usize = 60;

const IN_EVERY_RECORD: [&str; 7] = [
    "IDVersion",
    "IDFactura",
    "Encadenamiento",
    "SistemaInformatico",
    "FechaHoraHusoGenRegistro",
    "TipoHuella",
    "Huella",
];
const IN_AN_ISSUE: [&str; 6] = [
    "NombreRazonEmisor",
    "TipoFactura",
    "DescripcionOperacion",
    "Desglose/DetalleDesglose",
    "CuotaTotal",
    "ImporteTotal",
];
const IN_THE_SOFTWARE: [&str; 8] = [
    "NombreRazon",
    "NombreSistemaInformatico",
    "IdSistemaInformatico",
    "Version",
    "NumeroInstalacion",
    "TipoUsoPosibleSoloVerifactu",
    "TipoUsoPosibleMultiOT",
    "IndicadorMultiplesOT",
];

/// Checks a `RegFactuSistemaFacturacion`, and reads its header.
pub(super) fn check_submission(submission: Element, findings: &mut Findings) -> Header {
    let issuer = submission.text("Cabecera/ObligadoEmision/NIF");
    let required = ["Cabecera/ObligadoEmision/NombreRazon", "Cabecera/ObligadoEmision/NIF"];
    add_missing(&missing(Some(submission), "", &required), findings);
    check_nif(&issuer, "the header's NIF", 4116, findings);
    let count = submission.children("RegistroFactura").count();
    if count > MAX_SUBMITTED {
        findings.add(4114, format!("the submission has {count} records, and the most is {MAX_SUBMITTED}"));
    }
    Header { issuer, on_request: submission.has("Cabecera/RemisionRequerimiento") }
}

pub(super) fn check(record: &Record, rules: &Validation, clock: Clock, findings: &mut Findings) {
    check_required(record, findings);
    if record.xml.0.tag_name().namespace() != Some(NAMESPACE) {
        findings.add(None, "the record is not in AEAT's SuministroInformacion.xsd namespace, as the schema requires");
    }
    let issuer = &record.id.issuer;
    check_nif(issuer, "the issuer's NIF", 1123, findings);
    check_nif(&record.xml.text("SistemaInformatico/NIF"), "the software maker's NIF", 1176, findings);
    if let Some(header) = record.header.filter(|header| !header.issuer.is_empty() && header.issuer != *issuer) {
        findings.add(1108, format!("the issuer's NIF is {issuer}, but the header's is {}", header.issuer));
    }
    if let Some((code, problem)) = number_problem(&record.id.number) {
        findings.add(code, problem);
    }
    check_times(record, rules, clock, findings);
    check_hash_fields(record, findings);
}

/// An empty NIF is left to the check of required elements.
pub(super) fn check_nif(nif: &str, whose: &str, code: u16, findings: &mut Findings) {
    if let Some(problem) = nif_problem(nif).filter(|_| !nif.is_empty()) {
        findings.add(code, format!("{whose} {nif} is not valid: {problem}"));
    }
}

fn number_problem(number: &str) -> Option<(u16, String)> {
    if let Some(sign) = number.chars().find(|c| "\"'<>=".contains(*c)) {
        return Some((1287, format!("the invoice number may not contain {sign}")));
    }
    if let Some(other) = number.chars().find(|c| !(' '..='~').contains(c)) {
        return Some((1130, format!("the invoice number must be printable ASCII, which {other:?} is not")));
    }
    (number.len() > MAX_NUMBER_CHARS)
        .then(|| (1104, format!("the invoice number is over {MAX_NUMBER_CHARS} characters")))
}

fn check_required(record: &Record, findings: &mut Findings) {
    let xml = record.xml;
    let mut absent = missing(Some(xml), "", &IN_EVERY_RECORD);
    absent.extend(missing(xml.at("IDFactura"), "IDFactura/", &record.kind.id_fields()));
    if record.kind == Kind::Issue {
        absent.extend(missing(Some(xml), "", &IN_AN_ISSUE));
    }
    let software = xml.at("SistemaInformatico");
    absent.extend(missing(software, "SistemaInformatico/", &IN_THE_SOFTWARE));
    absent.extend(missing(software.filter(|software| !software.has("IDOtro")), "SistemaInformatico/", &["NIF"]));
    let link = xml.at("Encadenamiento").filter(|link| !link.has("PrimerRegistro"));
    absent.extend(missing(link, "Encadenamiento/", &["RegistroAnterior"]));
    absent.extend(missing(xml.at(Record::PREVIOUS), "RegistroAnterior/", &Kind::Issue.id_fields()));
    absent.extend(missing(xml.at(Record::PREVIOUS), "RegistroAnterior/", &["Huella"]));
    add_missing(&absent, findings);
}

/// Those of `paths` that are absent or empty. A parent that is itself missing is reported in their place.
fn missing(parent: Option<Element>, prefix: &str, paths: &[&str]) -> Vec<String> {
    let Some(parent) = parent else { return Vec::new() };
    let is_filled = |path: &str| {
        parent.at(path).is_some_and(|found| found.0.first_element_child().is_some()) || !parent.text(path).is_empty()
    };
    paths.iter().filter(|path| !is_filled(path)).map(|path| format!("{prefix}{path}")).collect()
}

fn add_missing(paths: &[String], findings: &mut Findings) {
    if !paths.is_empty() {
        findings.add(4102, format!("required, but missing or empty: {}", list(paths)));
    }
}

fn check_times(record: &Record, rules: &Validation, clock: Clock, findings: &mut Findings) {
    let (written, earliest) = (&record.id.date, rules.earliest_issue_date);
    match date(written) {
        None if !written.is_empty() => {
            findings.add(1105, format!("the issue date {written} is not a day as DD-MM-YYYY"));
        }
        Some(_) if record.kind == Kind::Cancellation => {}
        Some(day) if day > clock.today => findings.add(1112, format!("the issue date {written} is in the future")),
        Some(day) if day < earliest => findings.add(1152, format!("the issue date {written} is before {earliest}")),
        _ => {}
    }
    let stamp = &record.stamp;
    match record.generated_at() {
        None if !stamp.is_empty() => findings
            .add(1244, format!("FechaHoraHusoGenRegistro is {stamp}, and must look like 2025-01-31T19:20:30+01:00")),
        Some(time) if time.duration_since(clock.now).as_secs() > rules.clock_margin_seconds => {
            findings.add(2004, format!("FechaHoraHusoGenRegistro, {stamp}, is in the future"));
        }
        _ => {}
    }
}

fn check_hash_fields(record: &Record, findings: &mut Findings) {
    let (xml, previous) = (record.xml, &record.previous_hash);
    if !previous.is_empty() && previous.len() != 64 {
        findings.add(2002, format!("the previous hash has {} characters, not 64", previous.chars().count()));
    } else if !previous.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F')) {
        findings.add(2003, "the previous hash must be upper-case hexadecimal");
    }
    if xml.has("Encadenamiento/PrimerRegistro") {
        findings.add_if(xml.text("Encadenamiento/PrimerRegistro") != "S", 1274, "PrimerRegistro can only be S");
        findings.add_if(xml.has(Record::PREVIOUS), 1180, "it has both PrimerRegistro and RegistroAnterior");
    }
    findings.add_if(!matches!(xml.text("TipoHuella").as_str(), "" | "01"), 1247, "TipoHuella must be 01, SHA-256");
}
