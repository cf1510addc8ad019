//! `tools`: the tools as a person reads them.

use rmcp::model::{JsonObject, Tool};
use serde_json::Value;

use super::grid;
use super::style::{HEADING, STRONG, paint};
use super::width::{Width, indent};
use crate::server::{Registry, Route};
use crate::{Result, schema};

pub(super) fn list(registry: &Registry, width: Width) -> Result<String> {
    let group = |routes: &[Route]| {
        let tools = routes.iter().map(|route| Ok(heading(route.tool.parsed()?, width))).collect::<Result<Vec<_>>>()?;
        // As `disabled_toolsets` spells it.
        let title = paint(HEADING, &format!("{}.{}", registry.server.short_name(), routes[0].tool.toolset));
        Ok(format!("{title}\n\n{}", tools.join("\n\n")))
    };
    let hint = width.wrap(&format!("`{} tools NAME` explains a tool's arguments.", registry.server.name));
    let toolsets = registry.routes().chunk_by(|first, second| first.tool.toolset == second.tool.toolset);
    Ok(toolsets.map(group).chain([Ok(hint)]).collect::<Result<Vec<_>>>()?.join("\n\n"))
}

fn heading(tool: &Tool, width: Width) -> String {
    let names: Vec<&str> = schema::properties(&tool.input_schema).map(|(name, _)| name).collect();
    let signature = width.hang(&format!("{}({})", paint(STRONG, &tool.name), names.join(", ")));
    format!("{signature}\n{}", indent(&width.indented().wrap(tool.description.as_deref().unwrap_or_default())))
}

pub(super) fn with_arguments(tool: &Tool, width: Width) -> String {
    let required = tool.input_schema.get("required").and_then(Value::as_array);
    let rows: Vec<[String; 3]> = schema::properties(&tool.input_schema)
        .map(|(name, field)| {
            let need = if required.is_some_and(|names| names.contains(&name.into())) { "Required. " } else { "" };
            let meaning = field.get("description").and_then(Value::as_str).unwrap_or_default();
            let kind = field.get("type").and_then(Value::as_str).unwrap_or_default();
            [name.to_owned(), kind.to_owned(), format!("{need}{meaning}{}", choices(field))]
        })
        .collect();
    format!("{}\n\n{}", heading(tool, width), indent(&grid::explained(&rows, width.indented())))
}

/// What `call TOOL --help` prints.
pub(super) fn how_to_call(server: &str, tool: &Tool, width: Width) -> String {
    let takes = |flag: &&str| schema::properties(&tool.input_schema).any(|(name, _)| name == *flag);
    let files = ["chart", "ics"].into_iter().filter(takes).map(|flag| format!(" [--{flag} FILE]"));
    let files = files.collect::<Vec<_>>().concat();
    let usage = format!("{} {server} call {} [KEY=VALUE]... [--json]{files}", paint(HEADING, "Usage:"), tool.name);
    let hint = "KEY=@FILE reads the value from a file, and a repeated key makes a list.";
    format!("{}\n\n{}\n\n{}", width.hang(&usage), with_arguments(tool, width), width.wrap(hint))
}

fn choices(field: &JsonObject) -> String {
    let values = field.get("enum").or_else(|| field.get("items")?.get("enum")).and_then(Value::as_array);
    let names = values.map(|values| values.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "));
    names.map(|names| format!(" [{names}]")).unwrap_or_default()
}
