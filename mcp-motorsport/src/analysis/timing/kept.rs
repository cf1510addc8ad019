//! Keeps the last lap model. Questions about a session come in a row, and building it is most of their work.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use mcp_common::Result;

use super::Timing;
use crate::model::session_kind::SessionKind;

/// Which copy of a table was read. The cache gives the same one until it fetches the table again.
pub(super) struct Edition(Option<Weak<dyn Any + Send + Sync>>);

impl Edition {
    pub(super) fn of<R: Send + Sync + 'static>(table: &Result<Arc<Vec<R>>>) -> Self {
        let rows = table.as_ref().ok().filter(|rows| !rows.is_empty());
        Self(rows.map(|rows| Arc::downgrade(rows) as Weak<_>))
    }
}

impl PartialEq for Edition {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(own), Some(other)) => own.ptr_eq(other),
            (own, other) => own.is_none() && other.is_none(),
        }
    }
}

type Inputs = (SessionKind, [Edition; 5]);

pub(super) struct Kept(Mutex<Option<(Inputs, Arc<Timing>)>>);

impl Kept {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub(super) fn or_build(&self, inputs: Inputs, build: impl FnOnce() -> Timing) -> Arc<Timing> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*last {
            Some((known, timing)) if *known == inputs => Arc::clone(timing),
            _ => Arc::clone(&last.insert((inputs, Arc::new(build()))).1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_was_fetched_again_gives_a_new_model() {
        let (kept, first, again) = (Kept::new(), Ok(Arc::new(vec![1])), Ok(Arc::new(vec![1])));
        let model = |kind, laps| {
            let tables = [laps, &first, &first, &first, &Ok(Arc::default())];
            kept.or_build((kind, tables.map(Edition::of)), Timing::default)
        };
        let built = model(SessionKind::Race, &first);
        assert!(Arc::ptr_eq(&built, &model(SessionKind::Race, &first)));
        let rebuilt = model(SessionKind::Race, &again);
        assert!(!Arc::ptr_eq(&built, &rebuilt) && !Arc::ptr_eq(&rebuilt, &model(SessionKind::Qualifying, &again)));
    }
}
