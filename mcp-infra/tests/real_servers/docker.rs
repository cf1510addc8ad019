use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::json;

use crate::dockerd::Dockerd;

#[tokio::test]
#[ignore = "needs dockerd"]
async fn planted_faults_are_named_with_their_causes_and_nothing_else_is() {
    let engine = Dockerd::start();
    let run = |name, options: &str, script| engine.run(name, &options.split_whitespace().collect::<Vec<_>>(), script);
    run("busy", "--cpus 0.02", "while :; do :; done");
    run("crash", "--restart always", "echo FATAL no config >&2; echo bye; exit 3");
    run("hungry", "--restart always -m 16m --memory-swap 16m", "sleep 1; tail /dev/zero");
    let probe = ["--health-cmd", "echo db down; exit 1", "--health-interval", "2s", "--health-retries", "1"];
    engine.run("sick", &probe, "sleep 900");
    run("web", "-e DSN=hunter2", "sleep 900");
    run("job", "", "true");
    run("stopped", "", "sleep 900");
    engine.docker(&["stop", "-t", "0", "stopped"]);
    engine.wait_for("sick", "{{.State.Health.Status}}", "unhealthy");
    engine.wait_for("crash", "{{ge .RestartCount 5}}", "true");
    engine.wait_for("hungry", "{{ge .RestartCount 5}}", "true");

    let config = "[host]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 20";
    let sandbox = crate::sandbox().config(config).env("DOCKER_HOST", engine.host());
    let mut session = sandbox.start(Era::Stateless).await;
    let diagnosis = session.answer("diagnose", json!({})).await;
    let findings = rows(&diagnosis["findings"]);
    assert_eq!(findings.len(), 4, "{diagnosis}");
    for (name, cause) in
        [("crash", "last error: FATAL no config"), ("hungry", "OOM"), ("sick", "db down"), ("busy", "throttled")]
    {
        let finding = findings.iter().find(|finding| finding["subject"] == format!("container {name}"));
        assert!(finding.is_some_and(|finding| finding.to_string().contains(cause)), "{name}: {diagnosis}");
    }
    assert_mentions(
        session.answer("diagnose", json!({"since": "1h"})).await,
        &["stopped on request", "little history"],
    );

    assert_eq!(rows(&session.answer("list_docker_containers", json!({})).await["containers"])[4]["name"], "web");
    let web = session.answer("inspect_docker_container", json!({"name": "WEB"})).await;
    assert!(web["environment_names"] == json!(["DSN"]) && !web.to_string().contains("hunter2"), "{web}");
}
