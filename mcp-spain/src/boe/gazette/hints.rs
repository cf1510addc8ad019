//! Notes that tell the reader why a search found little, and where else to look.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::civil::Date;
use mcp_common::text::{count, list};

use super::filters::Filters;
use super::query::Query;
use super::summary::{Filing, Item};

const MOST_NAMES: usize = 25;
const MOST_PLACES: usize = 3;
const MOST_CONDITIONS: usize = 6;

/// Reads one of the names that an item is filed under.
type Name = fn(&Filing) -> Option<&str>;
type Filter = fn(&Filters, &Filing) -> bool;

/// Each argument that filters by filing, from the widest to the narrowest.
const LEVELS: [(&str, Name, Filter); 3] = [
    ("section", |filing| Some(&filing.section.name), Filters::keep_section),
    ("department", |filing| Some(&filing.department.as_ref()?.name), Filters::keep_department),
    ("heading", |filing| filing.heading.as_deref(), Filters::keep_heading),
];

pub(super) fn hints(filters: &Filters, all: &[(Date, &Item)], matches: usize) -> Vec<String> {
    let mut items: Vec<&Item> = all.iter().map(|(_, item)| *item).collect();
    for (argument, name, keep) in LEVELS {
        let (kept, dropped): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| keep(filters, &item.filing));
        if kept.is_empty() {
            let mut present = tally(&dropped, name);
            present.sort_by_key(|(name, _)| Reverse(filters.likeness(name)));
            return vec![nothing_filed(argument, &present)];
        }
        items = kept;
    }
    let Some(query) = &filters.query else { return Vec::new() };
    let empty = (matches == 0).then(|| no_title(query, &items));
    items.retain(|item| !query.matches(&item.title));
    empty.into_iter().chain(filed_under(query, &items)).collect()
}

/// The names that `items` are filed under, each with its count, commonest first.
fn tally<'a>(items: &[&'a Item], name: Name) -> Vec<(&'a str, usize)> {
    let mut counts = BTreeMap::new();
    for name in items.iter().filter_map(|item| name(&item.filing)) {
        *counts.entry(name).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts
}

fn nothing_filed(argument: &str, present: &[(&str, usize)]) -> String {
    let mut names: Vec<_> = present.iter().take(MOST_NAMES).map(|n| n.0.to_owned()).collect();
    if present.len() > MOST_NAMES {
        names.push(format!("{} more", present.len() - MOST_NAMES));
    }
    let names = if names.is_empty() { "none".to_owned() } else { names.join("; ") };
    let advice = match argument {
        "department" => " An agency is filed under its ministry: put its name in `query`.",
        _ => "",
    };
    format!("Nothing is filed under that `{argument}` here. Those with items: {names}.{advice}")
}

fn no_title(query: &Query, items: &[&Item]) -> String {
    let rule = "Only titles were searched, not the text. Titles are in Spanish; a phrase must \
        be exact, and a word whole unless it ends in *.";
    let conditions = query.conditions();
    if !(1..=MOST_CONDITIONS).contains(&conditions.len()) {
        return rule.to_owned();
    }
    let alone = conditions.iter().map(|condition| {
        let titles = items.iter().filter(|item| condition.matches(&item.title)).count();
        format!("{condition} in {}", count(titles, "title"))
    });
    format!("{rule} Taken alone: {}.", list(alone))
}

/// "Oposiciones" is the name of a section and "fusiones" of a heading, but of hardly any title.
fn filed_under(query: &Query, unmatched: &[&Item]) -> Option<String> {
    if query.has_exclusion() {
        return None;
    }
    let places: Vec<_> = LEVELS
        .into_iter()
        .flat_map(|(argument, name, _)| {
            let named = tally(unmatched, name).into_iter().filter(|(name, _)| query.matches(name));
            named.map(move |(name, items)| format!("{items} under {argument}=«{name}»"))
        })
        .take(MOST_PLACES)
        .collect();
    (!places.is_empty()).then(|| format!("Other items match by where they are filed, not by title: {}.", list(places)))
}
