//! Fills Grafana's variables into PromQL and LogQL, each escaped for the place where it stands.

use std::collections::BTreeMap;
use std::time::Duration;

use mcp_common::{Error, Result};

use crate::model::time::Window;

#[derive(Clone, Debug, Default)]
pub(crate) struct Binding {
    pub values: Vec<String>,
    /// The dashboard's own text for "All", used as it is.
    pub pattern: Option<String>,
    /// As in Grafana, the values of a list are literal, and any other value may be a regular expression.
    pub is_list: bool,
    /// The caller's own text, which must not become syntax.
    pub is_typed: bool,
}

impl Binding {
    pub(crate) fn one(value: impl Into<String>) -> Self {
        Self { values: vec![value.into()], ..Self::default() }
    }
}

pub(crate) type Bindings = BTreeMap<String, Binding>;

/// Adds the variables that Grafana works out from the period.
pub(crate) fn with_time(bindings: &Bindings, window: Window, step: Duration, scrape_interval: Duration) -> Bindings {
    let mut all = bindings.clone();
    let mut add = |name: &str, value: String| all.insert(name.to_owned(), Binding::one(value));
    let for_rate = (step + scrape_interval).max(scrape_interval * 4);
    for (name, length) in
        [("__interval", step), ("__auto", step), ("__rate_interval", for_rate), ("__range", window.length())]
    {
        add(name, format!("{}s", length.as_secs()));
        add(&format!("{name}_s"), length.as_secs().to_string());
        add(&format!("{name}_ms"), length.as_millis().to_string());
    }
    add("__from", window.start.as_millisecond().to_string());
    add("__to", window.end.as_millisecond().to_string());
    all
}

struct Reference<'a> {
    name: &'a str,
    format: Option<&'a str>,
    length: usize,
}

/// `$x`, `${x}`, `${x:format}` or `[[x]]` at the start of `text`.
fn reference(text: &str) -> Option<Reference<'_>> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let enclosed = |open: &str, close: &str| {
        let (inner, _) = text.strip_prefix(open)?.split_once(close)?;
        Some((inner, open.len() + inner.len() + close.len()))
    };
    let bare = || text.strip_prefix('$')?.split(|c| !is_word(c)).next().map(|name| (name, name.len() + 1));
    let (inner, length) = enclosed("${", "}").or_else(|| enclosed("[[", "]]")).or_else(bare)?;
    let (name, format) = inner.split_once(':').map_or((inner, None), |(name, format)| (name, Some(format)));
    // `$1` belongs to label_replace.
    (name.chars().all(is_word) && !name.chars().all(|c| c.is_ascii_digit())).then_some(Reference {
        name,
        format,
        length,
    })
}

pub(crate) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices(['$', '[']).filter_map(|(at, _)| Some(reference(&text[at..])?.name))
}

/// For what is no query: a title, a data source's name, a length of time.
pub(crate) fn fill_text(text: &str, bindings: &Bindings) -> String {
    let (mut filled, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        if let Some((binding, length)) =
            reference(rest).and_then(|found| Some((bindings.get(found.name)?, found.length)))
        {
            filled += &binding.pattern.clone().unwrap_or_else(|| binding.values.join("|"));
            rest = &rest[length..];
        } else {
            filled.push(next);
            rest = &rest[next.len_utf8()..];
        }
    }
    filled
}

/// The string literal that is being written.
#[derive(Clone, Copy)]
struct Literal {
    quote: char,
    start: usize,
}

/// A name that has no binding is left as it is.
pub(crate) fn fill_query(query: &str, bindings: &Bindings) -> Result<String> {
    let (mut filled, mut rest, mut literal) = (String::new(), query, None::<Literal>);
    while let Some(next) = rest.chars().next() {
        if let Some((binding, found)) = reference(rest).and_then(|found| Some((bindings.get(found.name)?, found))) {
            match &mut literal {
                Some(literal) => write_quoted(&mut filled, literal, &found, binding)?,
                None => filled += &unquoted(&found, binding)?,
            }
            rest = &rest[found.length..];
            continue;
        }
        let mut length = next.len_utf8();
        match (literal, next) {
            (None, '"' | '\'' | '`') => literal = Some(Literal { quote: next, start: filled.len() }),
            (None, '#') => length = rest.find('\n').unwrap_or(rest.len()),
            (Some(open), _) if open.quote == next => literal = None,
            (Some(open), '\\') if open.quote != '`' => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            _ => {}
        }
        filled += &rest[..length];
        rest = &rest[length..];
    }
    Ok(filled)
}

fn unquoted(found: &Reference<'_>, binding: &Binding) -> Result<String> {
    let is_plain = |value: &String| value.chars().all(|c| c.is_ascii_alphanumeric() || "_.:,-".contains(c));
    if binding.is_typed && !binding.values.iter().all(is_plain) {
        return Err(Error::caller(format!(
            "The variable `{}` stands outside quotes in the query, so its value must be a name, a number or a length of time.",
            found.name
        )));
    }
    binding.pattern.clone().map_or_else(|| formatted(found, &binding.values, false), Ok)
}

fn write_quoted(filled: &mut String, literal: &mut Literal, found: &Reference<'_>, binding: &Binding) -> Result<()> {
    let is_several = binding.pattern.is_some() || binding.values.len() > 1;
    let before = filled[..literal.start].trim_end();
    let mut is_regex = before.ends_with('~');
    // Equality with several values would match nothing.
    if is_several && before.ends_with('=') {
        let end = before.len();
        let operator = if before.ends_with("!=") || before.ends_with("|=") { "~" } else { "=~" };
        filled.replace_range(end - 1..end, operator);
        literal.start += operator.len() - 1;
        is_regex = true;
    }
    if let Some(pattern) = &binding.pattern {
        filled.push_str(pattern);
        return Ok(());
    }
    for character in formatted(found, &binding.values, is_several || is_regex && binding.is_list)?.chars() {
        match (literal.quote, character) {
            ('`', '`') => {
                return Err(Error::caller(format!("The variable `{}` cannot hold a backtick here.", found.name)));
            }
            ('`', _) => filled.push(character),
            (_, '\n') => filled.push_str("\\n"),
            (quote, _) if character == quote || character == '\\' => filled.extend(['\\', character]),
            _ => filled.push(character),
        }
    }
    Ok(())
}

fn formatted(found: &Reference<'_>, values: &[String], as_regex: bool) -> Result<String> {
    Ok(match (found.format, values) {
        (Some("pipe"), _) => values.join("|"),
        (Some("csv" | "raw" | "text" | "value"), _) => values.join(","),
        (None, _) if !as_regex => values.join(","),
        (None | Some("regex"), [value]) => escape_regex(value),
        (None | Some("regex"), _) => {
            format!("({})", values.iter().map(|value| escape_regex(value)).collect::<Vec<_>>().join("|"))
        }
        (Some(other), _) => {
            return Err(Error::caller(format!(
                "The format `{other}` of the variable `{}` is not supported.",
                found.name
            )));
        }
    })
}

fn escape_regex(value: &str) -> String {
    value.chars().flat_map(|c| r"\^$.|?*+()[]{}".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::model::metrics::read_back::{self, AWKWARD_TEXT};

    fn filled(query: &str) -> Result<String> {
        let list = |values: &[&str]| Binding {
            values: values.iter().map(|&value| value.into()).collect(),
            is_list: true,
            ..Binding::default()
        };
        let bindings = [
            ("node", list(&["a.b"])),
            ("nodes", list(&["a.b", "c"])),
            ("all", Binding { pattern: Some(".+".into()), ..Binding::default() }),
            ("typed", Binding { is_typed: true, ..Binding::one(r#"x"} or y{a="\"#) }),
        ];
        fill_query(query, &bindings.map(|(name, binding)| (name.to_owned(), binding)).into())
    }

    #[test]
    fn each_value_is_written_for_its_place() {
        for (query, wanted) in [
            (r#"up{a="$node",b=~"${node}:.*",c='[[node]]'}"#, r#"up{a="a.b",b=~"a\\.b:.*",c='a.b'}"#),
            (r#"up{a="$nodes",b != "$nodes",c="$all"}"#, r#"up{a=~"(a\\.b|c)",b !~ "(a\\.b|c)",c=~".+"}"#),
            ("{a=~`$nodes`} |~ \"${nodes:pipe}\"", "{a=~`(a\\.b|c)`} |~ \"a.b|c\""),
            (
                r#"label_replace(up, "a", "$1$other", "b", "([[:alpha:]])$")"#,
                r#"label_replace(up, "a", "$1$other", "b", "([[:alpha:]])$")"#,
            ),
            ("# it's\nsum by (${nodes:csv}) (é)", "# it's\nsum by (a.b,c) (é)"),
        ] {
            assert_eq!(filled(query).unwrap(), wanted);
        }
    }

    #[test]
    fn a_callers_value_stays_text() {
        assert_eq!(filled(r#"up{a="$typed"}"#).unwrap(), r#"up{a="x\"} or y{a=\"\\"}"#);
        assert!(filled("rate(up[$typed])").unwrap_err().to_string().contains("outside quotes"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_value_is_read_back_from_any_kind_of_string(
            values in prop::collection::vec(AWKWARD_TEXT, 1..4),
            quote in "['\"`]",
            operator in "=|=~",
        ) {
            let binding = Binding { values: values.clone(), is_list: true, is_typed: true, pattern: None };
            let Ok(filled) = fill_query(&format!("a{operator}{quote}$v{quote}"), &[("v".into(), binding)].into()) else {
                prop_assert!(quote == "`" && values.concat().contains('`'));
                return Ok(());
            };
            if let Some(pattern) = filled.strip_prefix("a=~") {
                prop_assert!(values.iter().all(|value| read_back::matches(pattern, value)), "{}", filled);
                prop_assert!(!read_back::matches(pattern, "x"), "{}", filled);
            } else {
                prop_assert_eq!(Vec::from_iter(read_back::string(&filled[2..])), values);
            }
        }
    }
}
