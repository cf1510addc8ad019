//! The `get_statistic` and `search_statistics` tools.

use futures_util::future::join_all;
use mcp_common::text::list;
use mcp_common::{Error, Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Statistic, answer};
use super::load::{Lookup, Subject};
use super::search::{Matches, Search};
use crate::model::dates::today_in_madrid;
use crate::model::periods::Range;
use crate::model::words::words;
use crate::sources::bde::RATES;
use crate::sources::ine::{CATALOGUE, Catalogue};
use crate::tools::ine::IneTools;

#[derive(Deserialize, JsonSchema)]
struct GetStatistic {
    /// cpi, core_cpi, irav, unemployment, gdp, population, income, euribor or irph.
    indicator: Option<String>,
    /// Or a series code: IPC290751.
    series: Option<String>,
    /// Or a table id: 76125.
    table: Option<String>,
    /// In Spanish: Andalucía, Mujeres. For population or income, a municipality.
    #[schemars(length(max = 10))]
    filters: Option<Vec<String>>,
    /// 2025, 2025-Q2 or 2025-06. Default: the latest periods.
    date_from: Option<String>,
    /// For one period, as date_from.
    date_to: Option<String>,
    /// Adds a PNG of the history.
    #[serde(default)]
    chart: bool,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
struct SearchStatistics {
    /// A subject, in Spanish.
    #[schemars(length(max = 300))]
    query: String,
    #[serde(flatten)]
    paging: Paging,
}

impl IneTools {
    pub(in crate::tools::ine) fn statistics_tools() -> Vec<Tool<Self>> {
        tools![get_statistic, search_statistics]
    }

    /// Official Spanish statistics (INE) and mortgage rates. Example: indicator=population filters=Cuenca.
    #[tool]
    async fn get_statistic(&self, Parameters(args): Parameters<GetStatistic>) -> Result<Json<Statistic>> {
        let today = today_in_madrid(call::now())?;
        let catalogue = CATALOGUE.load()?;
        let mut range = Range::parse(args.date_from.as_deref(), args.date_to.as_deref(), today)?;
        let filters = args.filters.iter().flatten().filter(|filter| !words(filter).is_empty());
        let filters = filters.map(|filter| filter.trim().to_owned()).collect();
        let lookup = Lookup { ine: &self.ine, bde: &self.bde, catalogue, subject: args.subject(catalogue)?, filters };

        let mut found = lookup.fetch(range).await?.within(range);
        let mut opening = String::new();
        if found.series.is_empty() {
            opening = format!("{} has no value {range}.", found.publisher);
            if !range.is_latest() {
                range = Range::default();
                found = lookup.fetch(range).await?.within(range);
            }
            if !found.series.is_empty() {
                opening = format!("{}, so the latest values follow instead.", opening.trim_end_matches('.'));
            }
        }
        let chart = if args.chart { lookup.chart(&mut found, &mut range).await } else { None };
        let is_long_list = found.is_long_list();
        let answer = answer(found, range, &opening, catalogue, today).with_chart(chart).await;
        if is_long_list {
            answer.paged(&args.paging, |data| &mut data.series)
        } else {
            answer.paged(&args.paging, |data| &mut data.values)
        }
    }

    /// Finds INE tables for get_statistic. Example: query="hipotecas por provincia".
    #[tool]
    async fn search_statistics(&self, Parameters(args): Parameters<SearchStatistics>) -> Result<Json<Matches>> {
        if words(&args.query).is_empty() {
            return Err(Error::caller("`query` needs a word, such as hipotecas."));
        }
        let search = Search::new(CATALOGUE.load()?, RATES.load()?, &args.query);
        let operations = self.ine.operations().await?;
        let surveys = search.surveys(&operations);
        let replies = join_all(surveys.iter().map(|survey| self.ine.tables(survey.id))).await;
        let tables = replies.iter().map(|reply| reply.as_ref().map(|tables| tables.as_slice()).map_err(Clone::clone));
        let listed: Vec<_> = surveys.into_iter().zip(tables).collect();
        search.answer(&listed).paged(&args.paging, |found| &mut found.tables)
    }
}

impl GetStatistic {
    fn subject<'a>(&self, catalogue: &'a Catalogue) -> Result<Subject<'a>> {
        match (&self.indicator, &self.series, &self.table) {
            (Some(name), None, None) => indicator(catalogue, name),
            (None, Some(code), None) => {
                let code = code.replace(' ', "").to_uppercase();
                if !(1..=30).contains(&code.len()) || !code.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_') {
                    return Err(Error::caller("`series` is a code of letters and digits, such as IPC290751."));
                }
                Ok(Subject::Series(code))
            }
            (None, None, Some(text)) => {
                // The id may come inside the address of the table's page.
                let id = text
                    .split_once("t=")
                    .map_or(text.as_str(), |(_, rest)| rest.split(['&', '#']).next().unwrap_or(rest));
                let unreadable = |_| Error::caller("`table` is a number, such as 76125. search_statistics finds it.");
                id.trim().parse().map(Subject::Table).map_err(unreadable)
            }
            _ => Err(Error::caller("Give exactly one of `indicator`, `series` and `table`.")),
        }
    }
}

fn indicator<'a>(catalogue: &'a Catalogue, typed: &str) -> Result<Subject<'a>> {
    let rates = RATES.load()?;
    let subject = catalogue.indicator(typed).map(Subject::Indicator).or(rates.named(typed).map(Subject::Rate));
    subject.ok_or_else(|| {
        let names = catalogue.indicators.iter().map(|one| &one.name).chain(rates.all.iter().map(|rate| &rate.name));
        Error::caller(format!(
            "`indicator`: \"{typed}\" is none of {}. Find other data with search_statistics.",
            list(names)
        ))
    })
}
