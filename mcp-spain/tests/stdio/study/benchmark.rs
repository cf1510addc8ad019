use std::time::Instant;

use mcp_common::testing::Era;
use serde_json::json;

use super::{LAW, article, column, norm, serving, version};

const RUNS: usize = 5;
const VOCABULARY: &str = "la persona titular de una explotación deberá comunicar a la Administración competente, en el plazo \
    de treinta días, cualquier variación del régimen económico que según los artículos 12 y 14 dé derecho a indemnización \
    por daños, sin perjuicio de las obligaciones tributarias establecidas reglamentariamente para el contrato";

/// Nearly all of it is in force, and every article has some of the words searched for: the most work for its size.
fn law_of_4_mb() -> String {
    let words: Vec<&str> = VOCABULARY.split(' ').collect();
    let paragraph = |seed: usize| {
        let text: Vec<_> = (0..55).map(|at| words[(seed * 31 + at * (seed % 7 + 1)) % words.len()]).collect();
        format!("{}. {}.", seed % 6 + 1, text.join(" "))
    };
    let table = format!("<table>{}</table>", "<tr><td><p>6.000,00</p></td><td><p>9,5</p></td></tr>".repeat(8));
    let note = "<blockquote><p class='nota_pie'>Se modifica por la Ley 2/2012. <a class='refPost'>Ref. BOE-A-2012-2</a></p></blockquote>";
    let (mut blocks, mut number) = (String::new(), 0);
    while blocks.len() < 4 << 20 {
        number += 1;
        let subject = if number == 777 { "Indemnización por granizo" } else { "Obligaciones generales" };
        let heading = format!("Artículo {number}. {subject}.");
        let text: Vec<String> = (0..6).map(|at| paragraph(number * 6 + at)).collect();
        let mut text: Vec<&str> = text.iter().map(String::as_str).collect();
        let mut versions = vec![version(LAW, "20100101", &heading, &text)];
        if number % 10 == 0 {
            text.extend([&table, note]);
            versions.push(version("BOE-A-2012-2", "20120601", &heading, &text));
        }
        blocks.push_str(&article(number, &versions));
    }
    norm(&blocks)
}

/// Linux's high-water mark of resident memory.
fn peak_mb(process: u32) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).expect("Linux's /proc");
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).expect("a peak");
    line.trim_end_matches("kB").trim().parse::<f64>().expect("kilobytes") / 1024.0
}

#[tokio::test]
#[ignore = "a benchmark: run it with --release and --nocapture"]
async fn a_4_mb_law_is_parsed_and_searched() {
    let law = law_of_4_mb();
    println!("A law of {:.2} MB, {RUNS} new processes with empty caches", law.len() as f64 / f64::from(1 << 20));
    let boe = serving(law).await;
    let (mut cold, mut warm, mut peak) = (Vec::new(), Vec::new(), 0.0_f64);
    for _ in 0..RUNS {
        let sandbox = boe.sandbox();
        let mut session = sandbox.start(Era::Stateless).await;
        for times in [&mut cold, &mut warm] {
            let call = json!({"name": "find_in_law", "arguments": {"law": LAW, "query": "indemnización por granizo"}});
            let start = Instant::now();
            let reply = session.request("tools/call", call).await;
            times.push(start.elapsed().as_millis());
            assert_eq!(column(&reply["result"]["structuredContent"]["articles"], "article")[0], "Artículo 777");
        }
        peak = peak.max(peak_mb(session.process_id()));
    }
    cold.sort_unstable();
    warm.sort_unstable();
    println!("fetched, parsed and searched: median {} ms of {cold:?}", cold[RUNS / 2]);
    println!("searched again:               median {} ms of {warm:?}", warm[RUNS / 2]);
    println!("peak memory of the server:    {peak:.1} MB");
    if cfg!(debug_assertions) {
        println!("This is a debug build: the target of 100 ms and 60 MB is for --release.");
    } else {
        assert!(cold[RUNS / 2] < 100 && peak < 60.0, "over the target of 100 ms and 60 MB");
    }
}
