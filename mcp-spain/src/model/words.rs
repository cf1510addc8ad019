//! Spanish text as a list of words that compare equal whatever their case, accents and number.

use std::ops::Range;

use mcp_common::text::fold;

/// "Un" and "una" are left out: they are mostly articles.
const NUMBERS: &str = "uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciseis \
    diecisiete dieciocho diecinueve veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa cien ciento \
    quinientos quinientas mil millon millones";

/// What people abbreviate and official texts spell out.
const ABBREVIATIONS: [(&str, &str); 14] = [
    ("aeat", "Agencia Estatal de Administración Tributaria"),
    ("cgpj", "Consejo General del Poder Judicial"),
    ("cnmc", "Comisión Nacional de los Mercados y la Competencia"),
    ("cnmv", "Comisión Nacional del Mercado de Valores"),
    ("dgt", "Dirección General de Tráfico"),
    ("imv", "ingreso mínimo vital"),
    ("inss", "Instituto Nacional de la Seguridad Social"),
    ("irpf", "Impuesto sobre la Renta de las Personas Físicas"),
    ("iva", "Impuesto sobre el Valor Añadido"),
    ("rd", "Real Decreto"),
    ("rdl", "Real Decreto-ley"),
    ("sepe", "Servicio Público de Empleo Estatal"),
    ("smi", "salario mínimo interprofesional"),
    ("tgss", "Tesorería General de la Seguridad Social"),
];

/// The folded words of `text`. Initials are one word, so that "S.A." is "SA".
pub(crate) fn words(text: &str) -> Vec<String> {
    runs(&join_initials(&fold(text))).into_iter().map(str::to_owned).collect()
}

/// Shows `visit` each folded run of letters or of digits and where it lies, with no allocation for a word.
pub(crate) fn scan_words(text: &str, mut visit: impl FnMut(&str, Range<usize>)) {
    let (mut word, mut start, mut in_digits, mut next) = (String::new(), 0, false, 0);
    while next <= text.len() {
        let (at, rest) = (next, &text[next..]);
        // Most words are folded already, and are not copied.
        if word.is_empty() {
            let length = rest.bytes().take_while(u8::is_ascii_lowercase).count();
            if length > 0 && matches!(rest.as_bytes().get(length), Some(b' ' | b',' | b'.')) {
                visit(&rest[..length], at..at + length);
                next += length + 1;
                continue;
            }
        }
        let c = rest.chars().next().unwrap_or(' ');
        next += c.len_utf8();
        let plain = match c {
            '\0'..='\x7f' => c.is_ascii_alphanumeric().then_some(c.to_ascii_lowercase()),
            // A combining accent or a soft hyphen lies inside its word.
            '\u{300}'..='\u{36f}' | '\u{ad}' => continue,
            _ => plain_letter(c),
        };
        let is_digit = c.is_ascii_digit();
        if !word.is_empty() && (plain.is_none() || is_digit != in_digits) {
            visit(&word, start..at);
            word.clear();
        }
        if let Some(plain) = plain {
            if word.is_empty() {
                (start, in_digits) = (at, is_digit);
            }
            word.push(plain);
        }
    }
}

fn plain_letter(c: char) -> Option<char> {
    match c {
        'á' => Some('a'),
        'é' => Some('e'),
        'í' => Some('i'),
        'ó' => Some('o'),
        'ú' => Some('u'),
        'ñ' => Some('n'),
        _ if c.is_alphabetic() => fold(c.encode_utf8(&mut [0; 4])).chars().find(char::is_ascii_alphabetic),
        _ => None,
    }
}

/// The runs of letters and the runs of digits in folded text: "covid19" is "covid" and "19".
pub(crate) fn runs(folded: &str) -> Vec<&str> {
    let mut runs = Vec::new();
    for mut rest in folded.split(|c: char| !c.is_alphanumeric()) {
        while let Some(first) = rest.chars().next() {
            let end = rest.find(|c: char| c.is_numeric() != first.is_numeric());
            let (run, tail) = rest.split_at(end.unwrap_or(rest.len()));
            runs.push(run);
            rest = tail;
        }
    }
    runs
}

fn join_initials(folded: &str) -> String {
    let is_initial = |edge: &mut dyn Iterator<Item = char>| {
        edge.next().is_some_and(char::is_alphabetic) && !edge.next().is_some_and(char::is_alphanumeric)
    };
    let joins_initials =
        |dot: usize| is_initial(&mut folded[..dot].chars().rev()) && is_initial(&mut folded[dot + 1..].chars());
    folded.char_indices().filter(|&(at, c)| c != '.' || !joins_initials(at)).map(|c| c.1).collect()
}

/// Whether two folded words are the same, or one is the plural of the other.
pub(crate) fn same_word(a: &str, b: &str) -> bool {
    let (singular, plural) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    if singular.len() < 3 {
        return a == b;
    }
    match plural.strip_prefix(singular) {
        Some("" | "s") => true,
        Some("es") => !singular.ends_with(['a', 'e', 'o']),
        _ => singular.strip_suffix('z').is_some_and(|stem| plural.strip_suffix("ces") == Some(stem)),
    }
}

/// The same, whatever their gender too: "abogadas" and "abogado".
pub(crate) fn same_noun(a: &str, b: &str) -> bool {
    fn root(word: &str) -> &str {
        ["as", "os", "a", "o"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word)
    }
    same_word(a, b) || root(a).len() >= 4 && (root(a) == root(b) || same_word(root(a), b) || same_word(a, root(b)))
}

/// Whether a folded word is an article, preposition or the like, which says nothing of a subject.
pub(crate) fn is_stop_word(word: &str) -> bool {
    matches!(word, "a" | "al" | "con" | "de" | "del" | "e" | "en" | "para" | "por" | "que" | "se" | "sobre" | "y")
        || matches!(word, "el" | "la" | "las" | "lo" | "los" | "un" | "una")
}

/// Whether a folded word is a number, in digits or spelt out.
pub(crate) fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
        || word.starts_with("veinti")
        || word.ends_with("cientos")
        || word.ends_with("cientas")
        || NUMBERS.split(' ').any(|number| number == word)
}

/// What a folded word stands for, if it is a usual abbreviation.
pub(crate) fn spelt_out(word: &str) -> Option<&'static str> {
    ABBREVIATIONS.iter().find(|(short, _)| *short == word).map(|(_, long)| *long)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_punctuation_are_dropped() {
        assert_eq!(words("«Protección» del COVID-19"), ["proteccion", "del", "covid", "19"]);
        assert_eq!(words("covid19"), words("COVID-19"));
    }

    #[test]
    fn a_scan_gives_each_folded_word_and_its_place() {
        let (text, mut seen) = ("«AÑO» pensio\u{301}n, covid19 Güell", Vec::new());
        scan_words(text, |word, place| seen.push(format!("{word}={}", &text[place])));
        assert_eq!(seen, ["ano=AÑO", "pension=pensio\u{301}n", "covid=covid", "19=19", "guell=Güell"]);
    }

    #[test]
    fn initials_are_one_word() {
        assert_eq!(words("QUESOS LUNA,S.L.U."), words("Quesos Luna SLU"));
        assert_eq!(words("art.5 y anexo.B"), ["art", "5", "y", "anexo", "b"]);
    }

    #[test]
    fn a_plural_is_its_singular() {
        for (a, b) in [("ayuda", "ayudas"), ("leyes", "ley"), ("juez", "jueces"), ("pais", "paises")] {
            assert!(same_word(a, b), "{a} {b}");
        }
        for (a, b) in [("iva", "ivan"), ("me", "mes"), ("pre", "prees"), ("202", "2020")] {
            assert!(!same_word(a, b), "{a} {b}");
        }
    }
}
