//! A server: its description, its toolsets, and the protocol handler that serves them.

mod arguments;
mod catalogue;
mod completion;
mod guard;
mod handler;
mod idle;
mod prompt;
mod registry;
mod resource;
mod setup;
mod subscriptions;
mod tool;
pub(crate) mod tool_list;
mod toolset;
mod uri;

pub use arguments::Arguments;
pub use completion::{Completer, Suggestion};
pub(crate) use handler::Handler;
pub use prompt::Prompt;
pub(crate) use registry::{Registry, Route};
pub use resource::Resource;
pub use setup::Setup;
pub use tool::Tool;
pub use toolset::{Check, Toolset};

use crate::{Data, Result};

/// Everything that [`run`](crate::run) needs to know about a server.
#[derive(Clone, Copy, Debug)]
pub struct Server {
    /// The binary's name: "mcp-infra".
    pub name: &'static str,
    pub version: &'static str,
    /// One line for `--help`.
    pub about: &'static str,
    /// For `--help`: what follows `call`, as typed in a shell.
    pub examples: &'static [&'static str],
    /// Tells a model, which may see only the tools' names, what to ask here and what not. A tool that it does not
    /// name is added with the first sentence of its description.
    pub instructions: &'static str,
    pub data: Data,
    pub toolsets: fn(&Setup) -> Result<Vec<Toolset>>,
    /// The crate's `tools.json`, which `testing::check_tool_list` writes from the toolsets and holds to them.
    pub tool_list: &'static str,
}

impl Server {
    /// "infra": its name in a client, and what its toolsets start with in `disabled_toolsets`.
    pub(crate) fn short_name(&self) -> &'static str {
        self.name.trim_start_matches("mcp-")
    }
}

#[cfg(test)]
mod catalogue_tests;
#[cfg(test)]
mod tests;
