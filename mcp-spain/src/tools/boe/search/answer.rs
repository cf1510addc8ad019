//! The answer of `search_legislation`.

use jiff::civil::Date;
use mcp_common::text::{count, truncate};
use mcp_common::{Answer, Table};
use schemars::JsonSchema;
use serde::Serialize;

use crate::sources::boe::search::{Filters, Hit};

const LONGEST_TITLE: usize = 220;

#[derive(Serialize, JsonSchema)]
pub(super) struct Found {
    pub(super) norms: Table<NormRow>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct NormRow {
    id: String,
    title: String,
    scope: String,
    published: Option<String>,
    in_force: bool,
    updated: Option<String>,
}

/// `is_all` is whether `hits` are all that the search has.
pub(super) fn answer(filters: &Filters, query: Option<&str>, hits: &[Hit], is_all: bool, today: Date) -> Answer<Found> {
    let row = |hit: &Hit| NormRow {
        id: hit.id.clone(),
        title: truncate(&hit.title, LONGEST_TITLE).into_owned(),
        scope: hit.scope_name().to_owned(),
        published: hit.published().map(|day| day.to_string()),
        in_force: !hit.has_ended() && hit.in_force_from().is_none_or(|day| day <= today),
        updated: hit.updated().map(|day| day.to_string()),
    };
    let has_operator = query.iter().flat_map(|query| query.split_whitespace()).any(is_operator);
    Answer::new(summary(filters, hits, is_all), Found { norms: hits.iter().map(row).collect() })
        .notes(has_operator.then(|| "`query` has no operators: OR, NOT, - and * were searched as text.".to_owned()))
        .note(if hits.is_empty() {
            "Try fewer words, the singular or the plural, or in_text=true. Acts that only amend others are mostly \
                 not consolidated: search_boe finds them."
        } else {
            "Whether a norm is in force goes by the BOE's flag here, which misses some repeals. get_law makes sure. \
                 Consolidated texts are informative."
        })
}

fn is_operator(word: &str) -> bool {
    matches!(word, "OR" | "NOT") || word.starts_with('-') || word.ends_with('*')
}

fn summary(filters: &Filters, hits: &[Hit], is_all: bool) -> String {
    let (search, found) = (filters.describe(), count(hits.len(), "consolidated norm"));
    match hits.len() {
        0 => format!("Found no consolidated norm ({search})."),
        1 => format!("Found {found} ({search})."),
        _ if is_all => format!("Found {found} ({search}), the most important first."),
        _ => format!(
            "Found at least {found} ({search}). These are the newest: narrow the search to rank older ones too."
        ),
    }
}
