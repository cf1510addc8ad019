//! Merges a server's toolsets and its tool list into routes.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::catalogue::Catalogue;
use super::tool_list::{self, Definition};
use super::toolset::{Invoke, Probe};
use crate::config::{Config, ServerSettings};
use crate::upstream::Caches;
use crate::{Error, Result, Server, Setup, Toolset, text};

pub(crate) struct Registry {
    pub(crate) server: Server,
    pub(crate) settings: ServerSettings,
    pub(crate) checks: Vec<(String, Probe)>,
    pub(crate) caches: Arc<Caches>,
    /// What is set and has no effect, each with its fix.
    pub(crate) ignored_settings: Vec<String>,
    pub(super) catalogue: Catalogue,
    routes: Vec<Route>,
    added_instructions: Vec<String>,
}

pub(crate) struct Route {
    pub(crate) tool: Definition,
    pub(super) invoke: Invoke,
    pub(super) alternative: Option<Arc<str>>,
}

impl Registry {
    pub(crate) fn new(server: &Server, config: Config) -> Result<Self> {
        let setup = Setup::new(server, config)?;
        let toolsets = (server.toolsets)(&setup)?;
        setup.config.refuse_misspelt_sections()?;
        check_disabled_toolsets(server, &setup.settings, &toolsets)
            .map_err(|problem| setup.invalid("server", "disabled_toolsets", &problem))?;

        let mut registry = Self {
            server: *server,
            settings: setup.settings.clone(),
            checks: Vec::new(),
            caches: Arc::clone(&setup.caches),
            ignored_settings: setup.ignored_settings(),
            catalogue: Catalogue::default(),
            routes: Vec::new(),
            added_instructions: setup.added_instructions.take(),
        };
        let mut listed = tool_list::read(server.tool_list)?;
        for toolset in toolsets.into_iter().filter(|toolset| !setup.is_disabled(toolset.name)) {
            let own = listed.extract_if(.., |tool| tool.toolset == toolset.name).collect();
            registry.add(toolset, own)?;
        }
        Ok(registry)
    }

    fn add(&mut self, toolset: Toolset, tools: Vec<Definition>) -> Result<()> {
        for prompt in toolset.prompts {
            self.catalogue.add_prompt(toolset.name, prompt)?;
        }
        for resource in toolset.resources {
            self.catalogue.add_resource(toolset.name, resource, &tools)?;
        }
        for tool in tools {
            if let Some(taken) = self.find(tool.name) {
                let (name, first, second) = (tool.name, taken.tool.toolset, toolset.name);
                return Err(Error::internal(format!("the toolsets {first} and {second} both have a tool `{name}`")));
            }
            let (invoke, alternative) = (Arc::clone(&toolset.invoke), toolset.alternative.clone());
            self.routes.push(Route { tool, invoke, alternative });
        }
        self.checks.extend(toolset.checks);
        Ok(())
    }

    pub(crate) fn routes(&self) -> &[Route] {
        &self.routes
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.routes.iter().map(|route| route.tool.name)
    }

    /// Every tool's definition, as a JSON list on one line.
    pub(super) fn tools_as_json(&self) -> String {
        let mut json = String::with_capacity(self.server.tool_list.len());
        json.push('[');
        for (at, route) in self.routes.iter().enumerate() {
            json.extend((at > 0).then_some(",").into_iter().chain(route.tool.unbroken()));
        }
        json + "]"
    }

    /// The server's own, a line for each tool that they leave out, and what the configuration adds.
    pub(super) fn instructions(&self) -> String {
        let written = self.server.instructions;
        let words: Vec<&str> = written.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let added = self.routes.iter().filter(|route| !words.contains(&route.tool.name)).filter_map(|route| {
            let description = route.tool.parsed().ok()?.description.as_deref()?;
            Some(format!("- {}: {}", route.tool.name, description.split_inclusive(". ").next()?.trim_end()))
        });
        [written.to_owned()]
            .into_iter()
            .chain(added)
            .chain(self.added_instructions.iter().cloned())
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn find(&self, name: &str) -> Option<&Route> {
        self.routes.iter().find(|route| route.tool.name == name)
    }

    pub(crate) fn route(&self, name: &str) -> Result<&Route> {
        self.find(name).ok_or_else(|| {
            let names: Vec<&str> = self.names().collect();
            let hint = text::suggestion(name, names.iter().copied());
            Error::caller(format!("Unknown tool `{}`.{hint} Tools: {}.", text::truncate(name, 60), names.join(", ")))
        })
    }
}

/// Names with another server's prefix are that server's to check.
fn check_disabled_toolsets(server: &Server, settings: &ServerSettings, toolsets: &[Toolset]) -> Result<(), String> {
    let own_prefix = server.short_name();
    let valid: BTreeSet<String> = toolsets.iter().map(|toolset| format!("{own_prefix}.{}", toolset.name)).collect();
    for entry in settings.disabled_toolsets.iter().map(|entry| entry.trim().to_lowercase()) {
        let is_meant_for_us = entry
            .split_once('.')
            .is_none_or(|(prefix, _)| prefix == server.name || !text::near_misses(prefix, [own_prefix]).is_empty());
        if is_meant_for_us && !valid.contains(&entry) {
            return Err(format!("names \"{entry}\", which is no toolset. This server has {}.", text::list(valid)));
        }
    }
    Ok(())
}
