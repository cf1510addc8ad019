//! Choosing among a table's series by the names of their values.

use mcp_common::text::{near_misses, truncate, words};
use mcp_common::{Error, Result};

use crate::model::words::{is_stop_word, same_word};
use crate::sources::ine::{Facet, Series};

const MOST_VALUES_LISTED: usize = 6;

/// The words that tell a name apart, in a fixed order: "Rioja, La" is "La Rioja".
pub(super) fn key_words(text: &str) -> Vec<String> {
    let mut words = words(text);
    if !words.iter().all(|word| is_stop_word(word)) {
        words.retain(|word| !is_stop_word(word));
    }
    words.sort();
    words
}

pub(super) fn has_words(name: &str, wanted: &[String]) -> bool {
    let held = words(name);
    wanted.iter().all(|word| held.iter().any(|other| same_word(word, other)))
}

/// Whether those are the words of `name`, or of one of its languages: "Alicante/Alacant".
pub(super) fn is_named(name: &str, wanted: &[String]) -> bool {
    name.split('/').chain([name]).any(|name| key_words(name) == wanted)
}

/// Whether a filter is INE's own `variable:value`.
pub(super) fn is_id_pair(filter: &str) -> bool {
    filter.split_once(':').is_some_and(|(variable, value)| [variable, value].iter().all(|id| id.parse::<u32>().is_ok()))
}

/// "Mujeres", or "Sexo=Mujeres".
pub(super) struct Filter {
    variable: Vec<String>,
    value: Vec<String>,
}

impl Filter {
    pub(super) fn new(text: &str) -> Self {
        let (variable, value) = text.split_once('=').unwrap_or(("", text));
        Self { variable: key_words(variable), value: key_words(value) }
    }

    /// The items with a value of exactly that name or, if there are none, with one that holds its words.
    pub(super) fn select<'a, T>(&self, items: &[&'a T], facets: impl Fn(&T) -> &[Facet]) -> Vec<&'a T> {
        let with = |matches: fn(&str, &[String]) -> bool| -> Vec<&'a T> {
            let fits = |facet: &Facet| matches(&facet.value, &self.value) && has_words(&facet.variable, &self.variable);
            items.iter().copied().filter(|item| facets(item).iter().any(fits)).collect()
        };
        let exact = with(is_named);
        if exact.is_empty() { with(has_words) } else { exact }
    }
}

pub(super) fn narrow(table: &[Series], filters: &[String]) -> Result<Vec<Series>> {
    let mut kept: Vec<&Series> = table.iter().collect();
    for text in filters {
        let matching = Filter::new(text).select(&kept, |series| &series.facets);
        if matching.is_empty() {
            return Err(no_match(text, &kept.iter().flat_map(|series| &series.facets).collect::<Vec<_>>()));
        }
        kept = matching;
    }
    Ok(kept.into_iter().cloned().collect())
}

pub(super) fn no_match(filter: &str, facets: &[&Facet]) -> Error {
    let near = near_misses(filter, facets.iter().map(|facet| facet.value.as_str()));
    let hint = near.first().map(|name| format!(" Did you mean \"{name}\"?")).unwrap_or_default();
    Error::caller(format!(
        "`filters`: no series is left after \"{filter}\".{hint} The choices are {}. \
         search_statistics finds tables with other breakdowns.",
        describe(facets.iter().copied(), 1)
    ))
}

/// The dimensions that have at least `fewest` values, each with its first few.
pub(super) fn describe<'a>(facets: impl Iterator<Item = &'a Facet>, fewest: usize) -> String {
    let mut dimensions: Vec<(&str, Vec<&str>)> = Vec::new();
    for facet in facets {
        match dimensions.iter_mut().find(|(variable, _)| *variable == facet.variable) {
            Some((_, values)) if values.len() > MOST_VALUES_LISTED || values.contains(&facet.value.as_str()) => {}
            Some((_, values)) => values.push(&facet.value),
            None => dimensions.push((&facet.variable, vec![&facet.value])),
        }
    }
    let described = dimensions.iter().filter(|(_, values)| values.len() >= fewest).map(|(variable, values)| {
        let more = if values.len() > MOST_VALUES_LISTED { " | …" } else { "" };
        let shown: Vec<_> = values.iter().take(MOST_VALUES_LISTED).map(|value| truncate(value, 40)).collect();
        format!("{variable} ({}{more})", shown.join(" | "))
    });
    described.collect::<Vec<_>>().join("; ")
}
