//! Asks Loki, on a fixed list of read-only paths.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use mcp_common::{Error, Reply, Request, Result, Service, Setup};
use serde::de::DeserializeOwned;

use super::wire::{Envelope, Outcome};
use crate::model::time::Window;
use crate::sources::grafana::client::{Grafana, MISSING_TENANT};
use crate::sources::grafana::datasource::{DataSource, Kind};
use crate::sources::grafana::route::Route;
use crate::sources::prometheus::client::{FRESH_FOR, Fetched, GROWTH_OF_LABELS};

static SERVICE: Service =
    Service { usual_variables: &[("url", "LOKI_URL")], hints: &[MISSING_TENANT], ..Service::new("Loki", "loki") };

#[derive(Clone)]
pub(crate) struct Loki {
    route: Route,
}

impl Loki {
    pub(crate) fn new(setup: &Setup, grafana: &Grafana) -> Result<Self> {
        Ok(Self { route: Route::new(Kind::Loki, setup.upstream(&SERVICE)?, grafana.clone()) })
    }

    pub(crate) fn through(&self, source: &DataSource) -> Self {
        Self { route: self.route.through(source) }
    }

    /// False if it has no `url` and Grafana has no data source for it. An error if Grafana could not tell.
    pub(crate) fn is_configured(&self) -> bool {
        self.route.is_configured()
    }

    pub(crate) async fn is_present(&self) -> Result<bool> {
        self.route.is_present().await
    }

    /// Its address, or the data source of Grafana that stands in for it.
    pub(crate) async fn describe(&self) -> Result<String> {
        self.route.describe().await
    }

    /// Of a log query, the newest `limit` lines: as many as that means that there may be more.
    /// The window's end is left out. `step` is for a metric query.
    pub(crate) async fn query_range(
        &self,
        query: &str,
        window: Window,
        limit: usize,
        step: Option<Duration>,
    ) -> Result<Arc<Fetched<Outcome>>> {
        let mut parameters = vec![("query", query.to_owned()), ("limit", limit.to_string())];
        parameters.push(("direction", "backward".to_owned()));
        parameters.extend(step.map(|step| ("step", step.as_secs_f64().to_string())));
        self.get(&["query_range"], Some(window), &parameters, parse_outcome).await
    }

    /// A metric query at one instant.
    pub(crate) async fn query(&self, query: &str, time: Timestamp) -> Result<Arc<Fetched<Outcome>>> {
        let parameters = [("query", query.to_owned()), ("time", time.as_nanosecond().to_string())];
        self.get(&["query"], None, &parameters, parse_outcome).await
    }

    /// The values of a label, in all streams or in those that match a selector.
    pub(crate) async fn label_values(
        &self,
        label: &str,
        selector: Option<&str>,
        window: Window,
    ) -> Result<Vec<String>> {
        let selector = selector.map(|selector| ("query", selector.to_owned()));
        let fetched =
            self.get(&["label", label, "values"], Some(window), selector.as_slice(), parse::<Vec<String>>).await?;
        Ok(fetched.data.clone().unwrap_or_default())
    }

    /// Without Loki's internal ones.
    pub(crate) async fn label_names(&self, window: Window) -> Result<Vec<String>> {
        let fetched = self.get(&["labels"], Some(window), &[], parse::<Vec<String>>).await?;
        Ok(fetched.data.iter().flatten().filter(|name| !name.starts_with("__")).cloned().collect())
    }

    async fn get<T: Send + Sync + 'static>(
        &self,
        path: &[&str],
        window: Option<Window>,
        parameters: &[(&str, String)],
        parse: impl Fn(&Reply) -> Result<T> + Copy + Send + Sync + 'static,
    ) -> Result<Arc<T>> {
        let request = |prefix: &[&str]| {
            let mut request = Request::get(prefix.iter().chain(path));
            if let Some(Window { start, end }) = window {
                request = request.query("start", start.as_nanosecond()).query("end", end.as_nanosecond());
            }
            let request = parameters.iter().fold(request, |request, (name, value)| request.query(name, value));
            request.expecting(&[400]).cache_for(FRESH_FOR).growing(GROWTH_OF_LABELS)
        };
        self.route.fetch(request, parse).await
    }
}

fn parse_outcome(reply: &Reply) -> Result<Fetched<Outcome>> {
    let Fetched { data, service, warnings, infos } = parse(reply)?;
    Ok(Fetched { data: data.ok_or_else(|| reply.error("sent a reply with no `data`."))?, service, warnings, infos })
}

/// An empty list may come without `data`.
fn parse<T: DeserializeOwned>(reply: &Reply) -> Result<Fetched<Option<T>>> {
    if reply.status() == 400 {
        return Err(match reply.text()?.trim() {
            page if page.starts_with('<') => reply.error("answered HTTP 400 with a web page. Check its `url`."),
            reason => Error::caller(format!("Loki refused the query: {}", reply.quote(reason, 400))),
        });
    }
    let envelope: Envelope<T> = reply.json()?;
    let warnings = envelope.warnings.iter().flatten().map(|warning| reply.quote(warning, 400)).collect();
    Ok(Fetched { data: envelope.data, service: SERVICE.name, warnings, infos: Vec::new() })
}
