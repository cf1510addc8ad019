//! A count as an answer.

use jiff::civil::Date;
use mcp_common::text::{count, list};
use mcp_common::{Answer, Table};
use schemars::JsonSchema;
use serde::Serialize;

use super::count::{Count, DayOff, Length, Workdays};
use super::procedure::{Procedure, Recess};
use crate::model::dates::with_weekday;
use crate::model::places::REGIONS;

/// A longer list leaves out its Saturdays and Sundays.
const MOST_DAYS_LISTED: usize = 45;
/// LRJS art. 43.4.
const URGENT_LABOUR_CASES: &str = "August and 24 December to 6 January count only in urgent cases (labour_urgent): \
    dismissal, ending a contract under ET arts. 50 to 52, relocation, changed conditions, ERTE, work-life balance, \
    medical discharge, holidays, union elections, collective disputes and agreements, fundamental rights, gender \
    violence and interim measures.";

#[derive(Serialize, JsonSchema)]
pub(super) struct CountReport {
    /// The last day, itself included.
    deadline: String,
    /// In a court, a filing is still taken until 15:00 on this day.
    grace_until: Option<String>,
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
    let mut skipped = counted.skipped.clone();
    // A recess is listed once, by its first day that was skipped.
    skipped.dedup_by(|(_, why), (_, before)| matches!(why, DayOff::Recess(_)) && why == before);
    let lists_weekends = skipped.len() <= MOST_DAYS_LISTED;
    let listed = skipped.iter().filter(|(_, why)| lists_weekends || *why != DayOff::Weekend);
    let (published, unpublished): (Vec<i16>, Vec<i16>) =
        years_consulted(&counted).partition(|year| workdays.holidays.is_published(*year));
    let lists = published
        .iter()
        .map(|year| format!("; holidays of {year}: {} (secondary copy)", workdays.holidays.basis(*year)));
    let deadline = CountReport {
        deadline: counted.last_day.to_string(),
        grace_until: workdays.day_of_grace(counted.last_day).map(|day| day.to_string()),
        first_day: counted.first_day.to_string(),
        deadline_status: "computed",
        regions: workdays.regions.iter().map(|region| region.name).collect(),
        skipped: listed.map(|&(date, why)| Skipped { date: date.to_string(), reason: reason(date, why) }).collect(),
        basis: format!("{}{}", workdays.procedure.basis(), lists.collect::<String>()),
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
        .notes(notes_on_court(workdays, notified_on, length))
}

fn notes_on_court(workdays: Workdays, notified_on: Date, length: Length) -> Vec<String> {
    let procedure = workdays.procedure;
    let with_recess = Workdays { procedure: Procedure::Civil, ..workdays }.count(notified_on, length).skipped;
    let meets_recess = with_recess.iter().any(|(_, why)| matches!(why, DayOff::Recess(_)));
    [
        (
            procedure == Procedure::Civil,
            "A notice sent through a procurador is served on the working day after its receipt (LEC art. 151.2): that \
             day is `notified_on`.",
        ),
        (
            procedure == Procedure::Civil && meets_recess,
            "The recess may count in steps that are urgent (LOPJ art. 183, LEC arts. 131 and 133.2).",
        ),
        (procedure == Procedure::Labour && meets_recess, URGENT_LABOUR_CASES),
        (
            procedure == Procedure::UrgentLabour && meets_recess,
            "August and 24 December to 6 January were counted, as they are only in urgent cases such as a dismissal.",
        ),
        (
            procedure.is_in_court() && !matches!(length, Length::WorkingDays(_)),
            "This is for a step within a case. A limitation period may not run on past a day off or a recess.",
        ),
    ]
    .into_iter()
    .filter(|(applies, _)| *applies)
    .map(|(_, note)| note.to_owned())
    .collect()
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
    let skipped = |is_kind: fn(&DayOff) -> bool| counted.skipped.iter().filter(|(_, why)| is_kind(why)).count();
    let (weekends, recess) = (skipped(|why| *why == DayOff::Weekend), skipped(|why| matches!(why, DayOff::Recess(_))));
    let detail = match (length, counted.skipped.first()) {
        (_, None) => String::new(),
        (Length::WorkingDays(_), _) => {
            let holidays = counted.skipped.len() - weekends - recess;
            let kinds = [(weekends, "weekend day"), (holidays, "holiday"), (recess, "court recess day")];
            let kinds = kinds.into_iter().filter(|(days, _)| *days > 0);
            format!(" It skips {}.", list(kinds.map(|(days, kind)| count(days, kind))))
        }
        (_, Some(&(date, why))) => {
            format!(" It would end on {date}, a {}, and so runs to the next working day.", reason(date, why))
        }
    };
    let grace = workdays.day_of_grace(counted.last_day);
    let grace = grace.map(|day| format!(" A filing is still taken until 15:00 on {}.", with_weekday(day)));
    let grace = grace.unwrap_or_default();
    // The urgent case comes last, so that the day of grace is not taken for its own.
    let rest = match if_urgent(workdays, notified_on, length, counted) {
        Some(urgent) => grace + &urgent,
        None => detail + &grace,
    };
    format!(
        "The last day is {}: {period} from a notification on {}, {place}.{rest}",
        with_weekday(counted.last_day),
        with_weekday(notified_on)
    )
}

/// Most labour cases are dismissals, and one counted with the recess is lost.
fn if_urgent(workdays: Workdays, notified_on: Date, length: Length, counted: &Count) -> Option<String> {
    let urgent = Workdays { procedure: Procedure::UrgentLabour, ..workdays }.count(notified_on, length).last_day;
    (workdays.procedure == Procedure::Labour && urgent != counted.last_day).then(|| {
        format!(
            " In a dismissal or another urgent case there is no recess, and the last day is {}.",
            with_weekday(urgent)
        )
    })
}

fn reason(date: Date, why: DayOff) -> String {
    match why {
        DayOff::Recess(Recess::August) => "day of the court recess to 31 August".to_owned(),
        DayOff::Recess(Recess::Christmas) => "day of the court recess to 6 January".to_owned(),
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
        let whose =
            if workdays.procedure.is_in_court() { "the court's seat" } else { "the person's home and of the office" };
        return format!(
            "Local holidays (town or island) are not known: pass those of {whose} in `holidays`. They can only make the \
             deadline later."
        );
    }
    let unused: Vec<_> =
        workdays.local.iter().filter(|date| !counted.skipped.contains(&(**date, DayOff::Local))).collect();
    let remark = if unused.is_empty() { String::new() } else { format!(" {} made no difference.", list(unused)) };
    format!("The only local holidays counted are those given.{remark}")
}
