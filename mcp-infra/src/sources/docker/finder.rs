//! The `[docker]` section, and the first engine that answers.

use std::sync::Arc;

use mcp_common::{Connector, Error, Result, Setup};
use schemars::JsonSchema;
use serde::Deserialize;

use super::address::Search;
use super::client::{DOCKER, Engine};
use super::disk::DiskUsage;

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
        engine.disk_usage().await.map(Some)
    }

    pub(crate) fn is_on(&self) -> bool {
        self.search.is_some()
    }

    pub(crate) fn why_absent(&self) -> &'static str {
        if self.search.is_some() { "no socket was found" } else { "it is switched off" }
    }
}
