//! Polls a resource while somebody listens, once for all listeners.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use rmcp::model::{RequestId, ResourceUpdatedNotificationParam};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, Peer, RoleServer};
use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::guard::Guard;
use super::{Arguments, Resource};

/// The pollers of a process, by URI. Only listeners keep one alive.
#[derive(Default)]
pub(super) struct Pollers(Mutex<HashMap<&'static str, Weak<Poller>>>);

struct Poller {
    changes: watch::Sender<()>,
    _task: DropGuard,
}

pub(super) struct Listener {
    pub(super) uri: &'static str,
    changes: watch::Receiver<()>,
    _poller: Arc<Poller>,
}

impl Listener {
    /// Changes that come while the listener is busy count as one.
    pub(super) async fn changed(&mut self) -> bool {
        self.changes.changed().await.is_ok()
    }
}

impl Pollers {
    pub(super) fn listen(&self, guard: &Arc<Guard>, uri: &str, peer: &Peer<RoleServer>) -> Result<Listener, ErrorData> {
        let (resource, interval) = polled(guard, uri)?;
        let uri = resource.uri.0;
        let mut pollers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let poller = pollers.get(uri).and_then(Weak::upgrade).unwrap_or_else(|| {
            let changes = watch::Sender::new(());
            let task = spawn(poll(Arc::clone(guard), uri, interval, peer.clone(), changes.clone()));
            Arc::new(Poller { changes, _task: task })
        });
        pollers.insert(uri, Arc::downgrade(&poller));
        Ok(Listener { uri, changes: poller.changes.subscribe(), _poller: poller })
    }
}

/// The resource at `uri` and its interval, if it can be subscribed to.
pub(super) fn polled<'a>(guard: &'a Guard, uri: &str) -> Result<(&'a Resource, Duration), ErrorData> {
    let (resource, _) = guard.registry.catalogue.resource(uri)?;
    let refusal = || ErrorData::invalid_params(format!("{} cannot be subscribed to.", resource.uri.0), None);
    Ok((resource, resource.poll_interval.ok_or_else(refusal)?))
}

/// A tool cannot be called without a `peer`. Nothing is sent to it, so it may be one that has left.
async fn poll(guard: Arc<Guard>, uri: &str, interval: Duration, peer: Peer<RoleServer>, changes: watch::Sender<()>) {
    let Ok((resource, _)) = polled(&guard, uri) else { return };
    let mut last = None;
    loop {
        let context = RequestContext::new(RequestId::Number(0), peer.clone());
        let (_, ending) = resource.call(&guard, Arguments::default(), context).await;
        if last.replace(ending).is_some_and(|last| last != ending) {
            changes.send_replace(());
        }
        tokio::time::sleep(interval).await;
    }
}

/// One session's `resources/subscribe`s, which end with it.
#[derive(Default)]
pub(super) struct Subscriptions(Mutex<HashMap<&'static str, DropGuard>>);

impl Subscriptions {
    /// `spelling` is the URI as the client wrote it, by which it knows the notification.
    pub(super) fn add(&self, mut listener: Listener, spelling: String, peer: Peer<RoleServer>) {
        let uri = listener.uri;
        let task = spawn(async move {
            let update = ResourceUpdatedNotificationParam::new(spelling);
            while listener.changed().await {
                if let Err(error) = peer.notify_resource_updated(update.clone()).await {
                    tracing::debug!(%error, "an update was not delivered");
                }
            }
        });
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(uri, task);
    }

    pub(super) fn remove(&self, uri: &str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(uri);
    }
}

/// The task ends when the guard is dropped.
fn spawn(work: impl Future<Output = ()> + Send + 'static) -> DropGuard {
    let stop = CancellationToken::new();
    tokio::spawn(stop.clone().run_until_cancelled_owned(work));
    stop.drop_guard()
}
