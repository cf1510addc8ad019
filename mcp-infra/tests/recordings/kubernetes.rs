//! A real cluster's replies, with a fault of each kind in them.

use mcp_common::testing::{Era, Replay, Sandbox, assert_mentions, rows};
use serde_json::json;

fn sandbox(url: &str) -> Sandbox {
    let sandbox =
        crate::sandbox().config("[host]\nenabled = false\n[kubernetes]\nenabled = true\nkubeconfig = 'kubeconfig'");
    let kubeconfig = json!({
        "current-context": "test",
        "clusters": [{"name": "test", "cluster": {"server": url}}],
        "users": [{"name": "test", "user": {}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", "namespace": "shop"}}],
    });
    std::fs::write(sandbox.home().join("kubeconfig"), kubeconfig.to_string()).unwrap();
    sandbox.env("MCP_SERVERS_DOCKER_ENABLED", "false")
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn each_recorded_fault_has_its_cause_and_nothing_healthy_is_blamed() {
    let replay = Replay::start("replay", &["kubernetes"], &[]).await;
    let sandbox = sandbox(&replay.url);
    let mut session = sandbox.start(Era::Stateless).await;
    let report = session.answer("diagnose", json!({"limit": 30})).await;
    let causes = [
        "FATAL cannot open /etc/mailer.key",
        "OOMKilled, limit 32Mi",
        "queue stalled",
        "statuscode: 404",
        "/app/import",
        "schema is at 41",
        "localhost/search:v2",
        "billing-settings",
        "reports-key",
        "Insufficient cpu",
        "fast",
        "exceeded quota",
        "localhost/checkout:v2",
        "bucket is full",
        "app=catalogue",
        "never posted",
    ];
    assert_mentions(report["findings"].to_string(), &causes);
    assert_eq!(rows(&report["findings"]).len(), causes.len(), "{report}");

    let storefront = session.answer("inspect_workload", json!({"name": "storefront"})).await;
    assert_mentions(storefront.to_string(), &["no problem found", "2/2 ready", "DB_URL"]);
    assert!(!storefront.to_string().contains("postgres://"), "{storefront}");
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_confined_account_is_read_in_its_own_namespace() {
    let replay = Replay::start("replay", &["kubernetes-restricted"], &[]).await;
    let sandbox = sandbox(&replay.url);
    let report = sandbox.start(Era::Stateless).await.answer("diagnose", json!({"limit": 30})).await;
    assert_mentions(report["findings"].to_string(), &["deployment shop/mailer", "billing-settings"]);
    assert_mentions(report["not_checked"].to_string(), &["other namespaces", "nodes", "events"]);
}
