//! Fetches each day's summary, and then the provinces' lists that it names.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use jiff::civil::Date;
use mcp_common::{Result, call};

use super::wanted::{List, Sifted, Wanted};
use crate::sources::boe::Boe;
use crate::sources::boe::document::DocumentId;
use crate::sources::boe::gazette::{AT_ONCE, Round};
use crate::tools::boe::gazette::days::{Days, Outcome};

/// Day by day from the newest, so that a deadline leaves out whole days, and the oldest.
pub(in crate::tools::boe::gazette) async fn company_lists(boe: &Boe, wanted: &Arc<Wanted>) -> (Days, Vec<List>) {
    let days = wanted.search.period.days();
    let round = &Round::new(days.len());
    let reads = stream::iter(days.into_iter().rev()).map(|day| day_with_lists(boe, wanted, day, round));
    let (mut days, lists): (Vec<_>, Vec<_>) = reads.buffered(AT_ONCE).unzip().await;
    days.reverse();
    (Days(days), lists.into_iter().flatten().collect())
}

async fn day_with_lists(boe: &Boe, wanted: &Arc<Wanted>, day: Date, round: &Round) -> ((Date, Outcome), Vec<List>) {
    let outcome = boe.daily_summary(wanted.search.gazette, day, wanted.search.today, round).await;
    let items = outcome.iter().flatten().flat_map(|summary| &summary.items).filter(|item| wanted.reads(item));
    let named: Vec<_> = items.filter_map(|item| Some((wanted.list_id(item)?, item.title.clone()))).collect();
    round.expect(named.len());
    round.finish(outcome.is_ok(), format!("BORME of {day}")).await;
    let reads = stream::iter(named).map(|(id, province)| async move {
        let outcome = sift_list(boe, wanted, &id, round).await;
        round.finish(outcome.is_ok(), format!("{province} of {day}")).await;
        List { day, id, province, outcome }
    });
    let lists = reads.buffered(AT_ONCE).collect().await;
    ((day, outcome), lists)
}

async fn sift_list(boe: &Boe, wanted: &Arc<Wanted>, id: &DocumentId, round: &Round) -> Result<Sifted> {
    let document = boe.province_list(id, round).await?;
    let wanted = Arc::clone(wanted);
    call::blocking(move || wanted.sift(&document.entries)).await
}
