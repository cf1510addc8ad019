//! Time zones by name.

use jiff::tz::{self, TimeZone};
use mcp_common::{Error, Result, text};

/// An IANA name in any case, or just its city. Abbreviations are refused: "EST" would be an hour out all summer.
pub(super) fn time_zone(name: Option<&str>) -> Result<TimeZone> {
    let Some(name) = name else { return Ok(TimeZone::UTC) };
    let asked = text::fold(name.trim()).replace(' ', "_");
    if matches!(asked.as_str(), "utc" | "gmt" | "z") {
        return Ok(TimeZone::UTC);
    }
    let known: Vec<_> = tz::db().available().map(|name| name.to_string()).filter(|name| name.contains('/')).collect();
    let by_city = |known: &&String| !known.starts_with("Etc/") && known.to_lowercase().ends_with(&format!("/{asked}"));
    let found = known.iter().find(|known| known.eq_ignore_ascii_case(&asked)).or_else(|| known.iter().find(by_city));
    found.and_then(|name| TimeZone::get(name).ok()).ok_or_else(|| {
        let near = text::near_misses(name, known.iter().map(String::as_str));
        let example = near.first().unwrap_or(&"America/New_York");
        Error::caller(format!("`timezone`: {name:?} is not a time zone's IANA name. Give one such as {example}."))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zone_is_its_name_or_its_city() {
        for name in ["America/Sao_Paulo", "america/sao paulo", " São Paulo"] {
            assert_eq!(time_zone(Some(name)).unwrap().iana_name(), Some("America/Sao_Paulo"), "{name}");
        }
    }

    #[test]
    fn what_could_be_hours_out_is_refused() {
        for name in ["EST", "GMT+2", "Mars/Olympus", "../etc/passwd"] {
            assert!(time_zone(Some(name)).is_err(), "{name}");
        }
    }
}
