use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::json;
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::mocks::{START, ask, serving};
use crate::sandbox;

#[tokio::test]
async fn a_new_engine_with_cgroup_v2_and_ports_is_read() {
    let port = |address| json!({"IP": address, "PrivatePort": 80, "PublicPort": 8080, "Type": "tcp"});
    let ports = json!([port("0.0.0.0"), port("::"), {"PrivatePort": 9000, "Type": "tcp"}]);
    let details = json!({"Created": "2025-01-01T00:00:00Z", "RestartCount": 0, "Config": {"Env": null},
        "State": {"Status": "running", "StartedAt": "2025-01-01T00:00:01Z"}, "HostConfig": {"Memory": 200 << 20}});
    let stats = json!({"read": "2025-01-02T00:00:01Z", "preread": "2025-01-02T00:00:00Z",
        "cpu_stats": {"cpu_usage": {"total_usage": 1_600_000_000}}, "precpu_stats": {"cpu_usage": {"total_usage": 100_000_000}},
        "memory_stats": {"usage": 150 << 20, "stats": {"inactive_file": 50 << 20}}});
    let replies = [
        ("/version", json!({"Version": "29.0.0", "ApiVersion": "1.52", "MinAPIVersion": "1.44"})),
        (
            "/v1.47/containers/json",
            json!([{"Id": "ab12", "Names": ["/web"], "Image": "nginx", "State": "running", "Ports": ports}]),
        ),
        ("/v1.47/containers/web/json", details),
        ("/v1.47/containers/web/stats", stats),
    ];
    let mock = serving(&replies).await;
    let sandbox = sandbox().config(format!("[docker]\nhost = 'tcp://{}'", mock.address()));
    let mut session = sandbox.start(Era::Stateless).await;
    let answer = session.answer("list_docker_containers", json!({})).await;
    let web = &rows(&answer["containers"])[0];
    assert_eq!(
        json!([web["cpu_percent_of_core"], web["memory_percent_of_limit"]]).to_string().replace(".0", ""),
        "[150,50]"
    );
    assert_eq!(web["ports"], "*:8080->80/tcp");
    assert_mentions(answer, &["API 1.47", "`host` in [docker]", "events were not read"]);
    assert_mentions(session.error("inspect_docker_container", json!({"name": "../info"})).await, &["no container"]);
}

#[tokio::test]
async fn a_named_engine_that_is_down_has_failed_and_one_switched_off_is_absent() {
    for (enabled, list, said) in
        [(true, "failed", "from DOCKER_HOST"), (false, "not_checked", "Docker: it is switched off")]
    {
        let sandbox = sandbox().config(format!("[host]\nenabled = false\n[docker]\nenabled = {enabled}"));
        assert_mentions(sandbox.start(Era::Stateless).await.answer("diagnose", json!({})).await[list].take(), &[said]);
    }
}

#[tokio::test]
async fn several_containers_are_asked_about_together() {
    let listed = ["api", "db", "web"].map(|name| json!({"Id": name, "Names": [name], "Image": "x", "State": "exited"}));
    let details = |is_oom: bool| {
        json!({"Created": START, "RestartCount": 0, "Config": {"Env": null}, "HostConfig": {"LogConfig": {"Type": "none"}},
            "State": {"Status": "exited", "ExitCode": 137, "OOMKilled": is_oom, "StartedAt": START, "FinishedAt": START}})
    };
    let engine = serving(&[
        ("/version", json!({"Version": "29.0.0", "ApiVersion": "1.47"})),
        ("/v1.47/containers/json", json!(listed)),
        ("/v1.47/containers/api/json", details(true)),
        ("/v1.47/containers/db/json", details(false)),
    ])
    .await;
    for (name, status) in [("api", 200), ("db", 501)] {
        let logs = path(format!("/v1.47/containers/{name}/logs"));
        Mock::given(logs).respond_with(ResponseTemplate::new(status)).mount(&engine).await;
    }
    let sandbox = sandbox().env("DOCKER_HOST", engine.uri());
    let both = rows(&ask(&sandbox, "list_docker_containers", json!({"name": "api, db"})).await["containers"]);
    assert_eq!(both.len(), 2);
    assert_mentions(both[0]["stopped"].clone(), &["lack of memory"]);
    assert_mentions(both[1]["stopped"].clone(), &["no OOM kill recorded"]);
    let requests = engine.received_requests().await.unwrap();
    assert_eq!(requests.iter().filter(|request| request.url.path().ends_with("/api/json")).count(), 1);
    let logs = ask(&sandbox, "get_logs", json!({"container": "db,api,db"})).await;
    assert_mentions(logs, &["containers api and db in", "logs of db, whose log driver"]);
    let notes = ask(&sandbox, "get_logs", json!({"container": "api,db,web"})).await["notes"].take();
    assert_mentions(notes, &["Could not read db: ", "Could not read web: "]);
}

#[tokio::test]
async fn a_service_that_failed_long_ago_is_down_in_every_tool() {
    let listed = ["db", "job"].map(|name| json!({"Id": name, "Names": [name], "Image": "x", "State": "exited"}));
    let killed = |restarts: u32, policy: &str| {
        json!({"Created": START, "RestartCount": restarts, "Config": {},
            "HostConfig": {"RestartPolicy": {"Name": policy, "MaximumRetryCount": restarts}},
            "State": {"Status": "exited", "ExitCode": 137, "OOMKilled": true, "StartedAt": START, "FinishedAt": START}})
    };
    let engine = serving(&[
        ("/version", json!({"Version": "29.0.0", "ApiVersion": "1.47"})),
        ("/v1.47/containers/json", json!(listed)),
        ("/v1.47/containers/db/json", killed(5, "on-failure")),
        ("/v1.47/containers/job/json", killed(0, "no")),
    ])
    .await;
    let sandbox = sandbox().config("[host]\nenabled = false").env("DOCKER_HOST", engine.uri());
    let down = "down, given up after 5 restarts: killed for lack of memory";
    for period in [json!({}), json!({"since": "5m"}), json!({"until": "2d"})] {
        let report = ask(&sandbox, "diagnose", period).await;
        assert_eq!(rows(&report["findings"]).len(), 1, "{report}");
        assert_mentions(report, &[r#""verdict":"critical""#, "container db", down]);
    }
    let listing = ask(&sandbox, "list_docker_containers", json!({})).await;
    assert_eq!(rows(&listing["containers"]).len(), 1, "{listing}");
    assert_mentions(listing, &["In trouble: db (down)", down]);
    assert_mentions(ask(&sandbox, "inspect_docker_container", json!({"name": "db"})).await, &["Problem: down"]);
}

#[tokio::test]
async fn where_podman_does_not_say_who_stopped_a_container_a_missing_event_proves_nothing() {
    let now = jiff::Timestamp::now() - jiff::SignedDuration::from_mins(1);
    let details = json!({"Created": START, "RestartCount": 0, "Config": {}, "HostConfig": {},
        "State": {"Status": "exited", "ExitCode": 143, "StartedAt": START, "FinishedAt": now.to_string()}});
    let death = json!({"Type": "container", "Action": "die", "timeNano": now.as_second() * 1_000_000_000,
        "Actor": {"ID": "a", "Attributes": {"name": "web", "exitCode": "143"}}});
    // Behind a proxy that passes only Docker's paths.
    let engine = serving(&[
        ("/version", json!({"Version": "5.8.2", "ApiVersion": "1.44", "Components": [{"Name": "Podman Engine"}]})),
        ("/v1.44/containers/json", json!([{"Id": "a", "Names": ["/web"], "Image": "x", "State": "exited"}])),
        ("/v1.44/containers/web/json", details),
        ("/v1.44/events", death),
    ])
    .await;
    let sandbox = sandbox().config("[host]\nenabled = false").env("DOCKER_HOST", engine.uri());
    let report = ask(&sandbox, "diagnose", json!({})).await;
    assert!(report.get("findings").is_none(), "{report}");
    assert_mentions(report["summary"].clone(), &["unexplained container exits"]);
}

#[tokio::test]
async fn advice_names_no_key_that_the_docker_section_lacks() {
    let proxy = MockServer::builder().start().await;
    Mock::given(path("/version")).respond_with(ResponseTemplate::new(403)).mount(&proxy).await;
    let not_docker = MockServer::builder().start().await;
    let cases = [(sandbox().dead_url(), "Is it running?"), (proxy.uri(), "socket proxy"), (not_docker.uri(), "404")];
    for (host, said) in cases {
        let mut session = sandbox().env("DOCKER_HOST", host).start(Era::Stateless).await;
        let error = session.error("list_docker_containers", json!({})).await;
        assert!(error.contains(said) && !error.contains("`url`") && !error.contains("`token`"), "{error}");
    }
}
