//! Names the sections and variables that no server reads, each with what was probably meant.

use super::{CONFIG_VARIABLE, Config, PREFIX, known};
use crate::text;

impl Config {
    pub(crate) fn ignored(&self) -> Vec<String> {
        let sections = self.file.sections().filter(|(name, _)| known::sections().all(|section| section != *name));
        let sections = sections.map(|(name, origin)| {
            let keys: Vec<String> = self.file.settings(name).map(|setting| setting.key).collect();
            format!("{origin}: no server has a section [{name}], so it is ignored. {}", section_advice(name, &keys))
        });
        let variables = self.variables.keys().filter(|name| name.to_uppercase().starts_with(PREFIX) && !is_read(name));
        let variables = variables.map(|name| {
            let advice = meant_variable(name).map_or_else(
                || format!("The form is {PREFIX}<SECTION>_<KEY>. {}", all_sections()),
                |meant| format!("Did you mean {meant}?"),
            );
            format!("No server reads the variable {name}, so it is ignored. {advice}")
        });
        sections.chain(variables).collect()
    }
}

fn section_advice(name: &str, keys: &[String]) -> String {
    // [infra.prometheus] is read as a section `infra` with a key `prometheus`.
    let nested: Vec<String> = keys
        .iter()
        .filter_map(|key| known::sections().find(|section| section == key))
        .map(|section| format!("[{section}]"))
        .collect();
    let with_these_keys: Vec<&str> = known::sections()
        .filter(|section| keys.iter().all(|key| known::keys(section).any(|known| known == key)))
        .collect();
    match (meant_section(name), &with_these_keys[..]) {
        (Some(meant), _) | (None, &[meant]) => format!("Did you mean [{meant}]?"),
        _ if !nested.is_empty() => format!("Sections are not nested. Did you mean {}?", text::list(nested)),
        _ => all_sections(),
    }
}

fn all_sections() -> String {
    format!("The sections are {}.", text::list(known::sections()))
}

fn meant_section(name: &str) -> Option<&'static str> {
    let near = *text::near_misses(name, known::spellings().map(|(spelling, _)| spelling)).first()?;
    known::spellings().find(|(spelling, _)| *spelling == near).map(|(_, section)| section)
}

fn is_read(variable: &str) -> bool {
    let names_a_key = |section: &str| {
        let key = variable.strip_prefix(&format!("{PREFIX}{}_", section.to_uppercase()));
        key.is_some_and(|key| known::keys(section).any(|known| known == key.to_lowercase()))
    };
    variable == CONFIG_VARIABLE || known::sections().any(names_a_key)
}

/// Takes each word in turn for the section, and what follows it for the key.
fn meant_variable(variable: &str) -> Option<String> {
    let rest = variable.get(PREFIX.len()..)?.to_lowercase();
    let words: Vec<&str> = rest.split('_').collect();
    let with_section_at = |at: usize| {
        let section = meant_section(words[at])?;
        let key = *text::near_misses(&words[at + 1..].join("_"), known::keys(section)).first()?;
        Some(format!("{PREFIX}{section}_{key}").to_uppercase())
    };
    let config = || (meant_section(words[0]).is_none() && rest.starts_with("conf")).then(|| CONFIG_VARIABLE.to_owned());
    (0..words.len()).find_map(with_section_at).or_else(config)
}
