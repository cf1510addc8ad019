//! A dashboard's variables: their options, their values, and filling them into queries.

pub(super) mod load;
pub(super) mod options;
pub(super) mod resolve;
pub(super) mod template;
