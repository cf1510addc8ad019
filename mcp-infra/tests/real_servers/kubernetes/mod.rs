//! Kubernetes, on a real cluster. It takes a gigabyte and a minute to start, so one test takes it through every stage.

mod cluster;

use std::fs;

use mcp_common::testing::{assert_mentions, rows};
use serde_json::Value;

use self::cluster::Cluster;

const SECRET: &str = "plum-otter-lantern";
const FAULTS: [(&str, &str, &[&str]); 17] = [
    (
        "deployment shop/mailer",
        "critical",
        &["0 of 2 ready", "crash loop", "exit code 3", "FATAL cannot open /etc/mailer.key"],
    ),
    ("deployment shop/thumbnailer", "critical", &["OOMKilled", "32Mi"]),
    ("deployment shop/worker", "critical", &["Liveness probe failed: queue stalled"]),
    ("deployment shop/gateway", "critical", &["Readiness probe failed", "404"]),
    ("deployment shop/importer", "critical", &["/app/import", "no such file"]),
    ("deployment shop/orders", "critical", &["init container schema", "schema is at 41, need 42"]),
    ("deployment shop/search", "critical", &["localhost/search:v2", "not present"]),
    ("deployment shop/indexer", "critical", &["127.0.0.1:9/indexer:v1", "connection refused"]),
    ("deployment shop/billing", "critical", &["configmap \"billing-settings\" not found"]),
    ("deployment shop/reports", "critical", &["secret \"reports-key\" not found"]),
    ("deployment shop/trainer", "critical", &["Insufficient cpu", "cpu 640"]),
    ("StatefulSet shop/db", "critical", &["data-db-0", "\"fast\" not found"]),
    ("deployment lab/notebook", "critical", &["exceeded quota"]),
    ("deployment shop/checkout", "warning", &["rollout is stuck", "localhost/checkout:v2"]),
    ("job shop/backup", "warning", &["exit code 2", "bucket is full"]),
    ("service shop/catalog", "warning", &["app=catalogue"]),
    ("Kubernetes node node-2", "critical", &["never posted", "shop/stranded"]),
];

#[tokio::test]
#[ignore = "needs root, cgroup v1 and Kubernetes' programs"]
async fn a_cluster_is_ok_until_it_is_broken_and_then_each_fault_has_its_cause() {
    let cluster = Cluster::start();
    every_way_in_finds_it_well(&cluster).await;
    cluster.shell("bash steps.sh break");
    for context in ["reader", "admin"] {
        each_fault_is_one_finding(&cluster.answer(context, "diagnose limit=30").await);
    }
    a_confined_account_gets_what_it_may_see(&cluster).await;
    the_tools_give_the_details(&cluster).await;
}

async fn every_way_in_finds_it_well(cluster: &Cluster) {
    // The plugin reads its input, which must not be the server's.
    let plugin = r#"#!/bin/sh
cat
printf '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "%s"}}' "$(cat "${0%/*}/../token")""#;
    fs::write(cluster.path("plugin"), plugin).unwrap();
    cluster.shell(
        "install -D plugin tools/plugin; kubectl --context admin create token reader >token
        kubectl config set-credentials plugin --exec-command ./tools/plugin --exec-api-version client.authentication.k8s.io/v1
        kubectl config set-context plugin --cluster test --user plugin
        kubectl config set-cluster named --server https://127.0.0.2:6443 --tls-server-name api.cluster.test --certificate-authority ca.crt
        kubectl config set-context named --cluster named --user admin
        kubectl config set-cluster stranger --server https://127.0.0.1:6443
        kubectl config set-context stranger --cluster stranger --user reader
        account=/var/run/secrets/kubernetes.io/serviceaccount; mkdir -p $account; cp token ca.crt $account; printf shop >$account/namespace",
    );
    for context in ["reader", "admin", "plugin", "named"] {
        let report = cluster.answer(context, "diagnose").await;
        assert!(report["verdict"] == "ok" && report["findings"].is_null(), "{context}: {report}");
        assert_mentions(report["checked"].to_string(), &["4 pods and 1 node"]);
    }
    let in_pod = ["KUBERNETES_SERVICE_HOST=127.0.0.1", "KUBERNETES_SERVICE_PORT=6443"];
    assert_mentions(cluster.answer_with("", &in_pod, "diagnose").await["summary"].clone(), &["OK", "Kubernetes"]);

    let (succeeded, said) = cluster.run(&["reader", "restricted", "stranger"], "doctor").await;
    assert!(!succeeded, "{said}");
    assert_mentions(
        said,
        &["in context reader", "may not list other namespaces", "Kubernetes (stranger)", "certificate"],
    );
}

fn each_fault_is_one_finding(report: &Value) {
    let findings = rows(&report["findings"]);
    for (subject, severity, causes) in FAULTS {
        let finding = findings.iter().find(|finding| finding["subject"] == subject);
        let finding = finding.unwrap_or_else(|| panic!("nothing about {subject}: {report}"));
        assert_eq!(finding["severity"], severity, "{finding}");
        assert_mentions(finding["evidence"].clone(), causes);
    }
    let written = report.to_string();
    println!("{} characters: {written}", written.chars().count());
    assert!(findings.len() == FAULTS.len() && written.chars().count() < 6000 && !written.contains(SECRET), "{written}");
}

async fn a_confined_account_gets_what_it_may_see(cluster: &Cluster) {
    let report = cluster.answer("restricted", "diagnose limit=30").await;
    assert_mentions(report["findings"].to_string(), &["deployment shop/mailer", "exit code 3", "billing-settings"]);
    assert_mentions(report["not_checked"].to_string(), &["other namespaces", "nodes", "deployments"]);
    assert_mentions(report["notes"].to_string(), &["may not read pods' logs"]);
    assert!(!report.to_string().contains("storefront") && report["failed"].is_null(), "{report}");
}

async fn the_tools_give_the_details(cluster: &Cluster) {
    let listed = cluster.answer("reader", "list_workloads namespace=shop limit=50").await;
    let names: Vec<Value> = rows(&listed["workloads"]).into_iter().map(|row| row["name"].clone()).collect();
    assert!(
        names.ends_with(&["nightly".into(), "storefront".into()]) && !names.contains(&"migration".into()),
        "{listed}"
    );

    let storefront = cluster.answer("reader", "inspect_workload name=storefront").await;
    assert_eq!(rows(&storefront["containers"])[0]["environment_names"], "SIGNING_PHRASE");
    assert!(rows(&storefront["pods"]).len() == 2 && !storefront.to_string().contains(SECRET), "{storefront}");
    let pod = rows(&storefront["pods"])[0]["name"].as_str().unwrap().to_owned();
    assert_eq!(cluster.answer("restricted", &format!("inspect_workload name={pod}")).await["kind"], "Pod");
    assert_mentions(
        cluster.answer("reader", "inspect_workload name=node-1").await.to_string(),
        &["no problem", "kubelet v1."],
    );
    assert_mentions(
        cluster.answer("reader", "inspect_workload name=cj/nightly").await.to_string(),
        &["suspended", "busybox"],
    );

    for (workload, line) in
        [("mailer", "cannot open /etc/mailer.key"), ("orders", "schema is at 41"), ("backup", "bucket is full")]
    {
        assert_mentions(
            cluster.answer("reader", &format!("get_logs workload={workload}")).await["summary"].clone(),
            &[line],
        );
    }
    let (succeeded, said) = cluster.run(&["reader"], "call list_workloads namespace=shpo").await;
    assert!(!succeeded && said.contains("Did you mean shop?"), "{said}");
}
