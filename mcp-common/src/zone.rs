//! Time zones by name, and prose in the operator's zone.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::tz::{self, TimeZone};
use regex::{Captures, Regex};

use crate::text;

/// An IANA name in any case, or just its city. Abbreviations are refused: "EST" would be an hour out all summer.
///
/// The error continues a sentence that starts with the name of the key or argument.
pub fn named(name: &str) -> Result<TimeZone, String> {
    let asked = text::fold(name.trim()).replace(' ', "_");
    if matches!(asked.as_str(), "utc" | "gmt" | "z") {
        return Ok(TimeZone::UTC);
    }
    let known: Vec<_> = tz::db().available().map(|name| name.to_string()).filter(|name| name.contains('/')).collect();
    let by_city = |known: &&String| !known.starts_with("Etc/") && known.to_lowercase().ends_with(&format!("/{asked}"));
    let found = known.iter().find(|known| known.eq_ignore_ascii_case(&asked)).or_else(|| known.iter().find(by_city));
    found.and_then(|name| TimeZone::get(name).ok()).ok_or_else(|| {
        let near = text::near_misses(name, known.iter().map(String::as_str));
        let (name, example) = (text::truncate(name, 60), near.first().unwrap_or(&"America/New_York"));
        format!("names {name:?}, which is not a time zone's IANA name. Give one such as {example}.")
    })
}

/// `[server] timezone`.
pub(crate) fn configured(name: &str) -> Result<TimeZone, String> {
    if name.eq_ignore_ascii_case("local") {
        TimeZone::try_system().map_err(|_| "is `local`, but this machine's zone is not known. Name it.".to_owned())
    } else {
        named(name)
    }
}

/// Gives each UTC instant in `prose` the zone's offset. What stands in quotes is somebody else's, and stays.
pub(crate) fn localise(prose: &mut String, zone: &TimeZone) {
    static QUOTE_OR_INSTANT: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"«[^»]*»?|"[^"]*"|[0-9]{4}-[0-9-]{5}T[0-9:.]{8,}Z"#).ok());
    let Some(pattern) = (*zone != TimeZone::UTC).then(|| QUOTE_OR_INSTANT.as_ref()).flatten() else { return };
    let local = |found: &Captures<'_>| match found[0].parse::<Timestamp>() {
        Ok(instant) => instant.display_with_offset(zone.to_offset(instant)).to_string(),
        Err(_) => found[0].to_owned(),
    };
    *prose = pattern.replace_all(prose, local).into_owned();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zone_is_its_name_or_its_city() {
        for name in ["America/Sao_Paulo", "america/sao paulo", " São Paulo"] {
            assert_eq!(named(name).unwrap().iana_name(), Some("America/Sao_Paulo"), "{name}");
        }
    }

    #[test]
    fn what_could_be_hours_out_is_refused() {
        for name in ["EST", "GMT+2", "Mars/Olympus", "../etc/passwd"] {
            assert!(named(name).is_err(), "{name}");
        }
    }

    #[test]
    fn each_instant_gets_its_own_offset_and_a_quote_stays() {
        let mut prose = "From 2026-01-31T23:30:00Z to 2026-07-01T03:00:00.25Z: «at 2026-01-31T23:30:00Z».".to_owned();
        localise(&mut prose, &named("Madrid").unwrap());
        assert_eq!(prose, "From 2026-02-01T00:30:00+01:00 to 2026-07-01T05:00:00.25+02:00: «at 2026-01-31T23:30:00Z».");
    }
}
