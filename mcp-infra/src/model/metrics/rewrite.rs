//! Changes the names and selectors of a query, and leaves the rest as it was written.

use super::promql::{is_dotted_name, is_metric, precedes_label_list, tokens};
use super::series::quote;

/// What a word of a query stands for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Metric { has_matchers: bool },
    Label,
}

/// Replaces each name for which `change` gives a text. The text for a metric replaces the "{" after it too.
fn rewrite(query: &str, change: impl Fn(&str, Role) -> Option<String>) -> String {
    let tokens = tokens(query);
    let start_of = |token: &str| token.as_ptr().addr() - query.as_ptr().addr();
    let (mut rewritten, mut copied, mut closer) = (String::new(), 0, None);
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1);
        let (role, last) = match (closer, *token) {
            (Some(wanted), found) if wanted == found => {
                closer = None;
                continue;
            }
            (Some(_), _) => (Role::Label, token),
            (None, "{") => {
                closer = Some("}");
                continue;
            }
            (None, word) if precedes_label_list(word) => {
                closer = (next == Some(&"(")).then_some(")");
                continue;
            }
            (None, word) if is_metric(word, next) => {
                let brace = next.filter(|next| **next == "{");
                (Role::Metric { has_matchers: brace.is_some() }, brace.unwrap_or(token))
            }
            (None, _) => continue,
        };
        if let Some(text) = change(token, role) {
            rewritten.extend([&query[copied..start_of(token)], &text]);
            copied = start_of(last) + last.len();
        }
    }
    rewritten + &query[copied..]
}

fn opening(has_matchers: bool, first: &str) -> String {
    format!("{{{first}{}", if has_matchers { "," } else { "}" })
}

/// `None` if the query has no bare name with a dot.
pub(crate) fn quote_dotted_names(query: &str) -> Option<String> {
    let quoted = rewrite(query, |name, role| {
        is_dotted_name(name).then(|| match role {
            Role::Metric { has_matchers } => opening(has_matchers, &quote(name)),
            Role::Label => quote(name),
        })
    });
    (quoted != query).then_some(quoted)
}

/// Adds `matchers` to every selector that starts with a metric's name.
pub(crate) fn narrowed(query: &str, matchers: &str) -> String {
    rewrite(query, |name, role| match role {
        Role::Metric { has_matchers } if !matchers.is_empty() => {
            Some(name.to_owned() + &opening(has_matchers, matchers))
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dotted_names_are_quoted_wherever_they_stand() {
        assert_eq!(
            quote_dotted_names("sum by (service.name) (rate(http.requests{http.status='5.0'}[5m])) / a.b > 0.5")
                .unwrap(),
            "sum by ('service.name') (rate({'http.requests','http.status'='5.0'}[5m])) / {'a.b'} > 0.5"
        );
        assert_eq!(quote_dotted_names("up{a='b.c'} > 1.5e3 offset 1.5h"), None);
    }

    #[test]
    fn every_selector_is_narrowed_and_no_label_or_function() {
        assert_eq!(
            narrowed("max by (a) (x {b='c'} offset 1d) unless on (a) time() - y[5m]", "i='1'"),
            "max by (a) (x{i='1',b='c'} offset 1d) unless on (a) time() - y{i='1'}[5m]"
        );
    }
}
