//! What the end of an employment contract pays, by the Estatuto de los Trabajadores.

mod answer;
mod award;
mod tools;

pub(crate) fn legal_basis() -> mcp_common::Result<&'static [crate::model::legal_basis::LegalBasis]> {
    Ok(&award::LAW.load()?.rests_on)
}
