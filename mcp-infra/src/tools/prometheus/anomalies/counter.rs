//! Tells counters from gauges, and turns them into rates.

use crate::model::metrics::series::Point;

/// `declared` is the type from the metadata, which many stores and all recording rules lack.
pub(super) fn is_counter(name: &str, declared: Option<&str>, points: &[Point]) -> bool {
    let is_part = ["_count", "_sum", "_bucket"].iter().any(|suffix| name.ends_with(suffix));
    match declared {
        Some("counter" | "histogram") => return true,
        Some("summary") => return is_part,
        Some("gauge") => return false,
        _ => {}
    }
    let steps = || points.windows(2).map(|pair| (pair[0].value, pair[1].value));
    let rises = steps().filter(|(from, to)| to > from).count();
    let falls = steps().filter(|(from, to)| to < from).count();
    let resets = steps().filter(|(from, to)| (0.0..from / 2.0).contains(to)).count();
    if name.ends_with("_total") {
        falls == resets || falls * 5 <= rises
    } else {
        falls == resets && falls * 5 <= rises && rises >= if is_part { 3 } else { 10 }
    }
}

/// Per second, each at the end of its step. A step with a reset has no known rate, and is left out.
pub(super) fn rates(points: &[Point]) -> Vec<Point> {
    let rate = |pair: &[Point]| Point {
        unix_ms: pair[1].unix_ms,
        value: (pair[1].value - pair[0].value) * 1000.0 / (pair[1].unix_ms - pair[0].unix_ms) as f64,
    };
    let mut rates: Vec<_> = points.windows(2).map(rate).filter(|rate| rate.value >= 0.0).collect();
    // The newest step may still lack samples, which would read as a drop.
    if matches!(rates[..], [.., previous, last] if last.value < previous.value) {
        rates.pop();
    }
    rates
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(values: impl IntoIterator<Item = i32>) -> Vec<Point> {
        (0..).zip(values).map(|(at, value)| Point { unix_ms: at * 10_000, value: value.into() }).collect()
    }

    #[test]
    fn without_metadata_the_name_and_shape_decide() {
        let restarted = points((100..120).chain(0..20));
        assert!(is_counter("node_vmstat_pgfault", Some("unknown"), &restarted));
        assert!(!is_counter("disk_used_bytes", Some("gauge"), &restarted));
        assert!(is_counter("errors_total", None, &points([4, 4, 5, 5])));
        assert!(!is_counter("connections_total", None, &points([40, 42, 39, 41, 38, 40])));
        assert!(!is_counter("worker_count", None, &points([5, 5, 15, 15])));
    }

    #[test]
    fn neither_a_reset_nor_an_unfinished_step_is_a_drop() {
        let rates = rates(&points([500, 520, 540, 3, 23, 43, 48]));
        assert_eq!(rates.iter().map(|rate| rate.value).collect::<Vec<_>>(), [2.0; 4]);
    }
}
