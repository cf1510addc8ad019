//! Windows named pipes. One that has no free instance refuses a client, where a socket would queue it.

use std::time::Duration;

use mcp_common::{Error, Result};

pub(super) const MOST_AT_ONCE: usize = 16;
const PAUSE: Duration = Duration::from_millis(20);
const MOST_TRIES: u32 = 100;
/// `ERROR_PIPE_BUSY`, as the system reports it. The words before it are in the system's language.
const BUSY: &str = "(os error 231)";

/// Tries again at once while the pipe is busy, for up to two seconds.
pub(super) async fn when_free<T, F: Future<Output = Result<T>>>(attempt: impl Fn() -> F) -> Result<T> {
    for _ in 1..MOST_TRIES {
        match attempt().await {
            Err(Error::Service(failure)) if failure.said.contains(BUSY) => {}
            outcome => return outcome,
        }
        tokio::time::sleep(PAUSE).await;
    }
    attempt().await
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::io;

    use mcp_common::{FailureCause, ServiceFailure};

    use super::*;

    /// Whether it got through, and in how many tries.
    async fn refused(times: u32, code: i32) -> (bool, u32) {
        let tries = Cell::new(0);
        let outcome = when_free(|| async {
            tries.set(tries.get() + 1);
            let unreachable = ServiceFailure::new("Docker", FailureCause::Unreachable, "could not be reached.");
            let refusal = ServiceFailure { said: io::Error::from_raw_os_error(code).to_string(), ..unreachable }.into();
            if tries.get() > times { Ok(()) } else { Err(refusal) }
        });
        (outcome.await.is_ok(), tries.get())
    }

    #[tokio::test(start_paused = true)]
    async fn only_a_busy_pipe_is_tried_again_and_not_for_ever() {
        assert_eq!(refused(10, 231).await, (true, 11));
        assert_eq!(refused(10, 2).await, (false, 1));
        assert_eq!(refused(u32::MAX, 231).await, (false, MOST_TRIES));
    }
}
