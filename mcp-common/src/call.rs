//! The tool call that the current task is serving.
//!
//! Its state is task-local, so clients need not pass it along. Futures that are joined keep it;
//! a task that is spawned does not.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::{Peer, RoleServer};
use tokio::time::Instant;

use crate::answer::{Cursor, Source};
use crate::config::ServerSettings;
use crate::{Data, Error, Result};

tokio::task_local! {
    static CURRENT: Arc<Call>;
}

pub(crate) struct Call {
    pub(crate) deadline: Instant,
    pub(crate) max_answer_chars: usize,
    pub(crate) data: Data,
    /// Where this page starts, and the moment that counts as now.
    pub(crate) cursor: Cursor,
    /// Set by `doctor`, which must hear from the service itself.
    pub(crate) skips_caches: bool,
    pub(crate) listener: Option<(Peer<RoleServer>, ProgressToken)>,
    record: Mutex<Record>,
}

/// What the spine learns during a call and adds to its answer or its log line.
#[derive(Default)]
pub(crate) struct Record {
    pub(crate) sources: Vec<Source>,
    pub(crate) notes: Vec<String>,
    pub(crate) outcome: Option<&'static str>,
}

impl Call {
    pub(crate) fn new(settings: &ServerSettings, data: Data, cursor: Cursor) -> Self {
        Self {
            deadline: Instant::now() + Duration::from_secs(settings.call_timeout_seconds),
            max_answer_chars: settings.max_answer_chars,
            data,
            cursor,
            skips_caches: false,
            listener: None,
            record: Mutex::default(),
        }
    }

    /// Outside a call, as in a unit test, this is a call with the default settings.
    pub(crate) fn current() -> Arc<Self> {
        CURRENT
            .try_with(Arc::clone)
            .unwrap_or_else(|_| Arc::new(Self::new(&ServerSettings::default(), Data::Public, Cursor::first_page(0))))
    }

    pub(crate) async fn scope<F: Future>(self: Arc<Self>, work: F) -> F::Output {
        CURRENT.scope(self, work).await
    }

    pub(crate) fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The moment that counts as now. It stays the same through a call and through all its pages.
pub fn now() -> Timestamp {
    Call::current().cursor.now
}

/// How long is left until the call's deadline.
pub fn time_left() -> Duration {
    Call::current().deadline.saturating_duration_since(Instant::now())
}

/// Tells a client that asked for progress how far the call has come. `done` must grow each time.
pub async fn progress(done: usize, total: usize, message: impl Into<String>) {
    if let Some((peer, token)) = &Call::current().listener {
        let update = ProgressNotificationParam::new(token.clone(), done as f64)
            .with_total(total as f64)
            .with_message(message.into());
        if let Err(error) = peer.notify_progress(update).await {
            tracing::debug!(%error, "progress was not delivered");
        }
    }
}

/// Runs work that blocks or computes for long on another thread, so that other calls go on.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let call = Call::current();
    tokio::task::spawn_blocking(move || CURRENT.sync_scope(call, work)).await.map_err(Error::internal)
}
