//! Keeps the examples true: those of `--help`, and `config.example.toml`.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::config::{CacheSettings, Config, HttpSettings, ServerSettings, ServiceSettings, known};
use crate::server::Registry;
use crate::{Server, Setup, schema};

/// Every HTTP service takes the same keys, which the example shows under this one.
const MODEL_SERVICE: &str = "prometheus";

/// Checks that each call in `--help` fits its tool, and that the example file shows every key with its default.
///
/// `crate_dir` is `env!("CARGO_MANIFEST_DIR")`. The setup comes back, for the defaults of the server's own sections.
pub fn check_examples(server: &Server, crate_dir: &str) -> Setup {
    // A link to the workspace's file, so that the package has it too.
    let file = Path::new(crate_dir).join("config.example.toml");
    let load = || Config::from_parts(Some(file.clone()), []).expect("a readable example");
    check_calls(&Registry::new(server, load()).expect("a valid example"));

    let setup = Setup::new(server, load()).expect("a valid example");
    (server.toolsets)(&setup).expect("a valid example");
    let config = &setup.config;
    // Taken now, since reading a service's usual keys below replaces its schema.
    let own_sections = config.own_sections();
    assert!(config.section::<ServerSettings>("server", &[]).is_ok_and(|shown| shown == ServerSettings::default()));
    assert!(config.section::<CacheSettings>("cache", &[]).is_ok_and(|shown| shown == CacheSettings::default()));
    assert!(config.section::<HttpSettings>("http", &[]).is_ok_and(|shown| shown == HttpSettings::default()));
    for service in setup.services() {
        let shown: ServiceSettings = config.section(service.section, &[]).expect("a valid section");
        assert_eq!(shown.url.as_deref(), service.default_url, "[{}] url", service.section);
        assert_eq!(shown.rate_limit.unwrap_or_default(), service.default_rate_limit, "[{}]", service.section);
    }

    let text = std::fs::read_to_string(&file).expect("a readable example");
    for (section, schema_of) in own_sections {
        let schema = schema_of();
        let keys: BTreeSet<&str> = schema::properties(&schema).map(|(key, _)| key).collect();
        assert_eq!(keys, known::keys(section).collect(), "the known keys of [{section}]");
        let is_service = setup.services().iter().any(|service| service.section == section);
        for key in keys {
            let is_shown = shows(&text, section, key) || (is_service && shows(&text, MODEL_SERVICE, key));
            assert!(is_shown, "config.example.toml lacks `{key}` in [{section}]");
        }
    }
    assert_eq!(setup.ignored_settings(), [""; 0]);
    assert!(known::sections().all(|section| text.contains(&format!("\n[{section}]"))), "a known section is gone");
    setup
}

fn check_calls(registry: &Registry) {
    assert!(!registry.server.examples.is_empty(), "--help has no example");
    for example in registry.server.examples {
        let words = shlex::split(example).expect("balanced quotes");
        let (tool, pairs) = words.split_first().expect("a tool's name");
        let pairs = pairs.iter().map(|pair| pair.split_once('=').expect("KEY=VALUE"));
        let arguments = pairs.map(|(key, value)| (key.to_owned(), Value::from(value))).collect();
        let tool = registry.route(tool).and_then(|route| route.tool.parsed()).expect("a tool");
        schema::coerce_fields(arguments, &tool.input_schema).unwrap_or_else(|problem| panic!("{example}: {problem}"));
    }
}

/// Whether the section has the key, set or commented out.
fn shows(text: &str, section: &str, key: &str) -> bool {
    let lines = text.lines().skip_while(|line| !line.starts_with(&format!("[{section}]"))).skip(1);
    lines
        .take_while(|line| !line.starts_with('['))
        .any(|line| line.trim_start_matches("# ").starts_with(&format!("{key} = ")))
}
