//! What came of asking for each day, and how to say which days an answer does not rest on.

use std::sync::Arc;

use jiff::civil::Date;
use mcp_common::Error;
use mcp_common::text::list;

use crate::model::dates::with_weekday;
use crate::sources::boe::gazette::{DailySummary, Gazette, Item};

/// The day's summary, `None` if no gazette came out, or why it could not be fetched.
pub(super) type Outcome = Result<Option<Arc<DailySummary>>, Error>;

/// Every day of a search, oldest first.
pub(super) struct Days(pub(super) Vec<(Date, Outcome)>);

impl Days {
    fn published(&self) -> impl DoubleEndedIterator<Item = (Date, &DailySummary)> {
        self.0.iter().filter_map(|(date, outcome)| Some((*date, outcome.as_ref().ok()?.as_deref()?)))
    }

    /// Every item, by section and then newest day first, so that laws come before notices.
    pub(super) fn items(&self) -> Vec<(Date, &Item)> {
        let newest_first = self.published().rev();
        let mut items: Vec<_> =
            newest_first.flat_map(|(date, summary)| summary.items.iter().map(move |item| (date, item))).collect();
        items.sort_by_key(|(_, item)| &item.filing.section.code);
        items
    }

    pub(super) fn issues(&self) -> Vec<&str> {
        self.published().flat_map(|(_, summary)| &summary.issues).map(String::as_str).collect()
    }

    pub(super) fn without_gazette(&self) -> Vec<Date> {
        self.0.iter().filter(|day| matches!(day.1, Ok(None))).map(|day| day.0).collect()
    }

    pub(super) fn failed(&self) -> Vec<Date> {
        self.0.iter().filter(|day| day.1.is_err()).map(|day| day.0).collect()
    }

    /// The first day that failed, and why.
    pub(super) fn first_failure(&self) -> Option<(Date, &Error)> {
        self.0.iter().find_map(|(date, outcome)| Some((*date, outcome.as_ref().err()?)))
    }

    /// Sentences that name the days with no gazette. Today's may still come out.
    pub(super) fn absences(&self, gazette: Gazette, today: Date) -> Vec<String> {
        let mut past = self.without_gazette();
        let pending = past
            .pop_if(|day| *day == today)
            .map(|day| format!("No {gazette} has been published so far today, {}.", with_weekday(day)));
        let past = (!past.is_empty())
            .then(|| format!("No {gazette} was published on {}.", list(past.iter().copied().map(with_weekday))));
        past.into_iter().chain(pending).collect()
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn todays_gazette_may_still_come_out() {
        let today = date(2026, 3, 9);
        let days = Days(vec![(date(2026, 3, 8), Ok(None)), (today, Ok(None))]);
        assert_eq!(
            days.absences(Gazette::Boe, today),
            [
                "No BOE was published on Sunday 2026-03-08.",
                "No BOE has been published so far today, Monday 2026-03-09."
            ]
        );
    }
}
