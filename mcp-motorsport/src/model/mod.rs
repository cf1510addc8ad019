//! Types and pure reasoning, with no I/O.

pub(crate) mod car_data;
pub(crate) mod competitor;
pub(crate) mod grand_prix;
pub(crate) mod millis;
pub(crate) mod names;
pub(crate) mod places;
pub(crate) mod race;
pub(crate) mod records;
pub(crate) mod scope;
pub(crate) mod scoring;
pub(crate) mod session_kind;
pub(crate) mod standings;
pub(crate) mod tally;
pub(crate) mod title;
