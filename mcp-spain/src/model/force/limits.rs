//! What the BOE's editors say that limits a whole norm while it is in force.

use jiff::civil::Date;
use mcp_common::text::{fold, truncate};

use crate::model::norm::{Norm, Version};

const MOST_QUOTED: usize = 2;
const LONGEST_QUOTE: usize = 240;

/// The remarks that give the norm a last day, then its opening note on `date`, unless that only records errata.
pub(crate) fn limits(norm: &Norm, date: Date) -> Vec<&str> {
    let remarks = norm.remarks.iter().map(String::as_str).filter(|remark| fold(remark).contains("hasta"));
    let notes =
        norm.opening_blocks().filter_map(|block| block.wording_on(date)).flat_map(Version::notes_and_paragraphs);
    remarks.chain(notes.filter(|note| !is_erratum(note))).collect()
}

/// The sentence for a summary.
pub(crate) fn limits_caution(norm: &Norm, date: Date) -> Option<String> {
    let quote = |text| format!("\"{}\"", truncate(text, LONGEST_QUOTE));
    let quotes: Vec<_> = limits(norm, date).into_iter().take(MOST_QUOTED).map(quote).collect();
    (!quotes.is_empty()).then(|| format!("Caution: the BOE qualifies the whole norm: {}.", quotes.join(" and ")))
}

fn is_erratum(note: &str) -> bool {
    let folded = fold(note);
    (folded.contains("incluye") || folded.contains("conforme a")) && folded.contains("correcci")
}
