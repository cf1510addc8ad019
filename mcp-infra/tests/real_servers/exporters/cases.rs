//! Every rule, and what must not set it off, from `cases.txt`.

use std::collections::BTreeMap;

use jiff::Timestamp;
use mcp_common::testing::{assert_mentions, rows};
use serde_json::json;

use super::{assert_findings, connect, diagnose};
use crate::launch::{self, Daemon, History};

const MINUTES_OF_HISTORY: i64 = 90;

/// The series of `cases`, and the findings that they expect.
fn plant(cases: &str, now: i64) -> (History, Vec<(&str, &str)>) {
    let (mut all, mut expected, mut target) = (BTreeMap::new(), Vec::new(), "");
    for line in cases.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(finding) = line.strip_prefix("> ") {
            expected.push((target, finding));
            continue;
        }
        let line = line.strip_prefix("= ").map_or(line, |name| {
            target = name;
            "up 1"
        });
        let (series, values) = line.split_at(line.find('}').map_or_else(|| line.find(' ').unwrap(), |brace| brace + 1));
        let (metric, labels) =
            series.split_once('{').map_or((series, "}".to_owned()), |(name, rest)| (name, format!(",{rest}")));
        let number = |text: &str| match text.trim().strip_prefix("NOW") {
            Some(shift) => now as f64 + shift.parse::<f64>().unwrap_or(0.0),
            None => text.trim().parse::<f64>().unwrap(),
        };
        let (old, change) = values.split_once(", ").map_or((values, None), |(old, new)| (old, new.split_once(' ')));
        let change = change.map(|(new, ago)| (number(new), ago.trim_end_matches("m ago").parse::<i64>().unwrap()));
        // A little past now, so that a slow start does not leave the series stale.
        let samples = (-2..MINUTES_OF_HISTORY)
            .rev()
            .map(|ago| (now - ago * 60, change.filter(|(_, since)| ago <= *since).map_or(number(old), |(new, _)| new)));
        all.insert((metric, format!(r#"{{job="all",instance="{target}"{labels}"#)), samples.collect::<Vec<_>>());
    }
    let mut history = History::default();
    for ((metric, labels), samples) in all {
        history.add(&format!("{metric}{labels}"), samples);
    }
    (history, expected)
}

async fn check_every_case(start: fn(&str, &History) -> Daemon) {
    let now = Timestamp::now().as_second();
    let (history, expected) = plant(include_str!("cases.txt"), now);
    let store = start("", &history);
    let mut session = connect(&store).await;
    let (answer, findings) = diagnose(&mut session, json!({})).await;
    assert_eq!(answer.get("failed"), None);
    assert_mentions(
        answer["not_checked"].clone(),
        &["at sound-drives, SMART has no verdict on 2 drives", "SMART was last read"],
    );

    let pool = findings.iter().find(|row| row["subject"] == "pool tank").unwrap();
    let since = pool["since"].as_str().unwrap().parse::<Timestamp>().unwrap().as_second();
    assert!((now - 1200).abs_diff(since) <= 60 && pool["evidence"] == "suspended", "{pool}");
    assert_findings(findings, &expected);

    let health = session.answer("get_server_health", json!({"host": "went-read-only"})).await;
    assert_mentions(health["summary"].clone(), &["needs attention: disk /data is read-only (xfs), and 100% full"]);
    let health = session.answer("get_server_health", json!({"host": "windows"})).await;
    assert_eq!((rows(&health["disks"]).len(), &rows(&health["disks"])[0]["mount"]), (1, &json!("C:")), "{health}");
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn prometheus_shows_every_rules_fault_and_no_other() {
    check_every_case(launch::prometheus).await;
}

#[tokio::test]
#[ignore = "needs victoria-metrics"]
async fn victoria_metrics_shows_every_rules_fault_and_no_other() {
    check_every_case(launch::victoria_metrics).await;
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn a_fault_that_is_over_is_in_the_history_and_not_in_the_verdict() {
    let (history, _) = plant("= db\npg_up 0, 1 40m ago", Timestamp::now().as_second());
    let store = launch::prometheus("", &history);
    let mut session = connect(&store).await;
    let (today, findings) = diagnose(&mut session, json!({"since": "1h"})).await;
    assert!(today["verdict"] == "ok" && findings[0]["ended"].is_string(), "{today}");
    let (then, findings) = diagnose(&mut session, json!({"since": "60m", "until": "50m"})).await;
    assert!(then["verdict"] == "critical" && findings[0]["ended"].is_null(), "{then}");
    let (across, findings) = diagnose(&mut session, json!({"since": "60m", "until": "10m"})).await;
    assert_eq!((&across["verdict"], &findings[0]["subject"]), (&json!("warning"), &json!("PostgreSQL at db")));
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn a_fault_of_many_hours_is_dated_to_the_minute() {
    let (now, mut history) = (Timestamp::now().as_second(), History::default());
    // Just past the 12 hours that are read by the minute, and at three other places in an hour.
    let minutes_ago = [725, 750, 862, 1183];
    let samples =
        |value: &dyn Fn(i64) -> f64| (-2..1300).rev().map(|ago| (now - ago * 60, value(ago))).collect::<Vec<_>>();
    for began in minutes_ago {
        history.add(&format!(r#"pg_up{{job="pg",instance="{began}"}}"#), samples(&|ago| f64::from(ago > began)));
    }
    for began in minutes_ago {
        history.add(&format!(r#"up{{job="pg",instance="{began}"}}"#), samples(&|_| 1.0));
    }
    let store = launch::prometheus("", &history);
    let (_, findings) = diagnose(&mut connect(&store).await, json!({})).await;
    for began in minutes_ago {
        let found = findings.iter().find(|row| row["subject"] == format!("PostgreSQL at {began}")).unwrap();
        let since = found["since"].as_str().unwrap().parse::<Timestamp>().unwrap().as_second();
        assert!((now - began * 60).abs_diff(since) <= 60 && !found.to_string().contains("at least"), "{found}");
    }
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn a_hosts_health_has_the_pools_drives_and_sensors_of_all_its_exporters() {
    let cases = r#"= nas:9100
node_uname_info{nodename="nas"} 1
node_zfs_zpool_state{zpool="tank",state="online"} 1
node_hwmon_temp_celsius{chip="platform_coretemp_0",sensor="temp1"} 48
node_hwmon_temp_celsius{chip="platform_coretemp_0",sensor="temp2"} 55
node_hwmon_temp_crit_celsius{chip="platform_coretemp_0",sensor="temp2"} 100
node_hwmon_temp_celsius{chip="acpitz",sensor="temp1"} 127
= nas:9633
smartctl_device{device="sda",model_name="Big Disk",serial_number="Z1"} 1
smartctl_device_smart_status{device="sda"} 1
smartctl_device_temperature{device="sda",temperature_type="current"} 58
smartctl_device_smart_status{device="sdb"} 0
= other:9633
smartctl_device_smart_status{device="sdc"} 0"#;
    let store = launch::prometheus("", &plant(cases, Timestamp::now().as_second()).0);
    let health = connect(&store).await.answer("get_server_health", json!({"host": "nas"})).await;
    let said = [
        "needs attention: drive sdb fails its SMART check.",
        "1 ZFS pool is online, 1 of 2 drives passes SMART",
        "the hottest part, sda, reads 58 °C",
    ];
    assert_mentions(health["summary"].clone(), &said);
    assert_eq!(health["pools"]["rows"], json!([["tank", "zfs", "online"]]));
    assert_eq!(health["temperatures"]["rows"], json!([["platform_coretemp_0", 55, null, 100]]));
    let drives = rows(&health["drives"]);
    assert_eq!((drives.len(), &drives[0]["drive"], &drives[1]["model"]), (2, &json!("sdb"), &json!("Big Disk")));
    assert_eq!(drives[1]["serial"], "Z1");
}
