use mcp_common::testing::{Era, assert_mentions};
use serde_json::json;

/// One test and one process, so that all the requests share a rate limit.
#[tokio::test]
#[ignore = "calls ovc.catastro.meh.es"]
async fn every_catastro_endpoint() {
    let sandbox = crate::live();
    let mut session = sandbox.start(Era::Handshake).await;
    for (arguments, expected) in [
        (json!({"reference": "9872023VH5797S", "geometry": true}), "MultiPolygon"),
        (json!({"latitude": 38.640_231, "longitude": -3.463_28}), "\"parcel_reference\":\"9872023VH5797S\""),
        (
            json!({"polygon": 109, "parcel": 5, "municipality": "Alcázar de San Juan", "province": "13"}),
            "13005A10900005",
        ),
        (json!({"address": "Calle Mallorca 401", "municipality": "Barcelona"}), "406"),
        (json!({"address": "Vilar 1", "municipality": "Santiago Compostela", "province": "15"}), "7376951NH3477E"),
        (
            json!({"address": "Principado de Asturias 5", "municipality": "Rozas de Madrid", "province": "28"}),
            "5626101VK2852N",
        ),
    ] {
        assert_mentions(session.answer("query_catastro", arguments).await, &[expected]);
    }
}
