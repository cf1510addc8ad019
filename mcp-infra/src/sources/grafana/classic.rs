//! The classic dashboard schema: panels at the top, under collapsed rows, or in legacy rows.

use serde_json::Value;

use super::dashboard::{Dashboard, Order, Panel, Query, SourceReference, Variable, items, string};

const MIXED: &str = "-- Mixed --";

pub(crate) fn dashboard(uid: &str, json: &Value) -> Dashboard {
    let mut panels = Vec::new();
    let mut row = None;
    // An open row's panels are those below it on the grid, whatever their order in the file.
    let mut top: Vec<_> = items(&json["panels"]).iter().collect();
    if top.iter().all(|entry| entry["gridPos"]["y"].is_u64()) {
        top.sort_by_key(|entry| entry["gridPos"]["y"].as_u64());
    }
    for entry in top.into_iter().chain(items(&json["rows"])) {
        let is_row = entry["type"] == "row" || entry["panels"].is_array() && entry["type"].is_null();
        if is_row {
            row = string(&entry["title"]);
        }
        let members = if is_row { items(&entry["panels"]) } else { std::slice::from_ref(entry) };
        panels.extend(members.iter().map(|json| Panel { row: row.clone(), ..panel(json) }));
    }
    Dashboard {
        uid: uid.to_owned(),
        title: string(&json["title"]).unwrap_or_default(),
        from: string(&json["time"]["from"]),
        to: string(&json["time"]["to"]),
        panels,
        variables: items(&json["templating"]["list"]).iter().map(variable).collect(),
    }
}

pub(crate) fn panel(json: &Value) -> Panel {
    let shared = source(&json["datasource"]);
    let query_of = |target: &Value| {
        let own = source(&target["datasource"]);
        // A query's own data source counts only if the panel leaves the choice to it, or if it is an expression.
        let is_own = shared.name.as_deref().is_none_or(|name| name == MIXED) || own.name.as_deref() == Some("__expr__");
        Query { source: if is_own { own } else { shared.clone() }, ..query(target) }
    };
    Panel {
        id: json["id"].as_u64(),
        title: string(&json["title"]).or_else(|| string(&json["libraryPanel"]["name"])).unwrap_or_default(),
        kind: string(&json["type"]),
        unit: [&json["fieldConfig"]["defaults"]["unit"], &json["yaxes"][0]["format"], &json["format"]]
            .into_iter()
            .find_map(string),
        library: string(&json["libraryPanel"]["uid"]),
        queries: items(&json["targets"]).iter().map(query_of).collect(),
        ..panel_options(json, json)
    }
}

/// Both schemas have these fields, in different places.
pub(super) fn panel_options(options: &Value, data: &Value) -> Panel {
    Panel {
        least_step: string(&options["interval"]),
        time_from: string(&options["timeFrom"]),
        time_shift: string(&options["timeShift"]),
        has_transformations: !items(&data["transformations"]).is_empty(),
        ..Panel::default()
    }
}

/// Without its data source.
pub(crate) fn query(json: &Value) -> Query {
    Query {
        name: string(&json["refId"]).unwrap_or_default(),
        text: ["expr", "rawSql", "query", "target", "expression"]
            .into_iter()
            .find_map(|key| string(&json[key]))
            .unwrap_or_default(),
        legend: string(&json["legendFormat"]).filter(|legend| legend != "__auto"),
        source: SourceReference::default(),
        least_step: string(&json["interval"]),
        is_instant: json["instant"] == true && json["range"] != true || json["queryType"] == "instant",
        is_hidden: json["hide"] == true,
    }
}

pub(crate) fn source(json: &Value) -> SourceReference {
    SourceReference { name: string(json).or_else(|| string(&json["uid"])), plugin: string(&json["type"]) }
}

pub(crate) fn variable(json: &Value) -> Variable {
    let saved = &json["current"]["value"];
    let sort = json["sort"].as_u64().unwrap_or_default();
    Variable {
        name: string(&json["name"]).unwrap_or_default(),
        kind: string(&json["type"]).unwrap_or_default(),
        query: variable_query(&json["query"]).or_else(|| string(&json["definition"])).unwrap_or_default(),
        source: source(&json["datasource"]),
        saved: items(saved).iter().chain([saved]).filter_map(string).collect(),
        regex: string(&json["regex"]),
        is_multi: json["multi"] == true,
        includes_all: json["includeAll"] == true,
        all_value: string(&json["allValue"]),
        order: Order { is_descending: matches!(sort, 2 | 4 | 6 | 8), is_numeric: matches!(sort, 3 | 4 | 7 | 8) },
        has_filters: !items(&json["filters"]).is_empty(),
    }
}

pub(super) fn variable_query(json: &Value) -> Option<String> {
    // Loki's editor stores the parts.
    let from_parts = || {
        let stream = string(&json["stream"]).map(|stream| format!("{stream}, ")).unwrap_or_default();
        Some(format!("label_values({stream}{})", string(&json["label"])?))
    };
    [json, &json["query"], &json["__legacyStringValue"]].into_iter().find_map(string).or_else(from_parts)
}
