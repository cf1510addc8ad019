//! A count as an answer.

use jiff::civil::Date;
use mcp_common::text::{count, list};
use mcp_common::{Answer, Table};
use schemars::JsonSchema;
use serde::Serialize;

use super::count::{Count, DayOff, Length, Workdays};
use crate::model::dates::with_weekday;
use crate::model::places::REGIONS;

/// A longer list leaves out its Saturdays and Sundays.
const MOST_DAYS_LISTED: usize = 45;

#[derive(Serialize, JsonSchema)]
pub(super) struct CountReport {
    /// The last day, itself included.
    deadline: String,
    first_day: String,
    /// Always "computed": nobody publishes such a date.
    deadline_status: &'static str,
    regions: Vec<&'static str>,
    skipped: Table<Skipped>,
    basis: String,
    checked_on: String,
}

#[derive(Serialize, JsonSchema)]
struct Skipped {
    date: String,
    reason: String,
}

pub(super) fn answer(workdays: Workdays, notified_on: Date, length: Length, checked_on: Date) -> Answer<CountReport> {
    let counted = workdays.count(notified_on, length);
    let lists_weekends = counted.skipped.len() <= MOST_DAYS_LISTED;
    let listed = counted.skipped.iter().filter(|(_, why)| lists_weekends || *why != DayOff::Weekend);
    let (published, unpublished): (Vec<i16>, Vec<i16>) =
        years_consulted(&counted).partition(|year| workdays.holidays.is_published(*year));
    let lists = published
        .iter()
        .map(|year| format!("; holidays of {year}: {} (secondary copy)", workdays.holidays.basis(*year)));
    let deadline = CountReport {
        deadline: counted.last_day.to_string(),
        first_day: counted.first_day.to_string(),
        deadline_status: "computed",
        regions: workdays.regions.iter().map(|region| region.name).collect(),
        skipped: listed.map(|&(date, why)| Skipped { date: date.to_string(), reason: reason(date, why) }).collect(),
        basis: format!("Ley 39/2015 art. 30{}", lists.collect::<String>()),
        checked_on: checked_on.to_string(),
    };
    Answer::new(summary(workdays, notified_on, length, &counted), deadline)
        .notes((!unpublished.is_empty()).then(|| {
            format!(
                "The holiday list of {} is not known here, so the usual holidays were assumed. The real deadline may \
                 be earlier or later.",
                list(&unpublished)
            )
        }))
        .notes(workdays.regions.is_empty().then(|| note_without_region(workdays, notified_on, length, &counted)))
        .note(note_on_local_holidays(workdays, &counted))
        .notes((!lists_weekends).then(|| "Saturdays and Sundays were skipped too, and are not listed.".to_owned()))
        .note("This is the rule for administrative procedures. Court deadlines and contracts are counted otherwise.")
}

fn years_consulted(counted: &Count) -> impl Iterator<Item = i16> {
    counted.first_examined.year()..=counted.last_day.year()
}

fn summary(workdays: Workdays, notified_on: Date, length: Length, counted: &Count) -> String {
    let period = match length {
        Length::WorkingDays(days) => count(days.into(), "working day"),
        Length::CalendarDays(days) => count(days.into(), "calendar day"),
        Length::Months(months) => count(months.into(), "month"),
    };
    let place = match workdays.regions {
        [] => "with national holidays only".to_owned(),
        regions => format!("in {}", list(regions.iter().map(|region| region.name))),
    };
    let holidays = counted.skipped.iter().filter(|(_, why)| *why != DayOff::Weekend).count();
    let detail = match (length, counted.skipped.first()) {
        (_, None) => String::new(),
        (Length::WorkingDays(_), _) => format!(
            " It skips {} and {}.",
            count(counted.skipped.len() - holidays, "weekend day"),
            count(holidays, "holiday")
        ),
        (_, Some(&(date, why))) => {
            format!(" It would end on {date}, a {}, and so runs to the next working day.", reason(date, why))
        }
    };
    format!(
        "The last day is {}: {period} from a notification on {}, {place}.{detail}",
        with_weekday(counted.last_day),
        with_weekday(notified_on)
    )
}

fn reason(date: Date, why: DayOff) -> String {
    match why {
        DayOff::Weekend => date.strftime("%A").to_string(),
        DayOff::National => "national holiday".to_owned(),
        DayOff::Regional(region) => format!("holiday in {}", region.name),
        DayOff::Local => "local holiday".to_owned(),
    }
}

fn note_without_region(workdays: Workdays, notified_on: Date, length: Length, counted: &Count) -> String {
    let later = REGIONS.iter().filter(|&region| {
        Workdays { regions: &[region], ..workdays }.count(notified_on, length).last_day != counted.last_day
    });
    match later.map(|region| region.name).collect::<Vec<_>>()[..] {
        [] => "No `region` was given, but no region's own holidays would change this date.".to_owned(),
        ref names if names.len() == REGIONS.len() => {
            "Regional holidays make it later in every region: give `region`.".to_owned()
        }
        ref names => format!("Regional holidays make it later in {}: give `region`.", list(names)),
    }
}

fn note_on_local_holidays(workdays: Workdays, counted: &Count) -> String {
    if workdays.local.is_empty() {
        return "Local holidays (town or island) are not known: pass those of the person's home and of the office in \
                `holidays`. They can only make the deadline later."
            .to_owned();
    }
    let unused: Vec<_> =
        workdays.local.iter().filter(|date| !counted.skipped.contains(&(**date, DayOff::Local))).collect();
    let remark = if unused.is_empty() { String::new() } else { format!(" {} made no difference.", list(unused)) };
    format!("The only local holidays counted are those given.{remark}")
}
