//! Files that are written from the code, and checked in.

use std::path::Path;

use serde_json::{Value, json};

use crate::Server;
use crate::server::tool_list;

/// Down to the fields of a schema, so that a change to one is one line of a diff.
const LEVELS_ON_OWN_LINES: usize = 6;

/// Holds the crate's `tools.json`, which is what the server lists, to its toolsets' code.
///
/// `crate_dir` is `env!("CARGO_MANIFEST_DIR")`.
pub fn check_tool_list(server: &Server, crate_dir: &str) {
    let listed = tool_list::from_code(server).expect("toolsets that need no configuration");
    check_generated(&Path::new(crate_dir).join("tools.json"), &(outline(&listed, 0) + "\n"));
}

pub(super) fn read(file: &Path) -> String {
    let text = std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    text.replace("\r\n", "\n")
}

/// Fails when the file has drifted, unless `REGENERATE=1` asks for it to be rewritten.
pub(super) fn check_generated(file: &Path, expected: &str) {
    if read(file) != expected {
        let may_write = std::env::var("REGENERATE").is_ok_and(|value| value == "1");
        assert!(may_write, "{} is out of date: run `REGENERATE=1 cargo test contract`", file.display());
        std::fs::write(file, expected).expect("a writable file");
    }
}

fn outline(value: &Value, level: usize) -> String {
    let is_nested = |value: &Value| value.is_array() || value.is_object();
    let (open, lines, close): (_, Vec<String>, _) = match value {
        _ if level == LEVELS_ON_OWN_LINES => return value.to_string(),
        Value::Array(items) if items.iter().any(is_nested) => {
            ('[', items.iter().map(|item| outline(item, level + 1)).collect(), ']')
        }
        Value::Object(fields) if fields.values().any(is_nested) => {
            let line = |(name, field): (&String, &Value)| format!("{}: {}", json!(name), outline(field, level + 1));
            ('{', fields.iter().map(line).collect(), '}')
        }
        _ => return value.to_string(),
    };
    let indent = "\t".repeat(level);
    format!("{open}\n{indent}\t{}\n{indent}{close}", lines.join(&format!(",\n{indent}\t")))
}
