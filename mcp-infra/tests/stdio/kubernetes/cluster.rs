//! A mock API server, and objects in the shape that a real one gives.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
use mcp_common::testing::Sandbox;
use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

pub(crate) const SECRET: &str = "plum-otter-lantern";
pub(crate) const LONG_AGO: &str = "2020-01-01T00:00:00Z";

pub(crate) fn minutes_ago(minutes: i64) -> String {
    format!("{:.0}", Timestamp::now() - SignedDuration::from_mins(minutes))
}

fn metadata(name: &str) -> Value {
    json!({"name": name, "namespace": "shop", "uid": name, "creationTimestamp": LONG_AGO})
}

fn pod_spec() -> Value {
    let container = json!({"name": "main", "image": "shop:1", "env": [{"name": "PHRASE", "value": SECRET}]});
    json!({"nodeName": "node-1", "containers": [container]})
}

pub(crate) fn condition(name: &str, status: &str) -> Value {
    json!({"type": name, "status": status, "lastTransitionTime": LONG_AGO})
}

pub(crate) fn node(name: &str, ready: &str) -> Value {
    json!({"metadata": {"name": name, "creationTimestamp": LONG_AGO}, "status": {"conditions": [condition("Ready", ready)]}})
}

pub(crate) fn deployment(name: &str, replicas: usize) -> Value {
    let template = json!({"metadata": {"labels": {"app": name}}, "spec": pod_spec()});
    json!({"metadata": metadata(name), "spec": {"replicas": replicas, "template": template}, "status": {}})
}

pub(crate) fn service(name: &str) -> Value {
    json!({"metadata": metadata(name), "spec": {"selector": {"app": name}, "clusterIP": "203.0.113.9"}})
}

/// A ready one of a Deployment.
pub(crate) fn pod(app: &str, number: usize) -> Value {
    let mut metadata = metadata(&format!("{app}-5d8f-{number}"));
    metadata["labels"] = json!({"app": app, "pod-template-hash": "5d8f"});
    metadata["ownerReferences"] = json!([{"kind": "ReplicaSet", "name": format!("{app}-5d8f"), "controller": true}]);
    let main = json!({"name": "main", "ready": true, "restartCount": 0, "state": {"running": {"startedAt": LONG_AGO}}});
    let status = json!({"phase": "Running", "conditions": [condition("Ready", "True")], "containerStatuses": [main]});
    json!({"metadata": metadata, "spec": pod_spec(), "status": status})
}

pub(crate) fn exit(code: i64, reason: &str, minutes: i64) -> Value {
    let (start, end) = (minutes_ago(minutes + 1), minutes_ago(minutes));
    json!({"terminated": {"exitCode": code, "reason": reason, "startedAt": start, "finishedAt": end}})
}

pub(crate) fn crashing(app: &str, number: usize) -> Value {
    let mut pod = pod(app, number);
    pod["status"]["conditions"] = json!([condition("Ready", "False")]);
    pod["status"]["containerStatuses"] = json!([{"name": "main", "ready": false, "restartCount": 7,
        "state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": exit(3, "Error", 1)}]);
    pod
}

pub(crate) fn warning(pod: &str, reason: &str, message: &str) -> Value {
    let about = json!({"kind": "Pod", "namespace": "shop", "name": pod, "uid": pod});
    json!({"metadata": metadata("event"), "involvedObject": about, "reason": reason, "message": message, "count": 9})
}

/// Each kind's objects, by its name in a path. Unless they are given, there is one ready node and one namespace.
pub(crate) async fn serving(objects: impl IntoIterator<Item = (&'static str, Vec<Value>)>) -> MockServer {
    let usual = [("nodes", vec![node("node-1", "True")]), ("namespaces", vec![json!({"metadata": metadata("shop")})])];
    let objects: HashMap<&str, Vec<Value>> = usual.into_iter().chain(objects).collect();
    let reply = move |request: &Request| {
        let (path, asked) = (request.url.path(), request.url.query_pairs().collect::<HashMap<_, _>>());
        let kind = path.rsplit('/').next().unwrap();
        if kind == "log" {
            let is_crash = asked.contains_key("previous") || path.contains("/mailer-");
            let line = if is_crash { "FATAL cannot open /etc/mailer.key" } else { "served a page" };
            return ResponseTemplate::new(200).set_body_string(format!("{} {line}\n", minutes_ago(1)));
        }
        let is_elsewhere = path.contains("/namespaces/") && !path.contains("/namespaces/shop/");
        let all = objects.get(kind).filter(|_| !is_elsewhere).map_or(&[][..], Vec::as_slice);
        let from = asked.get("continue").map_or(0, |token| token.parse().unwrap());
        let to = all.len().min(from + asked["limit"].parse::<usize>().unwrap());
        let metadata = if to < all.len() { json!({"continue": to.to_string()}) } else { json!({}) };
        ResponseTemplate::new(200).set_body_json(json!({"metadata": metadata, "items": all[from..to]}))
    };
    let server = MockServer::builder().start().await;
    Mock::given(any()).respond_with(reply).mount(&server).await;
    server
}

pub(crate) async fn healthy() -> MockServer {
    let pods = vec![pod("web", 0)];
    serving([("pods", pods), ("deployments", vec![deployment("web", 1)]), ("services", vec![service("web")])]).await
}

/// Writes `~/.kube/config`, with a context for each server. The first is the current one.
pub(crate) fn write_kubeconfig(sandbox: &Sandbox, servers: &[(&str, &str)], user: &Value) {
    let cluster = |(name, url): &(&str, &str)| json!({"name": name, "cluster": {"server": url}});
    let context = |(name, _): &(&str, &str)| json!({"name": name, "context": {"cluster": name, "user": "me"}});
    let kubeconfig = json!({
        "current-context": servers[0].0,
        "clusters": servers.iter().map(cluster).collect::<Value>(),
        "contexts": servers.iter().map(context).collect::<Value>(),
        "users": [{"name": "me", "user": user}],
    });
    std::fs::create_dir_all(sandbox.home().join(".kube")).unwrap();
    std::fs::write(sandbox.home().join(".kube/config"), kubeconfig.to_string()).unwrap();
}

/// Nothing but Kubernetes can sway its verdict.
pub(crate) fn sandbox(keys: &str) -> Sandbox {
    let others = "[host]\nenabled = false\n[docker]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 40";
    crate::sandbox().config(format!("{others}\n[kubernetes]\n{keys}"))
}

pub(crate) fn watching(cluster: &MockServer) -> Sandbox {
    let sandbox = sandbox("enabled = true");
    write_kubeconfig(&sandbox, &[("home", &cluster.uri())], &json!({}));
    sandbox
}
