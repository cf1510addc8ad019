//! The last guard of `max_answer_chars`, for an answer that is too long even after paging.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::text;

/// Kept free for the note that says what was cut.
const NOTE_CHARS: usize = 200;
/// A text this short is never cut.
const SHORTEST_CUT: usize = 40;

/// Faster than `Display`, which goes through a formatter. A `Value` always serialises.
fn compact(value: &Value) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

pub(super) fn chars(value: &Value) -> usize {
    compact(value).chars().count()
}

/// The answer as compact JSON, after shrinking it if that is too long.
pub(super) fn text_within(answer: &mut Value, max_chars: usize) -> String {
    let whole = compact(answer);
    if whole.chars().count() <= max_chars {
        return whole;
    }
    shrink_to(answer, max_chars);
    compact(answer)
}

/// Cuts the end off the longest lists and texts until the answer fits, and says so in its notes.
fn shrink_to(answer: &mut Value, max_chars: usize) {
    let mut cuts: BTreeMap<(String, &str), usize> = BTreeMap::new();
    while let excess @ 1.. = chars(answer).saturating_sub(max_chars.saturating_sub(NOTE_CHARS)) {
        let Some((field, part)) = largest_field(answer) else { break };
        let Some((unit, count)) = cut(part, excess) else { break };
        *cuts.entry((field.clone(), unit)).or_default() += count;
    }
    let cuts = text::list(cuts.iter().map(|((field, unit), count)| format!("{count} {unit} of `{field}`")));
    let note = format!("Left out to fit {max_chars} characters: {cuts}. Ask a narrower question to see them.");
    match &mut answer["notes"] {
        Value::Array(notes) => notes.push(note.into()),
        unset => *unset = vec![note].into(),
    }
}

fn largest_field(value: &mut Value) -> Option<(&String, &mut Value)> {
    value.as_object_mut()?.iter_mut().filter(|(name, _)| *name != "columns").max_by_key(|(_, field)| chars(field))
}

/// Removes up to `excess` characters, and at most half, so that several long parts share the cut.
fn cut(part: &mut Value, excess: usize) -> Option<(&'static str, usize)> {
    if let Some([row]) = part.get_mut("rows").and_then(Value::as_array_mut).map(Vec::as_mut_slice) {
        // A row keeps all its cells.
        return cut(row.as_array_mut()?.iter_mut().max_by_key(|cell| chars(cell))?, excess);
    }
    match part {
        Value::String(whole) => {
            let length = whole.chars().count();
            let kept = length.saturating_sub(excess + 1).max(length / 2);
            (length > SHORTEST_CUT).then(|| {
                *whole = text::truncate(whole, kept).into_owned();
                ("characters", length - kept)
            })
        }
        Value::Array(items) if items.len() > 1 => {
            let (before, mut freed) = (items.len(), 0);
            while freed < excess && items.len() > before / 2 {
                freed += items.pop().map_or(0, |item| chars(&item) + 1);
            }
            Some(("rows", before - items.len()))
        }
        Value::Array(items) => cut(items.first_mut()?, excess),
        _ => cut(largest_field(part)?.1, excess),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn whole_rows_are_left_out_and_counted() {
        let rows: Vec<Value> = (0..500).map(|lap| json!([lap, "medium"])).collect();
        let mut answer = json!({"summary": "Laps.", "laps": {"columns": ["lap", "tyre"], "rows": rows}});
        shrink_to(&mut answer, 1000);
        let kept = answer["laps"]["rows"].as_array().unwrap().len();
        assert!(chars(&answer) <= 1000 && kept > 40);
        assert!(answer["notes"][0].as_str().unwrap().contains(&format!("{} rows of `laps`", 500 - kept)));
    }

    #[test]
    fn a_lone_row_keeps_its_cells() {
        let mut answer =
            json!({"summary": "A line.", "log": {"columns": ["line", "n"], "rows": [["é".repeat(5000), 1]]}});
        shrink_to(&mut answer, 1000);
        assert!(chars(&answer) <= 1000);
        assert_eq!(answer["log"]["rows"][0][1], 1);
    }
}
