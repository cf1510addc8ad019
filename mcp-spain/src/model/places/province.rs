//! Spain's provinces, by the INE's codes, in which the ids of the BORME's lists end.

use std::collections::BTreeSet;

use mcp_common::text::{list, near_misses, words};
use mcp_common::{Error, Result};

use crate::model::words::is_stop_word;

/// In order of code, from 01: the name, the letters of ISO 3166-2 and of old number plates, and other names.
const PROVINCES: [(&str, &str, &str); 52] = [
    ("Araba/Álava", "vi", "Vitoria/Gasteiz/Vitoria-Gasteiz"),
    ("Albacete", "ab", ""),
    ("Alicante/Alacant", "a", ""),
    ("Almería", "al", ""),
    ("Ávila", "av", ""),
    ("Badajoz", "ba", ""),
    ("Illes Balears", "pm ib", "Baleares/Balearic/Palma de Mallorca/Mallorca/Menorca/Ibiza/Eivissa/Formentera"),
    ("Barcelona", "b bcn", ""),
    ("Burgos", "bu", ""),
    ("Cáceres", "cc", ""),
    ("Cádiz", "ca", ""),
    ("Castellón/Castelló", "cs", "Castellón de la Plana/Castelló de la Plana"),
    ("Ciudad Real", "cr", ""),
    ("Córdoba", "co", ""),
    ("A Coruña", "c", "Corunna/Santiago de Compostela"),
    ("Cuenca", "cu", ""),
    ("Girona", "gi ge", "Gerona"),
    ("Granada", "gr", ""),
    ("Guadalajara", "gu", ""),
    ("Gipuzkoa", "ss", "Guipúzcoa/San Sebastián/Donostia/Donostia-San Sebastián"),
    ("Huelva", "h", ""),
    ("Huesca", "hu", ""),
    ("Jaén", "j", ""),
    ("León", "le", ""),
    ("Lleida", "l", "Lérida"),
    ("La Rioja", "lo", "Logroño"),
    ("Lugo", "lu", ""),
    ("Madrid", "m", ""),
    ("Málaga", "ma", ""),
    ("Murcia", "mu", ""),
    ("Navarra", "na", "Nafarroa/Navarre/Pamplona/Iruña"),
    ("Ourense", "or ou", "Orense"),
    ("Asturias", "o", "Oviedo"),
    ("Palencia", "p", ""),
    ("Las Palmas", "gc", "Las Palmas de Gran Canaria/Gran Canaria/Lanzarote/Fuerteventura"),
    ("Pontevedra", "po", ""),
    ("Salamanca", "sa", ""),
    ("Santa Cruz de Tenerife", "tf", "Tenerife/Sta. Cruz de Tenerife/S.C. Tenerife/La Gomera/El Hierro"),
    ("Cantabria", "s", "Santander"),
    ("Segovia", "sg", ""),
    ("Sevilla", "se", "Seville"),
    ("Soria", "so", ""),
    ("Tarragona", "t", ""),
    ("Teruel", "te", ""),
    ("Toledo", "to", ""),
    ("Valencia", "v", ""),
    ("Valladolid", "va", ""),
    ("Bizkaia", "bi", "Vizcaya/Biscay/Bilbao"),
    ("Zamora", "za", ""),
    ("Zaragoza", "z", "Saragossa"),
    ("Ceuta", "ce", ""),
    ("Melilla", "ml", ""),
];

/// Names that stand for more than one province.
const AMBIGUOUS: [(&str, &[usize]); 11] = [
    ("Andalucía/Andalusia", &[4, 11, 14, 18, 21, 23, 29, 41]),
    ("Aragón", &[22, 44, 50]),
    ("Canarias/Canary", &[35, 38]),
    ("Castilla-La Mancha", &[2, 13, 16, 19, 45]),
    ("Castilla y León", &[5, 9, 24, 34, 37, 40, 42, 47, 49]),
    ("Cataluña/Catalunya/Catalonia", &[8, 17, 25, 43]),
    ("Extremadura", &[6, 10]),
    ("Galicia", &[15, 27, 32, 36]),
    ("País Vasco/Euskadi/Basque Country", &[1, 20, 48]),
    ("Valenciana", &[3, 12, 46]),
    ("La Palma", &[7, 35, 38]),
];

const FILLERS: &str =
    "provincia province of comunidad comunitat autonoma foral region principado islas illes islands registro mercantil";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Province {
    pub(crate) code: usize,
    pub(crate) name: &'static str,
}

impl Province {
    /// From a name in any of its languages, a capital, a code, its letters or a postcode.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let advice = match Self::all_called(text)[..] {
            [province] => return Ok(province),
            [] => match near_misses(text.trim(), Self::all_names())[..] {
                [] => "Give its name or its code, from 01 to 52, such as Madrid or 28.".to_owned(),
                ref near => format!("Did you mean {}?", near.join(" or ")),
            },
            ref several => format!("Give one of {}.", list(several.iter().map(|province| province.name))),
        };
        Err(Error::caller(format!("`province`: \"{text}\" is not one province. {advice}")))
    }

    /// The one province that `text` names, or all those that it may stand for, as a region's name does.
    pub(crate) fn all_called(text: &str) -> Vec<Self> {
        if let Some(province) = Self::by_code(text).or_else(|| Self::by_name(text)) {
            return vec![province];
        }
        let is_typed = |name: &str| key(name) == key(text);
        let group = AMBIGUOUS.iter().find(|(names, _)| names.split('/').any(is_typed));
        group.into_iter().flat_map(|(_, codes)| codes.iter().copied()).filter_map(Self::numbered).collect()
    }

    /// Every name of a province or of its capital.
    pub(crate) fn all_names() -> impl Iterator<Item = &'static str> {
        PROVINCES.iter().flat_map(names)
    }

    /// Whether the document with that id is one of this province's lists.
    pub(crate) fn owns(self, id: &str) -> bool {
        id.rsplit('-').next().and_then(|code| code.parse().ok()) == Some(self.code)
    }

    fn numbered(code: usize) -> Option<Self> {
        Some(Self { code, name: PROVINCES.get(code.checked_sub(1)?)?.0 })
    }

    fn by_code(text: &str) -> Option<Self> {
        let words = words(text);
        let code = match &words[..] {
            [code] => code,
            [country, code] if country == "es" => code,
            _ => return None,
        };
        Self::numbered(match (code.parse::<usize>(), code.len()) {
            (Ok(number), 1 | 2) => number,
            (Ok(postcode), 5) => postcode / 1000,
            _ => PROVINCES.iter().position(|province| province.1.split(' ').any(|letters| letters == code))? + 1,
        })
    }

    /// Two names of one province may come together, as in "Alicante/Alacant" or "Bizkaia (Vizcaya)".
    fn by_name(text: &str) -> Option<Self> {
        let typed = key(text);
        let position = PROVINCES.iter().position(|province| {
            let within = names(province).map(key).filter(|name| name.is_subset(&typed));
            !typed.is_empty() && within.flatten().collect::<BTreeSet<_>>() == typed
        });
        Self::numbered(position? + 1)
    }
}

fn names(province: &(&'static str, &str, &'static str)) -> impl Iterator<Item = &'static str> + use<> {
    province.0.split('/').chain(province.2.split_terminator('/'))
}

/// The words that tell a name apart, in any order: "Coruña, A" is "La Coruña".
fn key(name: &str) -> BTreeSet<String> {
    let is_telling = |word: &String| !is_stop_word(word) && !FILLERS.split(' ').any(|filler| filler == word);
    words(name).into_iter().filter(is_telling).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_province_has_many_names() {
        for (code, texts) in [
            (1, &["alava", "ARABA/ÁLAVA", "1", "01"][..]),
            (3, &["Alacant", "Alicante-Alacant", "A", "03690"]),
            (7, &["Islas Baleares", "Balears, Illes", "Palma de Mallorca"]),
            (15, &["La Coruña", "Coruña (A)", "coruna", "ES-C"]),
            (28, &["Comunidad de Madrid", "provincia de madrid", " 28 "]),
            (35, &["Palmas, Las", "Las Palmas de Gran Canaria"]),
            (46, &["Valencia/València"]),
            (48, &["Bizkaia (Vizcaya)", "Bilbao"]),
            (52, &["Melilla"]),
        ] {
            for text in texts {
                assert_eq!(Province::parse(text).unwrap().code, code, "{text}");
            }
        }
    }

    #[test]
    fn no_name_or_letter_belongs_to_two_provinces() {
        for (code, province) in (1..).zip(&PROVINCES) {
            for text in names(province).chain(province.1.split(' ')) {
                assert_eq!(Province::parse(text).unwrap().code, code, "{text}");
            }
        }
    }

    #[test]
    fn what_is_not_one_province_is_never_guessed() {
        for (text, advice) in [
            ("Cataluña", "Barcelona, Girona, Lleida and Tarragona"),
            ("Castilla y León", "Burgos"),
            ("Comunidad Valenciana", "Castellón"),
            ("La Palma", "Tenerife"),
            ("Barcelna", "Did you mean Barcelona?"),
            ("Madrid, Toledo", "not one province"),
            ("99", "01 to 52"),
            ("0", "01 to 52"),
        ] {
            assert!(Province::parse(text).unwrap_err().to_string().contains(advice), "{text}");
        }
    }
}
