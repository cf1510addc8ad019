//! An answer as text and aligned tables.

use serde_json::{Map, Value};
use unicode_width::UnicodeWidthStr;

pub(super) fn answer(answer: &Value) -> String {
    let mut blocks: Vec<String> = Vec::new();
    let mut follows_one_liner = false;
    for (name, value) in answer.as_object().into_iter().flatten() {
        let block = match (name.as_str(), value) {
            ("summary", summary) => inline(summary),
            ("notes", Value::Array(notes)) => lines(notes, |note| format!("Note: {}", inline(note))),
            ("sources", Value::Array(sources)) => lines(sources, source),
            _ => field(name, value),
        };
        let is_one_liner = name != "summary" && !block.contains('\n');
        match blocks.last_mut() {
            Some(last) if is_one_liner && follows_one_liner => *last = format!("{last}\n{block}"),
            _ => blocks.push(block),
        }
        follows_one_liner = is_one_liner;
    }
    blocks.join("\n\n")
}

/// Pads each column to its widest cell. Columns marked in `to_right` are aligned to the right.
pub(super) fn aligned(rows: &[Vec<String>], to_right: &[bool]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or_default();
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max();
    let widths: Vec<usize> = (0..columns).filter_map(width).collect();
    lines(rows, |row| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.width());
            if to_right.get(column) == Some(&true) { padding + cell } else { format!("{cell}{padding}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    })
}

fn lines<T>(items: impl IntoIterator<Item = T>, line: impl Fn(T) -> String) -> String {
    items.into_iter().map(line).collect::<Vec<_>>().join("\n")
}

fn source(source: &Value) -> String {
    let parts = [("name", ""), ("fetched_at", "fetched "), ("link", "")];
    let parts = parts.iter().filter_map(|(key, label)| Some(format!("{label}{}", source.get(key)?.as_str()?)));
    format!("Source: {}", parts.collect::<Vec<_>>().join(", "))
}

fn field(name: &str, value: &Value) -> String {
    let is_long = |item: &Value| item.as_str().is_some_and(|text| text.contains(' '));
    let body = match value {
        Value::Object(fields) => table(fields).unwrap_or_else(|| lines(fields, |(name, value)| field(name, value))),
        Value::Array(items) if items.iter().any(Value::is_object) => lines(items, |item| field("-", item)),
        Value::Array(items) if items.iter().any(is_long) => lines(items, inline),
        Value::String(text) if text.contains('\n') => text.clone(),
        _ => return format!("{name}: {}", inline(value)),
    };
    format!("{name}:\n{}", lines(body.lines(), |line| format!("  {line}").trim_end().to_owned()))
}

fn table(fields: &Map<String, Value>) -> Option<String> {
    let (columns, rows) = (fields.get("columns")?.as_array()?, fields.get("rows")?.as_array()?);
    let is_numeric = |column: usize| rows.iter().all(|row| row[column].is_number() || row[column].is_null());
    let to_right: Vec<bool> = (0..columns.len()).map(is_numeric).collect();
    let cells = |row: &Vec<Value>| row.iter().map(|cell| inline(cell).replace(['\n', '\t'], " ")).collect();
    let grid: Vec<Vec<String>> =
        [columns].into_iter().chain(rows.iter().filter_map(Value::as_array)).map(cells).collect();
    Some(aligned(&grid, &to_right))
}

fn inline(value: &Value) -> String {
    let nested = |value: &Value| {
        if value.is_array() { format!("[{}]", inline(value)) } else { inline(value) }
    };
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(nested).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => {
            fields.iter().map(|(name, value)| format!("{name}={}", nested(value))).collect::<Vec<_>>().join(" ")
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn tables_line_up_whatever_their_accents() {
        let answer = json!({
            "summary": "Two drivers.", "year": 2023, "laps": 62,
            "best": {"columns": ["driver", "lap_s"], "rows": [["Pérez", 92.31], ["Verstappen", null]]},
            "notes": ["One set no time."],
        });
        let expected = "Two drivers.\n\nyear: 2023\nlaps: 62\n\nbest:\n  driver      lap_s\n  Pérez       92.31\n  Verstappen      -\n\nNote: One set no time.";
        assert_eq!(super::answer(&answer), expected);
    }
}
