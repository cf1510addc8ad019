//! How every server's process must start and end.

use super::{Era, Sandbox, assert_mentions};

pub(super) async fn check_process(sandbox: &Sandbox, name: &str) {
    let left_at_once = sandbox.run(&[]).await;
    assert!(
        left_at_once.status.success() && left_at_once.stdout.is_empty() && left_at_once.stderr.is_empty(),
        "{left_at_once:?}"
    );

    let version = sandbox.run(&["--version"]).await;
    assert_eq!(String::from_utf8_lossy(&version.stdout).trim(), format!("{name} {}", env!("CARGO_PKG_VERSION")));

    let listing = String::from_utf8_lossy(&sandbox.run(&["tools"]).await.stdout).into_owned();
    assert!(listing.starts_with(&format!("{}.", name.trim_start_matches("mcp-"))), "no toolset heads {listing}");
    let (tool, _) = listing.lines().find_map(|line| line.split_once('(')).expect("a list of tools");
    let own_help = String::from_utf8_lossy(&sandbox.run(&["call", tool, "--help"]).await.stdout).into_owned();
    let arguments = String::from_utf8_lossy(&sandbox.run(&["tools", tool]).await.stdout).into_owned();
    assert_mentions(own_help, &[&format!("Usage: {name} call {tool} "), &arguments]);
    let mistakes: [(&[&str], i32, &str); 4] = [
        (&["call", tool, "no_such_argument=1"], 1, "Unknown argument"),
        (&["call", "no_such_tool"], 2, "Unknown tool"),
        (&["call", tool, "no-equals-sign"], 2, "KEY=VALUE"),
        (&["--config", "no-such-file.toml", "tools"], 2, "no-such-file.toml"),
    ];
    for (arguments, status, message) in mistakes {
        let output = sandbox.run(arguments).await;
        assert_eq!((output.status.code(), output.stdout.len()), (Some(status), 0), "{arguments:?}");
        assert_mentions(String::from_utf8_lossy(&output.stderr), &[message]);
    }

    if cfg!(unix) {
        for (signal, era) in ["INT", "TERM"].into_iter().zip(Era::BOTH) {
            let mut session = sandbox.start(era).await;
            send_signal(session.process_id(), signal).await;
            assert!(session.exited().await.success(), "after SIG{signal}");
        }
    }
}

pub(super) async fn send_signal(process_id: u32, signal: &str) {
    let kill = format!("kill -s {signal} {process_id}");
    assert!(tokio::process::Command::new("sh").args(["-c", &kill]).status().await.expect("a shell").success());
}
