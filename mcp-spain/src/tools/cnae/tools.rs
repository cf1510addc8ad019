//! The `lookup_cnae` tool.

use mcp_common::{Error, Json, Paging, Result, Tool, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::CnaeTools;
use super::answer::{self, Report};
use super::matches;
use super::vocabulary::VOCABULARY;
use crate::sources::cnae::{Cnae, Typed, Version};

#[derive(Deserialize, JsonSchema)]
struct LookupCnae {
    /// Of any level: 62.10, 62, K.
    code: Option<String>,
    /// Instead of code: a trade or job, in Spanish.
    #[schemars(length(max = 200))]
    query: Option<String>,
    /// 2025 (default) or 2009.
    version: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl CnaeTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![lookup_cnae]
    }

    /// Spain's activity codes, CNAE-2025 and CNAE-2009: what a code means and its equivalents, or the code for a job. Not IAE headings. Examples: code="6201" version="2009"; query="limpio oficinas".
    #[tool]
    async fn lookup_cnae(&self, Parameters(args): Parameters<LookupCnae>) -> Result<Json<Report>> {
        let asked = args.version.as_deref().map(Version::parse).transpose()?;
        let typed = match (&args.code, &args.query) {
            (Some(_), Some(_)) => return Err(Error::caller("Give `code` or `query`, not both.")),
            (Some(code), None) => Some(Typed::parse(code)?),
            (None, Some(query)) if !query.contains(char::is_alphabetic) => Some(Typed::parse(query)?),
            (None, query) => query.as_deref().and_then(|query| Typed::parse(query).ok()),
        };
        let in_code = typed.as_ref().and_then(|typed| typed.version);
        if let (Some(in_code), Some(asked)) = (in_code, asked)
            && in_code != asked
        {
            return Err(Error::caller(format!(
                "The code says {in_code} but `version` says {asked}. Leave `version` out: the answer maps the code to the other."
            )));
        }

        let tables = self.cnae.tables().await?;
        let version = asked.unwrap_or_default();
        let answer = match (typed, &args.query) {
            (Some(typed), _) => answer::look_up(&tables, &typed, asked.or(in_code))?,
            (None, None) => answer::sections(&tables, version),
            (None, Some(query)) => {
                let found = matches::find(&tables, VOCABULARY.load()?, version, query.trim());
                return found.source(Cnae::source()).paged(&args.paging, |report| &mut report.matches);
            }
        };
        answer.source(Cnae::source()).paged_whole(&args.paging, Report::longest_list)
    }
}
