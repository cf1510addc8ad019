//! JSON Schemas: made portable for clients, and used to check what callers and config files send.

mod coerce;
mod portable;

pub(crate) use coerce::{coerce, coerce_fields, has_type, properties, unknown_name};
pub(crate) use portable::portable_input;
#[cfg(any(test, feature = "test-support"))]
pub(crate) use portable::portable_output;
