//! What the values of a chart measure.

use mcp_common::chart::Format;

use super::promql;

const RATES: [&str; 3] = ["rate", "irate", "deriv"];
/// With or without `_over_time`, their result is in the unit of their argument.
const UNIT_KEEPERS: [&str; 16] = [
    "sum",
    "avg",
    "min",
    "max",
    "last",
    "quantile",
    "topk",
    "bottomk",
    "sort",
    "sort_desc",
    "abs",
    "increase",
    "delta",
    "idelta",
    "predict_linear",
    "label_replace",
];

#[derive(Debug, PartialEq)]
pub(crate) struct Unit {
    pub label: String,
    pub format: Format,
    /// Turns a value into what the axis shows.
    pub factor: f64,
}

impl Unit {
    pub(crate) fn named(label: &str) -> Self {
        Self { label: label.to_owned(), format: Format::Number, factor: 1.0 }
    }

    pub(crate) fn bytes(label: &str) -> Self {
        Self { format: Format::Bytes, ..Self::named(label) }
    }

    /// By the convention that a metric's name ends in its unit.
    pub(crate) fn of_metric(name: &str, is_rate: bool) -> Self {
        match (name.trim_end_matches("_total").rsplit('_').next(), is_rate) {
            (Some("bytes"), false) => Self::bytes("Bytes"),
            (Some("bytes"), true) => Self::bytes("Bytes per second"),
            (Some("seconds"), false) => Self::named("Seconds"),
            (_, true) => Self::named("Per second"),
            (_, false) => Self::named(""),
        }
    }

    pub(crate) fn of_query(query: &str) -> Self {
        common_to_metrics(query, Self::of_metric).unwrap_or_else(|| Self::named(""))
    }
}

/// `None` unless all the query's metrics have one unit, and nothing in it could change that.
pub(super) fn common_to_metrics<U: PartialEq>(query: &str, of_metric: fn(&str, bool) -> U) -> Option<U> {
    let (operations, selectors) = (promql::operations(query), promql::selectors(query));
    let rates = operations.iter().filter(|name| RATES.contains(name)).count();
    let is_quantile = operations.contains(&"histogram_quantile");
    let is_understood = |name: &&str| {
        RATES.contains(name)
            || ["histogram_quantile", "time"].contains(name)
            || UNIT_KEEPERS.contains(&name.trim_end_matches("_over_time"))
    };
    let mut units = selectors.iter().map(|selector| {
        let metric = if is_quantile { selector.metric.trim_end_matches("_bucket") } else { selector.metric };
        of_metric(metric, rates > 0 && !is_quantile)
    });
    let is_plain = operations.iter().all(is_understood) && (rates == 0 || rates == selectors.len());
    units.next().filter(|first| is_plain && units.all(|other| other == *first))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_is_named_only_where_the_query_keeps_it() {
        for (query, label) in [
            ("total_bytes - max_over_time(free_bytes{mount='/'}[5m])", "Bytes"),
            ("sum by (device) (rate(received_bytes_total[5m]))", "Bytes per second"),
            ("sum(rate(requests_total[5m])) without (code)", "Per second"),
            ("histogram_quantile(0.9, sum by (le) (rate(wait_seconds_bucket[5m])))", "Seconds"),
            ("free_bytes / total_bytes", ""),
            ("rate(received_bytes_total[5m]) * 8", ""),
            ("count by (job) (free_bytes)", ""),
            ("count_over_time(free_bytes[5m])", ""),
            ("free_bytes > bool 0", ""),
            ("free_bytes or up", ""),
            ("size_bytes_bucket", ""),
        ] {
            assert_eq!(Unit::of_query(query).label, label, "{query}");
        }
    }
}
