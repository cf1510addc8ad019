//! Who holds the limited places for connections. Strangers, who have shown no token yet, give way to newcomers.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio_util::sync::CancellationToken;

#[derive(Clone)]
pub(super) struct Places(Arc<Mutex<Holders>>);

#[derive(Default)]
struct Holders {
    most: usize,
    arrivals: u64,
    /// By order of arrival.
    strangers: BTreeMap<u64, CancellationToken>,
    admitted: HashSet<u64>,
}

/// Given back when dropped.
pub(super) struct Place {
    places: Places,
    arrival: u64,
    /// Cancelled when the place has gone to a newcomer.
    pub(super) lost: CancellationToken,
}

impl Places {
    pub(super) fn new(most: usize) -> Self {
        Self(Arc::new(Mutex::new(Holders { most, ..Holders::default() })))
    }

    /// A free place, or else the oldest stranger's.
    pub(super) fn take(&self) -> Option<Place> {
        let mut holders = self.holders();
        if holders.strangers.len() + holders.admitted.len() >= holders.most {
            holders.strangers.pop_first()?.1.cancel();
        }
        holders.arrivals += 1;
        let (arrival, lost) = (holders.arrivals, CancellationToken::new());
        holders.strangers.insert(arrival, lost.clone());
        Some(Place { places: self.clone(), arrival, lost })
    }

    fn holders(&self) -> MutexGuard<'_, Holders> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Place {
    /// From now on nobody can take it.
    pub(super) fn keep(&self) {
        let mut holders = self.places.holders();
        if holders.strangers.remove(&self.arrival).is_some() {
            holders.admitted.insert(self.arrival);
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut holders = self.places.holders();
        holders.strangers.remove(&self.arrival);
        holders.admitted.remove(&self.arrival);
    }
}
