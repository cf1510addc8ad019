//! Fetches single documents.

use std::sync::Arc;
use std::time::Duration;

use mcp_common::{Error, Request, Result};

use super::id::DocumentId;
use super::record::Document;
use super::wire::parse_document;
use crate::sources::boe::client::{Boe, read_xml};

/// For what can still change: a provision's corrections and repeal, or a text that is not there yet.
const A_DAY: Duration = Duration::from_hours(24);

impl Boe {
    /// The document of a norm, for one that has no consolidated text.
    pub(crate) async fn norm_as_published(&self, id: &str) -> Result<Arc<Document>> {
        let elsewhere =
            || Error::caller(format!("{id} was not published in the BOE, and other gazettes are not read."));
        let id = DocumentId::find(id)?.ok_or_else(elsewhere)?;
        self.document(&id).await
    }

    pub(crate) async fn document(&self, id: &DocumentId) -> Result<Arc<Document>> {
        self.fetch_document(id, id.request()).await
    }

    /// That boe.es has no such document is a caller's error, and so is never cached.
    pub(in crate::sources::boe) async fn fetch_document(
        &self,
        id: &DocumentId,
        request: Request,
    ) -> Result<Arc<Document>> {
        let id = id.clone();
        let document = self.upstream.fetch(request, move |reply| {
            let document = read_xml(reply, |root| parse_document(&id, root).map_err(|problem| reply.error(problem)))?;
            let document = document.ok_or_else(|| {
                Error::caller(format!("boe.es has no document {id}. Check the id, or find it with search_boe."))
            })?;
            if document.text.is_empty() && document.entries.is_empty() {
                reply.cache_for(A_DAY);
            }
            Ok(document)
        });
        document.await
    }
}

impl DocumentId {
    pub(in crate::sources::boe) fn request(&self) -> Request {
        let is_provision = !self.is_borme() && self.series() == "A";
        let request = Request::get([self.folder(), "xml.php"]).query("id", self).accept("*/*");
        request.cache_for(if is_provision { A_DAY } else { Duration::MAX })
    }
}
