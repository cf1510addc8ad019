//! Names as Catastro spells them, and finding a typed name in its lists.

use std::collections::BTreeSet;

use mcp_common::text::{fold, near_misses, some_of, words};
use mcp_common::{Error, Result};

use super::address::Address;
use crate::model::places::Province;
use crate::sources::catastro::Street;

const ARTICLES: &str = "DE DEL DELS DO DA DOS DAS D L LA EL LOS LAS LES ELS";
const MOST_CANDIDATES: usize = 12;

pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

pub(super) fn is_article(word: &str) -> bool {
    is_among(word, ARTICLES)
}

/// Upper case without accents, but with Ñ and Ç. Every ordinal mark becomes º.
pub(super) fn spelling(text: &str) -> String {
    let letter = |letter: char| match letter {
        'ñ' | 'Ñ' | 'ç' | 'Ç' | '·' => letter.to_uppercase().to_string(),
        'º' | 'ª' | '°' => "º".to_owned(),
        _ => fold(&letter.to_string()).to_uppercase(),
    };
    text.split_whitespace().map(|word| word.chars().map(letter).collect::<String>()).collect::<Vec<_>>().join(" ")
}

pub(super) fn province_name(province: Province) -> String {
    match province.code {
        3 => "ALACANT".to_owned(),
        12 => "CASTELLO".to_owned(),
        38 => "S.C. TENERIFE".to_owned(),
        _ => spelling(province.name),
    }
}

/// Álava, Gipuzkoa, Navarra and Bizkaia keep their own cadastres.
pub(super) fn is_foral(province: Province) -> bool {
    matches!(province.code, 1 | 20 | 31 | 48)
}

/// The words that tell a name apart, in any order: "PAZ, LA" is "de la Paz".
fn key(name: &str) -> BTreeSet<String> {
    let all = words(name);
    let significant: BTreeSet<String> = all.iter().filter(|word| !is_article(&word.to_uppercase())).cloned().collect();
    if significant.is_empty() { all.into_iter().collect() } else { significant }
}

/// The one municipality of that name, in either of its languages.
pub(super) fn choose_municipality(typed: &str, province: &str, known: &[String]) -> Result<String> {
    let keys = |name: &str| name.split('/').chain([name]).map(key).collect::<Vec<_>>();
    let wanted = keys(typed);
    let same: Vec<&String> = known.iter().filter(|name| keys(name).iter().any(|key| wanted.contains(key))).collect();
    if let [only] = same[..] {
        return Ok(only.clone());
    }
    let names = || known.iter().map(String::as_str);
    let mut near: Vec<&str> = names().filter(|name| key(typed).is_subset(&key(name))).collect();
    if near.is_empty() {
        near = near_misses(typed, names());
    }
    let advice =
        list_candidates(&near, "Check the province, and give the municipality, not a village or district of it.");
    Err(Error::caller(format!("`municipality`: Catastro has no single \"{typed}\" in {province}. {advice}")))
}

/// The one street of that name and type. A square is never taken for the street of the same name.
pub(super) fn choose_street(address: &Address, municipality: &str, known: &[Street]) -> Result<Street> {
    let wanted = key(&address.street);
    let is_meant = |street: &&Street| match address.kind {
        Some(kind) => street.kind == kind && key(&street.name) == wanted,
        None => key(&street.name) == wanted || key(&street.to_string()) == wanted,
    };
    let mut meant: Vec<&Street> = known.iter().filter(is_meant).collect();
    meant.dedup();
    if let [only] = meant[..] {
        return Ok(only.clone());
    }
    let mut ranked: Vec<&Street> = known.iter().collect();
    ranked.sort_by_cached_key(|street| key(&street.name).symmetric_difference(&wanted).count());
    let names: Vec<String> = ranked.iter().map(ToString::to_string).collect();
    let advice = list_candidates(&names, "Try its official name in the local language, or coordinates.");
    let typed = address.kind.map_or_else(|| address.street.clone(), |kind| format!("{kind} {}", address.street));
    Err(Error::caller(format!("`address`: Catastro has no single street \"{typed}\" in {municipality}. {advice}")))
}

fn list_candidates(candidates: &[impl std::fmt::Display], otherwise: &str) -> String {
    if candidates.is_empty() {
        return otherwise.to_owned();
    }
    format!("It has {}.", some_of(candidates, MOST_CANDIDATES))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lose_their_accents_but_not_their_enye() {
        assert_eq!(spelling(" Vilanova i la  Geltrú"), "VILANOVA I LA GELTRU");
        assert_eq!(province_name(Province::parse("La Coruna").unwrap()), "A CORUÑA");
    }

    #[test]
    fn a_municipality_is_matched_whole_or_offered() {
        let known = ["LAS ROZAS DE MADRID", "ROZAS DE PUERTO REAL", "ELX/ELCHE"].map(str::to_owned);
        let choose = |typed| choose_municipality(typed, "MADRID", &known);
        assert_eq!(choose("ROZAS DE MADRID, LAS").unwrap(), known[0]);
        assert_eq!(choose("ELCHE").unwrap(), known[2]);
        assert!(choose("LAS ROZAS").unwrap_err().to_string().contains("MADRID and ROZAS DE PUERTO REAL"));
    }
}
