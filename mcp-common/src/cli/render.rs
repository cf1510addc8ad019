//! An answer as text and tables.

use jiff::SignedDuration;
use serde_json::{Map, Value};

use super::grid::{self, Column, NOTHING};
use super::style::{CAUTION, FAINT, STRONG, paint};
use super::width::{Width, indent, lines};

pub(super) fn answer(answer: &Value, width: Width) -> String {
    let mut blocks: Vec<String> = Vec::new();
    let mut follows_one_liner = false;
    for (name, value) in answer.as_object().into_iter().flatten() {
        let block = match (name.as_str(), value) {
            ("summary", summary) => paint(STRONG, &width.wrap(&inline(summary))),
            ("details", Value::Array(details)) => width.hang(&lines(details, |detail| format!("- {}", inline(detail)))),
            ("notes", Value::Array(notes)) => {
                width.hang(&lines(notes, |note| format!("{} {}", paint(CAUTION, "Note:"), inline(note))))
            }
            ("sources", Value::Array(sources)) => paint(FAINT, &width.hang(&lines(sources, source))),
            _ => field(name, value, width),
        };
        let is_one_liner = !["summary", "details"].contains(&name.as_str()) && !block.contains('\n');
        match blocks.last_mut() {
            Some(last) if is_one_liner && follows_one_liner => *last = format!("{last}\n{block}"),
            _ => blocks.push(block),
        }
        follows_one_liner = is_one_liner;
    }
    blocks.join("\n\n")
}

fn source(source: &Value) -> String {
    let parts = [("name", ""), ("fetched_at", "fetched "), ("link", "")];
    let parts = parts.iter().filter_map(|(key, label)| Some(format!("{label}{}", source.get(key)?.as_str()?)));
    format!("Source: {}", parts.collect::<Vec<_>>().join(", "))
}

fn field(name: &str, value: &Value, width: Width) -> String {
    let is_long = |item: &Value| item.as_str().is_some_and(|text| text.contains(' '));
    let inner = width.indented();
    let body = match value {
        Value::Object(fields) => match columns(fields) {
            Some(columns) => grid::table(columns, inner),
            None => lines(fields, |(name, value)| field(name, value, inner)),
        },
        Value::Array(items) if items.iter().any(Value::is_object) => lines(items, |item| field("-", item, inner)),
        Value::Array(items) if items.iter().any(is_long) => inner.hang(&lines(items, inline)),
        Value::String(text) if text.contains('\n') => inner.hang(text),
        _ => return width.hang(&format!("{name}: {}", cell(name, value))),
    };
    format!("{}\n{}", width.hang(&format!("{name}:")), indent(&body))
}

fn columns(table: &Map<String, Value>) -> Option<Vec<Column>> {
    let (names, rows) = (table.get("columns")?.as_array()?, table.get("rows")?.as_array()?);
    let column = |(at, name): (usize, String)| {
        let mut cells: Vec<String> = rows.iter().map(|row| cell(&name, &row[at]).replace(['\n', '\t'], " ")).collect();
        let is_numeric = rows.iter().all(|row| row[at].is_number() || row[at].is_null());
        if is_numeric {
            line_up_points(&mut cells, if is_timing(&name) { '0' } else { ' ' });
        }
        Column { name, cells, is_numeric }
    };
    Some(names.iter().map(inline).enumerate().map(column).collect())
}

/// Gives all numbers as many places as the longest has. Zeros suit only a figure that is known to that place.
fn line_up_points(cells: &mut [String], filler: char) {
    let fraction = |cell: &str| cell.find('.').map_or(0, |point| cell.len() - point);
    let longest = cells.iter().map(|cell| fraction(cell)).max().unwrap_or_default();
    for cell in cells {
        let filler = if cell == NOTHING { ' ' } else { filler };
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
        Value::Null => NOTHING.to_owned(),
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
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::super::width::{Width, seen_width};

    fn within(width: Width, answer: &Value) -> String {
        anstream::adapter::strip_str(&super::answer(answer, width)).to_string()
    }

    fn plain(answer: &Value) -> String {
        within(Width::Unlimited, answer)
    }

    fn containers() -> Value {
        let rows = json!([
            ["shop-db", null, 12.5, "crash loop: killed for lack of memory at its limit"],
            ["shop-api", null, 3, null],
        ]);
        json!({"containers": {"columns": ["name", "health", "cpu", "problem"], "rows": rows}})
    }

    #[test]
    fn a_terminal_gets_wrapped_prose_and_no_empty_column() {
        let expected = "containers:
  name       cpu  problem
  shop-db   12.5  crash loop: killed for lack of
                  memory at its limit
  shop-api   3    -";
        assert_eq!(within(Width::Columns(50), &containers()), expected);
        assert!(plain(&containers()).contains("  name      health   cpu  problem\n"));
    }

    #[test]
    fn a_long_name_is_broken_to_keep_the_table() {
        let answer = json!({"top": {"columns": ["name", "gap_to_leader_points"], "rows": [["Oscar Piastri", 13]]}});
        let expected = "top:
  name           gap_to_
                 leader_
                  points
  Oscar Piastri       13";
        assert_eq!(within(Width::Columns(24), &answer), expected);
    }

    #[test]
    fn rows_that_cannot_fit_become_records() {
        let expected = "containers:
  name: shop-db  cpu: 12.5
    problem: crash loop: killed for
      lack of memory at its limit

  name: shop-api  cpu: 3";
        assert_eq!(within(Width::Columns(36), &containers()), expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_answer_fits_and_loses_no_character(
            texts in prop::collection::vec("[xñ東🏁]{0,90}|[xñ東🏁 \t\n]{0,120}|[x ]{0,9}", 9),
            columns in 20_usize..120,
        ) {
            let table = json!({"columns": ["a", "b", "c"], "rows": [texts[0..3], texts[3..6]]});
            let answer = json!({"summary": texts[6], "in": {"table": table, "list": [texts[7]]}, "notes": [texts[8]]});
            let shown = within(Width::Columns(columns), &answer);
            prop_assert!(shown.lines().all(|line| seen_width(line) <= columns && !line.contains('\t')), "{shown}");
            let letters = |text: &str| text.matches(['x', 'ñ', '東', '🏁']).count();
            prop_assert_eq!(letters(&shown), letters(&texts.concat()));
        }
    }

    #[test]
    fn tables_line_up_whatever_their_accents() {
        let answer = json!({
            "summary": "Two drivers.", "details": ["No rain."], "year": 2023, "laps": 62,
            "best": {"columns": ["driver", "lap_s"], "rows": [["Pérez", 92.31], ["Verstappen", null]]},
            "notes": ["One set no time."],
        });
        let expected = "Two drivers.\n\n- No rain.\n\nyear: 2023\nlaps: 62\n\nbest:\n  driver         lap_s\n  Pérez       1:32.310\n  Verstappen     -\n\nNote: One set no time.";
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
