//! Holds a server to its release: what programs could rely on then is still there, and what users stored still opens.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Era, Sandbox, recordings};

/// The commit that counts as released.
const RELEASE: &str = "60818c5";

/// The release's tool lists, config file and cache folder, which are kept beside the recordings.
pub fn released() -> PathBuf {
    recordings().join("../released").join(RELEASE)
}

/// Starts the server on the released config file, and compares its tools, prompts and resources with the released ones.
pub async fn check_released(sandbox: Sandbox, name: &str) {
    let read = |file: &str| std::fs::read_to_string(released().join(file)).expect("a released file");
    let old: Value = serde_json::from_str(&read(&format!("{name}.json"))).expect("JSON");
    let sandbox = sandbox.config(read("config.toml"));
    let mut session = sandbox.start(Era::Handshake).await;
    let mut losses = Vec::new();
    let lists = [
        ("tools/list", "tools"),
        ("prompts/list", "prompts"),
        ("resources/list", "resources"),
        ("resources/templates/list", "resourceTemplates"),
    ];
    assert!(old["tools"].is_array(), "no released tools");
    for (method, list) in lists {
        let today = session.result(method, serde_json::json!({})).await.expect("a list");
        find_losses(list, &old[list], &today[list], &mut losses);
    }
    assert!(losses.is_empty(), "{}", losses.join("\n"));
}

/// Copies the released cache folder to where the sandbox keeps its own.
pub fn use_released_cache(sandbox: &Sandbox) {
    fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
        if from.is_file() {
            return std::fs::write(to, std::fs::read(from)?);
        }
        std::fs::create_dir_all(to)?;
        std::fs::read_dir(from)?.flatten().try_for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())))
    }
    copy(&released().join("cache"), &sandbox.cache_dir()).expect("a released cache");
}

/// Goes through two lists of named things, or two schemas. `place` is where they stand.
fn find_losses(place: &str, old: &Value, new: &Value, losses: &mut Vec<String>) {
    let items = |value: &Value| value.as_array().cloned().unwrap_or_default();
    if !old.is_null() && new.is_null() {
        return losses.push(format!("{place} is gone"));
    }
    for item in items(old) {
        let today = items(new).into_iter().find(|other| other["name"] == item["name"]).unwrap_or_default();
        find_losses(&format!("{place}/{}", item["name"].as_str().unwrap_or_default()), &item, &today, losses);
    }
    for (name, field) in old["properties"].as_object().into_iter().flatten() {
        find_losses(&format!("{place}/{name}"), field, &new["properties"][name], losses);
    }
    for part in ["inputSchema", "outputSchema", "items", "arguments"].into_iter().filter(|part| old.get(part).is_some())
    {
        find_losses(&format!("{place}/{part}"), &old[part], &new[part], losses);
    }
    for key in ["type", "uri", "uriTemplate"].into_iter().filter(|key| old.get(key).is_some_and(|was| *was != new[key]))
    {
        losses.push(format!("{place} has another {key}"));
    }
    // A table's schema gives its columns as an example.
    for (was, is) in [(&old["enum"], &new["enum"]), (&old["examples"][0], &new["examples"][0])] {
        let gone = items(was).into_iter().filter(|value| !items(is).contains(value));
        losses.extend(gone.map(|value| format!("{place} has lost {value}")));
    }
    if place.contains("/inputSchema") {
        let added = items(&new["required"]).into_iter().filter(|name| !items(&old["required"]).contains(name));
        losses.extend(added.map(|name| format!("{place} now requires {name}")));
    } else if new["required"] == true && old["required"] != true {
        losses.push(format!("{place} is now required"));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn additions_pass_and_each_kind_of_loss_is_named() {
        let tool = |arguments: Value, required: Value, columns: Value| {
            let table = json!({"properties": {"columns": {"examples": [columns]}}});
            json!({"name": "a", "inputSchema": {"properties": arguments, "required": required},
                "outputSchema": {"properties": {"laps": table}}})
        };
        let small = json!([tool(json!({"by": {"enum": ["x"]}}), json!([]), json!(["lap"]))]);
        let large = json!([tool(json!({"by": {"enum": ["x", "y"]}, "year": {}}), json!([]), json!(["lap", "tyre"])), {"name": "b"}]);
        let strict = json!([tool(json!({"by": {"enum": ["x"]}}), json!(["by"]), json!(["lap"]))]);
        let losses = |old, new| {
            let mut losses = Vec::new();
            find_losses("tools", old, new, &mut losses);
            losses
        };
        assert_eq!(losses(&small, &large), [""; 0]);
        assert_eq!(losses(&small, &strict), [r#"tools/a/inputSchema now requires "by""#]);
        let expected = [
            r#"tools/a/inputSchema/by has lost "y""#,
            "tools/a/inputSchema/year is gone",
            r#"tools/a/outputSchema/laps/columns has lost "tyre""#,
            "tools/b is gone",
        ];
        assert_eq!(losses(&large, &small), expected);
    }
}
