//! The answers that come with a chart.

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};
use wiremock::matchers::{path, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::catastro::{self, PARCEL};
use crate::ine::{at, monthly, ok, serve};

const FIRST_COLOUR: u32 = 0x4F_A8_FF;
const SECOND_COLOUR: u32 = 0xFF_9F_43;
const GROUND: u32 = 0x16_18_1D;

fn table(months: &[(&str, Option<f64>)]) -> Value {
    json!([monthly("X1", "Ávila. Hombres. ", months), monthly("X2", "Ávila. Mujeres. ", &months[1..])])
}

#[tokio::test]
async fn the_latest_values_get_their_history_in_the_chart_and_in_the_numbers() {
    let months = [("2020-01", Some(1.0)), ("2020-02", Some(5.0)), ("2020-03", Some(2.0)), ("2020-04", Some(3.0))];
    let (server, sandbox) = serve(&[]).await;
    let request = |name, value| at("DATOS_TABLA/7").and(query_param(name, value));
    request("nult", "2").respond_with(ok(&table(&months[2..]))).mount(&server).await;
    request("date", "20150101:").respond_with(ok(&table(&months))).mount(&server).await;
    let mut session = sandbox.start(Era::Stateless).await;

    let (answer, whole) = session.chart("get_statistic", json!({"table": 7})).await;
    assert_eq!(rows(&answer["values"]).len(), 7);
    assert_mentions(answer, &["Hombres: 3 for 2020-04, after 2 for 2020-03", "Earlier values were added"]);
    assert!(whole.pixels_of(FIRST_COLOUR) > 500 && whole.pixels_of(SECOND_COLOUR) > 20);

    let (page, picture) = session.chart("get_statistic", json!({"table": 7, "limit": 1})).await;
    assert_eq!(rows(&page["values"]).len(), 1);
    assert_eq!(picture.pixels_of(FIRST_COLOUR), whole.pixels_of(FIRST_COLOUR));
}

#[tokio::test]
async fn one_period_is_shown_with_what_led_to_it_and_a_range_is_kept() {
    let months = [("2020-01", Some(1.0)), ("2020-02", Some(5.0)), ("2020-03", Some(2.0)), ("2020-04", Some(3.0))];
    let (_server, sandbox) = serve(&[("DATOS_SERIE/X1", monthly("X1", "Fincas. ", &months))]).await;
    let mut session = sandbox.start(Era::Handshake).await;
    for (from, periods) in [("2020-03", &["2020-03", "2020-02", "2020-01"][..]), ("2020-02", &["2020-03", "2020-02"])] {
        let arguments = json!({"series": "X1", "date_from": from, "date_to": "2020-03"});
        let (answer, _) = session.chart("get_statistic", arguments).await;
        assert_eq!(rows(&answer["values"]).iter().map(|row| row["period"].clone()).collect::<Vec<_>>(), periods);
        assert_mentions(answer["summary"].clone(), &["Fincas: 2 for 2020-03"]);
    }
}

#[tokio::test]
async fn codex_gets_a_chart_beside_the_text_alone() {
    let months = [("2020-01", Some(1.0)), ("2020-02", Some(5.0))];
    let (_server, sandbox) = serve(&[("DATOS_SERIE/X1", monthly("X1", "Fincas. ", &months))]).await;
    let mut session = sandbox.start(Era::Stateless).await;
    for (client, chart, is_structured) in
        [("codex-mcp-client", true, false), ("codex-mcp-client", false, true), ("claude-code", true, true)]
    {
        let meta = json!({"io.modelcontextprotocol/clientInfo": {"name": client, "version": "1"}});
        let call = json!({"name": "get_statistic", "arguments": {"series": "X1", "chart": chart}, "_meta": meta});
        let result = session.result("tools/call", call).await.unwrap();
        assert_eq!(result["structuredContent"].is_object(), is_structured, "{client}");
        assert_eq!(result["content"][1]["mimeType"] == "image/png", chart, "{client}");
        assert_mentions(result["content"][0]["text"].clone(), &["Fincas: 5 for 2020-02"]);
    }
}

#[tokio::test]
async fn a_statistic_that_cannot_be_drawn_says_why() {
    let one = |n: u8| monthly(&format!("X{n}"), &format!("Zona {n}. "), &[("2020-01", Some(1.0))]);
    let (_server, sandbox) = serve(&[("DATOS_TABLA/7", (0..11).map(one).collect()), ("DATOS_SERIE/X1", one(1))]).await;
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, why) in [
        (json!({"table": 7, "chart": true}), "No chart: 11 series are too many"),
        (json!({"series": "X1", "chart": true}), "No chart: the only values are those of 2020-01"),
    ] {
        assert_mentions(session.answer("get_statistic", arguments).await["notes"].clone(), &[why]);
    }
}

async fn parcel_with(rings: &[&str]) -> MockServer {
    let server = MockServer::builder().start().await;
    catastro::serve(&server, "Consulta_DNPRC", ("RefCat", PARCEL), catastro::building()).await;
    let lists = rings.join("</posList><posList>");
    let gml = format!("<r><areaValue>9482</areaValue><PolygonPatch><posList>{lists}</posList></PolygonPatch></r>");
    let reply = ResponseTemplate::new(200).set_body_string(gml);
    Mock::given(path("/INSPIRE/wfsCP.aspx")).respond_with(reply).mount(&server).await;
    server
}

#[tokio::test]
async fn a_parcel_is_drawn_to_scale_with_its_hole_and_without_its_coordinates() {
    let outer = "40 -3 40 -2.999 40.001 -2.999 40.001 -3 40 -3";
    let hole = "40.00025 -2.99975 40.00025 -2.99925 40.00075 -2.99925 40.00075 -2.99975 40.00025 -2.99975";
    let mut ground = Vec::new();
    for rings in [&[outer][..], &[outer, hole]] {
        let server = parcel_with(rings).await;
        let sandbox = catastro::sandbox(&server);
        let mut session = sandbox.start(Era::Stateless).await;
        let (answer, picture) = session.chart("query_catastro", json!({"reference": PARCEL})).await;
        assert_eq!((&answer["plot_m2"], &answer["geometry"]), (&json!(9482), &Value::Null));
        assert_eq!(catastro::requests(&server).await, 2);
        ground.push(picture.pixels_of(GROUND));
    }
    // The parcel is 85 m by 111 m and 520 pixels high, so the hole is 200 by 260, less its edge.
    assert!((50_000..52_000).contains(&(ground[1] - ground[0])), "{ground:?}");
}

#[tokio::test]
async fn a_question_with_no_outline_says_why_it_has_no_chart() {
    let server = parcel_with(&["40 -3"]).await;
    let sandbox = catastro::sandbox(&server);
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, why) in [
        (
            json!({"address": "Gran Vía 1", "municipality": "Getxo", "province": "48", "chart": true}),
            "exactly one parcel",
        ),
        (json!({"reference": PARCEL, "chart": true}), "no readable outline"),
    ] {
        assert_mentions(session.answer("query_catastro", arguments).await["notes"].clone(), &["No chart: ", why]);
    }
}
