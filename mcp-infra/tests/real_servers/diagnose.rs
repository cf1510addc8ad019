//! `diagnose` with every kind of source at once. `[host]` is off, since the test machine itself may be busy.

use std::time::Instant;

use mcp_common::testing::{Era, Sandbox, assert_mentions, chars, rows};
use serde_json::{Value, json};

use crate::dockerd::Dockerd;
use crate::fleet::{history, history_between};
use crate::launch::{self, Daemon};
use crate::sandbox;

const RULES: &str = "
groups:
- name: all
  rules:
  - {alert: Watchdog, expr: vector(1), labels: {severity: none}}
  - {alert: InstanceDown, expr: up == 0, labels: {severity: critical}}
  - {alert: QueueStuck, expr: queue_depth > 100, labels: {severity: critical}, annotations: {summary: Orders are not being sent}}
";

/// Scrapes `targets`, each a job and an address, beside the made-up series of two quiet hosts.
fn prometheus(alertmanager: &Daemon, targets: &[(&str, String)]) -> Daemon {
    let jobs =
        targets.iter().map(|(job, address)| json!({"job_name": job, "static_configs": [{"targets": [address]}]}));
    let config = json!({
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["rules.yml"],
        "alerting": {"alertmanagers": [{"static_configs": [{"targets": [alertmanager.address()]}]}]},
        "scrape_configs": jobs.collect::<Vec<_>>(),
    });
    launch::prometheus_with_rules(
        &config.to_string(),
        RULES,
        &history_between(&["quiet-1".into(), "quiet-2".into()], 30, 0),
    )
}

fn watching(dockerd: &Dockerd, prometheus: &Daemon, alertmanager: Option<&Daemon>) -> Sandbox {
    let config = format!(
        "[host]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 20\n[prometheus]\nurl = '{}'",
        prometheus.url()
    );
    let alerts = alertmanager.map(Daemon::url).unwrap_or_default();
    sandbox().config(config).env("DOCKER_HOST", dockerd.host()).env("ALERTMANAGER_URL", alerts)
}

fn start_healthy_containers(dockerd: &Dockerd) {
    dockerd.run("fine-web", &["--health-cmd", "true", "--health-interval", "2s"], "sleep 900");
    dockerd.run("fine-db", &["--restart", "always"], "sleep 900");
    dockerd.run("fine-job", &[], "echo done");
    dockerd.run("fine-stopped", &[], "sleep 900");
    dockerd.docker(&["stop", "-t", "1", "fine-stopped"]);
}

async fn diagnose(sandbox: &Sandbox, era: Era) -> Value {
    sandbox.start(era).await.answer("diagnose", json!({})).await
}

#[tokio::test]
#[ignore = "needs dockerd, prometheus and its alertmanager and node-exporter"]
async fn five_planted_faults_are_named_with_their_causes_beside_healthy_docker_containers() {
    let dockerd = Dockerd::start();
    start_healthy_containers(&dockerd);
    dockerd.run("cache", &["--restart", "always", "-m", "16m", "--memory-swap", "16m"], "sleep 1; exec tail /dev/zero");
    dockerd.run("worker", &["--restart", "always"], "echo starting; echo 'FATAL: no route to database' >&2; exit 3");
    let probe = ["--health-cmd", "echo index is locked; exit 1", "--health-interval", "2s", "--health-retries", "2"];
    dockerd.run("search", &probe, "sleep 900");

    let (mut alertmanager, exporter) = (launch::alertmanager(""), launch::node_exporter(&[], "queue_depth 500\n"));
    let closed = sandbox();
    let targets = [("orders", exporter.address().to_string()), ("billing", closed.dead_url().replace("http://", ""))];
    let prometheus = prometheus(&alertmanager, &targets);
    alertmanager.wait_for("/api/v2/alerts", |alerts| alerts.contains("InstanceDown") && alerts.contains("QueueStuck"));
    for name in ["cache", "worker"] {
        dockerd.wait_for(name, "{{ge .RestartCount 4}}", "true");
    }
    dockerd.wait_for("search", "{{.State.Health.Status}}", "unhealthy");

    for era in Era::BOTH {
        let answer = diagnose(&watching(&dockerd, &prometheus, Some(&alertmanager)), era).await;
        println!("five faults take {} characters: {answer}", chars(&answer));
        let findings = rows(&answer["findings"]);
        assert_eq!((answer["verdict"].as_str(), findings.len()), (Some("critical"), 5), "{answer}");
        let causes: [(&str, &[&str]); 5] = [
            ("cache", &["OOM"]),
            ("worker", &["no route to database"]),
            ("search", &["index is locked"]),
            ("billing", &["connection refused", "InstanceDown"]),
            ("QueueStuck", &["Orders are not being sent"]),
        ];
        for (name, cause) in causes {
            let finding = findings.iter().find(|finding| finding["subject"].as_str().unwrap().contains(name));
            assert_mentions(finding.unwrap_or_else(|| panic!("{name}: {answer}"))["evidence"].clone(), cause);
        }
        assert!(chars(&answer) < 4000 && !answer.to_string().contains("fine-"), "{answer}");
    }
}

#[tokio::test]
#[ignore = "needs dockerd, victoria-metrics, prometheus and its alertmanager and node-exporter"]
async fn with_healthy_docker_containers_it_is_ok_until_prometheus_stops() {
    let dockerd = Dockerd::start();
    start_healthy_containers(&dockerd);
    let (mut alertmanager, exporter) = (launch::alertmanager(""), launch::node_exporter(&[], "queue_depth 5\n"));
    let mut prometheus = prometheus(&alertmanager, &[("orders", exporter.address().to_string())]);
    alertmanager.wait_for("/api/v2/alerts", |alerts| alerts.contains("Watchdog"));
    prometheus.wait_for("/api/v1/query?query=up", |up| up.contains("orders"));

    let sandbox = watching(&dockerd, &prometheus, Some(&alertmanager));
    let answer = diagnose(&sandbox, Era::Stateless).await;
    assert_eq!((answer["verdict"].as_str(), answer.get("findings")), (Some("ok"), None), "{answer}");

    drop(prometheus);
    let answer = diagnose(&sandbox, Era::Stateless).await;
    assert_eq!(answer["verdict"], "unknown", "{answer}");
    assert_mentions(answer["failed"].clone(), &["Prometheus"]);

    let victoria_metrics = launch::victoria_metrics("", &history(&["quiet-1".into()], 30));
    let answer = diagnose(&watching(&dockerd, &victoria_metrics, None), Era::Stateless).await;
    assert!(!answer["checked"].to_string().to_lowercase().contains("alert"), "{answer}");
    assert_mentions(answer["summary"].clone(), &["This says nothing of", "alerts"]);
}

/// Also the benchmark: it prints how long each call took.
#[tokio::test]
#[ignore = "needs dockerd and prometheus"]
async fn one_full_disk_is_found_among_a_thousand_hosts_and_thirty_docker_containers() {
    let dockerd = Dockerd::start();
    (0..30).for_each(|number| dockerd.run(&format!("app-{number}"), &[], "sleep 900"));
    let names: Vec<_> = (1..1000).map(|number| format!("web-{number}")).chain(["full".to_owned()]).collect();
    let prometheus = launch::prometheus("", &history(&names, 10));
    let sandbox = watching(&dockerd, &prometheus, None);
    for _ in 0..3 {
        let mut session = sandbox.start(Era::Stateless).await;
        let started = Instant::now();
        let answer = session.answer("diagnose", json!({})).await;
        println!("diagnose of 1,000 hosts and 30 containers took {:?}", started.elapsed());
        assert_eq!(rows(&answer["findings"]).len(), 1, "{answer}");
        assert_mentions(answer, &["1000 hosts", "30 containers", "98% full"]);
    }
}
