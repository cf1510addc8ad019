//! Round values along an axis, and how they are written.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use super::scale::Span;

const DAY: f64 = 86_400.0;
const MONTH: f64 = 30.44 * DAY;
const CLOCK_STEPS: [f64; 19] = [
    1.0,
    5.0,
    15.0,
    30.0,
    60.0,
    120.0,
    300.0,
    600.0,
    900.0,
    1800.0,
    3600.0,
    7200.0,
    10_800.0,
    21_600.0,
    43_200.0,
    DAY,
    2.0 * DAY,
    7.0 * DAY,
    14.0 * DAY,
];
const MONTH_STEPS: [i32; 11] = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200];
const MOST_TIME_TICKS: f64 = 8.0;

/// What the horizontal axis measures.
#[derive(Clone, Debug)]
pub enum Across {
    /// Seconds since 1970, shown in UTC.
    Time,
    /// The same, for dates that have no time of day.
    Dates,
    /// Whole numbers under this label: "Lap", "Distance (m)".
    Count(String),
}

/// How a panel's values are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Number,
    /// 1.5 GiB.
    Bytes,
    /// Seconds, as 1:32.5.
    Minutes,
    /// Places, with the first on top and each line named at its end instead of in a legend.
    Rank,
    /// 0 and 1, as off and on.
    Switch,
}

pub(super) type Ticks = Vec<(f64, String)>;

impl Across {
    pub(super) fn ticks(&self, span: Span) -> Ticks {
        match self {
            Self::Time => time_ticks(span, 1.0),
            Self::Dates => time_ticks(span, DAY),
            Self::Count(_) => {
                multiples(span, round_step(span, 14.0).max(1.0)).map(|value| (value, format!("{value:.0}"))).collect()
            }
        }
    }

    pub(super) fn label(&self, (first, last): Span) -> String {
        match self {
            Self::Time => {
                let [first, last] = [first, last].map(|moment| written(moment, "%Y-%m-%d"));
                if first == last { format!("{first}, UTC") } else { format!("{first} to {last}, UTC") }
            }
            Self::Dates => String::new(),
            Self::Count(label) => label.clone(),
        }
    }
}

impl Format {
    /// At most about `most` ticks.
    pub(super) fn ticks(self, span: Span, most: f64) -> Ticks {
        if self == Self::Switch {
            return vec![(0.0, "off".into()), (1.0, "on".into())];
        }
        let size = span.0.abs().max(span.1.abs());
        let (unit, suffix) = self.unit(size);
        let in_units = (span.0 / unit, span.1 / unit);
        let step = match self {
            Self::Rank => round_step(span, most * 2.5).max(1.0),
            _ => round_step(in_units, most),
        };
        let places = (0..12_u8).find(|&places| step * 10_f64.powi(places.into()) > 0.99).map_or(12, usize::from);
        let write = |value: f64| match self {
            Self::Minutes if value >= 0.0 => {
                let width = if places == 0 { 2 } else { places + 3 };
                format!("{:.0}:{:0width$.places$}", (value / 60.0).floor(), value % 60.0)
            }
            _ if value == 0.0 => "0".to_owned(),
            _ if !(1e-5..1e18).contains(&size) => format!("{value:.2e}"),
            _ => format!("{value:.places$}{suffix}"),
        };
        multiples(in_units, step).map(|value| (value * unit, write(value))).collect()
    }

    fn unit(self, size: f64) -> (f64, &'static str) {
        let (base, suffixes): (f64, &[&str]) = match self {
            Self::Bytes => (1024.0, &[" B", " KiB", " MiB", " GiB", " TiB", " PiB"]),
            Self::Number if (1e5..1e18).contains(&size) => (1000.0, &["", "k", "M", "G", "T", "P"]),
            _ => (1.0, &[""]),
        };
        let units = suffixes.iter().zip(0..).map(|(suffix, power)| (base.powi(power), *suffix));
        units.take_while(|(unit, _)| *unit <= size.max(1.0)).last().unwrap_or((1.0, ""))
    }
}

/// The least of 1, 2 or 5 times a power of ten that cuts the span into no more than `most` parts.
pub(super) fn round_step((low, high): Span, most: f64) -> f64 {
    let least = (high - low) / most;
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|step| *step >= least).unwrap_or(10.0 * power)
}

fn multiples((low, high): Span, step: f64) -> impl Iterator<Item = f64> {
    let first = (low / step - 1e-9).ceil();
    let values = (0..64).map(move |index| (first + f64::from(index)) * step + 0.0);
    values.take_while(move |value| *value <= high + step * 1e-9)
}

fn time_ticks(span: Span, shortest_step: f64) -> Ticks {
    let length = span.1 - span.0;
    let least = (length / MOST_TIME_TICKS).max(shortest_step);
    let Some(step) = CLOCK_STEPS.into_iter().find(|step| *step >= least) else {
        return month_ticks(span, least);
    };
    let pattern = match step {
        ..60.0 => "%H:%M:%S",
        ..DAY if length <= DAY => "%H:%M",
        ..DAY => "%-d %b %H:%M",
        _ => "%-d %b %Y",
    };
    multiples(span, step).map(|value| (value, written(value, pattern))).collect()
}

fn month_ticks((low, high): Span, least: f64) -> Ticks {
    let months = MONTH_STEPS.into_iter().find(|months| f64::from(*months) * MONTH >= least).unwrap_or(12_000);
    let year = moment(low).to_zoned_datetime(TimeZone::UTC).year();
    let years = i16::try_from(months / 12).unwrap_or(1).max(1);
    let first = Date::new(year - year.rem_euclid(years), 1, 1).unwrap_or(Date::MIN);
    let seconds = |date: Date| Some(date.to_zoned_datetime(TimeZone::UTC).ok()?.timestamp().as_second() as f64);
    let values = first.series(months.months()).filter_map(seconds).skip_while(|value| *value < low);
    let pattern = if months < 12 { "%b %Y" } else { "%Y" };
    values.take_while(|value| *value <= high).map(|value| (value, written(value, pattern))).collect()
}

#[expect(clippy::cast_possible_truncation, reason = "a tick needs no fraction of a second")]
fn moment(seconds: f64) -> Timestamp {
    Timestamp::from_second(seconds as i64).unwrap_or_default()
}

fn written(seconds: f64, pattern: &str) -> String {
    moment(seconds).strftime(pattern).to_string()
}
