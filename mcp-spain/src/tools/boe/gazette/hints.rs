//! Tells the reader why a search found what it did, and where else to look.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::civil::Date;
use mcp_common::text::{count, list};

use super::filters::Filters;
use super::query::Query;
use crate::sources::boe::gazette::{Filing, Item};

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
            present.sort_by_key(|(name, _)| Reverse(filters.shared_word_count(name)));
            return vec![nothing_filed(argument, &present)];
        }
        items = kept;
    }
    filters.query.iter().filter(|_| matches == 0).map(|query| no_title(query, &items)).collect()
}

/// The names that `items` are filed under, each with its count, commonest first.
fn tally<'a>(items: &[&'a Item], name: Name) -> Vec<(&'a str, usize)> {
    commonest_first(items.iter().filter_map(|item| name(&item.filing)))
}

fn commonest_first<T: Ord>(names: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    for name in names {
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
    let rule = "Only titles, sections and headings were searched, not the text. Titles are in Spanish; a phrase must \
        be exact, and a word whole unless it ends in *.";
    let conditions = query.conditions();
    if !(1..=MOST_CONDITIONS).contains(&conditions.len()) {
        return rule.to_owned();
    }
    let alone = conditions.iter().map(|condition| {
        let titles = items.iter().filter(|item| condition.matches(&item.title)).count();
        format!("{condition} in {}", count(titles, "title"))
    });
    format!("{rule} Taken one at a time, it finds {}.", list(alone))
}

/// Which of the `matches` owe it to their section or heading, with the argument that selects each of those.
pub(super) fn matched_by_filing(filters: &Filters, matches: &[(Date, &Item)]) -> Option<String> {
    let query = filters.query.as_ref()?;
    let filed: Vec<_> = matches.iter().map(|(_, item)| *item).filter(|item| !filters.keep_title(item)).collect();
    let places = places(filed.iter().map(|Item { title, filing, .. }| match &filing.heading {
        Some(heading) if !query.matches_labelled(title, &[filing.section_subject()]) => {
            format!("heading=\"{heading}\"")
        }
        _ => format!("section={} ({})", filing.section.code, filing.section_subject()),
    }))?;
    Some(match matches.len() - filed.len() {
        0 => format!("No title matches alone. The matches come from a section or heading, with {places}."),
        titles => format!(
            "The list starts with the {titles} found by title. The rest come from a section or heading, with {places}."
        ),
    })
}

/// A ministry's name says little of an item's subject, so its items are pointed to and not listed.
pub(super) fn departments_named(filters: &Filters, all: &[(Date, &Item)]) -> Option<String> {
    let query = filters.query.as_ref().filter(|query| !query.has_exclusion())?;
    let left_out = all.iter().filter(|(_, item)| filters.keep_filing(&item.filing) && !filters.keep(item));
    let names = left_out.filter_map(|(_, item)| Some(&item.filing.department.as_ref()?.name));
    let places = places(names.filter(|name| query.matches(name)).map(|name| format!("department=\"{name}\"")))?;
    Some(format!("The query also names a department, whose items are not counted. Asking for it would find {places}."))
}

/// "14 under section=2B and 2 elsewhere", from each item's place.
fn places(each: impl Iterator<Item = String>) -> Option<String> {
    let counts = commonest_first(each);
    let named = counts.iter().take(MOST_PLACES).map(|(place, items)| format!("{items} under {place}"));
    let rest: usize = counts.iter().skip(MOST_PLACES).map(|(_, items)| items).sum();
    (!counts.is_empty()).then(|| list(named.chain((rest > 0).then(|| format!("{rest} elsewhere")))))
}
