//! Dashboard schema v2, in which a layout of grids, rows and tabs refers to panels by name.

use serde_json::Value;

use super::classic;
use super::dashboard::{Dashboard, Panel, Query, SourceReference, Variable, items, string};

pub(crate) fn dashboard(uid: &str, spec: &Value) -> Dashboard {
    Dashboard {
        uid: uid.to_owned(),
        title: string(&spec["title"]).unwrap_or_default(),
        from: string(&spec["timeSettings"]["from"]),
        to: string(&spec["timeSettings"]["to"]),
        panels: panels(&spec["layout"], &spec["elements"]),
        variables: items(&spec["variables"]).iter().map(variable).collect(),
    }
}

fn panels(layout: &Value, elements: &Value) -> Vec<Panel> {
    let layout = &layout["spec"];
    let placed =
        items(&layout["items"]).iter().filter_map(|item| elements.get(item["spec"]["element"]["name"].as_str()?));
    let mut all: Vec<_> = placed.map(|element| panel(&element["spec"])).collect();
    for section in items(&layout["rows"]).iter().chain(items(&layout["tabs"])).map(|section| &section["spec"]) {
        for mut panel in panels(&section["layout"], elements) {
            panel.row = string(&section["title"])
                .into_iter()
                .chain(panel.row)
                .reduce(|outer, inner| format!("{outer} / {inner}"));
            panel.variables.extend(items(&section["variables"]).iter().map(variable));
            all.push(panel);
        }
    }
    all
}

fn panel(spec: &Value) -> Panel {
    let (data, look) = (&spec["data"]["spec"], &spec["vizConfig"]);
    Panel {
        id: spec["id"].as_u64(),
        title: string(&spec["title"]).unwrap_or_default(),
        kind: plugin(look),
        unit: string(&look["spec"]["fieldConfig"]["defaults"]["unit"]),
        library: string(&spec["libraryPanel"]["uid"]),
        queries: items(&data["queries"]).iter().map(|entry| query(&entry["spec"])).collect(),
        ..classic::panel_options(&data["queryOptions"], data)
    }
}

fn query(spec: &Value) -> Query {
    Query {
        name: string(&spec["refId"]).unwrap_or_default(),
        source: source(spec),
        is_hidden: spec["hidden"] == true,
        ..classic::query(&spec["query"]["spec"])
    }
}

/// The alpha version has no `group`, and names the plugin in `kind`.
fn plugin(json: &Value) -> Option<String> {
    string(json.get("group").unwrap_or(&json["kind"]))
}

/// `datasource.name` is a uid. The alpha version has a classic reference beside the query.
fn source(spec: &Value) -> SourceReference {
    let name = string(&spec["query"]["datasource"]["name"]).or(classic::source(&spec["datasource"]).name);
    SourceReference { name, plugin: plugin(&spec["query"]) }
}

fn variable(json: &Value) -> Variable {
    let spec = &json["spec"];
    let mut variable = classic::variable(spec);
    variable.kind = match json["kind"].as_str().unwrap_or_default().trim_end_matches("Variable") {
        "Text" => "textbox".to_owned(),
        kind => kind.to_lowercase(),
    };
    variable.source = source(spec);
    variable.saved.extend(string(&spec["current"]));
    if let Some(query) = classic::variable_query(&spec["query"]["spec"]).or_else(|| string(&spec["pluginId"])) {
        variable.query = query;
    }
    let sort = spec["sort"].as_str().unwrap_or_default();
    variable.order.is_descending = sort.ends_with("Desc");
    variable.order.is_numeric = sort.starts_with("numerical") || sort.starts_with("natural");
    variable
}
