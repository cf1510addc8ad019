//! An answer as text and aligned tables.

use jiff::SignedDuration;
use serde_json::{Map, Value};
use unicode_width::UnicodeWidthStr;

use super::style::{CAUTION, FAINT, STRONG, paint};

pub(super) fn answer(answer: &Value) -> String {
    let mut blocks: Vec<String> = Vec::new();
    let mut follows_one_liner = false;
    for (name, value) in answer.as_object().into_iter().flatten() {
        let block = match (name.as_str(), value) {
            ("summary", summary) => paint(STRONG, &inline(summary)),
            ("notes", Value::Array(notes)) => {
                lines(notes, |note| format!("{} {}", paint(CAUTION, "Note:"), inline(note)))
            }
            ("sources", Value::Array(sources)) => paint(FAINT, &lines(sources, source)),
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
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| seen_width(cell)).max();
    let widths: Vec<usize> = (0..columns).filter_map(width).collect();
    lines(rows, |row| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - seen_width(cell));
            if to_right.get(column) == Some(&true) { padding + cell } else { format!("{cell}{padding}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    })
}

fn seen_width(cell: &str) -> usize {
    anstream::adapter::strip_str(cell).map(UnicodeWidthStr::width).sum()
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
        _ => return format!("{name}: {}", cell(name, value)),
    };
    format!("{name}:\n{}", lines(body.lines(), |line| format!("  {line}").trim_end().to_owned()))
}

fn table(fields: &Map<String, Value>) -> Option<String> {
    let (columns, rows) = (fields.get("columns")?.as_array()?, fields.get("rows")?.as_array()?);
    let mut grid = vec![Vec::new(); rows.len() + 1];
    let mut to_right = Vec::new();
    for (column, name) in columns.iter().map(inline).enumerate() {
        let mut cells: Vec<String> =
            rows.iter().map(|row| cell(&name, &row[column]).replace(['\n', '\t'], " ")).collect();
        let is_numeric = rows.iter().all(|row| row[column].is_number() || row[column].is_null());
        if is_numeric {
            line_up_points(&mut cells, if is_timing(&name) { '0' } else { ' ' });
        }
        to_right.push(is_numeric);
        for (line, cell) in grid.iter_mut().zip([paint(STRONG, &name)].into_iter().chain(cells)) {
            line.push(cell);
        }
    }
    Some(aligned(&grid, &to_right))
}

/// Gives all numbers as many places as the longest has. Zeros suit only a figure that is known to that place.
fn line_up_points(cells: &mut [String], filler: char) {
    let fraction = |cell: &str| cell.find('.').map_or(0, |point| cell.len() - point);
    let longest = cells.iter().map(|cell| fraction(cell)).max().unwrap_or_default();
    for cell in cells {
        let filler = if cell == "-" { ' ' } else { filler };
        if filler == '0' && longest > 0 && !cell.contains('.') {
            cell.push('.');
        }
        cell.extend(std::iter::repeat_n(filler, longest - fraction(cell)));
    }
}

/// Units are in names: `lap_s` is seconds, and `kib_per_s` is not.
fn is_timing(name: &str) -> bool {
    name.ends_with("_s") && !name.ends_with("_per_s")
}

/// A timing of a minute or more is shown as on a stopwatch: `1:30.984`, or `1:46:37.418`.
fn cell(name: &str, value: &Value) -> String {
    let timing = value.as_f64().filter(|seconds| is_timing(name) && seconds.abs() >= 60.0);
    let Some(time) = timing.and_then(|seconds| SignedDuration::try_from_secs_f64(seconds.abs() + 0.0005).ok()) else {
        return inline(value);
    };
    let sign = if timing.is_some_and(f64::is_sign_negative) { "-" } else { "" };
    let seconds = format!("{:02}.{:03}", time.as_secs() % 60, time.subsec_millis());
    match (time.as_hours(), time.as_mins() % 60) {
        (0, minutes) => format!("{sign}{minutes}:{seconds}"),
        (hours, minutes) => format!("{sign}{hours}:{minutes:02}:{seconds}"),
    }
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
    use serde_json::{Value, json};

    fn plain(answer: &Value) -> String {
        anstream::adapter::strip_str(&super::answer(answer)).to_string()
    }

    #[test]
    fn tables_line_up_whatever_their_accents() {
        let answer = json!({
            "summary": "Two drivers.", "year": 2023, "laps": 62,
            "best": {"columns": ["driver", "lap_s"], "rows": [["Pérez", 92.31], ["Verstappen", null]]},
            "notes": ["One set no time."],
        });
        let expected = "Two drivers.\n\nyear: 2023\nlaps: 62\n\nbest:\n  driver         lap_s\n  Pérez       1:32.310\n  Verstappen     -\n\nNote: One set no time.";
        assert_eq!(plain(&answer), expected);
    }

    #[test]
    fn timings_read_as_on_a_stopwatch_and_other_numbers_line_up_on_the_point() {
        let rows = json!([[0.1, 1200.5], [-61.2, 7], [3, 0.25], [119.9996, null]]);
        let answer = json!({"race_s": 6397.418, "gaps": {"columns": ["gap_s", "kib_per_s"], "rows": rows}});
        let expected = "race_s: 1:46:37.418

gaps:
      gap_s  kib_per_s
      0.100    1200.5
  -1:01.200       7
      3.000       0.25
   2:00.000       -";
        assert_eq!(plain(&answer), expected);
    }
}
