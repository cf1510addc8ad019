//! The force of real norms whose opening note speaks of it.

use mcp_common::testing::{Era, Replay, Sandbox, recordings};
use serde_json::json;

const LABELS: &str = include_str!("law_force_labels.txt");

fn sandbox(replay: &Replay) -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain")).config(format!("[boe]\nurl = \"{}\"\nrate_limit = []", replay.url))
}

/// The BOE flags as repealed some norms that its notes say lapsed or were left without effect.
fn statuses_that_agree_with(label: &str) -> &'static [&'static str] {
    match label {
        "in_force" | "repealed_in_part" => &["in_force"],
        "repealed" | "repealed_with_exceptions" => &["repealed"],
        "without_effect" | "lapsed" => &["expired", "repealed"],
        "annulled" => &["annulled"],
        _ => &[],
    }
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn no_status_contradicts_its_label_and_few_are_uncertain() {
    let replay = Replay::start("replay", &["boe-notes"], &[]).await;
    let sandbox = sandbox(&replay);
    let mut session = sandbox.start(Era::Stateless).await;
    let labels: Vec<_> = LABELS.lines().skip(1).filter_map(|line| line.split_once(' ')).collect();
    let index = std::fs::read_to_string(recordings().join("boe-notes/index.jsonl")).unwrap();
    assert_eq!(labels.len(), index.lines().count());
    let mut uncertain = 0;
    for (law, label) in &labels {
        let answer = session.answer("get_law", json!({"law": law})).await;
        let (status, summary) = (answer["status"].as_str().unwrap(), answer["summary"].as_str().unwrap());
        uncertain += usize::from(status == "uncertain");
        assert!(status == "uncertain" || statuses_that_agree_with(label).contains(&status), "{law} {label}: {summary}");
        assert_eq!(summary.contains("but repealed in part"), *label == "repealed_in_part", "{law}: {summary}");
    }
    assert!(uncertain * 10 <= labels.len(), "{uncertain} uncertain");
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn what_real_repeals_spare_is_in_force_while_the_exception_lasts() {
    let replay = Replay::start("replay", &["boe-notes"], &[]).await;
    let sandbox = sandbox(&replay);
    let mut session = sandbox.start(Era::Stateless).await;
    for (law, article, date, in_force) in [
        ("BOE-A-1995-22239", "26", "2026-01-01", Some(true)),
        ("BOE-A-1995-22239", "33", "2026-01-01", Some(true)),
        ("BOE-A-1995-22239", "34", "2026-01-01", Some(false)),
        ("BOE-A-1995-22239", "36", "2026-01-01", None),
        ("BOE-A-1996-5276", "8", "2026-01-01", Some(true)),
        ("BOE-A-2013-1232", "capítulo II", "2026-01-01", Some(true)),
        ("BOE-A-2013-1232", "DA única", "2026-01-01", Some(true)),
        ("BOE-A-2013-1232", "1", "2026-01-01", Some(false)),
        ("BOE-A-2022-10748", "1.f", "2023-09-01", Some(true)),
        ("BOE-A-2022-10748", "2", "2023-09-01", Some(false)),
        ("BOE-A-2022-10748", "1.f", "2023-11-01", Some(false)),
        ("BOE-A-2005-5240", "1", "2015-01-01", Some(true)),
        ("BOE-A-1997-21529", "1", "2015-01-01", Some(false)),
        ("BOE-A-2012-2149", "único", "2012-06-01", Some(true)),
    ] {
        let answer = session.answer("get_article", json!({"law": law, "article": article, "date": date})).await;
        assert_eq!(answer["in_force"].as_bool(), in_force, "{law} {article} {date}: {}", answer["summary"]);
    }
}
