//! A real node_exporter, read with no Prometheus.

use mcp_common::testing::{Era, assert_mentions, rows};
use serde_json::json;

use crate::launch::node_exporter;
use crate::sandbox;

#[tokio::test]
#[ignore = "needs node_exporter"]
async fn this_machines_exporter_gives_its_figures_and_is_the_same_host() {
    let planted = [
        include_str!("exporters/planted/raid-inactive.prom"),
        include_str!("exporters/planted/zfs-degraded.prom"),
        include_str!("exporters/planted/unit-failed.prom"),
    ]
    .concat();
    let is_fault =
        |line: &&str| ["node_md", "node_zfs_zpool", "node_systemd"].iter().any(|name| line.starts_with(name));
    let faults: String = planted.split_inclusive('\n').filter(is_fault).collect();
    let exporter = node_exporter(&["cpu", "meminfo", "filesystem", "uname", "stat", "loadavg"], &faults);
    let settings = "[docker]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 30\n[host]\nsystemd = false";
    let sandbox = sandbox().config(format!("{settings}\n[machines]\nnode_exporters = ['{}']", exporter.url()));
    let mut session = sandbox.start(Era::Stateless).await;

    let own = session.answer("get_server_health", json!({})).await;
    let far = session.answer("get_server_health", json!({"host": exporter.address()})).await;
    for figure in ["/cpu/cores", "/memory/total_gib"] {
        assert!(far.pointer(figure).is_some() && far.pointer(figure) == own.pointer(figure), "{own}\n{far}");
    }
    assert_mentions(far["summary"].clone(), &["RAID md0 is inactive", "is degraded", ".service failed"]);
    let hosts = rows(&session.answer("list_hosts", json!({})).await["hosts"]);
    assert_eq!(hosts.iter().map(|row| &row["host"]).collect::<Vec<_>>(), [&own["host"]]);
}
