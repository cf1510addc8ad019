//! Fetches one of Jolpica's lists page by page, and sets how long each page is cached.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};
use mcp_common::{Error, Reply, Request, Result, Upstream, call, text};
use serde::Deserialize;

use super::client::NAME;
use super::wire::{Listed, number};

/// Jolpica's largest page.
pub(super) const PAGE_ROWS: usize = 100;
/// More would take a large share of the hourly limit.
const MOST_PAGES: usize = 30;

struct Page<T> {
    /// Of innermost rows, on all pages.
    total: usize,
    items: Vec<T>,
    /// How many items could not be read.
    skipped: usize,
}

/// Every page of a path such as `2024/3/results` or `drivers/alonso/results`, merged. It may be empty.
/// Each `/` starts a segment.
pub(super) async fn list<T: Listed>(upstream: &Upstream, path: &str) -> Result<Vec<T>> {
    let first = page::<T>(upstream, path, 0).await?;
    if first.total > PAGE_ROWS * MOST_PAGES {
        return Err(Error::service(NAME, format!("has {} rows for {path}, too many to fetch.", first.total)));
    }
    let offsets = (PAGE_ROWS..first.total).step_by(PAGE_ROWS);
    let rest = try_join_all(offsets.map(|offset| page::<T>(upstream, path, offset))).await?;
    let skipped = first.skipped + rest.iter().map(|page| page.skipped).sum::<usize>();
    if skipped > 0 {
        let rows = text::count(skipped, "row");
        call::note(format!("{rows} of Jolpica's {} could not be read, so lists and counts may be short.", T::PLACE[1]));
    }
    let mut merged: Vec<T> = Vec::new();
    for item in std::iter::once(&first).chain(&rest).flat_map(|page| page.items.iter().cloned()) {
        let apart = match merged.last_mut() {
            Some(last) => last.absorb(item),
            None => Some(item),
        };
        merged.extend(apart);
    }
    Ok(merged)
}

async fn page<T: Listed>(upstream: &Upstream, path: &str, offset: usize) -> Result<Arc<Page<T>>> {
    let lifetime = lifetime(path, call::now());
    let request = Request::get(format!("{path}.json").split('/'))
        .query("limit", PAGE_ROWS)
        .query("offset", offset)
        .cache_for(lifetime);
    let inner_list = inner_list(path);
    let parse = move |reply: &Reply| {
        let page = read_page::<T>(reply)?;
        if !page.items.is_empty() {
            reply.require_keys(inner_list.as_slice())?;
        } else if page.total > offset {
            return Err(reply.error(format!("counts {} rows, but sent a page with no rows.", page.total)));
        } else {
            reply.cache_for(lifetime.min(EMPTY_LIFETIME));
        }
        Ok(page)
    };
    upstream.fetch(request, parse).await
}

/// An empty reply is often a race whose result is about to come.
const EMPTY_LIFETIME: Duration = Duration::from_mins(10);

/// A past season is settled. A list that spans seasons grows by one race at a time, and costs many pages.
fn lifetime(path: &str, now: Timestamp) -> Duration {
    let season = path.split('/').next().unwrap_or_default();
    let today = TimeZone::UTC.to_datetime(now).date();
    match season.parse::<i16>() {
        Ok(year) if year < today.year() => Duration::from_hours(30 * 24),
        Ok(_) => Duration::from_mins(30),
        // Results come in after Sunday's race.
        Err(_) if matches!(today.weekday(), civil::Weekday::Sunday | civil::Weekday::Monday) => Duration::from_hours(3),
        Err(_) => Duration::from_hours(24),
    }
}

/// The list that each round must have. Without it, a race that was run would pass for one with no result yet.
fn inner_list(path: &str) -> Option<&'static str> {
    match path.rsplit('/').find(|segment| segment.parse::<u32>().is_err())? {
        "results" => Some("Results"),
        "sprint" => Some("SprintResults"),
        "qualifying" => Some("QualifyingResults"),
        "laps" => Some("Laps"),
        "pitstops" => Some("PitStops"),
        _ => None,
    }
}

fn read_page<T: Listed>(reply: &Reply) -> Result<Page<T>> {
    #[derive(Deserialize)]
    struct Envelope {
        #[serde(rename = "MRData")]
        data: serde_json::Value,
    }
    let Envelope { data } = reply.json()?;
    let [table, list] = T::PLACE;
    let unreadable = |error| reply.error(format!("sent {list} that cannot be read: {error}."));
    let total = number(&data["total"]).map_err(unreadable)?;
    let sent = &data[table][list];
    let each = sent.as_array().map_or(&[][..], Vec::as_slice);
    let items: Vec<T> = each.iter().filter_map(|item| T::deserialize(item).ok()).collect();
    // An item that cannot be read is skipped. When most cannot be, the strict parser says why.
    if items.len() * 2 > each.len() {
        return Ok(Page { total, skipped: each.len() - items.len(), items });
    }
    Ok(Page { total, items: Vec::deserialize(sent).map_err(unreadable)?, skipped: 0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_past_season_is_kept_for_weeks() {
        let minutes = |path, now: &str| lifetime(path, now.parse().unwrap()).as_secs() / 60;
        let (wednesday, sunday) = ("2031-06-04T12:00:00Z", "2031-06-08T12:00:00Z");
        assert_eq!(minutes("2030/3/results", wednesday), 30 * 24 * 60);
        assert_eq!(minutes("2031", wednesday), 30);
        assert_eq!([wednesday, sunday].map(|day| minutes("results/1", day)), [24 * 60, 3 * 60]);
    }
}
