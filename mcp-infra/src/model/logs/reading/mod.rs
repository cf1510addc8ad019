//! What one line says: how bad it is, and which part of it tells it from other lines.
//!
//! The rules are general. `formats.txt` lists the programs that they are known to read, with a sample of each.

mod failure;
mod fields;
mod header;
pub(super) mod prefix;
mod request;
mod structured;

pub(super) use structured::other_fields;

use super::level::Level;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Reading {
    /// The level that the line gives itself.
    pub stated: Option<Level>,
    /// Whether a line that states no level has words of failure.
    pub sounds_like_failure: bool,
    /// A crash or an HTTP 5xx, which many programs report at a mild level.
    pub is_grave: bool,
    /// Set for a line that records an HTTP request.
    pub http_status: Option<u16>,
    /// The message and error of a JSON or logfmt line, or the method and path of a request.
    pub gist: Option<String>,
}

impl Reading {
    /// `beside` is the level that the source keeps with the line, such as the journal's priority.
    pub(crate) fn level(&self, beside: Option<Level>) -> Level {
        match (self.stated, beside) {
            _ if self.is_grave => Level::Error,
            (Some(stated), _) => stated,
            // systemd reports a unit's failure as a warning.
            (None, None | Some(Level::Warning)) if self.sounds_like_failure => Level::Error,
            (None, beside) => beside.unwrap_or(Level::Info),
        }
    }
}

pub(crate) fn read(line: &str) -> Reading {
    let mut reading = structured::read(prefix::body(line)).unwrap_or_else(|| read_plain(line));
    reading.is_grave |= reading.http_status.is_some_and(|status| status >= 500);
    reading
}

fn read_plain(line: &str) -> Reading {
    let stated = header::level(line);
    if let Some(request) = request::find(line) {
        // A path or a user agent may hold any word, so only the status counts.
        let gist = (!stated.is_some_and(Level::is_trouble)).then(|| format!("{} {}", request.method, request.target));
        return Reading { stated, http_status: Some(request.status), gist, ..Reading::default() };
    }
    Reading {
        stated,
        sounds_like_failure: stated.is_none() && failure::sounds_like_failure(line),
        is_grave: stated != Some(Level::Error) && failure::reports_crash(line),
        ..Reading::default()
    }
}

/// The client, method and path of a plain line that records a request, by those names.
pub(super) fn request_fields(line: &str) -> Vec<(&str, &str)> {
    request::find(line).map(|request| request.fields()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sample_has_the_level_that_the_table_gives_it() {
        let mut wrong = Vec::new();
        let rows = include_str!("formats.txt").lines().filter(|row| !row.is_empty() && !row.starts_with('#'));
        for row in rows {
            let [_, level, sample] = row.splitn(3, " | ").collect::<Vec<_>>()[..] else { panic!("no sample: {row}") };
            let found = read(&sample.replace('→', "\t")).level(None);
            if found != Level::named(level).unwrap() {
                wrong.push(format!("{found:?}: {row}"));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }

    #[test]
    fn a_lines_own_level_wins_over_the_one_beside_it() {
        for (line, beside, expected) in [
            ("INFO ready", Level::Error, Level::Info),
            ("ERROR gone", Level::Debug, Level::Error),
            ("gone", Level::Error, Level::Error),
            ("probe failed", Level::Debug, Level::Debug),
            ("Failed with result 'exit-code'.", Level::Warning, Level::Error),
        ] {
            assert_eq!(read(line).level(Some(beside)), expected, "{line}");
        }
    }
}
