use jiff::{Timestamp, ToSpan};
use mcp_common::{Error, Result};

use super::diagnosis::{Diagnosis, Verdict};
use super::period::scope;
use super::summary::summary;
use crate::model::survey::{Consumer, Finding, Host, Origin, Scope, Severity, Survey, Topic};
use crate::model::thresholds::Thresholds;

fn minutes_ago(minutes: i64) -> Timestamp {
    "2026-01-31T04:00:00Z".parse::<Timestamp>().unwrap() - minutes.minutes()
}

fn period(since: Option<&str>, until: Option<&str>) -> Result<Scope> {
    scope(since, until, minutes_ago(0), Thresholds::default())
}

fn measured(topic: Topic, host: &str, subject: &str, evidence: &str) -> Finding {
    Finding {
        severity: Severity::Warning,
        topic,
        origin: Origin::Measured,
        host: Some(host.into()),
        subject: subject.into(),
        evidence: evidence.into(),
        since: Some(minutes_ago(10)),
        ended: None,
        next: "get_server_health".into(),
    }
}

fn target_down() -> Finding {
    measured(
        Topic::TargetDown { job: "api".into(), instance: "10.0.0.5:80".into() },
        "10.0.0.5:80",
        "target api",
        "connection refused",
    )
}

fn full_disk(host: &str, evidence: &str) -> Finding {
    measured(Topic::Disk("/".into()), host, "disk /", evidence)
}

fn alert_about(finding: Finding, origin: Origin) -> Finding {
    Finding { severity: Severity::Critical, origin, subject: "alert".into(), since: Some(minutes_ago(5)), ..finding }
}

fn two_hosts(findings: Vec<Finding>) -> Survey {
    let hosts = [("web-1", "10.0.0.5:9100"), ("db-1", "10.0.0.6:9100")];
    let hosts = hosts.map(|(name, instance)| Host { name: name.into(), aliases: vec![instance.into()] }).into();
    let mut survey = Survey { findings, hosts, ..Survey::default() };
    survey.checked("Prometheus", "2 hosts");
    survey
}

fn broken_docker() -> Survey {
    let mut survey = Survey { only_host: Some("laptop".into()), ..Survey::default() };
    survey.failed("Docker", &Error::service("Docker", "timed out."));
    survey
}

fn now(surveys: Vec<Survey>, host: Option<&str>) -> Diagnosis {
    Diagnosis::new(surveys, &period(None, None).unwrap(), host, "laptop").unwrap()
}

#[test]
fn an_alert_joins_what_it_is_about() {
    let diagnosis = now(
        vec![two_hosts(vec![alert_about(target_down(), Origin::Alert("InstanceDown".into())), target_down()])],
        None,
    );
    assert_eq!(diagnosis.findings[0].since, Some(minutes_ago(10)));
    assert_eq!(
        summary(&diagnosis, &period(None, None).unwrap()),
        "Critical: 1 problem. Target api on web-1: connection refused; alert InstanceDown is firing."
    );
}

#[test]
fn one_disk_read_twice_is_one_finding_and_another_hosts_is_not() {
    let findings = vec![
        full_disk("web-1", "95% full, 1.0 GiB free"),
        full_disk("10.0.0.5:9100", "94% full, 990 MiB free"),
        full_disk("db-1", "91% full"),
    ];
    let evidence: Vec<String> =
        now(vec![two_hosts(findings)], None).findings.into_iter().map(|finding| finding.evidence).collect();
    assert_eq!(evidence, ["91% full", "95% full, 1.0 GiB free"]);
}

#[test]
fn a_silence_excuses_a_down_target_but_not_a_full_disk() {
    for (finding, verdict) in [(target_down(), Verdict::Ok), (full_disk("web-1", "95% full"), Verdict::Warning)] {
        let diagnosis = now(
            vec![two_hosts(vec![
                alert_about(finding.clone(), Origin::MutedAlert { name: "Known".into(), by: None }),
                finding,
            ])],
            None,
        );
        assert_eq!(diagnosis.verdict(), verdict);
        assert!(diagnosis.notes[0].contains("not counted: Known"));
    }
}

#[test]
fn a_finding_says_who_muted_its_alert_only_if_that_is_known() {
    let evidence = |by: Option<&str>, said| {
        let origin = Origin::MutedAlert { name: "DiskFull".into(), by: by.map(str::to_owned) };
        let findings = vec![alert_about(full_disk("web-1", said), origin), full_disk("web-1", "95% full")];
        now(vec![two_hosts(findings)], None).findings.remove(0).evidence
    };
    assert_eq!(evidence(Some("ana"), "silenced by ana"), "95% full; alert DiskFull is silenced by ana");
    assert_eq!(evidence(None, "filled by backups"), "95% full");
}

#[test]
fn a_killed_container_explains_the_kills_of_its_own_host_only() {
    let container = measured(Topic::container("api"), "web-1", "container api", "killed for memory");
    let kills = ["web-1", "db-1"].map(|host| measured(Topic::OomKill, host, "kills", "3 kills"));
    let findings = [Finding { origin: Origin::ContainerOomKill, ..container }].into_iter().chain(kills).collect();
    let diagnosis = now(vec![two_hosts(findings)], None);
    let left: Vec<_> =
        diagnosis.findings.iter().map(|finding| (finding.subject.as_str(), finding.host.as_deref().unwrap())).collect();
    assert_eq!(left, [("container api", "web-1"), ("kills", "db-1")]);
}

#[test]
fn a_busy_host_names_its_busy_containers_only() {
    let consumer = |host: &str, container: &str, cpu_percent| Consumer {
        host: host.into(),
        container: container.into(),
        cpu_percent,
        memory_bytes: 0,
    };
    let consumers =
        vec![consumer("web-1", "idle", 3.0), consumer("web-1", "miner", 180.0), consumer("db-1", "other", 190.0)];
    let survey = Survey { consumers, ..two_hosts(vec![measured(Topic::Cpu, "web-1", "CPU", "98% busy")]) };
    assert_eq!(now(vec![survey], None).findings[0].evidence, "98% busy; top containers: miner (180% of a core)");
}

#[test]
fn an_all_clear_needs_every_source_that_matters() {
    let mut absent = Survey::default();
    absent.absent("Docker", "no socket");
    assert_eq!(now(vec![two_hosts(vec![])], None).verdict(), Verdict::Ok);
    assert_eq!(now(vec![absent], None).verdict(), Verdict::Unknown);
    for (host, verdict) in [
        (None, Verdict::Unknown),
        (Some("localhost"), Verdict::Unknown),
        (Some("gone"), Verdict::Unknown),
        (Some("WEB-1"), Verdict::Ok),
    ] {
        assert_eq!(now(vec![two_hosts(vec![]), broken_docker()], host).verdict(), verdict, "{host:?}");
    }
    let diagnosis = now(vec![two_hosts(vec![target_down()]), broken_docker()], None);
    assert!(summary(&diagnosis, &period(None, None).unwrap()).ends_with("There may be more: could not read Docker."));
}

#[test]
fn a_host_gets_its_own_findings_and_an_unknown_one_gets_candidates() {
    let surveys = || vec![two_hosts(vec![target_down(), full_disk("db-1", "95% full")])];
    let diagnosis = now(surveys(), Some("10.0.0.6"));
    assert_eq!((diagnosis.findings.len(), diagnosis.findings[0].subject.as_str()), (1, "disk /"));
    assert!(diagnosis.notes[0].starts_with("There are also problems not tied to db-1"));
    let error = Diagnosis::new(surveys(), &period(None, None).unwrap(), Some("web"), "laptop").unwrap_err();
    assert!(error.to_string().contains("try: web-1."), "{error}");
}

#[test]
fn what_is_over_counts_only_when_the_past_is_asked_about() {
    let episode =
        |since, ended| Finding { since: Some(minutes_ago(since)), ended: Some(minutes_ago(ended)), ..target_down() };
    let surveys = || vec![two_hosts(vec![episode(50, 48), episode(70, 65)])];
    let present = Diagnosis::new(surveys(), &period(Some("2h"), None).unwrap(), None, "laptop").unwrap();
    assert_eq!((present.verdict(), present.findings.len()), (Verdict::Ok, 2));

    let scope = period(None, Some("2026-01-31T03:12:00Z")).unwrap();
    let past = Diagnosis::new(surveys(), &scope, None, "laptop").unwrap();
    assert_eq!(past.findings[0].since, Some(minutes_ago(70)));
    assert!(
        summary(&past, &scope).starts_with("Warning: 2 problems from 2026-01-31T02:12:00Z to 2026-01-31T03:17:00Z.")
    );
}

#[test]
fn a_period_in_the_future_or_over_a_month_is_refused() {
    assert!(period(None, Some("now+2h")).is_err() && period(Some("32d"), None).is_err());
    assert!(period(None, Some("now")).unwrap().wants_present);
}

#[test]
fn an_alert_from_an_exporter_joins_its_container_unless_it_could_be_another() {
    let container = |host| measured(Topic::container("api"), host, "container api", "crash loop");
    let count = |exporters: &[&'static str]| {
        let alerts = exporters.iter().map(|host| alert_about(container(*host), Origin::Alert("Restarting".into())));
        now(vec![two_hosts(alerts.chain([container("web-1")]).collect())], None).findings.len()
    };
    assert_eq!([count(&["cadvisor:8080"]), count(&["10.0.0.5:8080"])], [1, 1]);
    for elsewhere in ["db-1:8080", "10.0.0.9:8080", "web-2:8080", "cadvisor.eu.example:8080", "localhost:8080"] {
        assert_eq!(count(&[elsewhere]), 2, "{elsewhere}");
    }
    assert_eq!(count(&["cadvisor-a:8080", "cadvisor-b:8080"]), 3);
}
