//! What filing a tax return late costs, by art. 27 of the Ley General Tributaria.

mod answer;
mod cost;
mod tools;

pub(crate) fn grounds() -> mcp_common::Result<&'static [crate::model::grounds::Grounds]> {
    Ok(&cost::LAW.load()?.rests_on)
}
