//! Verifactu: whom it binds and from when, and whether invoice records are sound.

mod data;
mod error_code;
mod records;
mod scope;
mod taxpayer;
mod tools;

pub(crate) use tools::toolset;

pub(crate) fn grounds() -> mcp_common::Result<&'static [crate::model::grounds::Grounds]> {
    Ok(&data::load()?.rests_on)
}
