use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::logs::digest::Wanted;
use crate::model::logs::digest::tests::digest;

fn entries(log: &str) -> Vec<Entry> {
    let digest = digest(Wanted { raw: true, ..Wanted::default() }, log.lines().map(str::to_owned));
    digest.newest.into_values().map(|(_, entry)| entry).collect()
}

fn briefs(log: &str) -> Vec<String> {
    entries(log).iter().map(|entry| entry.brief(80)).collect()
}

#[test]
fn every_trace_is_one_error_that_shows_its_cause_and_loses_no_line() {
    let mut wrong = Vec::new();
    for case in include_str!("traces.txt").replace('→', "\t").split("\n=== ").skip(1) {
        let (name, case) = case.split_once('\n').unwrap();
        let (log, expected) = case.split_once("\n--> ").unwrap();
        let entries = entries(log);
        let describe = |entry: &Entry| format!("{:?}: {}", entry.level, entry.brief(120).replace('\n', " | "));
        let found = entries.iter().map(describe).collect::<Vec<_>>().join("\n--> ");
        if found != expected.trim_end() {
            wrong.push(format!("{name}:\n--> {found}"));
        }
        assert_eq!(entries.iter().map(Entry::whole).collect::<Vec<_>>().join("\n"), log, "{name}");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_long_trace_keeps_its_root_cause_and_both_ends() {
    let frames = "\tat a.B.c(B.java:1)\n".repeat(500);
    let java = format!("ERROR save\na.WrapException: x\n{frames}Caused by: a.IOException: full\n{frames}\t... 9 more");
    assert_eq!(briefs(&java), ["ERROR save\nCaused by: a.IOException: full\nat a.B.c(B.java:1)"]);
    let whole = entries(&java)[0].whole();
    assert!(whole.lines().count() == 42 && whole.contains("… 963 lines …") && whole.ends_with("9 more"), "{whole}");
}

#[test]
fn the_lines_of_one_record_are_one_entry() {
    let record = "ERROR the config has faults:\nport is missing\ncannot read the key".to_owned();
    assert_eq!(digest(Wanted::default(), [record]).errors, 1);
}

#[test]
fn secrets_are_masked_before_the_cut_and_keys_on_every_line() {
    let cut_in_password = format!("{} postgres://app:hunter2hunter2@db", "x".repeat(55));
    assert!(briefs(&cut_in_password)[0].ends_with("app:***@db"));
    let key = briefs("-----BEGIN RSA PRIVATE KEY-----\nMIIEow+/\nAbCd==\n-----END RSA PRIVATE KEY-----\nready");
    assert!(
        key.contains(&"ready".to_owned()) && !key.concat().contains("MIIE") && !key.concat().contains("AbCd"),
        "{key:?}"
    );
}

#[test]
fn a_message_and_a_cause_after_the_cut_are_brought_forward() {
    let line = |error| format!(r#"{{"trace":"{}","level":"error","msg":"save",{error}}}"#, "a".repeat(200));
    assert!(briefs(&line(r#""err":"disk full""#))[0].starts_with("save: disk full | {"));
    let trace = r#""exc_info":"Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 1""#;
    assert!(briefs(&line(trace))[0].starts_with("save: KeyError: 1 | {"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn lines_that_are_cut_and_spliced_anywhere_are_all_counted(
        splices in prop::collection::vec((any::<[usize; 4]>(), "[ñ🏁 \t\"]?"), 1..60),
    ) {
        let samples = include_str!("../reading/formats.txt").lines().filter_map(|row| row.splitn(3, " | ").nth(2));
        let samples: Vec<_> = samples.chain(include_str!("traces.txt").lines()).collect();
        let halves = |line: usize, at: usize| {
            let line = samples[line % samples.len()];
            line.split_at(line.floor_char_boundary(at % (line.len() + 1)))
        };
        let lines = splices.iter().map(|([a, b, c, d], joint)| [halves(*a, *b).0, joint, halves(*c, *d).1].concat());
        let digest = digest(Wanted::default(), lines);
        let folded: usize = digest.patterns.ranked().iter().map(|pattern| pattern.count).sum();
        prop_assert_eq!(folded, digest.entries);
    }
}
