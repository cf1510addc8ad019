//! What Catastro says of properties, parcels and streets.

use schemars::JsonSchema;
use serde::Serialize;

/// What has a 20-character reference of its own: a flat, a shop, a house, a field.
#[derive(Clone, Debug, Default)]
pub(super) struct Unit {
    pub(super) reference: String,
    /// The first 14 characters of the reference.
    pub(super) parcel: String,
    /// Street and number, or polygon and parcel.
    pub(super) address: String,
    pub(super) municipality: String,
    /// The B of number 32 B.
    pub(super) letter: Option<String>,
    pub(super) stair: Option<String>,
    pub(super) floor: Option<String>,
    pub(super) door: Option<String>,
    pub(super) usage: Option<String>,
    pub(super) built_m2: Option<u64>,
    pub(super) share_percent: Option<f64>,
    pub(super) year: Option<u16>,
    pub(super) map: String,
}

/// A unit with what Catastro adds when it is the only match.
#[derive(Clone, Debug)]
pub(super) struct Property {
    pub(super) unit: Unit,
    pub(super) full_address: String,
    pub(super) class: Option<&'static str>,
    pub(super) plot_m2: Option<u64>,
    pub(super) parcel_kind: Option<String>,
    pub(super) parts: Vec<Part>,
    pub(super) crops: Vec<Crop>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(super) struct Part {
    #[serde(rename = "use")]
    pub(super) usage: Option<String>,
    pub(super) stair: Option<String>,
    pub(super) floor: Option<String>,
    pub(super) door: Option<String>,
    pub(super) built_m2: Option<u64>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(super) struct Crop {
    pub(super) subparcel: Option<String>,
    pub(super) code: Option<String>,
    pub(super) name: Option<String>,
    pub(super) area_m2: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub(super) struct StreetNumber {
    pub(super) number: u32,
    pub(super) letter: Option<String>,
    #[serde(rename = "parcel_reference")]
    pub(super) parcel: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(super) struct NearbyParcel {
    #[serde(rename = "parcel_reference")]
    pub(super) parcel: String,
    pub(super) address: String,
    pub(super) distance_m: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Street {
    /// Catastro's two letters, such as CL.
    pub(super) kind: String,
    pub(super) name: String,
}

impl std::fmt::Display for Street {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} {}", self.kind, self.name)
    }
}

/// The reply to a search for properties.
#[derive(Clone, Debug)]
pub(super) enum Listing {
    One(Box<Property>),
    Several(Vec<Unit>),
    Missing(Missing),
}

/// Which part of a question Catastro does not know.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Missing {
    Municipality,
    Street,
    /// With the numbers that it offers instead.
    Number(Vec<StreetNumber>),
    Property,
}
