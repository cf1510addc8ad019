//! Long periods, young histories and stale stores.

use jiff::Timestamp;
use mcp_common::testing::{assert_mentions, rows};
use serde_json::{Value, json};

use crate::exporters::{connect, diagnose};
use crate::launch::{self, History};

fn second_of(cell: &Value) -> i64 {
    cell.as_str().unwrap().parse::<Timestamp>().unwrap().as_second()
}

/// Twelve hours in which Flappy fires 42 times for 2 minutes, and `db` is down for 10 and then for 14 minutes.
fn flapping(first: i64) -> History {
    let samples = move |from: i64, minutes: i64| (first + from * 60..=first + (from + minutes) * 60).step_by(15);
    let mut history = History::default();
    let flaps = (0..42).flat_map(|flap| samples(30 + flap * 16, 2));
    history.add(r#"ALERTS{alertname="Flappy",alertstate="firing"}"#, flaps.map(|at| (at, 1.0)));
    let down = || samples(101, 10).chain(samples(303, 14));
    history.add(r#"ALERTS{alertname="Outage",alertstate="firing"}"#, down().map(|at| (at, 1.0)));
    let up = samples(0, 722).map(|at| (at, f64::from(!down().any(|down| down == at))));
    history.add(r#"up{job="db",instance="db:5432"}"#, up);
    history
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn a_week_has_exact_episodes_one_start_of_history_and_one_row_for_a_flapping_alert() {
    let first = Timestamp::now().as_second() - 720 * 60;
    let store = launch::prometheus("", &flapping(first));
    let mut session = connect(&store).await;

    let week = session.answer("list_alerts", json!({"since": "7d", "limit": 50})).await;
    let start = format!("until {}", Timestamp::from_second(first).unwrap());
    assert_mentions(week["summary"].clone(), &["44 episodes", "The longest was Outage, for 14m", &start]);
    let outages: Vec<_> = rows(&week["episodes"]).into_iter().filter(|row| row["name"] == "Outage").collect();
    let spans: Vec<_> =
        outages.iter().map(|row| ["since", "ended"].map(|end| (second_of(&row[end]) - first) / 60)).collect();
    assert_eq!(spans, [[303, 317], [101, 111]]);

    let (answer, findings) = diagnose(&mut session, json!({"since": "7d"})).await;
    let about = |subject: &str| findings.iter().filter(|row| row["subject"] == subject).collect::<Vec<_>>();
    assert_eq!((about("alert Flappy").len(), about("target db").len()), (1, 2), "{answer}");
    assert_mentions(about("alert Flappy")[0]["evidence"].clone(), &["flapped 42 times, for 1h 24m in all"]);
    assert_mentions(about("target db")[0]["evidence"].clone(), &["was down for 10m"]);

    let (before, _) = diagnose(&mut session, json!({"since": "13h", "until": "710m"})).await;
    assert_eq!(before["verdict"], "unknown", "{before}");
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn a_store_whose_last_sample_is_two_hours_old_has_failed() {
    let now = Timestamp::now().as_second();
    let mut history = History::default();
    history.add(r#"up{job="shop",instance="a:1"}"#, (now - 9000..now - 7200).step_by(60).map(|at| (at, 1.0)));
    let store = launch::prometheus("", &history);
    let (answer, _) = diagnose(&mut connect(&store).await, json!({})).await;
    assert_eq!(answer["verdict"], "unknown");
    assert_mentions(answer["failed"].clone(), &["no samples from the last five minutes"]);
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn anomalies_fit_a_young_history_and_count_what_only_appeared_apart() {
    let first = Timestamp::now().as_second() - 7200;
    let minutes = |from: i64| (from..=122).map(move |minute| (minute, first + minute * 60));
    let mut history = History::default();
    history.add(r#"depth{queue="a"}"#, minutes(0).map(|(minute, at)| (at, if minute < 100 { 10.0 } else { 90.0 })));
    history.add(r#"depth{queue="b"}"#, minutes(0).map(|(_, at)| (at, 5.0)));
    for number in 0..20 {
        history.add(&format!(r#"depth{{job="new",queue="{number}"}}"#), minutes(105).map(|(_, at)| (at, 1.0)));
    }
    let store = launch::prometheus("", &history);
    let mut session = connect(&store).await;
    let counts = ["1 of 2 series changed", "another 20 appeared", "rose 9.0x"];
    assert_mentions(session.answer("find_anomalies", json!({})).await["summary"].clone(), &counts);
    let day = session.answer("find_anomalies", json!({"since": "24h"})).await;
    let start = format!("begin only at {}, so a shorter period was used", Timestamp::from_second(first).unwrap());
    assert_mentions(day["summary"].clone(), &[&counts[..], &[&start]].concat());
}
