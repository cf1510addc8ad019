//! Types and pure reasoning. Nothing here does I/O.

pub(crate) mod data_file;
pub(crate) mod dates;
pub(crate) mod figures;
pub(crate) mod force;
pub(crate) mod holidays;
pub(crate) mod identifiers;
pub(crate) mod interest;
pub(crate) mod law_names;
pub(crate) mod legal_basis;
pub(crate) mod money;
pub(crate) mod norm;
pub(crate) mod periods;
pub(crate) mod places;
pub(crate) mod self_employed;
pub(crate) mod stem;
pub(crate) mod words;
pub(crate) mod xml;
