use serde_json::json;

use super::*;
use crate::sources::docker::details::{Details, Probe};
use crate::sources::docker::usage::Usage;
use crate::tools::docker::onset::KnownLoops;

const DAY: i64 = 86_400;

fn ago(seconds: i64) -> Timestamp {
    Timestamp::from_second(1_800_000_000 - seconds).unwrap()
}

/// A container made a month ago. Times are in seconds before now, and an event's last part is its exit code or signal.
fn status(
    status: State,
    restarts: u32,
    (started, finished): (i64, i64),
    events: &[(i64, &str, &str)],
) -> ContainerStatus {
    let mut details = Details { created: ago(30 * DAY), restart_count: restarts, ..Details::default() };
    (details.state.status, details.state.started_at, details.state.finished_at) =
        (status, Some(ago(started)), Some(ago(finished)));
    let event = |(time, action, number): &(i64, &str, &str)| {
        let actor = json!({"ID": "a", "Attributes": {"exitCode": number, "signal": number}});
        let event = json!({"Type": "container", "Action": action, "Actor": actor, "timeNano": ago(*time).as_second() * 1_000_000_000});
        serde_json::from_value(event).unwrap()
    };
    let container = serde_json::from_value(json!({"Id": "a", "Image": "app", "State": status})).unwrap();
    ContainerStatus {
        container,
        details,
        usage: Usage::default(),
        events: events.iter().map(event).collect(),
        events_from: events.first().map(|(time, ..)| ago(*time)),
        last_output: None,
        stopped_with_project: false,
    }
}

fn exited(code: i64, finished: i64, events: &[(i64, &str, &str)]) -> ContainerStatus {
    let mut seen = status(State::Exited, 0, (DAY * 3, finished), events);
    seen.details.state.exit_code = code;
    seen
}

fn trouble(seen: &ContainerStatus, past_until: Option<i64>) -> Option<Trouble> {
    let (past_until, thresholds) = (past_until.map(ago), &Thresholds::default());
    Judge { now: ago(0), recent_from: ago(3600), past_until, thresholds }.trouble(seen)
}

fn verdict(seen: &ContainerStatus) -> String {
    trouble(seen, None)
        .map_or_else(|| "fine".to_owned(), |trouble| format!("{:?} {}", trouble.severity, trouble.evidence))
}

#[test]
fn restarts_are_a_loop_only_when_they_are_recent_and_close_together() {
    let twice = [(70, "die", "3"), (69, "start", ""), (8, "die", "3"), (7, "start", "")];
    let up = |started, events| verdict(&status(State::Running, 9, (started, started + 1), events));
    assert_eq!(up(7, &twice), "Critical crash loop (9 restarts, up 7s): exited with code 3");
    assert_eq!(up(7, &twice[2..]), "Warning crashed 8s ago (9 restarts in all, up 7s): exited with code 3");
    assert_eq!(up(2 * DAY, &[]), "fine");
    assert_eq!(up(7, &[(70, "die", "0"), (69, "start", ""), (8, "die", "0"), (7, "start", "")]), "fine");

    let mut young = status(State::Running, 9, (7, 8), &[]);
    young.details.created = ago(600);
    assert!(verdict(&young).starts_with("Critical crash loop"));
}

#[test]
fn an_oom_kill_is_found_in_the_events_when_the_restart_has_cleared_its_flag() {
    let seen = status(State::Running, 1, (7, 8), &[(9, "oom", ""), (8, "die", "137"), (7, "start", "")]);
    assert!(verdict(&seen).contains("killed for lack of memory (OOM); it has no limit"));
    assert!(verdict(&status(State::Running, 0, (DAY, DAY), &[(9, "oom", "")])).contains("one of its processes"));
}

#[test]
fn of_a_job_only_a_recent_exit_that_nobody_asked_for_is_trouble() {
    assert_eq!(verdict(&exited(1, 60, &[])), "Warning down: exited with code 1");
    assert_eq!(verdict(&exited(137, 60, &[(60, "die", "137")])), "Warning down: exited with code 137 (SIGKILL)");
    assert_eq!(verdict(&exited(1, 60, &[(61, "kill", "1"), (60, "die", "1")])), "Warning down: exited with code 1");

    let mut would_restart = exited(1, 60, &[]);
    would_restart.details.host_config.restart_policy.name = "always".to_owned();
    let asked = exited(1, 60, &[(61, "kill", "15"), (60, "die", "1")]);
    for seen in [exited(0, 60, &[]), exited(1, DAY, &[]), exited(137, DAY, &[]), asked, would_restart] {
        assert_eq!(verdict(&seen), "fine", "{:?}", seen.details);
    }
}

#[test]
fn only_a_kill_within_the_period_stands_for_the_hosts_kills() {
    let kind = |finished| {
        let mut seen = exited(137, finished, &[]);
        let policy = &mut seen.details.host_config.restart_policy;
        (policy.name, policy.maximum_retry_count) = ("on-failure".to_owned(), 1);
        (seen.details.restart_count, seen.details.state.oom_killed) = (1, true);
        trouble(&seen, None).unwrap().kind
    };
    assert_eq!([kind(60), kind(DAY)], [Kind::OutOfMemory, Kind::Other]);
}

#[test]
fn throttling_must_last() {
    let throttled = |now, overall| {
        let usage =
            Usage { throttled_percent: Some(now), throttled_since_start_percent: Some(overall), ..Usage::default() };
        verdict(&ContainerStatus { usage, ..status(State::Running, 0, (DAY, DAY), &[]) })
    };
    assert!(throttled(90.0, 40.0).starts_with("Warning CPU throttled"));
    assert_eq!([throttled(100.0, 2.0), throttled(0.0, 60.0)], ["fine", "fine"]);
}

#[test]
fn new_throttling_in_an_old_container_counts_if_a_second_look_agrees() {
    let throttled = |stays_pinned| {
        let usage = Usage {
            throttled_percent: Some(100.0),
            throttled_since_start_percent: Some(2.0),
            stays_pinned,
            ..Usage::default()
        };
        assert!(usage.needs_second_look(1.0));
        verdict(&ContainerStatus { usage, ..status(State::Running, 0, (DAY, DAY), &[]) })
    };
    assert!(throttled(true).contains("2% since it started, so it began lately"));
    assert_eq!(throttled(false), "fine");
}

const A_MINUTE_APART: [(i64, &str, &str); 6] =
    [(128, "die", "3"), (127, "start", ""), (68, "die", "3"), (67, "start", ""), (8, "die", "3"), (7, "start", "")];

fn onset(restarts: u32, events: &[(i64, &str, &str)]) -> Onset {
    trouble(&status(State::Running, restarts, (7, 8), events), None).unwrap().restarts.unwrap()
}

#[test]
fn a_loop_may_be_older_than_the_events_that_are_left() {
    assert_eq!(onset(3, &A_MINUTE_APART), Onset { since: ago(128), is_exact: true, reach: ago(128) });
    assert!(!onset(40, &A_MINUTE_APART).is_exact);
    assert_eq!(onset(30 * 24 * 60, &A_MINUTE_APART).since, ago(30 * DAY));

    let was_looping =
        |restarts, until| trouble(&status(State::Running, restarts, (7, 8), &A_MINUTE_APART), Some(until));
    assert!(was_looping(40, 1800).is_some());
    assert!(was_looping(3, 1800).is_none() && was_looping(40, DAY).is_none());
}

#[test]
fn the_beginning_of_a_loop_is_kept_until_another_loop_begins() {
    let known = KnownLoops::default();
    assert_eq!(known.earliest("a", onset(40, &A_MINUTE_APART), ago(5)), ago(128));
    assert_eq!(known.earliest("a", onset(40, &A_MINUTE_APART[2..]), ago(4)), ago(128));
    assert_eq!(known.earliest("a", Onset { since: ago(2), is_exact: true, reach: ago(2) }, ago(0)), ago(2));
}

#[test]
fn ill_health_is_dated_from_its_probes_once_its_event_is_gone() {
    let mut seen = status(State::Running, 0, (DAY, DAY), &[]);
    let log = [70, 40, 10].map(|time| Probe { start: Some(ago(time)), ..Probe::default() }).into();
    seen.details.state.health = Some(Health { status: "unhealthy".to_owned(), failing_streak: 21, log });
    assert_eq!(trouble(&seen, Some(120)).unwrap().since, Some(ago(610)));
    assert!(trouble(&seen, Some(900)).is_none());
}
