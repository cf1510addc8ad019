//! What Catastro says of properties, parcels and streets.

use schemars::JsonSchema;
use serde::Serialize;

/// What has a 20-character reference of its own: a flat, a shop, a house, a field.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unit {
    pub(crate) reference: String,
    /// The first 14 characters of the reference.
    pub(crate) parcel: String,
    /// Street and number, or polygon and parcel.
    pub(crate) address: String,
    pub(crate) municipality: String,
    /// The B of number 32 B.
    pub(crate) letter: Option<String>,
    pub(crate) stair: Option<String>,
    pub(crate) floor: Option<String>,
    pub(crate) door: Option<String>,
    pub(crate) usage: Option<String>,
    pub(crate) built_m2: Option<u64>,
    pub(crate) share_percent: Option<f64>,
    pub(crate) year: Option<u16>,
    pub(crate) map: String,
}

/// A unit with what Catastro adds when it is the only match.
#[derive(Clone, Debug)]
pub(crate) struct Property {
    pub(crate) unit: Unit,
    pub(crate) full_address: String,
    pub(crate) class: Option<&'static str>,
    pub(crate) plot_m2: Option<u64>,
    pub(crate) parcel_kind: Option<String>,
    pub(crate) parts: Vec<Part>,
    pub(crate) crops: Vec<Crop>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct Part {
    #[serde(rename = "use")]
    pub(crate) usage: Option<String>,
    pub(crate) stair: Option<String>,
    pub(crate) floor: Option<String>,
    pub(crate) door: Option<String>,
    pub(crate) built_m2: Option<u64>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct Crop {
    pub(super) subparcel: Option<String>,
    pub(crate) code: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) area_m2: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub(crate) struct StreetNumber {
    pub(crate) number: u32,
    pub(crate) letter: Option<String>,
    #[serde(rename = "parcel_reference")]
    pub(crate) parcel: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct NearbyParcel {
    #[serde(rename = "parcel_reference")]
    pub(crate) parcel: String,
    pub(crate) address: String,
    pub(crate) distance_m: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Street {
    /// Catastro's two letters, such as CL.
    pub(crate) kind: String,
    pub(crate) name: String,
}

impl std::fmt::Display for Street {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} {}", self.kind, self.name)
    }
}

/// The reply to a search for properties.
#[derive(Clone, Debug)]
pub(crate) enum Listing {
    One(Box<Property>),
    Several(Vec<Unit>),
    Missing(Missing),
}

/// Which part of a question Catastro does not know.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Missing {
    Municipality,
    Street,
    /// With the numbers that it offers instead.
    Number(Vec<StreetNumber>),
    Property,
}
