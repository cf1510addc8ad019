//! Reads a log query from its newest line backwards, in replies of a size that this Loki allows.

use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use mcp_common::{Error, Result, call};
use tokio::time::{Instant, timeout_at};

use super::client::Loki;
use super::wire::{Line, Outcome};
use crate::model::metrics::series::QueryResult;
use crate::model::time::Window;
use crate::sources::prometheus::client::Fetched;

/// The default of Loki's `max_entries_limit_per_query`.
const USUAL_LIMIT: usize = 5000;
const MOST_PAGES: usize = 10;
/// No further page is fetched once the lines hold this much.
const MOST_BYTES: usize = 16 << 20;
/// Ten lines of Loki's greatest length still fit its default size of a reply.
const SMALLEST_LIMIT: usize = 10;

struct Page {
    reply: Arc<Fetched<Outcome>>,
    /// The part of the period that this page stands for.
    window: Window,
}

impl Page {
    fn all_lines(&self) -> &[Line] {
        match &self.reply.data {
            Outcome::Lines(lines) => lines,
            Outcome::Metrics(_) => &[],
        }
    }
}

pub(crate) struct Pages {
    newest_first: Vec<Page>,
    pub has_older: bool,
    /// Why an older page is missing.
    failure: Option<Error>,
}

impl Pages {
    /// `step` is for a metric query, which has one page.
    pub(crate) async fn fetch(loki: &Loki, query: &str, period: Window, step: Duration) -> Result<Self> {
        let deadline = Instant::now() + call::time_left() / 2;
        let mut limit = USUAL_LIMIT;
        let reply = fetch_within_limits(loki, query, period, step, &mut limit).await?;
        let mut page = Page { reply, window: Window { start: Timestamp::MIN, end: Timestamp::MAX } };
        let (mut newest_first, mut bytes, mut failure) = (Vec::new(), 0, None);
        let has_older = loop {
            let lines = page.all_lines();
            let Some(oldest) = lines.first().filter(|_| lines.len() >= limit) else { break false };
            // The limit may have cut through the lines of the oldest instant, so the next page has them all again.
            let end = oldest.time.checked_add(SignedDuration::from_nanos(1)).map_err(Error::internal)?;
            bytes += lines.iter().map(|line| line.text.len()).sum::<usize>();
            if end >= page.window.end || newest_first.len() + 1 == MOST_PAGES || bytes > MOST_BYTES {
                break true;
            }
            let older = fetch_within_limits(loki, query, Window { end, ..period }, step, &mut limit);
            match timeout_at(deadline, older).await {
                Ok(Ok(reply)) => {
                    page.window.start = end;
                    let older = Page { reply, window: Window { start: Timestamp::MIN, end } };
                    newest_first.push(std::mem::replace(&mut page, older));
                }
                Ok(Err(error)) => {
                    failure = Some(error);
                    break true;
                }
                Err(_) => break true,
            }
        };
        newest_first.push(page);
        Ok(Self { newest_first, has_older, failure })
    }

    pub(crate) fn metrics(&self) -> Option<&QueryResult> {
        match &self.newest_first.first()?.reply.data {
            Outcome::Metrics(result) => Some(result),
            Outcome::Lines(_) => None,
        }
    }

    /// Oldest first.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.newest_first.iter().rev().flat_map(|page| {
            page.all_lines().iter().filter(|line| (page.window.start..page.window.end).contains(&line.time))
        })
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes: Vec<_> = self.newest_first.iter().flat_map(|page| page.reply.notes()).collect();
        notes.dedup();
        notes.extend(self.failure.iter().map(|error| format!("Older lines could not be read: {error}")));
        notes
    }
}

/// Lowers `limit` until Loki accepts it.
async fn fetch_within_limits(
    loki: &Loki,
    query: &str,
    window: Window,
    step: Duration,
    limit: &mut usize,
) -> Result<Arc<Fetched<Outcome>>> {
    loop {
        let error = match loki.query_range(query, window, *limit, Some(step)).await {
            Ok(reply) => return Ok(reply),
            Err(error) => error,
        };
        let message = match &error {
            Error::Caller(refusal) => refusal,
            Error::Service(failure) => &failure.said,
            _ => return Err(error),
        };
        // A querier answers 413. Between Loki's other parts it is gRPC's own error, with a 500.
        let is_too_large = error.status() == Some(413)
            || message.contains("larger than max")
            || message.contains("larger than the max");
        *limit = match allowed_limit(message) {
            Some(allowed) if (1..*limit).contains(&allowed) => allowed,
            _ if is_too_large && *limit > SMALLEST_LIMIT => (*limit / 4).max(SMALLEST_LIMIT),
            _ if is_too_large => {
                let problem = "cannot send a reply so large. Narrow the query or the period, \
                               or raise `grpc_server_max_send_msg_size` in Loki.";
                return Err(Error::service("Loki", problem));
            }
            _ => return Err(error),
        };
    }
}

/// The last number in "max entries limit per query exceeded, limit > max_entries_limit_per_query (5000 > 1000)".
fn allowed_limit(message: &str) -> Option<usize> {
    let (_, reason) = message.split_once("max entries limit")?;
    let (comparison, _) = reason.split_once('(')?.1.split_once(')')?;
    comparison.rsplit(' ').next()?.parse().ok()
}
