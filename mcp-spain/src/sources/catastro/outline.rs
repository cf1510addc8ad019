//! A parcel's outline, from INSPIRE's GML to GeoJSON.

use roxmltree::{Document, Node};
use schemars::JsonSchema;
use serde::Serialize;

type Ring = Vec<Vec<f64>>;

#[derive(Clone, Debug)]
pub(crate) struct Outline {
    pub(crate) area_m2: Option<u64>,
    pub(crate) geometry: Geometry,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct Geometry {
    r#type: &'static str,
    coordinates: Vec<Vec<Ring>>,
}

impl Outline {
    /// An error continues a sentence that starts with the service's name.
    pub(crate) fn read(gml: &str) -> Result<Self, String> {
        let document = Document::parse(gml).map_err(|error| format!("sent XML that cannot be read: {error}."))?;
        let text = |name| below(document.root(), name).next().and_then(|node| node.text());
        if let Some(exception) = text("ExceptionText") {
            return Err(format!("answered: {exception}."));
        }
        let polygon = |patch| below(patch, "posList").enumerate().map(|(place, list)| ring(list, place == 0)).collect();
        let polygons: Option<Vec<Vec<Ring>>> = below(document.root(), "PolygonPatch").map(polygon).collect();
        let coordinates = polygons.filter(|polygons| !polygons.is_empty()).ok_or("sent no readable outline.")?;
        let area_m2 = text("areaValue").and_then(|area| area.parse().ok());
        Ok(Self { area_m2, geometry: Geometry { r#type: "MultiPolygon", coordinates } })
    }

    /// Every boundary and hole, as longitudes and latitudes.
    pub(crate) fn rings(&self) -> impl Iterator<Item = &Ring> {
        self.geometry.coordinates.iter().flatten()
    }

    pub(crate) fn points(&self) -> usize {
        self.rings().map(Vec::len).sum()
    }
}

fn below<'a, 'input>(node: Node<'a, 'input>, name: &'static str) -> impl Iterator<Item = Node<'a, 'input>> {
    node.descendants().filter(move |node| node.tag_name().name() == name)
}

/// GML puts latitude first. GeoJSON puts longitude first, and goes anticlockwise except round a hole.
fn ring(list: Node, is_exterior: bool) -> Option<Ring> {
    let numbers: Vec<f64> = list.text()?.split_whitespace().map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let point = |pair: &[f64]| Some(vec![*pair.get(1)?, pair[0]]);
    let mut ring: Ring = numbers.chunks(2).map(point).collect::<Option<_>>()?;
    let clockwise: f64 = ring.windows(2).map(|edge| (edge[1][0] - edge[0][0]) * (edge[1][1] + edge[0][1])).sum();
    if (clockwise > 0.0) == is_exterior {
        ring.reverse();
    }
    (ring.len() >= 4).then_some(ring)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rings_are_turned_as_geojson_wants_them() {
        let clockwise = "<posList>40 1 41 1 41 2 40 1</posList>";
        let outline = Outline::read(&format!("<PolygonPatch>{clockwise}{clockwise}</PolygonPatch>")).unwrap();
        let rings = &outline.geometry.coordinates[0];
        assert_eq!(rings[0], [[1.0, 40.0], [2.0, 41.0], [1.0, 41.0], [1.0, 40.0]]);
        assert_eq!(rings[1], [[1.0, 40.0], [1.0, 41.0], [2.0, 41.0], [1.0, 40.0]]);
    }

    #[test]
    fn an_exception_is_no_outline() {
        assert!(Outline::read("<r><ExceptionText>No hay</ExceptionText></r>").unwrap_err().contains("No hay"));
    }
}
