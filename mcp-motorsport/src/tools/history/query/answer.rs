//! The answer of `query_history`.

use mcp_common::{Answer, Table, text};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::sources::f1db::Found;

const LONGEST_ROW_IN_WORDS: usize = 300;

#[derive(Serialize, JsonSchema)]
pub(super) struct Selected {
    row_count: usize,
    #[schemars(with = "Table<AnyColumns>")]
    pub result: Grid,
}

/// A table whose columns the query chooses.
#[derive(Serialize)]
pub(super) struct Grid {
    columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

#[derive(JsonSchema)]
struct AnyColumns {}

pub(super) fn answer(Found { columns, rows }: Found, latest_race: &str) -> Answer<Selected> {
    let cell = |(column, value): (&String, &Value)| match value {
        Value::String(text) => format!("{column} {text}"),
        _ => format!("{column} {}", value.as_f64().map_or_else(|| "null".to_owned(), |number| number.to_string())),
    };
    let first =
        rows.first().map(|row| columns.iter().zip(row).map(cell).collect::<Vec<_>>().join(", ")).unwrap_or_default();
    let first = text::truncate(&first, LONGEST_ROW_IN_WORDS);
    // Read alone, the first row of a ranking would pass for the sole holder of a record.
    let figures = |row: usize| rows.get(row).into_iter().flatten().filter_map(Value::as_f64).collect::<Vec<_>>();
    let is_level = !figures(0).is_empty() && figures(0) == figures(1);
    let found = match rows.len() {
        0 => "No rows.".to_owned(),
        count if first.is_empty() => format!("{}.", text::count(count, "row")),
        1 => format!("1 row: {first}."),
        count if is_level => format!("{count} rows. The first, whose figures the next shares: {first}."),
        count => format!("{count} rows. The first: {first}."),
    };
    let selected = Selected { row_count: rows.len(), result: Grid { columns, rows } };
    Answer::new(format!("{found} The data goes up to the {latest_race}."), selected)
}
