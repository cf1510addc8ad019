//! A series and its values.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::catalogue::Catalogue;
use crate::model::periods::{Length, Month, Period};

pub(super) const FINAL: &str = "final";
pub(super) const FLASH: &str = "flash estimate";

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
    pub(crate) status: Option<String>,
}

impl Point {
    pub(crate) fn caveat(&self) -> Option<&str> {
        self.status.as_deref().filter(|status| *status != FINAL)
    }
}

impl Series {
    pub(crate) fn english_name<'a>(&self, catalogue: &'a Catalogue) -> Option<&'a str> {
        catalogue.english_name(self.code.as_deref()?)
    }

    /// "Tasas" also covers rates per thousand, so only what is known to be a percentage counts.
    pub(crate) fn is_percent(&self, catalogue: &Catalogue) -> bool {
        let is_rate = self.unit.as_deref() == Some("Tasas");
        self.english_name(catalogue).is_some_and(|name| is_rate || name.contains("year on year"))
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
        self.points.iter().filter(|point| point.caveat() != Some(FLASH)).filter_map(monthly).collect()
    }
}
