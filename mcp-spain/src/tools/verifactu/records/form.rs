//! Whether one value has the form that its element requires.

use jiff::civil::DateTime;
use mcp_common::text::truncate;

use super::finding::Check;
use super::layout::Form;
use super::record::{amount, date, moment, shape};
use crate::model::identifiers::nif_problem;

const MOMENT: &str = "like 2025-01-31T19:20:30+01:00";
const SHOWN_CHARS: usize = 40;
/// A longer list of values is not spelled out.
const LISTED_BYTES: usize = 60;

/// The problem continues a sentence that starts with the element's name. The schema keeps spaces, so `text` has them.
pub(super) fn problem(form: Form, text: &str, is_required: bool) -> Option<(Check, String)> {
    let shown = || truncate(text, SHOWN_CHARS).escape_debug().to_string();
    if let Some(wanted) = schema_wants(form, text) {
        let problem = match form {
            Form::Text { .. } => format!("has {} characters, and must have {wanted}", text.chars().count()),
            _ => format!("is \"{}\", and must be {wanted}", shown()),
        };
        return Some((Check::Schema, problem));
    }
    let (check, problem) = match form {
        Form::Text { .. } if is_required && text.trim_ascii().is_empty() => (Check::Format, "is empty".to_owned()),
        Form::Nif => (Check::Identity, format!("is {}, which is not valid: {}", shown(), nif_problem(text)?)),
        Form::Day if date(text).is_none() => (Check::Format, format!("is {text}, which is no day of the calendar")),
        Form::Moment if moment(text.trim_ascii()).is_none() => {
            (Check::Format, format!("is \"{}\", and must be {MOMENT}", shown()))
        }
        _ => return None,
    };
    Some((check, problem))
}

/// What the schema asks of the value, if the value is not that.
fn schema_wants(form: Form, text: &str) -> Option<String> {
    let (fits, wanted) = match form {
        Form::Text { least, most } => {
            let wanted = || match least {
                0 => format!("at most {most}"),
                _ if least == most => most.to_string(),
                _ => format!("{least} to {most}"),
            };
            return (!(least..=most).contains(&text.chars().count())).then(wanted);
        }
        Form::OneOf(values) if values.split(' ').any(|value| value == text) => return None,
        Form::OneOf(values) if values.len() > LISTED_BYTES => return Some("one of the schema's codes".to_owned()),
        Form::OneOf(values) if values.contains(' ') => return Some(format!("one of {}", values.replace(' ', ", "))),
        Form::OneOf(only) => (false, only),
        Form::Nif => (text.chars().count() == 9, "9 characters"),
        Form::Day => (shape(text) == "99-99-9999", "a day as DD-MM-YYYY"),
        Form::Moment => (is_date_time(text.trim_ascii()), MOMENT),
        Form::Amount => (amount(text).is_some(), "up to 12 digits, then perhaps a point and 2 decimals"),
        Form::Rate => (is_rate(text), "up to 3 digits with no sign, then perhaps a point and 2 decimals"),
        Form::Base64 => (is_base64(text), "Base64"),
    };
    (!fits).then(|| wanted.to_owned())
}

fn is_rate(text: &str) -> bool {
    amount(text).is_some() && !text.starts_with(['+', '-']) && text.find('.').unwrap_or(text.len()) <= 3
}

/// XML Schema's `dateTime`, which unlike AEAT allows fractions of a second and needs no offset.
fn is_date_time(text: &str) -> bool {
    let Some((civil, rest)) = text.split_at_checked(19) else { return false };
    let fraction = rest.strip_prefix('.').filter(|digits| digits.starts_with(|c: char| c.is_ascii_digit()));
    let offset = fraction.map_or(rest, |digits| digits.trim_start_matches(|c: char| c.is_ascii_digit()));
    let is_offset = match shape(offset).as_str() {
        "" | "Z" => true,
        "+99:99" | "-99:99" => offset[1..] <= *"14:00" && offset[4..] < *"60",
        _ => false,
    };
    // jiff takes a leap second, and the schema does not.
    is_offset && shape(civil) == "9999-99-99T99:99:99" && !civil.ends_with("60") && civil.parse::<DateTime>().is_ok()
}

fn is_base64(text: &str) -> bool {
    let packed: String = text.split_ascii_whitespace().collect();
    let digits = packed.trim_end_matches('=');
    packed.len().is_multiple_of(4)
        && packed.len() - digits.len() <= 2
        && digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}
