//! The sections of each gazette, and the ways people name them.

use mcp_common::{Error, Result};

use crate::model::words::{is_stop_word, same_word, words};
use crate::sources::boe::gazette::Gazette;

/// A section's code, what it holds, and other words that name it.
type Section = (&'static str, &'static str, &'static str);

const BOE: [Section; 9] = [
    ("1", "general provisions", "disposiciones generales leyes laws legislation"),
    ("2A", "appointments", "autoridades personal personnel nombramientos situaciones incidencias"),
    ("2B", "public job exams", "autoridades personal personnel oposiciones concursos empleo publico"),
    ("3", "other provisions", "otras disposiciones"),
    ("4", "court notices", "administracion justicia justice edictos judiciales"),
    (
        "5A",
        "public contracts",
        "anuncios announcements contratacion sector publico contratos licitaciones tenders procurement",
    ),
    ("5B", "other official notices", "anuncios announcements otros oficiales"),
    ("5C", "private notices", "anuncios announcements particulares"),
    ("T", "Constitutional Court", "tribunal constitucional tc"),
];

const BORME: [Section; 3] = [
    ("A", "registered acts", "empresarios actos inscritos"),
    ("B", "other registry acts", "empresarios otros actos publicados registro mercantil"),
    ("C", "legal notices", "anuncios avisos legales announcements"),
];

/// Each way to write a section's number, from 1 up.
const NUMERALS: [[&str; 3]; 5] = [
    ["1", "i", "primera"],
    ["2", "ii", "segunda"],
    ["3", "iii", "tercera"],
    ["4", "iv", "cuarta"],
    ["5", "v", "quinta"],
];

fn sections(gazette: Gazette) -> &'static [Section] {
    match gazette {
        Gazette::Boe => &BOE,
        Gazette::Borme => &BORME,
    }
}

/// The codes that `text` asks for: "2B", "II.B", "oposiciones", "V" for all of 5, or "1, 3".
pub(super) fn parse_sections(gazette: Gazette, text: &str) -> Result<Vec<&'static str>> {
    let listed: Option<Vec<_>> = text.split(',').map(|part| codes_named(gazette, part)).collect();
    let mut codes = listed.map(|codes| codes.concat()).ok_or_else(|| {
        let known: Vec<_> = sections(gazette).iter().map(|s| format!("{} ({})", s.0, s.1)).collect();
        let known = known.join(", ");
        Error::caller(format!("`section`: the {gazette} has no section \"{text}\". It has {known}."))
    })?;
    codes.sort_unstable();
    codes.dedup();
    Ok(codes)
}

fn codes_named(gazette: Gazette, text: &str) -> Option<Vec<&'static str>> {
    let mut wanted = words(text);
    wanted.retain(|word| !["seccion", "section"].contains(&word.as_str()));
    let fits = |&&(code, holds, other_words): &&Section| {
        let number = match (gazette, code) {
            (Gazette::Borme, "C") => "2",
            (Gazette::Borme, _) => "1",
            (Gazette::Boe, _) => &code[..1],
        };
        let letter = code.trim_start_matches(char::is_numeric).to_lowercase();
        let numerals = NUMERALS.iter().filter(|forms| forms[0] == number).flatten();
        let mut names = words(&format!("{holds} {other_words} {letter}"));
        names.extend(numerals.flat_map(|form| [(*form).to_owned(), format!("{form}{letter}")]));
        let is_name = |word: &String| names.iter().any(|name| same_word(name, word));
        // "A" is a section's letter before it is a preposition.
        wanted.iter().any(is_name) && wanted.iter().all(|word| is_name(word) || (is_stop_word(word) && word != "a"))
    };
    let codes: Vec<_> = sections(gazette).iter().filter(fits).map(|section| section.0).collect();
    (!codes.is_empty()).then_some(codes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_section_is_a_code_a_numeral_or_a_name() {
        for (text, codes) in [
            ("1", &["1"][..]),
            ("Sección I", &["1"]),
            ("Disposiciones generales", &["1"]),
            ("2b", &["2B"]),
            ("II.B", &["2B"]),
            ("IIB", &["2B"]),
            ("oposiciones y concursos", &["2B"]),
            ("II", &["2A", "2B"]),
            ("II. Autoridades y personal. - A. Nombramientos, situaciones e incidencias", &["2A"]),
            ("IV. Administración de Justicia", &["4"]),
            ("V-A", &["5A"]),
            ("licitación", &["5A"]),
            ("anuncios", &["5A", "5B", "5C"]),
            ("T.C.", &["T"]),
            ("1, III", &["1", "3"]),
        ] {
            assert_eq!(parse_sections(Gazette::Boe, text).unwrap(), codes, "{text}");
        }
    }

    #[test]
    fn the_borme_has_two_numbered_sections_and_three_letters() {
        assert_eq!(parse_sections(Gazette::Borme, "a").unwrap(), ["A"]);
        assert_eq!(parse_sections(Gazette::Borme, "sección primera").unwrap(), ["A", "B"]);
        assert_eq!(parse_sections(Gazette::Borme, "2").unwrap(), ["C"]);
    }

    #[test]
    fn an_unknown_section_is_refused_with_the_known_ones() {
        for text in ["6", "3A", "deportes", "de", "1, 9"] {
            let refusal = parse_sections(Gazette::Boe, text).unwrap_err().to_string();
            assert!(refusal.contains("2B (public job exams)"), "{text}");
        }
    }
}
