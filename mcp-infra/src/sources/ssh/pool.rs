//! A few connections to one machine, kept between calls. A login takes half a second, and sshd refuses many at once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use mcp_common::{Error, Result};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;

const KEPT_FOR: Duration = Duration::from_mins(10);

pub(super) struct Pool<T> {
    places: Arc<Semaphore>,
    idle: Mutex<Idle<T>>,
}

struct Idle<T> {
    /// Each with the time of its last use. The latest is last.
    connections: Vec<(T, Instant)>,
    is_watched: bool,
}

/// The right to one connection.
pub(super) struct Place<T> {
    pool: Arc<Pool<T>>,
    _permit: OwnedSemaphorePermit,
}

impl<T: Send + 'static> Pool<T> {
    pub(super) fn new(size: usize) -> Arc<Self> {
        let idle = Mutex::new(Idle { connections: Vec::new(), is_watched: false });
        Arc::new(Self { places: Arc::new(Semaphore::new(size)), idle })
    }

    pub(super) async fn place(self: &Arc<Self>) -> Result<Place<T>> {
        let permit = Arc::clone(&self.places).acquire_owned().await.map_err(Error::internal)?;
        Ok(Place { pool: Arc::clone(self), _permit: permit })
    }

    fn idle(&self) -> MutexGuard<'_, Idle<T>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn close_unused(pool: Weak<Self>) {
        loop {
            tokio::time::sleep(KEPT_FOR / 10).await;
            let Some(pool) = pool.upgrade() else { return };
            let mut idle = pool.idle();
            idle.connections.retain(|(_, used)| used.elapsed() < KEPT_FOR);
            idle.is_watched = !idle.connections.is_empty();
            if !idle.is_watched {
                return;
            }
        }
    }
}

impl<T: Send + 'static> Place<T> {
    /// It may have died since it was last used.
    pub(super) fn take_idle(&self) -> Option<T> {
        self.pool.idle().connections.pop().map(|(connection, _)| connection)
    }

    /// What silenced one connection, such as a change of network, has silenced the others.
    pub(super) fn close_idle(&self) {
        self.pool.idle().connections.clear();
    }

    pub(super) fn keep(self, connection: T) {
        let mut idle = self.pool.idle();
        idle.connections.push((connection, Instant::now()));
        if !std::mem::replace(&mut idle.is_watched, true) {
            tokio::spawn(Pool::close_unused(Arc::downgrade(&self.pool)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_connection_is_reused_until_it_has_long_been_idle() {
        let pool = Pool::new(1);
        for (pause, kept) in [(KEPT_FOR / 2, Some(7)), (KEPT_FOR * 2, None), (KEPT_FOR * 2, None)] {
            pool.place().await.unwrap().keep(7);
            tokio::time::sleep(pause).await;
            assert_eq!(pool.place().await.unwrap().take_idle(), kept);
        }
    }
}
