use mcp_common::testing::{Era, Session, assert_mentions, rows};
use serde_json::json;

use crate::engine_cli::compose;
use crate::findings::{about, assert_ongoing, time};
use crate::podman_service::Podman;

async fn session(podman: &Podman) -> Session {
    let config = "[host]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 30";
    crate::sandbox().config(config).env("DOCKER_HOST", podman.host()).start(Era::Stateless).await
}

#[tokio::test]
#[ignore = "needs podman"]
async fn crashes_are_told_from_stops_and_no_event_is_lost() {
    let podman = Podman::start();
    let crash = "echo FATAL no config >&2; exit 3";
    podman.plant("retried", "--restart on-failure:2", crash);
    podman.plant("hungry", "-m 16m --memory-swap 16m", "tail /dev/zero");
    podman.fail_to_start("broken", &["--restart", "always"]);
    podman.plant("stopped", &compose("shop", "stopped"), "sleep 900");
    podman.plant("killed", &compose("shop", "killed"), "sleep 900");
    podman.docker(&["stop", "-t", "0", "stopped"]);
    podman.namespaces.shell(&format!("kill -9 {}", podman.pid("killed"))).unwrap();
    podman.run("sick", &["--health-cmd", "echo db down; exit 1", "--health-retries", "1"], "sleep 900");
    // Only systemd's timers would run its probes.
    for _ in 0..3 {
        podman.attempt(&["healthcheck", "run", "sick"]);
    }
    podman.plant("job", "", "exit 2");
    for name in ["hungry", "killed", "job"] {
        podman.wait_for(name, "{{.State.Status}}", "exited");
    }
    podman.docker(&["rm", "job"]);
    podman.wait_for("retried", "{{.State.Status}} {{.RestartCount}}", "exited 2");
    podman.plant("loop", "--restart always", crash);
    podman.wait_for("loop", "{{ge .RestartCount 4}}", "true");

    let mut session = session(&podman).await;
    let mut beginnings = Vec::new();
    // A loop reads "running" or "exited", as the moment has it.
    for _ in 0..5 {
        let report = session.answer("diagnose", json!({"since": "10m", "limit": 50})).await;
        let expected = [
            ("retried", "critical", "given up after 2 restarts: exited with code 3; last error: FATAL no config"),
            ("hungry", "critical", "OOM"),
            ("broken", "critical", "could not start"),
            ("killed", "critical", "down: exited with code 137"),
            ("sick", "critical", "3 failed probes in a row: db down"),
            ("loop", "critical", "crash loop"),
        ];
        assert_ongoing(&report, &expected);
        assert_mentions(about(&report, "job"), &["since removed", "exited with code 2"]);
        assert_mentions(about(&report, "stopped"), &["info", "stopped on request"]);
        beginnings.push(time(&about(&report, "loop")["since"]));
    }
    assert!(beginnings.is_sorted_by(|earlier, later| earlier >= later), "{beginnings:?}");

    let sick = session.answer("inspect_docker_container", json!({"name": "sick"})).await;
    let events = rows(&sick["events"]);
    assert_eq!(events.iter().map(|row| &row["event"]).collect::<Vec<_>>(), ["health_status: unhealthy", "start"]);
    let logs = session.answer("get_logs", json!({"container": "retried"})).await;
    assert_mentions(logs["summary"].clone(), &["3 errors", "FATAL no config"]);
}

#[tokio::test]
#[ignore = "needs podman"]
async fn cpu_is_measured_and_compared_with_the_limit() {
    let podman = Podman::start();
    podman.plant("busy", "--cpus 0.05", "while :; do :; done");
    podman.plant("idle", "--cpus 0.05 -m 64m -e DSN=hunter2", "sleep 900");

    let mut session = session(&podman).await;
    let listing = session.answer("list_docker_containers", json!({})).await;
    let cpu = |place: usize| rows(&listing["containers"])[place]["cpu_percent_of_core"].as_f64().unwrap();
    assert!((3.0..8.0).contains(&cpu(0)) && cpu(1) < 1.0, "{listing}");
    assert_mentions(listing, &["Podman does not report throttling", r#""engine":"Podman "#]);
    assert_ongoing(&session.answer("diagnose", json!({})).await, &[("busy", "warning", "at its limit of 0.05 CPU")]);
    let idle = session.answer("inspect_docker_container", json!({"name": "idle"})).await;
    assert!(!idle.to_string().contains("hunter2"), "{idle}");
    assert_mentions(idle, &[r#""DSN""#, r#""memory_limit_mib":64"#]);
}

#[tokio::test]
#[ignore = "needs podman"]
async fn a_service_that_a_reboot_left_down_is_found_through_the_users_runtime_folder() {
    let mut podman = Podman::start();
    podman.plant("web", "--restart always", "sleep 900");
    podman.plant("retired", "--restart always", "sleep 900");
    podman.plant("shell", "", "sleep 900");
    podman.docker(&["stop", "-t", "0", "retired"]);
    podman.reboot();

    // Its /run is its own, so this is the only socket in any of the usual places.
    let socket = podman.host().replace("unix://", "");
    podman.namespaces.shell(&format!("mkdir -p /run/user/0/podman; ln -s {socket} /run/user/0/podman")).unwrap();
    let settings = ["MCP_SERVERS_HOST_ENABLED=false", "MCP_SERVERS_DIAGNOSE_SOURCE_TIMEOUT_SECONDS=30"];
    let server = [&["env", "-u", "DOCKER_HOST"], &settings[..], &[env!("CARGO_BIN_EXE_mcp-infra")]].concat();
    let report = podman.namespaces.answer(&server, "diagnose").await;
    assert_ongoing(&report, &[("web", "critical", "Podman has not started it again")]);
}
