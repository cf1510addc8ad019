//! A sample's value as an answer shows it.

use std::fmt;

use mcp_common::number::{decimals, significant};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::series::{Histogram, Series};

/// A float that is sent as a number, or as "NaN", "+Inf" or "-Inf", which JSON has no number for.
#[derive(Debug, Clone, Copy, PartialEq, JsonSchema)]
#[schemars(with = "Cell", description = "")]
pub(crate) struct Number(pub f64);

impl Number {
    /// Six significant digits or three decimals, whichever is more: this drops the noise of a `rate()`
    /// and keeps a large counter or a Unix time whole.
    pub(crate) fn tidy(value: f64) -> Self {
        Self(match value.abs() {
            1e12.. => value,
            1000.0.. => decimals(value, 3),
            _ => format!("{value:.5e}").parse().unwrap_or(value),
        })
    }

    /// Rounded to about a hundredth of the `spread` among the values that it is shown with.
    #[expect(clippy::cast_possible_truncation, reason = "a float's exponent is a small whole number")]
    pub(crate) fn within(value: f64, spread: f64) -> Self {
        if !spread.is_normal() {
            return Self(significant(value));
        }
        let places = (2.0 - spread.log10().floor()) as i32;
        // Small values beside one large spike keep two digits, rather than reading as zero.
        let places = places.max((1.0 - value.abs().log10().floor()).min(20.0) as i32).max(0);
        Self::tidy(format!("{value:.*}", usize::try_from(places).unwrap_or(0)).parse().unwrap_or(value))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            f64::INFINITY => f.write_str("+Inf"),
            f64::NEG_INFINITY => f.write_str("-Inf"),
            value if value.is_normal() && !(1e-5..1e16).contains(&value.abs()) => {
                write!(f, "{value:e}")
            }
            value => write!(f, "{}", value + 0.0),
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_finite() { serializer.serialize_f64(self.0) } else { serializer.collect_str(self) }
    }
}

/// A number, or words for what is not one.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(description = "")]
pub(crate) enum Cell {
    Number(#[schemars(with = "f64")] Number),
    Text(String),
}

impl Cell {
    /// A series' newest sample. With `exact`, it is not rounded and a histogram lists its buckets.
    pub(crate) fn last_of(series: &Series, exact: bool) -> Self {
        match &series.histogram {
            Some(histogram) => Self::Text(describe(histogram, exact)),
            None if exact => Self::Number(Number(series.last())),
            None => Self::Number(Number::tidy(series.last())),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => f.write_str(text),
        }
    }
}

fn describe(histogram: &Histogram, exact: bool) -> String {
    let rounded = |value| Number(significant(value));
    let mut parts = vec![
        format!("histogram of count {}", Number::tidy(histogram.count)),
        format!("sum {}", Number::tidy(histogram.sum)),
    ];
    if histogram.count > 0.0 {
        parts.push(format!("mean {}", rounded(histogram.sum / histogram.count)));
    }
    if exact {
        parts.extend(
            histogram
                .buckets
                .iter()
                .map(|bucket| format!("{} in {}..{}", Number(bucket.count), Number(bucket.low), Number(bucket.high))),
        );
    } else {
        parts.extend([50, 90, 99].into_iter().filter_map(|percent| {
            let bucket = histogram.bucket_of_quantile(f64::from(percent) / 100.0)?;
            Some(format!("p{percent} in {}..{}", rounded(bucket.low), rounded(bucket.high)))
        }));
    }
    parts.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tidying_drops_noise_and_keeps_counters_and_times_whole() {
        let shown = [1.0 / 3.0, 1_769_828_400.123, 123_456_789_012_345.0, 1.234_567_89e-9, 1e22, -0.0]
            .map(|value| Number::tidy(value).to_string());
        assert_eq!(shown, ["0.333333", "1769828400.123", "123456789012345", "1.23457e-9", "1e22", "0"]);
    }

    #[test]
    fn what_json_has_no_number_for_is_text() {
        let numbers = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1.5].map(Number::tidy);
        assert_eq!(serde_json::to_string(&numbers).unwrap(), r#"["NaN","+Inf","-Inf",1.5]"#);
    }

    #[test]
    fn a_trace_value_keeps_the_digits_that_vary() {
        let shown = [(1_000_000.123_4, 2.0), (0.012_345, 900.0), (87.654, 80.0), (0.0, 5.0), (1.234_56, f64::INFINITY)];
        assert_eq!(
            shown.map(|(value, spread)| Number::within(value, spread).to_string()),
            ["1000000.12", "0.012", "87.7", "0", "1.235"]
        );
    }
}
