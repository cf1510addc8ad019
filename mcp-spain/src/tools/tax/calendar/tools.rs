//! The `get_aeat_calendar` tool.

use mcp_common::{Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Calendar, answer};
use super::engine::Engine;
use super::question::{Question, declared};
use super::taxpayer::{BusinessType, Taxpayer, Territory, parse_traits};
use crate::model::dates::{parse_optional_date, today_in_madrid};
use crate::tools::tax::TaxTools;

#[derive(Deserialize, JsonSchema)]
struct GetAeatCalendar {
    /// Of the period declared: 4T 2026 is due in 2027.
    year: Option<i16>,
    /// 1T-4T, 01-12, 0A (annual), 1P-3P; for 210 also imputed, rental.
    #[schemars(length(max = 60))]
    period: Option<String>,
    /// "303" or "130,303".
    #[schemars(length(max = 200))]
    model: Option<String>,
    /// Earliest deadline.
    date_from: Option<String>,
    /// Latest deadline.
    date_to: Option<String>,
    /// autonomo, company, individual, non_resident or pass_through.
    business_type: Option<String>,
    /// Such as employees, rented_premises (pays rent), lets_premises, eu_trade, modulos, monthly_vat, large_company, vat_exempt, oss, dividends, foreign_assets.
    traits: Option<Vec<String>>,
    /// Region or province.
    territory: Option<String>,
    /// Give an iCalendar file.
    ics: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

impl TaxTools {
    pub(in crate::tools::tax) fn calendar_tools() -> Vec<Tool<Self>> {
        tools![get_aeat_calendar]
    }

    /// Spanish tax deadlines (AEAT) from 2022, with direct-debit cut-offs and which modelos apply. Default: the next 60 days. Example: model=303 year=2026 period=4T.
    #[tool]
    async fn get_aeat_calendar(&self, Parameters(args): Parameters<GetAeatCalendar>) -> Result<Json<Calendar>> {
        let today = today_in_madrid(call::now())?;
        let engine = Engine::load()?;
        let (year, period) = declared(args.year, args.period.as_deref())?;
        let question = Question {
            forms: args.model.map(|text| engine.catalogue.named(&text)).transpose()?.unwrap_or_default(),
            year,
            period,
            from: parse_optional_date("date_from", args.date_from.as_deref(), today)?,
            to: parse_optional_date("date_to", args.date_to.as_deref(), today)?,
            taxpayer: Taxpayer {
                business: args.business_type.as_deref().map(BusinessType::parse).transpose()?,
                traits: parse_traits(&args.traits.unwrap_or_default(), &engine.catalogue.traits)?,
            },
            territory: args.territory.as_deref().map_or(Ok(Territory::Common), Territory::parse)?,
        }
        .settled(engine, today)?;

        let as_ics = args.ics.unwrap_or_default();
        let answer = answer(engine, &question, as_ics).with_attachment("ics").notes(engine.stale_note(today));
        // A deadline left for a second page can cost a fine, so only everybody's calendar is an open-ended list.
        if as_ics || question.taxpayer.is_described() || !question.forms.is_empty() || period.is_some() {
            answer.paged_whole(&args.paging, |calendar| &mut calendar.listed)
        } else {
            answer.paged(&args.paging, |calendar| &mut calendar.listed)
        }
    }
}
