//! Keeps what was last worked out from cached tables, for the next question about the same ones.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// A table, known by its address. The weak reference keeps that address from being reused, but not the rows alive.
pub(crate) type Input = Weak<dyn Any + Send + Sync>;

pub(crate) fn input<T: Any + Send + Sync>(table: &Arc<T>) -> Input {
    Arc::<T>::downgrade(table)
}

/// Holds one value, so it needs no cap. A table that is fetched anew has a new address, so it needs no expiry.
pub(crate) struct Derived<T>(Mutex<Option<(Vec<Input>, Arc<T>)>>);

impl<T> Derived<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// `derive` must depend on nothing but the tables in `inputs`.
    pub(crate) fn get(&self, inputs: Vec<Input>, derive: impl FnOnce() -> T) -> Arc<T> {
        let last = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((known, value)) = &*last()
            && known.len() == inputs.len()
            && known.iter().zip(&inputs).all(|(known, input)| known.ptr_eq(input))
        {
            return Arc::clone(value);
        }
        let value = Arc::new(derive());
        *last() = Some((inputs, Arc::clone(&value)));
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_reused_only_for_the_very_same_tables() {
        let derived = Derived::new();
        let (laps, stints) = (Arc::new(vec![1]), Arc::new(vec![2]));
        assert_eq!(*derived.get(vec![input(&laps)], || "first"), "first");
        assert_eq!(*derived.get(vec![input(&laps)], || "repeated"), "first");
        assert_eq!(*derived.get(vec![input(&laps), input(&stints)], || "with stints"), "with stints");
        drop(laps);
        let refetched = Arc::new(vec![1]);
        assert_eq!(*derived.get(vec![input(&refetched), input(&stints)], || "refetched"), "refetched");
    }
}
