//! Keeps the last model that was built from cached tables. Questions come in a row, and building it is most of their work.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// Which copy of a table was read. The cache gives the same one until it fetches the table again.
pub(super) struct Edition(Option<Weak<dyn Any + Send + Sync>>);

impl Edition {
    /// `None` for a table that could not be fetched, which is read as an empty one.
    pub(super) fn of<R: Send + Sync + 'static>(table: Option<&Arc<Vec<R>>>) -> Self {
        Self(table.filter(|rows| !rows.is_empty()).map(|rows| Arc::downgrade(rows) as Weak<_>))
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

pub(super) struct Kept<Inputs, Model>(Mutex<Option<(Inputs, Arc<Model>)>>);

impl<Inputs: PartialEq, Model> Kept<Inputs, Model> {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub(super) fn or_build(&self, inputs: Inputs, build: impl FnOnce() -> Model) -> Arc<Model> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*last {
            Some((known, model)) if *known == inputs => Arc::clone(model),
            _ => Arc::clone(&last.insert((inputs, Arc::new(build()))).1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_was_fetched_again_gives_a_new_model() {
        let (kept, first, again, empty) = (Kept::new(), Arc::new(vec![1]), Arc::new(vec![1]), Arc::new(vec![]));
        let tables = [Some(&first), Some(&first), Some(&again), None, Some(&empty), Some(&first)];
        let built_at = tables.iter().enumerate().map(|(at, table)| *kept.or_build(Edition::of(*table), || at));
        assert_eq!(built_at.collect::<Vec<_>>(), [0, 0, 2, 3, 3, 5]);
    }
}
