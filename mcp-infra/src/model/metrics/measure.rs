//! A query's values as people say them, where the metric's name gives their unit.

use std::time::Duration;

use jiff::Timestamp;
use mcp_common::duration;
use mcp_common::number::significant;

use super::cell::Number;
use super::unit::common_to_metrics;
use crate::model::units;

/// From 2001 to 2100. A length of time that long is not measured.
const UNIX_TIMES: std::ops::Range<f64> = 1e9..4.1e9;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Measure {
    #[default]
    Unknown,
    Bytes,
    BytesPerSecond,
    /// How many of its unit make a second.
    Time(f64),
    Ratio,
    Plain(&'static str),
}

impl Measure {
    pub(crate) fn of_query(query: &str) -> Self {
        common_to_metrics(query, Self::of_metric).unwrap_or_default()
    }

    fn of_metric(name: &str, is_rate: bool) -> Self {
        let name = name.trim_end_matches("_total");
        match (name.rsplit('_').next().unwrap_or(name), is_rate) {
            ("bytes", true) => Self::BytesPerSecond,
            (_, true) => Self::Unknown,
            ("bytes", _) => Self::Bytes,
            ("seconds" | "timestamp" | "expiry", _) => Self::Time(1.0),
            ("milliseconds", _) => Self::Time(1e3),
            ("ratio", _) => Self::Ratio,
            ("percent", _) => Self::Plain("%"),
            ("celsius", _) => Self::Plain("°C"),
            ("watts", _) => Self::Plain("W"),
            ("volts", _) => Self::Plain("V"),
            ("hertz", _) => Self::Plain("Hz"),
            _ => Self::Unknown,
        }
    }

    /// The number, and what it means: "81625088 bytes (77.8 MiB)".
    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "they saturate, and are only read")]
    pub(crate) fn say(self, number: Number) -> String {
        let (size, sign) = (number.0.abs(), if number.0 < 0.0 { "-" } else { "" });
        let in_binary = |per| (size >= units::KIB).then(|| format!("{sign}{}{per}", units::bytes(size as u64)));
        let (unit, meaning) = match self {
            _ if size.is_nan() || size > 1e18 => ("", None),
            Self::Unknown => ("", None),
            Self::Bytes => (if number == Number(1.0) { "byte" } else { "bytes" }, in_binary("")),
            Self::BytesPerSecond => ("bytes/s", in_binary("/s")),
            Self::Time(per_second) if UNIX_TIMES.contains(&(number.0 / per_second)) => {
                let date = Timestamp::from_second((size / per_second) as i64).ok();
                ("", date.map(|date| format!("as a date, {date}")))
            }
            Self::Time(per_second) => {
                let length = Duration::from_secs((size / per_second) as u64);
                let meaning =
                    (length >= Duration::from_mins(2)).then(|| format!("{sign}{}", duration::describe(length)));
                (if per_second > 1.0 { "ms" } else { "s" }, meaning)
            }
            // Exporters use the word for compression and fragmentation too.
            Self::Ratio => ("", (size <= 1.0).then(|| format!("{} %", Number(significant(number.0 * 100.0))))),
            Self::Plain(unit) => (unit, None),
        };
        // Beside "210 GiB", a fraction of a byte is only noise.
        let number = if meaning.is_some() && size >= 1e6 { Number(number.0.round()) } else { number };
        let said = format!("{number} {unit}").trim_end().to_owned();
        meaning.map_or_else(|| said.clone(), |meaning| format!("{said} ({meaning})"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_gets_the_unit_that_its_query_keeps() {
        for (query, value, said) in [
            ("process_resident_memory_bytes", 81_625_088.0, "81625088 bytes (77.8 MiB)"),
            ("sum(rate(sent_bytes_total[5m]))", 12.5, "12.5 bytes/s"),
            ("node_boot_time_seconds", 1_769_828_400.0, "1769828400 (as a date, 2026-01-31T03:00:00Z)"),
            ("time() - node_boot_time_seconds", 335_797.0, "335797 s (3d 21h)"),
            ("probe_ssl_earliest_cert_expiry - time()", -7200.0, "-7200 s (-2h)"),
            ("histogram_quantile(0.9, rate(wait_seconds_bucket[5m]))", 0.25, "0.25 s"),
            ("max(node_hwmon_temp_celsius)", 61.0, "61 °C"),
            ("cache_hit_ratio", 0.934, "0.934 (93.4 %)"),
            ("rate(cpu_seconds_total[5m])", 0.5, "0.5"),
            ("free_bytes / 1024", 4096.0, "4096"),
            ("count(free_bytes)", 4096.0, "4096"),
            ("free_bytes", f64::NAN, "NaN"),
        ] {
            assert_eq!(Measure::of_query(query).say(Number(value)), said, "{query}");
        }
    }
}
