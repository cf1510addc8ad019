//! Fetches the summary of each day of a search.

use futures_util::{StreamExt, stream};
use jiff::civil::Date;

use super::days::Days;
use crate::sources::boe::Boe;
use crate::sources::boe::gazette::{AT_ONCE, Batch, Gazette};

/// Asks for every one of `days`, reporting progress. A day that fails does not stop the others.
pub(super) async fn summaries(boe: &Boe, gazette: Gazette, days: Vec<Date>, today: Date) -> Days {
    let batch = &Batch::new(days.len());
    let fetches = stream::iter(days).map(|day| async move {
        let outcome = boe.daily_summary(gazette, day, today, batch).await;
        batch.finish(outcome.is_ok(), format!("{gazette} of {day}")).await;
        (day, outcome)
    });
    let mut outcomes: Vec<_> = fetches.buffer_unordered(AT_ONCE).collect().await;
    outcomes.sort_by_key(|(day, _)| *day);
    Days(outcomes)
}
