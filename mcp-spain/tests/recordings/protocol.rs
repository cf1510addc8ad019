use mcp_common::testing::{Era, Replay, Sandbox, assert_mentions};
use serde_json::json;

const ARTICLE: &str = "boe://{law}/{article}";

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn what_is_offered_of_a_real_law_is_read_by_its_uri() {
    let replay = Replay::start("replay", &["boe"], &[]).await;
    let sandbox =
        Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).config(format!("[boe]\nurl = '{}'\nrate_limit = []", replay.url));
    let mut session = sandbox.start(Era::Stateless).await;

    let article = session.read("boe://Ley%2029%2F1994/art%C3%ADculo%209.1").await.unwrap();
    assert_mentions(article["text"].clone(), &["inferior a cinco años"]);

    let offered = session.complete(ARTICLE, "article", "", json!({"law": "ley de arrendamientos urbanos"})).await;
    assert_eq!(offered[..3], ["1", "2", "3"]);
    assert!(offered.contains(&"DT 2".to_owned()), "{offered:?}");
    for name in offered {
        let encoded: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
        session.read(&format!("boe://LAU/{}", encoded.replace('+', "%20"))).await.unwrap();
    }
}
