//! Gives memory back to the system once the server has fallen idle.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::task::JoinHandle;

use crate::allocator;
use crate::upstream::Caches;

/// Soon after a burst of calls, and again when what mcp-infra keeps for a short while has expired.
const PAUSES: [Duration; 3] = [Duration::from_secs(2), Duration::from_secs(15), Duration::from_mins(5)];

pub(super) struct Idle {
    caches: Arc<Caches>,
    countdown: Mutex<Option<JoinHandle<()>>>,
}

impl Idle {
    pub(super) fn new(caches: Arc<Caches>) -> Self {
        Self { caches, countdown: Mutex::default() }
    }

    /// For the end of each call.
    pub(super) fn restart_countdown(&self) {
        let caches = Arc::clone(&self.caches);
        let countdown = tokio::spawn(async move {
            for pause in PAUSES {
                tokio::time::sleep(pause).await;
                caches.drop_expired().await;
                allocator::release_free_pages();
            }
        });
        if let Some(earlier) = self.countdown.lock().unwrap_or_else(PoisonError::into_inner).replace(countdown) {
            earlier.abort();
        }
    }
}
