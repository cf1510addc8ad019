//! The dates of one return: computed from its window, and replaced by published ones where those are known.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use mcp_common::Result;

use super::forms::{self, Catalogue, Filing, Form, MonthDay, Window};
use super::period::Period;
use super::published::{self, Published};
use crate::model::data_file::Rules;
use crate::model::holidays::{self, Holidays};

#[derive(Clone, Copy)]
pub(super) struct Engine {
    pub(super) catalogue: &'static Rules<Catalogue>,
    pub(super) holidays: &'static Holidays,
    published: &'static Rules<Published>,
}

/// One return, and when it is due.
#[derive(Clone, Copy)]
pub(super) struct Due {
    pub(super) form: &'static Form,
    pub(super) filing: &'static Filing,
    pub(super) window: &'static Window,
    pub(super) year: i16,
    pub(super) period: Period,
    pub(super) opens: Option<Date>,
    /// The last day before weekends and holidays move it.
    pub(super) nominal: Date,
    pub(super) deadline: Date,
    pub(super) published_in: Option<&'static str>,
    pub(super) debit: Option<Date>,
    pub(super) debit_is_published: bool,
}

impl Engine {
    pub(super) fn load() -> Result<Self> {
        Ok(Self { catalogue: forms::load()?, holidays: holidays::load()?, published: published::load()? })
    }

    /// The day on which the older of the two files was checked.
    pub(super) fn checked_on(self) -> Date {
        self.catalogue.checked_on.min(self.published.checked_on)
    }

    pub(super) fn stale_note(self, today: Date) -> Option<String> {
        self.catalogue.stale_note(today).or_else(|| self.published.stale_note(today))
    }

    pub(super) fn due(self, form: &'static Form, filing: &'static Filing, year: i16, period: Period) -> Option<Due> {
        let computed = self.by_rules(form, filing, year, period)?;
        let Some((name, day)) = self.published.find(&form.model, year, period) else { return Some(computed) };
        Some(Due {
            opens: day.opens.or(computed.opens),
            deadline: day.deadline,
            published_in: Some(name),
            debit: day.debit.or_else(|| self.debit_estimate(computed.window, day.deadline)),
            debit_is_published: day.debit.is_some(),
            ..computed
        })
    }

    fn by_rules(self, form: &'static Form, filing: &'static Filing, year: i16, period: Period) -> Option<Due> {
        let window = self.catalogue.window(filing, year, period)?;
        let month = |months_after: i8| date(year, period.last_month(), 1).saturating_add(months_after.months());
        let closing = month(window.closes_in);
        let nominal = closing.saturating_add((window.day - 1).days()).min(closing.last_of_month());
        let deadline = if window.never_moves { nominal } else { self.holidays.working_day_from(nominal) };
        Some(Due {
            form,
            filing,
            window,
            year,
            period,
            opens: window.opens_in.map(month),
            nominal,
            deadline,
            published_in: None,
            debit: self.debit_estimate(window, deadline),
            debit_is_published: false,
        })
    }

    /// No one formula gives all of AEAT's cut-offs, and each of these two is sometimes late, so the earlier is taken.
    fn debit_estimate(self, window: &Window, deadline: Date) -> Option<Date> {
        let by_base_rule = deadline.saturating_sub(window.debit_days?.days());
        let margin = &self.catalogue.debit;
        let is_worked = |day: &Date| {
            self.holidays.is_working_day(*day)
                && !self.holidays.is_regional(*day, &margin.region)
                && !margin.local_holidays.contains(&MonthDay { month: day.month(), day: day.day() })
        };
        let mut days_before = deadline.series((-1).days()).skip(1).filter(is_worked);
        Some(days_before.nth(margin.working_days.checked_sub(1)?)?.min(by_base_rule))
    }
}

impl Due {
    /// "4T 2026", "07/2026", "2026" or "2026 rental".
    pub(super) fn declared(&self) -> String {
        let (period, year) = (self.period, self.year);
        match period {
            Period::Year => year.to_string(),
            Period::Month(_) => format!("{period}/{year}"),
            Period::Imputed | Period::Rental => format!("{year} {period} income"),
            Period::Quarter(_) | Period::Instalment(_) => format!("{period} {year}"),
        }
    }

    pub(super) fn deadline_is(&self) -> &'static str {
        if self.published_in.is_some() { "published" } else { "computed" }
    }

    pub(super) fn debit_is(&self) -> &'static str {
        if self.debit_is_published { "published" } else { "estimated" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_rules(model: &str, declared: &str) -> Due {
        let engine = Engine::load().unwrap();
        let form = engine.catalogue.named(model).unwrap()[0];
        let (period, year) = Period::parse(declared).unwrap();
        let due = form.filings.iter().find_map(|filing| engine.by_rules(form, filing, year.unwrap(), period));
        due.unwrap_or_else(|| panic!("no rule for {model} {declared}"))
    }

    /// The recordings suite shows that this table holds every recorded date.
    #[test]
    fn the_rules_alone_give_every_published_deadline_and_never_a_later_debit_day() {
        let mut compared = 0;
        for day in published::load().unwrap().publications.iter().flat_map(|publication| &publication.days) {
            for (declared, models) in &day.due {
                for model in models.split(' ') {
                    let due = by_rules(model, declared);
                    assert_eq!(due.deadline, day.deadline, "{model} {declared}");
                    if day.debit.is_some() {
                        assert!(due.debit.is_some() && due.debit <= day.debit, "{model} {declared}: {:?}", due.debit);
                    }
                    compared += 1;
                }
            }
        }
        assert!(compared >= 352, "{compared}");
    }

    #[test]
    fn unpublished_years_follow_the_rules() {
        for (model, declared, opens, deadline, debit) in [
            ("130", "4T 2026", "2027-01-01", "2027-02-01", Some("2027-01-27")),
            ("369", "4T 2026", "2027-01-01", "2027-01-31", None),
            ("347", "0A 2026", "2027-02-01", "2027-03-01", None),
            ("200", "0A 2026", "2027-07-01", "2027-07-26", Some("2027-07-21")),
            ("202", "3P 2027", "2027-12-01", "2027-12-20", Some("2027-12-15")),
            ("303", "01 2028", "2028-02-01", "2028-02-29", Some("2028-02-24")),
            ("349", "07 2027", "2027-08-01", "2027-09-20", None),
            ("210", "rental 2026", "2027-04-01", "2027-04-20", Some("2027-04-15")),
            ("210", "imputed 2026", "2027-04-01", "2027-12-31", Some("2027-12-23")),
            ("111", "04 2026", "2026-05-01", "2026-05-20", Some("2026-05-14")),
            ("303", "1T 2025", "2025-04-01", "2025-04-21", Some("2025-04-14")),
        ] {
            let due = by_rules(model, declared);
            let day = |text: &str| text.parse::<Date>().unwrap();
            let expected = (Some(day(opens)), day(deadline), debit.map(day));
            assert_eq!((due.opens, due.deadline, due.debit), expected, "{model} {declared}");
        }
    }
}
