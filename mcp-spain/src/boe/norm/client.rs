//! Fetches consolidated norms.

use std::sync::Arc;
use std::time::Duration;

use futures_util::try_join;
use mcp_common::{Request, Result};

use super::model::Norm;
use super::wire::read_norm;
use crate::boe::client::{Boe, api_request, is_absent};
use crate::boe::xml;

/// A norm with no consolidated text may gain one within days of its publication.
const ABSENT_LIFETIME: Duration = Duration::from_hours(1);

impl Boe {
    /// The whole norm, or `None` if the id is unknown or has no consolidated text.
    pub(in crate::boe) async fn norm(&self, id: &str) -> Result<Option<Arc<Norm>>> {
        match self.part(request(id, &[])).await {
            Err(error) if error.status().is_some_and(|status| status >= 500) => {
                self.norm_in_parts(id).await.map_err(|_| error)
            }
            whole => whole,
        }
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
                xml::read(reply, |root| read_norm(root).ok_or_else(|| reply.error("sent XML that holds no norm.")))?;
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
