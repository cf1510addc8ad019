//! One article of a norm, as it read on a date.

mod cautions;
mod companions;
mod force;
mod published;
mod reading;
mod report;
mod resource;
mod summary;
mod tools;

pub(super) use resource::resource;
