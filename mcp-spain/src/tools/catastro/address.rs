//! Reads an address as people type it: "C/ Mallorca 401, 2º 1ª".

use mcp_common::{Error, Result};

use super::interior::Interior;
use super::names::{is_among, is_article, spelling};
use crate::sources::catastro::Street;

/// Catastro's code for a type of street, then the words for it in Spain's languages. The first to list a word takes it,
/// as people write "Pl." for a square.
const STREET_TYPES: [&str; 19] = [
    "CL CALLE C CLL CARRER",
    "AV AVENIDA AVDA AVD AVINGUDA AVGDA",
    "PZ PLAZA PZA PLZA PL PLAÇA PLACA PRAZA",
    "PS PASEO Pº PSO PASSEIG PG",
    "PJ PASAJE PJE PASSATGE PTGE",
    "CM CAMINO CMNO CAMI CAMIÑO",
    "CR CARRETERA CTRA ESTRADA",
    "RD RONDA RDA",
    "RB RAMBLA RBLA",
    "TR TRAVESIA TRAV TRVA TRAVESSERA TRAVESSIA",
    "GL GLORIETA GTA",
    "RU RUA",
    "UR URBANIZACION URB URBANITZACIO",
    "LG LUGAR",
    "BO BARRIO Bº",
    "CJ CALLEJON CALLEJA",
    "CT CUESTA COSTANILLA",
    "CN COLONIA",
    "PL POLIGONO POL",
];
const NUMBER_MARKS: &str = "Nº NO NUM NUMERO NRO N";

#[derive(Debug, PartialEq)]
pub(super) struct Address {
    /// Catastro's code for the type of street, if one was typed.
    pub(super) kind: Option<&'static str>,
    /// Without its type or leading articles.
    pub(super) street: String,
    pub(super) number: u32,
    pub(super) interior: Interior,
}

/// A run of letters or of digits.
pub(super) struct Token {
    pub(super) text: String,
    /// What stands between it and the token before.
    pub(super) gap: String,
}

impl Token {
    pub(super) fn number(&self) -> Option<u32> {
        self.text.parse().ok()
    }
}

impl Address {
    pub(super) fn parse(typed: &str) -> Result<Self> {
        let tokens = tokens(&spelling(typed));
        let kind = tokens.first().and_then(|first| STREET_TYPES.iter().find(|words| is_among(&first.text, words)));
        // In "Rambla 5" the type is the name.
        let named = kind.and_then(|words| Some((Some(&words[..2]), split(&tokens[1..])?)));
        let Some((kind, (name, number, rest))) = named.or_else(|| Some((None, split(&tokens)?))) else {
            return Err(Error::caller(format!(
                "`address`: \"{typed}\" needs a street and its number, of up to four digits, as in \"C/ Mallorca 401, \
                 2º 1ª\". For a place without one (s/n, a kilometre), give coordinates, or `polygon` and `parcel`."
            )));
        };
        let articles = name.iter().take(name.len() - 1).take_while(|token| is_article(&token.text)).count();
        let mut street = name[articles].text.clone();
        for token in &name[articles + 1..] {
            street += if matches!(token.gap.as_str(), "" | "'" | "-" | "·") { &token.gap } else { " " };
            street += &token.text;
        }
        Ok(Self { kind, street, number, interior: Interior::parse(number, rest) })
    }

    /// What to ask for before any search.
    pub(super) fn likeliest_street(&self) -> Street {
        Street { kind: self.kind.unwrap_or("CL").to_owned(), name: self.street.clone() }
    }

    /// The word to search streets by, as Catastro may shorten or reorder the others.
    pub(super) fn longest_word(&self) -> &str {
        let words = self.street.split(|letter: char| !letter.is_alphanumeric());
        words.max_by_key(|word| word.len()).unwrap_or(&self.street)
    }
}

/// The street's name, the number, and what follows. A name may hold numbers, as "Plaza del 2 de Mayo" does.
fn split(tokens: &[Token]) -> Option<(&[Token], u32, &[Token])> {
    let is = |place: usize, words| tokens.get(place).is_some_and(|token| is_among(&token.text, words));
    let numbers = || (1..tokens.len()).filter(|place| tokens[*place].number().is_some());
    let is_marked = |place: &usize| *place > 1 && is(place - 1, NUMBER_MARKS) && tokens[*place].gap != "-";
    let is_in_name = |place: usize| is(place - 1, "DE DEL") || is(place + 1, "DE D") && is_month(tokens.get(place + 2));
    let first = numbers().find(|place| !is_in_name(*place))?;
    // In "Juan 23 nº 5" the mark tells which is the number.
    let place = Some(first + 2).filter(|next| is(first + 1, "Nº NUM NUMERO") && *next < tokens.len()).unwrap_or(first);
    let name = &tokens[..place - usize::from(is_marked(&place))];
    let is_unnumbered =
        (0..place).any(|at| is(at, "KM SN") || is(at, "S") && is(at + 1, "N Nº")) || is(place + 1, "KM");
    let number = tokens[place].number().filter(|number| *number < 10_000 && !is_unnumbered)?;
    Some((name, number, &tokens[place + 1..]))
}

/// Whether a word can be the month of "2 de Mayo", as the door of "5 D 2" cannot.
fn is_month(token: Option<&Token>) -> bool {
    token.is_some_and(|token| token.text.len() > 3 && token.number().is_none())
}

fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut gap = String::new();
    for character in text.replace(".º", "º").chars() {
        if !character.is_alphanumeric() {
            gap.push(character);
            continue;
        }
        let goes_on =
            |text: &str| text.ends_with(|last: char| last != 'º' && last.is_numeric() == character.is_numeric());
        match tokens.last_mut() {
            Some(last) if gap.is_empty() && goes_on(&last.text) => last.text.push(character),
            _ => tokens.push(Token { text: character.to_string(), gap: std::mem::take(&mut gap) }),
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_typed() {
        for (typed, street, number, interior) in [
            ("C/ Mallorca 401, 2º 1ª", "CL MALLORCA", 401, "floor 2, door 1"),
            ("carrer de Mallorca,401 2n 1a", "CL MALLORCA", 401, "floor 2, door 1"),
            ("c/Mallorca n.º 401, 2-1, 08013 Barcelona", "CL MALLORCA", 401, "floor 2, door 1"),
            ("Rúa do Vilar 1", "RU VILAR", 1, ""),
            ("Polígono Las Salinas 3", "PL SALINAS", 3, ""),
            ("Pl. Mayor 3", "PZ MAYOR", 3, ""),
            ("Pg. de Gràcia 3", "PS GRACIA", 3, ""),
            ("Avda. de la Constitución nº5, 3ºB", "AV CONSTITUCION", 5, "floor 3, door B"),
            ("Plaza del 2 de Mayo 7, bajo izda.", "PZ 2 DE MAYO", 7, "floor 0, door IZ"),
            ("Pº de Gràcia 12-14, ático 2ª", "PS GRACIA", 12, "floor AT, door 2"),
            (
                "Calle O'Donnell 32B esc. 2, 1er piso, puerta C",
                "CL O'DONNELL",
                32,
                "letter B, stair 2, floor 1, door C",
            ),
            ("Calle Sol 9, esc 2, 3A", "CL SOL", 9, "stair 2, floor 3, door A"),
            ("Calle Sol 1-2-1", "CL SOL", 1, "floor 2, door 1"),
            ("Calle Sol 12-3 B", "CL SOL", 12, "floor 3, door B"),
            ("Carrer d'Aragó 9 3A", "CL ARAGO", 9, "floor 3, door A"),
            ("Núñez de Balboa 4, planta -1", "CL NUÑEZ DE BALBOA", 4, "floor -1"),
            ("Calle Juan 23 nº 5, segundo derecha", "CL JUAN 23", 5, "floor 2, door DR"),
            ("CL SABINO ARANA 32(B) Pl:01 Pt:01", "CL SABINO ARANA", 32, "letter B, floor 1, door 1"),
        ] {
            let address = Address::parse(typed).unwrap();
            let read = (address.likeliest_street().to_string(), address.number, address.interior.to_string());
            assert_eq!(read, (street.to_owned(), number, interior.to_owned()), "{typed}");
        }
    }

    #[test]
    fn an_address_without_a_street_number_is_refused() {
        for typed in ["Calle Mayor", "Calle Mayor s/n, 2º", "Ctra. de Toledo km 12", "Calle Mayor, 28013", "12", ",,"]
        {
            assert!(Address::parse(typed).is_err(), "{typed}");
        }
    }
}
