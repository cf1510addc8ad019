//! The prompts, and the suggestions for their arguments and for those of resources.

pub(crate) mod completion;
mod routines;

pub(crate) use routines::{race_debrief, teammate_battle};
