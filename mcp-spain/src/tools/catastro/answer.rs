//! Turns what was found into the answer of `query_catastro`.

use mcp_common::{Answer, Paging, Result, Table};
use schemars::JsonSchema;
use serde::Serialize;

use super::summary;
use crate::sources::catastro::{Crop, Geometry, Listing, NearbyParcel, Outline, Part, Property, StreetNumber, Unit};

/// A longer outline would not fit an answer, and a cut one would be another shape.
const MOST_POINTS: usize = 500;

pub(super) struct Finding {
    pub(super) found: Found,
    /// What was asked for, as a summary names it.
    pub(super) place: String,
    /// The floor and door that were typed, when no unit has them.
    pub(super) unmatched: Option<String>,
    pub(super) notes: Vec<String>,
}

pub(super) enum Found {
    Property(Box<Property>),
    Units(Vec<Unit>),
    OtherNumbers(Vec<StreetNumber>),
    Nearby { parcels: Vec<NearbyParcel>, may_be_foral: bool },
    Nothing,
    Foral,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Report {
    reference: Option<String>,
    parcel_reference: Option<String>,
    address: Option<String>,
    class: Option<&'static str>,
    #[serde(rename = "use")]
    usage: Option<String>,
    built_m2: Option<u64>,
    plot_m2: Option<u64>,
    year: Option<u16>,
    share_percent: Option<f64>,
    parcel_kind: Option<String>,
    floors: Table<Part>,
    crops: Table<Crop>,
    units: Table<UnitRow>,
    nearest_numbers: Table<StreetNumber>,
    nearby_parcels: Table<NearbyParcel>,
    map: Option<String>,
    geometry: Option<Geometry>,
}

#[derive(Serialize, JsonSchema)]
struct UnitRow {
    reference: String,
    /// Only when the units' addresses differ.
    address: Option<String>,
    stair: Option<String>,
    floor: Option<String>,
    door: Option<String>,
    #[serde(rename = "use")]
    usage: Option<String>,
    built_m2: Option<u64>,
    share_percent: Option<f64>,
    year: Option<u16>,
}

impl Finding {
    pub(super) fn new(found: Found, place: String) -> Self {
        Self { found, place, unmatched: None, notes: Vec::new() }
    }

    pub(super) fn of(listing: Listing, place: String) -> Self {
        let found = match listing {
            Listing::One(property) => Found::Property(property),
            Listing::Several(units) => Found::Units(units),
            Listing::Missing(_) => Found::Nothing,
        };
        Self::new(found, place)
    }

    /// A unit of the parcel, when all that was found is on one.
    pub(super) fn on_one_parcel(&self) -> Option<&Unit> {
        match &self.found {
            Found::Property(property) => Some(&property.unit),
            Found::Units(units) => units.first().filter(|first| units.iter().all(|unit| unit.parcel == first.parcel)),
            _ => None,
        }
    }

    pub(super) fn answer(self, outline: Option<Outline>, wants_geometry: bool) -> (Answer<Report>, Pages) {
        let summary = summary::of(&self);
        let (parcel_reference, map) = self.on_one_parcel().map(|unit| (unit.parcel.clone(), unit.map.clone())).unzip();
        let mut report = Report { parcel_reference, map, ..Report::from(self.found) };
        let mut notes = self.notes;
        if let Some(outline) = outline {
            report.plot_m2 = report.plot_m2.or(outline.area_m2);
            match outline.points() {
                _ if !wants_geometry => {}
                ..=MOST_POINTS => report.geometry = Some(outline.geometry),
                points => notes.push(format!("The outline is left out: it has {points} points, over {MOST_POINTS}.")),
            }
        }
        if !report.units.is_empty() && report.plot_m2.is_none() {
            notes.push(
                "Built areas include common parts. A unit's reference gives its parts and the plot's area.".into(),
            );
        }
        let pages = Pages { has_units: !report.units.is_empty(), has_geometry: report.geometry.is_some() };
        (Answer::new(summary, report).notes(notes), pages)
    }
}

/// What decides which list of an answer is paged, and how long a page is.
pub(super) struct Pages {
    has_units: bool,
    has_geometry: bool,
}

impl Pages {
    pub(super) fn cut(self, answer: Answer<Report>, paging: &Paging) -> Result<Answer<Report>> {
        match (self.has_units, self.has_geometry) {
            (true, false) => answer.paged(paging, |report| &mut report.units),
            (true, true) => answer.paged_whole(paging, |report| &mut report.units),
            (false, _) => answer.paged_whole(paging, |report| &mut report.floors),
        }
    }
}

impl From<Found> for Report {
    fn from(found: Found) -> Self {
        match found {
            Found::Property(property) => Self {
                reference: Some(property.unit.reference),
                address: Some(property.full_address),
                class: property.class,
                usage: property.unit.usage,
                built_m2: property.unit.built_m2,
                plot_m2: property.plot_m2,
                year: property.unit.year,
                share_percent: property.unit.share_percent,
                parcel_kind: property.parcel_kind,
                floors: property.parts.into(),
                crops: property.crops.into(),
                ..Self::default()
            },
            Found::Units(units) => {
                let address = summary::shared_address(&units);
                let row = |unit: Unit| UnitRow {
                    reference: unit.reference,
                    address: address.is_none().then_some(unit.address),
                    stair: unit.stair,
                    floor: unit.floor,
                    door: unit.door,
                    usage: unit.usage,
                    built_m2: unit.built_m2,
                    share_percent: unit.share_percent,
                    year: unit.year,
                };
                Self { units: units.into_iter().map(row).collect(), address, ..Self::default() }
            }
            Found::OtherNumbers(numbers) => Self { nearest_numbers: numbers.into(), ..Self::default() },
            Found::Nearby { parcels, .. } => Self { nearby_parcels: parcels.into(), ..Self::default() },
            Found::Nothing | Found::Foral => Self::default(),
        }
    }
}
