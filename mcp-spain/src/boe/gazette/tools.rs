//! The `search_boe` tool.

use mcp_common::{Json, Paging, Result, call};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::filters::Filters;
use super::period::Period;
use super::query::Query;
use super::report::{Findings, Search};
use super::sections::parse_sections;
use super::summary::Gazette;
use crate::boe::client::Boe;
use crate::dates::{parse_date, today_in_madrid};

#[derive(Deserialize, JsonSchema)]
struct SearchBoe {
    /// Spanish words that must all be in an item's title, section or heading; case, accents and plurals don't matter. Also "an exact phrase", OR, -word, prefix* and parentheses.
    #[schemars(length(max = 1000))]
    query: Option<String>,
    /// First day: 2019-02-15, 15/02/2019 or 15 de febrero de 2019. Default: date_to.
    date_from: Option<String>,
    /// Last day. Default: today in Madrid, or date_from if that is over 31 days back.
    date_to: Option<String>,
    /// Codes, with commas. BOE: 1 general provisions, 2A appointments, 2B oposiciones, 3 other provisions, 4 courts, 5A tenders, 5B and 5C notices, T Constitutional Court. BORME: A and B registry acts, C notices.
    section: Option<String>,
    /// Words of the name of the ministry or body, such as "Hacienda". BOE only.
    #[schemars(length(max = 200))]
    department: Option<String>,
    /// Words of the heading that items are filed under, such as "Subvenciones" or, in the BORME, "fusiones".
    #[schemars(length(max = 200))]
    heading: Option<String>,
    /// Default: boe.
    gazette: Option<Gazette>,
    #[serde(flatten)]
    paging: Paging,
}

impl SearchBoe {
    fn search(&self) -> Result<Search> {
        let today = today_in_madrid(call::now())?;
        let gazette = self.gazette.unwrap_or_default();
        let date = |name, text: Option<&str>| text.map(|t| parse_date(name, t, today)).transpose();
        let query = |name, text: Option<&str>| text.map(|t| Query::parse(name, t)).transpose();
        let sections = self.section.as_deref().map(|text| parse_sections(gazette, text));
        let filters = Filters {
            query: query("query", self.query.as_deref())?,
            sections: sections.transpose()?.unwrap_or_default(),
            department: query("department", self.department.as_deref())?,
            heading: query("heading", self.heading.as_deref())?,
        };
        let from = date("date_from", self.date_from.as_deref())?;
        let to = date("date_to", self.date_to.as_deref())?;
        Search::new(gazette, Period::new(gazette, from, to, today)?, filters, today)
    }
}

#[tool_router(router = gazette_tools, vis = "pub(in crate::boe)")]
impl Boe {
    /// What Spain's official gazette (BOE) or companies' gazette (BORME) published on a day, or over up to 31 days. Searches the titles of the daily summaries, not the text. With no query or filter: an overview by section, with the general provisions listed. Example: query="ayudas (vivienda OR alquiler)" date_from=2026-10-01 date_to=2026-10-31.
    #[tool]
    async fn search_boe(&self, Parameters(args): Parameters<SearchBoe>) -> Result<Json<Findings>> {
        let search = args.search()?;
        let days = self.summaries(search.gazette, search.period.days(), search.today).await;
        call::blocking(move || search.answer(&days, &args.paging)).await?
    }
}
