//! The JSON of Loki's replies, as typed values.

use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny};
use serde_json::value::RawValue;

use crate::model::metrics::series::{Labels, QueryResult};

#[derive(Deserialize)]
pub(super) struct Envelope<T> {
    /// Required, so that an error or any other JSON is not taken for an empty list.
    #[serde(rename = "status")]
    _status: Status,
    pub data: Option<T>,
    pub warnings: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Success,
}

/// What a LogQL query gives.
#[derive(Debug)]
pub(crate) enum Outcome {
    /// Of all streams, oldest first.
    Lines(Vec<Line>),
    Metrics(QueryResult),
}

#[derive(Debug)]
pub(crate) struct Line {
    pub time: Timestamp,
    pub text: String,
    /// Of its stream.
    pub labels: Arc<Labels>,
}

#[derive(Deserialize)]
struct Stream {
    stream: Labels,
    values: Vec<Entry>,
}

/// Nanoseconds, the line, and at times its metadata.
#[derive(Deserialize)]
struct Entry(String, String, #[serde(default)] IgnoredAny);

impl<'de> Deserialize<'de> for Outcome {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Tagged<'a> {
            result_type: &'a str,
            #[serde(borrow)]
            result: &'a RawValue,
        }
        let data = <&RawValue>::deserialize(deserializer)?.get();
        let tagged: Tagged<'_> = serde_json::from_str(data).map_err(de::Error::custom)?;
        if tagged.result_type != "streams" {
            return serde_json::from_str(data).map(Self::Metrics).map_err(de::Error::custom);
        }
        let streams: Option<Vec<Stream>> = serde_json::from_str(tagged.result.get()).map_err(de::Error::custom)?;
        let mut lines = Vec::new();
        for Stream { stream, values } in streams.into_iter().flatten() {
            let labels = Arc::new(stream);
            // Reversed, so that lines of one instant, which come newest first, end up in their own order.
            for Entry(nanoseconds, text, IgnoredAny) in values.into_iter().rev() {
                let time = Timestamp::from_nanosecond(nanoseconds.parse().map_err(de::Error::custom)?);
                lines.push(Line { time: time.map_err(de::Error::custom)?, text, labels: Arc::clone(&labels) });
            }
        }
        lines.sort_by_key(|line| line.time);
        Ok(Self::Lines(lines))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn streams_are_merged_oldest_first_with_or_without_metadata() {
        let json = r#"{"resultType":"streams","result":[
            {"stream":{"app":"a"},"values":[["30","d"],["10","b"],["10","a"]]},
            {"stream":{"app":"b"},"values":[["20","c",{"parsed":{"x":"y"}}]]}],"stats":{}}"#;
        let Outcome::Lines(lines) = serde_json::from_str(json).unwrap() else { panic!("not lines") };
        assert_eq!(lines.iter().map(|line| line.text.as_str()).collect::<String>(), "abcd");
        assert_eq!((lines[2].time.as_nanosecond(), lines[2].labels.get("app")), (20, Some("b")));
    }
}
