use mcp_common::testing::{assert_mentions, rows};

use crate::booted_machine::{Machine, User, service};
use crate::findings::{about, assert_ongoing, moment, time, wait_until_past};

/// journald tells a line's unit from its process, which must still be there.
fn failing(line: &str, code: u8) -> String {
    format!("echo '{line}' >&2; journalctl --sync; exit {code}")
}

fn have_failed(units: &str) -> String {
    format!("for unit in {units}; do systemctl is-failed $unit; done")
}

fn has_restarted(unit: &str, times: usize) -> String {
    format!("[ $(systemctl show -P NRestarts {unit}) -ge {times} ]")
}

#[tokio::test]
#[ignore = "needs systemd"]
async fn failed_units_are_named_with_their_causes_for_root_and_for_a_reader_of_the_journal() {
    let limited = service(&failing("FATAL cannot open /etc/mailer.key", 3), "Restart=on-failure");
    let mut machine = Machine::boot(&[
        ("storefront.service", service("echo listening; exec sleep 900", "")),
        ("migration.service", service("echo done", "Type=oneshot")),
        ("mailer.service", format!("[Unit]\nStartLimitIntervalSec=1h\n{limited}")),
        ("worker.service", service(&failing("ERROR queue is gone", 1), "Restart=always RestartSec=3")),
        // Up, after three crashes.
        (
            "relapser.service",
            service("echo >>/run/tries; [ `wc -l </run/tries` -gt 3 ] && sleep 900", "Restart=always"),
        ),
        ("renderer.service", service("kill -SEGV $$$$", "LimitCORE=0")),
        ("slow.service", service("exec sleep 900", "Type=notify TimeoutStartSec=1")),
        ("backup.service", service(&failing("ERROR bucket is full", 2), "Type=oneshot")),
        ("backup.timer", "[Timer]\nOnActiveSec=1ms\nAccuracySec=1ms\nOnUnitInactiveSec=1h\n".to_owned()),
    ]);
    machine.shell("systemctl enable renderer slow");
    machine.shell("systemctl start --no-block storefront migration mailer worker relapser renderer slow backup.timer");
    machine.wait_for(&have_failed("mailer renderer slow backup"));
    machine.wait_for(&format!("{}; {}", has_restarted("worker", 4), has_restarted("relapser", 3)));
    moment().await;

    let expected = [
        (
            "mailer",
            "critical",
            "failed 5 times (exit code 3), and reached its start limit; last error: FATAL cannot open",
        ),
        ("worker", "critical", "last error: ERROR queue is gone"),
        ("relapser", "critical", "crash loop, 3 restarts (exit-code)"),
        ("renderer", "critical", "failed (signal 11)"),
        ("slow", "critical", "failed (timeout)"),
        ("backup", "warning", "the last run of backup.timer failed (exit code 2); last error: ERROR bucket is full"),
    ];
    for user in [User::Root, User::Reader] {
        let report = machine.answer(user, "diagnose").await;
        assert_ongoing(&report, &expected);
        assert!(report.get("failed").is_none(), "{report}");
        assert_mentions(machine.answer(user, "get_logs unit=mailer").await, &["FATAL cannot open /etc/mailer.key"]);
    }
}

#[tokio::test]
#[ignore = "needs systemd"]
async fn a_journal_that_is_read_only_in_part_or_has_no_files_is_no_all_clear() {
    let mut machine = Machine::boot(&[("own.service", service("echo hello; exec sleep 900", "User=ana"))]);
    let assert_refused = async |machine: &Machine, user, why| {
        let report = machine.answer(user, "diagnose").await;
        assert_eq!(report["verdict"], "unknown", "{report}");
        assert_mentions(report["failed"].clone(), &[why]);
        for command in ["doctor", "call get_logs unit=own"] {
            let (succeeded, said) = machine.run(user, command).await;
            assert!(!succeeded && said.contains(why), "{command}: {said}");
        }
    };
    assert_refused(&machine, User::Plain, "may not read the system journal").await;

    machine.shell("systemctl start own");
    machine.wait_for("journalctl --file /var/log/journal/*/user-4242.journal | grep hello");
    // journald has done this where the file system has ACLs.
    machine.shell("chown ana /var/log/journal/*/user-4242.journal");
    assert_refused(&machine, User::Plain, "may not read the system journal").await;
    for user in [User::Root, User::Reader] {
        assert_eq!(machine.answer(user, "diagnose").await["verdict"], "ok");
        assert_mentions(machine.run(user, "doctor").await.1, &["the journal can be read"]);
    }

    machine.shell("cd /var/log/journal/*; head -c 5000 system.journal >system@1-1.journal~");
    assert_mentions(machine.answer(User::Root, "diagnose").await, &[r#""verdict":"unknown""#, "system@1-1.journal~"]);
    machine.shell("touch -d '2 days ago' /var/log/journal/*/system@1-1.journal~");
    assert_eq!(machine.answer(User::Root, "diagnose").await["verdict"], "ok");

    machine.shell("echo Storage=none >>/etc/systemd/journald.conf; systemctl restart systemd-journald");
    machine.shell("rm -rf /var/log/journal /run/log/journal");
    assert_refused(&machine, User::Root, "found no files").await;
}

#[tokio::test]
#[ignore = "needs systemd"]
async fn the_past_has_what_was_wrong_then_and_ends_only_what_was_mended() {
    let mut machine = Machine::boot(&[
        ("down.service", service("exit 3", "")),
        ("mended.service", service("[ -e /run/mended ] && sleep 900", "")),
        ("later.service", service("exit 3", "")),
        ("worker.service", service("sleep 1; exit 1", "Restart=always RestartSec=2")),
    ]);
    machine.shell("systemctl enable down; systemctl start down mended worker");
    machine.wait_for(&format!("{}; {}", have_failed("down mended"), has_restarted("worker", 4)));
    let then = moment().await;
    let first = machine.answer(User::Root, "diagnose").await;
    machine.shell("touch /run/mended; systemctl start mended later");
    machine.wait_for(&have_failed("later"));
    wait_until_past(then).await;

    let past = machine.answer(User::Root, &format!("diagnose since={then} until={then}")).await;
    assert_ongoing(&past, &[("down", "critical", "exit code 3"), ("worker", "critical", "crash loop")]);
    assert!(time(&about(&past, "mended")["ended"]) > then, "{past}");
    assert_eq!(rows(&past["findings"]).len(), 3, "{past}");

    let lately = machine.answer(User::Root, "diagnose since=1s").await;
    for report in [&past, &lately] {
        assert_eq!(about(report, "worker")["since"], about(&first, "worker")["since"], "{first}\n{report}");
    }
}
