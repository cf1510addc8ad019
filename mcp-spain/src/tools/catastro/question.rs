//! The arguments of `query_catastro`, checked before any request is made.

use mcp_common::{Error, Paging, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::address::Address;
use super::names::{is_foral, province_name, spelling};
use crate::model::identifiers::cadastral_reference;
use crate::model::places::Province;
use crate::sources::catastro::{Point, Town};

#[derive(Deserialize, JsonSchema)]
pub(super) struct QueryCatastro {
    /// Referencia catastral: 20 characters, or 14 for a parcel.
    #[schemars(length(max = 100))]
    reference: Option<String>,
    /// Street and number, with floor and door if known.
    #[schemars(length(max = 300))]
    address: Option<String>,
    /// The town, not a district of it.
    #[schemars(length(max = 100))]
    municipality: Option<String>,
    /// Name or code.
    #[schemars(length(max = 100))]
    province: Option<String>,
    /// Decimal degrees, WGS 84.
    latitude: Option<String>,
    /// Negative to the west.
    longitude: Option<String>,
    /// Rural polígono.
    polygon: Option<u32>,
    /// Rural parcela.
    parcel: Option<u32>,
    /// Adds the outline as GeoJSON.
    pub(super) geometry: Option<bool>,
    /// Adds a PNG of the outline.
    #[serde(default)]
    pub(super) chart: bool,
    #[serde(flatten)]
    pub(super) paging: Paging,
}

pub(super) enum Question {
    Reference(String),
    Address(Town, Address),
    Point(Point),
    Rural {
        town: Town,
        polygon: u32,
        parcel: u32,
    },
    /// In a province that Catastro does not cover.
    Foral(Province),
}

impl QueryCatastro {
    pub(super) fn question(&self) -> Result<Question> {
        match (&self.reference, &self.address, (&self.latitude, &self.longitude), (self.polygon, self.parcel)) {
            (Some(typed), None, (None, None), (None, None)) => {
                cadastral_reference(typed).map(Question::Reference).map_err(|problem| {
                    Error::caller(format!("`reference`: \"{typed}\" is not a valid cadastral reference: {problem}."))
                })
            }
            (None, Some(typed), (None, None), (None, None)) => {
                self.in_town(|town| Ok(Question::Address(town, Address::parse(typed)?)))
            }
            (None, None, (Some(latitude), Some(longitude)), (None, None)) => {
                Point::parse(latitude, longitude).map(Question::Point)
            }
            (None, None, (None, None), (Some(polygon), Some(parcel))) => {
                self.in_town(|town| Ok(Question::Rural { town, polygon, parcel }))
            }
            _ => Err(Error::caller(
                "Give exactly one of: `reference`; `address`, `municipality` and `province`; `latitude` and \
                 `longitude`; `polygon`, `parcel`, `municipality` and `province`.",
            )),
        }
    }

    fn in_town(&self, question: impl FnOnce(Town) -> Result<Question>) -> Result<Question> {
        let required = |name| Error::caller(format!("`{name}` is required with `address`, or `polygon` and `parcel`."));
        let municipality = self.municipality.as_deref().ok_or_else(|| required("municipality"))?;
        let province = match &self.province {
            Some(province) => Province::parse(province)?,
            // A capital tells its province.
            None => Province::parse(municipality).map_err(|_| required("province"))?,
        };
        if is_foral(province) {
            return Ok(Question::Foral(province));
        }
        question(Town { province: province_name(province), municipality: spelling(municipality) })
    }
}

impl Point {
    fn parse(latitude: &str, longitude: &str) -> Result<Self> {
        let (latitude, north) = degrees("latitude", latitude)?;
        let (longitude, east) = degrees("longitude", longitude)?;
        let is_near_spain = |north, east| (27.5..=43.9).contains(&north) && (-18.3..=4.4).contains(&east);
        if !is_near_spain(north, east) {
            let advice = if is_near_spain(east, north) {
                "They seem to be swapped."
            } else {
                "Give degrees, not UTM metres; longitude is negative west of Greenwich."
            };
            return Err(Error::caller(format!(
                "`latitude` {latitude} and `longitude` {longitude} are outside Spain. {advice}"
            )));
        }
        let may_be_foral = (41.9..=43.5).contains(&north) && (-3.5..=-0.7).contains(&east);
        Ok(Self { latitude, longitude, may_be_foral })
    }
}

fn degrees(name: &str, typed: &str) -> Result<(String, f64)> {
    let text = typed.trim().trim_end_matches(['°', 'º']).replace(',', ".").replace('−', "-");
    let value = text.parse().map_err(|_| {
        Error::caller(format!("`{name}`: \"{typed}\" is not in decimal degrees, such as 40.4168 or -3.7038."))
    })?;
    Ok((text, value))
}
