//! The `find_in_law` tool.

use futures_util::future::join_all;
use jiff::civil::Date;
use mcp_common::{Error, Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Matches, Search};
use super::glossary::GLOSSARY;
use super::laws::likeliest;
use super::question::Wording;
use crate::model::dates::{parse_optional_date, today_in_madrid};
use crate::tools::boe::BoeTools;
use crate::tools::boe::load::Consolidated;

const MOST_WORDINGS: usize = 8;

#[derive(Deserialize, JsonSchema)]
struct FindInLaw {
    /// The question in Spanish, in everyday or legal words.
    #[schemars(length(max = 500))]
    query: String,
    /// Default: the likeliest three.
    law: Option<String>,
    /// Other wordings, such as the legal terms.
    #[serde(default)]
    also: Vec<String>,
    /// Default: today.
    date: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl BoeTools {
    pub(in crate::tools::boe) fn find_tools() -> Vec<Tool<Self>> {
        tools![find_in_law]
    }

    /// Which articles of Spanish law answer a question, with the best one's text. Example: law="ET" query="días libres por boda".
    #[tool]
    async fn find_in_law(&self, Parameters(args): Parameters<FindInLaw>) -> Result<Json<Matches>> {
        let today = today_in_madrid(call::now())?;
        let date = parse_optional_date("date", args.date.as_deref(), today)?.unwrap_or(today);
        if args.also.len() > MOST_WORDINGS {
            return Err(Error::caller(format!("`also` takes at most {MOST_WORDINGS} wordings.")));
        }
        let glossary = GLOSSARY.load()?;
        let others = args.also.iter().filter(|text| !text.trim().is_empty()).map(|text| ("also", text));
        let typed = [("query", &args.query)].into_iter().chain(others);
        let wordings = typed.map(|(argument, text)| Wording::parse(argument, text, glossary)).collect::<Result<_>>()?;
        let mut search = Search { wordings, laws: Vec::new(), unread: Vec::new(), is_picked: false, date, today };
        match &args.law {
            Some(law) => search.laws.push((Consolidated::load(&self.boe, law, date).await?, 1.0)),
            None => self.pick_laws(&mut search, date).await?,
        }
        call::blocking(move || search.answer(&args.paging)).await?
    }

    /// Fails only if none of the likeliest laws can be read.
    async fn pick_laws(&self, search: &mut Search, date: Date) -> Result<()> {
        let picked = likeliest(&search.wordings);
        let loaded = join_all(picked.iter().map(|(law, _)| Consolidated::load(&self.boe, law.short_name(), date)));
        let mut failure = None;
        for (loaded, (law, likelihood)) in loaded.await.into_iter().zip(&picked) {
            match loaded {
                Ok(loaded) => search.laws.push((loaded, *likelihood)),
                Err(error) => {
                    search.unread.push(law.short_name());
                    failure.get_or_insert(error);
                }
            }
        }
        search.is_picked = true;
        if !search.laws.is_empty() {
            return Ok(());
        }
        Err(failure.unwrap_or_else(|| {
            Error::caller("No well-known law is about those words. Give `law`, or find one with search_legislation.")
        }))
    }
}
