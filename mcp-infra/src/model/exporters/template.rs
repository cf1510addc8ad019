//! The wording of a rule, filled in from labels and figures.
//!
//! - `{pod}` is a label or a figure, and `{device|disk}` the first of those that there is.
//! - `{value:duration}`, `{value:time}` and `{value:whole}` format a number. Any other word after the colon is counted:
//!   `{value:failed disk}` gives "2 failed disks".
//! - `[ on {node}]` is left out when something in it is not known.

use std::time::Duration;

use mcp_common::{duration, text};

use crate::model::host::snapshot::whole;
use crate::model::metrics::period::from_unix_seconds;

/// `None` if something outside the brackets is not known.
pub(crate) fn fill(template: &str, known: &impl Fn(&str) -> Option<String>) -> Option<String> {
    let mut filled = String::new();
    for (at, part) in template.split(['[', ']']).enumerate() {
        let is_optional = at % 2 == 1;
        filled += &fill_part(part, known).or(is_optional.then(String::new))?;
    }
    Some(filled)
}

/// Every label and figure that `template` can use.
pub(crate) fn names(template: &str) -> impl Iterator<Item = &str> {
    template.split(['{', '}']).skip(1).step_by(2).flat_map(|field| name_and_format(field).0.split('|'))
}

fn name_and_format(field: &str) -> (&str, &str) {
    field.split_once(':').unwrap_or((field, ""))
}

fn fill_part(part: &str, known: &impl Fn(&str) -> Option<String>) -> Option<String> {
    let piece = |(at, piece): (usize, &str)| {
        if at % 2 == 0 {
            return Some(piece.to_owned());
        }
        let (names, format) = name_and_format(piece);
        formatted(names.split('|').find_map(known)?, format)
    };
    part.split(['{', '}']).enumerate().map(piece).collect()
}

fn formatted(value: String, format: &str) -> Option<String> {
    if format.is_empty() {
        return Some(value);
    }
    let number: f64 = value.parse().ok()?;
    Some(match format {
        "duration" => duration::describe(Duration::from_secs(whole(number))),
        "time" => format!("{:.0}", from_unix_seconds(number)?),
        "whole" => whole(number).to_string(),
        noun => text::count(usize::try_from(whole(number)).ok()?, noun),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_known_drops_its_brackets_or_the_whole() {
        let known = |name: &str| {
            [("disk", "s[d]{a}"), ("value", "7200")].iter().find(|own| own.0 == name).map(|own| own.1.to_owned())
        };
        assert_eq!(
            fill("{device|disk}[ on {node}][, {value:sector} in {value:duration}]", &known).unwrap(),
            "s[d]{a}, 7200 sectors in 2h"
        );
        assert_eq!(fill("pod {pod}", &known), None);
        assert_eq!(names("{a|b}[ {c:time}]").collect::<Vec<_>>(), ["a", "b", "c"]);
    }
}
