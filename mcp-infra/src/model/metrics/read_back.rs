//! Reads a string of PromQL or LogQL as their servers do, for the tests of what writes one.

/// A pattern for text that is full of syntax, of a string or of a regular expression.
pub(crate) const AWKWARD_TEXT: &str = r#"[\\'"`$^.|?*+()\[\]{}#&~,= nuñ🏁\x00\n\r\t\x7f\x{85}-]{0,12}"#;

/// The value of the string that is the whole of `written`. `None` if it is malformed or ends early.
pub(crate) fn string(written: &str) -> Option<String> {
    let mut rest = written.chars();
    let quote = rest.next().filter(|quote| "'\"`".contains(*quote))?;
    let mut value = String::new();
    loop {
        value.push(match rest.next()? {
            end if end == quote => return rest.next().is_none().then_some(value),
            raw if quote == '`' => raw,
            '\n' => return None,
            '\\' => match rest.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'u' => char::from_u32(u32::from_str_radix(&rest.by_ref().take(4).collect::<String>(), 16).ok()?)?,
                same if same == quote || same == '\\' => same,
                _ => return None,
            },
            plain => plain,
        });
    }
}

/// Whether the regular expression in that string matches the whole of `value`.
pub(crate) fn matches(written: &str, value: &str) -> bool {
    let pattern = string(written).and_then(|pattern| regex::Regex::new(&format!("^(?s:{pattern})$")).ok());
    pattern.is_some_and(|pattern| pattern.is_match(value))
}
