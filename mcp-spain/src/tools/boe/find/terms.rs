//! Turns the wordings of a question into the weighted phrases to look for in a law.

use super::glossary::{Phrase, Subject};
use super::question::{Role, WordMask, Wording};
use crate::model::words::spelt_out;

/// A word as it was typed. It counts less if the glossary has the law's word for it, as it is then often met by chance.
const AS_TYPED: f64 = 0.8;
const AS_TYPED_AND_WEAK: f64 = 0.5;
const TWO_AS_TYPED: f64 = 0.5;
/// The legal side of an entry whose everyday side is one word, or several.
const FOR_A_WORD: f64 = 0.9;
const FOR_SEVERAL: f64 = 1.2;
/// The share of that for an entry that is not of the law's own subject.
const OF_ANY_SUBJECT: f64 = 0.7;
const OF_ANOTHER_SUBJECT: f64 = 0.6;
const PHRASE_BONUS: f64 = 1.3;
/// A topic's weight grows faster than its strength, so that two words that agree beat two that each point elsewhere.
const TOPIC_WEIGHT: f64 = 0.85;
const TOPIC_GROWTH: f64 = 1.5;
const MOST_TOPICS: usize = 6;

pub(super) struct Terms {
    pub(super) all: Vec<Term>,
    /// For each idea, the wording that it comes from and its words there.
    pub(super) ideas: Vec<(usize, WordMask)>,
}

/// One way in which a law may put an idea.
pub(super) struct Term {
    pub(super) phrase: Phrase,
    pub(super) weight: f64,
    pub(super) idea: usize,
    pub(super) is_topic: bool,
}

impl Terms {
    pub(super) fn of(wordings: &[Wording], law_id: &str) -> Self {
        let mut terms = Self { all: Vec::new(), ideas: Vec::new() };
        for (index, wording) in wordings.iter().enumerate() {
            terms.add_wording(index, wording, law_id);
        }
        terms
    }

    fn add_wording(&mut self, index: usize, wording: &Wording, law_id: &str) {
        let senses = wording.senses();
        let own: Vec<&Subject> = wording.glossary.subjects.iter().filter(|subject| subject.is_of(law_id)).collect();
        for (at, typed) in wording.words.iter().enumerate().filter(|(_, typed)| typed.role != Role::Asking) {
            let (text, mask) = (&typed.word.text, 1 << at);
            let is_weak = typed.role == Role::Light || senses.iter().any(|sense| sense.words == mask);
            self.add(Phrase(vec![text.clone()]), if is_weak { AS_TYPED_AND_WEAK } else { AS_TYPED }, (index, mask));
            if let Some(long) = spelt_out(text) {
                self.add(Phrase::of(long), AS_TYPED, (index, mask));
            }
            if let Some(next) = wording.words.get(at + 1).filter(|it| it.role != Role::Asking && it.word.text != *text)
            {
                self.add(Phrase(vec![text.clone(), next.word.text.clone()]), TWO_AS_TYPED, (index, mask | mask << 1));
            }
        }
        for sense in &senses {
            let share = match sense.subject {
                subject if own.iter().any(|own| std::ptr::eq(*own, subject)) => 1.0,
                subject if subject.is_general() => OF_ANY_SUBJECT,
                _ => OF_ANOTHER_SUBJECT,
            };
            let weight = share * if sense.words.is_power_of_two() { FOR_A_WORD } else { FOR_SEVERAL };
            for phrase in &sense.phrases.0 {
                let bonus = if phrase.0.len() > 1 { PHRASE_BONUS } else { 1.0 };
                self.add(phrase.clone(), weight * bonus, (index, sense.words));
            }
        }
        for topic in wording.topics(&own, &senses).iter().take(MOST_TOPICS) {
            let (weight, idea) = (TOPIC_WEIGHT * topic.strength.powf(TOPIC_GROWTH), self.ideas.len());
            self.ideas.push((index, topic.words));
            self.all.extend(topic.names.0.iter().map(|name| Term {
                phrase: name.clone(),
                weight,
                idea,
                is_topic: true,
            }));
        }
    }

    /// A phrase that two words lead to counts once, for the one that gives it more weight.
    fn add(&mut self, phrase: Phrase, weight: f64, origin: (usize, WordMask)) {
        let idea = self.ideas.iter().position(|known| *known == origin).unwrap_or_else(|| {
            self.ideas.push(origin);
            self.ideas.len() - 1
        });
        let is_rival =
            |term: &&mut Term| !term.is_topic && term.phrase == phrase && self.ideas[term.idea].0 == origin.0;
        match self.all.iter_mut().find(is_rival) {
            Some(rival) if rival.weight >= weight => self.all.push(Term { phrase, weight: 0.0, idea, is_topic: false }),
            rival => {
                if let Some(rival) = rival {
                    rival.weight = 0.0;
                }
                self.all.push(Term { phrase, weight, idea, is_topic: false });
            }
        }
    }
}
