//! `get_logs unit=` and `diagnose`, against stand-ins for `systemctl` and `journalctl`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use jiff::Timestamp;
use mcp_common::testing::{Era, Sandbox, assert_mentions, rows};
use serde_json::{Value, json};

use crate::sandbox;

pub(crate) const SYSTEMCTL: &str = r#"cat "$HOME/$2""#;
/// Prints the records of one file that lie in the period. Each line starts with its second.
/// As the real one does, it gives the notice in the file `notice` only when its output is not JSON.
pub(crate) const JOURNALCTL: &str = r#"printf '%s\n' "$@" >> "$HOME/arguments"
file=all
for argument; do case $argument in
  --since=@*) since=${argument#*@};; --until=@*) until=${argument#*@};;
  --output=json) json=yes;; --reverse) order=-r;;
  --unit=*|UNIT=*) file=${argument#*=};; _TRANSPORT=kernel) file=incidents;;
  MESSAGE_ID=*) [ $file = all ] && file=incidents;;
  --field=*) echo backup.service; exit;;
esac; done
[ -z "$json" ] && [ -f "$HOME/notice" ] && cat "$HOME/notice" >&2
[ "$2" = --lines=0 ] && echo '-- No entries --' && exit
[ -f "$HOME/$file" ] || exit 0
sort -n $order "$HOME/$file" | while read -r second record; do
  if [ "$second" -ge "${since%.*}" ] && [ "$second" -le "${until%.*}" ]; then printf '%s\n' "$record"; fi
done"#;

pub(crate) fn machine(systemctl: &str, journalctl: &str) -> Sandbox {
    let sandbox = sandbox().config("[server]\ndisabled_toolsets = ['infra.host']\n[docker]\nenabled = false");
    for (name, script) in [("systemctl", systemctl), ("journalctl", journalctl)] {
        let path = sandbox.home().join(name);
        fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    fs::write(sandbox.home().join("list-units"), "").unwrap();
    journal(&sandbox, "all", &[(86_400, said("booted"))]);
    let path = format!("{}:/usr/bin:/bin", sandbox.home().display());
    sandbox.env("PATH", path)
}

/// Each record comes with its age in seconds.
pub(crate) fn journal(sandbox: &Sandbox, file: &str, records: &[(i64, Value)]) {
    let line = |(age, record): &(i64, Value)| {
        let (second, mut record) = (Timestamp::now().as_second() - age, record.clone());
        record["__REALTIME_TIMESTAMP"] = format!("{second}000000").into();
        format!("{second} {record}\n")
    };
    fs::write(sandbox.home().join(file), records.iter().map(line).collect::<String>()).unwrap();
}

pub(crate) fn said(message: impl Into<Value>) -> Value {
    json!({"MESSAGE": message.into(), "PRIORITY": "6", "_PID": "50"})
}

fn failed(unit: &str) -> Value {
    let message = format!("{unit}: Failed with result 'exit-code'.");
    json!({"MESSAGE": message, "PRIORITY": "4", "_PID": "1", "UNIT": unit, "UNIT_RESULT": "exit-code"})
}

fn killed(age: i64, process: &str, cgroup: &str) -> [(i64, Value); 2] {
    let context =
        format!("oom-kill:constraint=CONSTRAINT_NONE,global_oom,task_memcg={cgroup},task={process},pid=9,uid=0");
    let kill =
        format!("Out of memory: Killed process 9 ({process}) total-vm:4194304kB, anon-rss:2097152kB, file-rss:0kB");
    [(age + 1, json!({"MESSAGE": context, "PRIORITY": "6"})), (age, json!({"MESSAGE": kill, "PRIORITY": "3"}))]
}

fn set_units(sandbox: &Sandbox, units: &[(&str, &str)]) {
    let listed = units.iter().map(|(name, _)| format!("{name} loaded failed failed A unit"));
    fs::write(sandbox.home().join("list-units"), listed.collect::<Vec<_>>().join("\n")).unwrap();
    let shown = units.iter().map(|(name, properties)| format!("{}\nId={name}\n", properties.replace(';', "\n")));
    fs::write(sandbox.home().join("show"), shown.collect::<Vec<_>>().join("\n")).unwrap();
}

async fn diagnose(sandbox: &Sandbox, arguments: Value) -> Value {
    sandbox.start(Era::Stateless).await.answer("diagnose", arguments).await
}

#[tokio::test]
async fn a_silent_unit_shows_its_last_lines_and_an_unknown_one_is_refused() {
    let sandbox = machine(SYSTEMCTL, JOURNALCTL);
    let coloured = b"\x1b[31mERROR\x1b[0m no route to postgres://app:hunter2@db".to_vec();
    journal(&sandbox, "backup", &[(9002, said("copied 1")), (9001, said(coloured)), (9000, said("copied 2"))]);
    let mut session = sandbox.start(Era::Stateless).await;

    let logs = session.answer("get_logs", json!({"unit": "backup"})).await;
    assert_mentions(logs["summary"].clone(), &["Read 3 lines", "was silent", "1 error"]);
    let patterns = rows(&logs["patterns"]);
    assert_eq!(patterns[0]["example"], "ERROR no route to postgres://app:***@db");
    assert_eq!(patterns[1]["count"], 2);
    let quiet = session.answer("get_logs", json!({"unit": "backup", "since": "1h"})).await;
    assert_mentions(quiet["summary"].clone(), &["No lines from unit backup"]);
    let forgotten = session.answer("get_logs", json!({"unit": "backup", "until": "9d"})).await;
    assert_mentions(forgotten, &["does not reach back", r#""complete":false"#]);
    assert_mentions(session.error("get_logs", json!({"unit": "bakup"})).await, &["nothing from", "Similar: backup"]);
}

#[tokio::test]
async fn a_name_is_never_an_option() {
    let sandbox = machine(SYSTEMCTL, JOURNALCTL);
    let mut session = sandbox.start(Era::Stateless).await;
    assert_mentions(session.error("get_logs", json!({"unit": "--version"})).await, &["nothing from a unit"]);
    assert_mentions(session.error("get_logs", json!({"unit": "a --version"})).await, &["not a unit's name"]);
    let arguments = fs::read_to_string(sandbox.home().join("arguments")).unwrap();
    let mut with_name: Vec<_> = arguments.lines().filter(|argument| argument.contains("version")).collect();
    with_name.dedup();
    assert_eq!(with_name, ["--unit=--version"]);
}

#[tokio::test]
async fn a_journal_that_is_read_only_in_part_or_has_no_files_is_no_all_clear() {
    let partial = "Hint: You are currently not seeing messages from other users and the system.";
    for (notice, said) in [(partial, "group systemd-journal"), ("No journal files were found.", "found no files")] {
        let sandbox = machine(SYSTEMCTL, JOURNALCTL);
        fs::write(sandbox.home().join("notice"), notice).unwrap();
        journal(&sandbox, "backup", &[(60, self::said("copied 1"))]);
        assert_mentions(
            sandbox.start(Era::Stateless).await.error("get_logs", json!({"unit": "backup"})).await,
            &[said],
        );
        assert_mentions(diagnose(&sandbox, json!({})).await, &[r#""verdict":"unknown""#, said]);
        let doctor = sandbox.run(&["doctor"]).await;
        assert!(!doctor.status.success() && String::from_utf8_lossy(&doctor.stdout).contains(said), "{doctor:?}");
    }
}

#[tokio::test]
async fn systemd_that_is_absent_or_switched_off_is_only_not_checked() {
    let container =
        machine("echo 'System has not been booted with systemd as init system (PID 1).' >&2; exit 1", JOURNALCTL);
    let report = diagnose(&container, json!({})).await;
    assert_mentions(report["not_checked"].clone(), &["systemd: it does not run"]);
    assert!(report.get("failed").is_none(), "{report}");
    for key in ["enabled", "systemd"] {
        let off = machine(SYSTEMCTL, JOURNALCTL).config(format!("[host]\n{key} = false"));
        assert_mentions(diagnose(&off, json!({})).await["not_checked"].clone(), &["systemd: switched off"]);
        assert_mentions(
            off.start(Era::Stateless).await.error("get_logs", json!({"unit": "a"})).await,
            &["switched off"],
        );
        assert!(!off.home().join("arguments").exists());
    }
}

#[tokio::test]
async fn failed_units_timers_loops_and_kills_come_with_their_causes() {
    let sandbox = machine(SYSTEMCTL, JOURNALCTL);
    set_units(
        &sandbox,
        &[
            (
                "backup.service",
                "Type=oneshot;ActiveState=failed;Result=exit-code;ExecMainStatus=2;TriggeredBy=backup.timer",
            ),
            ("old.mount", "ActiveState=failed;Result=timeout;StateChangeTimestamp=Sat 2020-02-01 03:00:00 UTC"),
            ("shop.service", "Type=simple;UnitFileState=enabled;ActiveState=failed;Result=oom-kill;ExecMainStatus=9"),
            ("api.service", "Type=simple;ActiveState=activating;Result=signal;ExecMainStatus=11;NRestarts=40"),
            ("poll.service", "Type=simple;ActiveState=activating;Result=success;NRestarts=900"),
        ],
    );
    let run = [(62, said("tar: No space left on device")), (61, said("bye")), (60, failed("backup.service"))];
    journal(&sandbox, "backup.service", &run);
    let others = [(60, failed("backup.service")), (900, failed("recovered.service"))];
    let kills = [killed(300, "java", "/system.slice/shop.service"), killed(200, "ffmpeg", "/user.slice")];
    journal(&sandbox, "incidents", &[others, kills[0].clone(), kills[1].clone()].concat());

    let report = diagnose(&sandbox, json!({})).await;
    let findings = rows(&report["findings"]);
    let about = |subject: &str| findings.iter().find(|finding| finding["subject"] == subject).unwrap().clone();
    assert_eq!(findings.len(), 5, "{report}");
    assert_eq!(
        about("unit backup.service")["evidence"],
        "the last run of backup.timer failed (exit code 2); last error: tar: No space left on device"
    );
    assert_mentions(about("unit old.mount"), &["warning", "2020-02-01T03:00:00Z", "failed (timeout)"]);
    assert_mentions(about("unit shop.service"), &["critical", "the kernel killed java (2.0 GiB"]);
    assert_mentions(about("unit api.service"), &["critical", "crash loop, 40 restarts (signal 11)"]);
    assert_mentions(about("OOM kills"), &["1 kill,", "ffmpeg", "the machine was out of memory"]);
}

#[tokio::test]
async fn the_past_has_what_failed_then_and_the_present_is_ok() {
    let sandbox = machine(SYSTEMCTL, JOURNALCTL);
    let [context, kill] = killed(19_000, "java", "/system.slice/shop.service");
    journal(&sandbox, "incidents", &[context, kill, (18_500, failed("backup.service"))]);
    assert_eq!(diagnose(&sandbox, json!({})).await["verdict"], "ok");
    let past = rows(&diagnose(&sandbox, json!({"until": "5h"})).await["findings"]);
    assert_eq!(
        past.iter().map(|finding| &finding["subject"]).collect::<Vec<_>>(),
        ["OOM kills", "unit backup.service"]
    );
    assert_mentions(
        diagnose(&sandbox, json!({"until": "9d"})).await,
        &[r#""verdict":"unknown""#, "does not reach back"],
    );
}
