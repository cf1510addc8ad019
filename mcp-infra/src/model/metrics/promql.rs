//! Just enough of PromQL to see which metrics and labels a query asks for. Prometheus judges the syntax.

use std::sync::LazyLock;

use regex::Regex;

use super::series::{NAME_LABEL, is_plain_name, quote};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Selector<'a> {
    pub metric: &'a str,
    /// The `label="value"` matchers; the other operators are left out.
    pub equalities: Vec<(&'a str, &'a str)>,
}

const KEYWORDS: [&str; 8] = ["and", "or", "unless", "atan2", "bool", "offset", "inf", "nan"];
const BEFORE_LABEL_LIST: [&str; 6] = ["by", "without", "on", "ignoring", "group_left", "group_right"];

/// A string, a comment, a window in brackets, a word or number, a matching operator, or any other character.
static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|#[^\n]*|\[[^\]]*\]|[A-Za-z0-9_:.]+|[=!][=~]|\S"#).ok()
});

pub(super) fn tokens(query: &str) -> Vec<&str> {
    TOKEN
        .iter()
        .flat_map(|token| token.find_iter(query))
        .map(|found| found.as_str())
        .filter(|text| !text.starts_with('#'))
        .collect()
}

/// Whether a token is a word that a list of labels in brackets may follow.
pub(super) fn precedes_label_list(token: &str) -> bool {
    is_one_of(Some(&token), &BEFORE_LABEL_LIST)
}

/// A name such as `http.requests`, which only Prometheus 3 and VictoriaMetrics have.
pub(super) fn is_dotted_name(token: &str) -> bool {
    token.contains('.')
        && token.split('.').next().is_some_and(is_plain_name)
        && token.split('.').all(|part| !part.is_empty())
}

fn is_one_of(token: Option<&&str>, words: &[&str]) -> bool {
    token.is_some_and(|token| words.iter().any(|word| word.eq_ignore_ascii_case(token)))
}

/// The selectors that name one metric, in order.
pub(crate) fn selectors(query: &str) -> Vec<Selector<'_>> {
    let tokens = tokens(query);
    let mut rest = tokens.as_slice();
    let mut found = Vec::new();
    while let [token, after @ ..] = rest {
        let next = after.first();
        rest = after;
        if precedes_label_list(token) {
            if next == Some(&"(") {
                rest = split_at_token(after, ")").1;
            }
        } else if *token == "{" || is_metric(token, next) {
            let metric = Some(*token).filter(|token| *token != "{");
            let mut matchers = [].as_slice();
            if metric.is_none() || next == Some(&"{") {
                (matchers, rest) = split_at_token(&after[usize::from(metric.is_some())..], "}");
            }
            found.extend(selector(metric, matchers));
        }
    }
    found
}

/// The functions and aggregations, and the operators that can change a unit.
pub(crate) fn operations(query: &str) -> Vec<&str> {
    let tokens = tokens(query);
    let is_operation = |(at, token): &(usize, &&str)| {
        let is_word = is_plain_name(token) && !is_one_of(Some(token), &KEYWORDS) && !precedes_label_list(token);
        is_one_of(Some(token), &["*", "/", "%", "^", "bool", "atan2"])
            || is_word && !is_metric(token, tokens.get(at + 1))
    };
    tokens.iter().enumerate().filter(is_operation).map(|(_, token)| *token).collect()
}

pub(super) fn is_metric(token: &str, next: Option<&&str>) -> bool {
    let is_function = is_one_of(next, &["(", "by", "without"]);
    (is_plain_name(token) || is_dotted_name(token)) && !is_function && !is_one_of(Some(&token), &KEYWORDS)
}

fn split_at_token<'t, 'a>(tokens: &'t [&'a str], closer: &str) -> (&'t [&'a str], &'t [&'a str]) {
    tokens.iter().position(|token| *token == closer).map_or((tokens, &[]), |at| (&tokens[..at], &tokens[at + 1..]))
}

fn selector<'a>(mut metric: Option<&'a str>, matchers: &[&'a str]) -> Option<Selector<'a>> {
    let mut equalities = Vec::new();
    for matcher in matchers.split(|token| *token == ",") {
        match *matcher {
            [name] | [NAME_LABEL, "=", name] => metric = unquote(name),
            [label, "=", value] if is_plain_name(label) => {
                // An empty value asks for series without the label.
                equalities.extend(unquote(value).filter(|value| !value.is_empty()).map(|value| (label, value)));
            }
            _ => {}
        }
    }
    Some(Selector { metric: metric?, equalities })
}

/// `None` for a string with escapes: better unchecked than checked wrongly.
fn unquote(token: &str) -> Option<&str> {
    let quotes = ['"', '\'', '`'];
    token.strip_prefix(quotes)?.strip_suffix(quotes).filter(|text| !text.contains('\\'))
}

/// A query that is one selector and nothing more, as its matchers.
#[derive(Debug)]
pub(crate) struct Matchers(Vec<String>);

impl Matchers {
    /// Reads `up`, `up{job="api"}`, `{job="api"}`, and `job="api"` without its braces.
    pub(crate) fn parse(typed: &str) -> Option<Self> {
        let tokens = tokens(typed);
        let (metric, inside) = match tokens.as_slice() {
            [metric] if is_metric(metric, None) => (Some(metric), [].as_slice()),
            [metric, "{", inside @ .., "}"] if is_metric(metric, None) => (Some(metric), inside),
            ["{", inside @ .., "}"] => (None, inside),
            inside @ [_, "=" | "=~" | "!=" | "!~", value, ..] if value.starts_with(['"', '\'']) => (None, inside),
            _ => return None,
        };
        if inside.contains(&"}") {
            return None;
        }
        let named = metric.map(|metric| format!("{NAME_LABEL}={}", quote(metric)));
        let others = inside.split(|token| *token == ",").filter(|matcher| !matcher.is_empty()).map(<[_]>::concat);
        Some(Self(named.into_iter().chain(others).collect()))
    }

    /// The selector, with one more matcher. Prometheus wants one that an empty label fails, so it is given one.
    pub(crate) fn with(&self, extra: Option<&str>) -> String {
        let any_name = format!("{NAME_LABEL}!=''");
        let matchers: Vec<_> = self.0.iter().map(String::as_str).chain([extra.unwrap_or(&any_name)]).collect();
        format!("{{{}}}", matchers.join(","))
    }
}

/// Whether the query gives the same at all times, as `vector(1)` does.
pub(crate) fn is_constant(query: &str) -> bool {
    let tokens = tokens(query);
    let is_fixed =
        |token: &&str| !is_plain_name(token) && !is_dotted_name(token) && *token != "{" || *token == "vector";
    !tokens.is_empty() && tokens.iter().all(is_fixed)
}

/// Whether the query asks for an order of its own, which then should be kept.
pub(crate) fn chooses_order(query: &str) -> bool {
    let tokens = tokens(query);
    is_one_of(tokens.first(), &["sort", "sort_by_label", "sort_by_label_desc"]) && tokens.get(1) == Some(&"(")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_selector_is_told_from_an_expression() {
        let narrowed = |typed| Matchers::parse(typed).map(|matchers| matchers.with(Some("x='1'")));
        assert_eq!(narrowed(r#"up { job =~ "a,}", }"#).unwrap(), r#"{__name__='up',job=~"a,}",x='1'}"#);
        assert_eq!(narrowed("job='api'").unwrap(), "{job='api',x='1'}");
        for expression in ["rate(up[5m])", "{a='1'} or {b='2'}", "up != 1", "up[5m]"] {
            assert_eq!(narrowed(expression), None, "{expression}");
        }
    }

    fn metrics(query: &str) -> Vec<&str> {
        selectors(query).iter().map(|selector| selector.metric).collect()
    }

    #[test]
    fn functions_labels_keywords_and_durations_are_not_metrics() {
        assert_eq!(metrics("sum by (job, le) (rate(http_total{path=~'/a}b'}[5m] offset 1h)) > 1e3"), ["http_total"]);
        assert_eq!(
            metrics("a / ON(instance) group_left(role) job:b:rate5m AND c # not_this"),
            ["a", "job:b:rate5m", "c"]
        );
        assert_eq!(metrics("max_over_time(a[1h:5m] @ end()) * on() group_left b > bool Inf"), ["a", "b"]);
        assert_eq!(metrics(r#"label_replace(sum(up) without (x), "dst", "$1", "src", "(.*)")"#), ["up"]);
        assert_eq!(metrics("vector(1) > 2.5"), [""; 0]);
    }

    #[test]
    fn a_name_can_be_inside_the_braces() {
        assert_eq!(metrics(r#"{__name__="up"} or {"a.b", c="d"} or {__name__=~"node.*"} or {job="x"}"#), ["up", "a.b"]);
    }

    #[test]
    fn only_plain_equalities_are_kept() {
        let found = selectors(r#"up{job="api", env!="dev", zone=~"a|b", team="", path="a\"b", dc='x',}"#);
        assert_eq!(found, [Selector { metric: "up", equalities: vec![("job", "api"), ("dc", "x")] }]);
    }

    #[test]
    fn only_an_outer_sort_chooses_the_order() {
        assert!(chooses_order(" sort (up)"));
        assert!(!chooses_order("sorted_total") && !chooses_order("sum(sort(up))"));
    }

    proptest::proptest! {
        #[test]
        fn any_text_yields_only_names_that_it_contains(query in r#"[a-c_{}()\[\]"'`=,# é\\]{0,30}"#) {
            proptest::prop_assert!(metrics(&query).iter().all(|metric| query.contains(metric)));
        }
    }
}
