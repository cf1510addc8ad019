//! The days that a search reads.

use std::fmt;

use jiff::ToSpan;
use jiff::civil::Date;
use mcp_common::{Error, Result};

use crate::sources::boe::gazette::Gazette;

const MAX_DAYS: i32 = 31;

/// A run of days, both ends included, on which the API can have a summary.
#[derive(Debug)]
pub(super) struct Period {
    first: Date,
    last: Date,
    /// How this differs from what was asked for.
    pub(super) notes: Vec<String>,
}

impl Period {
    pub(super) fn new(gazette: Gazette, from: Option<Date>, to: Option<Date>, today: Date) -> Result<Self> {
        let mut notes = Vec::new();
        let (mut first, mut last) = match (from, to) {
            (Some(from), Some(to)) => (from, to),
            (Some(from), None) if length(from, today) > MAX_DAYS => {
                notes.push(format!("With no date_to, only {from} was read."));
                (from, from)
            }
            (Some(from), None) => (from, today.max(from)),
            (None, to) => (to.unwrap_or(today), to.unwrap_or(today)),
        };
        let earliest = gazette.first_day();
        let coverage = format!("The {gazette}'s summaries begin on {earliest}");
        if first > last {
            return Err(Error::caller(format!("date_from ({first}) is after date_to ({last}).")));
        }
        if first > today {
            return Err(Error::caller(format!("{first} is in the future: it is {today} in Madrid.")));
        }
        if last < earliest {
            return Err(Error::caller(format!("{coverage}, so {last} cannot be searched.")));
        }
        if last > today {
            notes.push(format!("The days after today ({today} in Madrid) were left out."));
            last = today;
        }
        if first < earliest {
            notes.push(format!("{coverage}; earlier days were not searched."));
            first = earliest;
        }
        if length(first, last) > MAX_DAYS {
            return Err(Error::caller(format!(
                "{first} to {last} is {} days, and one call reads at most {MAX_DAYS}. \
                 Split it, starting with date_from={first} date_to={}.",
                length(first, last),
                first.saturating_add((MAX_DAYS - 1).days()),
            )));
        }
        Ok(Self { first, last, notes })
    }

    pub(super) fn days(&self) -> Vec<Date> {
        self.first.series(1.day()).take_while(|day| *day <= self.last).collect()
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { first, last, .. } = self;
        if first == last { write!(f, "on {first}") } else { write!(f, "from {first} to {last}") }
    }
}

fn length(first: Date, last: Date) -> i32 {
    (last - first).get_days() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn period(gazette: Gazette, from: &str, to: &str) -> Result<Period> {
        Period::new(gazette, from.parse().ok(), to.parse().ok(), jiff::civil::date(2026, 3, 10))
    }

    #[test]
    fn missing_and_impossible_ends_are_filled_in() {
        for (from, to, read, notes) in [
            ("", "", "on 2026-03-10", 0),
            ("", "2020-03-14", "on 2020-03-14", 0),
            ("2026-02-08", "", "from 2026-02-08 to 2026-03-10", 0),
            ("2026-02-07", "", "on 2026-02-07", 1),
            ("2026-03-01", "2026-12-31", "from 2026-03-01 to 2026-03-10", 1),
            ("1960-08-30", "1960-09-02", "from 1960-09-01 to 1960-09-02", 1),
        ] {
            let period = period(Gazette::Boe, from, to).unwrap();
            assert_eq!((period.to_string().as_str(), period.notes.len()), (read, notes));
        }
    }

    #[test]
    fn a_whole_month_fits() {
        assert_eq!(period(Gazette::Boe, "2020-03-01", "2020-03-31").unwrap().days().len(), 31);
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (from, to, cause) in [
            ("2020-03-01", "2020-04-01", "32 days"),
            ("2020-03-02", "2020-03-01", "is after date_to"),
            ("2026-03-11", "", "in the future"),
            ("2008-12-31", "", "begin on 2009-01-02"),
        ] {
            let refusal = period(Gazette::Borme, from, to).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
