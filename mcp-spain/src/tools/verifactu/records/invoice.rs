//! The rules on an issued invoice as a whole: its type, dates and totals.

use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::finding::Findings;
use super::line::{BASE, Line, SURCHARGE, TAX};
use super::record::{Element, Record, date};
use crate::model::money::two_decimals;
use crate::tools::verifactu::data::Validation;

const NO_RECIPIENT: &str = "FacturaSinIdentifDestinatarioArt61d";
const TYPES: [&str; 8] = ["F1", "F2", "F3", "R1", "R2", "R3", "R4", "R5"];

pub(super) fn check(record: &Record, rules: &Validation, today: Date, findings: &mut Findings) {
    let xml = record.xml;
    let invoice_type = xml.text("TipoFactura");
    if TYPES.contains(&invoice_type.as_str()) {
        check_type(xml, &invoice_type, findings);
    }
    if xml.text("Subsanacion") != "S" {
        let rejected = xml.text("RechazoPrevio");
        findings.add_if(rejected == "X", 1153, "RechazoPrevio X needs Subsanacion S");
        findings.add_if(rejected == "S", 1161, "RechazoPrevio S needs Subsanacion S");
    }
    check_dates(record, rules, today, findings);
    let (limit, is_marked) = (rules.macrodato_eur, xml.text("Macrodato") == "S");
    match xml.amount("ImporteTotal").map(|total| total.abs() >= limit) {
        Some(true) if !is_marked => findings.add(1139, format!("Macrodato must be S from {limit} EUR")),
        Some(false) if is_marked => findings.add(1138, format!("Macrodato may be S only from {limit} EUR")),
        _ => {}
    }
    check_totals(record, rules, findings);
}

fn check_dates(record: &Record, rules: &Validation, today: Date, findings: &mut Findings) {
    let (written, earliest) = (&record.id.date, rules.earliest_issue_date);
    let issued = date(written);
    match issued {
        Some(day) if day > today => findings.add(1112, format!("the issue date {written} is in the future")),
        Some(day) if day < earliest => findings.add(1152, format!("the issue date {written} is before {earliest}")),
        _ => {}
    }
    let Some(operated) = date(&record.xml.text("FechaOperacion")) else { return };
    let years = rules.oldest_operation_years;
    if operated < today.saturating_sub(years.years()) {
        findings.add(1134, format!("FechaOperacion is over {years} years ago"));
    }
    findings.add_if(operated.year() > today.year() + 1, 1125, "FechaOperacion is later than next year");
    if !Line::all(record).iter().all(Line::may_precede_its_operation) {
        let only = "only under ClaveRegimen 14 or 15";
        if operated > today {
            findings.add(1173, format!("FechaOperacion may be in the future {only}"));
        }
        if issued.is_some_and(|issued| issued < operated) {
            findings.add(1146, format!("FechaOperacion may be after the issue date {only}"));
        }
    }
}

fn check_type(xml: Element, invoice_type: &str, findings: &mut Findings) {
    let is_corrective = invoice_type.starts_with('R');
    let is_simplified = matches!(invoice_type, "F2" | "R5");
    let method = xml.text("TipoRectificativa");
    let has_amounts = xml.has("ImporteRectificacion");
    let has_recipient = xml.has("Destinatarios/IDDestinatario");
    let is_set = |flag| xml.text(flag) == "S";
    for (is_wrong, code, problem) in [
        (is_corrective && method.is_empty(), 1114, "needs TipoRectificativa"),
        (!is_corrective && !method.is_empty(), 1115, "may not have TipoRectificativa"),
        (invoice_type != "F3" && xml.has("FacturasSustituidas"), 1116, "may not have FacturasSustituidas"),
        (!is_corrective && xml.has("FacturasRectificadas"), 1117, "may not have FacturasRectificadas"),
        (method == "S" && !has_amounts, 1118, "by substitution needs ImporteRectificacion"),
        (method != "S" && has_amounts, 1119, "may have ImporteRectificacion only if TipoRectificativa is S"),
        (!is_simplified && !has_recipient, 1189, "needs a recipient in Destinatarios"),
        (is_simplified && has_recipient, 1190, "may not have Destinatarios"),
        (is_simplified && is_set("FacturaSimplificadaArt7273"), 1183, "may not have FacturaSimplificadaArt7273 S"),
        (!is_simplified && is_set(NO_RECIPIENT), 1185, "may not have FacturaSinIdentifDestinatarioArt61d S"),
        (!matches!(invoice_type, "R1" | "R5") && is_set("Cupon"), 1157, "may not have Cupon S"),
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
    let is_excused = !xml.text("NumRegistroAcuerdoFacturacion").is_empty() || xml.text(NO_RECIPIENT) == "S";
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
