//! Severance as an answer.

use jiff::civil::Date;
use mcp_common::text::{count, list};
use mcp_common::{Answer, Table};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use super::award::{Award, Ending, Law, Part, Service, pay_for};
use crate::model::data_file::Rules;
use crate::model::dates::with_weekday;
use crate::model::figures::Figure;
use crate::model::money::two_decimals;

const LEFT_OUT: &str = "This leaves out the finiquito (unpaid wages, holidays and extra pay), pay in place of notice, \
    back pay and tax. A contract or collective agreement may give more. Domestic staff, senior managers and seasonal \
    work have their own rules.";

pub(super) struct Case {
    pub(super) ending: Ending,
    /// Gross, for a year.
    pub(super) salary: Decimal,
    pub(super) service: Service,
    /// Missing for a year whose holidays are not known.
    pub(super) challenge_by: Option<Date>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SeveranceReport {
    severance_eur: String,
    /// For a temporary contract, which goes by the day: the sum if each started month counted whole.
    by_started_months_eur: Option<String>,
    /// Rounded here, but not in the sum.
    daily_salary_eur: String,
    /// After any cap.
    days_of_pay: String,
    capped: bool,
    service: Table<ServiceRow>,
    /// With national holidays only, so the real day may be later.
    challenge_by: Option<String>,
    basis: String,
    checked_on: String,
}

#[derive(Serialize, JsonSchema)]
struct ServiceRow {
    from: String,
    to: String,
    days: u32,
    months: Option<u32>,
    days_a_year: u32,
    days_of_pay: String,
}

pub(super) fn answer(law: &Rules<Law>, case: &Case, minimum_wage: &Figure) -> Answer<SeveranceReport> {
    let award = law.award(case.ending, case.service);
    let severance_eur = two_decimals(pay_for(award.days_of_pay(), case.salary));
    let by_months = award.days_by_started_months().map(|days| two_decimals(pay_for(days, case.salary)));
    let report = SeveranceReport {
        by_started_months_eur: by_months.filter(|sum| *sum != severance_eur),
        severance_eur,
        daily_salary_eur: two_decimals(pay_for(Decimal::ONE, case.salary)),
        days_of_pay: two_decimals(award.days_of_pay()),
        capped: award.days_of_pay() < award.uncapped_days(),
        service: award.parts.iter().map(ServiceRow::from).collect(),
        challenge_by: case.challenge_by.map(|day| day.to_string()),
        basis: format!("{}; challenge: {}", award.basis, law.challenge.basis),
        checked_on: law.checked_on.to_string(),
    };
    let notes = [note_on_method(case.ending), note_on_challenge(law, case), LEFT_OUT.to_owned()];
    Answer::new(summary(case, &award, &report), report).notes(note_on_low_salary(minimum_wage, case)).notes(notes)
}

fn summary(case: &Case, award: &Award, report: &SeveranceReport) -> String {
    let ending = match case.ending {
        Ending::Unfair => "an unfair dismissal",
        Ending::Objective => "an objective dismissal",
        Ending::Temporary => "the end of a temporary contract",
    };
    let parts = list(award.parts.iter().map(|part| {
        let (length, unit) = part.months.map_or((part.service.days(), "day"), |months| (months, "month"));
        format!("{} at {} days a year", count(length as usize, unit), part.days_a_year)
    }));
    let otherwise = match &report.by_started_months_eur {
        Some(sum) => format!(", which the law prorates by the day (by started months it would be {sum} €)"),
        None if report.capped => {
            format!(", which would be {} days without the cap", two_decimals(award.uncapped_days()))
        }
        None => String::new(),
    };
    let challenge = case.challenge_by.map(|day| {
        format!(" The last day to challenge it is {}, or later with regional or local holidays.", with_weekday(day))
    });
    format!(
        "The severance for {ending} is {} €, on {} € a year from {} to {}. That is {} days of pay at {} €: {parts}{otherwise}.{}",
        report.severance_eur,
        two_decimals(case.salary),
        case.service.from,
        case.service.to,
        report.days_of_pay,
        report.daily_salary_eur,
        challenge.unwrap_or_default()
    )
}

fn note_on_method(ending: Ending) -> String {
    let method = match ending {
        Ending::Temporary => {
            "The law makes this award proportional to the time worked, so it goes by the day. Training and substitution \
             contracts earn nothing."
        }
        Ending::Unfair => {
            "A started month counts whole. The sum is owed if the dismissal is found or admitted to be unfair, and the \
             worker is not taken back."
        }
        Ending::Objective => "A started month counts whole.",
    };
    format!("A day's pay is a 365th of the salary. {method}")
}

fn note_on_challenge(law: &Law, case: &Case) -> String {
    let period = format!("A challenge must start within {} working days", law.challenge.working_days);
    if case.challenge_by.is_none() {
        return format!("{period}, but the holidays of {} are not known here.", case.service.to.year());
    }
    format!(
        "{period}, August and Christmas included. Filing for conciliation pauses them. For a region's date, use \
         count_deadline with procedure=labour_urgent."
    )
}

/// A monthly salary given for a yearly one would pass unseen.
fn note_on_low_salary(minimum_wage: &Figure, case: &Case) -> Option<String> {
    let period = minimum_wage.periods.iter().rfind(|period| period.from <= case.service.to)?;
    let minimum = period.values.get("year_eur").filter(|minimum| case.salary < **minimum)?;
    Some(format!(
        "`salary` is below the full-time minimum wage of {minimum} € a year. If it is a month's pay, give the whole \
         year's instead."
    ))
}

impl From<&Part> for ServiceRow {
    fn from(part: &Part) -> Self {
        Self {
            from: part.service.from.to_string(),
            to: part.service.to.to_string(),
            days: part.service.days(),
            months: part.months,
            days_a_year: part.days_a_year,
            days_of_pay: two_decimals(part.days_of_pay),
        }
    }
}
