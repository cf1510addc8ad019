//! A panel as a chart, with its own legends and unit.
//! Stacking, thresholds, colours and a series' own unit or axis are ignored.

use mcp_common::chart::Chart;

use crate::model::metrics::chart::{self, MOST_LINES, Plot};
use crate::model::metrics::series::Labels;
use crate::model::metrics::unit::Unit;
use crate::model::units::{GIB, KIB, MIB};

/// What one of a panel's queries has to draw.
pub(super) struct QueryPlot {
    /// Its legend format, or its letter.
    pub name: String,
    pub has_legend: bool,
    pub query: String,
    pub plot: Plot,
}

pub(super) fn of_panel(
    title: &str,
    context: String,
    unit: Option<&str>,
    mut queries: Vec<QueryPlot>,
) -> (Chart, Vec<String>) {
    share_lines(&mut queries);
    name_lines(&mut queries);
    let mut units = queries.iter().map(|query| Unit::of_query(&query.query));
    let implied = || units.next().filter(|first| units.all(|other| other == *first));
    let unit = unit.and_then(declared).or_else(implied).unwrap_or_else(|| Unit::named(""));
    let plots: Vec<_> = queries.into_iter().map(|query| query.plot).collect();
    chart::draw(title, Some(context), &unit, &plots)
}

/// Every query draws its first series before any draws its second.
fn share_lines(queries: &mut [QueryPlot]) {
    let mut turns: Vec<_> = queries
        .iter()
        .enumerate()
        .flat_map(|(at, query)| (0..query.plot.curves.len()).map(move |rank| (rank, at)))
        .collect();
    turns.sort_unstable();
    turns.truncate(MOST_LINES);
    for (at, query) in queries.iter_mut().enumerate() {
        query.plot.curves.truncate(turns.iter().filter(|(_, owner)| *owner == at).count());
    }
}

/// Lines of one name would share a colour, so namesakes get their labels, and failing that a number.
fn name_lines(queries: &mut [QueryPlot]) {
    let mut names = Vec::new();
    for query in &*queries {
        for curve in &query.plot.curves {
            let labels = if query.plot.series_count == 1 { query.plot.shared_name() } else { curve.name.clone() };
            let legend = fill_legend(&query.name, &curve.labels);
            let in_full = format!("{legend} {labels}").trim().to_owned();
            names.push(match (query.has_legend, queries.len()) {
                (true, _) if !legend.trim().is_empty() => (legend, in_full),
                (_, 1) => (labels, in_full),
                _ => (in_full.clone(), in_full),
            });
        }
    }
    let curves = queries.iter_mut().flat_map(|query| &mut query.plot.curves);
    for (at, (curve, (short, in_full))) in curves.zip(&names).enumerate() {
        let earlier = names[..at].iter().filter(|(_, other)| other == in_full).count();
        curve.name = match (names.iter().filter(|(other, _)| other == short).count(), earlier) {
            (1, _) => short.clone(),
            (_, 0) => in_full.clone(),
            _ => format!("{in_full} ({})", earlier + 1),
        };
    }
}

/// Puts the value of each `{{label}}` in its place, or nothing if the series lacks it.
pub(super) fn fill_legend(mut format: &str, labels: &Labels) -> String {
    let mut filled = String::new();
    while let Some((before, rest)) = format.split_once("{{")
        && let Some((label, after)) = rest.split_once("}}")
    {
        filled.extend([before, labels.get(label.trim()).unwrap_or_default()]);
        format = after;
    }
    filled + format
}

/// From Grafana's id of a unit. One that is not known here is shown as it is written.
fn declared(id: &str) -> Option<Unit> {
    let bytes = |factor| Unit { factor, ..Unit::bytes("Bytes") };
    Some(match id {
        "short" | "none" => return None,
        "bytes" | "decbytes" => bytes(1.0),
        "kbytes" => bytes(KIB),
        "mbytes" => bytes(MIB),
        "gbytes" => bytes(GIB),
        "Bps" | "binBps" => Unit::bytes("Bytes per second"),
        "bps" | "binbps" => Unit::named("Bits per second"),
        "percentunit" => Unit { factor: 100.0, ..Unit::named("Percent") },
        "percent" => Unit::named("Percent"),
        "s" => Unit::named("Seconds"),
        "ms" => Unit::named("Milliseconds"),
        "reqps" => Unit::named("Requests per second"),
        "ops" | "iops" => Unit::named("Operations per second"),
        "pps" => Unit::named("Packets per second"),
        "celsius" => Unit::named("°C"),
        other => Unit::named(other.trim_start_matches("suffix:")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::metrics::evaluation::Evaluation;
    use crate::model::metrics::series::{QueryResult, Series};

    fn names(legends_and_counts: &[(&str, usize)]) -> Vec<String> {
        let query = |&(name, count): &(&str, usize)| {
            let series = (0..count).map(|n| Series::made_up(&[("n", &n.to_string())], &[-(n as f64)]));
            let plot = Plot::of(&QueryResult::Matrix(series.collect()), Evaluation::At(jiff::Timestamp::UNIX_EPOCH));
            QueryPlot { name: name.to_owned(), has_legend: name.len() > 1, query: String::new(), plot }
        };
        let mut queries: Vec<_> = legends_and_counts.iter().map(query).collect();
        share_lines(&mut queries);
        name_lines(&mut queries);
        queries.into_iter().flat_map(|query| query.plot.curves).map(|curve| curve.name).collect()
    }

    #[test]
    fn every_line_has_a_name_of_its_own() {
        assert_eq!(names(&[("Rx {{ n }}{{absent}}", 2), ("Tx", 2)]), ["Rx 0", "Rx 1", "Tx n='0'", "Tx n='1'"]);
        assert_eq!(names(&[("A", 2)]), ["n='0'", "n='1'"]);
        assert_eq!(names(&[("A", 1), ("B", 1)]), ["A n='0'", "B n='0'"]);
        assert_eq!(names(&[("Used", 1), ("Used", 1)]), ["Used n='0'", "Used n='0' (2)"]);
    }

    #[test]
    fn a_large_query_leaves_room_for_the_others() {
        let names = names(&[("{{n}}", 40), ("Limit", 1)]);
        assert_eq!(names, ["0", "1", "2", "3", "4", "5", "6", "7", "8", "Limit"]);
    }
}
