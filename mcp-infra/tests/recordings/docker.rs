use mcp_common::testing::{Era, Replay, assert_mentions};
use serde_json::json;

#[tokio::test]
#[ignore = "needs the recordings"]
async fn recorded_containers_are_explained() {
    let replay = Replay::start("replay", &["docker"], &[]).await;
    let sandbox = crate::sandbox().env("DOCKER_HOST", &replay.url);
    let mut session = sandbox.start(Era::Stateless).await;
    let cases = [
        ("crashloop", "crash loop (11 restarts, waiting to restart): exited with code 3; last error: FATAL"),
        ("oomloop", "OOM"),
        ("oom", "OOM"),
        ("killed", "unexplained exit with code 137"),
        ("paused", "Problem: paused"),
        ("sick", "54 failed probes"),
        ("busy", "throttled by its limit of 0.1 CPU"),
        ("created", "has never run"),
    ];
    for (name, said) in cases {
        assert_mentions(
            session.answer("inspect_docker_container", json!({"name": name})).await["summary"].take(),
            &[said],
        );
    }
}
