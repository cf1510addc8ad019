//! Asks Prometheus, on a fixed list of read-only paths.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use mcp_common::{Error, Reply, Request, Result, Service, Setup, text};
use serde::de::{DeserializeOwned, IgnoredAny};

use super::evaluation::Evaluation;
use super::series::QueryResult;
use super::wire::{Envelope, Status};
use crate::grafana::{DataSource, Kind, Route};

static SERVICE: Service =
    Service { usual_variables: &[("url", "PROMETHEUS_URL")], ..Service::new("Prometheus", "prometheus") };

/// How long any reply is reused.
pub(crate) const FRESH_FOR: Duration = Duration::from_secs(5);
/// A label is a dozen bytes of JSON, and two allocations once it is parsed.
pub(crate) const GROWTH_OF_LABELS: usize = 6;
/// Escaped, a query this long still fits the 8 kB that proxies allow a URL.
const LONGEST_QUERY_IN_URL: usize = 2000;
const LONGEST_QUERY_IN_LINK: usize = 200;
/// These come with Prometheus's own explanation. 503 is a query's timeout, which a retry would only repeat.
const EXPLAINED_STATUSES: &[u16] = &[400, 422, 503];

/// The `data` of a reply, with what the server said about it.
#[derive(Debug)]
pub(crate) struct Fetched<T> {
    pub data: T,
    /// Warnings and infos, worded as notes.
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Prometheus {
    route: Route,
}

impl Prometheus {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        Ok(Self { route: Route::new(setup, Kind::Prometheus, setup.upstream(&SERVICE)?)? })
    }

    pub(crate) fn through(&self, source: &DataSource) -> Self {
        Self { route: self.route.through(source) }
    }

    /// False if it has no `url` and Grafana has no data source for it. An error if Grafana could not tell.
    pub(crate) async fn is_present(&self) -> Result<bool> {
        self.route.is_present().await
    }

    /// Its address, or the data source of Grafana that stands in for it.
    pub(crate) async fn describe(&self) -> Result<String> {
        self.route.describe().await
    }

    /// Also true with only Grafana, which may have no such data source: see [`Self::is_present`].
    pub(crate) fn is_configured(&self) -> bool {
        self.route.is_configured()
    }

    pub(crate) fn base_url(&self) -> Result<&str> {
        self.route.base_url()
    }

    pub(crate) async fn query(&self, query: &str, when: Evaluation) -> Result<Arc<Fetched<QueryResult>>> {
        match when {
            Evaluation::At(time) => self.get(&["query"], &[("query", query), ("time", &unix_seconds(time))]).await,
            Evaluation::Over(range) => {
                let [start, end] = [range.window.start, range.window.end].map(unix_seconds);
                let step = range.step.as_secs_f64().to_string();
                self.get(&["query_range"], &[("query", query), ("start", &start), ("end", &end), ("step", &step)]).await
            }
        }
    }

    /// The values of a label, in all series or in those that match a selector.
    pub(crate) async fn label_values(&self, label: &str, selector: Option<&str>) -> Result<Arc<Fetched<Vec<String>>>> {
        self.get(&["label", label, "values"], selector.map(|selector| ("match[]", selector)).as_slice()).await
    }

    /// The `data` of any read-only path below `api/v1`. Every request goes through here.
    pub(crate) async fn get<T>(&self, path: &[&str], parameters: &[(&str, &str)]) -> Result<Arc<Fetched<T>>>
    where
        T: DeserializeOwned + Send + Sync + 'static,
    {
        let takes_a_form = match path {
            ["query" | "query_range" | "series" | "labels"] => true,
            ["metadata" | "targets" | "alerts" | "rules" | "alertmanagers"]
            | ["label", _, "values"]
            | ["status", "buildinfo"] => false,
            _ => {
                return Err(Error::internal(format!("{} is not a read-only path", path.join("/"))));
            }
        };
        let is_long = parameters.iter().map(|(_, value)| value.len()).sum::<usize>() > LONGEST_QUERY_IN_URL;
        let request = |prefix: &[&str]| {
            let segments = prefix.iter().chain(&["api", "v1"]).chain(path);
            let request = if takes_a_form && is_long {
                Request::post_form(segments, parameters.iter().copied())
            } else {
                parameters.iter().fold(Request::get(segments), |request, (name, value)| request.query(name, value))
            };
            request.expecting(EXPLAINED_STATUSES).cache_for(FRESH_FOR).growing(GROWTH_OF_LABELS)
        };
        self.route.fetch(request, parse).await
    }

    /// The query in Prometheus's own web page.
    pub(crate) fn link(&self, query: &str) -> Option<String> {
        let base = self.base_url().ok().filter(|_| query.len() <= LONGEST_QUERY_IN_LINK)?;
        let query: String = url::form_urlencoded::byte_serialize(query.as_bytes()).collect();
        Some(format!("{base}/graph?g0.expr={}", query.replace('+', "%20")))
    }
}

fn unix_seconds(time: Timestamp) -> String {
    (time.as_millisecond() as f64 / 1000.0).to_string()
}

fn parse<T: DeserializeOwned>(reply: &Reply) -> Result<Fetched<T>> {
    if EXPLAINED_STATUSES.contains(&reply.status()) {
        return Err(match reply.json::<Envelope<IgnoredAny>>() {
            Ok(envelope) => refusal(reply, &envelope),
            Err(_) => unexplained(reply),
        });
    }
    let envelope: Envelope<T> = reply.json()?;
    if envelope.status == Status::Error {
        return Err(refusal(reply, &envelope));
    }
    let said = |kind, messages: Option<Vec<String>>| {
        messages.into_iter().flatten().map(move |message| format!("Prometheus {kind}: {message}"))
    };
    Ok(Fetched {
        data: envelope.data.ok_or_else(|| reply.error("sent a reply with no `data`."))?,
        notes: said("warns", envelope.warnings).chain(said("notes", envelope.infos)).collect(),
    })
}

fn refusal<T>(reply: &Reply, envelope: &Envelope<T>) -> Error {
    let message = envelope.error.as_deref().unwrap_or("no reason given");
    match envelope.error_type.as_deref() {
        kind if kind == Some("timeout") || message.contains("deadline exceeded") => {
            reply.error(format!("timed out: {message}. Ask for fewer series, a shorter period or a larger step."))
        }
        // VictoriaMetrics puts the HTTP status here.
        Some("bad_data" | "execution" | "400" | "422") => {
            Error::caller(format!("Prometheus refused the query: {message}"))
        }
        _ => reply.error(format!("failed: {message}")),
    }
}

/// From a proxy, a server that is still starting, or a TLS port that was sent plain HTTP.
fn unexplained(reply: &Reply) -> Error {
    let body = reply.text().unwrap_or_default().trim();
    let said = if body.is_empty() || body.starts_with('<') {
        String::new()
    } else {
        format!(": {}", text::truncate(body, 300))
    };
    let advice = if reply.status() == 503 { "Try again later." } else { "Check `url` in [prometheus]." };
    reply.error(format!("answered HTTP {}{}. {advice}", reply.status(), said.trim_end_matches('.')))
}
