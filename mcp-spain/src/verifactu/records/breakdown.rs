//! The checks of an invoice's tax lines (`DetalleDesglose`).

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::finding::Findings;
use super::record::{Element, Record, amount, date};
use crate::money::two_decimals;
use crate::verifactu::data::Validation;

pub(super) const BASE: &str = "BaseImponibleOimporteNoSujeto";
pub(super) const TAX: &str = "CuotaRepercutida";
pub(super) const SURCHARGE: &str = "CuotaRecargoEquivalencia";
const BASE_AT_COST: &str = "BaseImponibleACoste";
const RATE: &str = "TipoImpositivo";
const SURCHARGE_RATE: &str = "TipoRecargoEquivalencia";
const MAX_LINES: usize = 12;

const VAT: &str = "01";
const IPSI: &str = "02";
const IGIC: &str = "03";
const OTHER_TAX: &str = "05";

pub(super) fn check(record: &Record, rules: &Validation, today: Date, findings: &mut Findings) {
    let lines = record.lines();
    if lines.len() > MAX_LINES {
        findings.add(4113, format!("Desglose has {} lines, and the most is {MAX_LINES}", lines.len()));
    }
    for (number, xml) in (1..=MAX_LINES).zip(lines) {
        let levy = Some(xml.text("Impuesto")).filter(|levy| !levy.is_empty()).unwrap_or_else(|| VAT.to_owned());
        let line = Line { xml, levy, record, rules };
        let first = findings.0.len();
        findings.add_if(xml.text(BASE).is_empty(), 4102, "BaseImponibleOimporteNoSujeto is required");
        check_amounts(xml, &[BASE, BASE_AT_COST, RATE, TAX, SURCHARGE_RATE, SURCHARGE], findings);
        line.check_regime(today, findings);
        line.check_treatment(findings);
        for finding in &mut findings.0[first..] {
            finding.problem.insert_str(0, &format!("line {number}: "));
        }
    }
}

pub(super) fn check_amounts(parent: Element, names: &[&str], findings: &mut Findings) {
    for name in names {
        let text = parent.text(name);
        if !text.is_empty() && amount(&text).is_none() {
            findings.add(1100, format!("{name} must be up to 12 digits, a point and 2 decimals at most, not {text}"));
        }
    }
}

struct Line<'a> {
    xml: Element<'a>,
    levy: String,
    record: &'a Record<'a>,
    rules: &'a Validation,
}

impl Line<'_> {
    fn check_regime(&self, today: Date, findings: &mut Findings) {
        let regime = self.xml.text("ClaveRegimen");
        match self.levy.as_str() {
            VAT | IGIC => findings.add_if(regime.is_empty(), 1245, "ClaveRegimen is required"),
            IPSI if !self.rules.ipsi_regimes.contains(&regime) => {
                let (from, valid) = (self.rules.ipsi_regime_required_from, self.rules.ipsi_regimes.join(", "));
                let rejection = if regime.is_empty() { 1245 } else { 1246 };
                let problem = format!("IPSI needs a ClaveRegimen among {valid}, or it is rejected from {from}");
                findings.add(if today < from { 2009 } else { rejection }, problem);
            }
            IPSI => {}
            OTHER_TAX => findings.add_if(!regime.is_empty(), 1260, "ClaveRegimen is only for VAT, IPSI and IGIC"),
            _ => findings.add(1218, "Impuesto must be 01, 02, 03 or 05"),
        }
    }

    fn check_treatment(&self, findings: &mut Findings) {
        let xml = self.xml;
        let has_tax = [RATE, TAX, SURCHARGE_RATE, SURCHARGE].iter().any(|name| xml.has(name));
        match (xml.text("CalificacionOperacion").as_str(), xml.text("OperacionExenta").as_str()) {
            ("", "") => findings.add(1195, "CalificacionOperacion or OperacionExenta is required"),
            ("", exemption) => {
                let is_known = matches!(exemption, "E1" | "E2" | "E3" | "E4" | "E5" | "E6")
                    || (matches!(exemption, "E7" | "E8") && self.levy == IGIC);
                findings.add_if(!is_known, 1182, "OperacionExenta must be E1 to E6, or E7 or E8 under IGIC");
                let is_general = [VAT, IGIC].contains(&self.levy.as_str()) && xml.text("ClaveRegimen") == "01";
                let is_export = matches!(exemption, "E2" | "E3");
                findings.add_if(is_general && is_export, 1199, "E2 and E3 do not go with ClaveRegimen 01");
                findings.add_if(has_tax, 1238, "an exempt line carries no rate, tax or surcharge");
            }
            ("S1", "") => self.check_taxed(findings),
            ("S2", "") => {
                let is_zero = [RATE, TAX].iter().all(|name| xml.amount(name).is_some_and(|value| value.is_zero()));
                findings.add_if(
                    !is_zero,
                    1198,
                    "reverse charge (S2) needs TipoImpositivo and CuotaRepercutida, both 0",
                );
                let is_simplified = matches!(self.record.xml.text("TipoFactura").as_str(), "F2" | "R5");
                findings.add_if(is_simplified, 1197, "a simplified invoice cannot have reverse charge (S2)");
            }
            ("N1" | "N2", "") if self.levy == VAT => {
                findings.add_if(has_tax, 1237, "a line not subject to VAT carries no rate, tax or surcharge");
            }
            ("N1" | "N2", "") => {
                let is_charged = xml.amount(TAX).is_some_and(|tax| !tax.is_zero());
                findings.add_if(is_charged, 1207, "only an S1 line may have a CuotaRepercutida other than 0");
            }
            (_, "") => findings.add(1181, "CalificacionOperacion must be S1, S2, N1 or N2"),
            _ => findings.add(1196, "CalificacionOperacion and OperacionExenta exclude each other"),
        }
    }

    fn check_taxed(&self, findings: &mut Findings) {
        let (xml, invoice) = (self.xml, self.record.xml);
        let (base_name, missing_code, value_code, sign_code) =
            if xml.has(BASE_AT_COST) { (BASE_AT_COST, 1209, 1144, 1140) } else { (BASE, 1208, 1142, 1143) };
        let is_incomplete = xml.text(RATE).is_empty() || xml.text(TAX).is_empty();
        findings.add_if(is_incomplete, missing_code, "an S1 line needs TipoImpositivo and CuotaRepercutida");
        let is_unpaired = xml.has(SURCHARGE_RATE) != xml.has(SURCHARGE);
        findings.add_if(is_unpaired, 1284, "TipoRecargoEquivalencia and CuotaRecargoEquivalencia go together");

        let Some(rate) = xml.amount(RATE) else { return };
        if self.levy == VAT {
            self.check_vat_rate(rate, findings);
        }
        let is_adjustment =
            invoice.text("TipoRectificativa") == "I" || matches!(invoice.text("TipoFactura").as_str(), "R2" | "R3");
        let (Some(base), Some(tax), false) = (xml.amount(base_name), xml.amount(TAX), is_adjustment) else { return };
        let expected = base * rate / Decimal::ONE_HUNDRED;
        if base * tax < Decimal::ZERO {
            findings.add(sign_code, format!("the base, {base}, and the tax, {tax}, differ in sign"));
        } else if (tax - expected).abs() > self.rules.tolerance_eur {
            findings.add(value_code, format!("{TAX} is {tax}, but {rate}% of {base} is {}", two_decimals(expected)));
        }
    }

    fn check_vat_rate(&self, rate: Decimal, findings: &mut Findings) {
        let Some(known) = self.rules.vat_rates.iter().find(|known| known.rate == rate) else {
            return findings.add(1124, format!("{rate}% is not a VAT rate"));
        };
        let operated = date(&self.record.xml.text("FechaOperacion")).or_else(|| date(&self.record.id.date));
        if let (Some([first, last]), Some(day)) = (known.between, operated)
            && !(first..=last).contains(&day)
        {
            findings.add(1124, format!("VAT at {rate}% is only for operations from {first} to {last}"));
        }
        if let (Some(allowed), Some(given)) = (&known.surcharges, self.xml.amount(SURCHARGE_RATE))
            && !allowed.rates.contains(&given)
        {
            let rates: Vec<String> = allowed.rates.iter().map(Decimal::to_string).collect();
            findings
                .add(allowed.code, format!("VAT at {rate}% takes a surcharge of {}, not {given}", rates.join(" or ")));
        }
    }
}
