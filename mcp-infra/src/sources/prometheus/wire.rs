//! The JSON of Prometheus's HTTP API, read straight into typed values with no tree in between.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::model::metrics::series::{Bucket, Histogram, Labels, Point, QueryResult, Series};

/// What every endpoint wraps its reply in.
#[derive(Debug, Deserialize)]
pub(super) struct Envelope<T> {
    pub status: Status,
    pub data: Option<T>,
    #[serde(rename = "errorType")]
    pub error_type: Option<String>,
    pub error: Option<String>,
    pub warnings: Option<Vec<String>>,
    pub infos: Option<Vec<String>>,
    /// Set by a VictoriaMetrics cluster that lacks a storage node.
    #[serde(rename = "isPartial", default)]
    pub is_partial: bool,
}

#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Success,
    Error,
}

impl<'de> Deserialize<'de> for QueryResult {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Serde's tagged enums would buffer the whole result if it came before its type.
        #[derive(Deserialize)]
        struct Tagged<'a> {
            #[serde(rename = "resultType")]
            result_type: String,
            #[serde(borrow)]
            result: &'a RawValue,
        }
        let Tagged { result_type, result } = Tagged::deserialize(deserializer)?;
        let series = || serde_json::from_str::<Option<Vec<Series>>>(result.get()).map(Option::unwrap_or_default);
        match result_type.as_str() {
            "vector" => series().map(Self::Vector),
            "matrix" => series().map(Self::Matrix),
            "scalar" => serde_json::from_str(result.get()).map(|point: Point| Self::Scalar(point.value)),
            "string" => serde_json::from_str(result.get()).map(|(IgnoredAny, text)| Self::String(text)),
            other => {
                return Err(de::Error::unknown_variant(other, &["vector", "matrix", "scalar", "string"]));
            }
        }
        .map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Series {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Wire {
            #[serde(default)]
            metric: Labels,
            value: Option<Point>,
            values: Option<Vec<Point>>,
            histogram: Option<(UnixMs, Histogram)>,
            histograms: Option<Vec<(UnixMs, Histogram)>>,
        }
        let wire = Wire::deserialize(deserializer)?;
        if wire.value.is_none() && wire.values.is_none() && wire.histogram.is_none() && wire.histograms.is_none() {
            return Err(de::Error::missing_field("value"));
        }
        let mut points = wire.values.unwrap_or_default();
        points.extend(wire.value);
        let mut histograms = wire.histograms.unwrap_or_default();
        histograms.extend(wire.histogram);
        if !histograms.is_empty() {
            points.extend(histograms.iter().map(|(time, histogram)| Point { unix_ms: time.0, value: histogram.count }));
            points.sort_by_key(|point| point.unix_ms);
        }
        points.shrink_to_fit();
        let newest = histograms.pop().filter(|(time, _)| points.last().is_some_and(|last| last.unix_ms == time.0));
        Ok(Self { labels: wire.metric, points, histogram: newest.map(|(_, histogram)| Box::new(histogram)) })
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (UnixMs(unix_ms), Float(value)) = Deserialize::deserialize(deserializer)?;
        Ok(Self { unix_ms, value })
    }
}

impl<'de> Deserialize<'de> for Histogram {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Wire {
            count: Float,
            sum: Float,
            /// The first element says which ends of the bucket are open.
            buckets: Option<Vec<(IgnoredAny, Float, Float, Float)>>,
        }
        let wire = Wire::deserialize(deserializer)?;
        let buckets = wire.buckets.into_iter().flatten();
        let buckets = buckets.map(|(_, Float(low), Float(high), Float(count))| Bucket { low, high, count }).collect();
        Ok(Self { count: wire.count.0, sum: wire.sum.0, buckets })
    }
}

impl<'de> Deserialize<'de> for Labels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Pairs;
        impl<'de> Visitor<'de> for Pairs {
            type Value = Labels;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object of labels")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Labels, A::Error> {
                std::iter::from_fn(|| map.next_entry::<Box<str>, Box<str>>().transpose()).collect()
            }
        }
        deserializer.deserialize_map(Pairs)
    }
}

/// Sent as seconds with a fraction.
struct UnixMs(i64);

impl<'de> Deserialize<'de> for UnixMs {
    #[expect(clippy::cast_possible_truncation, reason = "rounded first, and the cast saturates")]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer).map(|seconds| Self((seconds * 1000.0).round() as i64))
    }
}

/// Sent as a string, so that it can be `NaN` or `+Inf`.
struct Float(f64);

impl<'de> Deserialize<'de> for Float {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Text;
        impl Visitor<'_> for Text {
            type Value = Float;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number in a string")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Float, E> {
                text.parse().map(Float).map_err(E::custom)
            }
        }
        deserializer.deserialize_str(Text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(json: &str) -> QueryResult {
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn special_values_and_fractional_times_are_read() {
        let json = r#"{"result":[{"metric":{"a":"x\"y"},"values":[[1.001,"NaN"],[2,"+Inf"],[3,"-Inf"],[4,"1e-09"]]}],"resultType":"matrix"}"#;
        let QueryResult::Matrix(series) = parse(json) else { panic!("not a matrix") };
        let points: Vec<_> =
            series[0].points.iter().map(|point| format!("{} {}", point.unix_ms, point.value)).collect();
        assert_eq!(points, ["1001 NaN", "2000 inf", "3000 -inf", "4000 0.000000001"]);
        assert_eq!(series[0].labels.get("a"), Some("x\"y"));
    }

    #[test]
    fn floats_and_histograms_of_one_series_are_merged_in_time() {
        let json = r#"{"resultType":"matrix","result":[
            {"metric":{},"values":[[2,"7"]],"histograms":[[1,{"count":"3","sum":"1"}],[3,{"count":"5","sum":"2","buckets":[[0,"0.25","0.5","5"]]}]]},
            {"metric":{},"values":[[2,"7"]],"histograms":[[1,{"count":"3","sum":"1"}]]}]}"#;
        let QueryResult::Matrix(series) = parse(json) else { panic!("not a matrix") };
        assert_eq!(series[0].points.iter().map(|point| point.value).collect::<Vec<_>>(), [3.0, 7.0, 5.0]);
        assert_eq!(series[0].histogram.as_ref().unwrap().buckets, [Bucket { low: 0.25, high: 0.5, count: 5.0 }]);
        assert_eq!(series[1].histogram, None);
    }

    #[test]
    fn an_unknown_type_or_a_bad_number_is_an_error() {
        for json in [r#"{"resultType":"streams","result":[]}"#, r#"{"resultType":"scalar","result":[1,"many"]}"#] {
            assert!(serde_json::from_str::<QueryResult>(json).is_err(), "{json}");
        }
    }
}
