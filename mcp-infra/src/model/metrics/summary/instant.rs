//! Series with one sample each.

use mcp_common::text;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Figures, Group, Style, Summary, largest_first};
use crate::model::metrics::cell::Cell;
use crate::model::metrics::evaluation::Evaluation;
use crate::model::metrics::series::Series;
use crate::model::metrics::stats::Distribution;

/// Results such as `up` take so few values that counting each says most.
const MOST_TALLIED_VALUES: usize = 3;

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct ValueRow {
    labels: String,
    value: Cell,
}

pub(super) fn ranked(all: &[Series]) -> Vec<&Series> {
    let mut ranked: Vec<&Series> = all.iter().collect();
    largest_first(&mut ranked, |series| (series.last(), &series.labels));
    ranked
}

pub(super) fn summarise(group: &Group, when: Evaluation, style: Style) -> Option<Summary> {
    let ranked = ranked(group.series);
    let text = match ranked[..] {
        [only] => format!("{} is {} {when}.", group.name_in_sentence(only), group.say_last(only, style.raw)),
        _ => format!("{} series {when}. {}", ranked.len(), compare(group, &ranked)?),
    };
    let shown = if style.keep_order { group.series.iter().collect() } else { ranked };
    let values = shown
        .into_iter()
        .map(|series| ValueRow { labels: group.own_labels(series), value: Cell::last_of(series, style.raw) });
    Some(Summary {
        text,
        figures: Figures { values: values.collect(), ..group.figures() },
        notes: group.histogram_note().into_iter().collect(),
    })
}

fn compare(group: &Group, ranked: &[&Series]) -> Option<String> {
    let Some(values) = &group.last_values else { return Some("All are NaN.".to_owned()) };
    let (numbers, not_numbers) = ranked.split_at(ranked.partition_point(|series| !series.last().is_nan()));
    let distinct = values.tally().take(MOST_TALLIED_VALUES + 1).count();
    let comparison = if distinct == 1 && not_numbers.is_empty() {
        format!("All are {}.", group.say(values.max()))
    } else if distinct == 1 || (distinct <= MOST_TALLIED_VALUES && distinct < numbers.len()) {
        tally(group, values, numbers)
    } else {
        let named = |series: &Series| format!("{} for {}", group.say(series.last()), group.name_in_sentence(series));
        let median = group.say(values.median());
        format!(
            "The largest is {}, the smallest {}, and the median {median}.",
            named(numbers.first()?),
            named(numbers.last()?)
        )
    };
    Some(match not_numbers.len() {
        0 => comparison,
        count => format!("{comparison} {} NaN.", are(count)),
    })
}

/// Names the series of a rare value: the one target that is down would otherwise be on the last page.
fn tally(group: &Group, values: &Distribution, mut ranked: &[&Series]) -> String {
    const MOST_NAMED: usize = 3;
    let clauses = values.tally().map(|(value, count)| {
        let holders = ranked.split_off(..count).unwrap_or_default();
        let clause = format!("{} {}", are(count), group.say(value));
        if count > MOST_NAMED {
            return clause;
        }
        format!(
            "{clause} ({})",
            holders.iter().map(|series| group.name_in_sentence(series)).collect::<Vec<_>>().join(", ")
        )
    });
    text::list(clauses) + "."
}

fn are(count: usize) -> String {
    format!("{count} {}", if count == 1 { "is" } else { "are" })
}
