//! Finding a municipality in INE's list by its name or its five-digit code.

use mcp_common::text::{list, near_misses};
use mcp_common::{Error, Result};

use super::filters::{has_words, is_named, key_words};
use crate::model::places::Province;
use crate::sources::ine::Entry;

const MOST_CANDIDATES: usize = 8;

pub(super) fn find<'a>(all: &'a [Entry], typed: &str, province: Option<Province>) -> Result<&'a Entry> {
    let exact = named(all, typed, province);
    if let [only] = exact[..] {
        return Ok(only);
    }
    if !exact.is_empty() {
        return Err(Error::caller(format!("\"{typed}\" may be {}. Give its code in `filters`.", candidates(&exact))));
    }
    // "Mieres (Asturias)", "Mieres, Asturias".
    if let Some((name, place)) = typed.rsplit_once([',', '('])
        && let Ok(province) = Province::parse(place.trim_end_matches(')').trim())
        && let [only] = named(all, name, Some(province))[..]
    {
        return Ok(only);
    }
    let wanted = key_words(typed);
    let near = near_misses(typed, all.iter().map(|entry| entry.name.as_str()));
    let similar: Vec<&Entry> =
        all.iter().filter(|entry| has_words(&entry.name, &wanted) || near.contains(&entry.name.as_str())).collect();
    let hint = if similar.is_empty() { String::new() } else { format!(" Similar: {}.", candidates(&similar)) };
    let place = province.map(|province| format!(" in {}", province.name)).unwrap_or_default();
    Err(Error::caller(format!(
        "INE lists no municipality \"{typed}\"{place}.{hint} For a province or a region, find a table with \
         search_statistics."
    )))
}

fn named<'a>(all: &'a [Entry], typed: &str, province: Option<Province>) -> Vec<&'a Entry> {
    let (wanted, as_code) = (key_words(typed), format!("{:0>5}", typed.trim()));
    let prefix = province.map(|province| format!("{:02}", province.code)).unwrap_or_default();
    let fits =
        |entry: &&Entry| code(entry).starts_with(&prefix) && (code(entry) == as_code || is_named(&entry.name, &wanted));
    all.iter().filter(fits).collect()
}

pub(super) fn code(entry: &Entry) -> &str {
    entry.code.as_deref().unwrap_or_default()
}

fn candidates(entries: &[&Entry]) -> String {
    list(entries.iter().take(MOST_CANDIDATES).map(|entry| format!("{} ({})", entry.name, code(entry))))
}
