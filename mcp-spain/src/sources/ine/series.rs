//! A series and its values.

use std::collections::BTreeMap;
use std::fmt;

use rust_decimal::Decimal;

use super::catalogue::Catalogue;
use crate::model::periods::{Length, Month, Period};

#[derive(Clone, Debug)]
pub(crate) struct Series {
    /// Older tables have none.
    pub(crate) code: Option<String>,
    pub(crate) name: String,
    pub(crate) unit: Option<String>,
    pub(crate) facets: Vec<Facet>,
    /// Oldest first.
    pub(crate) points: Vec<Point>,
}

/// A series' place in one dimension of its table: "Sexo", "Mujeres".
#[derive(Clone, Debug)]
pub(crate) struct Facet {
    pub(crate) variable: String,
    pub(crate) value: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Point {
    /// Unknown in some older tables.
    pub(crate) period: Option<Period>,
    pub(crate) label: String,
    /// None when secret or unpublished.
    pub(crate) value: Option<f64>,
    pub(crate) status: Option<Status>,
}

/// Whether INE may still revise a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Status {
    Final,
    Flash,
    Provisional,
    /// In INE's own words.
    Other(String),
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Final => "final",
            Self::Flash => "flash estimate",
            Self::Provisional => "provisional",
            Self::Other(words) => words,
        })
    }
}

impl Point {
    pub(crate) fn caveat(&self) -> Option<&Status> {
        self.status.as_ref().filter(|status| **status != Status::Final)
    }
}

impl Series {
    pub(crate) fn english_name<'a>(&self, catalogue: &'a Catalogue) -> Option<&'a str> {
        Some(&catalogue.series(self.code.as_deref()?)?.name)
    }

    /// "Tasas" also covers rates per thousand, so only what is known to be a percentage counts.
    pub(crate) fn is_percent(&self, catalogue: &Catalogue) -> bool {
        let is_rate = self.unit.as_deref() == Some("Tasas");
        self.unit.as_deref() == Some("%")
            || self
                .code
                .as_deref()
                .and_then(|code| catalogue.series(code))
                .is_some_and(|known| is_rate || known.is_percent)
            || (is_rate && ["Variación", "Tasa de paro"].iter().any(|kind| self.name.contains(kind)))
    }

    pub(crate) fn latest(&self) -> Option<&Point> {
        self.points.iter().rfind(|point| point.value.is_some()).or(self.points.last())
    }

    /// The published monthly values, without flash estimates.
    pub(crate) fn by_month(&self) -> BTreeMap<Month, Decimal> {
        let monthly = |point: &Point| {
            let period = point.period.filter(|period| period.length == Length::Month)?;
            Some((Month::of(period.start), point.value?.to_string().parse().ok()?))
        };
        self.points.iter().filter(|point| point.status != Some(Status::Flash)).filter_map(monthly).collect()
    }
}
