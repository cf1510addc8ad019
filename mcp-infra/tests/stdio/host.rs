use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::json;

use crate::sandbox;

#[tokio::test]
async fn health_needs_no_configuration() {
    for era in Era::BOTH {
        let health = sandbox().start(era).await.answer("get_server_health", json!({})).await;
        assert_mentions(health["summary"].clone(), &[health["host"].as_str().unwrap(), "CPU is ", "memory is "]);
        assert!(health["cpu"]["cores"].as_u64().unwrap() >= 1);
        assert!(health["memory"]["used_gib"].as_f64().unwrap() < health["memory"]["total_gib"].as_f64().unwrap());
        let sizes: Vec<_> =
            rows(&health["top_by_memory"]).iter().map(|row| row["memory_mib"].as_f64().unwrap()).collect();
        assert!(!sizes.is_empty() && sizes.is_sorted_by(|a, b| a >= b), "{sizes:?}");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_root_disk_matches_df() {
    let health = sandbox().start(Era::Stateless).await.answer("get_server_health", json!({})).await;
    let root = rows(&health["disks"]).into_iter().find(|disk| disk["mount"] == "/").unwrap();

    let df = std::process::Command::new("df").args(["-Pk", "/"]).output().unwrap();
    let df = String::from_utf8(df.stdout).unwrap();
    let fields: Vec<_> = df.lines().nth(1).unwrap().split_whitespace().collect();
    let figure = |index: usize| fields[index].trim_end_matches('%').parse::<f64>().unwrap();
    let total_gib = figure(1) / 1024.0 / 1024.0;
    assert!((root["total_gib"].as_f64().unwrap() / total_gib - 1.0).abs() < 0.001, "{root} against {df}");
    // Other programs may write between the two readings.
    assert!((root["used_percent"].as_f64().unwrap() - figure(4)).abs() <= 1.0, "{root} against {df}");
}

#[tokio::test]
async fn a_host_that_is_switched_off_says_how_to_switch_it_on() {
    let sandbox = sandbox().config("[host]\nenabled = false\n[docker]\nenabled = false");
    let refusal = sandbox.start(Era::Stateless).await.error("get_server_health", json!({})).await;
    assert_mentions(refusal, &["switched off", "[host]", "config.toml"]);
    let doctor = sandbox.run(&["doctor"]).await;
    assert!(doctor.status.success());
    assert_mentions(String::from_utf8(doctor.stdout).unwrap(), &["switched off in [host]", "PROMETHEUS_URL"]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_port_leads_to_its_process_and_address() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let mut session = sandbox().start(Era::Stateless).await;
    let found = session.answer("list_processes", json!({"port": address.port()})).await;
    assert_mentions(found["summary"].clone(), &[&format!("{address}/tcp"), &format!("pid {}", std::process::id())]);

    let largest = session.answer("list_processes", json!({"sort": "Memory"})).await;
    let sizes: Vec<_> = rows(&largest["processes"]).iter().map(|row| row["memory_mib"].as_f64().unwrap()).collect();
    assert!(sizes.len() > 1 && sizes.is_sorted_by(|a, b| a >= b), "{sizes:?}");
    let none = session.answer("list_processes", json!({"name": "no such program"})).await;
    assert_mentions(none["summary"].clone(), &["no visible process"]);
}

#[tokio::test]
async fn another_host_is_never_answered_with_this_machine() {
    let refusal = sandbox().start(Era::Stateless).await.error("get_server_health", json!({"host": "far-away"})).await;
    assert_mentions(refusal, &["other hosts are read from Prometheus", "[prometheus]"]);
}

#[tokio::test]
async fn health_is_still_given_when_docker_cannot_be_asked() {
    let health = sandbox().start(Era::Stateless).await.answer("get_server_health", json!({"detail": true})).await;
    assert!(health["cpu"].is_object() && health["docker"].is_null());
    assert_mentions(health["notes"].to_string(), &["Docker"]);
}
