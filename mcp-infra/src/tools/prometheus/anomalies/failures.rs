//! What a change in a counter of HTTP 5xx means as a share of all requests.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use mcp_common::number::significant;

use super::change::{Change, judged_points};
use super::plan::Periods;
use super::shift::{LEAST_CHANGE_PERCENT, mean};
use crate::model::metrics::cell::Number;
use crate::model::metrics::series::{Labels, NAME_LABEL, Series};

const STATUS_LABELS: [&str; 6] =
    ["code", "status", "status_code", "response_code", "http_status_code", "http_response_status_code"];

/// The first digit of the series' HTTP status.
fn class(labels: &Labels) -> Option<char> {
    let mut statuses = STATUS_LABELS.iter().filter_map(|name| labels.get(name));
    let status = statuses.find(|status| status.len() == 3 && status.starts_with(['1', '2', '3', '4', '5']))?;
    status.chars().next()
}

fn counter_of(labels: &Labels) -> Labels {
    labels.iter().filter(|(name, _)| [NAME_LABEL, "job", "instance"].contains(name)).collect()
}

/// For the first of `changes` that is of 5xx, if the same target's 2xx were read too.
pub(super) fn share(changes: &[Change], all: &[&Series], periods: Periods) -> Option<String> {
    let change = changes.iter().find(|change| change.is_rate && class(&change.labels) == Some('5'))?;
    let counter = counter_of(&change.labels);
    let (failed, others): (Vec<&Series>, Vec<&Series>) = all
        .iter()
        .filter(|series| class(&series.labels).is_some() && counter_of(&series.labels) == counter)
        .partition(|series| class(&series.labels) == Some('5'));
    if !others.iter().any(|series| class(&series.labels) == Some('2')) {
        return None;
    }
    // A rate describes the step that ends at its time, so the one in which the change began is of neither side.
    let (began, end) = (change.began.as_millisecond(), change.ended.unwrap_or(periods.window.end).as_millisecond());
    let (before, after) =
        (i64::MIN..=began.min(periods.window.start.as_millisecond()), began + periods.step_ms()..=end);
    let rates = |group: &[&Series]| {
        let mut sums = BTreeMap::<i64, f64>::new();
        for point in group.iter().flat_map(|series| judged_points(series, true, periods)) {
            *sums.entry(point.unix_ms).or_default() += point.value;
        }
        sums
    };
    let (totals, failures) = (rates(&[failed.as_slice(), &others].concat()), rates(&failed));
    let over = |span: RangeInclusive<i64>| {
        let steps = totals.iter().filter(|(time, _)| span.contains(time));
        let (total, failed): (Vec<_>, Vec<_>) =
            steps.map(|(time, total)| (*total, failures.get(time).copied().unwrap_or(0.0))).unzip();
        let total = mean(&total);
        (total > 0.0).then(|| (total, Number(significant(100.0 * mean(&failed) / total))))
    };
    let ((total_before, share_before), (total_after, share_after)) = (over(before)?, over(after)?);
    let [from, to] = [total_before, total_after].map(|total| Number(significant(total)));
    let traffic = if (total_after - total_before).abs() * 100.0 < total_before * LEAST_CHANGE_PERCENT {
        format!("stayed at about {to}/s")
    } else {
        format!("went from {from}/s to {to}/s")
    };
    Some(format!(
        "In what was read of {counter}, 5xx went from {share_before}% to {share_after}% of requests, whose total {traffic}."
    ))
}
