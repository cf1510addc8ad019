//! The checks of an issued invoice as a whole: its type, recipients and totals.

use rust_decimal::Decimal;

use super::breakdown::{BASE, SURCHARGE, TAX, check_amounts};
use super::finding::Findings;
use super::record::{Element, Record, date};
use super::structure::check_nif;
use crate::money::two_decimals;
use crate::verifactu::data::Validation;

const TYPES: [&str; 8] = ["F1", "F2", "F3", "R1", "R2", "R3", "R4", "R5"];

pub(super) fn check(record: &Record, rules: &Validation, findings: &mut Findings) {
    let xml = record.xml;
    match xml.text("TipoFactura").as_str() {
        "" => {}
        known if TYPES.contains(&known) => check_type(xml, known, findings),
        other => findings.add(1106, format!("TipoFactura is {other}, and must be F1 to F3 or R1 to R5")),
    }
    for recipient in xml.at("Destinatarios").into_iter().flat_map(|all| all.children("IDDestinatario")) {
        check_nif(&recipient.text("NIF"), "the recipient's NIF", 1123, findings);
        let is_identified = recipient.has("IDOtro") || !recipient.text("NIF").is_empty();
        let is_whole = is_identified && recipient.has("NombreRazon");
        findings.add_if(!is_whole, 4102, "a recipient needs NombreRazon, and NIF or IDOtro");
    }
    let is_unreadable = xml.has("FechaOperacion") && date(&xml.text("FechaOperacion")).is_none();
    findings.add_if(is_unreadable, 1145, "FechaOperacion is not a day as DD-MM-YYYY");
    check_amounts(xml, &["CuotaTotal", "ImporteTotal"], findings);
    if xml.amount("ImporteTotal").is_some_and(|total| total.abs() >= rules.macrodato_eur)
        && xml.text("Macrodato") != "S"
    {
        findings.add(1139, format!("Macrodato must be S from {} EUR", rules.macrodato_eur));
    }
    check_totals(record, rules, findings);
}

fn check_type(xml: Element, invoice_type: &str, findings: &mut Findings) {
    let is_corrective = invoice_type.starts_with('R');
    let is_simplified = matches!(invoice_type, "F2" | "R5");
    let method = xml.text("TipoRectificativa");
    let has_amounts = xml.has("ImporteRectificacion");
    let has_recipient = xml.has("Destinatarios/IDDestinatario");
    for (is_wrong, code, problem) in [
        (is_corrective && method.is_empty(), 1114, "needs TipoRectificativa"),
        (!is_corrective && !method.is_empty(), 1115, "may not have TipoRectificativa"),
        (!matches!(method.as_str(), "" | "S" | "I"), 1107, "has a TipoRectificativa other than S or I"),
        (invoice_type != "F3" && xml.has("FacturasSustituidas"), 1116, "may not have FacturasSustituidas"),
        (!is_corrective && xml.has("FacturasRectificadas"), 1117, "may not have FacturasRectificadas"),
        (method == "S" && !has_amounts, 1118, "by substitution needs ImporteRectificacion"),
        (method != "S" && has_amounts, 1119, "may have ImporteRectificacion only if TipoRectificativa is S"),
        (!is_simplified && !has_recipient, 1189, "needs a recipient in Destinatarios"),
        (is_simplified && has_recipient, 1190, "may not have Destinatarios"),
    ] {
        if is_wrong {
            findings.add(code, format!("an {invoice_type} invoice {problem}"));
        }
    }
}

fn check_totals(record: &Record, rules: &Validation, findings: &mut Findings) {
    let (xml, lines) = (record.xml, record.lines());
    // An unreadable amount has its own finding, and would make any sum wrong.
    let sum = |name: &str| -> Option<Decimal> {
        lines.iter().filter(|line| line.has(name)).map(|line| line.amount(name)).sum()
    };
    let (Some(base), Some(tax), Some(surcharge), false) = (sum(BASE), sum(TAX), sum(SURCHARGE), lines.is_empty())
    else {
        return;
    };
    let is_excused = xml.has("NumRegistroAcuerdoFacturacion") || xml.text("FacturaSinIdentifDestinatarioArt61d") == "S";
    let limit = rules.simplified_limit_eur;
    if xml.text("TipoFactura") == "F2" && !is_excused && base + tax > limit + rules.tolerance_eur {
        findings
            .add(1150, format!("an F2 invoice is for at most {limit} EUR, and this is {}", two_decimals(base + tax)));
    }
    if lines.iter().any(|line| rules.regimes_without_totals.contains(&line.text("ClaveRegimen"))) {
        return;
    }
    for (name, code, expected) in
        [("ImporteTotal", 2005, base + tax + surcharge), ("CuotaTotal", 2006, tax + surcharge)]
    {
        if let Some(stated) = xml.amount(name).filter(|stated| (stated - expected).abs() > rules.tolerance_eur) {
            findings.add(code, format!("{name} is {stated}, but the lines add up to {}", two_decimals(expected)));
        }
    }
}
