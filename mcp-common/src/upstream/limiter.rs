//! A service's rate limit: several windows at once, first come, first served.
//!
//! A spent token comes back one window later. A bucket that refills steadily would let a full
//! burst be followed by more within the same second, and earn a 429.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, SystemTime};

use tokio::time::Instant;

use super::ledger::{CONNECT_MARGIN, Ledger, LedgerFile, Window};
use crate::call;

/// reqwest closes a connection that has been idle for this long.
const CONNECTION_LIFE: Duration = Duration::from_secs(90);

pub(super) struct Limiter {
    book: Arc<Book>,
    /// Tokio's mutex is fair, so it is the queue.
    turn: tokio::sync::Mutex<()>,
    waiting: AtomicUsize,
}

/// A ledger, its rules and its clock.
struct Book {
    windows: Vec<Window>,
    start: Instant,
    ledger: Mutex<Ledger>,
    shared_file: Option<PathBuf>,
    /// When this process last spent a token.
    last_request: Mutex<Option<Instant>>,
    warning: Once,
}

/// Leaves the queue when dropped, so that a cancelled call spends nothing.
struct Place<'a>(&'a AtomicUsize);

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Limiter {
    /// Limiters with the same `shared_file`, in whichever process, keep one count.
    pub(super) fn new(windows: Vec<Window>, shared_file: Option<PathBuf>) -> Self {
        let shared_file = shared_file.filter(|_| !windows.is_empty());
        let book = Book {
            warning: Once::new(),
            windows,
            start: Instant::now(),
            ledger: Mutex::default(),
            shared_file,
            last_request: Mutex::default(),
        };
        Self { book: Arc::new(book), turn: tokio::sync::Mutex::default(), waiting: AtomicUsize::new(0) }
    }

    /// Waits for a token and spends it. A wait that would pass `deadline` fails at once, with its length.
    pub(super) async fn acquire(&self, deadline: Instant) -> Result<(), Duration> {
        let is_too_long =
            |wait: Duration| !wait.is_zero() && wait >= deadline.saturating_duration_since(Instant::now());
        let ahead = self.waiting.fetch_add(1, Ordering::Relaxed);
        let _place = Place(&self.waiting);
        // The first in the queue finds out below, from what the other processes know too.
        if let Some(wait) = (ahead > 0).then(|| self.book.wait_behind(ahead)).filter(|wait| is_too_long(*wait)) {
            return Err(wait);
        }
        let _turn = self.turn.lock().await;
        loop {
            match self.spend_or_wait().await {
                Duration::ZERO => return Ok(()),
                wait if is_too_long(wait) => return Err(wait),
                wait => tokio::time::sleep(wait).await,
            }
        }
    }

    /// Holds back every request, as a `Retry-After` asks.
    pub(super) fn pause(&self, length: Duration) {
        self.book.update(|ledger, now| ledger.pause_until(now + length));
    }

    async fn spend_or_wait(&self) -> Duration {
        if self.book.shared_file.is_none() {
            return self.book.spend_or_wait();
        }
        let book = Arc::clone(&self.book);
        // That fails only while the process is ending.
        call::blocking(move || book.spend_or_wait()).await.unwrap_or(Duration::MAX)
    }
}

impl Book {
    /// Only the system's clock means the same to every process, and goes on while a laptop sleeps.
    fn now(&self) -> Duration {
        match self.shared_file {
            Some(_) => SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
            None => self.start.elapsed(),
        }
    }

    /// Zero if a token was free and is now spent, or else how long until one is.
    fn spend_or_wait(&self) -> Duration {
        self.update(|ledger, now| {
            let wait = ledger.next_free(&self.windows, now).saturating_sub(now);
            if wait.is_zero() {
                ledger.spend(&self.windows, now + self.time_to_connect());
            }
            wait
        })
    }

    /// A request that has to connect arrives late, and the next window's would follow it too closely.
    fn time_to_connect(&self) -> Duration {
        let last = self.last_request.lock().unwrap_or_else(PoisonError::into_inner).replace(Instant::now());
        if last.is_some_and(|last| last.elapsed() < CONNECTION_LIFE) { Duration::ZERO } else { CONNECT_MARGIN }
    }

    fn update<T>(&self, change: impl FnOnce(&mut Ledger, Duration) -> T) -> T {
        let Some(path) = &self.shared_file else { return change(&mut self.ledger(), self.now()) };
        let mut file = LedgerFile::lock(path);
        let theirs = file.as_mut().map(LedgerFile::read).unwrap_or_default();
        let (outcome, ours) = {
            let (mut ledger, now) = (self.ledger(), self.now());
            ledger.merge(theirs, now);
            (change(&mut ledger, now), ledger.clone())
        };
        if let Err(error) = file.and_then(|file| file.write(&ours)) {
            self.warning.call_once(|| {
                let file = path.display();
                tracing::warn!("Cannot use {file}: {error}. The rate limit is not shared with other processes.");
            });
        }
        outcome
    }

    fn wait_behind(&self, ahead: usize) -> Duration {
        let now = self.now();
        let mut ledger = self.ledger().clone();
        let mut turn = ledger.next_free(&self.windows, now);
        for _ in 0..ahead {
            ledger.spend(&self.windows, turn);
            turn = ledger.next_free(&self.windows, turn);
        }
        turn.saturating_sub(now)
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn limiter(limits: &[&str]) -> Limiter {
        Limiter::new(limits.iter().map(|limit| Window::parse(limit).unwrap()).collect(), None)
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
            limiter.book.start.elapsed()
        }))
        .await;
        assert!(times.is_sorted());
        assert_eq!(times[2], Duration::ZERO);
        for Window { count, length } in &limiter.book.windows {
            assert!(times.windows(count + 1).all(|run| run[0] + *length <= run[*count]));
        }
        assert!(times[69] < Duration::from_secs(125));
    }

    #[tokio::test(start_paused = true)]
    async fn a_wait_past_the_deadline_fails_at_once() {
        let limiter = limiter(&["1/10s"]);
        let outcomes =
            join_all((0..3).map(|_| async { (limiter.acquire(within(15)).await, limiter.book.start.elapsed()) })).await;
        assert!(outcomes[0].0.is_ok() && outcomes[1].0.is_ok());
        assert_eq!(outcomes[2], (Err(Duration::from_millis(20_650)), Duration::ZERO));
    }

    #[tokio::test(start_paused = true)]
    async fn requests_that_must_connect_hold_their_tokens_for_longer() {
        let limiter = limiter(&["2/s"]);
        for _ in 0..2 {
            let (start, mut times) = (Instant::now(), Vec::new());
            for _ in 0..6 {
                limiter.acquire(within(60)).await.unwrap();
                times.push(start.elapsed().as_millis() / 10);
            }
            assert_eq!(times, [0, 0, 150, 150, 265, 265]);
            tokio::time::sleep(CONNECTION_LIFE).await;
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_cancelled_wait_spends_nothing() {
        let limiter = limiter(&["1/10s"]);
        limiter.acquire(within(60)).await.unwrap();
        assert!(tokio::time::timeout(Duration::from_secs(1), limiter.acquire(within(60))).await.is_err());
        limiter.acquire(within(60)).await.unwrap();
        assert_eq!(limiter.book.start.elapsed().as_secs(), 10);
    }

    #[tokio::test(start_paused = true)]
    async fn a_pause_holds_back_even_an_unlimited_service() {
        let limiter = limiter(&[]);
        limiter.pause(Duration::from_secs(20));
        assert_eq!(limiter.acquire(within(5)).await, Err(Duration::from_secs(20)));
        limiter.acquire(within(30)).await.unwrap();
        assert_eq!(limiter.book.start.elapsed().as_secs(), 20);
    }

    fn sharing(path: &std::path::Path) -> Limiter {
        Limiter::new(vec![Window::parse("2/min").unwrap()], Some(path.to_owned()))
    }

    #[tokio::test]
    async fn limiters_on_one_file_share_tokens_and_pauses() {
        let folder = tempfile::tempdir().unwrap();
        let (tokens, pauses) = (folder.path().join("limits/a"), folder.path().join("limits/b"));
        sharing(&tokens).acquire(within(5)).await.unwrap();
        sharing(&tokens).acquire(within(5)).await.unwrap();
        assert!(sharing(&tokens).acquire(within(5)).await.unwrap_err() > Duration::from_secs(50));
        sharing(&pauses).pause(Duration::from_secs(30));
        assert!(sharing(&pauses).acquire(within(5)).await.unwrap_err() > Duration::from_secs(20));
    }

    #[tokio::test]
    async fn a_held_damaged_or_future_file_leaves_a_process_its_own_count() {
        let folder = tempfile::tempdir().unwrap();
        let [held, damaged, future] = ["held", "damaged", "future"].map(|name| folder.path().join(name));
        let _suspended = LedgerFile::lock(&held).unwrap();
        std::fs::write(&damaged, r#"{"spent":[{"secs":17"#).unwrap();
        let mut ledger = Ledger::default();
        ledger.pause_until(Duration::MAX);
        (0..2).for_each(|_| ledger.spend(&[Window::parse("2/min").unwrap()], Duration::from_secs(1 << 40)));
        LedgerFile::lock(&future).unwrap().write(&ledger).unwrap();

        for path in [damaged.join("not a folder"), held, damaged, future] {
            let limiter = sharing(&path);
            let outcomes = join_all((0..3).map(|_| limiter.acquire(within(20)))).await;
            assert_eq!(outcomes.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, true, false], "{path:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_window_is_ever_overrun(
            windows in prop::collection::vec((1..8_usize, 1..20_000_u64), 1..4),
            calls in prop::collection::vec((0..30_000_u64, 1..60_000_u64), 1..60),
        ) {
            let windows: Vec<Window> =
                windows.into_iter().map(|(count, millis)| Window { count, length: Duration::from_millis(millis) }).collect();
            let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
            let granted = runtime.block_on(async {
                let limiter = Limiter::new(windows.clone(), None);
                let call = async |&(arrival, cancelled_after): &(u64, u64)| {
                    tokio::time::sleep(Duration::from_millis(arrival)).await;
                    let wait = tokio::time::timeout(Duration::from_millis(cancelled_after), limiter.acquire(within(45)));
                    wait.await.ok()?.ok().map(|()| limiter.book.start.elapsed())
                };
                join_all(calls.iter().map(call)).await
            });
            let mut times: Vec<Duration> = granted.into_iter().flatten().collect();
            times.sort_unstable();
            prop_assert!(!times.is_empty());
            for Window { count, length } in windows {
                prop_assert!(times.windows(count + 1).all(|run| run[0] + length <= run[count]));
            }
        }
    }
}
