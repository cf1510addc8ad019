//! A server's `tools.json`: its tools' definitions, written ahead so that no schema is built at start.

use std::sync::OnceLock;

use rmcp::model::Tool;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{Error, Result};

/// A tool's definition. It stays text until the tool is used, since parsing them all would take half of the start-up.
pub(crate) struct Definition {
    pub(crate) name: &'static str,
    pub(crate) toolset: &'static str,
    json: &'static str,
    parsed: OnceLock<Result<Tool>>,
}

impl Definition {
    pub(crate) fn parsed(&self) -> Result<&Tool> {
        let parsed = self.parsed.get_or_init(|| serde_json::from_str(self.json).map_err(Error::internal));
        parsed.as_ref().map_err(Clone::clone)
    }

    /// The JSON in pieces that join into one line. No JSON string holds a line break, so each is only layout.
    pub(super) fn unbroken(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.json.lines().map(str::trim_ascii_start)
    }
}

pub(crate) fn read(json: &'static str) -> Result<Vec<Definition>> {
    #[derive(Deserialize)]
    struct Listed<'a> {
        toolset: &'a str,
        #[serde(borrow)]
        tools: Vec<&'a RawValue>,
    }

    let mut definitions = Vec::new();
    for Listed { toolset, tools } in serde_json::from_str::<Vec<_>>(json).map_err(Error::internal)? {
        for json in tools.into_iter().map(RawValue::get) {
            let [_, "name", _, name, _] = json.splitn(5, '"').collect::<Vec<_>>()[..] else {
                return Err(Error::internal("a tool's definition does not start with its name"));
            };
            definitions.push(Definition { name, toolset, json, parsed: OnceLock::new() });
        }
    }
    Ok(definitions)
}

/// What the file must hold: the definitions in the code, portable and read-only.
#[cfg(any(test, feature = "test-support"))]
pub(crate) fn from_code(server: &crate::Server) -> Result<serde_json::Value> {
    use crate::{Data, Setup, config::Config, schema};

    let portable = |mut tool: Tool| {
        let annotations = rmcp::model::ToolAnnotations::new().read_only(true);
        tool.description = tool.description.map(|text| text.replace('\n', " ").into());
        tool.input_schema = schema::portable_input(&tool.input_schema).into();
        tool.output_schema = tool.output_schema.map(|data| schema::portable_output(&data).into());
        tool.annotations = Some(annotations.open_world(server.data == Data::Public));
        tool
    };
    let toolsets = (server.toolsets)(&Setup::new(server, Config::default())?)?;
    let listed = toolsets.iter().map(|toolset| {
        let tools: Vec<_> = (toolset.definitions)().into_iter().map(portable).collect();
        serde_json::json!({"toolset": toolset.name, "tools": tools})
    });
    Ok(listed.collect())
}
