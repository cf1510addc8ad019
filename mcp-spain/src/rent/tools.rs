//! The `update_rent` tool.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::{Date, date};
use mcp_common::text::words;
use mcp_common::{Error, Json, Result, call};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::contract::Contract;
use super::law::{LAW, Law};
use super::report::{self, RentReport};
use super::step::{self, Figures, Index, Step};
use crate::dates::{parse_date, today_in_madrid};
use crate::ine::{CATALOGUE, Ine, Month, Range, parse_span};
use crate::money::parse_amount;

/// Earlier months need link coefficients, which INE's API does not give.
const CPI_STARTS: Date = date(2002, 1, 1);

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
    /// cpi or irav. Default: by signed_on, else cpi, with irav beside it.
    index: Option<String>,
}

#[tool_router(router = rent_tools, vis = "pub(crate)")]
impl Ine {
    /// Updates a Spanish housing rent by IPC or IRAV, showing the sum. Example: rent="800", signed_on="2024-03-01".
    #[tool]
    async fn update_rent(&self, Parameters(args): Parameters<UpdateRent>) -> Result<Json<RentReport>> {
        let today = today_in_madrid(call::now())?;
        let law = LAW.load()?;
        let rent = parse_amount("rent", &args.rent)?;
        let agreed = args.index.as_deref().map(parse_index).transpose()?;
        let answer = if let Some(text) = &args.signed_on {
            let contract = Contract { law, signed_on: parse_signing(text, law, today)?, agreed };
            let range = Range::parse(args.date_from.as_deref(), args.date_to.as_deref(), today)?;
            self.update_contract(&contract, rent, range, today).await?
        } else {
            let index = agreed.unwrap_or(Index::Cpi);
            let [from, to] = args.months(index, today)?;
            let steps = self.steps(rent, index, [from, to]).await?;
            let irav_covers = to.since(from) % 12 == 0 && from.plus(12) >= law.irav.first_month();
            let by_irav = if agreed.is_none() && irav_covers {
                Some(self.steps(rent, Index::Irav, [from, to]).await)
            } else {
                None
            };
            report::between(law, rent, index, [from, to], &steps, by_irav)
        };
        Ok(answer.notes(law.stale_note(today)))
    }
}

impl Ine {
    async fn update_contract(
        &self,
        contract: &Contract<'_>,
        rent: Decimal,
        range: Range,
        today: Date,
    ) -> Result<Json<RentReport>> {
        let until = range.to.map_or(today, |to| to.min(today));
        let wanted = || contract.anniversaries().filter(|day| range.from.is_none_or(|from| from <= *day));
        let days: Vec<Date> = wanted().take_while(|day| *day <= until).collect();
        let next = wanted().nth(days.len()).ok_or_else(|| Error::caller("`date_from` is too far ahead."))?;

        let (mut figures, mut releases) = (Figures::default(), Arc::default());
        if let Some(first) = days.first() {
            let since = Month::of(*first).plus(-14);
            let uses = |index| days.iter().any(|day| contract.index_on(*day) == index);
            if uses(Index::Cpi) {
                check_cpi_covers(since.plus(1), " Give `date_from` and the rent at that time.")?;
                figures.cpi = self.monthly(Index::Cpi, since).await?;
            }
            if uses(Index::Irav) {
                figures.irav = self.monthly(Index::Irav, since).await?;
            } else if days.iter().any(|day| contract.irav_limits(*day)) {
                // Without it, the answer names the ceiling as not applied.
                figures.irav = self.monthly(Index::Irav, since).await.unwrap_or_default();
            }
            if contract.is_near_release(*first) {
                // Without it, the answer says where the month is assumed.
                releases = self.releases(CATALOGUE.load()?.cpi_publication).await.unwrap_or_default();
            }
        }
        let updates = contract.update(rent, &days, &figures, &releases)?;
        let ahead = range.to.is_some_and(|to| next <= to);
        let ahead = ahead.then(|| format!("The anniversary of {next} is still to come, and is left out."));
        Ok(report::for_contract(contract, rent, updates, next).notes(ahead))
    }

    async fn steps(&self, rent: Decimal, index: Index, [from, to]: [Month; 2]) -> Result<Vec<Step>> {
        let values = self.monthly(index, from).await?;
        let figures = match index {
            Index::Cpi => Figures { cpi: values, ..Figures::default() },
            Index::Irav => Figures { irav: values, ..Figures::default() },
        };
        step::between(rent, index, from, to, &figures)
    }

    async fn monthly(&self, index: Index, since: Month) -> Result<BTreeMap<Month, Decimal>> {
        let catalogue = CATALOGUE.load()?;
        let code = if index == Index::Cpi { &catalogue.cpi_index } else { &catalogue.irav };
        Ok(self.series(code, Range { from: Some(since.first_day()), to: None }).await?.by_month())
    }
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

fn check_cpi_covers(month: Month, advice: &str) -> Result<()> {
    let start = Month::of(CPI_STARTS);
    if month < start {
        return Err(Error::caller(format!("This needs the CPI of {month}, and its series starts at {start}.{advice}")));
    }
    Ok(())
}

fn parse_month(argument: &str, text: &str, today: Date) -> Result<Month> {
    let (first, last) = parse_span(argument, text, today)?;
    if Month::of(first) != Month::of(last) {
        return Err(Error::caller(format!("`{argument}`: \"{text}\" is more than a month. Write it as 2025-06.")));
    }
    Ok(Month::of(first))
}

fn parse_signing(text: &str, law: &Law, today: Date) -> Result<Date> {
    let (day, since) = (parse_date("signed_on", text, today)?, law.lau.in_force_from);
    if day > today {
        return Err(Error::caller(format!("`signed_on`: {day} is in the future.")));
    }
    if day < since {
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
