use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::json;
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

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
    let mock = MockServer::start().await;
    for (at, body) in replies {
        Mock::given(path(at)).respond_with(ResponseTemplate::new(200).set_body_json(body)).mount(&mock).await;
    }
    let sandbox = crate::sandbox().config(format!("[docker]\nhost = 'tcp://{}'", mock.address()));
    let mut session = sandbox.start(Era::Stateless).await;
    let answer = session.answer("list_docker_containers", json!({})).await;
    let web = &rows(&answer["containers"])[0];
    assert_eq!(json!([web["cpu_percent"], web["memory_percent_of_limit"]]).to_string().replace(".0", ""), "[150,50]");
    assert_eq!(web["ports"], "*:8080->80/tcp");
    assert_mentions(answer, &["API 1.47", "`host` in [docker]", "events were not read"]);
    assert_mentions(session.error("inspect_docker_container", json!({"name": "../info"})).await, &["no container"]);
}

#[tokio::test]
async fn a_named_engine_that_is_down_has_failed_and_one_switched_off_is_absent() {
    for (enabled, list, said) in
        [(true, "failed", "from DOCKER_HOST"), (false, "not_checked", "Docker: it is switched off")]
    {
        let sandbox = crate::sandbox().config(format!("[host]\nenabled = false\n[docker]\nenabled = {enabled}"));
        assert_mentions(sandbox.start(Era::Stateless).await.answer("diagnose", json!({})).await[list].take(), &[said]);
    }
}
