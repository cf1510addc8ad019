//! Takes out of an answer what costs tokens and says nothing, and what must not be shown.

use serde_json::Value;

use crate::data::{Data, tidy_text};

/// Beyond this a float no longer holds every whole number.
const LARGEST_EXACT: f64 = 9e15;

/// Drops null and empty fields, writes 3.0 as 3, and cleans every text. A list keeps its nulls.
pub(super) fn tidy(value: &mut Value, data: Data) {
    match value {
        Value::String(text) => tidy_text(text, data),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < LARGEST_EXACT) {
                #[expect(clippy::cast_possible_truncation, reason = "it is whole and in range")]
                let whole = whole as i64;
                *number = whole.into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| tidy(item, data)),
        Value::Object(fields) => fields.retain(|_, field| {
            tidy(field, data);
            !is_empty(field)
        }),
        _ => {}
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_cells_stay_null_and_private_text_is_masked() {
        let mut answer = json!({
            "gone": null, "none": [], "empty": {"columns": [], "rows": []},
            "table": {"columns": ["a", "b"], "rows": [[3.0, null], [0.5, "\u{7}token=abc"]]},
        });
        tidy(&mut answer, Data::Private);
        assert_eq!(answer.to_string(), r#"{"table":{"columns":["a","b"],"rows":[[3,null],[0.5,"token=***"]]}}"#);
    }
}
