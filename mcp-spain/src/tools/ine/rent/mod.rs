//! Updating a rent by the CPI or the IRAV.

mod answer;
mod between;
mod contract;
mod law;
mod load;
mod step;
mod tools;
mod yearly;

pub(crate) fn legal_basis() -> mcp_common::Result<&'static [crate::model::legal_basis::LegalBasis]> {
    Ok(&law::LAW.load()?.rests_on)
}
