//! Updating a rent by the CPI or the IRAV.

mod answer;
mod between;
mod contract;
mod law;
mod step;
mod tools;
mod yearly;

pub(crate) use tools::toolset;

pub(crate) fn grounds() -> mcp_common::Result<&'static [crate::model::grounds::Grounds]> {
    Ok(&law::LAW.load()?.rests_on)
}
