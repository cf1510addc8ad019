//! The fields of a JSON or logfmt line, as slices of it.
//!
//! No JSON library is used, since a line may have been cut, or had a value masked, and is still worth reading.

use std::borrow::Cow;

/// Objects deeper than this hold data, and say nothing about the line.
const DEEPEST: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    /// The key of the object that holds it, or "" at the top.
    pub parent: &'a str,
    pub key: &'a str,
    /// As written, without its quotes.
    pub value: &'a str,
}

impl<'a> Field<'a> {
    /// Whether it has this name in any case. "log.level" is that very key, or `level` within `log`.
    pub(super) fn is(&self, name: &str) -> bool {
        let Self { parent, key, .. } = self;
        if parent.is_empty() {
            return key.eq_ignore_ascii_case(name);
        }
        name.len() == parent.len() + 1 + key.len()
            && name
                .split_once('.')
                .is_some_and(|(outer, inner)| parent.eq_ignore_ascii_case(outer) && key.eq_ignore_ascii_case(inner))
    }

    pub(super) fn text(&self) -> Cow<'a, str> {
        let unescaped = || serde_json::from_str(&format!("\"{}\"", self.value)).ok();
        self.value.contains('\\').then(unescaped).flatten().map_or(Cow::Borrowed(self.value), Cow::Owned)
    }
}

/// None unless the line is a JSON object, or nothing but `key=value` pairs.
pub(super) fn of(line: &str) -> Option<Vec<Field<'_>>> {
    let line = line.trim();
    match line.strip_prefix('{') {
        Some(inner) if inner.trim_start().starts_with('"') => Some(of_json(line)).filter(|fields| !fields.is_empty()),
        _ => of_logfmt(line),
    }
}

/// What is in a list is left out.
fn of_json(mut rest: &str) -> Vec<Field<'_>> {
    let (mut fields, mut lists, mut key) = (Vec::new(), 0_usize, None);
    let mut parents: Vec<&str> = Vec::new();
    while let Some(first) = rest.bytes().next() {
        let (token, after) = match first {
            b'"' => quoted(&rest[1..]),
            b'{' | b'}' | b'[' | b']' | b':' | b',' | b' ' => {
                match first {
                    b'{' => parents.push(key.take().unwrap_or_default()),
                    b'}' => (_, key) = (parents.pop(), None),
                    b'[' => lists += 1,
                    b']' => (lists, key) = (lists.saturating_sub(1), None),
                    b',' => key = None,
                    _ => {}
                }
                rest = &rest[1..];
                continue;
            }
            _ => rest.split_at(rest.find([',', '}', ']']).unwrap_or(rest.len())),
        };
        match (key.take(), parents.last()) {
            (Some(key), Some(parent)) if lists == 0 && parents.len() <= DEEPEST => {
                fields.push(Field { parent, key, value: token.trim_end() });
            }
            (Some(_), _) => {}
            (None, _) => key = Some(token),
        }
        rest = after;
    }
    fields
}

fn of_logfmt(mut rest: &str) -> Option<Vec<Field<'_>>> {
    let mut fields = Vec::new();
    while !rest.is_empty() {
        let (key, after) = rest.split_at(rest.find([' ', '='])?);
        let after = after.strip_prefix('=')?;
        let (value, after) = match after.strip_prefix('"') {
            Some(inner) => quoted(inner),
            None => after.split_once(' ').unwrap_or((after, "")),
        };
        fields.push(Field { parent: "", key, value });
        rest = after.trim_start();
    }
    (fields.len() > 1).then_some(fields)
}

/// The text up to the closing quote, and what follows that.
fn quoted(text: &str) -> (&str, &str) {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate() {
        if byte == b'"' && !is_escaped {
            return (&text[..at], &text[at + 1..]);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    (text, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(line: &str) -> Vec<String> {
        of(line).unwrap().iter().map(|field| format!("{}.{}={}", field.parent, field.key, field.text())).collect()
    }

    #[test]
    fn json_is_read_though_it_is_masked_and_cut() {
        let line = r#"{"a": "x\"\\", "list": [{"b": 1}, "c"], "log": {"level": 3}, "token": ***, "end": "añ"#;
        assert_eq!(pairs(line), [r#".a=x"\"#, "log.level=3", ".token=***", ".end=añ"]);
    }

    #[test]
    fn a_long_key_is_not_copied_for_each_field_below_it() {
        let line = format!(r#"{{"{}":{{{}"z":1}}}}"#, "k".repeat(30_000), r#""a":1,"#.repeat(5000));
        let fields = of(&line).unwrap();
        assert_eq!(fields.len(), 5001);
        assert!(fields.iter().all(|field| std::ptr::eq(field.parent, &raw const line[2..30_002])));
    }
}
