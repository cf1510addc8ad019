//! Series as an answer.

use std::cmp::Reverse;

use jiff::civil::Date;
use mcp_common::{Answer, Source, Table};
use schemars::JsonSchema;
use serde::Serialize;

use super::filters::describe;
use crate::model::periods::Range;
use crate::sources::ine::{Catalogue, NAME, Point, Series};

/// With more series than this, each gets only its latest value.
const MOST_WITH_HISTORY: usize = 4;
const INE: &str = "INE";

pub(super) struct Found {
    pub(super) series: Vec<Series>,
    /// As a sentence names it.
    pub(super) publisher: &'static str,
    table: Option<u32>,
    pub(super) notes: Vec<String>,
}

impl Found {
    pub(super) fn new(series: Vec<Series>, table: Option<u32>) -> Self {
        Self { series, publisher: INE, table, notes: Vec::new() }
    }

    pub(super) fn is_long_list(&self) -> bool {
        self.series.len() > MOST_WITH_HISTORY
    }

    /// Drops the periods outside `range`, and the series that are left with none.
    pub(super) fn within(mut self, range: Range) -> Self {
        for series in &mut self.series {
            series.points.retain(|point| point.period.map_or(range.is_latest(), |period| range.touches(period)));
        }
        self.series.retain(|series| !series.points.is_empty());
        self
    }

    /// Gives each series the values that `longer` has from before its own, and says whether there were any.
    pub(super) fn extend_back(&mut self, longer: Self) -> bool {
        let start = |point: &Point| point.period.map(|period| period.start);
        let mut has_grown = false;
        for series in &mut self.series {
            let first = series.points.first().and_then(start);
            let same = longer.series.iter().find(|other| other.code == series.code && other.name == series.name);
            let earlier: Vec<_> =
                same.iter().flat_map(|other| &other.points).filter(|point| start(point) < first).cloned().collect();
            has_grown |= !earlier.is_empty();
            series.points.splice(..0, earlier);
        }
        self.notes.extend(longer.notes);
        has_grown
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Statistic {
    /// Each series with its last value in the range.
    pub(super) series: Table<SeriesRow>,
    /// Newest first.
    pub(super) values: Table<ValueRow>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SeriesRow {
    code: Option<String>,
    name: String,
    unit: Option<String>,
    period: String,
    value: Option<f64>,
    status: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ValueRow {
    series: String,
    period: String,
    value: Option<f64>,
    status: Option<String>,
}

/// `opening` starts the summary. Every series of `found` has a point.
pub(super) fn answer(
    found: Found,
    range: Range,
    opening: &str,
    catalogue: &Catalogue,
    today: Date,
) -> Answer<Statistic> {
    let Found { series, publisher, table, mut notes } = found;
    let latest: Vec<(&Series, &Point)> = series.iter().filter_map(|one| Some((one, one.latest()?))).collect();
    let mut sentences = Vec::from_iter((!opening.is_empty()).then(|| opening.trim().to_owned()));
    sentences.extend(discontinued_note(&latest, publisher, range, catalogue, today));

    let mut values = Table::default();
    if series.len() <= MOST_WITH_HISTORY {
        let mut each = latest.iter().map(|(one, point)| sentence(one, point, range, catalogue));
        sentences.extend(each.next().into_iter().chain(late_start(&series, publisher, range)).chain(each));
        values = history(&series);
    } else {
        sentences.push(format!("{} series match, each given with its last value {range}.", series.len()));
        let choices = describe(series.iter().flat_map(|one| &one.facets), 2);
        notes.push(format!("For earlier values, narrow to {MOST_WITH_HISTORY} series with `filters`: {choices}."));
    }
    let points = || series.iter().flat_map(|one| &one.points);
    if points().any(|point| point.caveat().is_some()) {
        notes.push("INE may still revise a value whose status is not final.".to_owned());
    }
    if points().any(|point| point.value.is_none()) {
        notes.push("A null value is one that INE keeps secret or has not published. It is not zero.".to_owned());
    }

    let rows = latest.iter().map(|(one, point)| SeriesRow {
        code: one.code.clone(),
        name: one.name.clone(),
        unit: one.unit.clone(),
        period: point.label.clone(),
        value: point.value,
        status: point.status.as_ref().map(ToString::to_string),
    });
    let answer = Answer::told(sentences, Statistic { series: rows.collect(), values }).notes(notes);
    match table {
        Some(id) => answer.source(Source::new(NAME).link(format!("https://www.ine.es/jaxiT3/Tabla.htm?t={id}"))),
        None => answer,
    }
}

fn history(series: &[Series]) -> Table<ValueRow> {
    let mut points: Vec<(&Series, &Point)> =
        series.iter().flat_map(|one| one.points.iter().map(move |point| (one, point))).collect();
    if points.len() == series.len() {
        return Table::default();
    }
    points.sort_by_key(|(_, point)| Reverse(point.period.map(|period| period.start)));
    let row = |(one, point): (&Series, &Point)| ValueRow {
        series: one.code.clone().unwrap_or_else(|| one.name.clone()),
        period: point.label.clone(),
        value: point.value,
        status: point.status.as_ref().map(ToString::to_string),
    };
    points.into_iter().map(row).collect()
}

fn sentence(series: &Series, last: &Point, range: Range, catalogue: &Catalogue) -> String {
    let english = series.english_name(catalogue);
    let unit = match series.unit.as_deref() {
        _ if series.is_percent(catalogue) => " %".to_owned(),
        None | Some("Índice" | "Tasas") => String::new(),
        Some("Personas") => " people".to_owned(),
        Some(unit) => format!(" {unit}"),
    };
    let said = |point: &Point| {
        let value = point.value.map_or_else(|| "no published value".to_owned(), |value| format!("{value}{unit}"));
        let caveat = point.caveat().map(|caveat| format!(" ({caveat})")).unwrap_or_default();
        format!("{value} for {}{caveat}", point.label)
    };
    let mut known = series.points.iter().filter(|point| point.value.is_some() && point.label != last.label);
    let compared = match range.from {
        Some(_) => known.next().map(|first| format!(", from {}", said(first))),
        None => known.next_back().map(|previous| format!(", after {}", said(previous))),
    };
    let change = range.from.and_then(|_| index_change(series, last)).unwrap_or_default();
    // INE joins the parts of a name with full stops, which would read as sentences.
    let name = english.map_or_else(|| series.name.replace(". ", ", "), str::to_owned);
    format!("{name}: {}{}{change}.", said(last), compared.unwrap_or_default())
}

/// An index means little until two of its values are divided.
fn index_change(series: &Series, last: &Point) -> Option<String> {
    let first = series.points.iter().find(|point| point.value.is_some() && point.label != last.label)?;
    let (from, to) = (first.value.filter(|value| *value > 0.0)?, last.value?);
    // INE also files some rates of change under this unit.
    let is_index = series.unit.as_deref() == Some("Índice") && !series.name.contains("Variación");
    is_index.then(|| format!(", a change of {:+.1} %", (to / from - 1.0) * 100.0))
}

/// Otherwise the first value would pass for that of `date_from`.
fn late_start(series: &[Series], publisher: &str, range: Range) -> Option<String> {
    let dated = series.iter().flat_map(|one| &one.points).filter_map(|point| Some((point.period?, &point.label)));
    let (first, label) = dated.min_by_key(|(period, _)| period.start)?;
    let gap = first.start.duration_since(range.from?);
    (gap > first.end().duration_since(first.start)).then(|| format!("{publisher} sent no value from before {label}."))
}

/// Retired codes keep answering, so the only sign is that the values stop long before the end of the range.
fn discontinued_note(
    latest: &[(&Series, &Point)],
    publisher: &str,
    range: Range,
    catalogue: &Catalogue,
    today: Date,
) -> Option<String> {
    let until = range.to.map_or(today, |to| to.min(today));
    let successor = |series: &Series| series.code.as_ref().and_then(|code| catalogue.replaced.get(code));
    let has_stopped = |point: &Point| point.period.is_some_and(|period| period.is_long_past(until));
    let stopped: Vec<_> = latest.iter().filter(|(_, point)| has_stopped(point)).collect();
    let advice = match latest.iter().find_map(|(series, _)| successor(series)) {
        Some(code) => format!("INE replaced it with series {code}."),
        None if stopped.is_empty() => return None,
        None if publisher == INE => "INE may have replaced it: look with search_statistics.".to_owned(),
        None => format!("{publisher} may have replaced it."),
    };
    let Some((_, last)) = stopped.iter().max_by_key(|(_, point)| point.period.map(|period| period.start)) else {
        return Some(format!("This series is frozen. {advice}"));
    };
    Some(if stopped.len() == latest.len() {
        format!("Frozen: the data stops at {}, so it is not current. {advice}", last.label)
    } else {
        format!("Frozen: {} of these series stop at {} or before.", stopped.len(), last.label)
    })
}
