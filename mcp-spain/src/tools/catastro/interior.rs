//! What follows a street number: its letter, and the stair, floor and door.

use std::fmt;

use super::address::Token;
use super::names::is_among;
use crate::sources::catastro::Unit;

/// The form in which floors are compared, then the other ways to write each.
const FLOORS: [&str; 16] = [
    "0 BAJO BAJA BAJOS BJ BAIX BAIXOS BAIXO PB",
    "-1 SOTANO",
    "AT ATICO ATIC",
    "SA SOBREATICO SOBREATIC",
    "EN ENTRESUELO ENTLO ENTRESOL ENTREPLANTA",
    "PR PRINCIPAL PRAL",
    "1 PRIMERO PRIMERA PRIMER",
    "2 SEGUNDO SEGUNDA SEGON SEGONA",
    "3 TERCERO TERCERA TERCER",
    "4 CUARTO CUARTA QUART QUARTA",
    "5 QUINTO QUINTA",
    "6 SEXTO SEXTA",
    "7 SEPTIMO SEPTIMA",
    "8 OCTAVO OCTAVA",
    "9 NOVENO NOVENA",
    "10 DECIMO DECIMA",
];
const SIDES: [&str; 3] =
    ["IZ IZQUIERDA IZQ IZDA IZQDA IZDO ESQUERRA", "DR DERECHA DER DCHA DCHO DC DRETA", "CN CENTRO CTRO"];
const STAIR_WORDS: &str = "ESCALERA ESCALA ESC ES";
/// What follows one of these is neither a floor nor a door.
const UNUSED_LABELS: &str = "BLOQUE BLOC BLQ BL PORTAL LOCAL APTO APARTAMENTO";

#[derive(Debug, Default, PartialEq)]
pub(super) struct Interior {
    letter: Option<String>,
    stair: Option<String>,
    floor: Option<String>,
    door: Option<String>,
    /// Words that were not used to choose a unit.
    pub(super) unused: Vec<String>,
}

impl Interior {
    pub(super) fn parse(street_number: u32, tokens: &[Token]) -> Self {
        let mut interior = Self::default();
        let rest = match tokens {
            [letter, rest @ ..] if letter.text == "BIS" || is_letter(&letter.text) => {
                interior.letter = Some(letter.text.clone());
                rest
            }
            // The end of a range, as in 12-14, but not the floor of 12-3 or 1-2-1.
            [end, rest @ ..]
                if end.gap == "-"
                    && end.number() > Some(street_number)
                    && rest.first().is_none_or(|next| !matches!(next.gap.as_str(), "" | "-")) =>
            {
                interior.unused.push(end.text.clone());
                rest
            }
            all => all,
        };
        let mut words = plain_words(rest).into_iter();
        while let Some(word) = words.next() {
            let is_number = word.parse::<i32>().is_ok();
            let is_floor = is_number || listed(&word, &FLOORS).is_some();
            match word.as_str() {
                label if is_among(label, STAIR_WORDS) => interior.stair = words.next().as_deref().map(side),
                "PUERTA" | "PORTA" | "PTA" | "PT" | "LETRA" => interior.door = words.next().as_deref().map(side),
                label if is_among(label, UNUSED_LABELS) => {
                    interior.unused.extend([word].into_iter().chain(words.next()));
                }
                "PISO" | "PIS" | "PLANTA" | "PL" => {}
                // The town follows a postcode.
                _ if is_number && word.len() == 5 => break,
                _ if is_floor && interior.floor.is_none() => interior.floor = Some(floor(&word)),
                _ if interior.door.is_none() && (is_floor || is_letter(&word) || listed(&word, &SIDES).is_some()) => {
                    interior.door = Some(side(&word));
                }
                _ => interior.unused.push(word),
            }
        }
        interior
    }

    /// Whether a unit has everything that was typed.
    pub(super) fn fits(&self, unit: &Unit) -> bool {
        let same = |typed: Option<&str>, listed: Option<&str>, form: fn(&str) -> String| {
            typed.is_none_or(|typed| listed.map(form).as_deref() == Some(typed))
        };
        same(self.letter.as_deref(), unit.letter.as_deref(), str::to_owned)
            && same(self.stair.as_deref(), unit.stair.as_deref(), side)
            && same(self.floor.as_deref(), unit.floor.as_deref(), floor)
            && same(self.door.as_deref(), unit.door.as_deref(), side)
    }
}

impl fmt::Display for Interior {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let parts = [("letter", &self.letter), ("stair", &self.stair), ("floor", &self.floor), ("door", &self.door)];
        let typed = parts.iter().filter_map(|(name, value)| Some(format!("{name} {}", value.as_ref()?)));
        formatter.write_str(&typed.collect::<Vec<_>>().join(", "))
    }
}

/// Without the endings of ordinals, and with a basement's minus sign.
fn plain_words(tokens: &[Token]) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for (place, token) in tokens.iter().enumerate() {
        let next = tokens.get(place + 1);
        // The A of "3A" is a door, and that of "2n 1a" or "3a planta" an ending.
        let follows_floor = match &words[..] {
            [.., label, _, _] if is_among(label, STAIR_WORDS) || is_among(label, UNUSED_LABELS) => false,
            [.., before, _] => before.parse::<i32>().is_ok() || listed(before, &FLOORS).is_some(),
            _ => false,
        };
        let is_feminine = token.text == "A" && (follows_floor || next.is_some_and(|next| next.text == "PLANTA"));
        let is_ending = is_feminine
            || is_among(&token.text, "ER RO DO TO O")
            || is_among(&token.text, "R N T E")
                && next.is_some_and(|next| next.number().is_some_and(|door| door < 100));
        if token.text == "º" || token.gap.is_empty() && is_ending && place > 0 && tokens[place - 1].number().is_some()
        {
            continue;
        }
        let is_negative = matches!(token.gap.as_str(), " -" | ", -" | ":-") && token.number().is_some();
        words.push(if is_negative { format!("-{}", token.text) } else { token.text.clone() });
    }
    words
}

fn is_letter(word: &str) -> bool {
    word.len() == 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic())
}

fn listed(word: &str, table: &[&'static str]) -> Option<&'static str> {
    table.iter().find(|forms| is_among(word, forms))?.split(' ').next()
}

/// Catastro's "+1" is not its "01", so only zeros are dropped.
fn floor(word: &str) -> String {
    match word.parse::<i32>() {
        Ok(number) if !word.starts_with('+') => number.to_string(),
        _ => listed(word, &FLOORS).unwrap_or(word).to_owned(),
    }
}

/// A door or a stair: a side, or else a number or a letter.
fn side(word: &str) -> String {
    listed(word, &SIDES).map_or_else(|| floor(word), str::to_owned)
}
