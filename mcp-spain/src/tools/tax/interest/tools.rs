//! The `calculate_interest` tool.

use mcp_common::{Error, Json, Result, Tool, call, text, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Debt, InterestReport, answer};
use crate::model::dates::{parse_date, parse_optional_date, today_in_madrid};
use crate::model::figures::{self, COMMERCIAL_INTEREST, Figure, Figures, LEGAL_INTEREST, TAX_INTEREST};
use crate::model::money::parse_large_amount;
use crate::tools::tax::TaxTools;

/// A longer time is taken for a mistyped year.
const MOST_YEARS: i16 = 30;
const AFTER_JUDGMENT: [&str; 5] = ["judgment", "judgement", "judicial", "procesal", "sentencia"];

#[derive(Deserialize, JsonSchema)]
struct CalculateInterest {
    /// In euros.
    amount: String,
    /// First day counted.
    date_from: String,
    /// Day of payment, not counted. Default: today.
    date_to: Option<String>,
    /// legal (default), tax, commercial (late invoices) or judgment.
    kind: Option<String>,
}

impl TaxTools {
    pub(in crate::tools::tax) fn interest_tools() -> Vec<Tool<Self>> {
        tools![calculate_interest]
    }

    /// Interest on a debt at Spain's official rates, period by period. Example: amount=10000 date_from=2025-01-01.
    #[tool]
    async fn calculate_interest(
        &self,
        Parameters(args): Parameters<CalculateInterest>,
    ) -> Result<Json<InterestReport>> {
        let today = today_in_madrid(call::now())?;
        let figures = figures::load()?;
        let rate = rate(figures, args.kind.as_deref().unwrap_or(LEGAL_INTEREST))?;
        let from = parse_date("date_from", &args.date_from, today)?;
        let paid_on = parse_optional_date("date_to", args.date_to.as_deref(), today)?.unwrap_or(today);
        if from > paid_on {
            return Err(Error::caller(format!("`date_from` ({from}) is after `date_to` ({paid_on}).")));
        }
        if paid_on.year() - from.year() > MOST_YEARS {
            return Err(Error::caller(format!(
                "{paid_on} is more than {MOST_YEARS} years after {from}. Check both years."
            )));
        }
        let debt = Debt { amount: parse_large_amount("amount", &args.amount)?, from, paid_on };
        Ok(answer(&rate, &debt, figures.checked_on).notes(figures.stale_note(today)))
    }
}

fn rate(figures: &Figures, kind: &str) -> Result<Figure> {
    if text::words(kind).iter().any(|word| AFTER_JUDGMENT.contains(&word.as_str())) {
        return Ok(figures.named(LEGAL_INTEREST)?.after_judgment());
    }
    let is_rate =
        |figure: &&Figure| [LEGAL_INTEREST, TAX_INTEREST, COMMERCIAL_INTEREST].contains(&figure.name.as_str());
    let rate = figures.named(kind).ok().filter(is_rate).cloned();
    rate.ok_or_else(|| Error::caller(format!("`kind`: \"{kind}\" is none of legal, tax, commercial and judgment.")))
}
