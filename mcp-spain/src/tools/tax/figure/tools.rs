//! The `get_official_figure` tool.

use mcp_common::{Error, Json, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{FigureReport, one_figure, sheet};
use super::summary::{Days, next_change};
use crate::model::dates::today_in_madrid;
use crate::model::figures::{self, SELF_EMPLOYED};
use crate::model::money::{is_zero_or_less, parse_large_amount};
use crate::model::periods::parse_span;
use crate::tools::tax::TaxTools;

#[derive(Deserialize, JsonSchema)]
struct GetOfficialFigure {
    /// smi, iprem, legal_interest, tax_late_interest, commercial_late_interest, contribution_bases or self_employed. Default: all.
    figure: Option<String>,
    /// A year, month or day. Default: now.
    date: Option<String>,
    /// An autónomo's net euros a month, for the cuota.
    income: Option<String>,
}

impl TaxTools {
    pub(in crate::tools::tax) fn figure_tools() -> Vec<Tool<Self>> {
        tools![get_official_figure]
    }

    /// Spain's minimum wage, IPREM, official interest rates, Social Security bases and the cuota of autónomos, on any date, with their legal basis. Example: figure=smi date=2021-06.
    #[tool]
    async fn get_official_figure(&self, Parameters(args): Parameters<GetOfficialFigure>) -> Result<Json<FigureReport>> {
        let today = today_in_madrid(call::now())?;
        let figures = figures::load()?;
        let asked = args.date.as_deref().map(|text| parse_span("date", text, today)).transpose()?;
        let asked = asked.map(|(from, to)| Days { from, to });
        let income = args.income.as_deref().map(income).transpose()?;
        let answer = if let Some(name) = args.figure.as_deref().or(income.map(|_| SELF_EMPLOYED)) {
            let figure = figures.named(name)?;
            if income.is_some() && figure.name != SELF_EMPLOYED {
                return Err(Error::caller(format!("`income` is only for figure={SELF_EMPLOYED}.")));
            }
            let ahead = next_change(figure, today).filter(|_| asked.is_none());
            one_figure(figures, figure, asked.unwrap_or(Days { from: today, to: today }), income, ahead)
        } else {
            sheet(figures, asked.unwrap_or(Days { from: today.first_of_year(), to: today.last_of_year() }))
        };
        Ok(answer.notes(figures.stale_note(today)))
    }
}

/// A loss is in the lowest bracket.
fn income(text: &str) -> Result<Decimal> {
    if is_zero_or_less(text) { Ok(Decimal::ZERO) } else { parse_large_amount("income", text) }
}
