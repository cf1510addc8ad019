//! The consolidated text that a `law` argument means.

use std::sync::Arc;

use jiff::civil::Date;
use mcp_common::{Error, Result};

use crate::model::force::Status;
use crate::model::norm::Norm;
use crate::sources::boe::Boe;

pub(super) struct Consolidated {
    pub(in crate::tools::boe) norm: Arc<Norm>,
    /// For a summary: "LAU (Ley 29/1994)".
    pub(in crate::tools::boe) name: String,
    /// A sentence on the law that held this one's place on the date.
    pub(super) succession: Option<String>,
    /// What was assumed in choosing it.
    pub(in crate::tools::boe) notes: Vec<String>,
}

impl Consolidated {
    pub(super) async fn load(boe: &Boe, law: &str, date: Date) -> Result<Self> {
        let (law, succession) = boe.law_of_the_day(law, date).await?;
        let Some(norm) = boe.norm(&law.id).await? else {
            return Err(Error::caller(format!(
                "`law`: the BOE has no consolidated text of {}. If it exists, get_boe_document gives it as published.",
                law.id
            )));
        };
        let name = law.name.unwrap_or_else(|| norm.metadata.short_title().to_owned());
        Ok(Self { norm, name, succession, notes: law.notes })
    }

    /// The sentences to open a summary with, if the law asked for was not in force on that day.
    pub(super) fn warnings_on(&self, date: Date) -> impl Iterator<Item = String> {
        let status = Status::on(&self.norm, date);
        self.succession.clone().into_iter().chain((!status.is_in_force()).then(|| format!("{} {status}.", self.name)))
    }
}
