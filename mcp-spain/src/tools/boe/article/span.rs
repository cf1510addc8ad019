//! The day, month or year that is asked about, and the wordings that a place had in it.

use std::fmt::{self, Display};

use jiff::ToSpan;
use jiff::civil::Date;
use mcp_common::Result;

use super::cautions::cautions;
use super::force::Force;
use super::load::Source;
use crate::model::norm::Place;
use crate::model::periods::{Period, parse_span, read_period};

/// Two days that read the same are taken to have nothing else between them only if they are this near.
const LONGEST_UNSEEN_DAYS: i32 = 31;

#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: Date,
    /// No later than today, for a period that is still running.
    pub last: Date,
    /// None for a single day.
    pub period: Option<Period>,
}

/// Some days on which a place read the same, and had the same force.
pub(super) struct Stretch<'a> {
    pub source: &'a Source,
    pub first: Date,
    pub last: Date,
    pub standing: Standing,
}

#[derive(Clone, PartialEq)]
pub(super) struct Standing {
    pub in_force: Option<bool>,
    pub act: String,
    worded_from: Date,
}

impl Span {
    pub(super) fn parse(text: Option<&str>, today: Date) -> Result<Self> {
        let Some(text) = text else { return Ok(Self { first: today, last: today, period: None }) };
        let (first, last) = parse_span("date", text, today)?;
        Ok(Self { first, last: if first <= today { last.min(today) } else { last }, period: read_period(text) })
    }

    /// In order of time. `sources` is one law, or a law and the one that replaced it.
    pub(super) fn stretches<'a>(self, sources: &'a [Source], place: &Place, today: Date) -> Result<Vec<Stretch<'a>>> {
        let mut stretches = Vec::new();
        for (at, source) in sources.iter().enumerate() {
            let start_of = |source: &Source| source.norm.metadata.in_force_from;
            let first = start_of(source).filter(|_| at > 0).map_or(self.first, |start| start.max(self.first));
            let replaced = sources.get(at + 1).and_then(start_of).and_then(|start| start.yesterday().ok());
            let last = replaced.map_or(self.last, |day| day.min(self.last));
            let on = |date: Date| -> Result<Stretch<'a>> {
                let reading = source.read(place, date, today)?;
                let (origin, in_force) = (reading.origin(), Force::of(&reading, &cautions(&reading)).applies);
                let standing = Standing { in_force, act: origin.version.act.clone(), worded_from: origin.from };
                Ok(Stretch { source, first: date, last: date, standing })
            };
            match on(first) {
                Ok(opening) if first <= last => stretches.extend(up_to(opening, on(last)?, &on)?),
                // The law before may have no such place.
                Err(error) if replaced.is_none() => return Err(error),
                _ => {}
            }
        }
        Ok(stretches)
    }
}

/// Halves the days between two readings until each change is found. Dates alone would miss a repeal or a delay in a note.
fn up_to<'a>(
    start: Stretch<'a>,
    end: Stretch<'a>,
    on: &impl Fn(Date) -> Result<Stretch<'a>>,
) -> Result<Vec<Stretch<'a>>> {
    let (mut found, mut ahead) = (vec![start], vec![end]);
    while let (Some(current), Some(next)) = (found.last_mut(), ahead.pop()) {
        let days = (next.first - current.last).get_days();
        if next.standing == current.standing && days <= LONGEST_UNSEEN_DAYS {
            current.last = next.last;
        } else if days <= 1 {
            found.push(next);
        } else {
            ahead.extend([next, on(current.last.saturating_add((days / 2).days()))?]);
        }
    }
    Ok(found)
}

impl Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.period {
            Some(period) if self.last < period.end() => write!(f, "{period} so far"),
            Some(period) => period.fmt(f),
            None => self.last.fmt(f),
        }
    }
}
