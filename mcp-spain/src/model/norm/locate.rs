//! Finds the block that a place means. Ids say nothing, so it goes by titles.

use std::collections::HashMap;

use jiff::civil::Date;
use mcp_common::text::{list, some_of, truncate, words};
use mcp_common::{Error, Result};

use super::block::Block;
use super::label::{Kind, Label, is_sole};
use super::numerals::{Token, tokens};
use super::outline::SectionPath;
use super::place::{Part, Place, is_padding};
use super::record::Norm;

const MOST_LISTED: usize = 12;

#[derive(Debug)]
pub(crate) struct Located<'a> {
    pub block: &'a Block,
    /// Empty for the whole block.
    pub section: SectionPath,
    /// The book, title and chapter that it is in, narrowest first.
    pub within: Vec<&'a Block>,
    /// What follows an annex or a heading, and belongs to it.
    pub contains: Vec<&'a Block>,
    /// A block such as "Artículos 35 a 41", which stands for several repealed ones and has the note of their repeal.
    pub merged_into: Option<&'a Block>,
    /// What was assumed in choosing it.
    pub notes: Vec<String>,
    /// Another block has its kind and number, as in a decree and the text that it approves.
    pub has_twin: bool,
    /// Its own, then those of the divisions and the annex that it is in.
    pub(super) labels: Vec<Label>,
    part: Part,
}

#[derive(Clone)]
struct Entry<'a> {
    at: usize,
    block: &'a Block,
    label: Label,
    part: Part,
}

impl Norm {
    /// The block and section at `place`. `date` settles a number that has passed from one block to another.
    pub(crate) fn locate(&self, place: &Place, date: Date) -> Result<Located<'_>> {
        let entries = self.entries();
        let (mut found, section) = match place.block_id() {
            Some(id) => by_id(&entries, id),
            None => by_title(&entries, place),
        };
        let others = set_aside_absent(&mut found, date).into_iter().map(|other| &other.block.id);
        let mut notes: Vec<_> =
            others.map(|id| format!("At another time this title was that of another block: article=#{id}.")).collect();
        let near = set_aside_inexact(&mut found, place);
        let near = near.iter().map(|other| format!("{} (article=\"#{}\")", other.block.title, other.block.id));
        notes.extend((near.len() > 0).then(|| format!("The exact title was taken. Near it: {}.", some_of(near, 3))));
        let entry = match found[..] {
            [entry] => entry,
            [] if place.is_several() => {
                return Err(Error::caller(format!(
                    "`article`: \"{}\" is several. Ask for one place at a time.",
                    place.typed
                )));
            }
            [] => return Err(self.no_such_place(&entries, place)),
            _ => return Err(ambiguous(place, &found)),
        };
        let spanning = entries.iter().find(|other| other.at != entry.at && other.label.spans(&entry.label));
        let within = within(&entries, entry);
        let annex = entries[..entry.at].iter().rfind(|other| other.label.kind == Kind::Annex);
        let annex = annex.filter(|annex| entry.label.kind != Kind::Annex && annex.part == entry.part);
        let is_twin = |other: &Entry| {
            other.at != entry.at && other.label == entry.label && other.block.wording_on(date).is_some()
        };
        Ok(Located {
            has_twin: entries.iter().any(is_twin),
            labels: [entry].into_iter().chain(within.iter().copied()).chain(annex).map(|it| it.label.clone()).collect(),
            part: entry.part,
            block: entry.block,
            section: SectionPath::new(&section),
            within: within.iter().map(|entry| entry.block).collect(),
            contains: contained(&entries, entry),
            merged_into: spanning.map(|entry| entry.block),
            notes,
        })
    }

    /// The transitional and additional provisions whose "artículo 2" would be `place`, the transitional first.
    pub(crate) fn provisions_beside(&self, place: &Located) -> Vec<&Block> {
        let mut entries = self.entries();
        entries.retain(|entry| {
            matches!(entry.label.kind, Kind::Transitional | Kind::Additional)
                && entry.block.id != place.block.id
                && (!place.has_twin || entry.part == place.part)
        });
        entries.sort_by_key(|entry| entry.label.kind != Kind::Transitional);
        entries.into_iter().map(|entry| entry.block).collect()
    }

    /// For naming many blocks, at a cost for each that does not grow with the norm.
    pub(crate) fn names(&self) -> Names<'_> {
        let mut uses_of_title = HashMap::new();
        for block in &self.blocks {
            *uses_of_title.entry(block.title.to_ascii_lowercase()).or_default() += 1;
        }
        let entries = if uses_of_title.len() < self.blocks.len() { self.entries() } else { Vec::new() };
        let mut by_number: HashMap<u32, Vec<Entry>> = HashMap::new();
        for entry in &entries {
            if let Some(Token::Number(number)) = entry.label.tokens.first() {
                by_number.entry(*number).or_default().push(entry.clone());
            }
        }
        Names { uses_of_title, entries, by_number }
    }

    /// Each article, provision and annex: an `article` argument that leads to it, and its title.
    pub(crate) fn places(&self) -> Vec<(String, &str)> {
        let entries = self.entries();
        let mut uses = HashMap::new();
        let key = |entry: &Entry| (entry.label.kind, entry.label.number());
        for entry in &entries {
            *uses.entry(key(entry)).or_insert(0) += 1;
        }
        let mut places = Vec::new();
        for entry in &entries {
            let Some(name) = entry.label.short_name() else { continue };
            let is_unique = uses.get(&key(entry)) == Some(&1);
            let name = if is_unique { name } else { format!("{name} (#{})", entry.block.id) };
            places.push((entry.label.kind != Kind::Article, name, entry.block.title.as_str()));
        }
        places.sort_by_key(|(is_no_article, ..)| *is_no_article);
        places.into_iter().map(|(_, name, title)| (name, title)).collect()
    }

    fn entries(&self) -> Vec<Entry<'_>> {
        let (mut part, mut group) = (Part::Enacting, None);
        let entries = self.blocks.iter().enumerate().map(|(at, block)| {
            let mut label = Label::read(&block.title);
            // The index gives no kinds.
            if block.kind == "preambulo" || block.title.is_empty() && block.id == "preambulo" {
                label = Label::read("preámbulo");
            }
            // Older laws have "Primera" under the heading "Disposiciones adicionales".
            if label.is_named {
                group = (label.is_provision() && label.tokens.is_empty()).then_some(label.kind);
            } else if label.kind == Kind::Article {
                label.kind = group.unwrap_or(Kind::Article);
            }
            let entry = Entry { at, block, label, part };
            if block.kind == "firma" || block.title == "[firma]" || block.id == "firma" {
                (part, group) = (Part::Annexed, None);
            }
            entry
        });
        entries.collect()
    }

    fn no_such_place(&self, entries: &[Entry], place: &Place) -> Error {
        let of_kind: Vec<_> = entries.iter().filter(|entry| entry.label.kind == place.label.kind).collect();
        let same_number = |entry: &&&Entry| entry.label.tokens.first() == place.label.tokens.first();
        let near: Vec<_> = of_kind.iter().filter(same_number).take(MOST_LISTED).map(|entry| entry.name()).collect();
        let has = match &of_kind[..] {
            _ if !near.is_empty() => list(near),
            [first, .., last] if place.label.kind != Kind::Other => format!("{} to {}", first.name(), last.name()),
            _ => {
                let readable = entries.iter().filter(|entry| !entry.block.is_opening_note());
                let more = if entries.len() > MOST_LISTED { ", among others" } else { "" };
                list(readable.take(MOST_LISTED).map(Entry::name)) + more
            }
        };
        Error::caller(format!(
            "`article`: {} has no \"{}\". It has {has}. Write one place, as 9, 48.4, 31 bis, DT 2ª, anexo I or \
             preámbulo; get_law gives the contents.",
            self.metadata.short_title(),
            place.typed
        ))
    }
}

impl Located<'_> {
    pub(crate) fn is_annex(&self) -> bool {
        self.labels.first().is_some_and(|label| label.kind == Kind::Annex)
    }

    /// "63" or "31 bis", if it is an article.
    pub(crate) fn article_number(&self) -> Option<String> {
        self.labels.first().filter(|label| label.kind == Kind::Article).map(Label::number)
    }
}

pub(crate) struct Names<'a> {
    uses_of_title: HashMap<String, usize>,
    /// Empty unless a title repeats.
    entries: Vec<Entry<'a>>,
    by_number: HashMap<u32, Vec<Entry<'a>>>,
}

impl Names<'_> {
    /// The block's title, followed by its id if the title alone would not lead back to it: "Artículo 1 (#a1-2)".
    pub(crate) fn unique(&self, block: &Block, date: Date) -> String {
        let has_twin = self.uses_of_title.get(&block.title.to_ascii_lowercase()).is_some_and(|uses| *uses > 1);
        if has_twin && !self.leads_back(block, date) {
            format!("{} (#{})", block.title, block.id)
        } else {
            block.title.clone()
        }
    }

    fn leads_back(&self, block: &Block, date: Date) -> bool {
        let Ok(place) = Place::parse(&block.title) else { return false };
        let rivals = match place.label.tokens.first() {
            Some(Token::Number(number)) if place.part.is_none() => self.by_number.get(number),
            _ => None,
        };
        let (mut found, _) = by_title(rivals.unwrap_or(&self.entries), &place);
        set_aside_absent(&mut found, date);
        set_aside_inexact(&mut found, &place);
        matches!(found[..], [only] if only.block.id == block.id)
    }
}

/// Where a title has passed from one block to another, takes out those that did not exist on `date`.
fn set_aside_absent<'a, 'norm>(found: &mut Vec<&'a Entry<'norm>>, date: Date) -> Vec<&'a Entry<'norm>> {
    let exists = |entry: &&Entry| entry.block.wording_on(date).is_some();
    let has_passed_on = found.iter().any(exists) && found.iter().all(|entry| entry.part == found[0].part);
    found.extract_if(.., |entry| has_passed_on && !exists(entry)).collect()
}

/// Where some titles are spelt as they were asked for, takes out the others. A bare figure spells no title.
fn set_aside_inexact<'a, 'norm>(found: &mut Vec<&'a Entry<'norm>>, place: &Place) -> Vec<&'a Entry<'norm>> {
    let typed = words(&place.typed);
    let is_spelt = |entry: &&Entry| {
        entry.block.title.contains(char::is_alphabetic) && typed.starts_with(&words(&entry.block.title))
    };
    let is_named = |entry: &&Entry| place.label.is_named && entry.label.is_named && entry.label.kind == Kind::Article;
    let is_exact: &dyn Fn(&&Entry) -> bool = if found.iter().any(is_spelt) { &is_spelt } else { &is_named };
    let has_exact = found.iter().any(is_exact);
    found.extract_if(.., |entry| has_exact && !is_exact(entry)).collect()
}

impl Entry<'_> {
    fn name(&self) -> String {
        if self.block.title.is_empty() { format!("#{}", self.block.id) } else { self.block.title.clone() }
    }
}

type Found<'a, 'norm> = (Vec<&'a Entry<'norm>>, Vec<Token>);

/// An id may be followed by a space and a section.
fn by_id<'a, 'norm>(entries: &'a [Entry<'norm>], typed: &str) -> Found<'a, 'norm> {
    let (id, section) = typed.split_once(' ').unwrap_or((typed, ""));
    (entries.iter().filter(|entry| entry.block.id == id).collect(), tokens(section))
}

/// The blocks that the place's kind and number mean, unless it is the whole title of others.
fn by_title<'a, 'norm>(entries: &'a [Entry<'norm>], place: &Place) -> Found<'a, 'norm> {
    let (found, section) = if place.is_several() { Found::default() } else { by_label(entries, place) };
    let has_the_title = |entry: &&Entry| entry.block.title.eq_ignore_ascii_case(&place.typed);
    let typed = words(&place.typed);
    let is_spelt = |entry: &&Entry| words(&entry.block.title) == typed;
    let is_settled = found.iter().any(has_the_title) || !found.is_empty() && !place.typed.contains(char::is_alphabetic);
    let exact: Vec<_> = if is_settled { Vec::new() } else { entries.iter().filter(is_spelt).collect() };
    if exact.is_empty() || found.iter().any(is_spelt) { (found, section) } else { (exact, Vec::new()) }
}

/// The blocks with the longest label that what was typed begins with. The rest of it is the section.
fn by_label<'a, 'norm>(entries: &'a [Entry<'norm>], place: &Place) -> Found<'a, 'norm> {
    let typed = &place.label.tokens[..];
    let is_of_the_kind = |entry: &&Entry| match entry.label.kind {
        kind if place.is_no_article => kind.is_provision() || kind == Kind::Article && !entry.label.is_named,
        kind => kind == place.label.kind,
    };
    let mut pool: Vec<_> = entries.iter().filter(is_of_the_kind).collect();
    // A code's signature may come last, and then nothing tells its parts apart.
    if entries.iter().any(|entry| entry.part == Part::Annexed && entry.label.is_named) {
        pool.retain(|entry| place.part.is_none_or(|part| part == entry.part));
    }
    if place.label.kind == Kind::Preamble {
        // The enacting formula can have a block of its own, before the explanation.
        let length = |entry: &&Entry| entry.block.latest().map(|version| version.paragraphs.len());
        return (Vec::from_iter(pool.into_iter().rev().max_by_key(length)), typed.to_vec());
    }
    if typed.is_empty() || is_sole(&typed[0]) {
        pool.retain(|entry| typed.is_empty() || entry.label.is_unnumbered());
        return (pool, typed.iter().skip(1).cloned().collect());
    }
    let fits = |entry: &&Entry| {
        let rest = typed.strip_prefix(&entry.label.tokens[..]).filter(|_| !entry.label.tokens.is_empty());
        // Article 31 bis is no part of article 31.
        rest.is_some_and(|rest| !matches!(rest.first(), Some(Token::Latin(_))))
    };
    if let Some(longest) = pool.iter().copied().filter(fits).map(|entry| entry.label.tokens.len()).max() {
        pool.retain(|entry| fits(entry) && entry.label.tokens.len() == longest);
        if place.is_no_article && pool.iter().any(|entry| !entry.label.is_named) {
            pool.retain(|entry| !entry.label.is_named);
        }
        // In "Regla 2, apartado 3" the words that name the section are still there.
        let section = typed[longest..].iter().filter(|token| !is_padding(token));
        return (pool, section.cloned().collect());
    }
    pool.retain(|entry| entry.label.spans(&place.label) && !matches!(typed.get(1), Some(Token::Latin(_))));
    (pool, Vec::new())
}

fn ambiguous(place: &Place, found: &[&Entry]) -> Error {
    let in_both_parts = found.iter().any(|entry| entry.part != found[0].part);
    let choices = found.iter().take(MOST_LISTED).map(|entry| {
        let version = entry.block.latest();
        let opening = version.and_then(|version| version.heading.as_ref().or(version.paragraphs.first()));
        let part = match entry.part {
            _ if !in_both_parts => "",
            Part::Enacting => ", in the approving act",
            Part::Annexed => ", in the annexed text",
        };
        format!("article=\"#{}\" ({}{part})", entry.block.id, truncate(opening.unwrap_or(&entry.block.title), 110))
    });
    Error::caller(format!(
        "`article`: \"{}\" could be any of {} places. Choose one, adding any section after a space: {}.",
        place.typed,
        found.len(),
        choices.collect::<Vec<_>>().join("; ")
    ))
}

fn within<'a, 'norm>(entries: &'a [Entry<'norm>], entry: &Entry) -> Vec<&'a Entry<'norm>> {
    let mut narrowest = match entry.label.kind {
        Kind::Article => usize::MAX,
        Kind::Division(level) => level,
        _ => 0,
    };
    let before = entries[..entry.at].iter().rev().take_while(|other| other.part == entry.part);
    let enclosing = before.filter(|other| match other.label.kind {
        Kind::Division(level) if level < narrowest => {
            narrowest = level;
            true
        }
        _ => false,
    });
    enclosing.collect()
}

fn contained<'norm>(entries: &[Entry<'norm>], entry: &Entry) -> Vec<&'norm Block> {
    let belongs = |other: &&Entry| match (entry.label.kind, other.label.kind) {
        (Kind::Annex, kind) => {
            kind != Kind::Annex && other.block.kind != "firma" && !other.block.title.starts_with('[')
        }
        (Kind::Division(level), Kind::Division(inner)) => inner > level,
        (Kind::Division(_), kind) => kind == Kind::Article,
        _ => entry.label.is_provision() && entry.label.tokens.is_empty() && other.label.kind == entry.label.kind,
    };
    entries[entry.at + 1..].iter().take_while(belongs).map(|other| other.block).collect()
}
