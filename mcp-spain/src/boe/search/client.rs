//! Asks the API's search.

use std::sync::Arc;
use std::time::Duration;

use jiff::civil::Date;
use mcp_common::{Reply, Request, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::grammar::Expression;
use super::hit::Hit;
use crate::boe::client::Boe;

const LIFETIME: Duration = Duration::from_hours(1);

pub(in crate::boe) struct Query {
    pub(super) expression: Expression,
    /// Both bounds, because the service silently drops a range with one.
    pub(super) published: Option<(Date, Date)>,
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

impl Boe {
    pub(in crate::boe) async fn search_norms(
        &self,
        query: &Query,
        offset: usize,
        limit: usize,
    ) -> Result<Arc<Vec<Hit>>> {
        let request = Request::get(["datosabiertos", "api", "legislacion-consolidada"])
            .query("query", query.to_json())
            .query("offset", offset)
            .query("limit", limit)
            .cache_for(LIFETIME);
        // A query that the service rejects is a 500 too. Only its body tells it from one worth another try.
        let first = self.upstream.fetch(request.clone().expecting(&[500]), hits).await?;
        match &*first {
            Some(hits) => Ok(hits.clone()),
            None => Ok(Option::clone(&*self.upstream.fetch(request, hits).await?).unwrap_or_default()),
        }
    }
}

/// None for a 500 that may pass.
fn hits(reply: &Reply) -> Result<Option<Arc<Vec<Hit>>>> {
    if reply.status() == 500 {
        let body = reply.text().unwrap_or_default();
        if let Some(code) = ["Code: 101", "Code: 109"].into_iter().find(|code| body.contains(code)) {
            return Err(reply.error(format!("could not read the search ({code}). Try plainer words or fewer filters.")));
        }
        reply.cache_for(Duration::ZERO);
        return Ok(None);
    }
    let hits = match &reply.json::<Value>()?["data"] {
        Value::String(nothing) if nothing.is_empty() => Vec::new(),
        data => Vec::deserialize(data)
            .map_err(|error| reply.error(format!("sent hits of an unexpected shape: {error}.")))?,
    };
    Ok(Some(Arc::new(hits)))
}
