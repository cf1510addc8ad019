//! The interest on a debt, at one of the official rates.

mod answer;
mod tools;

pub(super) use answer::InterestRow;
