//! A norm's table of contents.

use std::collections::HashSet;

use jiff::civil::Date;
use mcp_common::text::{fold, list, truncate};

use crate::model::norm::{Block, Norm, Standing, Version};

/// Widest first.
const DIVISIONS: [&str; 3] = ["libro", "titulo", "capitulo"];
const PROVISIONS: [(&str, &str); 4] =
    [("adicional", "additional"), ("transitoria", "transitional"), ("derogatoria", "repealing"), ("final", "final")];
/// A longer paragraph is the text of an annex, not its name.
const LONGEST_NAME: usize = 250;
const LONGEST_HEADING: usize = 60;
const MOST_LINES: usize = 30;

/// A heading, article or provision.
pub(super) struct Entry<'a> {
    block: &'a Block,
    wording: &'a Version,
    folded_title: String,
    has_ended: bool,
}

/// What has ceased to exist is left out, unless it is an article or provision whose number nothing else has taken.
pub(super) fn entries(norm: &Norm, today: Date) -> Vec<Entry<'_>> {
    let listed = norm.blocks.iter().filter(|block| matches!(block.kind.as_str(), "precepto" | "encabezado"));
    let entry = |block| {
        let (wording, has_ended) = match Block::standing_on(block, today)? {
            Standing::Worded(wording) | Standing::NotYet(wording) => (wording, false),
            Standing::Ended(wording, _) => (wording, true),
        };
        Some(Entry { block, wording, folded_title: fold(&block.title), has_ended })
    };
    let mut entries: Vec<Entry> = listed.filter_map(entry).collect();
    let taken: HashSet<String> = entries.iter().filter(|e| !e.has_ended).map(|e| e.folded_title.clone()).collect();
    entries
        .retain(|entry| !entry.has_ended || (entry.block.kind == "precepto" && !taken.contains(&entry.folded_title)));
    // One block, such as "Artículos 38 a 40", may stand for repealed articles that are also listed one by one.
    let numbers: HashSet<String> = entries.iter().filter_map(Entry::article_number).map(str::to_owned).collect();
    entries.retain(|entry| {
        let span = entry.article_number().and_then(|number| number.split_once(" a "));
        !(entry.is_repealed() && span.is_some_and(|(first, last)| numbers.contains(first) && numbers.contains(last)))
    });
    entries
}

impl Entry<'_> {
    /// "9 bis" for "Artículo 9 bis".
    fn article_number(&self) -> Option<&str> {
        let (_, number) = self.block.title.split_once(' ').filter(|_| self.folded_title.starts_with("art"))?;
        Some(number.trim_end_matches('.'))
    }

    pub(super) fn is_repealed(&self) -> bool {
        self.block.kind == "precepto" && (self.has_ended || self.wording.is_repealed())
    }

    pub(super) fn title(&self) -> &str {
        &self.block.title
    }

    fn is_a(&self, division: &str) -> bool {
        self.block.kind == "encabezado" && self.folded_title.starts_with(division)
    }

    fn heading(&self) -> String {
        if self.block.kind != "encabezado" {
            return self.wording.heading.as_deref().unwrap_or(self.title()).trim_end_matches('.').to_owned();
        }
        // A division's number and its name are a paragraph each, or share the first.
        let mut paragraphs = self.wording.paragraphs.iter().map(|text| text.trim_matches(['#', '*', ' ', '.']));
        let first = paragraphs.next().filter(|first| fold(first).starts_with(&self.folded_title));
        match (first, paragraphs.next()) {
            (Some(number), Some(name)) if fold(number) == self.folded_title && name.len() < LONGEST_NAME => {
                format!("{number}. {name}")
            }
            (first, _) => truncate(first.unwrap_or(self.title()), LONGEST_NAME).into_owned(),
        }
    }

    pub(super) fn line(&self) -> String {
        if self.is_repealed() { format!("{} (repealed)", self.heading()) } else { self.heading() }
    }
}

/// As fine an outline as stays short: the articles of a small law, or else its chapters or titles.
pub(in crate::tools::boe) fn outline_on(norm: &Norm, date: Date) -> Vec<String> {
    let entries = entries(norm, date);
    let articles: Vec<_> = entries.iter().filter(|it| it.article_number().is_some() && !it.is_repealed()).collect();
    let is_short = articles.len() <= MOST_LINES && articles.iter().any(|entry| entry.wording.caption().is_some());
    if is_short {
        return articles.iter().map(|entry| truncate(&entry.heading(), LONGEST_HEADING).into_owned()).collect();
    }
    let mut by_depth = (1..=DIVISIONS.len()).rev().map(|depth| divided(&entries, &DIVISIONS[..depth]));
    by_depth.find(|lines| (2..=MOST_LINES).contains(&lines.len())).unwrap_or_else(|| outline(&entries))
}

/// A line for each of those divisions, with its articles.
fn divided(entries: &[Entry], divisions: &[&str]) -> Vec<String> {
    let starts_a_part = |entry: &Entry| divisions.iter().any(|division| entry.is_a(division));
    let line = |part: &[Entry]| {
        let mut numbers = part.iter().filter_map(Entry::article_number).flat_map(ends_of_span);
        let articles = numbers.next().map(|first| match numbers.next_back() {
            Some(last) => format!("arts. {first} to {last}"),
            None => format!("art. {first}"),
        });
        let heading = part.first().filter(|entry| starts_a_part(entry)).map(Entry::heading);
        let heading = heading.map(|heading| truncate(&heading, LONGEST_HEADING).into_owned());
        [heading, articles].into_iter().flatten().reduce(|a, b| format!("{a}: {b}"))
    };
    entries.chunk_by(|_, next| !starts_a_part(next)).filter_map(line).collect()
}

/// The widest divisions with their articles, then the provisions and annexes by number.
pub(super) fn outline(entries: &[Entry]) -> Vec<String> {
    let division = DIVISIONS.into_iter().find(|division| entries.iter().any(|entry| entry.is_a(division)));
    let mut lines = divided(entries, division.as_slice());
    let provisions = PROVISIONS.into_iter().filter_map(|(spanish, english)| {
        Some(provisions(entries, spanish)).filter(|&n| n > 0).map(|n| format!("{n} {english}"))
    });
    lines.extend(Some(list(provisions)).filter(|text| !text.is_empty()).map(|text| format!("Provisions: {text}")));
    match entries.iter().filter(|entry| entry.folded_title.starts_with("anex")).count() {
        0 => {}
        1 => lines.push("1 annex".to_owned()),
        annexes => lines.push(format!("{annexes} annexes")),
    }
    lines
}

fn ends_of_span(number: &str) -> Vec<&str> {
    number.split(" a ").collect()
}

/// A provision names its kind itself, or is just "Primera" under a heading that does, or is that heading alone.
fn provisions(entries: &[Entry], kind: &str) -> usize {
    let names_it = |entry: &Entry| entry.folded_title.starts_with("disposicion") && entry.folded_title.contains(kind);
    let count = |part: &[Entry]| {
        let is_under_it = part.first().is_some_and(|entry| entry.block.kind == "encabezado" && names_it(entry));
        let is_one =
            |entry: &&Entry| names_it(entry) || (is_under_it && !entry.folded_title.starts_with("disposicion"));
        part.iter().filter(|entry| entry.block.kind == "precepto").filter(is_one).count().max(usize::from(is_under_it))
    };
    entries.chunk_by(|_, next| next.block.kind != "encabezado").map(count).sum()
}
