//! A service's rate limit: several windows at once, first come, first served.
//!
//! A spent token comes back one window later. A bucket that refills steadily would let a full
//! burst be followed by more within the same second, and earn a 429.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::duration;

/// The service counts a request when it arrives, and one may travel slower than the next.
const TRAVEL_MARGIN: Duration = Duration::from_millis(150);

/// At most `count` requests in any `length` of time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    count: usize,
    length: Duration,
}

impl Window {
    /// Reads "3/s", "30/min", "450/hour" or "30/10s".
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (count, length) = text.split_once('/')?;
        let length = duration::parse(length).or_else(|| duration::parse(&format!("1{}", length.trim())))?;
        let count = count.trim().parse().ok()?;
        (count > 0 && !length.is_zero()).then_some(Self { count, length })
    }
}

/// All of a limiter's state, as plain times since its start.
#[derive(Clone, Default)]
struct Ledger {
    /// When the latest tokens were spent, oldest first.
    spent: VecDeque<Duration>,
    /// The end of a pause that the service asked for.
    paused_until: Duration,
}

impl Ledger {
    fn next_free(&self, windows: &[Window], now: Duration) -> Duration {
        let returns = windows.iter().filter_map(|window| {
            let oldest = self.spent.len().checked_sub(window.count)?;
            Some(self.spent[oldest] + window.length + TRAVEL_MARGIN)
        });
        returns.fold(now.max(self.paused_until), Duration::max)
    }

    fn spend(&mut self, windows: &[Window], at: Duration) {
        self.spent.push_back(at);
        if windows.iter().all(|window| self.spent.len() > window.count) {
            self.spent.pop_front();
        }
    }
}

pub(super) struct Limiter {
    windows: Vec<Window>,
    start: Instant,
    ledger: Mutex<Ledger>,
    /// Tokio's mutex is fair, so it is the queue.
    turn: tokio::sync::Mutex<()>,
    waiting: AtomicUsize,
}

/// Leaves the queue when dropped, so that a cancelled call spends nothing.
struct Place<'a>(&'a AtomicUsize);

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Limiter {
    pub(super) fn new(windows: Vec<Window>) -> Self {
        Self {
            windows,
            start: Instant::now(),
            ledger: Mutex::default(),
            turn: tokio::sync::Mutex::default(),
            waiting: AtomicUsize::new(0),
        }
    }

    /// Waits for a token and spends it. A wait that would pass `deadline` fails at once, with its length.
    pub(super) async fn acquire(&self, deadline: Instant) -> Result<(), Duration> {
        let ahead = self.waiting.fetch_add(1, Ordering::Relaxed);
        let _place = Place(&self.waiting);
        self.wait_behind(ahead, deadline)?;
        let _turn = self.turn.lock().await;
        loop {
            let wait = self.wait_behind(0, deadline)?;
            if wait.is_zero() {
                self.ledger().spend(&self.windows, self.start.elapsed());
                return Ok(());
            }
            tokio::time::sleep(wait).await;
        }
    }

    /// Holds back every request, as a `Retry-After` asks.
    pub(super) fn pause(&self, length: Duration) {
        let mut ledger = self.ledger();
        ledger.paused_until = ledger.paused_until.max(self.start.elapsed() + length);
    }

    fn wait_behind(&self, ahead: usize, deadline: Instant) -> Result<Duration, Duration> {
        let now = self.start.elapsed();
        let mut ledger = self.ledger().clone();
        let mut turn = ledger.next_free(&self.windows, now);
        for _ in 0..ahead {
            ledger.spend(&self.windows, turn);
            turn = ledger.next_free(&self.windows, turn);
        }
        let wait = turn.saturating_sub(now);
        if wait.is_zero() || self.start + turn < deadline { Ok(wait) } else { Err(wait) }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;

    use super::*;

    fn limiter(limits: &[&str]) -> Limiter {
        Limiter::new(limits.iter().map(|limit| Window::parse(limit).unwrap()).collect())
    }

    fn within(seconds: u64) -> Instant {
        Instant::now() + Duration::from_secs(seconds)
    }

    #[test]
    fn limits_are_read_as_people_write_them() {
        for (text, count, seconds) in [("3/s", 3, 1), ("30 / min", 30, 60), ("450/Hour", 450, 3600), ("30/10s", 30, 10)]
        {
            assert_eq!(Window::parse(text), Some(Window { count, length: Duration::from_secs(seconds) }));
        }
        for text in ["3", "0/s", "3/0s", "many/s", "3/fortnight"] {
            assert_eq!(Window::parse(text), None, "{text}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn no_window_is_overrun_and_arrivals_keep_their_order() {
        let limiter = limiter(&["3/s", "30/min"]);
        let times = join_all((0..70).map(|_| async {
            limiter.acquire(within(3600)).await.unwrap();
            limiter.start.elapsed()
        }))
        .await;
        assert!(times.is_sorted());
        assert_eq!(times[2], Duration::ZERO);
        for Window { count, length } in &limiter.windows {
            assert!(times.windows(count + 1).all(|run| run[0] + *length <= run[*count]));
        }
        assert!(times[69] < Duration::from_secs(125));
    }

    #[tokio::test(start_paused = true)]
    async fn a_wait_past_the_deadline_fails_at_once() {
        let limiter = limiter(&["1/10s"]);
        let outcomes =
            join_all((0..3).map(|_| async { (limiter.acquire(within(15)).await, limiter.start.elapsed()) })).await;
        assert!(outcomes[0].0.is_ok() && outcomes[1].0.is_ok());
        assert_eq!(outcomes[2], (Err(Duration::from_millis(20_300)), Duration::ZERO));
    }

    #[tokio::test(start_paused = true)]
    async fn a_cancelled_wait_spends_nothing() {
        let limiter = limiter(&["1/10s"]);
        limiter.acquire(within(60)).await.unwrap();
        assert!(tokio::time::timeout(Duration::from_secs(1), limiter.acquire(within(60))).await.is_err());
        limiter.acquire(within(60)).await.unwrap();
        assert_eq!(limiter.start.elapsed().as_secs(), 10);
    }

    #[tokio::test(start_paused = true)]
    async fn a_pause_holds_back_even_an_unlimited_service() {
        let limiter = limiter(&[]);
        limiter.pause(Duration::from_secs(20));
        assert_eq!(limiter.acquire(within(5)).await, Err(Duration::from_secs(20)));
        limiter.acquire(within(30)).await.unwrap();
        assert_eq!(limiter.start.elapsed().as_secs(), 20);
    }
}
