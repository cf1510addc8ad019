//! The values that a variable offers, and which of them Grafana would select.

use mcp_common::{Error, Result};
use regex::Regex;

use super::template::{self, Bindings};
use crate::sources::grafana::dashboard::Variable;

pub(crate) const ALL: &str = "$__all";

/// Grafana's own functions for a variable's query.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Lookup<'a> {
    LabelValues { selector: Option<&'a str>, label: &'a str },
    QueryResult(&'a str),
    Metrics(&'a str),
}

impl<'a> Lookup<'a> {
    pub(crate) fn parse(query: &'a str) -> Option<Self> {
        let (function, inner) = query.trim().strip_suffix(')')?.split_once('(')?;
        match (function.trim(), inner.rsplit_once(',')) {
            ("label_values", Some((selector, label))) => Some(Self::LabelValues {
                selector: Some(selector.trim()).filter(|text| !text.is_empty()),
                label: unquoted(label),
            }),
            ("label_values", None) => Some(Self::LabelValues { selector: None, label: unquoted(inner) }),
            ("query_result", _) => Some(Self::QueryResult(inner)),
            ("metrics", _) => Some(Self::Metrics(inner)),
            _ => None,
        }
    }
}

fn unquoted(label: &str) -> &str {
    label.trim().trim_matches('"')
}

/// Of a custom or interval variable: `a, b\,c, Shown : d`.
pub(crate) fn listed(query: &str) -> Vec<String> {
    let entries = query.replace("\\,", "\0");
    let value = |entry: &str| entry.rsplit(" : ").next().unwrap_or(entry).trim().replace('\0', ",");
    entries.split(',').map(value).filter(|value| !value.is_empty()).collect()
}

/// What the variable's regular expression keeps of `values`, in the variable's order.
pub(super) fn refine(variable: &Variable, mut values: Vec<String>, bindings: &Bindings) -> Result<Vec<String>> {
    if let Some(pattern) = &variable.regex {
        let regex = javascript_regex(&template::fill_text(pattern, bindings))?;
        let kept = |value: &String| {
            let groups = regex.captures(value.as_str()).ok()??;
            Some(
                groups
                    .name("value")
                    .or_else(|| groups.get(1))
                    .map_or(value.as_str(), |group| group.as_str())
                    .to_owned(),
            )
        };
        values = values.iter().filter_map(kept).collect();
    }
    let number = |value: &str| value.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse::<u64>().ok());
    values.sort_by_cached_key(|value| (number(value).filter(|_| variable.order.is_numeric), value.clone()));
    values.dedup();
    if variable.order.is_descending {
        values.reverse();
    }
    Ok(values)
}

/// `/pattern/flags`, or a bare pattern, which must match whole. JavaScript's can look ahead and behind.
pub(super) fn javascript_regex(written: &str) -> Result<fancy_regex::Regex> {
    let pattern = match written.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')) {
        Some((pattern, flags)) if flags.contains('i') => format!("(?i){pattern}"),
        Some((pattern, _)) => pattern.to_owned(),
        None => format!("^{written}$"),
    };
    fancy_regex::Regex::new(&pattern)
        .map_err(|_| Error::caller(format!("The regular expression {written} is not supported.")))
}

/// The saved values that are still offered, else "All" if there is one, else the first.
pub(super) fn usual(variable: &Variable, offered: &[String]) -> Vec<String> {
    let kept: Vec<_> =
        variable.saved.iter().filter(|value| *value == ALL || offered.contains(value)).cloned().collect();
    match kept.is_empty() {
        true if variable.includes_all => vec![ALL.to_owned()],
        true => offered.iter().take(1).cloned().collect(),
        false => kept,
    }
}

/// `selector` without the matchers that use a variable for which `is_open` holds, and the label and variable of each.
pub(super) fn loosen(selector: &str, is_open: impl Fn(&str) -> bool) -> Result<(String, Vec<(String, String)>)> {
    let matcher = Regex::new(r#"(\w+)\s*=~?\s*"\$\{?(\w+)\}?""#).map_err(Error::internal)?;
    let mut opened = Vec::new();
    let loose = matcher.replace_all(selector, |found: &regex::Captures<'_>| {
        if !is_open(&found[2]) {
            return found[0].to_owned();
        }
        opened.push((found[1].to_owned(), found[2].to_owned()));
        format!("{}=~\".*\"", &found[1])
    });
    Ok((loose.into_owned(), opened))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::grafana::dashboard::Order;

    #[test]
    fn options_are_read_filtered_and_ordered_as_the_variable_says() {
        assert_eq!(listed(r"a, b\,c ,Shown : d,"), ["a", "b,c", "d"]);
        let lookup = Lookup::LabelValues { selector: Some(r#"up{a="1",b="2"}"#), label: "job" };
        assert_eq!(Lookup::parse(r#"label_values(up{a="1",b="2"}, job)"#), Some(lookup));
        let variable = Variable {
            regex: Some("/^(web[^:]+):/i".into()),
            order: Order { is_numeric: true, is_descending: false },
            ..Variable::default()
        };
        let values = ["web10:1", "db:1", "WEB9:1", "web10:2"].map(String::from).into();
        assert_eq!(refine(&variable, values, &Bindings::new()).unwrap(), ["WEB9", "web10"]);
    }

    #[test]
    fn a_label_may_be_quoted_and_a_pattern_may_look_ahead() {
        let lookup = Lookup::LabelValues { selector: Some("up"), label: "service.name" };
        assert_eq!(Lookup::parse(r#"label_values(up, "service.name")"#), Some(lookup));
        let variable = Variable { regex: Some("/^(?!kube-).*/".into()), ..Variable::default() };
        let values = ["kube-system", "shop"].map(String::from).into();
        assert_eq!(refine(&variable, values, &Bindings::new()).unwrap(), ["shop"]);
    }
}
