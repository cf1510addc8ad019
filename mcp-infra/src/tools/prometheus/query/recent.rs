//! Lets a query that is repeated within seconds be answered from the cache.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use jiff::Timestamp;
use mcp_common::duration::whole_second;

use crate::sources::prometheus::client::FRESH_FOR;

/// Every call looks through them all.
const MOST_RECENT_QUERIES: usize = 128;

/// When each recent query was first asked. Asked again while its reply is fresh, it gets the same
/// "now", and so is the same request, which the cache answers.
#[derive(Default)]
pub(crate) struct RecentQueries(Mutex<HashMap<String, Timestamp>>);

impl RecentQueries {
    pub(super) fn now_for(&self, query: &str, now: Timestamp) -> Timestamp {
        let mut asked = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        asked.retain(|_, first| now.duration_since(*first).unsigned_abs() < FRESH_FOR);
        let first = asked.get(query).copied().unwrap_or(now);
        if asked.len() < MOST_RECENT_QUERIES {
            asked.insert(query.to_owned(), first);
        }
        // Whole seconds keep every time in the answer short.
        whole_second(first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_query_keeps_its_now_for_five_seconds() {
        let recent = RecentQueries::default();
        let asked = [("a", 900), ("b", 4000), ("a", 5800), ("a", 5900), ("b", 8900)];
        let seconds =
            asked.map(|(query, ms)| recent.now_for(query, Timestamp::from_millisecond(ms).unwrap()).as_second());
        assert_eq!(seconds, [0, 4, 0, 5, 4]);
    }

    #[test]
    fn a_burst_of_queries_fills_a_fixed_room() {
        let recent = RecentQueries::default();
        for number in 0..1000 {
            recent.now_for(&number.to_string(), Timestamp::UNIX_EPOCH);
        }
        assert_eq!(recent.0.lock().unwrap().len(), MOST_RECENT_QUERIES);
    }
}
