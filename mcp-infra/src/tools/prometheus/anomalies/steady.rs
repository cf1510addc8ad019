//! Names what did not change, which narrows a cause as much as what did.

use std::collections::BTreeMap;

use mcp_common::text;

use super::change::Outcome;
use crate::model::metrics::series::{NAME_LABEL, Series};

/// A longer list tells a reader nothing.
const MOST_FAMILIES: usize = 10;

/// The families of metrics, such as `node_memory_*`, in which every series was steady while others changed.
pub(super) fn note(all: &[&Series], outcomes: &[Outcome]) -> Option<String> {
    let mut families = BTreeMap::new();
    for (series, outcome) in all.iter().zip(outcomes).filter(|(_, outcome)| !matches!(outcome, Outcome::Gone)) {
        let Some(name) = series.labels.get(NAME_LABEL) else { continue };
        let family = name.match_indices('_').nth(1).map_or(name, |(at, _)| &name[..=at]);
        *families.entry(family).or_insert(true) &= matches!(outcome, Outcome::Steady);
    }
    families.retain(|_, is_steady| *is_steady);
    let has_change = outcomes.iter().any(|outcome| matches!(outcome, Outcome::Changed(_)));
    let names = families.keys().map(|family| format!("{family}{}", if family.ends_with('_') { "*" } else { "" }));
    (has_change && (1..=MOST_FAMILIES).contains(&families.len()))
        .then(|| format!("Unchanged in level or trend: {}.", text::list(names)))
}
