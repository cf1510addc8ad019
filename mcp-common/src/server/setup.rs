//! What a server builds its toolsets from.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::config::{CacheSettings, Config, ServerSettings, ServiceSettings};
use crate::upstream::{Caches, Clients};
use crate::{Connector, Error, Result, Server, Service, Upstream, text, zone};

const BYTES_PER_MB: u64 = 1 << 20;

/// The configuration, and the caches and HTTP clients that all toolsets share.
pub struct Setup {
    pub(crate) config: Config,
    /// The entries of `disabled_toolsets` that have this server's prefix, without it.
    disabled: Vec<String>,
    pub(crate) settings: ServerSettings,
    pub(super) caches: Arc<Caches>,
    clients: Arc<Clients>,
    upstreams: RefCell<HashMap<&'static str, Upstream>>,
    /// One sentence for each service that has credentials and no address.
    without_url: RefCell<Vec<String>>,
    pub(super) added_instructions: RefCell<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
struct WithOwnKeys<T> {
    #[serde(flatten)]
    usual: ServiceSettings,
    #[serde(flatten)]
    own: T,
}

impl Setup {
    pub(crate) fn new(server: &Server, config: Config) -> Result<Self> {
        let mut settings: ServerSettings = config.section("server", &[])?;
        settings.zone =
            zone::configured(&settings.timezone).map_err(|problem| config.invalid("server", "timezone", &problem))?;
        let prefix = format!("{}.", server.short_name());
        let own_name = |entry: &String| Some(entry.trim().to_lowercase().strip_prefix(&prefix)?.to_owned());
        let disabled = settings.disabled_toolsets.iter().filter_map(own_name).collect();
        let cache: CacheSettings = config.section("cache", &[])?;
        let disk = config.cache_dir(&cache).filter(|_| cache.disk).map(|dir| (dir, cache.disk_mb * BYTES_PER_MB));
        Ok(Self {
            config,
            disabled,
            settings,
            caches: Arc::new(Caches::new(server.data, cache.memory_mb * BYTES_PER_MB, disk)),
            clients: Arc::new(Clients::new(format!("{}/{}", server.name, server.version))),
            upstreams: RefCell::default(),
            without_url: RefCell::default(),
            added_instructions: RefCell::default(),
        })
    }

    /// A section of the server's own, as a struct with `#[serde(default)]`.
    pub fn section<T: DeserializeOwned + JsonSchema + 'static>(&self, name: &'static str) -> Result<T> {
        self.config.section(name, &[])
    }

    /// The way to a service. Toolsets that ask for the same service share its rate limit.
    pub fn upstream(&self, service: &'static Service) -> Result<Upstream> {
        let settings: ServiceSettings = self.config.section(service.section, service.usual_variables)?;
        self.connect(service, &settings)
    }

    /// The same, for a service whose section also has the keys of `T`, a struct with `#[serde(default)]`.
    pub fn upstream_with<T>(&self, service: &'static Service) -> Result<(Upstream, T)>
    where
        T: DeserializeOwned + JsonSchema + 'static,
    {
        let both: WithOwnKeys<T> = self.config.section(service.section, service.usual_variables)?;
        Ok((self.connect(service, &both.usual)?, both.own))
    }

    /// For a service whose address is found later, in place of a `url` in its section.
    pub fn connector(&self) -> Connector {
        Connector::new(Arc::clone(&self.caches), Arc::clone(&self.clients))
    }

    fn connect(&self, service: &'static Service, settings: &ServiceSettings) -> Result<Upstream> {
        if let Some(known) = self.upstreams.borrow().get(service.section) {
            return Ok(known.clone());
        }
        let upstream = Upstream::new(service, settings, &self.config, Arc::clone(&self.caches), &self.clients)?;
        let credentials = settings.credential_keys();
        if !upstream.is_configured() && !credentials.is_empty() {
            let (section, credentials, file) = (service.section, text::list(credentials), self.config_file());
            self.without_url.borrow_mut().push(format!(
                "[{section}] has {credentials} but no `url`, so it is ignored. Add `url` to it in {file}."
            ));
        }
        self.upstreams.borrow_mut().insert(service.section, upstream.clone());
        Ok(upstream)
    }

    #[cfg(feature = "test-support")]
    pub(crate) fn services(&self) -> Vec<&'static Service> {
        self.upstreams.borrow().values().map(|upstream| upstream.service).collect()
    }

    /// What is set and has no effect, each with its fix. It covers the services that were asked for so far.
    pub fn ignored_settings(&self) -> Vec<String> {
        [self.config.ignored(), self.without_url.borrow().clone()].concat()
    }

    /// `[server] timezone`.
    pub fn zone(&self) -> &TimeZone {
        &self.settings.zone
    }

    /// Adds a line, which depends on the configuration, to the server's instructions.
    pub fn add_instructions(&self, line: String) {
        self.added_instructions.borrow_mut().push(line);
    }

    /// Whether the operator has switched off the toolset of this name.
    pub fn is_disabled(&self, toolset: &str) -> bool {
        self.disabled.iter().any(|name| name == toolset)
    }

    /// The error for a key whose value cannot be used. `problem` continues "`key` ...".
    pub fn invalid(&self, section: &str, key: &str, problem: &str) -> Error {
        self.config.invalid(section, key, problem)
    }

    /// The config file's path, for a message that tells the operator where to write.
    pub fn config_file(&self) -> String {
        self.config.file().name()
    }

    /// A path from the configuration: `~` is the home folder, and a relative one starts at the file.
    pub fn resolve_path(&self, path: &Path) -> PathBuf {
        self.config.resolve(path)
    }
}
