//! Fetches each day's summary, and then the provinces' lists that it names.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use jiff::civil::Date;
use mcp_common::{Result, call};

use super::search::{CompanySearch, List, ListMatches};
use crate::sources::boe::Boe;
use crate::sources::boe::document::DocumentId;
use crate::sources::boe::gazette::{AT_ONCE, Batch};
use crate::tools::boe::gazette::days::{Days, Outcome};

/// Day by day from the newest, so that a deadline leaves out whole days, and the oldest.
pub(in crate::tools::boe::gazette) async fn company_lists(
    boe: &Boe,
    company_search: &Arc<CompanySearch>,
) -> (Days, Vec<List>) {
    let days = company_search.search.period.days();
    let batch = &Batch::new(days.len());
    let reads = stream::iter(days.into_iter().rev()).map(|day| day_with_lists(boe, company_search, day, batch));
    let (mut days, lists): (Vec<_>, Vec<_>) = reads.buffered(AT_ONCE).unzip().await;
    days.reverse();
    (Days(days), lists.into_iter().flatten().collect())
}

async fn day_with_lists(
    boe: &Boe,
    company_search: &Arc<CompanySearch>,
    day: Date,
    batch: &Batch,
) -> ((Date, Outcome), Vec<List>) {
    let outcome = boe.daily_summary(company_search.search.gazette, day, company_search.search.today, batch).await;
    let items = outcome.iter().flatten().flat_map(|summary| &summary.items).filter(|item| company_search.reads(item));
    let named: Vec<_> = items.filter_map(|item| Some((company_search.list_id(item)?, item.title.clone()))).collect();
    batch.expect(named.len());
    batch.finish(outcome.is_ok(), format!("BORME of {day}")).await;
    let reads = stream::iter(named).map(|(id, province)| async move {
        let outcome = search_list(boe, company_search, &id, batch).await;
        batch.finish(outcome.is_ok(), format!("{province} of {day}")).await;
        List { day, id, province, outcome }
    });
    let lists = reads.buffered(AT_ONCE).collect().await;
    ((day, outcome), lists)
}

async fn search_list(
    boe: &Boe,
    company_search: &Arc<CompanySearch>,
    id: &DocumentId,
    batch: &Batch,
) -> Result<ListMatches> {
    let document = boe.province_list(id, batch).await?;
    let company_search = Arc::clone(company_search);
    call::blocking(move || company_search.match_entries(&document.entries)).await
}
