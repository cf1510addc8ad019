//! The numbered sections and letters of an article. The BOE marks none, so they are read from how paragraphs begin.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::block::{Version, is_repeal_mark};
use super::numerals::{Token, ordinal, roman, tokens};
use super::prose::plain;

/// "4.", "4 bis.", "9.º", "1ª", "2.1", "p)", "Uno.", "Treinta y dos.", "Regla 3.ª".
static MARKER: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let latin = r"(?:\.? ?(?:bis|ter|qu[aá]ter|\p{L}+ies))?";
    let digits = format!(r"\d{{1,3}}(?:\.\d{{1,2}})*(?:\.?[ºª°]{latin}[.)]?|{latin}[.)])|\d{{1,2}}(?:\.\d{{1,2}})+");
    let words = format!(r"\p{{L}}+(?: y)?(?: \p{{L}}+)?{latin}['’]?[.):](?: bis[.)]?)?");
    Regex::new(&format!(r"^(?:Regla )?({digits}|{words})(?:[\s*–—-]|\p{{Lu}}|\(|$)")).ok()
});

/// The numbers in a folded note that are no sections of its article: dates, ids, acts and the places in them.
static OTHER_NUMBERS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let date = r"\d{1,2} de (?:\w+(?:ero|bre)|marzo|abril|mayo|ju[nl]io|agosto)\b";
    let place = r"(?:por el art\w*\.?|(?:por la|su|determina la|establece la) disposicion \w+) [\d.]+";
    Regex::new(&format!(r"{date}|{place}|boe-\S+|\d+/\d{{4}}")).ok()
});

/// The way down to a section: "Uno", "9" in article 20.Uno.9º. Empty for a whole article.
#[derive(Clone, Debug, Default)]
pub(crate) struct SectionPath(Vec<Vec<Token>>);

/// Some of a version's paragraphs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Section {
    /// As the law writes it: "Uno.9.º". Empty for a whole article.
    pub name: String,
    pub paragraphs: Range<usize>,
    /// The first paragraphs of the sections that it lies in, whose sentence a letter often continues.
    pub lead_in: Vec<usize>,
}

/// Why a path leads to no one section. Each has the widest section that was reached.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum NoSection {
    /// With the names of the sections that there are.
    Missing(Section, Vec<String>),
    /// It has two lists that both use the number or letter.
    Repeated(Section),
}

/// Items of one list have the same style.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Digits { parts: usize, sign: Option<char> },
    Cardinal,
    Ordinal,
    Letter { capital: bool, prime: bool },
    Roman,
}

struct Item {
    at: usize,
    depth: usize,
    name: String,
    key: Vec<Token>,
    style: Style,
    /// Twice the number, which leaves room for "ñ" and "ll" between their neighbours.
    rank: u32,
}

impl SectionPath {
    pub(super) fn new(tokens: &[Token]) -> Self {
        Self(tokens.chunk_by(|_, next| matches!(next, Token::Latin(_))).map(<[Token]>::to_vec).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn tokens(&self) -> Vec<Token> {
        self.0.concat()
    }

    /// The first step alone.
    pub(crate) fn outermost(&self) -> Self {
        Self(self.0.iter().take(1).cloned().collect())
    }

    /// Whether one of the sections that `sentence` names can be this one or hold it. `None` if it names none.
    pub(super) fn is_named_by(&self, sentence: &str) -> Option<bool> {
        let outermost = self.0.first()?.first()?;
        let words = section_words(sentence);
        let noun = if matches!(outermost, Token::Number(_)) { "apartado apartados" } else { "letra letras" };
        if !words.windows(2).any(|pair| pair[0].is_among(noun) && is_item(&pair[1])) {
            return None;
        }
        // "La letra g) del apartado 3" leaves out 3.b, which "el apartado 3 y la letra g) del 4" does not.
        let names_other_letters = self.has_another_letter_than(sentence);
        let only_holds = |at: usize| matches!(&words[..at], [.., link, _] if link.is_among("del al"));
        let is_named = |at: usize| words[at] == *outermost && !(names_other_letters && only_holds(at));
        Some((0..words.len()).any(is_named) || is_in_a_range(outermost, &words))
    }

    /// Whether `sentence` is about lettered items, and this path's second step is none of them.
    pub(super) fn has_another_letter_than(&self, sentence: &str) -> bool {
        let Some(letter @ Token::Word(_)) = self.0.get(1).and_then(|step| step.first()) else { return false };
        let words = section_words(sentence);
        let names_letters = words.windows(2).any(|pair| pair[0].is_among("letra letras") && is_item(&pair[1]));
        let names_paragraphs = words.iter().any(|word| word.is_among("parrafo parrafos"));
        names_letters && !names_paragraphs && !words.contains(letter) && !is_in_a_range(letter, &words)
    }
}

fn section_words(sentence: &str) -> Vec<Token> {
    OTHER_NUMBERS.as_ref().map(|it| tokens(&it.replace_all(&plain(sentence), " ; "))).unwrap_or_default()
}

fn is_item(token: &Token) -> bool {
    matches!(token, Token::Number(_)) || token.to_string().chars().count() == 1
}

/// "2 a 5" or "a) a d)".
fn is_in_a_range(item: &Token, words: &[Token]) -> bool {
    words.windows(3).filter(|three| three[1].is_among("a al")).any(|three| match (&three[0], item, &three[2]) {
        (Token::Number(first), Token::Number(item), Token::Number(last)) => (first..=last).contains(&item),
        (Token::Word(first), Token::Word(item), Token::Word(last)) => {
            first.len() == 1 && last.len() == 1 && (first..=last).contains(&item)
        }
        _ => false,
    })
}

impl std::fmt::Display for SectionPath {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let step = |step: &Vec<Token>| step.iter().map(Token::to_string).collect::<Vec<_>>().join(" ");
        self.0.iter().map(step).collect::<Vec<_>>().join(".").fmt(formatter)
    }
}

impl Version {
    /// A section runs to the next one of its own level or a wider one.
    pub(crate) fn section(&self, path: &SectionPath) -> Result<Section, NoSection> {
        let mut section = Section { name: String::new(), paragraphs: 0..self.paragraphs.len(), lead_in: Vec::new() };
        let items = if path.is_empty() { Vec::new() } else { outline(&self.paragraphs) };
        let steps = through_parts(&items, path);
        for (depth, step) in steps.into_iter().enumerate() {
            let inside = |item: &&Item| item.depth == depth && section.paragraphs.contains(&item.at);
            let level: Vec<_> = items.iter().filter(inside).collect();
            let item = match level.iter().filter(|item| item.key == step).collect::<Vec<_>>()[..] {
                [item] => item,
                [] => return Err(NoSection::Missing(section, level.iter().map(|item| item.name.clone()).collect())),
                _ => return Err(NoSection::Repeated(section)),
            };
            if depth > 0 {
                section.lead_in.push(section.paragraphs.start);
                section.name.push('.');
            }
            section.name.push_str(&item.name);
            let end = level.iter().find(|next| next.at > item.at).map_or(section.paragraphs.end, |next| next.at);
            section.paragraphs = item.at..end;
        }
        Ok(section)
    }

    /// The whole text, then every section in the order of the text, so that each comes before those inside it.
    pub(crate) fn sections(&self) -> Vec<Section> {
        let end = self.paragraphs.len();
        let mut sections = vec![Section { name: String::new(), paragraphs: 0..end, lead_in: Vec::new() }];
        let mut open: Vec<usize> = Vec::new();
        for item in outline(&self.paragraphs) {
            for closed in open.drain(item.depth.min(open.len())..) {
                sections[closed].paragraphs.end = item.at;
            }
            let holder = open.last().map(|&at| &sections[at]);
            let name = holder.map_or(item.name.clone(), |holder| format!("{}.{}", holder.name, item.name));
            let lead_in = open.iter().map(|&at| sections[at].paragraphs.start).filter(|&at| at < item.at).collect();
            open.push(sections.len());
            sections.push(Section { name, paragraphs: item.at..end, lead_in });
        }
        sections
    }

    /// Whether all that is left of `section` is a mark such as "3. (Derogado)".
    pub(crate) fn is_repealed_in(&self, section: &Section) -> bool {
        match &self.paragraphs[section.paragraphs.clone()] {
            [only] if !section.name.is_empty() => is_repealed_section(only),
            _ => self.is_repealed(),
        }
    }
}

/// "3. (Derogado)".
pub(super) fn is_repealed_section(paragraph: &str) -> bool {
    paragraph.len() < 60 && marker(paragraph).is_some_and(|(_, rest)| is_repeal_mark(rest))
}

/// Sections may be numbered straight through parts A), B) and C), which people then leave out.
fn through_parts<'a>(items: &'a [Item], path: &'a SectionPath) -> Vec<&'a [Token]> {
    let is_part = |item: &Item| item.depth == 0 && matches!(item.style, Style::Letter { capital: true, .. });
    let is_wanted = |item: &&Item| matches!(item.style, Style::Digits { .. }) && path.0.first() == Some(&item.key);
    let part = match items.iter().filter(|item| item.depth <= 1).filter(is_wanted).collect::<Vec<_>>()[..] {
        [only] if only.depth == 1 => items.iter().rfind(|item| item.depth == 0 && item.at <= only.at),
        _ => None,
    };
    part.filter(|part| is_part(part)).map(|part| &part.key).into_iter().chain(&path.0).map(Vec::as_slice).collect()
}

/// The marker that a paragraph begins with, and the rest of it.
fn marker(paragraph: &str) -> Option<(&str, &str)> {
    let text = paragraph.trim_start_matches('*');
    let found = MARKER.as_ref()?.captures(text)?.get(1)?;
    Some((found.as_str(), &text[found.end()..]))
}

fn outline(paragraphs: &[String]) -> Vec<Item> {
    let (mut items, mut open) = (Vec::<Item>::new(), Vec::<(Style, u32)>::new());
    let mut at = 0;
    while let Some(paragraph) = paragraphs.get(at) {
        // "1. a) El que…" opens two levels.
        let mut rest = paragraph.as_str();
        while let Some((text, after)) = marker(rest)
            && let Some(mut item) = read_item(text, at, &open)
            && (rest.len() == paragraph.len() || item.rank == 2)
        {
            item.depth = depth_of(&item, &open);
            open.truncate(item.depth);
            open.push((item.style, item.rank));
            items.push(item);
            rest = after.trim_start();
        }
        at += quotation_length(&paragraphs[at..]);
    }
    items
}

/// The sections of a wording that an amending act quotes are not its own.
fn quotation_length(paragraphs: &[String]) -> usize {
    let Some((opening, closing)) = [('«', '»'), ('“', '”')].into_iter().find(|pair| paragraphs[0].starts_with(pair.0))
    else {
        return 1;
    };
    let (mut opened, mut closed) = (0, 0);
    let last = paragraphs.iter().position(|paragraph| {
        opened += paragraph.matches(opening).count();
        closed += paragraph.matches(closing).count();
        closed >= opened
    });
    last.unwrap_or(0) + 1
}

/// An item continues the open list that it fits best, unless it is the first of a new one.
fn depth_of(item: &Item, open: &[(Style, u32)]) -> usize {
    let list = |fits: &dyn Fn(u32) -> bool| open.iter().rposition(|&(style, last)| style == item.style && fits(last));
    if item.rank == 2 && item.key.len() == 1 {
        return open.len() - usize::from(open.last().is_some_and(|last| last.0 == item.style));
    }
    let next = list(&|last| (last + 1..=last + 2).contains(&item.rank) || last == item.rank && item.key.len() > 1);
    next.or_else(|| list(&|last| last < item.rank)).or_else(|| list(&|_| true)).unwrap_or(open.len())
}

fn read_item(text: &str, at: usize, open: &[(Style, u32)]) -> Option<Item> {
    let mut key = tokens(text);
    let parts = key.iter().take_while(|token| matches!(token, Token::Number(_))).count();
    key.drain(..parts.saturating_sub(1));
    let (first, suffixes) = key.split_first()?;
    if !suffixes.iter().all(|token| matches!(token, Token::Latin(_))) {
        return None;
    }
    let (style, rank) = match first {
        Token::Number(number) if text.starts_with(char::is_numeric) => {
            let sign = text.chars().find(|c| "ºª°)".contains(*c)).map(|c| if c == ')' { c } else { 'º' });
            (Style::Digits { parts, sign }, number * 2)
        }
        Token::Number(number) => {
            let is_ordinal = mcp_common::text::words(text).first().is_some_and(|word| ordinal(word).is_some());
            (if is_ordinal { Style::Ordinal } else { Style::Cardinal }, number * 2)
        }
        Token::Word(word) => lettered(word, text, open)?,
        Token::Latin(_) => return None,
    };
    Some(Item { at, depth: 0, name: text.trim_end_matches(['.', ')', ':']).to_owned(), key, style, rank })
}

/// "i)", "v)" and "x)" are letters only where they follow the letter before them.
fn lettered(word: &str, text: &str, open: &[(Style, u32)]) -> Option<(Style, u32)> {
    let style = Style::Letter { capital: text.starts_with(char::is_uppercase), prime: text.contains(['\'', '’']) };
    let rank_of = |letter: u8| u32::from(letter - b'a' + 1) * 2;
    let letter = match word.as_bytes() {
        [letter @ b'a'..=b'z'] => Some(rank_of(*letter)),
        b"ll" => Some(rank_of(b'l') + 1),
        _ => (word == "ñ").then(|| rank_of(b'n') + 1),
    };
    let follows = |rank: u32| open.iter().any(|&(listed, last)| listed == style && last < rank && rank - last <= 4);
    match (letter, roman(word).filter(|_| word != "l")) {
        (Some(rank), numeral) if numeral.is_none() || follows(rank) => Some((style, rank)),
        (_, numeral) => numeral.map(|number| (Style::Roman, number * 2)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_leaves_a_letter_out_only_if_it_cannot_mean_it() {
        let path = SectionPath::new(&tokens("3.b"));
        for (note, is_left_out) in [
            ("Se modifica el apartado 6 por la disposición final 3 de la Ley 3/2030, de 3 de mayo.", true),
            ("Se añade la letra g) al apartado 3, con efectos del 3 de marzo de 2031.", true),
            ("Se modifican las letras b) y g) del apartado 3.", false),
            ("Se modifican las letras a) a d) del apartado 3.", false),
            ("Se modifica el apartado 3 y la letra g) del apartado 4.", false),
            ("Se modifica el párrafo inicial y la letra g) del apartado 3.", false),
            ("Se modifican los apartados 4 a 6.", true),
            ("Se modifica el apartado 2 y se añade el 3.", false),
            ("Se modifica por el art. 2 de la Ley 1/2030.", false),
        ] {
            assert_eq!(path.is_named_by(note) == Some(false), is_left_out, "{note}");
        }
    }
}
