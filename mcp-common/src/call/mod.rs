//! The tool call that the current task is serving.
//!
//! Its state is task-local, so clients need not pass it along. Futures that are joined keep it;
//! a task that is spawned does not.

mod cursor;
mod source;

use std::cell::Cell;
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::{Peer, RoleServer};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

pub(crate) use cursor::Cursor;
pub use source::Source;

use crate::config::ServerSettings;
use crate::error::ErrorKind;
use crate::{Data, Error, Result};

tokio::task_local! {
    static CURRENT: Arc<Call>;
    static OBSERVED: Cell<Ending>;
    /// Within [`blocking`] work: cancelled once nobody waits for it.
    static ABANDONED: CancellationToken;
}

pub(crate) struct Call {
    pub(crate) deadline: Instant,
    pub(crate) max_answer_chars: usize,
    pub(crate) data: Data,
    pub(crate) zone: TimeZone,
    /// Added to an error that the caller cannot mend.
    pub(crate) alternative: Option<Arc<str>>,
    /// Where this page starts, and the moment that counts as now.
    pub(crate) cursor: Cursor,
    /// Set by `doctor`, which must hear from the service itself.
    pub(crate) skips_caches: bool,
    pub(crate) listener: Option<(Peer<RoleServer>, ProgressToken)>,
    /// Its place among the calls at work. Blocking work holds the call, and so keeps the place until it has stopped.
    pub(crate) place: OnceLock<OwnedSemaphorePermit>,
    record: Mutex<Record>,
}

/// What the spine learns during a call and adds to its answer or its log line.
#[derive(Default)]
pub(crate) struct Record {
    pub(crate) sources: Vec<Source>,
    pub(crate) notes: Vec<String>,
    /// The services whose stale data has its note.
    pub(crate) stale_services: HashSet<String>,
    pub(crate) error: Option<ErrorKind>,
    fingerprint: Option<u64>,
}

/// What a call's reply does not show: the kind of its failure, and its [`fingerprint`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Ending {
    pub(crate) error: Option<ErrorKind>,
    fingerprint: Option<u64>,
}

impl Call {
    pub(crate) fn new(settings: &ServerSettings, data: Data, cursor: Cursor) -> Self {
        Self {
            deadline: Instant::now() + Duration::from_secs(settings.call_timeout_seconds),
            max_answer_chars: settings.max_answer_chars,
            data,
            zone: settings.zone.clone(),
            alternative: None,
            cursor,
            skips_caches: false,
            listener: None,
            place: OnceLock::new(),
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
        let output = CURRENT.scope(Arc::clone(&self), work).await;
        let record = self.record();
        let ending = Ending { error: record.error, fingerprint: record.fingerprint };
        OBSERVED.try_with(|observed| observed.set(ending)).ok();
        output
    }

    /// Runs `work`, which makes one call, and also tells how that call ended.
    pub(crate) async fn observe<F: Future>(work: F) -> (F::Output, Ending) {
        OBSERVED.scope(Cell::default(), async { (work.await, OBSERVED.with(Cell::get)) }).await
    }

    pub(crate) fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The moment that counts as now. It stays the same through a call and through all its pages.
pub fn now() -> Timestamp {
    Call::current().cursor.now
}

/// An instant in the operator's time zone.
pub fn local(instant: Timestamp) -> ZonedDateTime {
    instant.to_zoned_datetime(Call::current().zone.clone())
}

/// How long is left until the call's deadline.
pub fn time_left() -> Duration {
    Call::current().deadline.saturating_duration_since(Instant::now())
}

/// Adds a note to this call's answer, once, from code that has no answer at hand.
pub fn note(text: String) {
    let call = Call::current();
    let notes = &mut call.record().notes;
    if !notes.contains(&text) {
        notes.push(text);
    }
}

/// Names what matters in this answer. The subscribers of a resource that reads this tool are told when it changes.
pub fn fingerprint(essence: impl Hash) {
    Call::current().record().fingerprint = Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(essence));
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
///
/// A thread cannot be stopped from outside, so a long loop goes through [`while_wanted`] or asks [`still_wanted`].
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let (call, abandoned) = (Call::current(), CancellationToken::new());
    let _abandon_when_dropped = abandoned.clone().drop_guard();
    let work = move || ABANDONED.sync_scope(abandoned, || still_wanted().map(|()| work()));
    tokio::task::spawn_blocking(move || CURRENT.sync_scope(call, work)).await.map_err(Error::internal)?
}

/// Within [`blocking`] work, an error once its call was cancelled or timed out.
pub fn still_wanted() -> Result<()> {
    match ABANDONED.try_with(CancellationToken::is_cancelled) {
        Ok(true) => Err(Error::caller("The call was cancelled.")),
        _ => Ok(()),
    }
}

/// Ends early when [`still_wanted`] fails. Nobody then sees what the work made of the part.
pub fn while_wanted<I: IntoIterator>(items: I) -> impl Iterator<Item = I::Item> {
    items.into_iter().take_while(|_| still_wanted().is_ok())
}

#[cfg(test)]
mod tests {
    use tokio::sync::{Semaphore, oneshot};

    use super::*;

    #[tokio::test]
    async fn abandoned_work_stops_and_keeps_its_place_until_it_has() {
        let (places, call) = (Arc::new(Semaphore::new(1)), Call::current());
        call.place.set(Arc::clone(&places).try_acquire_owned().unwrap()).unwrap();
        let ((start, started), (stop, stopped)) = (oneshot::channel(), oneshot::channel());
        let (finish, may_finish) = std::sync::mpsc::channel::<()>();
        let work = tokio::spawn(call.scope(blocking(move || {
            start.send(()).unwrap();
            stop.send(while_wanted(std::iter::repeat(())).count()).unwrap();
            may_finish.recv()
        })));
        started.await.unwrap();
        work.abort();
        stopped.await.unwrap();
        assert_eq!(places.available_permits(), 0);
        drop(finish);
        assert!(places.acquire().await.is_ok());
    }
}
