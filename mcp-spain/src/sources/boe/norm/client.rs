//! Fetches consolidated norms.

use std::sync::Arc;
use std::time::Duration;

use futures_util::try_join;
use jiff::civil::Date;
use mcp_common::{Error, Request, Result};

use super::wire::read_norm;
use crate::model::norm::{Norm, Place};
use crate::sources::boe::client::{Boe, api_request, is_absent, read_xml};

/// A norm with no consolidated text may gain one within days of its publication.
const ABSENT_LIFETIME: Duration = Duration::from_hours(1);

impl Boe {
    /// The whole norm, or `None` if the id is unknown or has no consolidated text.
    pub(crate) async fn norm(&self, id: &str) -> Result<Option<Arc<Norm>>> {
        match self.part(request(id, &[])).await {
            Err(error) if error.status().is_some_and(|status| status >= 500) => {
                self.norm_in_parts(id).await.map_err(|_| error)
            }
            whole => whole,
        }
    }

    /// The whole norm or, if that cannot be fetched, as much of it as reading `place` needs.
    pub(crate) async fn norm_around(&self, id: &str, place: &Place, date: Date) -> Result<Option<Arc<Norm>>> {
        match self.norm(id).await {
            Err(failure @ Error::Service(_)) if failure.status() != Some(429) => {
                match self.one_block(id, place, date).await {
                    Ok(Some(norm)) => Ok(Some(Arc::new(norm))),
                    Err(no_such_place @ Error::Caller(_)) => Err(no_such_place),
                    Ok(None) | Err(_) => Err(failure),
                }
            }
            whole => whole,
        }
    }

    /// Only the ids and titles of its blocks, which come much sooner than its text.
    pub(crate) async fn norm_index(&self, id: &str) -> Result<Option<Arc<Norm>>> {
        self.part(request(id, &["texto", "indice"]).never_retry()).await
    }

    async fn one_block(&self, id: &str, place: &Place, date: Date) -> Result<Option<Norm>> {
        let part = |path: &[&str]| self.part(request(id, path).never_retry());
        let (Some(head), Some(index)) = try_join!(part(&["metadatos"]), self.norm_index(id))? else {
            return Ok(None);
        };
        let mut norm = Norm { blocks: index.blocks.clone(), is_partial: true, ..Norm::clone(&head) };
        let wanted = norm.locate(place, date)?.block.id.clone();
        for (at, block) in norm.blocks.iter_mut().enumerate() {
            // The index does not say which block is the opening note, but that comes first and has no title.
            if block.id == wanted || at == 0 && block.title.is_empty() {
                let fetched = part(&["texto", "bloque", &block.id]).await?;
                let Some(whole) = fetched.as_ref().and_then(|fetched| fetched.blocks.first()) else { return Ok(None) };
                block.clone_from(whole);
            }
        }
        Ok(Some(norm))
    }

    async fn norm_in_parts(&self, id: &str) -> Result<Option<Arc<Norm>>> {
        let part = |name| self.part(request(id, &[name]).never_retry());
        let (Some(head), Some(analysis), Some(text)) = try_join!(part("metadatos"), part("analisis"), part("texto"))?
        else {
            return Ok(None);
        };
        let (metadata, blocks) = (head.metadata.clone(), text.blocks.clone());
        Ok(Some(Arc::new(Norm { metadata, blocks, ..Norm::clone(&analysis) })))
    }

    /// Every endpoint of a norm sends some of the elements of the whole, so each is read as a norm with gaps.
    async fn part(&self, request: Request) -> Result<Option<Arc<Norm>>> {
        let norm = self.upstream.fetch(request, |reply| {
            if is_absent(reply)? {
                reply.cache_for(ABSENT_LIFETIME);
                return Ok(None);
            }
            let norm =
                read_xml(reply, |root| read_norm(root).ok_or_else(|| reply.error("sent XML that holds no norm.")))?;
            Ok(Some(Arc::new(norm)))
        });
        Ok(Option::clone(&*norm.await?))
    }
}

fn request(id: &str, part: &[&str]) -> Request {
    api_request(&[&["legislacion-consolidada", "id", id], part].concat())
        .accept("application/xml")
        .cache_for(Duration::from_hours(24))
}
