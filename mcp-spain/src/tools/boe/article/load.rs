//! Fetches what reading some places of a law needs.

use std::sync::Arc;

use jiff::civil::Date;
use mcp_common::Result;

use super::reading::Reading;
use crate::model::force::{Status, saving_provision};
use crate::model::norm::{Norm, Place};
use crate::sources::boe::Boe;
use crate::sources::boe::document::Document;

pub(super) enum Loaded {
    Consolidated(Source),
    Published { document: Arc<Document>, notes: Vec<String> },
}

/// A consolidated law.
pub(super) struct Source {
    pub norm: Arc<Norm>,
    pub name: String,
    /// A sentence on the law that held this one's place on the date.
    pub succession: Option<String>,
    pub notes: Vec<String>,
    /// The act that repealed it, if that keeps some of it in force.
    repealer: Option<Arc<Norm>>,
}

impl Source {
    pub(super) async fn load(boe: &Boe, law: &str, places: &[Place], date: Date) -> Result<Loaded> {
        let (law, succession) = boe.law_of_the_day(law, date).await?;
        let mut notes = law.notes;
        let norm = match places {
            [place] => boe.norm_around(&law.id, place, date).await?,
            _ => boe.norm(&law.id).await?,
        };
        let Some(norm) = norm else {
            let notes = succession.into_iter().chain(notes).collect();
            return Ok(Loaded::Published { document: boe.norm_as_published(&law.id).await?, notes });
        };
        let mut repealer = None;
        if let Some(id) = Status::on(&norm, date).act_with_savings() {
            repealer = boe.norm(id).await.ok().flatten();
            let unread = format!("The repealing act, {id}, could not be read, and may keep this in force.");
            notes.extend(repealer.is_none().then_some(unread));
        }
        let name = law.name.unwrap_or_else(|| norm.metadata.short_title().to_owned());
        Ok(Loaded::Consolidated(Self { norm, name, succession, notes, repealer }))
    }

    /// The law that `law` still meant on the `first` day of a year or month in which this one began.
    pub(super) async fn before(&self, boe: &Boe, law: &str, places: &[Place], first: Date) -> Result<Option<Self>> {
        let had_begun = self.norm.metadata.in_force_from.is_none_or(|start| start <= first);
        if had_begun || boe.law_of_the_day(law, first).await?.0.id == self.norm.metadata.id {
            return Ok(None);
        }
        Ok(match Self::load(boe, law, places, first).await? {
            Loaded::Consolidated(source) => Some(source),
            Loaded::Published { .. } => None,
        })
    }

    pub(super) fn read(&self, place: &Place, date: Date, today: Date) -> Result<Reading<'_>> {
        let mut reading = Reading::new(&self.norm, self.norm.locate(place, date)?, date, today)?;
        let saving = |act: &Arc<Norm>| saving_provision(act, &self.norm, &reading.located, date);
        reading.saved_by = self.repealer.as_ref().and_then(saving);
        Ok(reading)
    }
}
