//! When a period set by a public administration or a court ends.

mod answer;
mod count;
mod procedure;
mod tools;

pub(super) use count::urgent_labour_deadline;

pub(crate) fn legal_basis() -> mcp_common::Result<&'static [crate::model::legal_basis::LegalBasis]> {
    Ok(&procedure::COURTS.load()?.rests_on)
}
