//! Reads Catastro's JSON, in which every value is a string and a list may be a lone object.

use std::time::Duration;

use mcp_common::text::fold;
use mcp_common::{Error, Reply, Result};
use serde_json::Value;

use super::property::{Crop, Listing, Missing, NearbyParcel, Part, Property, Street, StreetNumber, Unit};

/// Catastro's own link also names one of its offices, which a list does not give and is not always the province.
const MAP: &str = "https://www1.sedecatastro.gob.es/Cartografia/mapa.aspx";

pub(crate) fn listing(reply: &Reply) -> Result<Listing> {
    let listing = read(reply, |root| match root.get("bico") {
        Some(single) => property(single).map(|property| Listing::One(Box::new(property))),
        None => filled(root, "/lrcdnp/rcdnp", |entry| unit(entry, &entry["rc"])).map(Listing::Several),
    })?;
    Ok(listing.unwrap_or_else(Listing::Missing))
}

pub(crate) fn streets(reply: &Reply) -> Result<Vec<Street>> {
    let street = |entry: &Value| Some(Street { kind: text(entry, "/dir/tv")?, name: text(entry, "/dir/nv")? });
    Ok(read(reply, |root| filled(root, "/callejero/calle", street))?.unwrap_or_default())
}

pub(crate) fn municipalities(reply: &Reply) -> Result<Vec<String>> {
    read(reply, |root| filled(root, "/municipiero/muni", |entry| text(entry, "/nm")))?
        .map_err(|_| reply.error("listed no municipalities for the province."))
}

/// Nearest first.
pub(crate) fn nearby(reply: &Reply) -> Result<Vec<NearbyParcel>> {
    let near = |entry: &Value| {
        let distance_m = text(entry, "/dis")?.parse().ok()?;
        Some(NearbyParcel { parcel: parcel(&entry["pc"])?, address: text(entry, "/ldt")?, distance_m })
    };
    let mut parcels: Vec<NearbyParcel> = read(reply, |root| {
        items(items(root, "/coordenadas_distancias/coordd").first()?, "/lpcd").iter().map(near).collect()
    })?
    .unwrap_or_default();
    parcels.sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
    Ok(parcels)
}

/// The data under the one root key, or what Catastro says is missing. Any other error, sent with HTTP 200, fails.
fn read<T>(reply: &Reply, data: impl FnOnce(&Value) -> Option<T>) -> Result<Result<T, Missing>> {
    let body: Value = reply.json()?;
    let unreadable = || reply.error("sent a reply of an unknown shape, which does not mean that nothing is there.");
    let root = body.as_object().and_then(|keys| keys.values().next()).ok_or_else(unreadable)?;
    let Some(error) = items(root, "/lerr/err").first().or_else(|| items(root, "/lerr").first()) else {
        return data(root).map(Ok).ok_or_else(unreadable);
    };
    let [code, said] = ["/cod", "/des"].map(|path| text(error, path).unwrap_or_default());
    // Catastro's guide gives the wording of its other errors, but not which code each has.
    let says = |words| fold(&said).contains(words);
    let missing = match code.as_str() {
        "5" | "16" => Missing::Property,
        "10" | "33" => Missing::Street,
        "43" => Missing::Number(items(root, "/numerero/nump").iter().filter_map(street_number).collect()),
        _ if says("referencia catastral no existe") => Missing::Property,
        // A name that is too long is one that Catastro has shortened.
        _ if says("nombre de la via debe ser") => Missing::Street,
        _ if says("municipio no existe") || says("el municipio debe ser") => Missing::Municipality,
        code if ["3", "4", "41", "42"].contains(&code) || says("debe ser una secuencia") => {
            return Err(Error::caller(format!("Catastro refused the question: {said}")));
        }
        _ => return Err(reply.error(format!("answered with error {code}: {said}"))),
    };
    reply.cache_for(Duration::ZERO);
    Ok(Err(missing))
}

fn property(single: &Value) -> Option<Property> {
    let entry = &single["bi"];
    let listed = unit(entry, &entry["idbi"]["rc"])?;
    let unit = Unit { map: text(single, "/finca/infgraf/igraf").unwrap_or(listed.map), ..listed };
    let part = |part: &Value| {
        let [stair, floor, door] = interior(&part["dt"]["lourb"]);
        Part { usage: text(part, "/lcd"), stair, floor, door, built_m2: area(part, "/dfcons/stl") }
    };
    let crop = |crop: &Value| Crop {
        subparcel: text(crop, "/cspr"),
        code: text(crop, "/dspr/ccc"),
        name: text(crop, "/dspr/dcc"),
        area_m2: area(crop, "/dspr/ssp"),
    };
    Some(Property {
        full_address: text(entry, "/ldt").unwrap_or_else(|| unit.address.clone()),
        class: match entry["idbi"]["cn"].as_str() {
            Some("UR") => Some("urban"),
            Some("RU") => Some("rural"),
            _ => None,
        },
        plot_m2: area(single, "/finca/dff/ss"),
        parcel_kind: text(single, "/finca/ltp"),
        parts: items(single, "/lcons").iter().map(part).collect(),
        crops: items(single, "/lspr").iter().map(crop).collect(),
        unit,
    })
}

fn unit(entry: &Value, reference: &Value) -> Option<Unit> {
    let parcel = parcel(reference)?;
    let ending: Option<String> = ["/car", "/cc1", "/cc2"].into_iter().map(|path| text(reference, path)).collect();
    let places = &entry["dt"]["locs"];
    let location = places.get("lous").unwrap_or(&places["lors"]);
    let [stair, floor, door] = interior(&location["lourb"]);
    Some(Unit {
        reference: format!("{parcel}{}", ending?),
        map: format!("{MAP}?refcat={parcel}"),
        parcel,
        address: address(location),
        municipality: text(entry, "/dt/nm").unwrap_or_default(),
        letter: text(location, "/lourb/dir/plp"),
        stair,
        floor,
        door,
        usage: text(entry, "/debi/luso"),
        built_m2: area(entry, "/debi/sfc"),
        share_percent: text(entry, "/debi/cpt").and_then(|share| share.replace(',', ".").parse().ok()),
        year: text(entry, "/debi/ant").and_then(|year| year.parse().ok()).filter(|year| *year > 0),
    })
}

fn address(location: &Value) -> String {
    let field = |path| text(location, path);
    // NC fills the street of a parcel that has none.
    let street = ["/lourb/dir/tv", "/lourb/dir/nv", "/lourb/dir/pnp", "/lourb/dir/plp"]
        .into_iter()
        .filter_map(field)
        .filter(|piece| piece != "NC");
    let rural = field("/lorus/cpp/cpo").zip(field("/lorus/cpp/cpa"));
    let rural = rural.map(|(polygon, parcel)| format!("Polígono {polygon} Parcela {parcel}"));
    street.chain(rural).chain(field("/lorus/npa")).collect::<Vec<_>>().join(" ")
}

/// Stair, floor and door. T, OD and OS spell "todos": the whole building.
fn interior(urban: &Value) -> [Option<String>; 3] {
    let interior = ["/loint/es", "/loint/pt", "/loint/pu"].map(|path| text(urban, path));
    if interior[1].as_deref() == Some("OD") { [None, None, None] } else { interior }
}

fn street_number(entry: &Value) -> Option<StreetNumber> {
    let number = text(entry, "/num/pnp")?.parse().ok()?;
    Some(StreetNumber { number, letter: text(entry, "/num/plp"), parcel: parcel(&entry["pc"])? })
}

fn parcel(reference: &Value) -> Option<String> {
    Some(text(reference, "/pc1")? + &text(reference, "/pc2")?)
}

/// Lists write 1,149 m² as "1.149", and single replies as "1149".
fn area(value: &Value, path: &str) -> Option<u64> {
    text(value, path)?.replace('.', "").parse().ok()
}

fn text(value: &Value, path: &str) -> Option<String> {
    let words: Vec<&str> = value.pointer(path)?.as_str()?.split_whitespace().collect();
    (!words.is_empty()).then(|| words.join(" "))
}

fn items<'a>(value: &'a Value, path: &str) -> &'a [Value] {
    match value.pointer(path) {
        Some(Value::Array(items)) => items,
        Some(lone @ Value::Object(_)) => std::slice::from_ref(lone),
        _ => &[],
    }
}

/// A list that has entries, all of them readable.
fn filled<T>(root: &Value, path: &str, entry: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    items(root, path).iter().map(entry).collect::<Option<Vec<T>>>().filter(|entries| !entries.is_empty())
}
