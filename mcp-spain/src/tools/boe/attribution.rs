//! What the BOE's reuse terms ask of every answer that quotes a consolidated text.

use mcp_common::{Answer, Source};
use serde::Serialize;

use crate::model::norm::Metadata;
use crate::sources::boe::SERVICE;

impl Metadata {
    /// Adds the publisher, the update date, the "informative" note, and a link to the norm or to one block of it.
    pub(in crate::tools::boe) fn attribute<T: Serialize>(
        &self,
        answer: Answer<T>,
        block_id: Option<&str>,
    ) -> Answer<T> {
        let updated = self.updated.map(|day| format!(", last updated on {day}")).unwrap_or_default();
        let lagging = "The BOE marks this text as out of date: amendments have been published that it lacks.";
        let anchor = block_id.map(|id| format!("#{id}")).unwrap_or_default();
        answer
            .notes(self.outdated.then(|| lagging.to_owned()))
            .note(format!("Consolidated text{updated}. It is informative and has no legal force."))
            .source(Source::new(SERVICE.name).link(format!("https://www.boe.es/buscar/act.php?id={}{anchor}", self.id)))
    }
}
