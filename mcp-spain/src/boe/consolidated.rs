//! The consolidated text that a `law` argument means.

use std::sync::Arc;

use jiff::civil::Date;
use mcp_common::{Error, Result};

use super::client::Boe;
use super::norm::Norm;
use super::status::Status;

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
