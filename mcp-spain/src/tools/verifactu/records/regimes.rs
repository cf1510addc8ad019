//! What each `ClaveRegimen` requires of a tax line and of its invoice.

use jiff::civil::Date;

use super::finding::Findings;
use super::line::{BASE_AT_COST, Levy, Line, RATE};
use super::record::{Record, date};
use crate::tools::verifactu::data::Validation;

pub(super) fn check(line: &Line, record: &Record, rules: &Validation, today: Date, findings: &mut Findings) {
    let regime = &line.regime;
    match line.levy {
        Levy::Vat | Levy::Igic => {
            findings.add_if(!line.xml.has("ClaveRegimen"), 1245, "ClaveRegimen is required");
            let is_misplaced = line.xml.has(BASE_AT_COST) && regime != "06";
            findings.add_if(is_misplaced, 1257, "under VAT and IGIC, BaseImponibleACoste is only for ClaveRegimen 06");
            for (_, code, problem) in requirements(line, record, rules).into_iter().filter(|(is_met, ..)| !is_met) {
                findings.add(code, format!("ClaveRegimen {regime} {problem}"));
            }
        }
        Levy::Ipsi if !rules.ipsi_regimes.contains(regime) => {
            let (from, valid) = (rules.ipsi_regime_required_from, rules.ipsi_regimes.join(", "));
            let rejection = if regime.is_empty() { 1245 } else { 1246 };
            let problem = format!("IPSI needs a ClaveRegimen among {valid}, or it is rejected from {from}");
            findings.add(if today < from { 2009 } else { rejection }, problem);
        }
        Levy::Other => findings.add_if(!regime.is_empty(), 1260, "ClaveRegimen is only for VAT, IPSI and IGIC"),
        Levy::Ipsi | Levy::Unknown => {}
    }
}

/// Each requirement of the line's regime under VAT or IGIC: whether it is met, its code, and what it is.
fn requirements(line: &Line, record: &Record, rules: &Validation) -> Vec<(bool, u16, &'static str)> {
    let (treatment, exemption) = (line.treatment.as_str(), line.exemption.as_str());
    let invoice_type = record.xml.text("TipoFactura");
    let is_simplified_or_f3 = matches!(invoice_type.as_str(), "F2" | "F3" | "R5");
    match (line.regime.as_str(), line.levy) {
        ("01", _) => vec![(!matches!(exemption, "E2" | "E3"), 1199, "does not go with E2 or E3")],
        ("02", _) => vec![(treatment.is_empty(), 1286, "(exports) takes only OperacionExenta")],
        ("03", _) => vec![(matches!(treatment, "" | "S1"), 1200, "(second-hand goods) takes only S1 or an exemption")],
        ("04", _) => vec![(matches!(treatment, "" | "S2"), 1201, "(investment gold) takes only S2 or an exemption")],
        ("06", _) => vec![
            (!is_simplified_or_f3, 1202, "(a group of entities) is not for F2, F3 or R5"),
            (line.xml.has(BASE_AT_COST), 1202, "(a group of entities) needs BaseImponibleACoste"),
        ],
        ("07", _) => {
            let is_met = !matches!(treatment, "S2" | "N1" | "N2") && !matches!(exemption, "E2" | "E3" | "E4" | "E5");
            vec![(is_met, 1203, "(cash accounting) does not go with S2, N1, N2 or E2 to E5")]
        }
        ("08", _) => vec![(treatment == "N2", 1252, "(subject to another of the three taxes) needs N2")],
        ("10", _) => {
            let is_met = treatment == "N1" && invoice_type == "F1" && record.recipients().all(|party| party.has("NIF"));
            vec![(is_met, 1205, "(collecting for others) needs N1, an F1 and recipients with a NIF")]
        }
        ("11", Levy::Vat) => {
            let is_met = line.xml.amount(RATE).is_none_or(|rate| rate == rules.premises_vat_rate);
            vec![(is_met, 1206, "(letting premises) takes only the general rate of VAT")]
        }
        ("14", _) => {
            let days = date(&record.id.date).zip(date(&record.xml.text("FechaOperacion")));
            let is_public = record.recipients().all(|party| party.text("NIF").starts_with(['P', 'Q', 'S', 'V']));
            vec![
                (
                    days.is_some_and(|(issued, operated)| issued < operated),
                    1147,
                    "needs a FechaOperacion after the issue date",
                ),
                (!is_simplified_or_f3, 1148, "is only for F1 and R1 to R4"),
                (is_public, 1149, "needs recipients whose NIF starts with P, Q, S or V"),
            ]
        }
        ("20", Levy::Igic) => vec![(treatment == "N2", 1293, "(subject to IPSI) needs N2")],
        ("21", Levy::Vat) => vec![(false, 1246, "is only for IGIC")],
        _ => Vec::new(),
    }
}
