//! A view of one tax line (`DetalleDesglose`).

use super::layout::MAX_LINES;
use super::record::{Element, Record};

pub(super) const BASE: &str = "BaseImponibleOimporteNoSujeto";
pub(super) const BASE_AT_COST: &str = "BaseImponibleACoste";
pub(super) const RATE: &str = "TipoImpositivo";
pub(super) const TAX: &str = "CuotaRepercutida";
pub(super) const SURCHARGE_RATE: &str = "TipoRecargoEquivalencia";
pub(super) const SURCHARGE: &str = "CuotaRecargoEquivalencia";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Levy {
    Vat,
    Ipsi,
    Igic,
    Other,
    /// A code that the schema refuses.
    Unknown,
}

pub(super) struct Line<'a> {
    pub(super) xml: Element<'a>,
    pub(super) levy: Levy,
    /// `ClaveRegimen`.
    pub(super) regime: String,
    /// `CalificacionOperacion`: taxed (S1), reverse charge (S2) or not subject (N1, N2).
    pub(super) treatment: String,
    /// `OperacionExenta`.
    pub(super) exemption: String,
}

impl<'a> Line<'a> {
    /// As many of the record's lines as it may have.
    pub(super) fn all(record: &Record<'a>) -> Vec<Self> {
        record.lines().into_iter().take(MAX_LINES).map(Self::read).collect()
    }

    fn read(xml: Element<'a>) -> Self {
        let levy = match xml.text("Impuesto").as_str() {
            "" | "01" => Levy::Vat,
            "02" => Levy::Ipsi,
            "03" => Levy::Igic,
            "05" => Levy::Other,
            _ => Levy::Unknown,
        };
        let [regime, treatment, exemption] =
            ["ClaveRegimen", "CalificacionOperacion", "OperacionExenta"].map(|name| xml.text(name));
        Self { xml, levy, regime, treatment, exemption }
    }

    /// The two taxes share most of their special regimes.
    pub(super) fn is_vat_or_igic(&self) -> bool {
        matches!(self.levy, Levy::Vat | Levy::Igic)
    }

    pub(super) fn may_precede_its_operation(&self) -> bool {
        !self.is_vat_or_igic() || matches!(self.regime.as_str(), "14" | "15")
    }
}
