//! What a PromQL query returns, as typed values.

use std::fmt::{self, Write};

use jiff::Timestamp;

pub(crate) const NAME_LABEL: &str = "__name__";

#[derive(Debug)]
pub(crate) enum QueryResult {
    /// One sample in each series.
    Vector(Vec<Series>),
    Matrix(Vec<Series>),
    Scalar(f64),
    String(String),
}

impl QueryResult {
    /// None for a scalar or a string.
    pub(crate) fn series(&self) -> &[Series] {
        match self {
            Self::Vector(series) | Self::Matrix(series) => series,
            Self::Scalar(_) | Self::String(_) => &[],
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Series {
    pub labels: Labels,
    /// Oldest first. A native histogram appears here as its count of observations.
    pub points: Vec<Point>,
    /// The newest sample in full, if it is a native histogram.
    pub histogram: Option<Box<Histogram>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Point {
    pub unix_ms: i64,
    /// May be NaN or infinite.
    pub value: f64,
}

impl Point {
    pub(crate) fn time(self) -> Timestamp {
        Timestamp::from_millisecond(self.unix_ms).unwrap_or_default()
    }
}

impl Series {
    /// Empty if it has no such label, as in PromQL.
    pub(crate) fn label(&self, name: &str) -> &str {
        self.labels.get(name).unwrap_or_default()
    }

    /// The newest value, or NaN if there is none.
    pub(crate) fn last(&self) -> f64 {
        self.points.last().map_or(f64::NAN, |point| point.value)
    }
}

/// Sorted by name. A slice rather than a map, since a reply can hold a hundred thousand of these.
#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Labels(Box<[(Box<str>, Box<str>)]>);

impl Labels {
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The labels that have the same value in every one of `series`.
    pub(crate) fn common_to(series: &[Series]) -> Self {
        let Some((first, rest)) = series.split_first() else { return Self::default() };
        first
            .labels
            .iter()
            .filter(|(name, value)| rest.iter().all(|other| other.labels.get(name) == Some(value)))
            .collect()
    }

    pub(crate) fn without(&self, common: &Self) -> Self {
        self.iter().filter(|(name, _)| common.get(name).is_none()).collect()
    }
}

impl<S: Into<Box<str>>> FromIterator<(S, S)> for Labels {
    fn from_iter<I: IntoIterator<Item = (S, S)>>(pairs: I) -> Self {
        let mut pairs: Box<[_]> = pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        pairs.sort();
        Self(pairs)
    }
}

/// A selector that can be pasted into a query: `up{job='api'}`.
impl fmt::Display for Labels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let metric = self.get(NAME_LABEL).filter(|name| is_plain_name(name));
        let matchers: Vec<_> = self
            .iter()
            .filter(|(name, _)| metric.is_none() || *name != NAME_LABEL)
            .map(|(name, value)| {
                format!("{}={}", if is_plain_name(name) { name.to_owned() } else { quote(name) }, quote(value))
            })
            .collect();
        match metric {
            Some(metric) if matchers.is_empty() => f.write_str(metric),
            _ => write!(f, "{}{{{}}}", metric.unwrap_or_default(), matchers.join(",")),
        }
    }
}

/// Whether a metric or label name can be written without quotes.
pub(crate) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_name_char)
}

pub(super) fn is_name_char(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | ':')
}

/// A matcher for a label that has one of `values`.
pub(crate) fn one_of<'a>(label: &str, values: impl IntoIterator<Item = &'a str>) -> String {
    format!("{label}=~{}", quote(&values.into_iter().map(regex::escape).collect::<Vec<_>>().join("|")))
}

/// `text` as a PromQL string. Single quotes need no second escaping inside JSON.
pub(crate) fn quote(text: &str) -> String {
    let mut quoted = String::from('\'');
    for character in text.chars() {
        match character {
            '\'' | '\\' => quoted.extend(['\\', character]),
            _ if character.is_control() => {
                let _ = write!(quoted, "\\u{:04x}", u32::from(character));
            }
            _ => quoted.push(character),
        }
    }
    quoted + "'"
}

/// A native histogram.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Histogram {
    pub count: f64,
    pub sum: f64,
    /// Lowest first; empty buckets are absent.
    pub buckets: Vec<Bucket>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bucket {
    pub low: f64,
    pub high: f64,
    pub count: f64,
}

impl Histogram {
    /// The bucket that holds a quantile. Where in it the quantile lies is not known, and Prometheus's
    /// own versions estimate that differently.
    pub(crate) fn bucket_of_quantile(&self, quantile: f64) -> Option<Bucket> {
        let rank = quantile * self.count;
        let mut below = 0.0;
        self.buckets.iter().copied().find(|bucket| {
            below += bucket.count;
            bucket.count > 0.0 && below >= rank
        })
    }
}

#[cfg(test)]
impl Series {
    /// A series with one value a minute, starting at the Unix epoch.
    pub(crate) fn made_up(labels: &[(&str, &str)], values: &[f64]) -> Self {
        let points = (0..).zip(values).map(|(minute, &value)| Point { unix_ms: minute * 60_000, value }).collect();
        Self { labels: labels.iter().copied().collect(), points, histogram: None }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::model::metrics::read_back::{self, AWKWARD_TEXT};

    fn shown(pairs: &[(&str, &str)]) -> String {
        pairs.iter().copied().collect::<Labels>().to_string()
    }

    #[test]
    fn a_quantile_is_in_the_first_bucket_that_reaches_its_rank() {
        let buckets = [(0.5, 1.0, 50.0), (1.0, 2.0, 45.0), (8.0, 16.0, 5.0)].map(|(low, high, count)| Bucket {
            low,
            high,
            count,
        });
        let histogram = Histogram { count: 100.0, sum: 160.0, buckets: buckets.to_vec() };
        let found = [0.5, 0.9, 0.99].map(|quantile| histogram.bucket_of_quantile(quantile));
        assert_eq!(found, buckets.map(Some));
        assert_eq!(Histogram { count: 0.0, sum: 0.0, buckets: Vec::new() }.bucket_of_quantile(0.5), None);
    }

    #[test]
    fn labels_are_shown_as_a_selector() {
        assert_eq!(shown(&[("job", "api"), (NAME_LABEL, "up"), ("env", "")]), "up{env='',job='api'}");
        assert_eq!(shown(&[(NAME_LABEL, "up")]), "up");
        assert_eq!(shown(&[]), "{}");
        assert_eq!(shown(&[(NAME_LABEL, "a.b"), ("http.code", "200")]), "{__name__='a.b','http.code'='200'}");
        assert_eq!(shown(&[("path", "it's\\\n")]), r"{path='it\'s\\\u000a'}");
    }

    #[test]
    fn a_label_missing_from_one_series_is_not_common() {
        let series = [
            Series::made_up(&[("job", "api"), ("zone", "a"), ("code", "200")], &[]),
            Series::made_up(&[("job", "api"), ("code", "500")], &[]),
        ];
        let common = Labels::common_to(&series);
        assert_eq!(common.to_string(), "{job='api'}");
        assert_eq!(series[0].labels.without(&common).to_string(), "{code='200',zone='a'}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_read_back_from_its_string_and_its_pattern(text in AWKWARD_TEXT) {
            prop_assert_eq!(read_back::string(&quote(&text)), Some(text.clone()));
            let pattern = quote(&regex::escape(&text));
            prop_assert!(read_back::matches(&pattern, &text) && !read_back::matches(&pattern, &(text + "x")));
        }
    }
}
