//! `list_alerts`, `list_scrape_targets` and their part in `diagnose`.

use jiff::Timestamp;
use mcp_common::testing::{Era, Session, assert_mentions, chars, rows};
use serde_json::{Value, json};

use crate::launch::{self, Daemon, History};
use crate::sandbox;

const RULES: &str = r"
groups:
- name: all
  rules:
  - {alert: Gone, expr: up == 0, labels: {severity: critical}, annotations: {summary: 'It does not answer'}}
  - {alert: Hot, expr: heat > 1, labels: {severity: warning}}
  - {alert: Noisy, expr: heat > 1, labels: {severity: critical}}
  - {alert: Soon, expr: heat > 1, for: 1h, labels: {severity: critical}}
  - {alert: Watchdog, expr: vector(1), labels: {severity: none}}
  - {record: 'many:to:many', expr: 'up + on() up'}
";

async fn connect(services: &[(&str, &Daemon)]) -> Session {
    let sections: Vec<_> =
        services.iter().map(|(name, daemon)| format!("[{name}]\nurl = '{}'", daemon.url())).collect();
    let config = format!("[host]\nenabled = false\n[docker]\nenabled = false\n{}", sections.join("\n"));
    sandbox().config(config).start(Era::Stateless).await
}

fn cells(table: &Value, columns: &[&str]) -> Vec<String> {
    let line =
        |row: &Value| columns.iter().map(|column| row[column].as_str().unwrap_or("-")).collect::<Vec<_>>().join(" ");
    rows(table).iter().map(line).collect()
}

#[tokio::test]
#[ignore = "needs prometheus, alertmanager and node_exporter"]
async fn live_alerts_are_merged_explained_and_joined_to_their_target() {
    let exporter = launch::node_exporter(&[], "heat 2\n");
    let mut alertmanager =
        launch::alertmanager("inhibit_rules: [{source_matchers: [alertname=Gone], target_matchers: [alertname=Hot]}]");
    let silence = json!({"matchers": [{"name": "alertname", "value": "Noisy", "isRegex": false}], "createdBy": "ops",
        "comment": "new fans", "startsAt": Timestamp::now().to_string(), "endsAt": "2100-01-01T00:00:00Z"});
    alertmanager.post("/api/v2/silences", &silence.to_string());
    let elsewhere = sandbox();
    let dead = elsewhere.dead_url().replace("http://", "");
    let config = format!(
        "global: {{scrape_interval: 1s, evaluation_interval: 1s, external_labels: {{site: home}}}}\n\
         rule_files: [rules.yml]\n\
         alerting: {{alertmanagers: [{{static_configs: [{{targets: ['{}']}}]}}]}}\n\
         scrape_configs:\n\
         - {{job_name: node, static_configs: [{{targets: ['{}']}}]}}\n\
         - {{job_name: db, static_configs: [{{targets: ['{dead}']}}]}}",
        alertmanager.address(),
        exporter.address()
    );
    let mut prometheus = launch::prometheus_with_rules(&config, RULES, &History::default());
    prometheus.wait_for("/api/v1/rules", |rules| rules.contains("many-to-many") && rules.contains("pending"));
    alertmanager.wait_for("/api/v2/alerts", |alerts| ["Gone", "Hot", "Noisy"].iter().all(|name| alerts.contains(name)));
    // Questions about a period end on a whole second.
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    let mut session = connect(&[("prometheus", &prometheus), ("alertmanager", &alertmanager)]).await;

    let all = session.answer("list_alerts", json!({})).await;
    println!("{} characters: {all}", chars(&all));
    assert_eq!(cells(&all["alerts"], &["name", "receivers"])[0], "Gone nobody");
    assert_eq!(
        cells(&all["alerts"], &["name", "state", "muted_by"]),
        [
            "Gone firing -",
            "Watchdog firing -",
            "Soon pending -",
            "Noisy silenced ops until 2100-01-01T00:00:00Z: new fans",
            "Hot inhibited Gone"
        ]
    );
    assert_mentions(all["summary"].clone(), &["1 alert firing (1 critical): Gone.", "1 rule cannot be evaluated"]);
    assert_eq!(cells(&all["broken_rules"], &["rule"]), ["many:to:many"]);
    let silenced = session.answer("list_alerts", json!({"state": "Silenced"})).await;
    assert_eq!(cells(&silenced["silences"], &["matchers", "by"]), ["alertname='Noisy' ops"]);
    let mistyped = session.answer("list_alerts", json!({"severity": "critcal"})).await;
    assert_mentions(mistyped["summary"].clone(), &["leaves out 5 more", "critical, none and warning"]);
    let lately = session.answer("list_alerts", json!({"since": "1h", "severity": "CRIT"})).await;
    let mut episodes = cells(&lately["episodes"], &["name", "state", "ended"]);
    episodes.sort();
    assert_eq!(episodes, ["Gone firing -", "Noisy silenced -"]);

    let targets = session.answer("list_scrape_targets", json!({})).await;
    println!("{targets}");
    assert_eq!(cells(&targets["targets"], &["job", "state"]), ["db down", "node up"]);
    assert_mentions(cells(&targets["targets"], &["error", "down_since"]).remove(0), &["connection refused", "Z"]);

    let diagnosis = session.answer("diagnose", json!({})).await;
    println!("{} characters: {diagnosis}", chars(&diagnosis));
    let findings = rows(&diagnosis["findings"]);
    assert_eq!((&diagnosis["verdict"], findings.len()), (&json!("critical"), 2));
    assert_mentions(findings[0].to_string(), &["target db", "connection refused", "Gone"]);
    assert_mentions(findings[1].to_string(), &["many:to:many"]);

    drop(alertmanager);
    let unreachable = format!("[prometheus]\nurl = '{}'\n[alertmanager]\nurl = 'http://{dead}'", prometheus.url());
    let partial = sandbox().config(unreachable).start(Era::Stateless).await.answer("list_alerts", json!({})).await;
    assert_mentions(partial["summary"].clone(), &["Incomplete: Alertmanager", "3 alerts firing"]);
}

/// Up to `now`: DiskFull fired twice and Old for three hours; `db` was down for ten minutes, and `mail` is since two hours.
fn eventful(now: i64) -> History {
    let minutes_ago = |from: i64, to: i64| (now - from * 60..=now - to * 60).step_by(15);
    let mut history = History::default();
    let disk =
        r#"ALERTS{alertname="DiskFull",alertstate="firing",severity="critical",instance="db:9100",mountpoint="/"}"#;
    history.add(disk, minutes_ago(50, 40).chain(minutes_ago(25, 20)).map(|time| (time, 1.0)));
    history.add(r#"ALERTS{alertname="Old",alertstate="firing"}"#, minutes_ago(180, 0).map(|time| (time, 1.0)));
    let up = |is_down: bool| f64::from(!is_down);
    let db = minutes_ago(200, 0).map(|time| (time, up((now - 2700..=now - 2100).contains(&time))));
    history.add(r#"up{job="db",instance="db:9100"}"#, db);
    history.add(r#"up{job="mail",instance="mail:25"}"#, minutes_ago(200, 0).map(|time| (time, up(time >= now - 7200))));
    history
}

async fn tells_the_history_of(store: &Daemon, now: i64) {
    let seconds_ago = |cell: &Value| now - cell.as_str().unwrap().parse::<Timestamp>().unwrap().as_second();
    let mut session = connect(&[("prometheus", store)]).await;

    let past = session.answer("list_alerts", json!({"since": "1h"})).await;
    println!("{} characters: {past}", chars(&past));
    let episodes = rows(&past["episodes"]);
    assert_eq!(cells(&past["episodes"], &["name", "state"]), ["DiskFull resolved", "DiskFull resolved", "Old firing"]);
    let times = |row: &Value| (seconds_ago(&row["since"]), seconds_ago(&row["ended"]));
    for ((start, end), expected) in episodes[..2].iter().map(times).zip([(1500, 1200), (3000, 2400)]) {
        assert!(start.abs_diff(expected.0) <= 15 && end.abs_diff(expected.1) <= 15, "{start} to {end} s ago");
    }
    assert!(seconds_ago(&episodes[2]["since"]).abs_diff(10_800) <= 60);
    assert_eq!(cells(&session.answer("list_alerts", json!({})).await["alerts"], &["name", "state"]), ["Old firing"]);
    let just_after = session.answer("list_alerts", json!({"since": "19m", "state": "resolved"})).await;
    assert_mentions(just_after["summary"].clone(), &["No alert episode", "leaves out 1 more"]);
    let before = session.answer("list_alerts", json!({"since": "30d", "until": "29d"})).await;
    assert_mentions(before["summary"].clone(), &["could not be seen", "no samples"]);

    let targets = session.answer("list_scrape_targets", json!({"state": "down"})).await;
    println!("{targets}");
    assert_eq!(cells(&targets["targets"], &["job"]), ["mail"]);
    assert!(seconds_ago(&rows(&targets["targets"])[0]["down_since"]).abs_diff(7200) <= 60);

    let then = session.answer("diagnose", json!({"since": "55m", "until": "30m"})).await;
    println!("{} characters: {then}", chars(&then));
    assert_mentions(then["findings"].to_string(), &["DiskFull", "target db", "was down for", "target mail", "Old"]);
}

#[tokio::test]
#[ignore = "needs prometheus"]
async fn prometheus_tells_past_episodes_and_outages() {
    let now = Timestamp::now().as_second();
    tells_the_history_of(&launch::prometheus("", &eventful(now)), now).await;
}

#[tokio::test]
#[ignore = "needs victoria-metrics"]
async fn victoria_metrics_tells_alerts_only_through_its_series() {
    let empty = launch::victoria_metrics("", &History::default());
    let mut session = connect(&[("prometheus", &empty)]).await;
    assert_mentions(
        session.answer("list_alerts", json!({})).await["summary"].clone(),
        &["not known", "could not be seen"],
    );
    assert_mentions(session.answer("diagnose", json!({})).await.to_string(), &["alerts could not be seen"]);

    let now = Timestamp::now().as_second();
    let mut store = launch::victoria_metrics("", &eventful(now));
    store.wait_for("/api/v1/query?query=up&nocache=1", |series| series.contains("mail"));
    tells_the_history_of(&store, now).await;
}
