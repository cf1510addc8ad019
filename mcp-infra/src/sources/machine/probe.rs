//! Blocking calls that may never return, such as `statvfs` on a dead network mount.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::watch;

/// Runs each call on a thread of its own, which is abandoned if it hangs: tokio's blocking pool
/// would wait for it at exit. While a key's call hangs, later calls wait on the same thread.
pub(super) struct Probes<T> {
    running: Mutex<HashMap<String, watch::Receiver<Option<T>>>>,
}

impl<T> Default for Probes<T> {
    fn default() -> Self {
        Self { running: Mutex::default() }
    }
}

impl<T: Clone + Send + Sync + 'static> Probes<T> {
    /// `None` if the call has not returned within `time_limit`.
    pub(crate) async fn run(
        &self,
        key: &str,
        time_limit: Duration,
        call: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let mut outcome = self.join_or_start(key, call);
        let finished = tokio::time::timeout(time_limit, outcome.wait_for(Option::is_some)).await;
        finished.ok()?.ok()?.clone()
    }

    fn join_or_start(&self, key: &str, call: impl FnOnce() -> T + Send + 'static) -> watch::Receiver<Option<T>> {
        let mut running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        running.retain(|_, outcome| outcome.borrow().is_none() && outcome.has_changed().is_ok());
        let outcome = running.entry(key.to_owned()).or_insert_with(|| {
            let (sender, receiver) = watch::channel(None);
            std::thread::spawn(move || sender.send_replace(Some(call())));
            receiver
        });
        outcome.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHORT: Duration = Duration::from_millis(20);
    const LONG: Duration = Duration::from_mins(1);

    #[tokio::test]
    async fn a_hung_call_is_abandoned_and_not_started_again() {
        let probes = Probes::default();
        let (_never_sent, hang) = std::sync::mpsc::channel::<()>();
        assert_eq!(probes.run("/mnt/nas", SHORT, move || hang.recv().map_or(0, |()| 1)).await, None);
        assert_eq!(probes.run("/mnt/nas", SHORT * 10, || 2).await, None);
        assert_eq!(probes.run("/", LONG, || 3).await, Some(3));
    }

    #[tokio::test]
    async fn a_finished_call_is_not_remembered() {
        let probes = Probes::default();
        assert_eq!(probes.run("/", LONG, || 1).await, Some(1));
        assert_eq!(probes.run("/", LONG, || 2).await, Some(2));
    }
}
