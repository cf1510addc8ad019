//! A mortgage rate of the Banco de España, as a series like INE's.

use mcp_common::Result;

use super::answer::Found;
use crate::model::periods::{Length, Month, Period, Range};
use crate::sources::bde::{self, Bde, Depth, History, Rate};
use crate::sources::ine::{Point, Series};

/// With no start asked for: back to the same month of the year before, which a yearly review compares with.
const USUAL_MONTHS: usize = 13;

pub(super) async fn fetch(bde: &Bde, rate: &Rate, range: Range) -> Result<Found> {
    let (history, gap) = history(bde, rate, range).await?;
    let mut points: Vec<Point> =
        history.into_iter().filter(|(month, _)| range.touches(period(*month))).map(point).collect();
    if range.from.is_none() {
        points.drain(..points.len().saturating_sub(USUAL_MONTHS));
    }
    let (code, name, unit) = (Some(rate.code.clone()), rate.title.clone(), Some("%".to_owned()));
    let mut found = Found::new(vec![Series { code, name, unit, facets: Vec::new(), points }], None);
    found.publisher = bde::NAME;
    found.notes.extend(gap);
    found.notes.push(
        "Each value is a month's average. A mortgage usually takes the last one published in the BOE before its \
         review, which may be that of two months earlier: see the contract."
            .to_owned(),
    );
    Ok(found)
}

/// If only part of it can be read, and that part is in `range`, it comes with a note.
async fn history(bde: &Bde, rate: &Rate, range: Range) -> Result<(History, Option<String>)> {
    let (part, error) = match bde.history(rate, Depth::Recent).await {
        Ok(recent) if reaches_back(&recent, range) => return Ok((History::clone(&recent), None)),
        Ok(recent) => match bde.history(rate, Depth::Whole).await {
            Ok(whole) => return Ok((History::clone(&whole), None)),
            Err(error) => (History::clone(&recent), error),
        },
        // A service that gave no reply would only be waited for twice.
        Err(error) if error.status().is_none() => return Err(error),
        Err(error) => (bde.last_value(rate).await.ok().flatten().into_iter().collect(), error),
    };
    match part.keys().find(|month| range.touches(period(**month))) {
        Some(first) => {
            let note = format!("Missing: the values before {first}. {error}");
            Ok((part, Some(note)))
        }
        None => Err(error),
    }
}

fn reaches_back(history: &History, range: Range) -> bool {
    range.from.or(range.to).is_none_or(|day| history.keys().next().is_some_and(|first| first.first_day() <= day))
}

fn period(month: Month) -> Period {
    Period { start: month.first_day(), length: Length::Month }
}

fn point((month, value): (Month, f64)) -> Point {
    Point { period: Some(period(month)), label: month.to_string(), value: Some(value), status: None }
}
