//! The text in which an exporter serves its metrics.

use crate::model::metrics::series::{Labels, Point, Series};

/// Each sample whose metric is wanted, with that metric's name. A line that cannot be read is left out.
pub(super) fn parse(text: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, Series)> {
    let sample = |line: &str| {
        let (name, rest) = line.split_at(line.find(['{', ' ', '\t'])?);
        let (labels, rest) = is_wanted(name).then(|| labels(rest.trim_start()))??;
        Some((name.to_owned(), series(labels, rest.split_whitespace().next()?.parse().ok()?)))
    };
    text.lines().filter_map(sample).collect()
}

pub(super) fn series(labels: Labels, value: f64) -> Series {
    Series { labels, points: vec![Point { unix_ms: 0, value }], histogram: None }
}

/// With what follows them. An empty label is none, as in Prometheus.
fn labels(text: &str) -> Option<(Labels, &str)> {
    let Some(mut rest) = text.strip_prefix('{') else { return Some((Labels::default(), text)) };
    let mut pairs = Vec::new();
    loop {
        rest = rest.trim_start_matches([',', ' ']);
        if let Some(after) = rest.strip_prefix('}') {
            return Some((pairs.into_iter().collect(), after));
        }
        let (name, quoted) = rest.split_once("=\"")?;
        let (mut value, mut characters) = (String::new(), quoted.chars());
        loop {
            match characters.next()? {
                '"' => break,
                '\\' => value.push(characters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped })?),
                plain => value.push(plain),
            }
        }
        pairs.extend((!value.is_empty()).then(|| (name.to_owned(), value)));
        rest = characters.as_str();
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_keep_their_quotes_braces_and_commas() {
        let text = "# HELP a b\na{path=\"/x \\\"}, y\",error=\"\",} 1.5e+03 17\nb 2\ngo_x 1\na{cut=\"";
        let read = super::parse(text, |name| name.len() == 1 && name != "#");
        let shown: Vec<_> = read.iter().map(|(name, one)| format!("{name}{} {}", one.labels, one.last())).collect();
        assert_eq!(shown, ["a{path='/x \"}, y'} 1500", "b{} 2"]);
    }
}
