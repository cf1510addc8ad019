//! The rules on an invoice's tax lines: what each treatment carries, rates, and tax against base.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::finding::Findings;
use super::line::{BASE, BASE_AT_COST, Levy, Line, RATE, SURCHARGE, SURCHARGE_RATE, TAX};
use super::record::Record;
use super::regimes;
use crate::model::money::two_decimals;
use crate::tools::verifactu::data::{Validation, VatRate};

pub(super) fn check(record: &Record, rules: &Validation, today: Date, findings: &mut Findings) {
    for (number, line) in (1..).zip(Line::all(record)) {
        let first = findings.0.len();
        regimes::check(&line, record, rules, today, findings);
        match (line.treatment.as_str(), line.exemption.is_empty()) {
            ("", false) => check_exempt(&line, record, findings),
            ("S1", true) => check_taxed(&line, record, rules, findings),
            ("S2" | "N1" | "N2", true) => check_untaxed(&line, record, findings),
            // The schema's check reports the rest.
            _ => {}
        }
        for finding in &mut findings.0[first..] {
            finding.problem.insert_str(0, &format!("line {number}: "));
        }
    }
}

fn has_tax(line: &Line) -> bool {
    [RATE, TAX, SURCHARGE_RATE, SURCHARGE].iter().any(|name| line.xml.has(name))
}

fn check_exempt(line: &Line, record: &Record, findings: &mut Findings) {
    let is_misplaced = matches!(line.exemption.as_str(), "E7" | "E8") && matches!(line.levy, Levy::Vat | Levy::Ipsi);
    findings.add_if(is_misplaced, 1182, "E7 and E8 are exemptions of IGIC");
    findings.add_if(has_tax(line), 1238, "an exempt line carries no rate, tax or surcharge");
    if line.levy == Levy::Vat && line.exemption == "E5" {
        let has_spanish_buyer = record.recipients().any(|party| party.has("NIF"));
        findings.add_if(
            has_spanish_buyer,
            1289,
            "a supply within the EU (E5) needs recipients given by IDOtro, not NIF",
        );
    }
}

fn check_untaxed(line: &Line, record: &Record, findings: &mut Findings) {
    let xml = line.xml;
    if line.treatment == "S2" {
        let is_zero = [RATE, TAX].iter().all(|name| xml.amount(name).is_some_and(|value| value.is_zero()));
        findings.add_if(!is_zero, 1198, "reverse charge (S2) needs TipoImpositivo and CuotaRepercutida, both 0");
        let is_simplified = matches!(record.xml.text("TipoFactura").as_str(), "F2" | "R5");
        findings.add_if(is_simplified, 1197, "a simplified invoice cannot have reverse charge (S2)");
    } else if line.levy == Levy::Vat {
        return findings.add_if(has_tax(line), 1237, "a line not subject to VAT carries no rate, tax or surcharge");
    } else {
        let is_charged = xml.amount(TAX).is_some_and(|tax| !tax.is_zero());
        findings.add_if(is_charged, 1207, "only an S1 line may have a CuotaRepercutida other than 0");
    }
    findings.add_if(xml.has(SURCHARGE_RATE) || xml.has(SURCHARGE), 1281, "only an S1 line may have a surcharge");
}

fn check_taxed(line: &Line, record: &Record, rules: &Validation, findings: &mut Findings) {
    let (xml, invoice) = (line.xml, record.xml);
    let (base_name, missing_code, value_code, sign_code) =
        if xml.has(BASE_AT_COST) { (BASE_AT_COST, 1209, 1144, 1140) } else { (BASE, 1208, 1142, 1143) };
    let is_incomplete = !xml.has(RATE) || !xml.has(TAX);
    findings.add_if(is_incomplete, missing_code, "an S1 line needs TipoImpositivo and CuotaRepercutida");
    let is_unpaired = xml.has(SURCHARGE_RATE) != xml.has(SURCHARGE);
    findings.add_if(is_unpaired, 1284, "TipoRecargoEquivalencia and CuotaRecargoEquivalencia go together");

    let Some(rate) = xml.amount(RATE) else { return };
    if line.levy == Levy::Vat {
        match rules.vat_rates.iter().find(|known| known.rate == rate) {
            Some(known) => check_vat_rate(known, xml.amount(SURCHARGE_RATE), record.operated_on(), rules, findings),
            None => findings.add(1124, format!("{rate}% is not a VAT rate")),
        }
    }
    let is_adjustment =
        invoice.text("TipoRectificativa") == "I" || matches!(invoice.text("TipoFactura").as_str(), "R2" | "R3");
    let (Some(base), Some(tax), false) = (xml.amount(base_name), xml.amount(TAX), is_adjustment) else { return };
    let expected = base * rate / Decimal::ONE_HUNDRED;
    if base * tax < Decimal::ZERO {
        findings.add(sign_code, format!("the base, {base}, and the tax, {tax}, differ in sign"));
    } else if (tax - expected).abs() > rules.tolerance_eur {
        findings.add(value_code, format!("{TAX} is {tax}, but {rate}% of {base} is {}", two_decimals(expected)));
    }
}

fn check_vat_rate(
    known: &VatRate,
    surcharge: Option<Decimal>,
    operated: Option<Date>,
    rules: &Validation,
    findings: &mut Findings,
) {
    let rate = known.rate;
    if let Some(period) =
        known.only.as_ref().filter(|period| operated.is_some_and(|day| day < period.from || period.to < day))
    {
        findings
            .add(period.code, format!("VAT at {rate}% is only for operations from {} to {}", period.from, period.to));
    }
    let Some(given) = surcharge else { return };
    if !rules.vat_rates.iter().flat_map(|any| &any.surcharges).any(|allowed| allowed.rates.contains(&given)) {
        return findings.add(1127, format!("{given}% is not a rate of the equivalence surcharge"));
    }
    let unmet = known.surcharges.iter().find(|allowed| allowed.binds_on(operated) && !allowed.rates.contains(&given));
    if let Some(allowed) = unmet {
        let rates: Vec<String> = allowed.rates.iter().map(Decimal::to_string).collect();
        let when = if allowed.from.or(allowed.to).is_some() { " on that day" } else { "" };
        findings.add(
            allowed.code,
            format!("VAT at {rate}% takes a surcharge of {}{when}, not {given}", rates.join(" or ")),
        );
    }
}
