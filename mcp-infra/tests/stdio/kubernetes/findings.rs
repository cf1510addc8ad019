//! What is a problem in a cluster, and what is one problem.

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::{Value, json};

use super::cluster::{
    LONG_AGO, SECRET, condition, crashing, deployment, exit, healthy, minutes_ago, node, pod, service, serving,
    warning, watching,
};
use crate::mocks::{self, ask, success};

async fn diagnosed(objects: impl IntoIterator<Item = (&'static str, Vec<Value>)>) -> Value {
    ask(&watching(&serving(objects).await), "diagnose", json!({})).await
}

fn only_finding(report: &Value) -> Value {
    let findings = rows(&report["findings"]);
    assert_eq!(findings.len(), 1, "{report}");
    findings[0].clone()
}

#[tokio::test]
async fn fifty_crashing_replicas_with_their_service_and_alerts_are_one_row() {
    let pods = (0..50).map(|number| crashing("mailer", number)).collect();
    let owners = [("deployments", vec![deployment("mailer", 50)]), ("services", vec![service("mailer")])];
    let cluster = serving([("pods", pods)].into_iter().chain(owners)).await;
    let rule = |name: &str, query: &str, label: &str, objects: Vec<String>| {
        let labels = |object| json!({"alertname": name, "severity": "warning", "namespace": "shop", label: object});
        let alert = |object| json!({"labels": labels(object), "state": "firing", "activeAt": LONG_AGO});
        json!({"name": name, "type": "alerting", "health": "ok", "query": query, "alerts": objects.into_iter().map(alert).collect::<Value>()})
    };
    let replicas = (0..50).map(|number| format!("mailer-5d8f-{number}")).collect();
    let rules = [
        rule("KubePodCrashLooping", "kube_pod_container_status_waiting_reason > 0", "pod", replicas),
        rule("ReplicasMismatch", "kube_deployment_spec_replicas > 0", "deployment", vec!["mailer".to_owned()]),
    ];
    let store = mocks::serving(&[("/api/v1/rules", success(json!({"groups": [{"name": "g", "rules": rules}]})))]).await;
    let finding =
        only_finding(&ask(&watching(&cluster).env("PROMETHEUS_URL", store.uri()), "diagnose", json!({})).await);
    assert_eq!((&finding["subject"], &finding["severity"]), (&json!("deployment shop/mailer"), &json!("critical")));
    let told = ["0 of 50 ready", "FATAL cannot open /etc/mailer.key", "KubePodCrashLooping", "ReplicasMismatch"];
    assert_mentions(finding["evidence"].clone(), &told);
}

#[tokio::test]
async fn pods_on_a_dead_node_belong_to_the_node() {
    let pods = vec![pod("web", 0), crashing("mailer", 0)];
    let deployments = vec![deployment("web", 1), deployment("mailer", 1)];
    let report =
        diagnosed([("pods", pods), ("deployments", deployments), ("nodes", vec![node("node-1", "Unknown")])]).await;
    assert_mentions(only_finding(&report).to_string(), &["Kubernetes node node-1", "critical", "2 pods"]);
}

#[tokio::test]
async fn old_events_and_old_restarts_on_a_healthy_pod_are_no_fire() {
    let restarted = |minutes| {
        let mut pod = pod("web", 0);
        pod["status"]["containerStatuses"][0]["restartCount"] = 40.into();
        pod["status"]["containerStatuses"][0]["lastState"] = exit(137, "OOMKilled", minutes);
        let events = vec![warning("web-5d8f-0", "FailedMount", "secret \"key\" not found")];
        [("pods", vec![pod]), ("deployments", vec![deployment("web", 1)]), ("events", events)]
    };
    assert_eq!(diagnosed(restarted(600)).await["verdict"], "ok");
    assert_mentions(only_finding(&diagnosed(restarted(20)).await).to_string(), &["warning", "restarted", "OOMKilled"]);
}

#[tokio::test]
async fn a_failed_run_of_a_cron_job_counts_until_one_succeeds() {
    let metadata = |name| json!({"name": name, "namespace": "shop", "creationTimestamp": LONG_AGO});
    let mut failure = condition("Failed", "True");
    failure["lastTransitionTime"] = minutes_ago(300).into();
    failure["message"] = "Job was active longer than specified deadline".into();
    let mut job = json!({"metadata": metadata("backup-291"), "spec": {}, "status": {"conditions": [failure]}});
    job["metadata"]["ownerReferences"] = json!([{"kind": "CronJob", "name": "backup", "controller": true}]);
    let objects = |minutes| {
        let status = json!({"lastSuccessfulTime": minutes_ago(minutes)});
        let cron = json!({"metadata": metadata("backup"), "spec": {"schedule": "@hourly"}, "status": status});
        [("jobs", vec![job.clone()]), ("cronjobs", vec![cron])]
    };
    assert_mentions(only_finding(&diagnosed(objects(360)).await).to_string(), &["CronJob shop/backup", "deadline"]);
    assert_eq!(diagnosed(objects(240)).await["verdict"], "ok");
}

#[tokio::test]
async fn a_fault_on_the_last_page_is_found() {
    let pods = (0..1200).map(|number| pod("web", number)).chain([crashing("mailer", 0)]).collect();
    let report =
        diagnosed([("pods", pods), ("deployments", vec![deployment("web", 1200), deployment("mailer", 1)])]).await;
    assert_eq!(only_finding(&report)["subject"], "deployment shop/mailer");
    assert_mentions(report["checked"].to_string(), &["1201 pods"]);
}

#[tokio::test]
async fn the_log_of_a_restarted_workload_has_the_run_that_crashed() {
    let mut restarted = pod("web", 1);
    restarted["status"]["containerStatuses"][0]["lastState"] = exit(1, "Error", 1);
    let cluster =
        serving([("pods", vec![pod("web", 0), restarted]), ("deployments", vec![deployment("web", 2)])]).await;
    let logs = ask(&watching(&cluster), "get_logs", json!({"workload": "deploy/web"})).await;
    assert_mentions(logs.to_string(), &["web-5d8f-1/main (previous run)", "FATAL cannot open", "served a page"]);
}

#[tokio::test]
async fn a_workload_is_found_as_people_name_it_and_no_value_is_shown() {
    let cluster = healthy().await;
    let sandbox = watching(&cluster);
    let mut session = sandbox.start(Era::Stateless).await;
    for name in ["web", "Shop/Web", "deployments.apps/web", "deployment shop/web", "svc/web"] {
        let found = session.answer("inspect_workload", json!({"name": name})).await;
        assert_eq!(
            (&found["kind"], &rows(&found["containers"])[0]["environment_names"]),
            (&json!("Deployment"), &json!("PHRASE"))
        );
        assert!(!found.to_string().contains(SECRET), "{found}");
    }
    assert_mentions(
        session.error("inspect_workload", json!({"name": "web-77c9-gone"})).await,
        &["deployment shop/web"],
    );
    assert_mentions(session.error("list_workloads", json!({"namespace": "shpo"})).await, &["Did you mean shop?"]);
    assert_mentions(
        session.error("list_workloads", json!({"namespace": "shop/secrets?"})).await,
        &["cannot be a namespace"],
    );
    for request in cluster.received_requests().await.unwrap() {
        assert!(request.method == "GET" && !request.url.path().contains("secrets"), "{}", request.url);
    }
}

#[tokio::test]
async fn logs_with_no_workload_are_those_of_every_pod() {
    let cluster = serving([("pods", vec![pod("web", 0), crashing("mailer", 0)])]).await;
    for arguments in [json!({}), json!({"namespace": "shop"})] {
        let logs = ask(&watching(&cluster), "get_logs", arguments).await;
        assert_mentions(logs["summary"].clone(), &["(2 pods)", "1 error", "FATAL cannot open"]);
        assert_eq!(
            (&rows(&logs["patterns"])[0]["source"], &logs["complete"]),
            (&json!("shop/mailer/main"), &json!(true))
        );
    }
}

#[tokio::test]
async fn a_node_has_free_what_its_pods_do_not_request() {
    let (mut web, mut node) = (pod("web", 0), node("node-1", "True"));
    let asking = |name, cpu, memory| json!({"name": name, "resources": {"requests": {"cpu": cpu, "memory": memory}}});
    web["spec"]["containers"] = json!([asking("main", "250m", "512Mi")]);
    web["spec"]["initContainers"] = json!([asking("schema", "500m", "64Mi")]);
    node["status"]["allocatable"] = json!({"cpu": "2", "memory": "4194304Ki"});
    let cluster = serving([("pods", vec![web]), ("nodes", vec![node])]).await;
    let found = ask(&watching(&cluster), "inspect_workload", json!({"name": "node-1"})).await;
    assert_eq!(found["free_to_schedule"], "1.5 of 2 CPUs and 3.5 GiB of 4.0 GiB");
}
