//! An engine that is configured: that of `[docker]`, or one of another machine.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use mcp_common::{Connector, Error, FailureCause, Instance, Result, Setup};
use schemars::JsonSchema;
use serde::Deserialize;

use super::address::{Address, Route, Search};
use super::client::{DOCKER, Engine, NAME};
use crate::sources::machine::remote;
use crate::sources::ssh::client::{Login, Ssh};
use crate::sources::ssh::commands::ENGINE_PROBE;
use crate::sources::ssh::pipes::Pipes;

/// What the Docker CLI says where no engine runs.
const NO_SOCKET: &str = "connect: no such file or directory";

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

/// Finds the engine. It is looked for on every call, so one that is started or upgraded later is seen.
#[derive(Clone)]
pub(crate) struct Docker {
    connector: Connector,
    /// `None` when switched off.
    search: Option<Arc<Search>>,
    /// Its name in `[machines]`.
    machine: Option<String>,
    /// Set for a machine that is listed under `ssh`, which need not have an engine.
    ssh: Option<Ssh>,
    /// That machine had the command and no socket at the last look.
    had_no_socket: Arc<AtomicBool>,
    has_peers: bool,
    /// For a login over ssh.
    timeout: Duration,
    /// Those of the last route over ssh.
    pipes: Arc<Mutex<Option<(Route, Pipes)>>>,
    config_file: String,
}

impl Docker {
    /// That of `[docker]`. It `has_peers` if `[machines]` may have other engines.
    pub(crate) fn new(setup: &Setup, timeout: Duration, has_peers: bool) -> Result<Self> {
        let settings: Settings = setup.section(DOCKER.section)?;
        let search = settings.enabled.then(|| Search::from_environment(settings.host));
        Ok(Self { has_peers, ..Self::found_by(search, None, timeout, setup) })
    }

    /// From an entry under `docker` in `[machines]`.
    pub(crate) fn listed(machine: &str, entry: &str, timeout: Duration, setup: &Setup) -> Self {
        Self::found_by(Some(Search::for_entry(entry)), Some(machine.to_owned()), timeout, setup)
    }

    /// The host and port of such an entry, as far as it has them. `None` if it is not valid.
    pub(crate) fn place_of(entry: &str) -> Option<(Option<String>, Option<u16>)> {
        Search::place_of(entry)
    }

    /// Whichever engine the `docker` command of an ssh machine reaches.
    pub(crate) fn beside(ssh: Ssh, setup: &Setup) -> Self {
        let Login { name, destination, timeout } = ssh.login.clone();
        Self { ssh: Some(ssh), ..Self::found_by(Some(Search::over_ssh(destination)), Some(name), timeout, setup) }
    }

    fn found_by(search: Option<Search>, machine: Option<String>, timeout: Duration, setup: &Setup) -> Self {
        Self {
            connector: setup.connector(),
            search: search.map(Arc::new),
            machine,
            ssh: None,
            had_no_socket: Arc::default(),
            has_peers: true,
            timeout,
            pipes: Arc::default(),
            config_file: setup.config_file(),
        }
    }

    /// "Docker", or "Docker on nas".
    pub(crate) fn name(&self) -> String {
        self.machine.as_ref().map_or_else(|| NAME.to_owned(), |machine| format!("{NAME} on {machine}"))
    }

    /// Whether a container's name alone may not say which one is meant.
    pub(crate) fn has_peers(&self) -> bool {
        self.has_peers
    }

    pub(crate) fn ssh(&self) -> Option<&Ssh> {
        self.ssh.as_ref()
    }

    /// The machine that its address names, unless that is this one.
    pub(crate) fn remote_host(&self) -> Option<String> {
        self.first_address()?.remote_host()
    }

    /// A listed engine on a port of this machine may be a tunnel's end, so only a socket counts for those.
    pub(crate) fn is_here(&self) -> bool {
        match self.machine {
            Some(_) => self.first_address().is_some_and(|address| matches!(address.route, Route::Socket(_))),
            None => self.remote_host().is_none(),
        }
    }

    fn first_address(&self) -> Option<Address> {
        self.search.as_ref()?.addresses().ok()?.into_iter().next()
    }

    /// `None` when Docker is switched off, or is neither named nor found.
    pub(crate) async fn engine_if_present(&self) -> Result<Option<Engine>> {
        let Some(search) = &self.search else { return Ok(None) };
        if let Some(ssh) = &self.ssh
            && self.lacks_engine(ssh).await?
        {
            return Ok(None);
        }
        let mut first_failure = None;
        for address in search.addresses()? {
            match self.connect(address).await {
                Ok(engine) => return Ok(Some(engine)),
                Err(error) if self.ssh.is_some() && finds_no_socket(&error) => {
                    self.had_no_socket.store(true, Ordering::Relaxed);
                }
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        first_failure.map_or(Ok(None), Err)
    }

    /// Asks a shell that is open, since a pipe to no engine would cost a login on every call.
    async fn lacks_engine(&self, ssh: &Ssh) -> Result<bool> {
        if !self.had_no_socket.load(Ordering::Relaxed) {
            return Ok(!remote::introduction(ssh).await?.has_docker);
        }
        let ending = ssh.run(ENGINE_PROBE, &[], |_| ControlFlow::Continue(())).await?;
        let lacks = ending.is_none_or(|ending| ending.stderr.contains(NO_SOCKET));
        self.had_no_socket.store(lacks, Ordering::Relaxed);
        Ok(lacks)
    }

    async fn connect(&self, address: Address) -> Result<Engine> {
        let (name, mut login) = (self.name(), None);
        let instance = match &address.route {
            Route::Socket(path) => Instance::at_socket(name, path),
            Route::Http(url, None) => Instance::at_url(name, url.clone()),
            Route::Http(url, Some(tls)) => Instance::at_url(name, url.clone()).with_trust(tls.trust()?),
            Route::Ssh(destination, socket) => {
                let called = self.machine.clone().or_else(|| address.remote_host()).unwrap_or_default();
                let login = login.insert(Login {
                    name: format!("{NAME} on {called}"),
                    destination: destination.clone(),
                    timeout: self.timeout,
                });
                let pipes = self.pipes_along(&address.route, || Pipes::new(login.clone(), socket.as_deref()));
                Instance::carried_by(name, move |request| Box::pin(pipes.clone().send(request)))
            }
        };
        let greeting = Engine::greet(self.connector.connect(&DOCKER, instance)?, address, self.machine.clone());
        match login {
            Some(login) => tokio::time::timeout(self.timeout, greeting).await.map_err(|_| login.silent())?,
            None => greeting.await,
        }
    }

    fn pipes_along(&self, route: &Route, open: impl FnOnce() -> Pipes) -> Pipes {
        let mut kept = self.pipes.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|(earlier, _)| earlier != route);
        kept.get_or_insert_with(|| (route.clone(), open())).1.clone()
    }

    pub(crate) fn is_on(&self) -> bool {
        self.search.is_some()
    }

    pub(crate) fn why_absent(&self) -> &'static str {
        match (&self.search, &self.ssh) {
            (None, _) => "it is switched off for this machine",
            (_, Some(_)) => "no `docker` command with a socket was found",
            _ => "no socket was found",
        }
    }

    /// For an engine that is not present. It says how to get one.
    pub(crate) fn absence(&self) -> Error {
        let (name, why, file) = (self.name(), self.why_absent(), &self.config_file);
        let fix = if self.search.is_some() { "Start it, or set `host`" } else { "Set `enabled = true`" };
        let advice = self.machine.is_none().then(|| format!(" {fix} in the [docker] section of {file}."));
        Error::operator(format!("{name} is not available: {why}.{}", advice.unwrap_or_default()))
    }
}

fn finds_no_socket(error: &Error) -> bool {
    error
        .service_failure()
        .is_some_and(|failure| failure.cause == FailureCause::Status && failure.said.contains(NO_SOCKET))
}
