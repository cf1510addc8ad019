//! Configuration, key by key: our own variable, then the file, then the ecosystem's usual
//! variable, then the default.

mod carried;
mod file;
mod ignored;
pub(crate) mod known;
mod sections;

use std::cell::{LazyCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use rmcp::handler::server::tool::schema_for_type;
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use carried::Carried;
use file::ConfigFile;
pub(crate) use sections::{CacheSettings, HttpSettings, ServerSettings, ServiceSettings};

use crate::{Error, Result, schema, text};

const PREFIX: &str = "MCP_SERVERS_";
const CONFIG_VARIABLE: &str = "MCP_SERVERS_CONFIG";
/// Our folder within the platform's config and cache directories.
const FOLDER: &str = "mcp-servers";

type SchemaOf = fn() -> JsonObject;

/// The default has no file and no variable.
#[derive(Default)]
pub(crate) struct Config {
    file: ConfigFile,
    variables: BTreeMap<String, String>,
    /// The file was named by the flag or the variable, not found in its usual place.
    is_file_chosen: bool,
    /// The sections that this server has asked for, with their schemas.
    own_sections: RefCell<BTreeMap<&'static str, SchemaOf>>,
    /// The variables of other programs that have given a key its value, or would but for the file.
    usual_variables: RefCell<BTreeSet<String>>,
}

/// A value, and where it was set, for an error to point at.
struct Setting {
    key: String,
    value: Value,
    origin: String,
}

impl Config {
    pub(crate) fn load(flag: Option<PathBuf>) -> Result<Self> {
        let variables =
            std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        Self::from_parts(flag, variables)
    }

    pub(crate) fn from_parts(
        flag: Option<PathBuf>,
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> Result<Self> {
        // Claude Desktop passes an option left empty in its form as the placeholder itself.
        let is_set = |value: &str| !value.trim().is_empty() && !value.starts_with("${user_config.");
        let variables: BTreeMap<_, _> = variables.into_iter().filter(|(_, value)| is_set(value)).collect();
        let chosen = flag.or_else(|| variables.get(CONFIG_VARIABLE).map(PathBuf::from));
        let file = match &chosen {
            Some(path) => ConfigFile::read(path)?,
            None => ConfigFile::read_if_present(
                platform_dirs().map(|dirs| dirs.config_dir().join(FOLDER).join("config.toml")),
            )?,
        };
        Ok(Self {
            file,
            variables,
            is_file_chosen: chosen.is_some(),
            own_sections: RefCell::default(),
            usual_variables: RefCell::default(),
        })
    }

    pub(crate) fn file(&self) -> &ConfigFile {
        &self.file
    }

    pub(crate) fn chosen_file(&self) -> Option<&Path> {
        self.file.path().filter(|_| self.is_file_chosen)
    }

    pub(crate) fn own_sections(&self) -> BTreeMap<&'static str, SchemaOf> {
        self.own_sections.borrow().clone()
    }

    /// A path from the configuration: `~` is the home folder, and a relative one starts at the file.
    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        match (path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.file.folder().join(path),
        }
    }

    pub(crate) fn cache_dir(&self, settings: &CacheSettings) -> Option<PathBuf> {
        settings.dir.as_ref().map(|dir| self.resolve(dir)).or_else(|| Some(platform_dirs()?.cache_dir().join(FOLDER)))
    }

    /// `usual` pairs a key with the variable that other programs use for it.
    pub(crate) fn section<T>(&self, section: &'static str, usual: &[(&str, &str)]) -> Result<T>
    where
        T: DeserializeOwned + JsonSchema + 'static,
    {
        let schema_of: SchemaOf = || schema::portable_input(&schema_for_type::<T>());
        self.own_sections.borrow_mut().insert(section, schema_of);
        // Most sections set nothing, and their schemas would take a sixth of the start-up.
        let schema = LazyCell::new(schema_of);
        let prefix = format!("{PREFIX}{}_", section.to_uppercase());
        let from_variable = |key: &str, name: &str| {
            let value = variable_value(key, self.variables.get(name)?, &schema);
            Some(Setting { key: key.to_owned(), value, origin: format!("The variable {name}") })
        };
        let set = usual.iter().filter(|(_, name)| self.variables.contains_key(*name));
        self.usual_variables.borrow_mut().extend(set.map(|(_, name)| (*name).to_owned()));
        let usual = usual.iter().filter_map(|(key, name)| from_variable(key, name));
        let own =
            self.variables.keys().filter_map(|name| from_variable(&name.strip_prefix(&prefix)?.to_lowercase(), name));

        let mut merged = JsonObject::new();
        for Setting { key, value, origin } in usual.chain(self.file.settings(section)).chain(own) {
            let refuse = |problem: String| Error::operator(format!("{origin}, [{section}]: {problem}"));
            let (_, field) = schema::properties(&schema)
                .find(|(name, _)| *name == key)
                .ok_or_else(|| refuse(schema::unknown_name("key", &key, &schema)))?;
            match schema::coerce(&key, value, field).map_err(refuse)? {
                Some(value) => drop(merged.insert(key, value)),
                // As a template leaves it. Taken as unset, it would send a private mirror's requests to the public host.
                None if key == "url" => {
                    return Err(refuse("`url` is empty. Give the address, or remove the line.".into()));
                }
                None => {}
            }
        }
        serde_path_to_error::deserialize(Value::Object(merged))
            .map_err(|error| self.invalid(section, &error.path().to_string(), &error.inner().to_string()))
    }

    /// The error for a value of the right type that cannot be used.
    pub(crate) fn invalid(&self, section: &str, key: &str, problem: &str) -> Error {
        let variable = format!("{PREFIX}{section}_{key}").to_uppercase();
        let origin = match self.file.settings(section).find(|setting| setting.key == key) {
            _ if self.variables.contains_key(&variable) => format!("The variable {variable}"),
            Some(setting) => setting.origin,
            None => "The configuration".to_owned(),
        };
        Error::operator(format!("{origin}, [{section}]: `{key}` {problem}"))
    }

    /// Other servers' sections are left alone, but a near miss of one of ours is a typing error.
    pub(crate) fn refuse_misspelt_sections(&self) -> Result<()> {
        let own = self.own_sections();
        for (name, origin) in self.file.sections().filter(|(name, _)| !own.contains_key(name)) {
            if let Some(meant) = text::near_misses(name, own.keys().copied()).first() {
                return Err(Error::operator(format!("{origin}: Unknown section [{name}]. Did you mean [{meant}]?")));
            }
        }
        Ok(())
    }
}

fn platform_dirs() -> Option<impl BaseStrategy> {
    etcetera::base_strategy::choose_native_strategy().ok()
}

/// In a variable, a list is JSON or is separated by commas.
fn variable_value(key: &str, text: &str, schema: &JsonObject) -> Value {
    let is_list = schema::properties(schema).any(|(name, field)| name == key && schema::has_type(field, "array"));
    if is_list && !text.trim_start().starts_with('[') {
        text.split(',').map(str::trim).collect()
    } else {
        text.trim().into()
    }
}

#[cfg(test)]
mod tests;
