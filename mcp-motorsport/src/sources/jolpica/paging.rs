//! Fetches one of Jolpica's lists page by page, and sets how long each page is cached.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use jiff::Timestamp;
use mcp_common::{Error, Reply, Request, Result, Upstream, call, text};
use serde::Deserialize;

use super::client::NAME;
use super::wire::{Listed, number};
use crate::model::race::year_of;

/// Jolpica's largest page.
pub(super) const PAGE_ROWS: usize = 100;
/// No list of one race or one table comes near this.
const MOST_PAGES: usize = 10;

struct Page<T> {
    /// Of innermost rows, on all pages.
    total: usize,
    items: Vec<T>,
    /// How many items could not be read.
    skipped: usize,
}

/// Every page of a path such as `2024/3/results` or `2012/1/drivers/alonso/laps`, merged. It may be empty.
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

/// A past season is settled.
fn lifetime(path: &str, now: Timestamp) -> Duration {
    match path.split('/').next().unwrap_or_default().parse::<u16>() {
        Ok(year) if year < year_of(now) => Duration::from_hours(30 * 24),
        _ => Duration::from_mins(30),
    }
}

/// The list that each round must have. Without it, a race that was run would pass for one with no result yet.
fn inner_list(path: &str) -> Option<&'static str> {
    match path.rsplit('/').next()? {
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
        let minutes = |path| lifetime(path, "2031-06-04T12:00:00Z".parse().unwrap()).as_secs() / 60;
        assert_eq!(["2030/3/results", "2031"].map(minutes), [30 * 24 * 60, 30]);
    }
}
