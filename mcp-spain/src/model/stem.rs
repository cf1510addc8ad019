//! The one stemmer of every Spanish search: articles, activities and statistics. All words here are folded.

use rust_stemmers::{Algorithm, Stemmer};

use super::words::same_word;

/// Shorter stems join strangers: "plazo" and "plaza".
const TELLING_STEM: usize = 5;
/// The vowel of a verb's stem where it is stressed, and in the infinitive: "devuelve", "devolver".
const VOWEL_CHANGES: [(&str, &str); 4] = [("ue", "o"), ("ie", "e"), ("i", "e"), ("ue", "u")];
/// The same for the spelling of its last sound: "aparqué", "aparcar".
const SPELLING_CHANGES: [(&str, &str); 4] = [("qu", "c"), ("c", "z"), ("j", "g"), ("zc", "c")];

/// The start of `word` that Snowball keeps: "program" of "programadora", "programacion" and "programas".
pub(crate) fn stem(word: &str) -> &str {
    // Snowball knows these endings only with their accent.
    let accented =
        (word.ends_with("acion") || word.ends_with("ucion")).then(|| [&word[..word.len() - 2], "ón"].concat());
    let stemmed = Stemmer::create(Algorithm::Spanish).stem(accented.as_deref().unwrap_or(word));
    let shared = word.bytes().zip(stemmed.bytes()).take_while(|(a, b)| a == b).count();
    let kept = &word[..word.floor_char_boundary(shared)];
    // Nor does it take the "i" of a folded "-ía", which would part "fontaneria" from "fontanero".
    kept.strip_suffix('i').filter(|rest| rest.len() >= 4).unwrap_or(kept)
}

/// How near two words are, nearest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kinship {
    /// One begins with the other's stem, or they share a short one: "salario" and "salarial".
    Distant,
    SameStem,
    /// Apart from number.
    SameWord,
}

/// A word with its stem, to be compared with many others.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub(crate) text: String,
    /// Its stem, then those that its infinitive would have if it is an irregular verb.
    stems: Vec<String>,
}

impl Word {
    pub(crate) fn new(text: &str) -> Self {
        let own = stem(text);
        let (head, tail) = own.split_at(own.rfind(is_vowel).map_or(0, |at| at + 1));
        let unstressed = VOWEL_CHANGES.iter().filter(|_| !tail.is_empty() && own.len() > 2).filter_map(|(from, to)| {
            head.strip_suffix(from).filter(|start| !start.ends_with(is_vowel)).map(|start| [start, to, tail].concat())
        });
        let mut stems: Vec<String> = [own.to_owned()].into_iter().chain(unstressed).collect();
        let respelt = |stem: &String| SPELLING_CHANGES.map(|(from, to)| Some([stem.strip_suffix(from)?, to].concat()));
        stems.extend(stems.iter().flat_map(respelt).flatten().collect::<Vec<_>>());
        Self { text: text.to_owned(), stems }
    }

    pub(crate) fn kinship(&self, other: &str) -> Option<Kinship> {
        if same_word(&self.text, other) {
            return Some(Kinship::SameWord);
        }
        if self.text.get(..3) != other.get(..3) || other.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let (own, others) = (self.stems[0].as_str(), stem(other));
        let is_telling = own.len() >= TELLING_STEM;
        if own == others {
            return Some(if is_telling { Kinship::SameStem } else { Kinship::Distant });
        }
        let begins_alike =
            is_telling && other.starts_with(own) || others.len() > TELLING_STEM && self.text.starts_with(others);
        begins_alike.then_some(Kinship::Distant)
    }

    /// Whether it is `other` or a relative, such as "provincia" of "provinciales". A short stem is not enough.
    pub(crate) fn is_akin_to(&self, other: &str) -> bool {
        self.kinship(other).is_some_and(|it| it == Kinship::SameWord || self.stems[0].len() >= TELLING_STEM)
    }

    /// Whether it can be a form of that verb: "devuelven" of "devolver".
    pub(crate) fn is_form_of(&self, infinitive: &str) -> bool {
        let is_infinitive = ["ar", "er", "ir"].iter().any(|ending| infinitive.ends_with(ending));
        let is_its_stem = |own: &str| own.len() + 2 == infinitive.len() || stem(infinitive) == own;
        is_infinitive && self.stems.iter().any(|own| infinitive.starts_with(own) && is_its_stem(own))
    }

    /// Whether the two share a stem that is long enough to trust.
    pub(crate) fn is_of_the_family_of(&self, other: &str) -> bool {
        let own = self.stems[0].as_str();
        own.len() >= TELLING_STEM && other.starts_with(own) && stem(other) == own
    }
}

fn is_vowel(letter: char) -> bool {
    "aeiou".contains(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relatives_share_a_stem_and_strangers_do_not() {
        let relatives = [
            ("programadora", "programacion"),
            ("fontanero", "fontaneria"),
            ("autobus", "autobuses"),
            ("reparar", "reparaciones"),
            ("actualizarla", "actualizacion"),
        ];
        for (a, b) in relatives {
            assert_eq!(stem(a), stem(b));
        }
        for (a, b) in [("bar", "barco"), ("bar", "barberia"), ("reparto", "reparacion"), ("motor", "moto")] {
            assert_ne!(stem(a), stem(b));
        }
    }

    #[test]
    fn an_irregular_verb_is_known_by_its_infinitive() {
        for (form, verb) in [
            ("devuelven", "devolver"),
            ("despidan", "despedir"),
            ("empiece", "empezar"),
            ("aparque", "aparcar"),
            ("paseo", "pasear"),
        ] {
            assert!(Word::new(form).is_form_of(verb), "{form}");
        }
        assert!(!Word::new("plaza").is_form_of("plazo"));
    }

    #[test]
    fn kinship_has_degrees() {
        let word = Word::new("salarios");
        let found = ["salario", "salarial", "salida", "sueldo"].map(|other| word.kinship(other));
        assert_eq!(found, [Some(Kinship::SameWord), Some(Kinship::Distant), None, None]);
    }
}
