use mcp_common::testing::{Era, Replay, Sandbox, assert_mentions, chars, rows};
use serde_json::{Value, json};

async fn ask(arguments: Value) -> Value {
    let replay = Replay::start("replay", &["catastro"], &[]).await;
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain"))
        .config(format!("[catastro]\nurl = '{}'\nrate_limit = []", replay.url));
    sandbox.start(Era::Stateless).await.answer("query_catastro", arguments).await
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_parcel_lists_its_units_with_whole_areas() {
    let answer = ask(json!({"reference": "2565814 vk4726f"})).await;
    let units = rows(&answer["units"]);
    assert_eq!((units.len(), &units[0]["built_m2"], &units[0]["share_percent"]), (15, &json!(1149), &json!(38.19)));
    assert_mentions(answer["summary"].clone(), &["15 units"]);
    assert_mentions(answer["map"].clone(), &["mapa.aspx?refcat=2565814VK4726F"]);
    assert!(chars(&answer) < 3000);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_wrong_number_offers_the_nearest() {
    for address in ["Calle Mallorca 401", "C/ Mallorca 401, 2º 1ª", "carrer de mallorca, nº 401"] {
        let answer = ask(json!({"address": address, "municipality": "Barcelona", "province": "Barcelona"})).await;
        assert_mentions(answer["summary"].clone(), &["not that number", "406"]);
        assert_eq!(rows(&answer["nearest_numbers"])[0]["parcel_reference"], "1139302DF3813G");
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_unit_tells_its_common_parts_and_a_field_its_crops() {
    let shop = ask(json!({"reference": "6922624DF2862B0005QA"})).await;
    assert_mentions(shop["summary"].clone(), &["531 m² built (488 m² without common parts)", "1969"]);
    assert_mentions(shop["map"].clone(), &["del=8&mun=900&refcat=6922624DF2862B"]);
    let field = ask(json!({"reference": "13005A10900005"})).await;
    assert_eq!((&field["plot_m2"], rows(&field["crops"]).len()), (&json!(395_764), 4));
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn an_outline_has_longitude_first() {
    let answer = ask(json!({"reference": "33016A003001530001HQ", "geometry": true})).await;
    let ring = answer["geometry"]["coordinates"][0][0].as_array().unwrap();
    assert_eq!(ring.len(), 45);
    assert!(ring[0][0].as_f64().unwrap() < 0.0 && ring[0][1].as_f64().unwrap() > 43.0);
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_point_without_a_parcel_says_why() {
    let street = ask(json!({"latitude": "40,41500", "longitude": "-3,70500"})).await;
    assert_mentions(street["summary"].clone(), &["0343111VK4704C", "3.18 m"]);
    let bilbao = ask(json!({"latitude": "43.2630", "longitude": "-2.9350"})).await;
    assert_mentions(bilbao["summary"].clone(), &["Bizkaia", "own cadastres"]);
}
