//! A parcel's outline as a plan in metres.

use mcp_common::chart::Chart;

use super::answer::{Finding, Found};
use super::summary::{area, shared_address};
use crate::sources::catastro::{Outline, SERVICE};

/// WGS 84.
const EQUATOR_RADIUS_M: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_38;

pub(super) fn plan(finding: &Finding, outline: &Outline) -> Option<Chart> {
    let unit = finding.on_one_parcel()?;
    let (units, plot_m2) = match &finding.found {
        Found::Property(property) => (std::slice::from_ref(unit), property.plot_m2),
        Found::Units(units) => (units.as_slice(), None),
        _ => return None,
    };
    let place = shared_address(units).unwrap_or_else(|| unit.municipality.clone());
    let size = match (plot_m2, outline.area_m2) {
        (Some(plot), Some(drawn)) if plot != drawn => format!(": {} on record, {} as drawn", area(plot), area(drawn)),
        (plot, drawn) => plot.or(drawn).map(|m2| format!(": {}", area(m2))).unwrap_or_default(),
    };
    let chart = Chart::outline(format!("Parcel {}{size}", unit.parcel), in_metres(outline));
    Some(chart.subtitle(format!("{place} · Source: {}", SERVICE.name)))
}

/// East and north of the first corner. Over a parcel, the Earth is flat enough.
fn in_metres(outline: &Outline) -> Vec<Vec<(f64, f64)>> {
    let Some(origin) = outline.rings().flatten().next() else { return Vec::new() };
    let (sine, cosine) = origin[1].to_radians().sin_cos();
    let flattened = 1.0 - ECCENTRICITY_SQUARED * sine * sine;
    let parallel_radius = EQUATOR_RADIUS_M / flattened.sqrt() * cosine;
    let meridian_radius = EQUATOR_RADIUS_M * (1.0 - ECCENTRICITY_SQUARED) / flattened.powf(1.5);
    let corner = |point: &Vec<f64>| {
        ((point[0] - origin[0]).to_radians() * parallel_radius, (point[1] - origin[1]).to_radians() * meridian_radius)
    };
    outline.rings().map(|ring| ring.iter().map(corner).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At 40° north, a degree is 85,394 m of longitude and 111,035 m of latitude.
    #[test]
    fn east_and_north_are_positive_and_in_metres() {
        let gml = "<PolygonPatch><posList>40 -3 40 -2.999 40.001 -3 40 -3</posList></PolygonPatch>";
        let rings = in_metres(&Outline::read(gml).unwrap());
        let corners: Vec<_> = rings[0].iter().map(|(east, north)| format!("{east:.2} {north:.2}")).collect();
        assert_eq!(corners, ["0.00 0.00", "85.39 0.00", "0.00 111.03", "0.00 0.00"]);
    }
}
