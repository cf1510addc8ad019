//! The sections and keys that all three servers have.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ServerSettings {
    pub(crate) disabled_toolsets: Vec<String>,
    // Past 50,000 characters Claude Code shows the model a file path in place of the answer.
    #[schemars(range(min = 1000, max = 40_000))]
    pub(crate) max_answer_chars: usize,
    #[schemars(range(min = 1, max = 3600))]
    pub(crate) call_timeout_seconds: u64,
    pub(crate) timezone: String,
    /// What `timezone` names, once it has been looked up.
    #[serde(skip)]
    pub(crate) zone: TimeZone,
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self {
            disabled_toolsets: Vec::new(),
            max_answer_chars: 16_000,
            call_timeout_seconds: 45,
            timezone: "UTC".to_owned(),
            zone: TimeZone::UTC,
        }
    }
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct CacheSettings {
    pub(crate) dir: Option<PathBuf>,
    pub(crate) disk: bool,
    pub(crate) memory_mb: u64,
    pub(crate) disk_mb: u64,
}

impl Default for CacheSettings {
    fn default() -> Self {
        Self { dir: None, disk: true, memory_mb: 64, disk_mb: 512 }
    }
}

/// For `serve --http`. It has no `Debug`, so that it cannot reach a log.
#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct HttpSettings {
    pub(crate) token: Option<String>,
    pub(crate) allowed_hosts: Vec<String>,
    pub(crate) allowed_origins: Vec<String>,
    #[schemars(range(min = 1, max = 100_000))]
    pub(crate) max_connections: usize,
    #[schemars(range(min = 1, max = 100_000))]
    pub(crate) max_sessions: usize,
    #[schemars(range(min = 1, max = 604_800))]
    pub(crate) session_idle_seconds: u64,
    #[schemars(range(min = 1, max = 3600))]
    pub(crate) read_timeout_seconds: u64,
    #[schemars(range(min = 1, max = 3600))]
    pub(crate) shutdown_seconds: u64,
}

impl Default for HttpSettings {
    fn default() -> Self {
        Self {
            token: None,
            allowed_hosts: Vec::new(),
            allowed_origins: Vec::new(),
            // Well under the usual limit of 1,024 open files.
            max_connections: 512,
            max_sessions: 1000,
            session_idle_seconds: 3600,
            read_timeout_seconds: 30,
            // Longer than a call may take by default, and shorter than systemd waits.
            shutdown_seconds: 50,
        }
    }
}

/// The keys of every HTTP service. It has no `Debug`, so that it cannot reach a log.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ServiceSettings {
    pub(crate) url: Option<String>,
    pub(crate) token: Option<String>,
    pub(crate) username: Option<String>,
    pub(crate) password: Option<String>,
    pub(crate) headers: BTreeMap<String, String>,
    pub(crate) ca_file: Option<PathBuf>,
    #[schemars(range(min = 0.01, max = 3600))]
    pub(crate) timeout_seconds: Option<f64>,
    pub(crate) rate_limit: Option<Vec<String>>,
}

impl ServiceSettings {
    /// The keys that are set and show that the operator meant to reach the service.
    pub(crate) fn credential_keys(&self) -> Vec<&'static str> {
        let keys = [
            ("`token`", self.token.is_some()),
            ("`username`", self.username.is_some()),
            ("`password`", self.password.is_some()),
            ("`headers`", !self.headers.is_empty()),
            ("`ca_file`", self.ca_file.is_some()),
        ];
        keys.into_iter().filter_map(|(key, is_set)| is_set.then_some(key)).collect()
    }
}
