use std::time::Instant;

use jiff::Timestamp;
use mcp_common::testing::{Era, Session, assert_mentions, chars, rows};
use serde_json::{Value, json};

use crate::launch::{self, Daemon, History};
use crate::sandbox;

const ANOMALIES: &str = "find_anomalies";
const EXPLORE: &str = "explore_metrics";
const TRIPLED: [i32; 5] = [0, 201, 402, 603, 999];
const CHANGE_AGO: i64 = 1200;

async fn connect(server: &Daemon) -> Session {
    let config = format!("[server]\ncall_timeout_seconds = 300\n[prometheus]\nurl = '{}'", server.url());
    sandbox().config(config + "\ntimeout_seconds = 300").start(Era::Stateless).await
}

/// A sample every 30 s for 95 minutes. `value` is given how many seconds before `end` it is.
fn scraped(end: i64, mut value: impl FnMut(i64) -> Option<f64>) -> Vec<(i64, f64)> {
    (0..=190).rev().filter_map(|index| Some((end - index * 30, value(index * 30)?))).collect()
}

fn noisy_history(end: i64) -> History {
    let mut random = fastrand::Rng::with_seed(7);
    let mut noise = move || 0.7 + 0.6 * random.f64();
    let mut history = History::default();
    for n in 0..1000 {
        let size = 10_f64.powi(n % 13 - 3);
        let factor = |ago| if TRIPLED.contains(&n) && ago <= CHANGE_AGO { 3.0 } else { 1.0 };
        history
            .add(&format!(r#"depth{{job="broker",n="{n}"}}"#), scraped(end, |ago| Some(size * factor(ago) * noise())));
    }
    for (path, factor) in [("/busy", 3.0), ("/idle", 0.1), ("/restarted", 1.0), ("/usual", 1.0)] {
        let mut total = 1e6;
        let samples = scraped(end, |ago| {
            total *= f64::from(path == "/usual" || ago != 600);
            total += 300.0 * noise() * if ago < CHANGE_AGO { factor } else { 1.0 };
            Some(total)
        });
        history.add(&format!(r#"served{{job="api",path="{path}"}}"#), samples);
    }
    history.add(r#"limit{job="api"}"#, scraped(end, |_| Some(0.0)));
    history.add(r#"canary{job="api"}"#, scraped(end, |ago| (ago <= 600).then_some(1.0)));
    for n in 0..20 {
        let series = format!(r#"work_total{{job="api",instance="gone:80",n="{n}"}}"#);
        history.add(&series, scraped(end, |ago| (ago >= 900).then(|| (9000 - ago) as f64)));
    }
    history
}

fn assert_near(row: &Value, column: &str, expected: f64) {
    assert!((row[column].as_f64().unwrap() / expected - 1.0).abs() < 0.15, "{column} is not near {expected}: {row}");
}

fn assert_began(row: &Value, expected: i64) {
    let began: Timestamp = row["since"].as_str().unwrap().parse().unwrap();
    assert!((began.as_second() - expected).abs() <= 150, "did not begin near {expected}: {row}");
}

async fn finds_what_was_planted(launch: fn(&str, &History) -> Daemon) {
    let end = Timestamp::now().as_second() - 360;
    let server = launch("", &noisy_history(end));
    let mut session = connect(&server).await;

    let started = Instant::now();
    let gauges = session.answer(ANOMALIES, json!({"selector": "depth", "until": end})).await;
    println!("{:?}, {} characters: {gauges}", started.elapsed(), chars(&gauges));
    assert_mentions(gauges["summary"].clone(), &["5 of 1000 series changed"]);
    for n in TRIPLED {
        let series = format!("depth{{job='broker',n='{n}'}}");
        let row = json!(rows(&gauges["anomalies"]).into_iter().find(|row| row["series"] == series).unwrap());
        assert_near(&row, "before", 10_f64.powi(n % 13 - 3));
        assert_near(&row, "after", 3.0 * 10_f64.powi(n % 13 - 3));
        assert_began(&row, end - CHANGE_AGO);
    }

    let api = session.answer(ANOMALIES, json!({"selector": "job=\"api\"", "until": end})).await;
    println!("{api}");
    let found: Vec<_> = rows(&api["anomalies"]).into_iter().map(|row| json!(row)).collect();
    let [idle, busy, gone, canary] = found.as_slice() else { panic!("{api}") };
    assert_eq!((&idle["series"], &idle["per_second"]), (&json!("served{job='api',path='/idle'}"), &json!(true)));
    assert_near(idle, "after", 1.0);
    assert_near(busy, "before", 10.0);
    assert_near(busy, "after", 30.0);
    assert_began(busy, end - CHANGE_AGO);
    assert_eq!(gone["series"], "work_total{instance='gone:80',job='api'}");
    assert_eq!((&gone["change"], &canary["change"]), (&json!("20 series vanished"), &json!("appeared")));
    assert_began(gone, end - 900);
    assert_began(canary, end - 600);

    let all = session.answer(ANOMALIES, json!({"until": end})).await;
    assert_mentions(all["summary"].clone(), &["7 of 1005 series changed"]);
    assert!(chars(&all) < 3000);
    let calm = session.answer(ANOMALIES, json!({"until": end - 1500})).await;
    assert_mentions(calm["summary"].clone(), &["Nothing changed", "1025 series"]);
    let sum = session.answer(ANOMALIES, json!({"selector": "sum by (path) (rate(served[2m]))", "until": end})).await;
    assert_mentions(sum["summary"].clone(), &["2 of 4 series changed", "{path='/idle'} fell"]);
    let stopped =
        session.answer(ANOMALIES, json!({"selector": "depth", "since": end - 1800, "until": end + 300})).await;
    let changes: Vec<_> = rows(&stopped["anomalies"]).into_iter().map(|row| row["change"].to_string()).collect();
    assert!(changes[..5].iter().all(|change| change.contains("rose")), "{stopped}");
    assert_eq!(changes[5..], ["\"1000 series vanished\""]);
    assert_mentions(session.error(ANOMALIES, json!({"selector": "{job=api}"})).await, &["refused", "`selector`"]);
    let misspelt = session.answer(ANOMALIES, json!({"selector": "detph"})).await;
    assert_mentions(misspelt["summary"].clone(), &["No series", "Similar names: depth"]);

    let labels = session.answer(EXPLORE, json!({"metric": "served"})).await;
    assert_eq!(labels["labels"]["rows"], json!([["job", 1, "api"], ["path", 4, "/busy, /idle, /restarted, /usual"]]));
    let jobs = session.answer(EXPLORE, json!({"label": "Job"})).await;
    assert_eq!(jobs["values"], json!(["api", "broker"]));
    let unknown = session.answer(EXPLORE, json!({"metric": "servd"})).await;
    assert_mentions(unknown["summary"].clone(), &["does not exist", "served"]);
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn prometheus_shows_the_five_of_1000_series_that_tripled() {
    finds_what_was_planted(launch::prometheus).await;
}

#[tokio::test]
#[ignore = "needs victoria-metrics"]
async fn victoria_metrics_shows_the_five_of_1000_series_that_tripled() {
    finds_what_was_planted(launch::victoria_metrics).await;
}

#[tokio::test]
#[ignore = "needs prometheus and victoria-metrics"]
async fn past_the_cap_small_metrics_are_read_and_the_answer_says_so() {
    let end = Timestamp::now().as_second() - 120;
    let mut history = History::default();
    for n in 0..10_500 {
        history.add(&format!(r#"wide{{n="{n}"}}"#), (0..=18).map(|index| (end - 5410 + index * 300, f64::from(n))));
    }
    history.add("up", scraped(end, |ago| Some(f64::from(ago > CHANGE_AGO))));
    for launch in [launch::prometheus, launch::victoria_metrics] {
        let server = launch("", &history);
        let answer = connect(&server).await.answer(ANOMALIES, json!({"until": end})).await;
        println!("{answer}");
        assert_mentions(answer["summary"].clone(), &["1 of 10000 series", "up fell 100%", "cap of 10000", "10501"]);
        assert_mentions(answer["notes"].clone(), &["not at all: wide"]);
    }
}
