//! Asks Prometheus, on a fixed list of read-only paths.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use mcp_common::{Error, FailureCause, Reply, Request, Result, Service, ServiceFailure, Setup};
use serde::de::{DeserializeOwned, IgnoredAny};

use super::wire::{Envelope, Status};
use crate::model::metrics::evaluation::Evaluation;
use crate::model::metrics::rewrite;
use crate::model::metrics::series::{QueryResult, is_plain_name};
use crate::model::time::Window;
use crate::sources::grafana::client::{Grafana, MISSING_TENANT};
use crate::sources::grafana::datasource::{DataSource, Kind};
use crate::sources::grafana::route::Route;

static SERVICE: Service = Service {
    usual_variables: &[("url", "PROMETHEUS_URL")],
    hints: &[MISSING_TENANT],
    ..Service::new("Prometheus", "prometheus")
};

/// How long any reply is reused.
pub(crate) const FRESH_FOR: Duration = Duration::from_secs(5);
/// A label is a dozen bytes of JSON, and two allocations once it is parsed.
pub(crate) const GROWTH_OF_LABELS: usize = 6;
/// Escaped, a query this long still fits the 8 kB that proxies allow a URL.
const LONGEST_QUERY_IN_URL: usize = 2000;
const LONGEST_QUERY_IN_LINK: usize = 200;
/// These come with Prometheus's own explanation. 503 is a query's timeout, which a retry would only repeat.
const EXPLAINED_STATUSES: &[u16] = &[400, 422, 503];
const LONGEST_MESSAGE: usize = 1000;
/// How a store says that it has no such API.
const NO_SUCH_PATH: [u16; 3] = [400, 404, 501];

/// The `data` of a reply, with what the server said about it.
#[derive(Debug)]
pub(crate) struct Fetched<T> {
    pub data: T,
    /// "Prometheus" or "Loki".
    pub service: &'static str,
    /// In the server's own words.
    pub warnings: Vec<String>,
    pub infos: Vec<String>,
}

impl<T> Fetched<T> {
    /// A store that answers in part, as Thanos does when one of its own is down, says so in a warning.
    /// Those about the query itself begin with "PromQL".
    pub(crate) fn require_complete(&self) -> Result<()> {
        let gap = self.warnings.iter().find(|warning| !warning.starts_with("PromQL"));
        gap.map_or(Ok(()), |gap| Err(Error::service(self.service, format!("gave a partial answer: {gap}"))))
    }

    /// Its warnings and infos, worded for an answer.
    pub(crate) fn notes(&self) -> Vec<String> {
        let warnings = self.warnings.iter().map(|warning| format!("{} warns: {warning}", self.service));
        warnings.chain(self.infos.iter().map(|info| format!("{} notes: {info}", self.service))).collect()
    }
}

#[derive(Clone)]
pub(crate) struct Prometheus {
    route: Route,
}

impl Prometheus {
    pub(crate) fn new(setup: &Setup, grafana: &Grafana) -> Result<Self> {
        Ok(Self { route: Route::new(Kind::Prometheus, setup.upstream(&SERVICE)?, grafana.clone()) })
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

    /// Prometheus 3 lists a name such as `http.requests` bare but takes it only in quotes, so a refused query is tried so too.
    pub(crate) async fn query(&self, query: &str, when: Evaluation) -> Result<Arc<Fetched<QueryResult>>> {
        let outcome = self.evaluate(query, when).await;
        let Err(Error::Caller(refusal)) = &outcome else { return outcome };
        let Some(quoted) = rewrite::quote_dotted_names(query) else { return outcome };
        self.evaluate(&quoted, when).await.map_err(|error| match error {
            Error::Caller(_) => Error::caller(format!(
                "{refusal}. A name with a dot needs Prometheus 3, and quotes, as in {{\"http.requests\"}}."
            )),
            other => other,
        })
    }

    async fn evaluate(&self, query: &str, when: Evaluation) -> Result<Arc<Fetched<QueryResult>>> {
        match when {
            Evaluation::At(time) => self.get(&["query"], &[("query", query), ("time", &unix_seconds(time))]).await,
            Evaluation::Over(range) => {
                let [start, end] = [range.window.start, range.window.end].map(unix_seconds);
                let step = range.step.as_secs_f64().to_string();
                self.get(&["query_range"], &[("query", query), ("start", &start), ("end", &end), ("step", &step)]).await
            }
        }
    }

    /// The names of the labels of all series, or of those that match a selector.
    pub(crate) async fn label_names(&self, selector: Option<&str>) -> Result<Arc<Fetched<Vec<String>>>> {
        self.get(&["labels"], selector.map(|selector| ("match[]", selector)).as_slice()).await
    }

    /// The values of a label, in all series or in those that match a selector.
    pub(crate) async fn label_values(&self, label: &str, selector: Option<&str>) -> Result<Arc<Fetched<Vec<String>>>> {
        self.label_values_within(label, selector.as_slice(), None).await
    }

    /// The same, in the series that match any of `selectors`. Without a window, as far back as the server's default.
    pub(crate) async fn label_values_within(
        &self,
        label: &str,
        selectors: &[&str],
        window: Option<Window>,
    ) -> Result<Arc<Fetched<Vec<String>>>> {
        let ends = window.map(|window| {
            [("start", window.start), ("end", window.end)].map(|(name, time)| (name, time.as_second().to_string()))
        });
        let mut parameters: Vec<_> = ends.iter().flatten().map(|(name, time)| (*name, time.as_str())).collect();
        parameters.extend(selectors.iter().map(|selector| ("match[]", *selector)));
        let values: Arc<Fetched<Vec<String>>> = self.get(&["label", &path_name(label), "values"], &parameters).await?;
        if !values.data.is_empty() || is_plain_name(label) {
            return Ok(values);
        }
        // Thanos takes the name as it is written. A store that refuses that has already said that there are none.
        Ok(self.get(&["label", label, "values"], &parameters).await.unwrap_or(values))
    }

    /// The `data` of any read-only path below `api/v1`. Every request goes through here.
    pub(in crate::sources) async fn get<T>(&self, path: &[&str], parameters: &[(&str, &str)]) -> Result<Arc<Fetched<T>>>
    where
        T: DeserializeOwned + Send + Sync + 'static,
    {
        let takes_a_form = match path {
            ["query" | "query_range" | "labels"] => true,
            ["metadata" | "targets" | "rules"] | ["label", _, "values"] => false,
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
        let base = self.route.base_url().ok().filter(|_| query.len() <= LONGEST_QUERY_IN_LINK)?;
        let query: String = url::form_urlencoded::byte_serialize(query.as_bytes()).collect();
        Some(format!("{base}/graph?g0.expr={}", query.replace('+', "%20")))
    }
}

/// In a path, Prometheus 3 wants `http.status_code` as `U__http_2e_status__code`.
fn path_name(label: &str) -> String {
    if is_plain_name(label) {
        return label.to_owned();
    }
    label.chars().fold("U__".to_owned(), |name, character| match character {
        '_' => name + "__",
        _ if character.is_ascii_alphanumeric() => format!("{name}{character}"),
        _ => format!("{name}_{:x}_", u32::from(character)),
    })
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
    let quoted = |messages: Option<Vec<String>>| {
        messages.into_iter().flatten().map(|message| reply.quote(&message, LONGEST_MESSAGE))
    };
    let partial = envelope.is_partial.then(|| "some storage nodes did not answer (isPartial).".to_owned());
    Ok(Fetched {
        data: envelope.data.ok_or_else(|| reply.error("sent a reply with no `data`."))?,
        service: SERVICE.name,
        warnings: quoted(envelope.warnings).chain(partial).collect(),
        infos: quoted(envelope.infos).collect(),
    })
}

fn refusal<T>(reply: &Reply, envelope: &Envelope<T>) -> Error {
    let message = reply.quote(envelope.error.as_deref().unwrap_or("no reason given"), LONGEST_MESSAGE);
    match envelope.error_type.as_deref() {
        kind if kind == Some("timeout") || message.contains("deadline exceeded") => {
            let failure =
                ServiceFailure { cause: FailureCause::Timeout, ..reply.failure(format!("timed out: {message}.")) };
            failure.with_advice("Ask for fewer series, a shorter period or a larger step.").into()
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
    let said =
        if body.is_empty() || body.starts_with('<') { String::new() } else { format!(": {}", reply.quote(body, 300)) };
    let advice = if reply.status() == 503 { "Try again later." } else { "Check `url` in [prometheus]." };
    reply.failure(format!("answered HTTP {}{}.", reply.status(), said.trim_end_matches('.'))).with_advice(advice).into()
}

pub(crate) fn lacks_the_path(error: &Error) -> bool {
    error.status().is_some_and(|status| NO_SUCH_PATH.contains(&status))
}
