//! The sections and keys that all three servers have.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ServerSettings {
    pub(crate) disabled_toolsets: Vec<String>,
    // Past 50,000 characters Claude Code shows the model a file path in place of the answer.
    #[schemars(range(min = 1000, max = 40_000))]
    pub(crate) max_answer_chars: usize,
    #[schemars(range(min = 1, max = 3600))]
    pub(crate) call_timeout_seconds: u64,
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self { disabled_toolsets: Vec::new(), max_answer_chars: 16_000, call_timeout_seconds: 45 }
    }
}

#[derive(Deserialize, JsonSchema)]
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
