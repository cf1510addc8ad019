//! The prompts and resources of all toolsets, merged.

use rmcp::ErrorData;
use rmcp::model::Reference;

use super::resource::not_found;
use super::tool_list::Definition;
use super::{Arguments, Completer, Prompt, Resource};
use crate::{Error, Result, text};

/// Each entry with the name of its toolset.
#[derive(Default)]
pub(super) struct Catalogue {
    prompts: Vec<(&'static str, Prompt)>,
    resources: Vec<(&'static str, Resource)>,
}

impl Catalogue {
    pub(super) fn add_prompt(&mut self, owner: &'static str, prompt: Prompt) -> Result<()> {
        let name = prompt.name;
        if let Some((first, _)) = self.prompts.iter().find(|(_, known)| known.name == name) {
            return Err(Error::internal(format!("the toolsets {first} and {owner} both have a prompt `{name}`")));
        }
        if let Some((argument, _)) = prompt.completers.iter().find(|(argument, _)| !prompt.has_argument(argument)) {
            return Err(Error::internal(format!("the prompt `{name}` has no `{argument}` to complete")));
        }
        self.prompts.push((owner, prompt));
        Ok(())
    }

    pub(super) fn add_resource(&mut self, owner: &'static str, resource: Resource, tools: &[Definition]) -> Result<()> {
        let (uri, tool) = (resource.uri, resource.tool);
        let stray = resource.completers.iter().find(|(name, _)| !uri.variables().any(|variable| variable == *name));
        let defect = if let Some((first, _)) = self.resources.iter().find(|(_, known)| known.uri.overlaps(uri)) {
            format!("the toolsets {first} and {owner} both have a resource `{}`", uri.0)
        } else if let Some((variable, _)) = stray {
            format!("`{}` has no `{variable}` to complete", uri.0)
        } else if !tools.iter().any(|known| known.name == tool) {
            format!("`{}` reads `{tool}`, which is no tool of the toolset {owner}", uri.0)
        } else if resource.poll_interval.is_some() && !uri.is_fixed() {
            format!("`{}` has variables, so it cannot be polled", uri.0)
        } else {
            self.resources.push((owner, resource));
            return Ok(());
        };
        Err(Error::internal(defect))
    }

    pub(super) fn prompts(&self) -> impl Iterator<Item = &Prompt> {
        self.prompts.iter().map(|(_, prompt)| prompt)
    }

    pub(super) fn resources(&self) -> impl Iterator<Item = &Resource> {
        self.resources.iter().map(|(_, resource)| resource)
    }

    pub(super) fn prompt(&self, name: &str) -> Result<&Prompt> {
        self.prompts().find(|prompt| prompt.name == name).ok_or_else(|| {
            let names = || self.prompts().map(|prompt| prompt.name);
            let hint = text::suggestion(name, names());
            Error::caller(format!("Unknown prompt `{}`.{hint} {}", text::truncate(name, 60), offer(names())))
        })
    }

    pub(super) fn resource(&self, uri: &str) -> Result<(&Resource, Arguments), ErrorData> {
        match self.resources().find_map(|resource| Some((resource, resource.uri.read(uri)?))) {
            Some((resource, Ok(variables))) => Ok((resource, variables)),
            Some((_, Err(error))) => Err(not_found(uri, &error.to_string())),
            None => {
                let has_variables = self.resources().any(|resource| !resource.uri.is_fixed());
                let hint = if has_variables { " Write a slash inside a variable as %2F." } else { "" };
                Err(not_found(uri, &(offer(self.resources().map(|resource| resource.uri.0)) + hint)))
            }
        }
    }

    pub(super) fn completer(&self, reference: &Reference, argument: &str) -> Option<&Completer> {
        let completers = match reference.as_prompt_name() {
            Some(name) => &self.prompts().find(|prompt| prompt.name == name)?.completers,
            None => &self.resources().find(|resource| Some(resource.uri.0) == reference.as_resource_uri())?.completers,
        };
        completers.iter().find(|(name, _)| *name == argument).map(|(_, completer)| completer)
    }
}

fn offer<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names = text::list(names);
    format!("This server has {}.", if names.is_empty() { "none" } else { &names })
}
