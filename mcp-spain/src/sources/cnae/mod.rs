//! INE's tables of CNAE-2025 and CNAE-2009.

mod client;
mod code;
mod tables;
mod workbook;

pub(crate) use client::Cnae;
pub(crate) use code::{Typed, Version, level};
pub(crate) use tables::{Activity, Tables};
