//! URI templates whose variables are whole segments, or query parameters: `books://{author}/{title}{?edition}`.

use percent_encoding::percent_decode_str;

use super::Arguments;
use crate::{Error, Result, text};

/// Any resource takes this query parameter, for a later page.
pub(super) const CURSOR: &str = "cursor";

#[derive(Clone, Copy)]
pub(super) struct Template(pub(super) &'static str);

impl Template {
    fn segments(self) -> impl Iterator<Item = &'static str> {
        self.0.split_once("{?").map_or(self.0, |(path, _)| path).split('/')
    }

    fn parameters(self) -> impl Iterator<Item = &'static str> {
        self.0.split_once("{?").into_iter().flat_map(|(_, names)| names.trim_end_matches('}').split(','))
    }

    pub(super) fn variables(self) -> impl Iterator<Item = &'static str> {
        self.segments().filter_map(variable).chain(self.parameters())
    }

    pub(super) fn is_fixed(self) -> bool {
        self.variables().next().is_none()
    }

    /// Whether some URI fits both.
    pub(super) fn overlaps(self, other: Self) -> bool {
        let agree = |(a, b): (&str, &str)| variable(a).or(variable(b)).is_some() || a.eq_ignore_ascii_case(b);
        self.segments().count() == other.segments().count() && self.segments().zip(other.segments()).all(agree)
    }

    /// The variables of a URI that fits. It is split before it is decoded, so `%2F` stays inside its variable.
    pub(super) fn read(self, uri: &str) -> Option<Result<Arguments>> {
        let (path, query) = uri.trim().split_once('?').unwrap_or((uri.trim(), ""));
        let mut given = path.trim_end_matches('/').split('/');
        let mut found = Vec::new();
        for wanted in self.segments() {
            let segment = given.next()?;
            match variable(wanted) {
                Some(name) if !segment.is_empty() => found.push((name, segment)),
                None if wanted.eq_ignore_ascii_case(segment) => {}
                _ => return None,
            }
        }
        given.next().is_none().then(|| self.decode(found, query))
    }

    fn decode<'a>(self, mut found: Vec<(&'a str, &'a str)>, query: &'a str) -> Result<Arguments> {
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            if name != CURSOR && !self.parameters().any(|known| known == name) {
                return Err(Error::caller(format!("{} has no parameter `{}`.", self.0, text::truncate(name, 60))));
            }
            found.push((name, value));
        }
        let decoded = found.into_iter().map(|(name, value)| match percent_decode_str(value).decode_utf8() {
            Ok(value) => Ok((name.to_owned(), value.into_owned())),
            Err(_) => Err(Error::caller(format!("`{name}` is not percent-encoded UTF-8."))),
        });
        Arguments::new(decoded.collect::<Result<Vec<_>>>()?)
    }
}

fn variable(segment: &str) -> Option<&str> {
    segment.strip_prefix('{')?.strip_suffix('}')
}

/// The same URI at another page. A cursor has only characters that a URI may hold.
pub(super) fn with_cursor(uri: &str, cursor: &str) -> String {
    let (path, query) = uri.trim().split_once('?').unwrap_or((uri.trim(), ""));
    let next = format!("{CURSOR}={cursor}");
    let kept = query.split('&').filter(|pair| !pair.is_empty() && pair.split('=').next() != Some(CURSOR));
    format!("{path}?{}", kept.chain([next.as_str()]).collect::<Vec<_>>().join("&"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const ARTICLE: Template = Template("boe://{law}/{article}{?date}");

    #[test]
    fn variables_are_decoded_after_the_uri_is_split() {
        let read = |uri| ARTICLE.read(uri).map(|found| found.map(|variables| variables.to_json()));
        let expected = json!({"law": "Ley 39/2015", "article": "31 bis"});
        assert_eq!(read("boe://Ley%2039%2F2015/31%20bis"), Some(Ok(expected.clone())));
        assert_eq!(read(" BOE://Ley 39%2f2015/31 bis/"), Some(Ok(expected)));
        let dated = json!({"law": "Constitución", "article": "1+%41", "date": "2019-02-15"});
        assert_eq!(read("boe://Constituci%C3%B3n/1+%2541?date=2019-02-15"), Some(Ok(dated)));
        for other in ["boe://Ley 39/2015/31", "boe://LAU", "boe:///9", "f1://LAU/9", ""] {
            assert_eq!(read(other), None, "{other}");
        }
        for wrong in ["boe://LAU/9?law=LEC", "boe://%FF/9"] {
            assert!(matches!(read(wrong), Some(Err(Error::Caller(_)))), "{wrong}");
        }
    }

    #[test]
    fn a_later_page_keeps_the_other_parameters() {
        assert_eq!(with_cursor("boe://LAU/9?cursor=a&date=2019", "b"), "boe://LAU/9?date=2019&cursor=b");
    }
}
