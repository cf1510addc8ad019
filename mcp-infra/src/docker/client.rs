//! The Docker Engine API. Its socket is as good as root, so only the paths in [`Question`] are ever asked.

use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, future, stream};
use jiff::Timestamp;
use mcp_common::{Connector, Error, Reply, Request, Result, Service, Setup, Upstream};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::address::{Address, Route, Search};
use super::container::{self, Container, Details};
use super::disk::{DiskUsage, SystemDf};
use super::events::Event;
use super::failure::explain;
use super::log::Log;
use super::usage::{Stats, Usage};
use crate::machine;
use crate::time::Window;

pub(super) const NAME: &str = "Docker";
static DOCKER: Service = Service::new(NAME, "docker");
/// The newest API whose replies are known to have the shapes read here.
const NEWEST_API: (u32, u32) = (1, 47);
const INSPECTIONS_AT_ONCE: usize = 16;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
struct Settings {
    enabled: bool,
    host: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { enabled: true, host: None }
    }
}

/// The way to find the engine. It is looked for on every call, so one that is started or upgraded later is seen.
#[derive(Clone)]
pub(crate) struct Docker {
    connector: Connector,
    /// `None` when switched off.
    search: Option<Arc<Search>>,
    config_file: String,
}

impl Docker {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        let settings: Settings = setup.section(DOCKER.section)?;
        let search = settings.enabled.then(|| Arc::new(Search::from_environment(settings.host)));
        Ok(Self { connector: setup.connector(), search, config_file: setup.config_file() })
    }

    /// The engine, or an error that says how to get one.
    pub(crate) async fn engine(&self) -> Result<Engine> {
        let fix = if self.search.is_some() { "Start it, or set `host`" } else { "Set `enabled = true`" };
        self.engine_if_present().await?.ok_or_else(|| {
            let (why, file) = (self.why_absent(), &self.config_file);
            Error::operator(format!("Docker is not available: {why}. {fix} in the [docker] section of {file}."))
        })
    }

    /// `None` when Docker is switched off, or is neither named nor found.
    pub(crate) async fn engine_if_present(&self) -> Result<Option<Engine>> {
        let Some(search) = &self.search else { return Ok(None) };
        let mut first_failure = None;
        for address in search.addresses()? {
            match Engine::connect(&self.connector, address).await {
                Ok(engine) => return Ok(Some(engine)),
                Err(error) => first_failure.get_or_insert(error),
            };
        }
        first_failure.map_or(Ok(None), Err)
    }

    /// What images, containers, volumes and build cache take. `None` as for [`Self::engine_if_present`].
    /// The engine adds up every volume's files for this, which can take many seconds.
    pub(crate) async fn disk_usage(&self) -> Result<Option<DiskUsage>> {
        let Some(engine) = self.engine_if_present().await? else { return Ok(None) };
        let df: SystemDf = engine.json(engine.request(&Question::DiskUsage).never_retry()).await?;
        Ok(Some(df.usage()))
    }

    pub(crate) fn why_absent(&self) -> &'static str {
        if self.search.is_some() { "no socket was found" } else { "it is switched off" }
    }
}

enum Question<'a> {
    Containers,
    Inspect(&'a str),
    Logs(&'a str),
    Stats(&'a str),
    Events,
    DiskUsage,
}

#[derive(Deserialize)]
struct Version {
    #[serde(rename = "Version")]
    release: String,
    #[serde(rename = "ApiVersion")]
    newest_api: String,
    #[serde(rename = "MinAPIVersion")]
    oldest_api: Option<String>,
}

impl Version {
    fn agreed_api(&self) -> Option<String> {
        let parse = |text: &str| {
            let (major, minor) = text.split_once('.')?;
            Some((major.parse().ok()?, minor.parse().ok()?))
        };
        let oldest = self.oldest_api.as_deref().and_then(parse).unwrap_or_default();
        let (major, minor) = parse(&self.newest_api)?.min(NEWEST_API).max(oldest);
        Some(format!("{major}.{minor}"))
    }
}

/// An engine that has answered, for the length of one call.
pub(crate) struct Engine {
    upstream: Upstream,
    address: Address,
    release: String,
    api: String,
}

impl Engine {
    async fn connect(connector: &Connector, address: Address) -> Result<Self> {
        let upstream = match &address.route {
            Route::Socket(path) => connector.socket(&DOCKER, path)?,
            Route::Http(url) => connector.url(&DOCKER, url.as_str())?,
        };
        let request = Request::get(["version"]).never_retry();
        let version: Arc<Version> =
            upstream.fetch(request, |reply| reply.json()).await.map_err(|error| explain(error, &address))?;
        let api = version.agreed_api().ok_or_else(|| Error::service(NAME, "did not say which API it speaks."))?;
        Ok(Self { upstream, address, release: version.release.clone(), api })
    }

    /// "27.3.1 (API 1.47) at /run/docker.sock (from DOCKER_HOST)"
    pub(super) fn describe(&self) -> String {
        format!("{} (API {}) at {}", self.release, self.api, self.address)
    }

    /// The name of the machine that it runs on.
    pub(super) fn host(&self) -> String {
        self.address.remote_host().unwrap_or_else(machine::name)
    }

    /// Every container, the stopped ones too, by name.
    pub(crate) async fn containers(&self) -> Result<Vec<Container>> {
        let mut containers: Vec<Container> = self.json(self.request(&Question::Containers).query("all", 1)).await?;
        containers.sort_by(|a, b| a.name().cmp(b.name()));
        Ok(containers)
    }

    /// Those that are running, paused, or between two restarts.
    pub(crate) async fn running(&self) -> Result<Vec<Container>> {
        Ok(self.containers().await?.into_iter().filter(|container| container.state.is_active()).collect())
    }

    /// Those that may have written a line within `window`: the running ones, and those that stopped after its start.
    pub(crate) async fn active_in(&self, window: Window) -> Result<Vec<Container>> {
        let keep = |container: Container| async move {
            let stopped_since = |details: Details| {
                details.created <= window.end && details.state.finished_at.is_some_and(|at| at >= window.start)
            };
            let is_active = container.state.is_active() || self.inspect(&container).await?.is_some_and(stopped_since);
            Ok(is_active.then_some(container))
        };
        let kept = stream::iter(self.containers().await?).map(keep).buffered(INSPECTIONS_AT_ONCE);
        kept.try_filter_map(future::ok).try_collect().await
    }

    /// By name, id, Compose service or a part of its name. An unknown or ambiguous name is an error with candidates.
    pub(crate) async fn find(&self, name: &str) -> Result<Container> {
        container::find(&self.containers().await?, name).cloned()
    }

    /// The containers of a Compose project, the stopped ones too. An unknown project is an error with candidates.
    pub(crate) async fn project(&self, name: &str) -> Result<Vec<Container>> {
        container::of_project(&self.containers().await?, name)
    }

    /// `None` for a container that has been removed since it was listed.
    pub(super) async fn inspect(&self, container: &Container) -> Result<Option<Details>> {
        self.json_if_present(self.request(&Question::Inspect(container.name()))).await
    }

    /// Takes one to two seconds. `None` for a container that is no longer running.
    pub(super) async fn usage(&self, container: &Container) -> Result<Option<Usage>> {
        let request = self.request(&Question::Stats(container.name())).query("stream", false);
        Ok(self.json_if_present::<Stats>(request).await?.and_then(|stats| stats.usage()))
    }

    /// Of every kind, oldest first: only then does the first one show how far back the engine remembers.
    pub(super) async fn events(&self, window: Window) -> Result<Vec<Event>> {
        let request = self
            .request(&Question::Events)
            .query("since", unix_time(window.start))
            .query("until", unix_time(window.end));
        self.fetch(request, |reply| {
            let events: Result<_, _> = serde_json::Deserializer::from_slice(reply.bytes()).into_iter().collect();
            events.map_err(|error| reply.error(format!("sent events of an unexpected shape: {error}.")))
        })
        .await
    }

    /// The log's lines, oldest first. They are not masked.
    ///
    /// The engine takes the `tail` of the whole log before it applies `window`, so a window that ends in the past needs `None`.
    pub(crate) async fn log(&self, container: &Container, window: Option<Window>, tail: Option<usize>) -> Result<Log> {
        let details = self.inspect(container).await?.ok_or_else(|| container::removed(container.name()))?;
        self.log_of_inspected(container.name(), &details, window, tail).await
    }

    /// Only a container's details tell how its log is framed.
    pub(super) async fn log_of_inspected(
        &self,
        name: &str,
        details: &Details,
        window: Option<Window>,
        tail: Option<usize>,
    ) -> Result<Log> {
        let mut request =
            self.request(&Question::Logs(name)).query("stdout", 1).query("stderr", 1).query("timestamps", 1);
        if let Some(window) = window {
            request = request.query("since", unix_time(window.start)).query("until", unix_time(window.end));
        }
        if let Some(tail) = tail {
            request = request.query("tail", tail);
        }
        let request = request.accept("*/*").expecting(&[501]);
        let stream = self.upstream.stream(request).await.map_err(|error| explain(error, &self.address))?;
        if stream.status() == 501 {
            let driver = &details.host_config.log_config.driver;
            return Err(Error::service(
                NAME,
                format!("cannot read the logs of {name}, whose log driver is \"{driver}\"."),
            ));
        }
        Ok(Log::new(stream, details.config.tty))
    }

    fn request(&self, question: &Question<'_>) -> Request {
        let path: &[&str] = match question {
            Question::Containers => &["containers", "json"],
            Question::Inspect(name) => &["containers", name, "json"],
            Question::Logs(name) => &["containers", name, "logs"],
            Question::Stats(name) => &["containers", name, "stats"],
            Question::Events => &["events"],
            Question::DiskUsage => &["system", "df"],
        };
        Request::get([format!("v{}", self.api).as_str()].iter().chain(path))
    }

    async fn json<T: DeserializeOwned + Clone + Send + Sync + 'static>(&self, request: Request) -> Result<T> {
        self.fetch(request, |reply| reply.json()).await
    }

    async fn json_if_present<T>(&self, request: Request) -> Result<Option<T>>
    where
        T: DeserializeOwned + Clone + Send + Sync + 'static,
    {
        let parse = |reply: &Reply| if reply.status() == 404 { Ok(None) } else { reply.json().map(Some) };
        self.fetch(request.expecting(&[404]), parse).await
    }

    async fn fetch<T: Clone + Send + Sync + 'static>(
        &self,
        request: Request,
        parse: fn(&Reply) -> Result<T>,
    ) -> Result<T> {
        self.upstream
            .fetch(request, parse)
            .await
            .map(Arc::unwrap_or_clone)
            .map_err(|error| explain(error, &self.address))
    }
}

/// The engine takes 0 for "no limit", and nothing earlier.
fn unix_time(time: Timestamp) -> String {
    format!("{}.{:09}", time.as_second().max(1), time.subsec_nanosecond().max(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_agreed_api_is_one_that_the_engine_speaks() {
        let agreed = |newest: &str, oldest: &str| {
            Version { release: String::new(), newest_api: newest.into(), oldest_api: Some(oldest.into()) }.agreed_api()
        };
        assert_eq!(agreed("1.41", "1.12").unwrap(), "1.41");
        assert_eq!(agreed("1.52", "1.44").unwrap(), "1.47");
        assert_eq!(agreed("1.100", "1.50").unwrap(), "1.50");
        assert_eq!(agreed("", ""), None);
    }
}
