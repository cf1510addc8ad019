//! National and regional holidays: listed for the years that are published, computed for the others.
//!
//! A region is its ISO 3166-2 letters, such as "MD". Local holidays are not known.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};
use mcp_common::Result;
use serde::Deserialize;

use super::data_file::{DataFile, Rules};

static FILE: DataFile<Holidays> = DataFile::new("holidays.toml", include_str!("../../data/holidays.toml"));

pub(crate) fn load() -> Result<&'static Rules<Holidays>> {
    FILE.load()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Holidays {
    usual: Calendar,
    years: BTreeMap<String, Calendar>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Calendar {
    basis: String,
    national: Vec<Day>,
    regions: BTreeMap<String, Vec<Day>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
enum Day {
    Fixed { month: i8, day: i8 },
    FromEaster(i8),
}

impl Holidays {
    /// Whether the year's holidays come from its published list. If not, they are the usual ones.
    pub(crate) fn is_published(&self, year: i16) -> bool {
        self.years.contains_key(&year.to_string())
    }

    /// The first year whose holidays are listed.
    pub(crate) fn first_year(&self) -> Option<i16> {
        self.years.keys().next()?.parse().ok()
    }

    /// The resolution that lists the year's holidays, or the rule they are computed by.
    pub(crate) fn basis(&self, year: i16) -> &str {
        &self.calendar(year).basis
    }

    /// Whether it is a holiday in all of Spain.
    pub(crate) fn is_national(&self, date: Date) -> bool {
        self.calendar(date.year()).national.iter().any(|day| day.falls_on(date))
    }

    /// Whether it is one of that region's own holidays.
    pub(crate) fn is_regional(&self, date: Date, region: &str) -> bool {
        self.calendar(date.year()).regions.get(region).is_some_and(|days| days.iter().any(|day| day.falls_on(date)))
    }

    /// Whether it is neither a Saturday, a Sunday nor a national holiday.
    pub(crate) fn is_working_day(&self, date: Date) -> bool {
        !is_weekend(date) && !self.is_national(date)
    }

    /// That day, or the first one after it that is a working day nationwide.
    pub(crate) fn working_day_from(&self, date: Date) -> Date {
        date.series(1.day()).find(|day| self.is_working_day(*day)).unwrap_or(date)
    }

    fn calendar(&self, year: i16) -> &Calendar {
        self.years.get(&year.to_string()).unwrap_or(&self.usual)
    }
}

pub(crate) fn is_weekend(date: Date) -> bool {
    matches!(date.weekday(), Weekday::Saturday | Weekday::Sunday)
}

impl Day {
    fn falls_on(self, date: Date) -> bool {
        match self {
            Self::Fixed { month, day } => (date.month(), date.day()) == (month, day),
            Self::FromEaster(days) => easter(date.year()).saturating_add(days.days()) == date,
        }
    }
}

impl TryFrom<String> for Day {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let day = match text.strip_prefix("easter") {
            Some(offset) => offset.parse().ok().map(Self::FromEaster),
            None => format!("2000-{text}").parse().ok().map(|d: Date| Self::Fixed { month: d.month(), day: d.day() }),
        };
        day.ok_or_else(|| format!("\"{text}\" is neither like \"12-25\" nor like \"easter-2\""))
    }
}

/// Easter Sunday, by the anonymous Gregorian computus.
fn easter(year: i16) -> Date {
    let (golden, century, in_century) = (year % 19, year / 100, year % 100);
    let lunar_shift = (century - (century + 8) / 25 + 1) / 3;
    let to_full_moon = (19 * golden + century - century / 4 - lunar_shift + 15) % 30;
    let to_sunday = (32 + 2 * (century % 4) + 2 * (in_century / 4) - to_full_moon - in_century % 4) % 7;
    let weeks_back = (golden + 11 * to_full_moon + 22 * to_sunday) / 451;
    jiff::civil::date(year, 3, 22).saturating_add((to_full_moon + to_sunday - 7 * weeks_back).days())
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn the_usual_days_are_in_every_published_year_unless_on_a_sunday() {
        let holidays = load().unwrap();
        let usual = &holidays.usual;
        for (year, calendar) in &holidays.years {
            assert!(calendar.regions.keys().eq(usual.regions.keys()), "{year} lacks a region");
            let year = year.parse().unwrap();
            for date in date(year, 1, 1).series(1.day()).take(365).filter(|date| date.weekday() != Weekday::Sunday) {
                let is_among = |days: &[Day]| days.iter().any(|day| day.falls_on(date));
                assert_eq!(is_among(&usual.national), holidays.is_national(date), "{date}");
                for (region, days) in &usual.regions {
                    assert!(!is_among(days) || holidays.is_regional(date, region), "{date} in {region}");
                }
            }
        }
    }

    #[test]
    fn an_unpublished_year_has_the_usual_days() {
        let holidays = load().unwrap();
        assert!(holidays.is_published(2027) && !holidays.is_published(2038));
        assert_eq!(holidays.working_day_from(date(2038, 4, 23)), date(2038, 4, 26));
        assert!(holidays.is_regional(date(2038, 4, 22), "MD") && !holidays.is_regional(date(2038, 4, 22), "CT"));
    }

    #[test]
    fn a_monday_in_place_of_a_sunday_is_only_regional() {
        let holidays = load().unwrap();
        assert!(holidays.is_working_day(date(2026, 12, 7)));
        assert!(holidays.is_regional(date(2026, 12, 7), "MD") && !holidays.is_regional(date(2026, 12, 7), "VC"));
    }
}
