//! The facts that decide whether Verifactu applies, as people word them.

use mcp_common::text::truncate;
use mcp_common::{Error, Result};

use crate::model::words::words;
use crate::tools::tax::calendar::{BusinessType, Territory};

/// `None` is a fact that was not given.
pub(super) struct Taxpayer {
    pub(super) business: Option<Business>,
    pub(super) sii: Option<bool>,
    pub(super) territory: Option<Territory>,
    pub(super) invoicing: Option<Invoicing>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Business {
    Autonomo,
    Company,
    Individual,
    NonResident,
    PermanentEstablishment,
    PassThrough,
    Exempt,
    PartlyExempt,
    SoftwareMaker,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Invoicing {
    Software,
    Spreadsheet,
    ByHand,
}

impl Business {
    pub(super) fn parse(typed: &str) -> Result<Self> {
        let names = [
            (Self::Autonomo, "autonomo"),
            (Self::Company, "company"),
            (Self::Individual, "individual"),
            (Self::NonResident, "non_resident"),
            (Self::PassThrough, "pass_through"),
            (Self::PermanentEstablishment, "permanent_establishment/establecimiento permanente"),
            (Self::Exempt, "exempt_entity/exempt/entidad exenta"),
            (Self::PartlyExempt, "partly_exempt_entity/partly exempt/entidad parcialmente exenta"),
            (Self::SoftwareMaker, "software_maker/software vendor/fabricante de software"),
        ];
        // The tax calendar knows the other names of its own types.
        named("business_type", BusinessType::usual_name(typed).unwrap_or(typed), &names)
    }
}

impl Invoicing {
    pub(super) fn parse(typed: &str) -> Result<Self> {
        let names = [
            (Self::Software, "software/program/programa/invoicing software/programa de facturacion/app/erp/tpv/pos"),
            (Self::Spreadsheet, "spreadsheet/excel/word/office/word or excel/word excel/google sheets/hoja de calculo"),
            (Self::ByHand, "by_hand/hand/handwritten/manual/paper/a mano/papel/talonario"),
        ];
        named("invoices_with", typed, &names)
    }
}

/// Each value comes with its names, divided by slashes, the usual one first.
fn named<T: Copy>(argument: &str, typed: &str, values: &[(T, &str)]) -> Result<T> {
    let key = words(typed).concat();
    let found = values.iter().find(|(_, names)| names.split('/').any(|name| words(name).concat() == key));
    found.map(|(value, _)| *value).ok_or_else(|| {
        let usual: Vec<&str> = values.iter().filter_map(|(_, names)| names.split('/').next()).collect();
        let typed = truncate(typed, 60);
        Error::caller(format!("`{argument}`: \"{typed}\" is not known. Give one of {}.", usual.join(", ")))
    })
}
