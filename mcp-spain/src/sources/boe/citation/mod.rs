//! From a `law` argument to a BOE id.

mod cited;
mod reading;
mod resolve;
#[cfg(test)]
mod tests;

pub(crate) use reading::known_law;

/// The norm that a `law` argument means. [`Boe::resolve_law`](crate::sources::boe::Boe::resolve_law) gives it.
#[derive(Debug)]
pub(crate) struct Law {
    /// Such as BOE-A-1994-26003. One that the caller typed may not exist.
    pub(crate) id: String,
    /// For a summary: "LAU (Ley 29/1994)" or "Ley 11/2021". None for a bare id that is not well known.
    pub(crate) name: Option<String>,
    /// It was asked for by a name that its predecessor went by too, and not by number or year.
    is_by_usual_name: bool,
    /// What was assumed in choosing it. They belong in the answer.
    pub(crate) notes: Vec<String>,
}
