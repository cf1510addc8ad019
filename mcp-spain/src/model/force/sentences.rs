//! The sentences of an editors' note, and the acts that each cites.

use crate::model::norm::{Pattern, pattern, plain};

static ACT: Pattern = pattern!(r"[A-Z]+-[A-Za-z]-(\d{{4}})-(\d+)");
static REFERENCE: Pattern = pattern!(r"(?:Ref\.? ?)?[A-Z]+-[A-Za-z]-\d{{4}}-\d+(?:#[^ ,.]*)?\.?");

pub(super) struct Sentence<'a> {
    /// Plain, with "ref" for each reference to an act.
    pub(crate) text: String,
    pub(super) paragraph: &'a str,
    /// The ids in it or, if it has none, in its paragraph.
    pub(super) acts: Vec<String>,
}

impl Sentence<'_> {
    /// The year and number of the newest act that it cites.
    pub(super) fn recency(&self) -> Option<(u32, u32)> {
        let numbers = |id: &String| ACT.all(id).next().and_then(|it| it[1].parse().ok().zip(it[2].parse().ok()));
        self.acts.iter().filter_map(numbers).max()
    }
}

pub(super) fn sentences(paragraph: &str) -> Vec<Sentence<'_>> {
    let ids = |text: &str| ACT.all(text).map(|found| found[0].to_owned()).collect::<Vec<_>>();
    let words: Vec<&str> = paragraph.split_whitespace().collect();
    let sentence = |words: &[&str]| {
        let text = words.join(" ");
        let acts = Some(ids(&text)).filter(|acts| !acts.is_empty()).unwrap_or_else(|| ids(paragraph));
        Sentence { text: plain(&REFERENCE.replace(&text, " ref ")), paragraph, acts }
    };
    // A paragraph's first word may be the number of an item.
    let is_first = |word: &&str| words.first().is_some_and(|first| std::ptr::eq(first, word));
    words.chunk_by(|word, next| is_first(word) || !is_boundary(word, next)).map(sentence).collect()
}

/// A reference often stands for the full stop.
fn is_boundary(word: &str, next: &str) -> bool {
    let mut letters = next.chars();
    let is_capitalised = letters.next().is_some_and(char::is_uppercase) && letters.all(|c| !c.is_uppercase());
    let is_abbreviation = ["art.", "arts.", "núm."].contains(&word);
    is_capitalised && !next.starts_with("Ref.") && !is_abbreviation && (word.ends_with('.') || ACT.is_in(word))
}
