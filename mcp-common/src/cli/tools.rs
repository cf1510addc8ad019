//! `tools`: the tools as a person reads them.

use rmcp::model::{JsonObject, Tool};
use serde_json::Value;

use super::render;
use super::style::{STRONG, paint};
use crate::server::Registry;
use crate::{Result, schema};

pub(super) fn describe(registry: &Registry, name: Option<&str>) -> Result<String> {
    if let Some(name) = name {
        return Ok(with_arguments(&registry.route(name)?.tool));
    }
    let mut parts: Vec<String> = registry.tools().map(heading).collect();
    parts.push(format!("`{} tools NAME` explains a tool's arguments.", registry.server.name));
    Ok(parts.join("\n\n"))
}

fn heading(tool: &Tool) -> String {
    let names: Vec<&str> = schema::properties(&tool.input_schema).map(|(name, _)| name).collect();
    format!(
        "{}({})\n  {}",
        paint(STRONG, &tool.name),
        names.join(", "),
        tool.description.as_deref().unwrap_or_default()
    )
}

fn with_arguments(tool: &Tool) -> String {
    let required = tool.input_schema.get("required").and_then(Value::as_array);
    let lines: Vec<Vec<String>> = schema::properties(&tool.input_schema)
        .map(|(name, field)| {
            let need = if required.is_some_and(|names| names.contains(&name.into())) { "Required. " } else { "" };
            let meaning = field.get("description").and_then(Value::as_str).unwrap_or_default();
            let kind = field.get("type").and_then(Value::as_str).unwrap_or_default();
            vec![format!("  {name}"), kind.to_owned(), format!("{need}{meaning}{}", choices(field))]
        })
        .collect();
    format!("{}\n\n{}", heading(tool), render::aligned(&lines, &[]))
}

fn choices(field: &JsonObject) -> String {
    let values = field.get("enum").or_else(|| field.get("items")?.get("enum")).and_then(Value::as_array);
    let names = values.map(|values| values.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "));
    names.map(|names| format!(" [{names}]")).unwrap_or_default()
}
