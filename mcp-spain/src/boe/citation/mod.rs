//! From a `law` argument to a BOE id.

mod cited;
mod eli;
mod known;
mod predecessor;
mod rank;
mod reading;
mod region;
mod resolve;
#[cfg(test)]
mod tests;

pub(super) use known::Known;
pub(super) use rank::Rank;
pub(super) use region::Region;

/// The norm that a `law` argument means. [`Boe::resolve_law`](super::Boe::resolve_law) gives it.
#[derive(Debug)]
pub(super) struct Law {
    /// Such as BOE-A-1994-26003. One that the caller typed may not exist.
    pub(super) id: String,
    /// For a summary: "LAU (Ley 29/1994)" or "Ley 11/2021". None for a bare id that is not well known.
    pub(super) name: Option<String>,
    /// It was asked for by a name that its predecessor went by too, and not by number or year.
    is_by_usual_name: bool,
    /// What was assumed in choosing it. They belong in the answer.
    pub(super) notes: Vec<String>,
}
