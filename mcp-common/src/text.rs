//! Forgiving text matching, and text made fit for an answer.

use std::borrow::Cow;
use std::fmt::Display;

/// Names longer than this are not compared for near misses, which takes quadratic time.
const LONGEST_NAME: usize = 200;

/// Lower-case ASCII without accents: "Pérez" and "PEREZ" both give "perez".
pub fn fold(text: &str) -> String {
    let mut folded = deunicode::deunicode_with_tofu(text, " ");
    folded.make_ascii_lowercase();
    folded
}

/// The folded runs of letters and digits: "Spa-Francorchamps" gives "spa" and "francorchamps".
pub fn words(text: &str) -> Vec<String> {
    fold(text).split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The candidates that `typed` may be a misspelling of, nearest first, at most five.
pub fn near_misses<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    if typed.len() > LONGEST_NAME {
        return Vec::new();
    }
    let typed = fold(typed);
    let allowed = match typed.len() {
        0..=2 => 0,
        3..=6 => 1,
        7..=14 => 2,
        _ => 3,
    };
    let mut near: Vec<(usize, &str)> = candidates
        .into_iter()
        .filter_map(|candidate| {
            let folded = fold(candidate);
            let distance =
                (folded.len().abs_diff(typed.len()) <= allowed).then(|| strsim::osa_distance(&typed, &folded))?;
            (distance <= allowed).then_some((distance, candidate))
        })
        .collect();
    near.sort_unstable();
    near.dedup();
    near.into_iter().take(5).map(|(_, candidate)| candidate).collect()
}

/// " Did you mean `x`?" when a candidate is near `typed`, and otherwise nothing.
pub(crate) fn suggestion<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    near_misses(typed, candidates).first().map(|near| format!(" Did you mean `{near}`?")).unwrap_or_default()
}

/// At most `max_chars` characters, the last of them "…" when the text was longer.
pub fn truncate(text: &str, max_chars: usize) -> Cow<'_, str> {
    if text.chars().nth(max_chars).is_none() {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.chars().take(max_chars.saturating_sub(1)).chain(['…']).collect())
}

/// "a", "a and b", "a, b and c".
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The first `most` items as a [`list`], and the rest counted: "a, b and 40 more".
pub fn some_of(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut named: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    let more = items.count();
    named.extend((more > 0).then(|| format!("{more} more")));
    list(named)
}

/// Single plain spaces between words, and none at the ends.
pub fn one_line(text: &str) -> String {
    if !text.contains("  ") && !text.contains(|c: char| c != ' ' && c.is_whitespace()) {
        return text.trim().to_owned();
    }
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    line
}

/// The text with its first letter in upper case, to start a sentence.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "1 lap", "2 laps". For nouns whose plural adds an "s".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Drops terminal escapes, control characters other than newline and tab, and invisible marks.
pub fn strip_controls(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut visible = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if c == '\u{1b}' && chars.next_if_eq(&'[').is_some() {
            while chars.next_if(|c| matches!(c, ' '..='?')).is_some() {}
            chars.next_if(|c| matches!(c, '@'..='~'));
        } else if !is_hidden(c) {
            visible.push(c);
        }
    }
    Cow::Owned(visible)
}

fn is_hidden(c: char) -> bool {
    let invisible = matches!(
        c,
        '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}'
    );
    invisible || (c.is_control() && c != '\n' && c != '\t')
}

/// The name of the encoding in the XML declaration that opens `bytes`.
pub fn declared_encoding(bytes: &[u8]) -> Option<&str> {
    // A declaration ends well before this many bytes.
    let head = bytes[..bytes.len().min(200)].utf8_chunks().next()?.valid();
    let declaration = head.trim_start().strip_prefix("<?xml")?.split_once("?>")?.0;
    declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)
}

/// A file that a person saved: UTF-8, or what its byte-order mark or XML declaration announces.
pub(crate) fn of_file(bytes: &[u8]) -> std::io::Result<String> {
    let declared = declared_encoding(bytes).and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
    // A declaration that could be read as ASCII is not UTF-16, whatever it says.
    match declared.map_or(encoding_rs::UTF_8, encoding_rs::Encoding::output_encoding).decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, used, true) => Err(std::io::Error::other(format!("it is not {} text; save it as UTF-8", used.name()))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_ignores_case_and_both_forms_of_an_accent() {
        assert_eq!(fold("HÜLKENBERG, Pe\u{301}rez, España"), "hulkenberg, perez, espana");
        assert_eq!(words(" São-Paulo  2024"), ["sao", "paulo", "2024"]);
    }

    #[test]
    fn near_misses_are_nearest_first_and_never_far() {
        assert_eq!(near_misses("verstapen", ["Vettel", "Verstappens", "Verstappen"]), ["Verstappen", "Verstappens"]);
        assert_eq!(near_misses("ulr", ["url", "token"]), ["url"]);
        assert!(near_misses("ine", ["boe", "cnae"]).is_empty());
    }

    #[test]
    fn truncation_counts_characters() {
        assert_eq!(truncate("ñandú", 5), "ñandú");
        assert_eq!(truncate("ñandúes", 5), "ñand…");
    }

    #[test]
    fn lists_read_as_prose() {
        assert_eq!([list(["a"]), list(["a", "b"]), list(["a", "b", "c"])], ["a", "a and b", "a, b and c"]);
        assert_eq!([0, 2, 5].map(|count| some_of(1..=count, 2)), ["", "1 and 2", "1, 2 and 3 more"]);
        assert_eq!([count(1, "lap"), count(0, "lap")], ["1 lap", "0 laps"]);
    }

    #[test]
    fn controls_and_colours_are_stripped() {
        assert_eq!(strip_controls("\u{1b}[1;31mERROR\u{1b}[0m\u{0} a\u{202e}b\r\n\tc"), "ERROR ab\n\tc");
    }
}
