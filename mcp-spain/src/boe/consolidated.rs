//! The consolidated text that a `law` argument means, and the names of its parts and of its amending acts.

use std::sync::Arc;

use jiff::civil::Date;
use mcp_common::{Error, Result};

use super::client::Boe;
use super::norm::{Norm, Version};
use super::status::{Status, act_name};

pub(super) struct Consolidated {
    pub(super) norm: Arc<Norm>,
    /// For a summary: "LAU (Ley 29/1994)".
    pub(super) name: String,
    /// What was assumed in choosing it.
    pub(super) notes: Vec<String>,
}

impl Boe {
    pub(super) async fn consolidated(&self, law: &str) -> Result<Consolidated> {
        let law = self.resolve_law(law).await?;
        let Some(norm) = self.norm(&law.id).await? else {
            return Err(Error::caller(format!(
                "`law`: the BOE has no consolidated text of {}. If it exists, get_boe_document gives it as published.",
                law.id
            )));
        };
        let name = law.name.unwrap_or_else(|| norm.metadata.short_title().to_owned());
        Ok(Consolidated { norm, name, notes: law.notes })
    }
}

impl Consolidated {
    /// A sentence to open a summary with, if the law was not in force on that day.
    pub(super) fn warning_on(&self, date: Date) -> Option<String> {
        let status = Status::on(&self.norm, date);
        (!status.is_in_force()).then(|| format!("{} {status}.", self.name))
    }
}

impl Version {
    /// "Plazo mínimo" from "Artículo 9. Plazo mínimo."
    pub(super) fn caption(&self) -> Option<&str> {
        let heading = self.heading.as_deref()?;
        let mut pieces = heading.match_indices(". ").map(|(at, _)| heading[at + 2..].trim_end_matches('.'));
        pieces.find(|rest| rest.starts_with(|c: char| c.is_uppercase() || !c.is_alphanumeric()))
    }
}

impl Norm {
    /// "Ley 4/2013", if the norm's references name the act with that id.
    pub(super) fn act_name(&self, id: &str) -> Option<String> {
        self.later.iter().filter(|reference| reference.id == id).find_map(act_name).map(str::to_owned)
    }
}
