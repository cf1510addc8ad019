//! The `calculate_late_surcharge` tool.

use jiff::civil::Date;
use mcp_common::{Error, Json, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{CostReport, Due, Filing, answer};
use super::cost::{LAW, Law};
use crate::model::dates::{parse_date, parse_optional_date, today_in_madrid, with_weekday};
use crate::model::money::{is_zero_or_less, parse_amount};
use crate::model::words::words;
use crate::model::{figures, holidays};
use crate::tools::tax::TaxTools;
use crate::tools::tax::calendar::deadline_of;

/// A longer delay is taken for a mistyped year.
const MOST_YEARS_LATE: i16 = 20;

#[derive(Deserialize, JsonSchema)]
struct CalculateLateSurcharge {
    /// Tax to pay, in euros.
    amount: String,
    /// Last day for filing on time. Or give model, year and period.
    deadline: Option<String>,
    /// 303, 130, 100...
    model: Option<String>,
    /// Of the period declared: 2025 for 4T 2025.
    year: Option<i16>,
    /// 1T-4T, 01-12, 0A, 1P-3P.
    period: Option<String>,
    /// Default: today.
    filed_on: Option<String>,
}

impl TaxTools {
    pub(in crate::tools::tax) fn surcharge_tools() -> Vec<Tool<Self>> {
        tools![calculate_late_surcharge]
    }

    /// The recargo and interest for filing a Spanish tax return late, before AEAT asks for it. Example: amount=1000 model=303 year=2026 period=2T.
    #[tool]
    async fn calculate_late_surcharge(
        &self,
        Parameters(args): Parameters<CalculateLateSurcharge>,
    ) -> Result<Json<CostReport>> {
        let today = today_in_madrid(call::now())?;
        let law = LAW.load()?;
        let filed_on = parse_optional_date("filed_on", args.filed_on.as_deref(), today)?.unwrap_or(today);
        let due = args.due(law, today)?;
        let filing = Filing { tax: args.tax(law)?, due, filed_on };
        check_dates(law, &filing)?;
        let rate = figures::load()?.named(figures::TAX_INTEREST)?;
        Ok(answer(law, rate, filing).notes(law.stale_note(today)))
    }
}

impl CalculateLateSurcharge {
    fn tax(&self, law: &Law) -> Result<Decimal> {
        if is_zero_or_less(&self.amount) {
            return Err(no_tax_due(law, "`amount` must be above zero"));
        }
        parse_amount("amount", &self.amount)
    }

    fn due(&self, law: &Law, today: Date) -> Result<Due> {
        match (&self.deadline, &self.model) {
            (Some(text), None) => given(parse_date("deadline", text, today)?),
            (None, Some(model)) => self.due_by_calendar(law, model),
            _ => Err(Error::caller("Give either `deadline`, or `model` with `year` and `period`.")),
        }
    }

    fn due_by_calendar(&self, law: &Law, model: &str) -> Result<Due> {
        let deadline = deadline_of(model, self.year, self.period.as_deref())?;
        let name = format!("The deadline of {} is {} ({})", deadline.form, deadline.date, deadline.status);
        if deadline.is_informative {
            return Err(no_tax_due(law, &format!("{name}, but it is an information return")));
        }
        let unpaid = &law.unpaid_tax;
        if words(model).iter().any(|word| unpaid.models.contains(word)) {
            return Err(Error::caller(format!(
                "{name}, but it only pays tax that was already declared. Paying it late bears the surcharges of {} \
                 instead: {}.",
                unpaid.basis, unpaid.surcharges
            )));
        }
        Ok(Due { date: deadline.date, status: deadline.status, form: Some(deadline.form), notes: deadline.notes })
    }
}

/// A deadline is taken as given, since a few of them never move.
fn given(date: Date) -> Result<Due> {
    let moved = holidays::load()?.working_day_from(date);
    let note = (moved != date).then(|| {
        format!(
            "The deadline given, {}, is not a working day. Most deadlines (not modelo 369's) would move to {moved}: \
             if this one does, give that date.",
            with_weekday(date)
        )
    });
    Ok(Due { date, status: "given", form: None, notes: note.into_iter().collect() })
}

fn no_tax_due(law: &Law, cause: &str) -> Error {
    let rule = &law.no_tax_due;
    Error::caller(format!(
        "{cause}: with no tax to pay there is no surcharge. The penalty of {} may apply instead: {}.",
        rule.basis, rule.penalty
    ))
}

fn check_dates(law: &Law, filing: &Filing) -> Result<()> {
    let (deadline, filed_on, since) = (filing.due.date, filing.filed_on, law.scale.in_force_from);
    if filed_on < since {
        return Err(Error::caller(format!(
            "`filed_on`: {filed_on} is before {since}, when today's scale came in. The earlier one is not covered."
        )));
    }
    if filed_on.year() - deadline.year() > MOST_YEARS_LATE {
        return Err(Error::caller(format!(
            "{filed_on} is more than {MOST_YEARS_LATE} years after the deadline of {deadline}. Check both years."
        )));
    }
    Ok(())
}
