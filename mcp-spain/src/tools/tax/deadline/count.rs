//! The counting itself.

use jiff::ToSpan;
use jiff::civil::Date;
use mcp_common::Result;

use super::procedure::{Procedure, Recess};
use crate::model::holidays::{self, Holidays, is_weekend};
use crate::model::places::Region;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Length {
    WorkingDays(u16),
    CalendarDays(u16),
    Months(u16),
}

/// Why a day is not a working day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DayOff {
    Recess(Recess),
    Weekend,
    National,
    Regional(&'static Region),
    Local,
}

/// The days off of a court, or of one person and one office, where a day off at either counts (Ley 39/2015 art. 30.6).
#[derive(Clone, Copy)]
pub(super) struct Workdays<'a> {
    pub(super) procedure: Procedure,
    pub(super) holidays: &'a Holidays,
    pub(super) regions: &'a [&'static Region],
    pub(super) local: &'a [Date],
}

pub(super) struct Count {
    pub(super) first_day: Date,
    /// Days off matter from here on. For calendar days and months, that is only at their end.
    pub(super) first_examined: Date,
    pub(super) last_day: Date,
    pub(super) skipped: Vec<(Date, DayOff)>,
}

/// The end of so many working days in a dismissal case, with national holidays only. Nothing if those are not known.
pub(in crate::tools::tax) fn urgent_labour_deadline(from: Date, days: u16) -> Result<Option<Date>> {
    let holidays = holidays::load()?;
    let workdays = Workdays { procedure: Procedure::UrgentLabour, holidays, regions: &[], local: &[] };
    let last_day = holidays.is_published(from.year()).then(|| workdays.count(from, Length::WorkingDays(days)).last_day);
    Ok(last_day.filter(|day| holidays.is_published(day.year())))
}

impl Workdays<'_> {
    pub(super) fn count(&self, notified_on: Date, length: Length) -> Count {
        let next_day = day_after(notified_on);
        let end = match length {
            Length::WorkingDays(days) => (0..days).fold(notified_on, |day, _| self.working_day_from(day_after(day))),
            Length::CalendarDays(days) => notified_on.saturating_add(i32::from(days).days()),
            // A month that lacks the day of the notification ends on its last (art. 30.4), as jiff has it.
            Length::Months(months) => notified_on.saturating_add(i32::from(months).months()),
        };
        let (first_day, first_examined) = match length {
            Length::WorkingDays(_) => (self.working_day_from(next_day), next_day),
            Length::CalendarDays(_) | Length::Months(_) => (next_day, end),
        };
        let last_day = self.working_day_from(end);
        let examined = first_examined.series(1.day()).take_while(|day| *day < last_day);
        let skipped = examined.filter_map(|day| Some((day, self.day_off(day)?))).collect();
        Count { first_day, first_examined, last_day, skipped }
    }

    /// A court still takes a filing until 15:00 on the working day after the last.
    pub(super) fn day_of_grace(&self, last_day: Date) -> Option<Date> {
        self.procedure.is_in_court().then(|| self.working_day_from(day_after(last_day)))
    }

    fn day_off(&self, date: Date) -> Option<DayOff> {
        if let Some(recess) = self.procedure.recess_on(date) {
            return Some(DayOff::Recess(recess));
        }
        if is_weekend(date) {
            return Some(DayOff::Weekend);
        }
        if self.holidays.is_national(date) {
            return Some(DayOff::National);
        }
        let region = self.regions.iter().find(|region| self.holidays.is_regional(date, region.code));
        region.map(|region| DayOff::Regional(region)).or_else(|| self.local.contains(&date).then_some(DayOff::Local))
    }

    fn working_day_from(&self, date: Date) -> Date {
        date.series(1.day()).find(|day| self.day_off(*day).is_none()).unwrap_or(date)
    }
}

fn day_after(date: Date) -> Date {
    date.saturating_add(1.day())
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn count(notified_on: Date, length: Length, places: &[&str]) -> Count {
        let regions: Vec<_> = places.iter().map(|place| Region::parse(place).unwrap()).collect();
        Workdays {
            procedure: Procedure::Administrative,
            holidays: holidays::load().unwrap(),
            regions: &regions,
            local: &[],
        }
        .count(notified_on, length)
    }

    #[test]
    fn a_holiday_in_either_region_is_skipped() {
        let last_day = |places| count(date(2026, 12, 3), Length::WorkingDays(10), places).last_day;
        assert_eq!(last_day(&["Valencia"]), date(2026, 12, 18));
        assert_eq!(last_day(&["Valencia", "Madrid"]), date(2026, 12, 21));
    }

    #[test]
    fn the_regions_own_choices_for_2027_are_followed() {
        for (place, notified_on, last_day) in [
            ("Madrid", date(2027, 4, 30), date(2027, 5, 3)),
            ("Madrid", date(2027, 8, 13), date(2027, 8, 17)),
            ("Valencia", date(2027, 6, 23), date(2027, 6, 24)),
            ("Bilbao", date(2027, 3, 18), date(2027, 3, 19)),
            ("Bilbao", date(2027, 10, 6), date(2027, 10, 8)),
            ("Galicia", date(2027, 3, 18), date(2027, 3, 22)),
            ("Extremadura", date(2027, 10, 8), date(2027, 10, 13)),
        ] {
            assert_eq!(count(notified_on, Length::WorkingDays(1), &[place]).last_day, last_day, "{place}");
        }
    }

    #[test]
    fn months_run_from_date_to_date() {
        for (notified_on, months, last_day) in [
            (date(2026, 9, 15), 1, date(2026, 10, 15)),
            (date(2024, 1, 31), 1, date(2024, 2, 29)),
            (date(2025, 1, 31), 2, date(2025, 3, 31)),
            (date(2026, 6, 30), 1, date(2026, 7, 30)),
            (date(2026, 1, 31), 1, date(2026, 3, 2)),
        ] {
            assert_eq!(count(notified_on, Length::Months(months), &[]).last_day, last_day, "{notified_on}");
        }
    }

    #[test]
    fn calendar_days_skip_only_at_their_end() {
        let count = count(date(2026, 12, 5), Length::CalendarDays(20), &[]);
        assert_eq!((count.first_day, count.last_day), (date(2026, 12, 6), date(2026, 12, 28)));
        assert_eq!(count.skipped.len(), 3);
        assert_eq!(count.skipped[0], (date(2026, 12, 25), DayOff::National));
    }
}
