//! Suggestions for an argument that the user is typing.

use std::collections::HashSet;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::model::CompletionInfo;

use super::Arguments;
use crate::{Result, text};

type Source = dyn Fn(String, Arguments) -> BoxFuture<'static, Result<Vec<Suggestion>>> + Send + Sync;

/// The values that an argument can take. Clone it to share it between prompts and resources.
///
/// Candidates are matched without case or accents, ranked, and cut to 100. A failure or a wait of 3 s gives none.
#[derive(Clone)]
#[must_use]
pub struct Completer(Arc<Source>);

/// One value, and the other words by which a user may look for it. A `String` or a `&str` converts to one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Suggestion {
    value: String,
    other_names: Vec<String>,
}

impl Suggestion {
    pub fn new(value: impl Into<String>) -> Self {
        Self { value: value.into(), other_names: Vec::new() }
    }

    /// Also offers the value to somebody who types this: a title, a city, a number.
    pub fn also(mut self, name: impl Into<String>) -> Self {
        self.other_names.push(name.into());
        self
    }

    /// Lower is better: the whole value, its start, the starts of its words, those of another name, any part of it.
    fn rank(&self, typed: &[String]) -> Option<u8> {
        let starts_words = |words: &[String]| typed.iter().all(|part| words.iter().any(|word| word.starts_with(part)));
        let words = text::words(&self.value);
        let (value, whole) = (words.concat(), typed.concat());
        let ranks = [
            value == whole,
            value.starts_with(&whole),
            starts_words(&words),
            starts_words(&[words, text::words(&self.other_names.join(" "))].concat()),
            value.contains(&whole),
        ];
        (0..).zip(ranks).find_map(|(rank, fits)| fits.then_some(rank))
    }
}

impl From<String> for Suggestion {
    fn from(value: String) -> Self {
        Self::new(value)
    }
}

impl From<&str> for Suggestion {
    fn from(value: &str) -> Self {
        Self::new(value)
    }
}

impl Completer {
    /// `source` gets `client`, what is typed so far, and the other arguments that are filled in. It gives every
    /// candidate, likeliest first, and need not filter them.
    pub fn new<C, F, S>(client: C, source: fn(C, String, Arguments) -> F) -> Self
    where
        C: Clone + Send + Sync + 'static,
        F: Future<Output = Result<Vec<S>>> + Send + 'static,
        S: Into<Suggestion>,
    {
        Self(Arc::new(move |typed, filled| {
            let found = source(client.clone(), typed, filled);
            async move { Ok(found.await?.into_iter().map(Into::into).collect()) }.boxed()
        }))
    }

    /// For values that never change.
    pub fn among(values: &'static [&'static str]) -> Self {
        Self::new(values, |values, _, _| async move { Ok(values.to_vec()) })
    }

    pub(super) async fn complete(&self, typed: &str, filled: Arguments) -> Result<CompletionInfo> {
        let candidates = (self.0)(typed.to_owned(), filled).await?;
        Ok(best(&candidates, typed))
    }
}

fn best(candidates: &[Suggestion], typed: &str) -> CompletionInfo {
    let words = text::words(typed);
    let mut fitting: Vec<_> =
        candidates.iter().filter_map(|candidate| Some((candidate.rank(&words)?, candidate.value.as_str()))).collect();
    fitting.sort_by_key(|(rank, _)| *rank);
    let mut values: Vec<&str> = fitting.into_iter().map(|(_, value)| value).collect();
    if values.is_empty() {
        values = text::near_misses(typed, candidates.iter().map(|candidate| candidate.value.as_str()));
    }
    let mut seen = HashSet::new();
    values.retain(|value| !value.is_empty() && seen.insert(*value));

    let mut completion = CompletionInfo::default();
    completion.total = u32::try_from(values.len()).ok();
    completion.has_more = Some(values.len() > CompletionInfo::MAX_VALUES);
    values.truncate(CompletionInfo::MAX_VALUES);
    completion.values = values.into_iter().map(|value| text::strip_controls(value).into_owned()).collect();
    completion
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matching_forgives_case_accents_and_slips_and_puts_the_closest_first() {
        let mut candidates = ["Sergio Pérez", "Jasper", "Perth", "São Paulo", "Perth"].map(Suggestion::from).to_vec();
        candidates.push(Suggestion::new("LAU").also("Ley de Arrendamientos Urbanos"));
        let values = |typed| best(&candidates, typed).values;
        assert_eq!(values("PER"), ["Perth", "Sergio Pérez", "Jasper"]);
        assert_eq!(values("sao-p"), ["São Paulo"]);
        assert_eq!(values("urbanos arrend"), ["LAU"]);
        assert_eq!(values("jsaper"), ["Jasper"]);
        assert_eq!(values(""), ["Sergio Pérez", "Jasper", "Perth", "São Paulo", "LAU"]);
        assert!(values("monza").is_empty());
    }

    #[test]
    fn at_most_100_values_are_sent_and_the_rest_are_counted() {
        for (count, has_more) in [(100, false), (101, true)] {
            let candidates: Vec<_> = (0..count).map(|n| Suggestion::new(format!("web-{n}"))).collect();
            let found = best(&candidates, "web");
            assert_eq!((found.values.len(), found.total, found.has_more), (100, Some(count), Some(has_more)));
        }
    }
}
