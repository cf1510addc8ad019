//! Articles of a norm, as they read on a date.

mod answer;
mod cautions;
mod caveats;
mod companions;
mod force;
mod load;
mod published;
mod reading;
mod resource;
mod several;
mod span;
mod summary;
mod tools;

pub(super) use caveats::caveats;
pub(super) use resource::resource;
