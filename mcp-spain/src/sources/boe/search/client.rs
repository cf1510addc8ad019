//! Asks the API's search.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use jiff::civil::Date;
use mcp_common::{Reply, Request, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::filters::Filters;
use super::grammar::Expression;
use super::hit::{Hit, by_importance};
use crate::sources::boe::client::Boe;

/// Hits are fetched and ranked this many at a time, so that a later batch never reorders an earlier page.
const BATCH: usize = 300;
const LIFETIME: Duration = Duration::from_hours(1);
const SUBJECTS_LIFETIME: Duration = Duration::from_hours(7 * 24);

pub(crate) struct Query {
    pub(super) expression: Expression,
    /// Both bounds, because the service silently drops a range with one.
    pub(crate) published: Option<(Date, Date)>,
    pub(super) is_newest_first: bool,
}

impl From<Expression> for Query {
    fn from(expression: Expression) -> Self {
        Self { expression, published: None, is_newest_first: false }
    }
}

impl Query {
    fn to_json(&self) -> Value {
        let mut body = json!({"query": {}});
        if !self.expression.as_str().is_empty() {
            body["query"]["query_string"] = json!({"query": self.expression.as_str()});
        }
        if let Some(bounds) = self.published {
            let [from, to] = [bounds.0, bounds.1].map(|day| day.strftime("%Y%m%d").to_string());
            body["query"]["range"] = json!({"fecha_publicacion": {"gte": from, "lte": to}});
        }
        if self.is_newest_first {
            body["sort"] = json!([{"fecha_publicacion": "desc"}]);
        }
        body
    }
}

#[derive(Deserialize)]
struct CodeList {
    data: BTreeMap<String, String>,
}

impl Boe {
    /// More than `wanted` hits if there are so many, and whether they are all.
    pub(crate) async fn ranked_hits(&self, filters: &Filters, wanted: usize) -> Result<(Vec<Hit>, bool)> {
        let query = filters.query()?;
        let (mut hits, mut offset) = (Vec::new(), 0);
        loop {
            let batch = self.search_norms(&query, offset, BATCH).await?;
            let mut admitted: Vec<Hit> = batch.iter().filter(|hit| filters.admits(hit)).cloned().collect();
            admitted.sort_by_cached_key(|hit| (filters.named.is_none_or(|law| law.id != hit.id), by_importance(hit)));
            hits.append(&mut admitted);
            offset += BATCH;
            if batch.len() < BATCH || hits.len() > wanted {
                return Ok((hits, batch.len() < BATCH));
            }
        }
    }

    /// The BOE's subjects, from code to name.
    pub(crate) async fn subjects(&self) -> Result<Arc<BTreeMap<String, String>>> {
        let request = Request::get(["datosabiertos", "api", "datos-auxiliares", "materias"]);
        self.upstream.fetch(request.cache_for(SUBJECTS_LIFETIME), |reply| Ok(reply.json::<CodeList>()?.data)).await
    }

    pub(crate) async fn search_norms(&self, query: &Query, offset: usize, limit: usize) -> Result<Arc<Vec<Hit>>> {
        let request = Request::get(["datosabiertos", "api", "legislacion-consolidada"])
            .query("query", query.to_json())
            .query("offset", offset)
            .query("limit", limit)
            .cache_for(LIFETIME);
        // A query that the service rejects is a 500 too. Only its body tells it from one worth another try.
        let is_worth_retrying = Arc::new(AtomicBool::new(false));
        let verdict = is_worth_retrying.clone();
        let first = self.upstream.fetch(request.clone().expecting(&[500]), move |reply| {
            if reply.status() != 500 {
                return hits(reply);
            }
            let body = reply.text().unwrap_or_default();
            let rejection = ["Code: 101", "Code: 109"].into_iter().find(|code| body.contains(code));
            verdict.store(rejection.is_none(), Ordering::Relaxed);
            Err(reply.error(rejection.map_or("answered HTTP 500. Try again later.".to_owned(), |code| {
                format!("could not read the search ({code}). Try plainer words or fewer filters.")
            })))
        });
        match first.await {
            Err(_) if is_worth_retrying.load(Ordering::Relaxed) => self.upstream.fetch(request, hits).await,
            outcome => outcome,
        }
    }
}

fn hits(reply: &Reply) -> Result<Vec<Hit>> {
    Ok(match &reply.json::<Value>()?["data"] {
        Value::String(nothing) if nothing.is_empty() => Vec::new(),
        data => {
            // Without it, every repealed norm would pass for one in force.
            reply.require_keys(if data[0].is_null() { &[] } else { &["vigencia_agotada"] })?;
            Vec::deserialize(data)
                .map_err(|error| reply.error(format!("sent hits of an unexpected shape: {error}.")))?
        }
    })
}
