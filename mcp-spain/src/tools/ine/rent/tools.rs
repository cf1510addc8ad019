//! The `update_rent` tool.

use std::time::Duration;

use jiff::civil::Date;
use mcp_common::text::words;
use mcp_common::{Error, Json, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::RentReport;
use super::between::Between;
use super::contract::Contract;
use super::law::{LAW, Law, Use};
use super::load::check_cpi_covers;
use super::step::Index;
use super::yearly::Yearly;
use crate::model::dates::{parse_date, today_in_madrid};
use crate::model::legal_basis::Review;
use crate::model::money::parse_amount;
use crate::model::periods::{Month, Range, parse_span};
use crate::tools::ine::IneTools;

/// The longest that an answer waits to hear whether the law has changed.
const BOE_TIME_LIMIT: Duration = Duration::from_secs(8);

#[derive(Deserialize, JsonSchema)]
struct UpdateRent {
    /// In euros, before the updates.
    rent: String,
    /// The contract's date: updates at each anniversary, with caps.
    signed_on: Option<String>,
    /// First index month: 2025-06. With signed_on: skip earlier anniversaries.
    date_from: Option<String>,
    /// Last index month. With signed_on: stop there (default today).
    date_to: Option<String>,
    /// cpi or irav. Default: by signed_on, else both.
    index: Option<String>,
    /// housing (default, the only one capped), premises or other (maintenance).
    #[serde(rename = "use")]
    used_for: Option<String>,
}

impl IneTools {
    pub(in crate::tools::ine) fn rent_tools() -> Vec<Tool<Self>> {
        tools![update_rent]
    }

    /// Updates a Spanish rent by IPC or IRAV, within the legal caps. Example: rent=800 signed_on=2024-03-01.
    #[tool]
    async fn update_rent(&self, Parameters(args): Parameters<UpdateRent>) -> Result<Json<RentReport>> {
        let today = today_in_madrid(call::now())?;
        let law = LAW.load()?;
        let rent = parse_amount("rent", &args.rent)?;
        let agreed = args.index.as_deref().map(parse_index).transpose()?;
        let used_for = args.used_for.as_deref().map_or(Ok(Use::Housing), parse_use)?;
        let review = async { Ok(self.amendments.review(&law.rests_on, BOE_TIME_LIMIT).await) };

        let (answer, review) = if let Some(text) = &args.signed_on {
            let contract = Contract { law, signed_on: parse_signing(text, law, used_for, today)?, used_for, agreed };
            let range = Range::parse(args.date_from.as_deref(), args.date_to.as_deref(), today)?;
            let until = range.to.map_or(today, |to| to.min(today));
            let wanted = || contract.anniversaries().filter(|day| range.from.is_none_or(|from| from <= *day));
            let days: Vec<Date> = wanted().take_while(|day| *day <= until).collect();
            let next = wanted().nth(days.len()).ok_or_else(|| Error::caller("`date_from` is too far ahead."))?;
            let ahead = range.to.is_some_and(|to| next <= to);
            let ahead = ahead.then(|| format!("The anniversary of {next} is still to come, and is left out."));

            let ((updates, figures), review) = futures_util::try_join!(self.updates(&contract, rent, &days), review)?;
            let yearly = Yearly { contract: &contract, rent, updates: &updates, next };
            (yearly.answer(&opening(&review), &figures).notes(ahead), review)
        } else {
            let index = agreed.unwrap_or(Index::Cpi);
            let [from, to] = args.months(index, today)?;
            let irav_covers = to.since(from) % 12 == 0 && from.plus(12) >= law.irav.first_month();
            let by_irav = async {
                let is_wanted = used_for == Use::Housing && agreed.is_none() && irav_covers;
                Ok(if is_wanted { Some(self.steps(rent, Index::Irav, [from, to]).await) } else { None })
            };
            let (steps, by_irav, review) =
                futures_util::try_join!(self.steps(rent, index, [from, to]), by_irav, review)?;
            (Between { law, used_for, rent, index, from, to }.answer(&opening(&review), &steps, by_irav), review)
        };
        Ok(answer.notes(review.unread_note()).notes(law.stale_note(today)))
    }
}

/// What a summary starts with if the law has changed.
fn opening(review: &Review) -> String {
    review
        .changes()
        .map(|changes| format!("The law has changed, so this may be wrong: {changes}. "))
        .unwrap_or_default()
}

impl UpdateRent {
    fn months(&self, index: Index, today: Date) -> Result<[Month; 2]> {
        let (Some(from), Some(to)) = (&self.date_from, &self.date_to) else {
            return Err(Error::caller("Give `signed_on`, or both `date_from` and `date_to` (months, as 2025-06)."));
        };
        let (from, to) = (parse_month("date_from", from, today)?, parse_month("date_to", to, today)?);
        if from >= to {
            return Err(Error::caller(format!("`date_to` ({to}) must be a later month than `date_from` ({from}).")));
        }
        match index {
            Index::Cpi => check_cpi_covers(from, "")?,
            Index::Irav if to.since(from) % 12 != 0 => {
                return Err(Error::caller(format!(
                    "The IRAV is a yearly rate, so the months must be whole years apart, as {} and {to} are.",
                    to.plus(-12)
                )));
            }
            Index::Irav => {}
        }
        Ok([from, to])
    }
}

fn parse_month(argument: &str, text: &str, today: Date) -> Result<Month> {
    let (first, last) = parse_span(argument, text, today)?;
    if Month::of(first) != Month::of(last) {
        return Err(Error::caller(format!("`{argument}`: \"{text}\" is more than a month. Write it as 2025-06.")));
    }
    Ok(Month::of(first))
}

fn parse_signing(text: &str, law: &Law, used_for: Use, today: Date) -> Result<Date> {
    let (day, since) = (parse_date("signed_on", text, today)?, law.lau.in_force_from);
    if day > today {
        return Err(Error::caller(format!("`signed_on`: {day} is in the future.")));
    }
    if day < since && used_for != Use::Other {
        return Err(Error::caller(format!(
            "`signed_on`: contracts from before {since} follow rules not covered here."
        )));
    }
    Ok(day)
}

fn parse_index(text: &str) -> Result<Index> {
    match words(text).concat().as_str() {
        "cpi" | "ipc" => Ok(Index::Cpi),
        "irav" => Ok(Index::Irav),
        _ => Err(Error::caller(format!("`index`: \"{text}\" is not available. Use cpi (IPC) or irav."))),
    }
}

fn parse_use(text: &str) -> Result<Use> {
    match words(text).concat().as_str() {
        "housing" | "home" | "residential" | "vivienda" | "viviendahabitual" => Ok(Use::Housing),
        "premises" | "commercial" | "shop" | "office" | "local" | "localcomercial" | "localdenegocio" | "oficina" => {
            Ok(Use::Premises)
        }
        "other" | "otro" | "otros" | "maintenance" | "alimony" | "pension" | "pensiondealimentos"
        | "pensionalimenticia" => Ok(Use::Other),
        _ => Err(Error::caller(format!("`use`: \"{text}\" is none of housing, premises and other."))),
    }
}
