//! Picks the well-known laws to search when the caller names none.

use super::glossary::{Cues, Phrase, Subject};
use super::question::Wording;
use crate::model::law_names::KnownLaw;

const MOST_LAWS: usize = 3;
/// A law is searched only with this share of the likeliest one's votes.
const WEAKEST: f64 = 0.3;
/// Votes for a subject: for each word of a sign, each word that an entry explains, and its strongest topic.
const BY_SIGN: f64 = 1.5;
const BY_ENTRY: f64 = 0.6;
const BY_TOPIC: f64 = 1.2;
/// The share of a subject's votes that each of its laws gets of the one before.
const NEXT_LAW: f64 = 0.45;
/// Votes for a law: for each word of its name that the question has whole, and for its abbreviation in capitals.
const BY_NAME: f64 = 1.0;
const BY_ABBREVIATION: f64 = 10.0;

/// The likeliest first, each with its share of that one's votes.
pub(super) fn likeliest(wordings: &[Wording]) -> Vec<(&'static KnownLaw, f64)> {
    let mut votes: Vec<_> = KnownLaw::all().iter().map(|law| (law, 0.0)).collect();
    for wording in wordings {
        let senses = wording.senses();
        let subjects: Vec<&Subject> = wording.glossary.subjects.iter().filter(|it| !it.is_general()).collect();
        let topics = wording.topics(&subjects, &senses);
        for subject in subjects {
            let is_own = |other: &Subject| std::ptr::eq(other, subject);
            let signs = wording.find(&subject.signs).into_iter().fold(0, |all, words| all | words);
            let explained = senses.iter().filter(|it| is_own(it.subject)).fold(0, |all, sense| all | sense.words);
            let topic = topics.iter().find(|topic| is_own(topic.subject)).map_or(0.0, |topic| topic.strength);
            let mut share = BY_SIGN * f64::from(signs.count_ones())
                + BY_ENTRY * f64::from((explained & wording.key_words()).count_ones())
                + BY_TOPIC * topic * topic;
            for named in subject.laws() {
                for (_, votes) in votes.iter_mut().filter(|(law, _)| law.id == named.id) {
                    *votes += share;
                }
                share *= NEXT_LAW;
            }
        }
        for (law, votes) in votes.iter_mut().filter(|(law, _)| law.successor().is_none()) {
            *votes += law.names.iter().map(|name| by_name(wording, name)).fold(0.0, f64::max);
        }
    }
    votes.sort_by(|a, b| b.1.total_cmp(&a.1));
    let most = votes.first().map_or(0.0, |first| first.1);
    votes.retain(|(_, votes)| *votes > 0.0 && *votes >= most * WEAKEST);
    votes.into_iter().take(MOST_LAWS).map(|(law, votes)| (law, votes / most)).collect()
}

fn by_name(wording: &Wording, name: &str) -> f64 {
    if !name.contains(' ') && name.chars().filter(char::is_ascii_uppercase).count() > 1 {
        return if wording.words.iter().any(|typed| typed.shown == name) { BY_ABBREVIATION } else { 0.0 };
    }
    let words = Phrase::of(name).0.into_iter().filter(|word| !["ley", "real", "decreto"].contains(&word.as_str()));
    let cue = Cues(vec![words.map(|word| Phrase(vec![word])).collect()]);
    wording.find(&cue).first().map_or(0.0, |words| BY_NAME * f64::from(words.count_ones().pow(2)))
}

#[cfg(test)]
mod tests {
    use super::super::glossary::GLOSSARY;
    use super::*;

    fn names(query: &str) -> Vec<&'static str> {
        let wording = Wording::parse("query", query, GLOSSARY.load().unwrap()).unwrap();
        likeliest(&[wording]).iter().map(|(law, _)| law.short_name()).collect()
    }

    #[test]
    fn the_subject_or_a_name_in_the_question_picks_the_law() {
        for (query, first) in [
            ("mi casero no me devuelve la fianza", "LAU"),
            ("cuántos meses de paro me quedan", "LGSS"),
            ("cuánto dura una patente", "Ley de Patentes"),
            ("vacaciones según el EBEP", "EBEP"),
        ] {
            let names = names(query);
            assert!(names[0] == first && names.len() <= MOST_LAWS, "{query}: {names:?}");
        }
        assert!(names("ornitorrinco").is_empty());
    }
}
