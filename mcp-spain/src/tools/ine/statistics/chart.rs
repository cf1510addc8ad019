//! Series as lines over time, with a panel for each unit.

use jiff::civil::{Date, date};
use mcp_common::chart::{Across, Chart, Line, Panel, Stroke};

use crate::model::periods::{Length, Month, Period, Range};
use crate::sources::ine::{Catalogue, Point, Series};

/// There are no more colours.
const MOST_LINES: usize = 10;
const EPOCH: Date = date(1970, 1, 1);

/// The stretch that leads up to the last values, if no start was asked for or the range holds a single period.
pub(super) fn history_wanted(series: &[Series], range: Range) -> Option<Range> {
    let is_open = range.from.is_none() || series.iter().all(|one| one.points.len() == 1);
    let last = dated(series).map(|(period, _)| period).max_by_key(|period| period.start)?;
    let years = match last.length {
        Length::Month => 5,
        Length::Quarter | Length::Half | Length::Day => 10,
        Length::Year => 25,
    };
    let from = Month::of(last.start).plus(-12 * years).first_day();
    (is_open && series.len() <= MOST_LINES).then_some(Range { from: Some(from), to: range.to })
}

/// An error says why there is no chart.
pub(super) fn over_time(series: &[Series], publisher: &str, catalogue: &Catalogue) -> Result<Chart, String> {
    if series.len() > MOST_LINES {
        return Err(format!("{} series are too many to draw. Narrow to {MOST_LINES} with `filters`.", series.len()));
    }
    let start = |(period, _): &(Period, &Point)| period.start;
    let known = || dated(series).filter(|(_, point)| point.value.is_some());
    let Some(((first, _), (last, _))) = known().min_by_key(start).zip(known().max_by_key(start)) else {
        return Err("there are no dated values to draw.".to_owned());
    };
    if first.start == last.start {
        return Err(format!("the only values are those of {last}."));
    }

    let is_yearly = known().all(|(period, _)| period.length == Length::Year);
    let (title, names) = names(series, catalogue);
    let mut panels: Vec<(&str, Vec<Line>)> = Vec::new();
    for (one, name) in series.iter().zip(names) {
        let (unit, lines) = (axis_label(one, catalogue), lines(one, &with_last_value(name, one, catalogue), is_yearly));
        match panels.iter_mut().find(|(other, _)| *other == unit) {
            Some((_, others)) => others.extend(lines),
            None => panels.push((unit, lines.into())),
        }
    }

    let mut subtitle = vec![format!("{first} to {last}")];
    if known().any(|(period, _)| matches!(period.length, Length::Quarter | Length::Half)) {
        subtitle.push("each period is drawn at its first month".to_owned());
    }
    if known().any(|(_, point)| point.caveat().is_some()) {
        subtitle.push("dashed: not final".to_owned());
    }
    subtitle.push(format!("Source: {publisher}"));
    let across = if is_yearly { Across::Count("Year".to_owned()) } else { Across::Dates };
    let panels = panels.into_iter().map(|(unit, lines)| Panel::new(unit, lines)).collect();
    Ok(Chart::lines(title, across, panels).subtitle(subtitle.join(" · ")))
}

fn dated(series: &[Series]) -> impl Iterator<Item = (Period, &Point)> {
    series.iter().flat_map(|one| &one.points).filter_map(|point| Some((point.period?, point)))
}

fn axis_label<'a>(series: &'a Series, catalogue: &Catalogue) -> &'a str {
    match series.unit.as_deref() {
        _ if series.is_percent(catalogue) => "Per cent",
        // INE files some rates of change under the unit of their index.
        None | Some("Índice") if series.name.contains("Variación") => "Change",
        None => "Value (INE gives no unit)",
        Some("Índice") => "Index",
        Some("Tasas") => "Rate",
        Some("Personas") => "People",
        Some(unit) => unit,
    }
}

/// A title from what the series' names share, and for each series what tells it apart.
fn names(series: &[Series], catalogue: &Catalogue) -> (String, Vec<String>) {
    let english = series.iter().map(|one| one.english_name(catalogue).map(str::to_owned));
    if let Some(names) = english.collect::<Option<Vec<_>>>() {
        return (names.join("; "), names);
    }
    let parts: Vec<Vec<&str>> = series.iter().map(|one| one.name.split(". ").collect()).collect();
    let mut shared = parts.first().cloned().unwrap_or_default();
    shared.retain(|part| parts.iter().all(|name| name.contains(part)));
    let own =
        |name: &Vec<&str>| name.iter().copied().filter(|part| !shared.contains(part)).collect::<Vec<_>>().join(". ");
    let own: Vec<String> = parts.iter().map(own).collect();
    // Lines of one name would share a colour.
    let distinct = series.iter().zip(&own).zip(1..).map(|((one, name), place)| {
        if !name.is_empty() && own.iter().filter(|other| *other == name).count() == 1 {
            return name.clone();
        }
        let code = one.code.clone().unwrap_or_else(|| format!("Series {place}"));
        format!("{code} {name}").trim_end().to_owned()
    });
    let title = if shared.is_empty() { "INE series".to_owned() } else { shared.join(". ") };
    (title, distinct.collect())
}

fn with_last_value(name: String, series: &Series, catalogue: &Catalogue) -> String {
    let sign = if series.is_percent(catalogue) { " %" } else { "" };
    match series.latest() {
        Some(Point { value: Some(value), label, .. }) => format!("{name}: {value}{sign} for {label}"),
        _ => name,
    }
}

/// The final values as a solid line, and the others as a dashed one that joins it.
fn lines(series: &Series, name: &str, is_yearly: bool) -> [Line; 2] {
    let (solid, dashed) = split_by_status(series, is_yearly);
    [Line::new(name, solid), Line::new(name, dashed).stroke(Stroke::Dashed)]
}

type Points = Vec<(f64, f64)>;

fn split_by_status(series: &Series, is_yearly: bool) -> (Points, Points) {
    let points: Vec<_> = dated(std::slice::from_ref(series)).collect();
    let (mut solid, mut dashed) = (Vec::new(), Vec::new());
    for (at, (period, point)) in points.iter().enumerate() {
        let place =
            if is_yearly { period.start.year().into() } else { period.start.duration_since(EPOCH).as_secs_f64() };
        let value = |is_drawn: bool| point.value.filter(|_| is_drawn).unwrap_or(f64::NAN);
        let mut around = points.iter().take(at + 2).skip(at.saturating_sub(1));
        solid.push((place, value(point.caveat().is_none())));
        dashed.push((place, value(around.any(|(_, near)| near.caveat().is_some()))));
        // A period that INE left out is a gap, like one with no value. Counts on a day have no fixed rhythm.
        let skips = |(next, _): &(Period, _)| Month::of(next.start) > Month::of(period.end()).plus(1);
        if period.length != Length::Day && points.get(at + 1).is_some_and(skips) {
            solid.push((place, f64::NAN));
            dashed.push((place, f64::NAN));
        }
    }
    (solid, dashed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::periods::read_period;
    use crate::sources::ine::{CATALOGUE, Status};

    fn series(name: &str, values: &[(&str, Option<f64>, Status)]) -> Series {
        let point = |(label, value, status): &(&str, Option<f64>, Status)| Point {
            period: read_period(label),
            label: (*label).to_owned(),
            value: *value,
            status: Some(status.clone()),
        };
        let points = values.iter().map(point).collect();
        Series { code: None, name: name.to_owned(), unit: None, facets: Vec::new(), points }
    }

    #[test]
    fn missing_periods_are_gaps_and_what_is_not_final_is_dashed() {
        let values = [
            ("2019", Some(1.0), Status::Final),
            ("2021", Some(2.0), Status::Final),
            ("2022", None, Status::Final),
            ("2023", Some(3.0), Status::Final),
            ("2024", Some(4.0), Status::Provisional),
        ];
        let (solid, dashed) = split_by_status(&series("A", &values), true);
        let written = |points: Points| points.iter().map(|(x, y)| format!("{x}={y}")).collect::<Vec<_>>().join(" ");
        assert_eq!(written(solid), "2019=1 2019=NaN 2021=2 2022=NaN 2023=3 2024=NaN");
        assert_eq!(written(dashed), "2019=NaN 2019=NaN 2021=NaN 2022=NaN 2023=3 2024=4");
    }

    #[test]
    fn the_title_has_what_names_share_and_no_two_lines_have_one_name() {
        let all =
            ["Ávila. Hombres. Total", "Ávila. Mujeres. Total", "Ávila. Mujeres. Total"].map(|name| series(name, &[]));
        let (title, names) = names(&all, CATALOGUE.load().unwrap());
        assert_eq!(title, "Ávila. Total");
        assert_eq!(names, ["Hombres", "Series 2 Mujeres", "Series 3 Mujeres"]);
    }
}
