//! A server's `tools.json`: its tools' definitions, written ahead so that no schema is built at start.

use rmcp::model::Tool;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

#[derive(Deserialize, Serialize)]
pub(crate) struct Listed {
    pub(crate) toolset: String,
    pub(crate) tools: Vec<Tool>,
}

pub(crate) fn read(json: &str) -> Result<Vec<Listed>> {
    serde_json::from_str(json).map_err(Error::internal)
}

/// What the file must hold: the definitions in the code, portable and read-only.
#[cfg(any(test, feature = "test-support"))]
pub(crate) fn from_code(server: &crate::Server) -> Result<Vec<Listed>> {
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
    let listed = toolsets.iter().map(|toolset| Listed {
        toolset: toolset.name.to_owned(),
        tools: (toolset.definitions)().into_iter().map(portable).collect(),
    });
    Ok(listed.collect())
}
