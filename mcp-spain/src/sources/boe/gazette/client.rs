//! Fetches daily summaries, and the BORME's lists that they name.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use jiff::civil::{Date, date};
use mcp_common::text::count;
use mcp_common::{Check, Error, Request, Result, call};

use super::issue::{DailySummary, Gazette};
use super::wire::parse_summary;
use crate::sources::boe::client::{Boe, SERVICE, api_request, is_absent};
use crate::sources::boe::document::{Document, DocumentId};

/// Enough to keep up with the rate limit when a reply takes two seconds.
pub(crate) const AT_ONCE: usize = 4;
/// After this many failures the service is taken to be down, and each other request gets one try.
const FAILURES_BEFORE_NO_RETRY: usize = 2;

/// How long the reply for a day stays good, if it is a summary and if it is "no gazette".
fn lifetimes(day: Date, today: Date) -> (Duration, Duration) {
    // An extraordinary issue can come out until midnight, and reach the API after it.
    if (today - day).get_days() <= 1 {
        (Duration::from_mins(10), Duration::ZERO)
    } else {
        (Duration::MAX, Duration::from_hours(24))
    }
}

/// The requests of one search: how many are done, and how many failed.
#[derive(Default)]
pub(crate) struct Batch {
    total: AtomicUsize,
    done: AtomicUsize,
    failures: AtomicUsize,
}

impl Batch {
    pub(crate) fn new(requests: usize) -> Self {
        Self { total: requests.into(), ..Self::default() }
    }

    pub(crate) fn expect(&self, more_requests: usize) {
        self.total.fetch_add(more_requests, Ordering::Relaxed);
    }

    fn adjust(&self, request: Request) -> Request {
        if self.failures.load(Ordering::Relaxed) >= FAILURES_BEFORE_NO_RETRY { request.never_retry() } else { request }
    }

    /// Counts a request, and reports progress.
    pub(crate) async fn finish(&self, succeeded: bool, message: String) {
        self.failures.fetch_add(usize::from(!succeeded), Ordering::Relaxed);
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        call::progress(done, self.total.load(Ordering::Relaxed), message).await;
    }
}

impl Boe {
    /// `None` if no gazette came out that day.
    pub(crate) async fn daily_summary(
        &self,
        gazette: Gazette,
        day: Date,
        today: Date,
        batch: &Batch,
    ) -> Result<Option<Arc<DailySummary>>> {
        self.summary(batch.adjust(summary_request(gazette, day)), lifetimes(day, today)).await
    }

    /// One province's registry entries, by the id that a summary of the BORME gives.
    pub(crate) async fn province_list(&self, id: &DocumentId, batch: &Batch) -> Result<Arc<Document>> {
        match self.fetch_document(id, batch.adjust(id.request())).await {
            Ok(document) if !document.entries.is_empty() => Ok(document),
            // The summary names the list, so one that is missing or has no entries is unread, not empty.
            Ok(_) | Err(Error::Caller(_)) => {
                Err(Error::service(SERVICE.name, format!("gives no company entries for {id}: read its PDF.")))
            }
            Err(error) => Err(error),
        }
    }

    async fn summary(
        &self,
        request: Request,
        (found, absent): (Duration, Duration),
    ) -> Result<Option<Arc<DailySummary>>> {
        let summary = self.upstream.fetch(request.cache_for(found), move |reply| {
            if is_absent(reply)? {
                reply.cache_for(absent);
                return Ok(None);
            }
            let summary = parse_summary(&reply.json()?).map_err(|problem| reply.error(problem))?;
            Ok(Some(Arc::new(summary)))
        });
        Ok(Option::clone(&*summary.await?))
    }

    /// Reads a day that is known to have a gazette, which today may not.
    pub(crate) async fn check(self) -> Result<Check> {
        let day = date(2020, 3, 14);
        let uncached = (Duration::ZERO, Duration::ZERO);
        let summary = self.summary(summary_request(Gazette::Boe, day), uncached).await?;
        let summary = summary
            .ok_or_else(|| Error::service(SERVICE.name, format!("has no summary for {day}, a day that had one.")))?;
        Ok(Check::Working(format!("the summary of {day} has {}", count(summary.items.len(), "item"))))
    }
}

fn summary_request(gazette: Gazette, day: Date) -> Request {
    api_request(&[gazette.slug(), "sumario", &day.strftime("%Y%m%d").to_string()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_day_that_can_gain_no_issue_is_kept_for_good() {
        let today = date(2026, 3, 1);
        assert_eq!(lifetimes(date(2026, 2, 27), today).0, Duration::MAX);
        for recent in [today, date(2026, 2, 28)] {
            assert_eq!(lifetimes(recent, today), (Duration::from_mins(10), Duration::ZERO));
        }
    }
}
