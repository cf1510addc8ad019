//! The text arguments of a prompt, and the variables of a resource's URI.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{Error, Result, text};

/// In characters. These are names and short descriptions, not documents.
pub(super) const LONGEST_ARGUMENT: usize = 1000;

/// What the user filled in, trimmed and without control characters. An empty value is unset.
#[derive(Clone, Debug, Default)]
pub struct Arguments(BTreeMap<String, String>);

impl Arguments {
    pub(super) fn new(given: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        let mut arguments = BTreeMap::new();
        for (name, value) in given {
            if value.chars().nth(LONGEST_ARGUMENT).is_some() {
                let name = text::truncate(&name, 60);
                return Err(Error::caller(format!("`{name}` can have at most {LONGEST_ARGUMENT} characters.")));
            }
            let value = text::strip_controls(&value).trim().to_owned();
            if !value.is_empty() {
                arguments.insert(name, value);
            }
        }
        Ok(Self(arguments))
    }

    /// The value as typed, to parse or look up. In a prompt's text, use [`quoted`](Self::quoted).
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// The value as a JSON string, so that it stays data in a prompt's text. It is `""` when unset.
    pub fn quoted(&self, name: &str) -> String {
        Value::from(self.get(name).unwrap_or_default()).to_string()
    }

    /// Those of `names` that are set, as a tool's arguments in a prompt's text: `year="2024", round="Monza"`.
    pub fn pairs(&self, names: &[&str]) -> String {
        let set = names.iter().filter(|name| self.get(name).is_some());
        set.map(|name| format!("{name}={}", self.quoted(name))).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn take(&mut self, name: &str) -> Option<String> {
        self.0.remove(name)
    }

    pub(super) fn to_json(&self) -> Value {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect()
    }
}
