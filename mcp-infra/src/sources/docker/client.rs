//! The Docker Engine API. Its socket is as good as root, so only the paths in [`Question`] are ever asked.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, future, stream};
use jiff::{SignedDuration, Timestamp};
use mcp_common::{Error, Reply, Request, Result, Service, Upstream};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use super::address::Address;
use super::container::{self, Container};
use super::details::Details;
use super::disk::{DiskUsage, SystemDf};
use super::events::Event;
use super::failure::explain;
use super::log::Log;
use super::log_size::{Access, log_sizes};
use super::usage::{Stats, Usage};
use super::version::Version;
use super::{pipe, podman};
use crate::model::identity::Marks;
use crate::model::time::Window;
use crate::sources::machine;
use crate::sources::ssh::pipes::MOST_PIPES;

pub(crate) const NAME: &str = "Docker";
pub(super) static DOCKER: Service = Service::new(NAME, "docker");
const INSPECTIONS_AT_ONCE: usize = 16;
/// Each takes up to three connections, and a process may have as few as 256 open files.
const CONTAINERS_AT_ONCE: usize = 70;
const BETWEEN_SAMPLES: Duration = Duration::from_secs(1);
/// Without it the engine holds each request for one or two seconds, which the few pipes over ssh cannot afford.
const FIRST_API_WITH_ONE_SHOT: &str = "1.41";
/// The year 2000. Reproducible builds say 1970 or 1980.
const EARLIEST_TRUE_BUILD: i64 = 946_684_800;
const TIME_FOR_MARKS: Duration = Duration::from_secs(2);
/// Asked for beyond the period, to learn whether Podman's event log reaches back to its start.
const EVENTS_MARGIN: SignedDuration = SignedDuration::from_hours(24);

enum Question<'a> {
    Containers,
    Inspect(&'a str),
    /// In Podman's own API.
    InspectNatively(&'a str),
    Logs(&'a str),
    Stats(&'a str),
    Events,
    DiskUsage,
    Images,
    Info,
}

/// An engine that has answered, for the length of one call.
pub(crate) struct Engine {
    upstream: Upstream,
    address: Address,
    version: Version,
    api: String,
    /// Its name in `[machines]`.
    machine: Option<String>,
    /// Over ssh, measuring leaves a pipe for the other questions.
    samplers: Semaphore,
}

impl Engine {
    pub(super) async fn greet(upstream: Upstream, address: Address, machine: Option<String>) -> Result<Self> {
        let samplers = Semaphore::new(if address.is_over_ssh() { MOST_PIPES - 1 } else { CONTAINERS_AT_ONCE });
        let mut engine = Self { upstream, address, version: Version::default(), api: String::new(), machine, samplers };
        engine.version = engine.json(Request::get(["version"]).never_retry()).await?;
        engine.api =
            engine.version.agreed_api().ok_or_else(|| Error::service(NAME, "did not say which API it speaks."))?;
        Ok(engine)
    }

    /// "27.3.1 (API 1.47) at /run/docker.sock (from DOCKER_HOST)"
    pub(crate) fn describe(&self) -> String {
        let make = if self.is_podman() { "Podman " } else { "" };
        format!("{make}{} (API {}) at {}", self.version.release, self.api, self.address)
    }

    pub(crate) fn is_podman(&self) -> bool {
        self.version.is_podman()
    }

    /// How many containers may be asked about together.
    pub(crate) fn most_at_once(&self) -> usize {
        if self.address.is_named_pipe() { pipe::MOST_AT_ONCE } else { CONTAINERS_AT_ONCE }
    }

    /// The name of the machine that it runs on.
    pub(crate) fn host(&self) -> String {
        self.machine.clone().or_else(|| self.address.remote_host()).unwrap_or_else(machine::name)
    }

    /// What tells it and its machine from others. Empty if it does not say, as behind a socket proxy.
    pub(crate) async fn marks(&self) -> Marks {
        #[derive(Clone, Default, Deserialize)]
        #[serde(default)]
        struct Info {
            #[serde(rename = "ID")]
            id: String,
            #[serde(rename = "Name")]
            hostname: String,
        }

        let info = tokio::time::timeout(TIME_FOR_MARKS, self.json::<Info>(self.request(&Question::Info).never_retry()));
        let Info { id, hostname } = info.await.ok().and_then(Result::ok).unwrap_or_default();
        // Podman makes a new id up for each reply.
        let [engine_id, hostname] = [id, hostname].map(|mark| Some(mark).filter(|mark| !mark.is_empty()));
        Marks { hostname, engine_id: engine_id.filter(|_| !self.is_podman()), ..Marks::default() }
    }

    /// When each image was built, by its id. One that is built to be reproducible has no date.
    pub(crate) async fn image_dates(&self) -> Result<HashMap<String, Timestamp>> {
        #[derive(Clone, Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Image {
            id: String,
            created: i64,
        }

        let images: Vec<Image> = self.json(self.request(&Question::Images).never_retry()).await?;
        let dated = images.into_iter().filter(|image| image.created > EARLIEST_TRUE_BUILD);
        Ok(dated.filter_map(|image| Some((image.id, Timestamp::from_second(image.created).ok()?))).collect())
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
    pub(crate) async fn active_in(&self, containers: Vec<Container>, window: Window) -> Result<Vec<Container>> {
        let keep = |container: Container| async move {
            let stopped_since = |details: Details| {
                details.created <= window.end && details.state.finished_at.is_some_and(|at| at >= window.start)
            };
            let is_active = container.state.is_active() || self.inspect(&container).await?.is_some_and(stopped_since);
            Ok(is_active.then_some(container))
        };
        let kept = stream::iter(containers).map(keep).buffered(INSPECTIONS_AT_ONCE);
        kept.try_filter_map(future::ok).try_collect().await
    }

    /// `None` for a container that has been removed since it was listed.
    pub(crate) async fn inspect(&self, container: &Container) -> Result<Option<Details>> {
        if self.version.records_stops_by_user() {
            let request = self.request(&Question::InspectNatively(container.name())).never_retry();
            // A socket proxy may pass only Docker's paths.
            if let Ok(mut details) = self.json::<Details>(request).await {
                // Podman leaves it out when it is false.
                details.state.stopped_by_user.get_or_insert(false);
                return Ok(Some(podman::details_as_dockers(details, Timestamp::now())));
            }
        }
        let details = self.json_if_present(self.request(&Question::Inspect(container.name()))).await?;
        Ok(if self.is_podman() {
            details.map(|own| podman::details_as_dockers(own, Timestamp::now()))
        } else {
            details
        })
    }

    /// Takes one to two seconds. `None` for a container that is no longer running.
    pub(crate) async fn usage(&self, container: &Container) -> Result<Option<Usage>> {
        let mut request = self.request(&Question::Stats(container.name())).query("stream", false);
        if self.address.is_over_ssh() && self.api.as_str() >= FIRST_API_WITH_ONE_SHOT {
            request = request.query("one-shot", true);
        }
        let sample = || async {
            let _permit = self.samplers.acquire().await;
            self.json_if_present::<Stats>(request.clone()).await
        };
        let stats = match sample().await? {
            Some(first) if first.is_lone_sample() => {
                tokio::time::sleep(BETWEEN_SAMPLES).await;
                sample().await?.map(|second| second.after(first))
            }
            stats => stats,
        };
        Ok(stats.and_then(|stats| stats.usage()))
    }

    /// Of every kind, oldest first, up to the window's end. They begin before its start if the engine remembers so far back.
    pub(crate) async fn events(&self, window: Window) -> Result<Vec<Event>> {
        let parse = |reply: &Reply| {
            let events: Result<_, _> = serde_json::Deserializer::from_slice(reply.bytes()).into_iter().collect();
            events.map_err(|error| reply.error(format!("sent events of an unexpected shape: {error}.")))
        };
        let request = self.request(&Question::Events);
        if !self.is_podman() {
            // Docker keeps so few that all are asked for.
            let request =
                request.query("since", unix_time(Timestamp::UNIX_EPOCH)).query("until", unix_time(window.end));
            return self.fetch(request, parse).await;
        }
        // With `until`, Podman stops reading its file of events at that time of day, however much is unread.
        let start = window.start.checked_sub(EVENTS_MARGIN).unwrap_or(window.start);
        let events = self.fetch(request.query("since", unix_time(start)).query("stream", false), parse).await?;
        Ok(podman::events_as_dockers(events, window.end))
    }

    /// The engine adds up every volume's files for this, which can take many seconds.
    pub(crate) async fn disk_usage(&self, access: Access<'_>) -> Result<DiskUsage> {
        let sizes = self.json::<SystemDf>(self.request(&Question::DiskUsage).never_retry());
        let (sizes, logs) = tokio::join!(sizes, log_sizes(self, access));
        Ok(sizes?.usage(logs))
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
        let stream = self.send(request, |request| self.upstream.stream(request)).await?;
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
            Question::InspectNatively(name) => {
                return Request::get([podman::NATIVE_API, "libpod", "containers", name, "json"]);
            }
            Question::Logs(name) => &["containers", name, "logs"],
            Question::Stats(name) => &["containers", name, "stats"],
            Question::Events => &["events"],
            Question::DiskUsage => &["system", "df"],
            Question::Images => &["images", "json"],
            Question::Info => &["info"],
        };
        Request::get([format!("v{}", self.api).as_str()].iter().chain(path))
    }

    async fn json<T: DeserializeOwned + Clone + Send + Sync + 'static>(&self, request: Request) -> Result<T> {
        self.fetch(request, parse_json).await
    }

    async fn json_if_present<T>(&self, request: Request) -> Result<Option<T>>
    where
        T: DeserializeOwned + Clone + Send + Sync + 'static,
    {
        let parse = |reply: &Reply| if reply.status() == 404 { Ok(None) } else { parse_json(reply).map(Some) };
        self.fetch(request.expecting(&[404]), parse).await
    }

    async fn fetch<T: Clone + Send + Sync + 'static>(
        &self,
        request: Request,
        parse: fn(&Reply) -> Result<T>,
    ) -> Result<T> {
        self.send(request, |request| self.upstream.fetch(request, parse)).await.map(Arc::unwrap_or_clone)
    }

    async fn send<T, F: Future<Output = Result<T>>>(&self, request: Request, send: impl Fn(Request) -> F) -> Result<T> {
        let outcome = if self.address.is_named_pipe() {
            pipe::when_free(|| send(request.clone().never_retry())).await
        } else {
            send(request).await
        };
        outcome.map_err(|error| explain(error, &self.address))
    }
}

/// The usual words for a web page name `url`, a key that `[docker]` does not have.
fn parse_json<T: DeserializeOwned>(reply: &Reply) -> Result<T> {
    if reply.bytes().trim_ascii_start().starts_with(b"<") {
        return Err(
            reply.error("sent a web page in place of JSON: perhaps a login or error page, or its address is wrong.")
        );
    }
    reply.json()
}

/// The engine takes 0 for "no limit", and nothing earlier.
fn unix_time(time: Timestamp) -> String {
    format!("{}.{:09}", time.as_second().max(1), time.subsec_nanosecond().max(0))
}
