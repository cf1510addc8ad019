use std::time::Duration;

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::json;

use crate::dockerd::Dockerd;
use crate::findings::{about, assert_ongoing, moment, time, wait_until_past};

#[tokio::test]
#[ignore = "needs dockerd"]
async fn planted_faults_are_named_with_their_causes_and_nothing_else_is() {
    let engine = Dockerd::start();
    let run = |name, options, script| engine.plant(name, options, script);
    run("busy", "--cpus 0.02", "while :; do :; done");
    run("crash", "--restart always", "echo FATAL no config >&2; echo bye; exit 3");
    run("hungry", "--restart always -m 16m --memory-swap 16m", "sleep 1; tail /dev/zero");
    let probe = ["--health-cmd", "echo db down; exit 1", "--health-interval", "2s", "--health-retries", "1"];
    engine.run("sick", &probe, "sleep 900");
    run("web", "-e DSN=hunter2", "sleep 900");
    run("job", "", "true");
    run("stopped", "--restart unless-stopped", "sleep 900");
    engine.docker(&["stop", "-t", "0", "stopped"]);
    engine.wait_for("sick", "{{.State.Health.Status}}", "unhealthy");
    engine.wait_for("crash", "{{ge .RestartCount 5}}", "true");
    engine.wait_for("hungry", "{{ge .RestartCount 5}}", "true");

    let planted = moment().await;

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

    // The loop's first exits leave the engine's memory, and a new process has not seen them.
    engine.forget_events();
    wait_until_past(planted).await;
    session = sandbox.start(Era::Stateless).await;
    let later = session.answer("diagnose", json!({})).await;
    for name in ["crash", "hungry"] {
        assert!(time(&about(&later, name)["since"]) <= time(&about(&diagnosis, name)["since"]), "{diagnosis}\n{later}");
    }
    for period in [json!({"since": "1h", "until": planted.to_string()}), json!({"until": planted.to_string()})] {
        let past = session.answer("diagnose", period).await;
        assert_eq!(past["verdict"], "critical", "{past}");
        let looping = |name| (name, "critical", "crash loop");
        assert_ongoing(&past, &[looping("crash"), looping("hungry"), ("sick", "critical", "db down")]);
    }
    let earlier = session.answer("diagnose", json!({"until": "2h"})).await;
    assert_eq!(earlier["verdict"], "unknown", "{earlier}");
    assert_mentions(earlier, &["keeps no history of that period", "5m past `until`"]);

    assert_eq!(rows(&session.answer("list_docker_containers", json!({})).await["containers"])[4]["name"], "web");
    let web = session.answer("inspect_docker_container", json!({"name": "WEB"})).await;
    assert!(web.get("notes").is_none(), "{web}");
    assert!(web["environment_names"] == json!(["DSN"]) && !web.to_string().contains("hunter2"), "{web}");
}

#[tokio::test]
#[ignore = "needs dockerd"]
async fn health_in_detail_says_what_docker_takes_and_idle_containers_have_no_busiest() {
    let engine = Dockerd::start();
    engine.run("filler", &["-v", "kept:/data"], "head -c 8388608 /dev/zero > /data/zeros");
    engine.wait_for("filler", "{{.State.Status}}", "exited");
    engine.docker(&["rm", "filler"]);
    for name in ["one", "two"] {
        engine.run(name, &[], "sleep 900");
    }

    let sandbox = crate::sandbox().env("DOCKER_HOST", engine.host());
    let mut session = sandbox.start(Era::Stateless).await;
    let health = session.answer("get_server_health", json!({"detail": true})).await;
    assert_mentions(health["summary"].clone(), &["Docker", "volume kept (8.0 MiB)", "image busybox:local"]);
    engine.run("chatty", &[], crate::engine_cli::CHATTER);
    engine.wait_for("chatty", "{{.State.Status}}", "exited");
    for (settings, said) in
        [("", "the log of chatty (1.2 MiB)"), ("[host]\nenabled = false", "the log of chatty (at least 1.2 MiB)")]
    {
        let sandbox = crate::sandbox().config(settings).env("DOCKER_HOST", engine.host());
        let mut session = sandbox.start(Era::Stateless).await;
        assert_mentions(session.answer("get_server_health", json!({"detail": true})).await["summary"].take(), &[said]);
    }
    let summary = session.answer("list_docker_containers", json!({})).await["summary"].to_string();
    assert!(summary.contains("Most memory") && !summary.contains("CPU"), "{summary}");
}

#[tokio::test]
#[ignore = "needs dockerd"]
async fn subscribers_of_both_eras_are_told_when_a_container_starts_crashing() {
    const STATUS: &str = "infra://status";
    const UPDATED: &str = "notifications/resources/updated";
    let engine = Dockerd::start();
    engine.run("web", &[], "sleep 900");
    let config = "[host]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 20\npoll_seconds = 0.5";
    let sandbox = crate::sandbox().config(config).env("DOCKER_HOST", engine.host());
    let mut sessions = Vec::new();
    for era in Era::BOTH {
        let mut session = sandbox.start(era).await;
        session.subscribe(STATUS).await;
        assert_eq!(session.read(STATUS).await.unwrap()["verdict"], "ok");
        assert_eq!(session.notification(UPDATED, Duration::from_secs(3)).await, None);
        sessions.push(session);
    }

    engine.run("crash", &["--restart", "always"], "echo FATAL no config >&2; exit 3");
    engine.wait_for("crash", "{{ge .RestartCount 5}}", "true");
    for session in &mut sessions {
        assert_eq!(session.notification(UPDATED, Duration::from_mins(1)).await.expect("an update")["uri"], STATUS);
        assert_mentions(session.read(STATUS).await.unwrap(), &["container crash", "FATAL no config"]);
        assert_eq!(session.complete("investigate_incident", "container", "cr", json!({})).await, ["crash"]);
    }
}
