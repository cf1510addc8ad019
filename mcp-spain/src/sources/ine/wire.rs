//! Replies as INE sends them: with names under `tip=A`, and with ids otherwise.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Deserialize;

use super::series::{Facet, Point, Series, Status};
use crate::model::dates::today_in_madrid;
use crate::model::periods::{Length, Month, Period, read_period};

/// INE labels the series of this indicator "Porcentaje", though they are in euros.
const MISLABELLED_INCOME: &str = "Renta bruta media por persona";

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct WireSeries {
    #[serde(rename = "COD")]
    code: Option<String>,
    nombre: String,
    #[serde(rename = "T3_Unidad")]
    unit: Option<String>,
    #[serde(rename = "T3_Escala")]
    scale: Option<String>,
    meta_data: Option<Vec<WireFacet>>,
    #[serde(deserialize_with = "Option::deserialize")]
    data: Option<Vec<WirePoint>>,
}

#[derive(Deserialize)]
struct WireFacet {
    #[serde(rename = "T3_Variable")]
    variable: Option<String>,
    #[serde(rename = "Nombre")]
    value: String,
}

/// A value, or an entry of a release calendar, where `Fecha` is the day of release.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct WirePoint {
    fecha: Option<Moment>,
    anyo: Option<i16>,
    #[serde(rename = "T3_Periodo")]
    period: Option<String>,
    #[serde(rename = "FK_Periodo")]
    period_id: Option<i32>,
    nombre_periodo: Option<String>,
    #[serde(rename = "T3_TipoDato")]
    status: Option<String>,
    #[serde(rename = "FK_TipoDato")]
    status_id: Option<i32>,
    valor: Option<f64>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub(crate) enum Moment {
    Millis(i64),
    Text(String),
}

impl Moment {
    /// INE's midnight is Madrid's, which in UTC is still the day before.
    pub(crate) fn day(&self) -> Option<Date> {
        match self {
            Self::Millis(millis) => today_in_madrid(Timestamp::from_millisecond(*millis).ok()?).ok(),
            Self::Text(text) => text.parse().map_or_else(|_| text.get(..10)?.parse().ok(), |n| Self::Millis(n).day()),
        }
    }
}

/// An operation (a survey), a table, a table's dimension or one of its values.
#[derive(Clone, Deserialize)]
pub(crate) struct Entry {
    #[serde(rename = "Id")]
    pub(crate) id: u32,
    #[serde(rename = "Nombre")]
    pub(crate) name: String,
    #[serde(rename = "Codigo")]
    pub(crate) code: Option<String>,
    #[serde(rename = "FK_Variable", alias = "Fk_Variable")]
    pub(crate) variable: Option<u32>,
    #[serde(rename = "Ultima_Modificacion")]
    pub(crate) modified: Option<Moment>,
}

impl WirePoint {
    fn length(&self) -> Length {
        match (self.period.as_deref().map(str::as_bytes), self.period_id) {
            (Some([b'M', b'0'..=b'9', ..]), _) | (None, Some(1..=12)) => Length::Month,
            (Some([b'T', b'1'..=b'4']), _) | (None, Some(19..=22)) => Length::Quarter,
            (Some([b'S', b'1' | b'2']), _) => Length::Half,
            (Some(b"A"), _) | (None, Some(28)) => Length::Year,
            _ => Length::Day,
        }
    }

    /// The month whose final figure this calendar entry releases, and the day.
    pub(super) fn release(&self) -> Option<(Month, Date)> {
        let day = self.fecha.as_ref()?.day()?;
        let month = Month::of(read_period(&format!("{} {}", self.anyo?, self.period.as_ref()?))?.start);
        // A flash estimate comes out at the turn of the month.
        (Month::of(day) == month.plus(1) && (6..=24).contains(&day.day())).then_some((month, day))
    }
}

impl From<WirePoint> for Point {
    fn from(wire: WirePoint) -> Self {
        let dated = wire.fecha.as_ref().and_then(Moment::day).map(|start| Period { start, length: wire.length() });
        let period = dated.or_else(|| read_period(wire.nombre_periodo.as_deref()?));
        let status = match (wire.status.as_deref(), wire.status_id) {
            (Some("Definitivo"), _) | (None, Some(1)) => Some(Status::Final),
            (Some("Avance"), _) => Some(Status::Flash),
            (Some(other), _) => Some(Status::Other(other.to_lowercase())),
            (None, Some(_)) => Some(Status::Provisional),
            (None, None) => None,
        };
        let label = period.map(|period| period.to_string()).or(wire.nombre_periodo);
        Self { period, label: label.unwrap_or_else(|| "an unstated period".to_owned()), value: wire.valor, status }
    }
}

impl From<WireSeries> for Series {
    fn from(wire: WireSeries) -> Self {
        let name = wire.nombre.trim_end_matches(['.', ' ']).to_owned();
        let mut points: Vec<Point> = wire.data.into_iter().flatten().map(Point::from).collect();
        points.sort_by_key(|point| point.period.map(|period| period.start));
        let facet = |wire: WireFacet| Facet { variable: wire.variable.unwrap_or_default(), value: wire.value };
        let facets: Vec<Facet> = match wire.meta_data {
            Some(facets) => facets.into_iter().map(facet).collect(),
            None => name.split(". ").map(|value| Facet { variable: String::new(), value: value.to_owned() }).collect(),
        };
        let is_income = facets.iter().any(|facet| facet.value == MISLABELLED_INCOME);
        let unit = wire.unit.map(|unit| if is_income && unit == "Porcentaje" { "Euros".to_owned() } else { unit });
        let unit = match (unit, wire.scale.filter(|scale| !scale.trim().is_empty())) {
            (Some(unit), Some(scale)) => Some(format!("{unit} ({scale})")),
            (unit, scale) => unit.or(scale),
        };
        Self { code: wire.code, name, unit, facets, points }
    }
}
