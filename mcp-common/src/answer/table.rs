//! Repeated records, with their field names said once.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::Value;

/// A list of `R` that is sent as `columns` and `rows`. The columns are `R`'s fields, so none may be
/// skipped: a missing value is an `Option`, and a null cell. An empty table is left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<R>(Vec<R>);

impl<R> Default for Table<R> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<R> From<Vec<R>> for Table<R> {
    fn from(rows: Vec<R>) -> Self {
        Self(rows)
    }
}

impl<R> FromIterator<R> for Table<R> {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        Self(rows.into_iter().collect())
    }
}

impl<R> Deref for Table<R> {
    type Target = Vec<R>;

    fn deref(&self) -> &Vec<R> {
        &self.0
    }
}

impl<R> DerefMut for Table<R> {
    fn deref_mut(&mut self) -> &mut Vec<R> {
        &mut self.0
    }
}

#[derive(Default, Serialize)]
struct Grid {
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
}

impl Grid {
    fn push(&mut self, row: Value) -> Result<(), &'static str> {
        let Value::Object(cells) = row else {
            return Err("a table's row is not a struct");
        };
        if self.rows.is_empty() {
            self.columns = cells.keys().cloned().collect();
        } else if !cells.keys().eq(&self.columns) {
            return Err("a table's rows differ in their fields");
        }
        self.rows.push(cells.into_values().collect());
        Ok(())
    }
}

impl<R: Serialize> Serialize for Table<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut grid = Grid::default();
        for row in &self.0 {
            grid.push(serde_json::to_value(row).map_err(S::Error::custom)?).map_err(S::Error::custom)?;
        }
        grid.serialize(serializer)
    }
}

impl<R: JsonSchema> JsonSchema for Table<R> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Table_of_{}", R::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let row = R::json_schema(generator);
        let fields = row.get("properties").and_then(Value::as_object);
        let columns: Vec<&String> = fields.into_iter().flat_map(|fields| fields.keys()).collect();
        json_schema!({
            "type": "object",
            "properties": {
                "columns": {"type": "array", "items": {"type": "string"}, "examples": [columns]},
                "rows": {"type": "array", "items": {"type": "array"}},
            },
        })
    }
}
