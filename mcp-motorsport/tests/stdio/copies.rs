//! Several processes on one cache folder.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use mcp_common::testing::{Era, Sandbox};
use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use crate::weekend::{RACE, Served, Weekend};

async fn gaps(served: &Served) -> Value {
    served.start().await.answer("compare_drivers", json!({"driver": "Quick", "session_key": RACE})).await["gaps"].take()
}

fn entries(sandbox: &Sandbox) -> Vec<PathBuf> {
    let folder = std::fs::read_dir(sandbox.cache_dir().join("v1"));
    folder.into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

#[tokio::test]
async fn four_processes_keep_one_limit_and_a_killed_one_blocks_nobody() {
    let (mock, arrivals) = (MockServer::builder().start().await, Arc::new(Mutex::new(Vec::new())));
    let seen = Arc::clone(&arrivals);
    let note_arrival = move |_: &Request| {
        seen.lock().unwrap().push(Instant::now());
        ResponseTemplate::new(400)
    };
    Mock::given(any()).respond_with(note_arrival).mount(&mock).await;
    let sandbox = crate::sandbox().config(format!("[jolpica]\nurl = '{}'\nrate_limit = ['3/2s']", mock.uri()));

    let mut sessions = Vec::new();
    for _ in 0..5 {
        sessions.push(sandbox.start(Era::Stateless).await);
    }
    for (session, first_year) in sessions.iter_mut().zip((1960..).step_by(2)) {
        for year in [first_year, first_year + 1] {
            session.send("tools/call", json!({"name": "get_schedule", "arguments": {"year": year}})).await;
        }
    }
    while arrivals.lock().unwrap().len() < 3 {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    drop(sessions.pop());
    for session in &mut sessions {
        for _ in 0..2 {
            let reply = session.receive().await.to_string();
            assert!(reply.contains("400"), "each call reaches the service: {reply}");
        }
    }

    // Alone, each process would send its two at once. The slack is for a busy test machine.
    let arrivals = arrivals.lock().unwrap();
    assert!(arrivals.len() >= 8);
    assert!(arrivals.windows(4).all(|run| run[3] - run[0] > Duration::from_secs(1)), "{arrivals:?}");
}

#[tokio::test]
async fn a_kill_while_the_cache_is_written_loses_only_speed() {
    let served = Weekend::new().serve().await;
    let expected = gaps(&served).await;
    for files_begun in 1..=entries(&served.sandbox).len() {
        std::fs::remove_dir_all(served.sandbox.cache_dir()).unwrap();
        let mut session = served.start().await;
        let question = json!({"driver": "Quick", "session_key": RACE});
        session.send("tools/call", json!({"name": "compare_drivers", "arguments": question})).await;
        let started = Instant::now();
        while entries(&served.sandbox).len() < files_begun {
            assert!(started.elapsed() < Duration::from_mins(1), "nothing is cached");
        }
        drop(session);
        assert_eq!(gaps(&served).await, expected);
    }
}

#[tokio::test]
async fn damaged_entries_are_fetched_again_and_mended() {
    let served = Weekend::new().serve().await;
    let expected = gaps(&served).await;
    let cold = served.requests_for("").await;
    for (index, path) in entries(&served.sandbox).iter().enumerate() {
        let mut bytes = std::fs::read(path).unwrap();
        let middle = bytes.len() / 2;
        match index % 3 {
            0 => bytes.truncate(middle),
            1 => bytes[middle] ^= 1,
            _ => bytes.clear(),
        }
        std::fs::write(path, bytes).unwrap();
    }
    for _ in 0..2 {
        assert_eq!(gaps(&served).await, expected);
        assert_eq!(served.requests_for("").await, 2 * cold);
    }
}

/// With a size limit of nothing, a file can be made but not written, as on a full disk.
#[cfg(unix)]
#[tokio::test]
async fn a_full_disk_loses_only_speed() {
    let served = Weekend::new().serve().await;
    let full = Sandbox::new("sh").config(format!("[openf1]\nurl = '{}/v1'\nrate_limit = ['50/s']", served.mock.uri()));
    let script =
        format!(r#"trap '' XFSZ; ulimit -f 0; exec "$0" call --json compare_drivers driver=Quick session_key={RACE}"#);
    let output = full.run(&["-c", &script, env!("CARGO_BIN_EXE_mcp-motorsport")]).await;
    assert!(output.status.success(), "{output:?}");
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["gaps"], gaps(&served).await);
    assert_eq!(entries(&full), Vec::<PathBuf>::new(), "no half-written file is left");
}
