//! The `get_boe_document` tool.

use std::sync::Arc;

use mcp_common::text::words;
use mcp_common::{Error, Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::Publication;
use super::company::Company;
use crate::sources::boe::document::{Document, DocumentId};
use crate::tools::boe::BoeTools;

#[derive(Deserialize, JsonSchema)]
struct GetBoeDocument {
    /// An id, a boe.es link or a citation.
    #[schemars(length(max = 1000))]
    id: String,
    /// In a BORME province's list, only this company.
    #[schemars(length(max = 200))]
    company: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl BoeTools {
    pub(in crate::tools::boe) fn document_tools() -> Vec<Tool<Self>> {
        tools![get_boe_document]
    }

    /// Any BOE or BORME document as first published. For a law's wording in force, use get_article. Example: id=BOE-A-2020-3692.
    #[tool]
    async fn get_boe_document(&self, Parameters(args): Parameters<GetBoeDocument>) -> Result<Json<Publication>> {
        let company = args.company.as_deref().map(Company::parse).transpose()?;
        let (document, notes) = match DocumentId::find(&args.id)? {
            Some(id) => (self.boe.document(&id).await?, Vec::new()),
            None => self.cited_document(&args.id).await?,
        };
        call::blocking(move || document.answer(company.as_ref(), notes, &args.paging)).await?
    }
}

impl BoeTools {
    /// The document of an ELI link, a citation or a law's name, with what was assumed in choosing it.
    async fn cited_document(&self, text: &str) -> Result<(Arc<Document>, Vec<String>)> {
        if words(text).first().is_none_or(|first| ["boe", "borme"].contains(&first.as_str())) && !text.contains("/eli/")
        {
            return Err(Error::caller(
                "`id` is not a whole id, such as BOE-A-2020-3692, BORME-C-2026-5358 or BORME-A-2026-189-28. \
                 search_boe gives ids.",
            ));
        }
        let law = self.boe.resolve_law("id", text).await?;
        Ok((self.boe.norm_as_published(&law.id).await?, law.notes))
    }
}
