//! The sentences that answer a question to Catastro.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use mcp_common::text::{capitalised, count, list};

use super::answer::{Finding, Found};
use super::interior::Interior;
use crate::sources::catastro::{Crop, NearbyParcel, Property, StreetNumber, Unit};

pub(super) const FORAL: &str =
    "Álava, Bizkaia, Gipuzkoa and Navarra, the foral territories, keep their own cadastres, which are not in Catastro.";
/// The label of a unit's share of halls, stairs and the like.
const COMMON: &str = "ELEMENTOS COMUNES";

pub(super) fn of(finding: &Finding) -> String {
    let place = &finding.place;
    let found = match &finding.found {
        Found::Property(found) => property(found),
        Found::Units(found) => units(place, found),
        Found::OtherNumbers(numbers) => other_numbers(place, numbers),
        Found::Nearby { parcels, may_be_foral } => nearby(place, parcels, *may_be_foral),
        Found::Nothing => format!("{place}: Catastro has no such property."),
        Found::Foral => format!("Catastro does not cover {place}, so nothing was looked up. {FORAL}"),
    };
    match &finding.unmatched {
        Some(interior) => format!("Catastro lists no unit with {interior} at that number. What it has there: {found}"),
        None => found,
    }
}

pub(super) fn within(place: String, interior: &Interior) -> String {
    let interior = interior.to_string();
    if interior.is_empty() { place } else { format!("{place} ({interior})") }
}

fn property(property: &Property) -> String {
    let unit = &property.unit;
    let common_parts = property.parts.iter().filter(|part| part.usage.as_deref() == Some(COMMON));
    let common: u64 = common_parts.filter_map(|part| part.built_m2).sum();
    let usage = unit.usage.as_ref().map(|usage| format!("its use is {usage}"));
    let built = unit.built_m2.map(|built| match (built, common) {
        (0, _) => "it has nothing built".to_owned(),
        (_, 0) => format!("it has {} built", area(built)),
        _ => format!("it has {} built ({} without common parts)", area(built), area(built.saturating_sub(common))),
    });
    let year = unit.year.map(|year| format!("it dates from {year}"));
    let plot = property.plot_m2.map(|plot| format!("the whole parcel measures {}", area(plot)));
    let sentences =
        [list([usage, built, year].into_iter().flatten()), list(plot.into_iter().chain(land(&property.crops)))];
    let sentences = sentences.iter().filter(|facts| !facts.is_empty()).map(|facts| capitalised(facts) + ".");
    let place = format!("{} is at {}.", unit.reference, property.full_address);
    [place].into_iter().chain(sentences).collect::<Vec<_>>().join(" ")
}

/// One crop is often spread over several subparcels.
fn land(crops: &[Crop]) -> Option<String> {
    let mut areas = BTreeMap::new();
    for (name, m2) in crops.iter().filter_map(|crop| Some((crop.name.as_deref()?, crop.area_m2?))) {
        let total = areas.entry(name).or_insert(0_u64);
        *total = total.saturating_add(m2);
    }
    let mut areas: Vec<_> = areas.into_iter().collect();
    areas.sort_by_key(|(_, m2)| Reverse(*m2));
    let areas = list(areas.iter().map(|(name, m2)| format!("{} of {name}", area(*m2))));
    (!areas.is_empty()).then(|| format!("its land is {areas}"))
}

fn units(place: &str, units: &[Unit]) -> String {
    let parcels = units.iter().map(|unit| &unit.parcel).collect::<BTreeSet<_>>().len();
    let spread = if parcels > 1 { format!(" on {parcels} parcels") } else { String::new() };
    let at = shared_address(units).filter(|address| !place.starts_with(address.as_str()));
    let at = at.map(|address| format!(" at {address}")).unwrap_or_default();
    let built: Option<u64> = units.iter().map(|unit| unit.built_m2).sum();
    let built = built.map(|built| format!(", with {} built in all", area(built))).unwrap_or_default();

    let mut uses = BTreeMap::new();
    for usage in units.iter().filter_map(|unit| unit.usage.as_deref()) {
        *uses.entry(usage).or_insert(0_usize) += 1;
    }
    let mut uses: Vec<_> = uses.into_iter().collect();
    uses.sort_by_key(|(_, number)| Reverse(*number));
    let uses = list(uses.iter().map(|(usage, number)| format!("{number} {usage}")));
    let colon = if uses.is_empty() { "" } else { ": " };
    format!("{place} has {}{spread}{at}{built}{colon}{uses}.", count(units.len(), "unit"))
}

/// The address of all the units, if they have only one.
pub(super) fn shared_address(units: &[Unit]) -> Option<String> {
    let first = units.first()?;
    let is_shared = units.iter().all(|unit| unit.address == first.address);
    is_shared.then(|| format!("{}, {}", first.address, first.municipality))
}

fn other_numbers(place: &str, numbers: &[StreetNumber]) -> String {
    let mut offered: Vec<u32> = numbers.iter().map(|offered| offered.number).collect();
    offered.dedup();
    let offer =
        if offered.is_empty() { "It offers no other".to_owned() } else { format!("Nearby it has {}", list(offered)) };
    format!("{place}: Catastro has the street, but not that number. {offer}.")
}

fn nearby(place: &str, parcels: &[NearbyParcel], may_be_foral: bool) -> String {
    match parcels.first() {
        Some(nearest) => format!(
            "No single parcel holds the point {place}, as happens on a street. The nearest is {}, {}, {} m away.",
            nearest.parcel, nearest.address, nearest.distance_m
        ),
        None if may_be_foral => {
            format!("Catastro has no parcel at or near {place}, which may be outside its area: {FORAL}")
        }
        None => format!("Catastro has no parcel at or near {place}. The point may be at sea or outside Spain."),
    }
}

/// With commas between thousands: "1,149 m²".
pub(super) fn area(m2: u64) -> String {
    let mut digits = m2.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits + " m²"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([999, 1149, 1_395_764].map(area), ["999 m²", "1,149 m²", "1,395,764 m²"]);
    }
}
