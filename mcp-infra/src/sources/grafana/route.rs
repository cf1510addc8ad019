//! How Prometheus or Loki is reached: its own `url`, or else Grafana's data source proxy.

use std::sync::Arc;

use mcp_common::{Error, FailureCause, Reply, Request, Result, ServiceFailure, Upstream};

use super::client::Grafana;
use super::datasource::{DataSource, Kind};

#[derive(Clone)]
pub(crate) struct Route {
    kind: Kind,
    direct: Upstream,
    grafana: Grafana,
    /// Set for a dashboard's query, which names its own data source.
    pinned: Option<Arc<DataSource>>,
}

impl Route {
    pub(crate) fn new(kind: Kind, direct: Upstream, grafana: Grafana) -> Self {
        Self { kind, direct, grafana, pinned: None }
    }

    pub(crate) fn through(&self, source: &DataSource) -> Self {
        Self { pinned: Some(Arc::new(source.clone())), ..self.clone() }
    }

    pub(crate) fn is_configured(&self) -> bool {
        self.direct.is_configured() || self.grafana.is_configured()
    }

    /// False if there is no such service to ask. An error if Grafana could not tell.
    pub(crate) async fn is_present(&self) -> Result<bool> {
        Ok(self.direct.is_configured() || self.proxied_source().await?.is_some())
    }

    /// The service's own address, which is unknown behind the proxy.
    pub(crate) fn base_url(&self) -> Result<&str> {
        self.direct.base_url()
    }

    /// Where requests go, for a person.
    pub(crate) async fn describe(&self) -> Result<String> {
        Ok(match self.proxied_source().await? {
            Some(source) => format!("Grafana's data source \"{}\"", source.name),
            None => self.base_url()?.to_owned(),
        })
    }

    async fn proxied_source(&self) -> Result<Option<DataSource>> {
        match &self.pinned {
            Some(source) => Ok(Some(DataSource::clone(source))),
            None if self.direct.is_configured() || !self.grafana.is_configured() => Ok(None),
            None => self.grafana.usual_data_source(self.kind).await,
        }
    }

    /// `request` is given the segments that go before its own path. For Loki they include `loki/api/v1`.
    pub(crate) async fn fetch<T, P>(&self, request: impl Fn(&[&str]) -> Request, parse: P) -> Result<Arc<T>>
    where
        T: Send + Sync + 'static,
        P: Fn(&Reply) -> Result<T> + Copy + Send + Sync + 'static,
    {
        let root: &[&str] = if self.kind == Kind::Loki { &["loki", "api", "v1"] } else { &[] };
        let Some(source) = self.proxied_source().await? else {
            return match self.direct.base_url() {
                Err(unset) if self.grafana.is_configured() => Err(Error::operator(format!(
                    "{unset} Grafana has no {} data source to stand in for it.",
                    self.kind.name()
                ))),
                _ => self.direct.fetch(request(root), parse).await,
            };
        };
        let (grafana, uid) = (&self.grafana.upstream, source.uid.as_str());
        let parse = move |reply: &Reply| require_data_source_login(reply).and_then(|()| parse(reply));
        let proxy = [&["api", "datasources", "proxy", "uid", uid], root].concat();
        let fetched = match grafana.fetch(request(&proxy), parse).await {
            // Azure's hosted Grafana forwards only this other prefix, below which the Loki plugin adds the root itself.
            Err(refusal) if matches!(refusal.status(), Some(403 | 404)) => {
                let fetched = grafana.fetch(request(&["api", "datasources", "uid", uid, "resources"]), parse).await;
                fetched.map_err(|error| if reached_the_source(&error) { error } else { refusal })
            }
            fetched => fetched,
        };
        fetched.map_err(|error| self.attribute_to(&source, error))
    }

    /// A reply that came through the proxy is the data source's, or is about it.
    fn attribute_to(&self, source: &DataSource, error: Error) -> Error {
        let mut failure = match error {
            Error::Service(failure) if failure.status.is_some() => failure,
            other => return other,
        };
        let (problem, advice) = match failure.status {
            Some(502) => (
                "could not be reached by Grafana (HTTP 502).",
                Some("Check that it runs, and its address in Grafana.".to_owned()),
            ),
            Some(404) => ("answered HTTP 404: it does not serve this path, or its address in Grafana is wrong.", None),
            _ => (failure.problem.as_str(), failure.advice.take()),
        };
        failure.problem = format!("(Grafana's data source \"{}\") {problem}", source.name);
        Error::from(ServiceFailure { service: self.kind.name().to_owned(), advice, ..*failure })
    }
}

/// Grafana turns its data source's 401 into a 400, which would pass for a bad query.
fn require_data_source_login(reply: &Reply) -> Result<()> {
    if reply.status() != 400 || !reply.text().is_ok_and(|said| said.contains("Authentication to data source failed")) {
        return Ok(());
    }
    let failure = ServiceFailure { cause: FailureCause::Denied, ..reply.failure("refused Grafana's login.") };
    Err(failure.with_advice("Check its credentials and tenant header in Grafana.").into())
}

/// Whether a failure is about the query or the data source, and not about the way there.
fn reached_the_source(error: &Error) -> bool {
    matches!(error, Error::Caller(_)) || matches!(error.status(), Some(400 | 413 | 422 | 429 | 502..=504))
}
