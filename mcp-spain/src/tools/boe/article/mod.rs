//! One article of a norm, as it read on a date.

mod answer;
mod cautions;
mod companions;
mod force;
mod published;
mod reading;
mod resource;
mod summary;
mod tools;

pub(super) use resource::resource;
