//! Rewrites what schemars emits into the subset of JSON Schema that every client accepts.

use rmcp::model::JsonObject;
use serde_json::{Map, Value, json};

/// A type that contains itself is described only this deep.
const DEEPEST: usize = 16;

pub(crate) fn portable_input(schema: &JsonObject) -> JsonObject {
    let mut root = Rewriter { definitions: schema.get("$defs"), is_output: false }.rewrite(schema, 0);
    root.entry("properties").or_insert_with(|| json!({}));
    root.shift_remove("description");
    root
}

/// The schema of a tool's data, inside the envelope that every answer has.
#[cfg(any(test, feature = "test-support"))]
pub(crate) fn portable_output(data: &JsonObject) -> JsonObject {
    let text = json!({"type": "string"});
    let texts = json!({"type": "array", "items": text});
    let mut properties = Map::from_iter([("summary".to_owned(), text.clone()), ("details".to_owned(), texts.clone())]);
    let mut data = Rewriter { definitions: data.get("$defs"), is_output: true }.rewrite(data, 0);
    if let Some(Value::Object(fields)) = data.shift_remove("properties") {
        properties.extend(fields);
    }
    let source = json!({"type": "object", "properties": {"name": text, "fetched_at": text, "link": text}});
    properties.insert("notes".into(), texts);
    properties.insert("sources".into(), json!({"type": "array", "items": source}));
    properties.insert("next_cursor".into(), text);
    Map::from_iter([
        ("type".into(), json!("object")),
        ("properties".into(), properties.into()),
        ("required".into(), json!(["summary"])),
    ])
}

struct Rewriter<'a> {
    definitions: Option<&'a Value>,
    is_output: bool,
}

impl Rewriter<'_> {
    fn child(&self, schema: &Value, depth: usize) -> JsonObject {
        match schema {
            Value::Object(schema) if depth < DEEPEST => self.rewrite(schema, depth + 1),
            _ => any_value(),
        }
    }

    fn rewrite(&self, schema: &JsonObject, depth: usize) -> JsonObject {
        let mut portable = Map::new();
        for (keyword, value) in schema {
            match (keyword.as_str(), value) {
                ("$ref", Value::String(reference)) => {
                    let name = reference.trim_start_matches("#/$defs/");
                    let definition = self.definitions.and_then(|all| all.get(name)).unwrap_or(&Value::Null);
                    inherit(&mut portable, self.child(definition, depth));
                }
                ("anyOf" | "oneOf", Value::Array(choices)) => {
                    inherit(&mut portable, self.choices(choices, depth));
                }
                ("type", Value::Array(types)) => {
                    let types = types.iter().filter(|name| *name != "null");
                    let choices: Vec<Value> = types.map(|name| json!({"type": name})).collect();
                    inherit(&mut portable, self.choices(&choices, depth));
                }
                _ => portable.extend(self.keyword(keyword, value, depth)),
            }
        }
        if let Some(constant) = portable.shift_remove("const") {
            portable.insert("enum".into(), json!([constant]));
        }
        portable
    }

    fn keyword(&self, keyword: &str, value: &Value, depth: usize) -> Option<(String, Value)> {
        let rewritten = match (keyword, value) {
            // Empty fields are left out of an answer, and the model never sees its schema.
            ("required" | "description", _) if self.is_output => return None,
            ("$schema" | "$defs" | "title" | "format" | "default", _) | ("additionalProperties", Value::Bool(_)) => {
                return None;
            }
            ("description", Value::String(text)) => text.replace('\n', " ").into(),
            ("enum", Value::Array(values)) => values.iter().filter(|value| !value.is_null()).cloned().collect(),
            ("properties", Value::Object(fields)) => {
                fields.iter().map(|(name, field)| (name.clone(), Value::from(self.child(field, depth)))).collect()
            }
            // A list keeps its nulls, since dropping one would shift the rest.
            ("items", item) if self.is_output && allows_null(item) => {
                json!({"anyOf": [self.child(item, depth), {"type": "null"}]})
            }
            ("items" | "additionalProperties", item) => self.child(item, depth).into(),
            ("prefixItems", _) => return Some(("items".into(), any_value().into())),
            _ => value.clone(),
        };
        Some((keyword.to_owned(), rewritten))
    }

    /// Without null, one choice is just that schema, and several constants are an `enum`.
    fn choices(&self, choices: &[Value], depth: usize) -> JsonObject {
        let mut choices: Vec<JsonObject> =
            choices.iter().filter(|choice| choice["type"] != "null").map(|choice| self.child(choice, depth)).collect();
        if choices.len() == 1 {
            return choices.remove(0);
        }
        let constants: Option<Vec<&Vec<Value>>> = choices.iter().map(|choice| choice.get("enum")?.as_array()).collect();
        match constants {
            Some(constants) => Map::from_iter([
                ("type".into(), json!("string")),
                ("enum".into(), constants.into_iter().flatten().cloned().collect()),
            ]),
            None => Map::from_iter([("anyOf".into(), json!(choices))]),
        }
    }
}

/// What a field says of itself wins over what its type says.
fn inherit(schema: &mut JsonObject, from_type: JsonObject) {
    for (keyword, value) in from_type {
        schema.entry(keyword).or_insert(value);
    }
}

fn allows_null(schema: &Value) -> bool {
    schema["type"].as_array().is_some_and(|types| types.contains(&json!("null")))
        || schema["anyOf"].as_array().is_some_and(|choices| choices.iter().any(|choice| choice["type"] == "null"))
}

/// Stands in for the schema `true`, which makes some clients drop every tool.
fn any_value() -> JsonObject {
    let types = ["string", "number", "boolean", "null", "array", "object"].map(|name| json!({"type": name}));
    Map::from_iter([("anyOf".into(), json!(types))])
}

#[cfg(test)]
mod tests {
    use rmcp::handler::server::tool::schema_for_type;
    use schemars::JsonSchema;

    use super::*;

    #[derive(JsonSchema)]
    #[serde(rename_all = "snake_case")]
    #[expect(dead_code)]
    enum Order {
        /// Documented variants become a `oneOf`.
        Newest,
        Oldest,
    }

    #[derive(JsonSchema)]
    #[expect(dead_code)]
    struct Sample {
        /// Which
        /// first.
        order: Option<Order>,
        format: u32,
        trace: Vec<Option<f64>>,
    }

    #[test]
    fn an_input_has_no_reference_union_or_format() {
        let expected = json!({
            "type": "object",
            "properties": {
                "order": {"description": "Which first.", "type": "string", "enum": ["oldest", "newest"]},
                "format": {"type": "integer", "minimum": 0},
                "trace": {"type": "array", "items": {"type": "number"}},
            },
            "required": ["format", "trace"],
        });
        let mut portable = Value::from(portable_input(&schema_for_type::<Sample>()));
        portable["properties"]["order"]["enum"].as_array_mut().unwrap().sort_by_key(|name| name != "oldest");
        assert_eq!(portable, expected);
    }

    #[test]
    fn an_output_gains_the_envelope_and_keeps_nulls_in_lists() {
        let portable = Value::from(portable_output(&schema_for_type::<Sample>()));
        let names: Vec<&String> = portable["properties"].as_object().unwrap().keys().collect();
        assert_eq!(names, ["summary", "details", "order", "format", "trace", "notes", "sources", "next_cursor"]);
        assert_eq!(portable["required"], json!(["summary"]));
        assert_eq!(portable["properties"]["trace"]["items"], json!({"anyOf": [{"type": "number"}, {"type": "null"}]}));
    }
}
