//! Makes one row of a fault that comes and goes, so that it does not bury the rest.

use std::time::Duration;

use mcp_common::duration;

use crate::model::survey::Finding;

/// Fewer episodes than this are listed one by one.
const FEWEST_FLAPS: usize = 3;

/// `episodes` are about one thing on one host, and do not overlap.
pub(super) fn fold_flapping(mut episodes: Vec<Finding>) -> Vec<Finding> {
    let (count, first) = (episodes.len(), episodes.iter().filter_map(|episode| episode.since).min());
    let over: Vec<_> = episodes.iter().filter_map(|episode| episode.since.zip(episode.ended)).collect();
    let (Some(first), true) = (first, count >= FEWEST_FLAPS && over.len() + 1 >= count) else { return episodes };
    let total: Duration = over.iter().map(|(start, end)| end.duration_since(*start).unsigned_abs()).sum();
    let worst = episodes.iter().map(|episode| episode.severity).max();
    episodes.sort_by_key(|episode| (episode.ended.is_none(), episode.since));
    let fold = |last: Finding| match last.ended {
        None => Finding {
            evidence: format!("{}; flapping: {count} times since {first:.0}", last.evidence.trim_end_matches('.')),
            ..last
        },
        Some(_) => Finding {
            severity: worst.unwrap_or(last.severity),
            evidence: format!(
                "flapped {count} times, for {} in all; the last time: {}",
                duration::describe(total),
                last.evidence
            ),
            since: Some(first),
            ..last
        },
    };
    episodes.pop().map(fold).into_iter().collect()
}
