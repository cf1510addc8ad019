//! A setting that has no effect may be a source that its operator believes to be watched.

use mcp_common::testing::{Sandbox, assert_mentions};
use serde_json::json;

use crate::mocks::{ask, serving};
use crate::sandbox;

const ONLY_ALERTMANAGER: &str = "[host]\nenabled = false\n[docker]\nenabled = false\n";

async fn doctor(sandbox: &Sandbox) -> (bool, String) {
    let output = sandbox.run(&["doctor"]).await;
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

#[tokio::test]
async fn an_ignored_setting_fails_doctor_and_rules_out_ok() {
    let status = json!({"cluster": {"status": "ready"}, "versionInfo": {"version": "0.27.0"}});
    let replies = [("/api/v2/alerts", json!([])), ("/api/v2/silences", json!([])), ("/api/v2/status", status)];
    let alertmanager = serving(&replies).await;
    let with =
        |more: &str| sandbox().config(format!("{ONLY_ALERTMANAGER}{more}")).env("ALERTMANAGER_URL", alertmanager.uri());

    let others = with("[boe]\nrate_limit = []\n[loki]\ntimeout_seconds = 5").env("MCP_SERVERS_OPENF1_USERNAME", "ana");
    assert_eq!(ask(&others, "diagnose", json!({})).await["verdict"], "ok");
    assert!(doctor(&others).await.0);

    let variable = |name| with("").env(name, "hunter2");
    let cases = [
        (with("[sites]\nurls = []"), ["line 5: no server has a section [sites]", "Did you mean [endpoints]?"]),
        (with("[infra.prometheus]\nurl = 'x'"), ["section [infra]", "not nested. Did you mean [prometheus]?"]),
        (with("[VictoriaMetrics]\nurl = 'x'"), ["section [VictoriaMetrics]", "Did you mean [prometheus]?"]),
        (with("[thresholds]\ndisk_percent = 80"), ["section [thresholds]", "Did you mean [diagnose]?"]),
        (with("[jolpika]\nurl = 'x'"), ["section [jolpika]", "Did you mean [jolpica]?"]),
        (with("[zabbix]\nurl = 'x'"), ["section [zabbix]", "The sections are server, cache,"]),
        (with("[prometheus]\ntoken = 'hunter2'"), ["[prometheus] has `token` but no `url`", "Add `url`"]),
        (variable("GRAFANA_SERVICE_ACCOUNT_TOKEN"), ["[grafana] has `token` but no `url`", "Add `url`"]),
        (variable("MCP_SERVERS_PROMETEUS_URL"), ["MCP_SERVERS_PROMETEUS_URL", "mean MCP_SERVERS_PROMETHEUS_URL?"]),
        (variable("MCP_SERVERS_ENDPOINT_URLS"), ["MCP_SERVERS_ENDPOINT_URLS", "mean MCP_SERVERS_ENDPOINTS_URLS?"]),
        (variable("MCP_SERVERS_INFRA_LOKI_URL"), ["MCP_SERVERS_INFRA_LOKI_URL", "mean MCP_SERVERS_LOKI_URL?"]),
        (variable("MCP_SERVERS_BOE_ULR"), ["MCP_SERVERS_BOE_ULR", "mean MCP_SERVERS_BOE_URL?"]),
        (variable("MCP_SERVERS_CONFIG_FILE"), ["MCP_SERVERS_CONFIG_FILE", "mean MCP_SERVERS_CONFIG?"]),
        (variable("MCP_SERVERS_TOKEN"), ["MCP_SERVERS_TOKEN", "MCP_SERVERS_<SECTION>_<KEY>"]),
    ];
    for (sandbox, said) in cases {
        let (passed, printed) = doctor(&sandbox).await;
        assert!(!passed && !printed.contains("hunter2"), "{printed}");
        assert_mentions(printed, &said);
        let diagnosis = ask(&sandbox, "diagnose", json!({})).await;
        assert_eq!(diagnosis["verdict"], "unknown");
        assert_mentions(diagnosis["summary"].clone(), &said);
    }
}
