//! Which stopped containers are down, with the engine's events and without them.

use mcp_common::testing::{Era, Session, assert_mentions, rows};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::dockerd::Dockerd;
use crate::engine_cli::compose;
use crate::findings::{about, assert_ongoing, moment, time, wait_until_past};

/// As a shell reports a child that SIGTERM ended.
const OBEYS_SIGTERM: &str = "trap 'exit 143' TERM; touch /ready; sleep 900 & wait";

async fn session(engine: &Dockerd) -> Session {
    let config = "[host]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 30";
    crate::sandbox().config(config).env("DOCKER_HOST", engine.host()).start(Era::Stateless).await
}

fn kill_from_outside(engine: &Dockerd, name: &str) {
    kill_process(Pid::from_raw(engine.pid(name)).unwrap(), Signal::KILL).unwrap();
    engine.wait_for(name, "{{.State.Status}}", "exited");
}

#[tokio::test]
#[ignore = "needs dockerd"]
async fn a_service_is_down_however_long_ago_it_failed_and_a_job_is_not() {
    let engine = Dockerd::start();
    let crash = "echo FATAL no config >&2; echo bye; exit 3";
    engine.plant("worker", &format!("--restart on-failure:4 {}", compose("shop", "worker")), "false");
    engine.plant("api", &compose("shop", "api"), crash);
    engine.plant("migrate", &compose("shop", "migrate"), "true");
    engine.plant("run", &format!("{} -l com.docker.compose.oneoff=True", compose("shop", "api")), crash);
    engine.plant("job", "", crash);
    engine.fail_to_start("broken", &["--restart", "always"]);
    engine.fail_to_start("typo", &[]);
    engine.plant("frozen", "", "sleep 900");
    engine.docker(&["pause", "frozen"]);
    for name in ["worker", "api", "migrate", "run", "job"] {
        engine.wait_for(name, "{{.State.Status}}", "exited");
    }
    let afterwards = moment().await.to_string();

    let mut session = session(&engine).await;
    let lasting = [
        ("worker", "critical", "down, given up after 4 restarts: exited with code 1"),
        ("api", "critical", "down: exited with code 3; last error: FATAL no config"),
        ("broken", "critical", "could not start"),
        ("frozen", "warning", "paused"),
    ];
    let jobs = [("run", "warning", "code 3"), ("job", "warning", "code 3"), ("typo", "warning", "could not start")];
    assert_ongoing(&session.answer("diagnose", json!({"limit": 50})).await, &[&lasting[..], &jobs].concat());
    assert_ongoing(&session.answer("diagnose", json!({"since": afterwards})).await, &lasting);
    engine.forget_events();
    assert_ongoing(&session.answer("diagnose", json!({"since": afterwards})).await, &lasting);
    let api = session.answer("inspect_docker_container", json!({"name": "api"})).await;
    assert_mentions(api["summary"].clone(), &["Problem: down", "FATAL no config"]);
    assert!(api.get("notes").is_none(), "{api}");
}

#[tokio::test]
#[ignore = "needs dockerd"]
async fn a_signal_is_a_stop_only_where_something_shows_it() {
    let engine = Dockerd::start();
    engine.plant("web", &compose("shop", "web"), "sleep 900");
    engine.plant("db", &compose("shop", "db"), "sleep 900");
    engine.plant("plain", "", "sleep 900");
    engine.plant("always", "--restart always", "sleep 900");
    engine.plant("retrying", "--restart on-failure:3", "sleep 900");
    engine.plant("blog", &compose("blog", "app"), "sleep 900");
    engine.plant("cache", &compose("blog", "cache"), "sleep 900");
    engine.plant("polite", "", OBEYS_SIGTERM);
    engine.docker(&["exec", "polite", "sh", "-c", "until test -e /ready; do sleep 0.1; done"]);
    engine.docker(&["stop", "-t", "60", "polite"]);
    engine.docker(&["stop", "-t", "0", "always", "retrying", "blog", "cache"]);
    kill_from_outside(&engine, "db");
    kill_from_outside(&engine, "plain");
    let afterwards = moment().await.to_string();

    let mut session = session(&engine).await;
    let known = session.answer("diagnose", json!({})).await;
    assert_ongoing(&known, &[("db", "critical", "down: exited with code 137"), ("plain", "warning", "down")]);
    assert!(!known.to_string().contains("unexplained"), "{known}");

    engine.forget_events();
    let forgotten = session.answer("diagnose", json!({})).await;
    let unexplained = |name| (name, "warning", "unexplained exit with code 137");
    assert_ongoing(&forgotten, &[unexplained("db"), unexplained("plain")]);
    assert_mentions(forgotten["not_checked"].clone(), &["blog, cache and polite ended by a signal"]);
    assert_ongoing(&session.answer("diagnose", json!({"since": afterwards})).await, &[unexplained("db")]);

    let listed = rows(&session.answer("list_docker_containers", json!({"all": true, "limit": 50})).await["containers"]);
    let requested = listed.iter().filter(|row| row.to_string().contains("on request"));
    assert_eq!(requested.map(|row| &row["name"]).collect::<Vec<_>>(), ["always", "retrying"]);
    let plain = session.answer("inspect_docker_container", json!({"name": "plain"})).await;
    assert_mentions(plain, &["Problem: unexplained exit", "remembers events only from"]);
    let cache = session.answer("inspect_docker_container", json!({"name": "cache"})).await["summary"].to_string();
    assert!(cache.contains("as with `compose stop`") && !cache.contains("Problem"), "{cache}");

    engine.docker(&["rm", "db", "plain"]);
    let summary = session.answer("diagnose", json!({})).await["summary"].take();
    assert_mentions(summary, &["unexplained container exits"]);
}

#[tokio::test]
#[ignore = "needs dockerd"]
async fn a_past_fault_ends_when_it_was_mended_and_a_later_one_is_left_out() {
    let engine = Dockerd::start();
    engine.plant("mended", &compose("shop", "mended"), "test -e /tried && sleep 900; touch /tried; exit 3");
    engine.plant("down", &compose("shop", "down"), "exit 3");
    engine.plant("later", &compose("shop", "later"), "sleep 900");
    let probe = ["--health-cmd", "test -e /well", "--health-interval", "8s", "--health-retries", "1"];
    engine.run("healed", &probe, "sleep 900");
    engine.wait_for("healed", "{{.State.Health.Status}}", "unhealthy");
    for name in ["mended", "down"] {
        engine.wait_for(name, "{{.State.Status}}", "exited");
    }
    let then = moment().await;
    engine.docker(&["start", "mended"]);
    engine.docker(&["exec", "healed", "touch", "/well"]);
    kill_from_outside(&engine, "later");
    engine.wait_for("healed", "{{.State.Health.Status}}", "healthy");
    wait_until_past(then).await;

    let instant = json!({"since": then.to_string(), "until": then.to_string()});
    let past = session(&engine).await.answer("diagnose", instant).await;
    assert_ongoing(&past, &[("down", "critical", "down: exited with code 3")]);
    assert_eq!(rows(&past["findings"]).len(), 3, "{past}");
    for (name, evidence) in [("mended", "exited with code 3"), ("healed", "turned unhealthy")] {
        let finding = about(&past, name);
        assert!(finding["evidence"] == evidence && time(&finding["ended"]) > then, "{finding}");
    }
}
