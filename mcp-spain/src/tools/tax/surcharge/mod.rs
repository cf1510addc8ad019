//! What filing a tax return late costs, by art. 27 of the Ley General Tributaria.

mod answer;
mod cost;
mod tools;

pub(crate) fn legal_basis() -> mcp_common::Result<&'static [crate::model::legal_basis::LegalBasis]> {
    Ok(&cost::LAW.load()?.rests_on)
}
