//! The `search_boe` tool.

use std::sync::Arc;

use mcp_common::{Error, Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Findings, Search};
use super::companies::{CompanySearch, company_lists};
use super::filters::Filters;
use super::load::summaries;
use super::period::Period;
use super::query::Query;
use super::sections::parse_sections;
use crate::model::dates::{parse_optional_date, today_in_madrid};
use crate::model::places::Province;
use crate::sources::boe::gazette::Gazette;
use crate::tools::boe::BoeTools;
use crate::tools::boe::document::Company;

#[derive(Deserialize, JsonSchema)]
struct SearchBoe {
    /// Spanish words, all in an item's title or heading (with company or province: its acts). Also "a phrase", OR, -word, prefix*, ( ).
    #[schemars(length(max = 1000))]
    query: Option<String>,
    /// Default: date_to.
    date_from: Option<String>,
    /// Default: today.
    date_to: Option<String>,
    /// BOE: 1 provisions, 2A appointments, 2B oposiciones, 3 other, 4 courts, 5A tenders, 5B, 5C notices, T. BORME: A, B, C.
    section: Option<String>,
    /// Ministry or body: "Hacienda".
    #[schemars(length(max = 200))]
    department: Option<String>,
    /// Such as "Subvenciones" or "fusiones".
    #[schemars(length(max = 200))]
    heading: Option<String>,
    /// Default: boe.
    gazette: Option<Gazette>,
    /// BORME: a registered name. Over several days, give province too.
    #[schemars(length(max = 200))]
    company: Option<String>,
    /// BORME: name or code.
    #[schemars(length(max = 100))]
    province: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl SearchBoe {
    fn is_about_companies(&self) -> bool {
        self.company.is_some() || self.province.is_some()
    }

    fn gazette(&self) -> Result<Gazette> {
        match (self.gazette, self.is_about_companies()) {
            (Some(Gazette::Boe), true) => {
                Err(Error::caller("`company` and `province` are for the BORME. In the BOE, put the name in `query`."))
            }
            (_, true) => Ok(Gazette::Borme),
            (gazette, false) => Ok(gazette.unwrap_or_default()),
        }
    }

    fn company_search(&self, search: Search) -> Result<CompanySearch> {
        if self.company.is_none() && search.filters.selects_only_notices() {
            return Err(Error::caller(
                "Notices (section C, and every `heading`) are not filed by province. Leave out `province`, or for \
                 a kind of registry act use `query`, such as \"constitución\".",
            ));
        }
        let company = self.company.as_deref().map(Company::parse).transpose()?;
        Ok(CompanySearch { search, company, province: self.province.as_deref().map(Province::parse).transpose()? })
    }

    fn search(&self) -> Result<Search> {
        let today = today_in_madrid(call::now())?;
        let gazette = self.gazette()?;
        let query = |name, text: Option<&str>| text.map(|t| Query::parse(name, t)).transpose();
        let sections = self.section.as_deref().map(|text| parse_sections(gazette, text));
        let filters = Filters {
            query: query("query", self.query.as_deref())?,
            sections: sections.transpose()?.unwrap_or_default(),
            department: query("department", self.department.as_deref())?,
            heading: query("heading", self.heading.as_deref())?,
        };
        let from = parse_optional_date("date_from", self.date_from.as_deref(), today)?;
        let to = parse_optional_date("date_to", self.date_to.as_deref(), today)?;
        Search::new(gazette, Period::new(gazette, from, to, today)?, filters, today)
    }
}

impl BoeTools {
    pub(in crate::tools::boe) fn gazette_tools() -> Vec<Tool<Self>> {
        tools![search_boe]
    }

    /// What the BOE or the BORME (companies' gazette) published on a day or over up to 31 days, by title; or a company's registered acts. No filter: an overview. Example: query="ayudas (vivienda OR alquiler)" date_from=2026-10-01 date_to=2026-10-31.
    #[tool]
    async fn search_boe(&self, Parameters(args): Parameters<SearchBoe>) -> Result<Json<Findings>> {
        let search = args.search()?;
        if args.is_about_companies() {
            let search = Arc::new(args.company_search(search)?);
            let (days, lists) = company_lists(&self.boe, &search).await;
            return call::blocking(move || search.answer(&days, &lists, &args.paging)).await?;
        }
        let days = summaries(&self.boe, search.gazette, search.period.days(), search.today).await;
        call::blocking(move || search.answer(&days, &args.paging)).await?
    }
}
