//! Masks what looks like a credential in text from outside.
//!
//! Each module finds the places of one kind of secret in the original text, so that no mask hides a clue from another.

mod causes;
mod key_blocks;
mod named;
mod names;
mod phrases;
#[cfg(test)]
mod tests;
mod tokens;
mod urls;
mod value;

use std::borrow::Cow;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
pub use key_blocks::KeyBlock;

pub(crate) const MASK: &str = "***";

/// Where a secret stands in a text.
type Span = Range<usize>;

/// Replaces passwords, tokens, keys and the credentials in URLs with `***`.
///
/// Every answer of a server with private data goes through this. Call it yourself before text is
/// shortened or grouped, since half a secret is no longer recognised.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    let mut spans = Vec::new();
    for find in [named::find, urls::find, phrases::find, tokens::find, key_blocks::find] {
        find(text, &mut spans);
    }
    spans.retain(|span| !span.is_empty());
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }
    spans.sort_by_key(|span| span.start);
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for span in spans {
        if span.start > copied || masked.is_empty() {
            masked.extend([&text[copied..span.start], MASK]);
        }
        copied = copied.max(span.end);
    }
    Cow::Owned(masked + &text[copied..])
}

/// Finds any of many words in one pass. Most lines have none, and so never pay for a regular expression.
struct Clues(Option<AhoCorasick>);

impl Clues {
    fn new<'a>(words: impl IntoIterator<Item = &'a str>, ignores_case: bool) -> Self {
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(ignores_case).match_kind(MatchKind::LeftmostLongest);
        // Only an automaton of billions of states fails to build.
        Self(builder.kind(Some(AhoCorasickKind::DFA)).build(words).ok())
    }

    fn within<'a>(&'a self, text: &'a str) -> impl Iterator<Item = aho_corasick::Match> + 'a {
        self.0.iter().flat_map(move |words| words.find_iter(text))
    }
}

/// Whether `word` is one of a list that is separated by white space, in any letter case.
fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}
