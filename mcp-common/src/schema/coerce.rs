//! Turns a value as a client or a person sent it into the type that a portable schema asks for.
//!
//! A failure is a sentence that names the field. Free text is never quoted in it: it may be a secret.

use rmcp::model::JsonObject;
use serde_json::{Map, Value};

use crate::text;

/// The longest text argument, in bytes, unless its schema has a `maxLength`.
const MAX_TEXT_BYTES: u64 = 64 * 1024;
/// The longest list, unless its schema has a `maxItems`.
const MAX_ITEMS: u64 = 1000;
/// No argument needs more, and every integer type that a tool uses holds it or states its own maximum.
const LARGEST_INTEGER: f64 = 2_147_483_647.0;

type Coerced<T> = Result<T, String>;

pub(crate) fn properties(schema: &JsonObject) -> impl Iterator<Item = (&str, &JsonObject)> {
    let fields = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    fields.filter_map(|(name, field)| Some((name.as_str(), field.as_object()?)))
}

pub(crate) fn has_type(schema: &JsonObject, name: &str) -> bool {
    schema.get("type").is_some_and(|declared| declared == name)
}

/// `kind` is "argument" or "key".
pub(crate) fn unknown_name(kind: &str, name: &str, schema: &JsonObject) -> String {
    let valid: Vec<&str> = properties(schema).map(|(name, _)| name).collect();
    let hint = text::suggestion(name, valid.iter().copied());
    let valid = if valid.is_empty() { "none".to_owned() } else { valid.join(", ") };
    format!("Unknown {kind} `{}`.{hint} Valid {kind}s: {valid}.", text::truncate(name, 60))
}

/// Coerces each field, drops the unset ones, and refuses unknown and missing ones.
pub(crate) fn coerce_fields(given: JsonObject, schema: &JsonObject) -> Coerced<JsonObject> {
    let mut fields = Map::new();
    for (name, value) in given {
        let field = properties(schema).find(|(known, _)| *known == name).map(|(_, field)| field);
        let field = field.or_else(|| schema.get("additionalProperties")?.as_object());
        let field = field.ok_or_else(|| unknown_name("argument", &name, schema))?;
        if let Some(value) = coerce(&name, value, field)? {
            fields.insert(name, value);
        }
    }
    let required =
        |name: &str| schema.get("required").and_then(Value::as_array).is_some_and(|all| all.contains(&name.into()));
    match properties(schema).find(|(name, _)| required(name) && !fields.contains_key(*name)) {
        Some((name, field)) => {
            let meaning = field.get("description").and_then(Value::as_str).unwrap_or_default();
            Err(format!("`{name}` is required. {meaning}").trim_end().to_owned())
        }
        None => Ok(fields),
    }
}

/// `None` means that the value is unset: null, or blank text.
pub(crate) fn coerce(name: &str, value: Value, schema: &JsonObject) -> Coerced<Option<Value>> {
    let is_list = has_type(schema, "array");
    match &value {
        Value::Null => return Ok(None),
        Value::String(text) if text.trim().is_empty() => return Ok(None),
        Value::String(text) if text.len() as u64 > limit(schema, "maxLength", MAX_TEXT_BYTES) => {
            let most = limit(schema, "maxLength", MAX_TEXT_BYTES);
            return Err(format!("`{name}` is too long: {} bytes, and the limit is {most}.", text.len()));
        }
        Value::Array(items) if !is_list && items.len() == 1 => {
            return coerce(name, items[0].clone(), schema);
        }
        _ => {}
    }
    let coerced = match schema.get("type").and_then(Value::as_str) {
        Some("string") => string(name, value, schema)?,
        Some("integer" | "number") => number(name, &value, schema)?,
        Some("boolean") => boolean(name, &value)?,
        Some("array") => array(name, value, schema)?,
        Some("object") => object(name, value, schema)?,
        _ => value,
    };
    Ok(Some(coerced))
}

fn limit(schema: &JsonObject, keyword: &str, default: u64) -> u64 {
    schema.get(keyword).and_then(Value::as_u64).unwrap_or(default)
}

fn mismatch(name: &str, wanted: &str, value: &Value) -> String {
    let given = match value {
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        scalar => text::truncate(&scalar.to_string(), 40).into_owned(),
    };
    format!("`{name}` must be {wanted}, not {given}.")
}

fn string(name: &str, value: Value, schema: &JsonObject) -> Coerced<Value> {
    let typed = match value {
        Value::String(text) => text,
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => return Err(mismatch(name, "text", &value)),
    };
    let Some(choices) = schema.get("enum").and_then(Value::as_array) else {
        return Ok(typed.into());
    };
    let choices: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
    let spelling = text::words(&typed).concat();
    match choices.iter().find(|choice| text::words(choice).concat() == spelling) {
        Some(choice) => Ok((*choice).into()),
        None => Err(mismatch(name, &format!("one of {}", choices.join(", ")), &typed.into())),
    }
}

fn number(name: &str, value: &Value, schema: &JsonObject) -> Coerced<Value> {
    let is_integer = has_type(schema, "integer");
    let number = value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
        .filter(|number: &f64| number.is_finite() && (!is_integer || number.fract() == 0.0))
        .ok_or_else(|| mismatch(name, if is_integer { "a whole number" } else { "a number, such as 40.42" }, value))?;
    let widest = if is_integer { LARGEST_INTEGER } else { f64::MAX };
    let bound = |keyword: &str| schema.get(keyword).and_then(Value::as_f64);
    let (least, most) = (bound("minimum").unwrap_or(-widest), bound("maximum").unwrap_or(widest));
    if number < least {
        return Err(mismatch(name, &format!("at least {least}"), value));
    }
    if number > most {
        return Err(mismatch(name, &format!("at most {most}"), value));
    }
    #[expect(clippy::cast_possible_truncation, reason = "it is whole and within bounds")]
    Ok(if is_integer { (number as i64).into() } else { number.into() })
}

fn boolean(name: &str, value: &Value) -> Coerced<Value> {
    let spelling = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase());
    match spelling.as_str() {
        "true" | "yes" | "on" | "1" => Ok(true.into()),
        "false" | "no" | "off" | "0" => Ok(false.into()),
        _ => Err(mismatch(name, "true or false", value)),
    }
}

fn array(name: &str, value: Value, schema: &JsonObject) -> Coerced<Value> {
    let any = Map::new();
    let item = schema.get("items").and_then(Value::as_object).unwrap_or(&any);
    let given = match value {
        Value::Array(items) => items,
        Value::String(text) => match serde_json::from_str(&text) {
            Ok(items) => items,
            // A comma can be part of free text, but not of a choice or a whole number.
            Err(_) if item.contains_key("enum") || has_type(item, "integer") => {
                text.split(',').map(Value::from).collect()
            }
            Err(_) => vec![text.into()],
        },
        lone => vec![lone],
    };
    let most = limit(schema, "maxItems", MAX_ITEMS);
    if given.len() as u64 > most {
        return Err(format!("`{name}` has {} items, and the limit is {most}.", given.len()));
    }
    given.into_iter().filter_map(|value| coerce(name, value, item).transpose()).collect()
}

fn object(name: &str, value: Value, schema: &JsonObject) -> Coerced<Value> {
    let fields = match value {
        Value::Object(fields) => Some(fields),
        Value::String(text) => serde_json::from_str(&text).ok(),
        _ => None,
    };
    let fields =
        fields.ok_or_else(|| format!(r#"`{name}` must be names with values, such as {{"name": "value"}}."#))?;
    coerce_fields(fields, schema).map(Value::from).map_err(|problem| format!("In `{name}`: {problem}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn coerced(arguments: &Value) -> Coerced<Value> {
        let schema = json!({"properties": {
            "driver": {"type": "string"},
            "sector": {"type": "integer", "minimum": 1, "maximum": 3},
            "limit": {"type": "integer"},
            "raw": {"type": "boolean"},
            "by": {"type": "string", "enum": ["best_lap", "sector_1"]},
            "values": {"type": "array", "items": {"type": "string"}},
            "laps": {"type": "array", "items": {"type": "integer"}},
            "labels": {"type": "object", "additionalProperties": {"type": "string"}},
        }});
        coerce_fields(arguments.as_object().unwrap().clone(), schema.as_object().unwrap()).map(Value::from)
    }

    #[test]
    fn values_take_the_type_that_the_schema_asks_for() {
        let cases = [
            (json!({"sector": "3", "limit": 3.0, "driver": 44}), json!({"sector": 3, "limit": 3, "driver": "44"})),
            (json!({"driver": "0111", "raw": "True"}), json!({"driver": "0111", "raw": true})),
            (json!({"driver": 44.0, "by": "Best Lap"}), json!({"driver": "44", "by": "best_lap"})),
            (json!({"values": "[\"a\", 2]", "laps": "1, 2"}), json!({"values": ["a", "2"], "laps": [1, 2]})),
            (json!({"values": "1,5", "laps": 7}), json!({"values": ["1,5"], "laps": [7]})),
            (json!({"labels": "{\"job\": 1}"}), json!({"labels": {"job": "1"}})),
            (json!({"driver": "", "sector": " ", "raw": null}), json!({})),
        ];
        for (given, expected) in cases {
            assert_eq!(coerced(&given), Ok(expected));
        }
    }

    #[test]
    fn every_refusal_names_the_field() {
        let cases = [
            (json!({"sector": 4}), "`sector` must be at most 3, not 4."),
            (json!({"sector": "two"}), "`sector` must be a whole number, not \"two\"."),
            (json!({"limit": 2.5}), "`limit` must be a whole number, not 2.5."),
            (json!({"limit": "1e12"}), "`limit` must be at most 2147483647"),
            (json!({"limit": "NaN"}), "`limit` must be a whole number"),
            (json!({"raw": "maybe"}), "`raw` must be true or false"),
            (json!({"by": "pace"}), "`by` must be one of best_lap, sector_1, not \"pace\"."),
            (json!({"driver": ["a", "b"]}), "`driver` must be text, not a list."),
            (json!({"driver": "x".repeat(65_537)}), "`driver` is too long: 65537 bytes, and the limit is 65536."),
            (json!({"laps": vec![1; 1001]}), "`laps` has 1001 items"),
            (
                json!({"drivr": "x"}),
                "Unknown argument `drivr`. Did you mean `driver`? Valid arguments: driver, sector,",
            ),
        ];
        for (given, expected) in cases {
            let refusal = coerced(&given).unwrap_err();
            assert!(refusal.starts_with(expected), "{refusal}");
        }
    }
}
