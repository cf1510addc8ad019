//! What filing a tax return late costs, by art. 27 of the Ley General Tributaria.

mod cost;
mod report;
mod tools;

pub(crate) use tools::toolset;

pub(crate) fn grounds() -> mcp_common::Result<&'static [crate::rules::Grounds]> {
    Ok(&cost::LAW.load()?.rests_on)
}
