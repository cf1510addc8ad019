use std::time::Duration;

use serde_json::{Value, json};

use super::*;
use crate::model::metrics::evaluation::Range;
use crate::model::time::Window;

fn numbered(values: &[&[f64]]) -> Vec<Series> {
    let one = |(index, values): (usize, &&[f64])| Series::made_up(&[("job", "api"), ("n", &index.to_string())], values);
    values.iter().enumerate().map(one).collect()
}

fn instant(values: &[f64], style: Style) -> Summary {
    let series = numbered(&values.chunks(1).collect::<Vec<_>>());
    summarise(&QueryResult::Vector(series), Evaluation::At(Timestamp::UNIX_EPOCH), style).unwrap()
}

fn over_minutes(minutes: i64, values: &[&[f64]], style: Style) -> Summary {
    let window = Window { start: Timestamp::UNIX_EPOCH, end: Timestamp::from_second(minutes * 60).unwrap() };
    let when = Evaluation::Over(Range { window, step: Duration::from_mins(1) });
    summarise(&QueryResult::Matrix(numbered(values)), when, style).unwrap()
}

fn rows(summary: &Summary, table: &str) -> Value {
    serde_json::to_value(&summary.figures).unwrap()[table]["rows"].take()
}

#[test]
fn values_come_largest_first_with_nan_last() {
    let summary = instant(&[2.0, f64::NAN, f64::INFINITY, -1.0, 7.0], Style::default());
    assert_eq!(
        summary.text,
        "5 series at 1970-01-01T00:00:00Z. The largest is +Inf for {n='2'}, the smallest -1 for {n='3'}, and the median 4.5. 1 is NaN."
    );
    assert_eq!(
        rows(&summary, "values"),
        json!([["{n='2'}", "+Inf"], ["{n='4'}", 7.0], ["{n='0'}", 2.0], ["{n='3'}", -1.0], ["{n='1'}", "NaN"]])
    );
}

#[test]
fn the_odd_one_out_is_named() {
    let said = |values: &[f64]| instant(values, Style::default()).text;
    assert!(said(&[1.0, 1.0, 0.0, 1.0, 1.0]).ends_with("4 are 1 and 1 is 0 ({n='2'})."));
    assert!(said(&[1.0, 1.0]).ends_with("All are 1."));
    assert!(said(&[f64::NAN, f64::NAN]).ends_with("All are NaN."));
}

#[test]
fn a_requested_order_is_kept() {
    let summary = instant(&[1.0, 2.0], Style { keep_order: true, ..Style::default() });
    assert_eq!(rows(&summary, "values")[0][0], "{n='0'}");
}

#[test]
fn one_series_is_told_in_full() {
    let summary = over_minutes(3, &[&[1.0, 9.0, f64::NAN, 2.0]], Style::default());
    assert_eq!(
        summary.text,
        "{job='api',n='0'} over the 3m to 1970-01-01T00:03:00Z: min 1, mean 4, max 9 at 1970-01-01T00:01:00Z, last 2."
    );
    assert_eq!(rows(&summary, "series"), json!([["{}", 2.0, 1.0, 4.0, 9.0, "1970-01-01T00:01:00Z", "1 9 _ 2"]]));
}

#[test]
fn a_series_that_stopped_does_not_pass_for_current() {
    let summary = over_minutes(3, &[&[1.0; 4], &[1.0; 2]], Style::default());
    assert!(summary.notes[1].starts_with("1 series stopped before the end, with no data after 1970-01-01T00:01:00Z"));
    assert_eq!(
        rows(&summary, "series"),
        json!([["{n='0'}", 1.0, 1.0, 1.0, 1.0, null, null], ["{n='1'}", 1.0, 1.0, 1.0, 1.0, null, "1 1 _ _"]])
    );
}

#[test]
fn a_series_with_gaps_does_not_speak_for_the_whole_period() {
    let summary = over_minutes(59, &[&[1.0; 5]], Style::default());
    assert!(summary.text.ends_with("It has data at only 5 of 60 steps."), "{}", summary.text);
}

#[test]
fn rounding_noise_is_neither_a_peak_nor_a_trace() {
    let summary = over_minutes(1, &[&[0.929_999_999_999_612, 0.930_000_000_000_388]], Style::default());
    assert_eq!(rows(&summary, "series"), json!([["{}", 0.93, 0.93, 0.93, 0.93, null, null]]));
}

#[test]
fn a_mean_stays_between_min_and_max() {
    let summary = over_minutes(1, &[&[0.999_97, 0.999_99]], Style::default());
    assert_eq!(rows(&summary, "series")[0][3], 0.999_98);
}

#[test]
fn raw_gives_every_point_exactly() {
    let summary = over_minutes(149, &[&[1.0 / 3.0; 150]], Style { raw: true, ..Style::default() });
    let rows = rows(&summary, "points");
    assert_eq!(rows[1][1][49], json!([149.0 * 60.0, 1.0 / 3.0]));
    assert_eq!([&rows[0][1], &rows[1][1]].map(|points| points.as_array().unwrap().len()), [100, 50]);
}
