//! The real `journalctl`, on a journal file that the test writes. `systemctl` is a stand-in that lists no unit.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use jiff::Timestamp;
use mcp_common::testing::{Era, Sandbox, assert_mentions, rows};
use serde_json::json;

use crate::findings::{about, time};
use crate::sandbox;

const SHOP: &str = "_SYSTEMD_UNIT=shop.service\n_PID=50\nPRIORITY=6\nMESSAGE=";
const SHOP_FAILED: &str = "_PID=1\nUNIT=shop.service\nUNIT_RESULT=exit-code\nPRIORITY=4\n\
    MESSAGE_ID=d9b373ed55a64feb8242e02dbe79a49c\nMESSAGE=shop.service: Failed with result 'exit-code'.";
const KILL: &str = "_TRANSPORT=kernel\nPRIORITY=3\n\
    MESSAGE=Out of memory: Killed process 9 (java) total-vm:4194304kB, anon-rss:2097152kB, file-rss:0kB";

/// Each record is its age in seconds, and its fields in the journal's export format.
fn machine(records: &[(i64, &str)]) -> Sandbox {
    let sandbox = sandbox().config("[server]\ndisabled_toolsets = ['infra.host']\n[docker]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 40");
    let (home, now) = (sandbox.home().to_owned(), Timestamp::now().as_second());
    let exported = records.iter().map(|(age, fields)| {
        let (time, boot) = ((now - age) * 1_000_000, "1".repeat(32));
        format!("__REALTIME_TIMESTAMP={time}\n__MONOTONIC_TIMESTAMP={time}\n_BOOT_ID={boot}\n{fields}\n\n")
    });
    fs::write(home.join("export"), exported.collect::<Vec<_>>().concat()).unwrap();
    let written = Command::new("systemd-journal-remote")
        .env("PATH", format!("{}:/lib/systemd", std::env::var("PATH").unwrap()))
        .arg("--output")
        .args([home.join("system.journal"), home.join("export")])
        .output()
        .unwrap();
    assert!(written.status.success(), "{written:?}");
    for (name, script) in
        [("systemctl", ""), ("journalctl", r#"exec /bin/journalctl --file "$HOME/system.journal" "$@""#)]
    {
        fs::write(home.join(name), format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(home.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    sandbox.env("PATH", home.display().to_string())
}

#[tokio::test]
#[ignore = "needs journalctl and systemd-journal-remote"]
async fn a_units_lines_its_failure_and_a_kill_are_read() {
    let long = format!("{SHOP}{} needle", "x".repeat(5000));
    let (old, error) = (format!("{SHOP}started"), format!("{SHOP}\x1b[31mERROR\x1b[0m no config"));
    let sandbox = machine(&[(90_000, &old), (900, &long), (800, &error), (799, SHOP_FAILED), (700, KILL)]);
    let mut session = sandbox.start(Era::Stateless).await;

    for unit in ["shop", "sh*"] {
        let logs = session.answer("get_logs", json!({"unit": unit, "raw": true, "limit": 5})).await;
        assert_eq!(logs["lines_read"], 3, "{logs}");
        assert_eq!(rows(&logs["lines"])[1]["text"], "ERROR no config");
    }
    let found = session.answer("get_logs", json!({"unit": "shop", "contains": "needle"})).await;
    assert_mentions(found["summary"].clone(), &["1 with \"needle\""]);
    assert_eq!(
        session.answer("get_logs", json!({"unit": "shop", "since": "2d", "until": "1d"})).await["lines_read"],
        1
    );
    assert_mentions(session.error("get_logs", json!({"unit": "shopp"})).await, &["Similar: shop"]);
    assert_mentions(session.error("get_logs", json!({"unit": "no*"})).await, &["nothing from"]);

    let findings = session.answer("diagnose", json!({"since": "1h"})).await["findings"].take();
    assert_mentions(findings, &["failed 1 time (exit-code); last error: ERROR no config", "java (2.0 GiB"]);
}

#[tokio::test]
#[ignore = "needs journalctl and systemd-journal-remote"]
async fn a_loop_too_long_to_read_is_dated_by_its_first_restart() {
    const RESTARTS: i64 = 6000;
    let first_restart = "_PID=1\nUNIT=shop.service\nN_RESTARTS=1\nMESSAGE=restart counter is at 1.";
    let mut records = vec![(RESTARTS * 5, SHOP_FAILED), (RESTARTS * 5 - 4, first_restart)];
    records.extend((1..RESTARTS).rev().map(|restart| (restart * 5, SHOP_FAILED)));
    let before = Timestamp::now().as_second();
    let sandbox = machine(&records);
    let after = Timestamp::now().as_second();
    let state = format!("Id=shop.service ActiveState=activating Result=exit-code NRestarts={RESTARTS}");
    let systemctl = format!("#!/bin/sh\n[ $2 = show ] && printf '%s\\n' {state} || echo shop.service\n");
    fs::write(sandbox.home().join("systemctl"), systemctl).unwrap();

    let report = sandbox.start(Era::Stateless).await.answer("diagnose", json!({})).await;
    let since = time(&about(&report, "shop")["since"]).as_second();
    assert!((before..=after).contains(&(since + RESTARTS * 5)), "{report}");
}
