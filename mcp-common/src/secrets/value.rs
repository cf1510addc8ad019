//! Finds where a value ends, whatever its quoting, wrapper or escaping.

use regex::regex;

use super::{MASK, Span};

/// A quote as URLs, HTML and JSON spell it.
const ENCODED_QUOTES: [&str; 9] = ["%22", "%27", "&quot;", "&#34;", "&#39;", "&#x27;", r"\u0022", r"\u0027", r"\x22"];

pub(super) struct Value<'a> {
    /// With its quotes.
    pub(super) span: Span,
    /// Without them.
    pub(super) text: &'a str,
    pub(super) is_quoted: bool,
}

/// What ends a value that has no quotes, beside white space.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    /// A URL's query: any `&`.
    Query,
    /// A list of `name=value`: a `&`, `;` or `,` that another name follows.
    List,
    /// A variable or an argument: nothing.
    Alone,
}

/// Has a long stretch that mixes letters and digits, or changes its case too often for words: it was generated.
pub(super) fn looks_random(value: &str) -> bool {
    let is_generated = |stretch: &[u8]| {
        let humps = stretch.windows(2).filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        let is_mixed = stretch.iter().any(u8::is_ascii_digit) && stretch.iter().any(u8::is_ascii_alphabetic);
        stretch.len() >= 8 && (is_mixed || humps.count() * 5 > stretch.len())
    };
    value.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).any(is_generated)
        && !regex!(r"(?-u)^(?:(?:[\d.]+[hms]{1,2})+$|[a-z]+://)").is_match(value)
}

impl<'a> Value<'a> {
    /// The value that starts at `start`. None if it is empty, a structure or already masked.
    pub(super) fn at(text: &'a str, start: usize, setting: Setting) -> Option<Self> {
        // Such as `Some(`, `[`, `SecretStr(` and PHP's `string(8) `.
        let wrapper = regex!(r"(?-u)^(?:string\(\d+\) |(?:[A-Za-z:]{0,24}[(\[] ?){0,3})").find(&text[start..])?;
        let inside = start + wrapper.end();
        if let Some(after) = text[inside..].strip_prefix(MASK)
            && !after.starts_with(|c: char| c.is_alphanumeric() || c == '*')
        {
            return None;
        }
        let value = match Self::quoted(text, inside) {
            Some(first) if wrapper.as_str().contains('[') => first.with_later_items(text),
            Some(value) => value,
            None if regex!(r#"(?-u)^(?:\{(?:[\\"'} ]|$)|[\])](?:[,} ]|$))"#).is_match(&text[inside..]) => return None,
            None => Self::bare(text, if wrapper.as_str() == "[" { inside } else { start }, setting),
        };
        (!value.text.is_empty()).then_some(value)
    }

    pub(super) fn quoted(text: &'a str, start: usize) -> Option<Self> {
        // Python writes bytes as b'…'.
        let rest = text[start..].strip_prefix(['b', 'u', 'r']).unwrap_or(&text[start..]);
        let escapes = rest.len() - rest.trim_start_matches('\\').len();
        let quote = match ENCODED_QUOTES.into_iter().find(|quote| rest.starts_with(quote)) {
            Some(encoded) => encoded,
            None => rest.get(..=escapes).filter(|quote| quote.ends_with(['"', '\'', '`']))?,
        };
        let inside = &rest[quote.len()..];
        let (length, closer) = closing(inside, quote);
        let end = text.len() - inside.len() + length + closer;
        Some(Self { span: start..end, text: &inside[..length], is_quoted: true })
    }

    fn with_later_items(mut self, text: &'a str) -> Self {
        while let Some(rest) = text[self.span.end..].strip_prefix(',')
            && let Some(next) = Self::quoted(text, text.len() - rest.trim_start_matches(' ').len())
        {
            self.span.end = next.span.end;
        }
        self
    }

    fn bare(text: &'a str, start: usize, setting: Setting) -> Self {
        let rest = &text[start..];
        let is_end = |&(at, c): &(usize, char)| match c {
            '"' | '\'' => may_follow_a_quote(&rest[at + 1..]),
            ',' if rest[at + 1..].trim_start_matches('\\').starts_with(['"', '\'']) => true,
            '&' if setting == Setting::Query => true,
            '%' if setting == Setting::Query => text[..start].ends_with(['D', 'd']) && rest[at..].starts_with("%26"),
            '&' | ';' | ',' if setting != Setting::Alone => {
                regex!(r"(?-u)^[A-Za-z_][\w.\[\]-]{0,30}(?: \w{1,20})?=(?u:[^=\s])").is_match(&rest[at + 1..])
            }
            _ => c.is_whitespace(),
        };
        let length = match regex!(r"(?-u)^[a-z]{4}(?: [a-z]{4}){3}\b").find(rest) {
            Some(google_app_password) => google_app_password.end(),
            None => rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at),
        };
        let mut value = &rest[..length];
        // What closes the sentence or the structure around it is not part of it.
        while let Some(shorter) = value.strip_suffix([',', ';', '.', ':', '\\', '}', '»', '…']).or_else(|| {
            [('(', ')'), ('[', ']')].into_iter().find_map(|(open, close)| {
                value.strip_suffix(close).filter(|shorter| !shorter.chars().take(24).any(|c| c == open))
            })
        }) {
            value = shorter;
        }
        Self { span: start..start + value.len(), text: value, is_quoted: false }
    }
}

/// A quote that anything else follows is part of the value.
fn may_follow_a_quote(rest: &str) -> bool {
    regex!(r#"(?-u)^(?:\\*["'`]){0,4}(?:$|\s|\\+[nrt]|[.:;,)}\]&/>]{0,8}(?:$|\s|\\*["'{\[<])|[;,&][\w.-]{1,40} ?[=:]|[)}\]]|%2C|%7D|%26)"#)
        .is_match(rest)
}

/// The length of what is inside the quotes, and that of the closing quote. With none, the rest of the line is inside.
fn closing(inside: &str, quote: &str) -> (usize, usize) {
    let mark = if ENCODED_QUOTES.contains(&quote) { quote } else { quote.trim_start_matches('\\') };
    let depth = quote.len() - mark.len();
    let mut escapes = 0;
    for (at, c) in inside.char_indices() {
        if c == '\n' {
            return (at, 0);
        }
        // Each level of escaping doubles the backslashes, so these are the counts at which the quote is not escaped.
        let is_unescaped = escapes % (2 * depth + 2) == depth;
        if is_unescaped && inside[at..].strip_prefix(mark).is_some_and(may_follow_a_quote) {
            return (at - depth, quote.len());
        }
        escapes = if c == '\\' { escapes + 1 } else { 0 };
    }
    (inside.len(), 0)
}
