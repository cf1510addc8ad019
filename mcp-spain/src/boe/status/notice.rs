//! Reads what a paragraph of the opening note says of the norm as a whole.

use std::sync::LazyLock;

use jiff::civil::Date;
use mcp_common::text::{fold, one_line};
use regex::Regex;

use super::verdict::State;
use crate::dates::parse_date;

const NORM: &str = "(?:norma|disposicion|ley(?: organica| foral)?|(?:real )?decreto(?:[- ]ley| legislativo)?|orden|\
    resolucion|reglamento|circular|instruccion|texto refundido)";
const OPENING: &str = r"^\W*(?:tengase en cuenta que,? )?";
const THIS: &str = "(?:esta|este|la presente|el presente)";
const IS: &str = "(?:(?:queda|quedo|quedara|ha quedado|ha sido|fue|esta|se entiende|se declara|declarad[ao]) )*";

/// Each pattern has the norm itself as its subject, since notes also speak of single articles and of other norms.
static PATTERNS: LazyLock<Vec<(State, Regex)>> = LazyLock::new(|| {
    let said_of_it = |words: &str| format!("{OPENING}(?:{THIS} )?{NORM},? {IS}(?:[a-z]+mente )?(?:{words})");
    let done_to_it = |words: &str| format!("{OPENING}se (?:{words}) {THIS} {NORM}");
    [
        (State::Repealed, said_of_it("derogad|se deroga")),
        (State::Repealed, done_to_it("deroga")),
        (State::Annulled, said_of_it("anulad|nul[ao]|inconstitucional")),
        (State::Annulled, done_to_it("anula|declara la (?:inconstitucionalidad y )?nulidad de")),
        (State::Superseded, said_of_it("sustituid")),
        (State::Expired, said_of_it("(?:dejad[ao] )?sin efecto")),
        (State::Expired, done_to_it("deja sin efecto")),
        (State::Expired, format!("{THIS} {NORM} (?:ha perdido|perdio|ha agotado) su vigencia")),
        (State::Suspended, said_of_it("suspendid")),
        (
            State::Suspended,
            done_to_it("(?:suspende|mantiene la suspension de)(?: la vigencia(?: y (?:la )?aplicacion)? de)?"),
        ),
    ]
    .into_iter()
    .filter_map(|(state, pattern)| Some((state, Regex::new(&pattern).ok()?)))
    .collect()
});

static EFFECTIVE_DATE: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
    Regex::new(
        "(?:con efectos?|a partir|finalizo a las [0-9:]+ horas)(?: (?:de|del|desde|el|dia|a partir))* \
         ([0-9]{1,2} de [a-z]+ de [0-9]{4}|[0-9]{1,2}/[0-9]{1,2}/[0-9]{4})",
    )
});

const ONLY_IN_PART: [&str; 6] =
    ["parcialmente", "se oponga", "en lo referente", "en lo relativo", "en lo que se refiere", "en lo que afect"];
const EXCEPTIONS: [&str; 5] = ["sin perjuicio", "salvo", "excep", "no obstante", "mantiene su vigencia"];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Notice {
    pub(super) state: State,
    pub(super) from: Option<Date>,
}

impl Notice {
    pub(super) fn read(paragraph: &str) -> Option<Self> {
        let text = plain(paragraph);
        let (state, _) = PATTERNS.iter().find(|(_, pattern)| pattern.is_match(&text))?;
        // What is limited in an exception ("salvo en lo relativo a") is what survives, not what ends.
        let claim = EXCEPTIONS.iter().filter_map(|words| text.find(words)).min().map_or(&*text, |at| &text[..at]);
        if ONLY_IN_PART.iter().any(|words| claim.contains(words)) {
            return None;
        }
        let date = EFFECTIVE_DATE.as_ref().ok()?.captures(&text);
        Some(Self { state: *state, from: date.and_then(|date| parse_date("note", &date[1], Date::MAX).ok()) })
    }
}

pub(super) fn makes_exceptions(paragraph: &str) -> bool {
    let text = plain(paragraph);
    EXCEPTIONS.iter().any(|words| text.contains(words))
}

fn plain(markdown: &str) -> String {
    one_line(&fold(markdown).replace('*', ""))
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_note_about_the_whole_norm_gives_its_state_and_date() {
        let may = Some(date(2025, 5, 10));
        for (text, state, from) in [
            ("Norma derogada, con efectos de 10 de mayo de 2025, por la Ley 1/2025.", State::Repealed, may),
            ("**Orden derogada** con efectos desde el 10/05/2025, salvo en lo relativo a tasas", State::Repealed, may),
            ("Téngase en cuenta que esta ley queda derogada a partir del 10 de mayo de 2025", State::Repealed, may),
            ("Se deroga esta norma por la Ley 1/2025, de 3 de enero de 2025.", State::Repealed, None),
            ("Ley declarada inconstitucional y nula por Sentencia 1/2025", State::Annulled, None),
            ("Se declara la nulidad de esta orden por Sentencia del TS", State::Annulled, None),
            ("Este Decreto-ley ha sido sustituido por la Ley 2/2025", State::Superseded, None),
            ("Norma dejada sin efecto por Resolución de 3 de enero", State::Expired, None),
            ("Cumplido el plazo, esta norma ha perdido su vigencia.", State::Expired, None),
            ("Norma suspendida por Auto del TS", State::Suspended, None),
            ("Se suspende la vigencia y aplicación de esta ley por providencia", State::Suspended, None),
        ] {
            assert_eq!(Notice::read(text), Some(Notice { state, from }), "{text}");
        }
    }

    #[test]
    fn a_note_about_a_part_or_another_norm_is_no_notice() {
        for text in [
            "Norma derogada en cuanto se oponga a la Ley 1/2025",
            "Norma parcialmente derogada por la Ley 1/2025",
            "Téngase en cuenta que el título II queda derogado",
            "Se deja sin efecto la prórroga de este Real Decreto, al quedar derogado el Real Decreto-ley 1/2025",
            "Se levanta la suspensión de esta norma",
            "Se suspende la vigencia del art. 3 de esta norma",
        ] {
            assert_eq!(Notice::read(text), None, "{text}");
        }
    }
}
