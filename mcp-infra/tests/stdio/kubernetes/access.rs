//! Which clusters are read, and with what credentials.

use std::fs;

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::json;
use wiremock::matchers::path_regex;
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::cluster::{SECRET, crashing, healthy, sandbox, serving, watching, write_kubeconfig};
use crate::mocks::ask;

async fn last_authorization(cluster: &MockServer) -> String {
    let requests = cluster.received_requests().await.unwrap();
    requests.last().unwrap().headers["authorization"].to_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_kubeconfig_is_not_used_unasked_and_the_answer_says_how_to_switch_it_on() {
    let (cluster, sandbox) = (healthy().await, sandbox(""));
    write_kubeconfig(&sandbox, &[("home", &cluster.uri())], &json!({}));
    let mut session = sandbox.start(Era::Stateless).await;
    let advice = ["`enabled = true`", "[kubernetes]"];
    assert_mentions(session.answer("diagnose", json!({})).await["not_checked"].to_string(), &advice);
    assert_mentions(session.error("list_workloads", json!({})).await, &advice);
    assert!(cluster.received_requests().await.unwrap().is_empty());
}

#[tokio::test]
async fn each_context_is_judged_and_one_that_is_down_holds_up_no_other() {
    let (home, prod) = (healthy().await, serving([("pods", vec![crashing("mailer", 0)])]).await);
    let sandbox = sandbox("enabled = true\ncontexts = ['home', 'arn:cluster/prod', 'gone']");
    let servers = [
        ("home", &*home.uri()),
        ("arn:cluster/prod", &prod.uri()),
        ("gone", &sandbox.dead_url()),
        ("other", &home.uri()),
    ];
    write_kubeconfig(&sandbox, &servers, &json!({}));
    let mut session = sandbox.start(Era::Stateless).await;
    let report = session.answer("diagnose", json!({})).await;
    assert_eq!(rows(&report["findings"])[0]["subject"], "deployment shop/mailer in arn:cluster/prod");
    assert_mentions(report["failed"].to_string(), &["Kubernetes (gone)"]);
    let listed = session.answer("list_workloads", json!({"context": "prod"})).await;
    assert_eq!(rows(&listed["workloads"]).len(), 1, "{listed}");
    assert_mentions(
        session.answer("list_workloads", json!({})).await["summary"].clone(),
        &["Incomplete", "2 workloads"],
    );
    assert_mentions(session.error("list_workloads", json!({"context": "other"})).await, &["no one configured context"]);
}

#[tokio::test]
async fn a_kind_that_the_account_may_not_list_rules_out_ok() {
    let cluster = healthy().await;
    let refusal = ResponseTemplate::new(403).set_body_json(json!({"kind": "Status", "message": "nodes is forbidden"}));
    Mock::given(path_regex("/nodes$")).respond_with(refusal).with_priority(1).mount(&cluster).await;
    let report = ask(&watching(&cluster), "diagnose", json!({})).await;
    assert_eq!(report["verdict"], "unknown");
    assert_mentions(report["not_checked"].to_string(), &["may not list nodes"]);
}

#[tokio::test]
async fn the_files_in_kubeconfig_are_merged_and_a_changed_token_is_used() {
    let (cluster, sandbox) = (healthy().await, sandbox("enabled = true"));
    write_kubeconfig(&sandbox, &[("home", &cluster.uri())], &json!({"token": "the-one-that-loses"}));
    let (first, second) = (sandbox.home().join("user.yaml"), sandbox.home().join(".kube/config"));
    let sandbox = sandbox.env("KUBECONFIG", std::env::join_paths([&first, &second]).unwrap().to_str().unwrap());
    let mut session = sandbox.start(Era::Stateless).await;
    for token in ["monday-token", "tuesday-token"] {
        fs::write(&first, format!("users:\n- name: me\n  user:\n    token: {token}\n")).unwrap();
        assert_eq!(session.answer("diagnose", json!({})).await["verdict"], "ok");
        assert_eq!(last_authorization(&cluster).await, format!("Bearer {token}"));
    }
    fs::write(&first, format!("users:\n- name: me\n  user: {{token: {SECRET}\n")).unwrap();
    let error = session.error("list_workloads", json!({})).await;
    assert!(error.contains("user.yaml") && !error.contains(SECRET), "{error}");
}

#[cfg(unix)]
#[tokio::test]
async fn a_plugin_signs_in_once_and_cannot_read_the_protocol() {
    let (cluster, sandbox) = (healthy().await, sandbox("enabled = true"));
    let version = "client.authentication.k8s.io/v1";
    let plugin = |script: &str| json!({"exec": {"apiVersion": version, "command": "/bin/sh", "args": ["-c", script]}});
    let credential = json!({"apiVersion": version, "kind": "ExecCredential", "status": {"token": SECRET}});
    let script = format!("read -r line; echo run >>\"$HOME/runs\"; echo '{credential}'");
    write_kubeconfig(&sandbox, &[("home", &cluster.uri())], &plugin(&script));
    let mut session = sandbox.start(Era::Stateless).await;
    for _ in 0..2 {
        assert_eq!(session.answer("diagnose", json!({})).await["verdict"], "ok");
    }
    assert_eq!(last_authorization(&cluster).await, format!("Bearer {SECRET}"));
    assert_eq!(fs::read_to_string(sandbox.home().join("runs")).unwrap(), "run\n");

    let script = format!("echo {SECRET}; echo the SSO session has expired >&2; exit 1");
    write_kubeconfig(&sandbox, &[("home", &cluster.uri())], &plugin(&script));
    let error = session.error("list_workloads", json!({})).await;
    assert!(error.contains("the SSO session has expired") && !error.contains(SECRET), "{error}");
}

#[tokio::test]
async fn two_contexts_of_one_cluster_count_its_faults_once() {
    let cluster = serving([("pods", vec![crashing("mailer", 0)])]).await;
    let sandbox = sandbox("enabled = true\ncontexts = ['reader', 'admin']");
    write_kubeconfig(&sandbox, &[("reader", &cluster.uri()), ("admin", &cluster.uri())], &json!({}));
    let mut session = sandbox.start(Era::Stateless).await;
    let report = session.answer("diagnose", json!({})).await;
    assert_eq!(rows(&report["findings"]).len(), 1, "{report}");
    assert_mentions(report["notes"].clone(), &["admin leads to the same cluster as reader"]);
    let listed = session.answer("list_workloads", json!({})).await;
    assert_eq!(rows(&listed["workloads"]).len(), 1, "{listed}");
}
