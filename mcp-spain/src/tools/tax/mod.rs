//! Tax deadlines, late filing and administrative periods.

pub(crate) mod calendar;
pub(crate) mod deadline;
pub(crate) mod surcharge;
