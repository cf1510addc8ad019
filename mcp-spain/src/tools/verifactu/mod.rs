//! The `verifactu` toolset: whom Verifactu binds and from when, and whether invoice records are valid.

mod data;
mod error_code;
mod records;
mod scope;
mod taxpayer;
mod tools;

use mcp_common::Toolset;

const NAME: &str = "verifactu";

struct VerifactuTools;

pub(super) fn toolset() -> Toolset {
    Toolset::new(NAME, VerifactuTools, [VerifactuTools::tools])
}

pub(crate) fn legal_basis() -> mcp_common::Result<&'static [crate::model::legal_basis::LegalBasis]> {
    Ok(&data::load()?.rests_on)
}
