//! What the calendar assumed, and what may make its dates wrong.

use std::collections::BTreeSet;

use mcp_common::text::list;

use super::engine::{Due, Engine};
use super::period::Period;
use super::question::Question;

pub(super) fn assumptions(engine: Engine, question: &Question, dues: &[Due]) -> Vec<String> {
    let taxpayer = &question.taxpayer;
    let hides_monthly = |due: &Due| {
        matches!(due.period, Period::Quarter(_))
            && due.form.filings.iter().any(|filing| taxpayer.may_file(filing) && taxpayer.finds_unusual(filing))
    };
    let monthly: BTreeSet<&str> = dues.iter().filter(|due| hides_monthly(due)).map(|due| &*due.form.model).collect();
    let is_last_quarter = question.period == Some(Period::Quarter(4)) && question.forms.is_empty();
    let idle = taxpayer.irrelevant_traits(&engine.catalogue.forms);
    let notes = [
        (!idle.is_empty()).then(|| format!("These traits change no form of this business type: {}.", list(idle))),
        (!monthly.is_empty())
            .then(|| format!("Quarterly filing is assumed for {}. Some traits make it monthly.", list(monthly))),
        is_last_quarter.then(|| "The annual summaries, also due early in the year, are under period 0A.".to_owned()),
        (question.forms.is_empty() && !taxpayer.is_described())
            .then(|| "Give `business_type` and `traits` for one taxpayer's forms.".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}

/// What a reader must know before relying on these dates.
pub(super) fn caveats(engine: Engine, dues: &[Due]) -> Vec<String> {
    let computed = || dues.iter().filter(|due| due.published_in.is_none());
    let unordered: BTreeSet<&str> =
        computed().filter(|due| due.window.by_yearly_order).map(|due| &*due.form.model).collect();
    let unlisted = computed().map(|due| due.deadline.year()).find(|year| !engine.holidays.is_published(*year));
    let notes = [
        // The summary of a single return says so itself.
        (dues.len() > 1 && computed().next().is_some())
            .then(|| "A date marked computed follows the legal rule, and was not seen in AEAT's calendar.".to_owned()),
        (!unordered.is_empty()).then(|| {
            format!(
                "The dates of {} are the usual ones, unverified: the yearly order that sets them was not seen.",
                list(unordered)
            )
        }),
        unlisted.map(|year| format!("The holidays of {year} are taken to be the usual ones.")),
        dues.iter().any(|due| !due.window.never_moves).then(|| {
            "Dates are nationwide: a regional or local holiday on the last day extends it for those it affects."
                .to_owned()
        }),
    ];
    let notices = engine.catalogue.notices.iter();
    let notices = notices.filter(|notice| dues.iter().any(|due| notice.concerns(due.form, due.year)));
    notes.into_iter().flatten().chain(notices.map(|notice| notice.text.clone())).collect()
}
