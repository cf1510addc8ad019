//! Users' questions, each answered by one call.

use jiff::{SignedDuration, Timestamp};
use tokio::process::Command;

use crate::incident::{self, Incident};
use crate::sandbox;

const QUESTIONS: &str = include_str!("../questions.toml");

/// A pattern for any time within three minutes of this one.
fn about(time: Timestamp) -> String {
    let minutes = (-3..=3).map(|off| (time + SignedDuration::from_mins(off)).strftime("%FT%R").to_string());
    format!("({})", minutes.collect::<Vec<_>>().join("|"))
}

#[tokio::test]
#[ignore = "needs prometheus, alertmanager and node_exporter"]
async fn questions_about_an_incident() {
    let world = Incident::start().await;
    let questions = QUESTIONS
        .replace("<errors began>", &about(world.set_up_at - incident::ERRORS_FOR))
        .replace("<silence ends>", &(world.set_up_at + incident::SILENCED_FOR).to_string());
    // The test machine itself may be busy.
    sandbox()
        .config("[host]\nenabled = false\n[docker]\nenabled = false\n[diagnose]\nsource_timeout_seconds = 40")
        .env("PROMETHEUS_URL", world.prometheus.url())
        .env("ALERTMANAGER_URL", world.alertmanager.url())
        .check_questions(&questions, "incident")
        .await;
}

#[tokio::test]
#[ignore = "keeps a core busy"]
async fn questions_about_this_machine() {
    let sandbox = sandbox();
    let program = sandbox.home().join("spinner");
    std::os::unix::fs::symlink("/bin/sh", &program).unwrap();
    let spinner = Command::new(program).args(["-c", "while :; do :; done"]).kill_on_drop(true).spawn().unwrap();
    let questions = QUESTIONS
        .replace("<spinner's pid>", &spinner.id().unwrap().to_string())
        .replace("<this machine>", &sysinfo::System::host_name().unwrap());
    sandbox.check_questions(&questions, "machine").await;
}
