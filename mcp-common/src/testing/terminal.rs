//! What a person sees in a terminal of 80 columns: the real binary, on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};
use serde_json::{Value, json};
use tokio::process::Command;
use unicode_width::UnicodeWidthStr;

use super::arguments::{Generator, as_pairs};
use super::{Sandbox, assert_mentions};
use crate::text;

const COLUMNS: u16 = 80;
/// Ctrl-D.
const END_OF_INPUT: &[u8] = b"\x04";

/// Stdout and stderr together, without their styles.
pub(super) struct Screen {
    text: String,
    has_succeeded: bool,
}

impl Screen {
    /// Fails if a line is wider than the terminal.
    pub(super) async fn of(mut command: Command) -> Self {
        let typed = format!("{:?}", command.as_std().get_args().collect::<Vec<_>>());
        let (mut user, terminal) = open_terminal().expect("a pseudo-terminal");
        let stream = || terminal.try_clone().expect("a free descriptor");
        command.env("TERM", "xterm").stdin(stream()).stdout(stream()).stderr(stream());
        let mut child = command.spawn().expect("the binary starts");
        // Reading ends only when nobody else has the terminal open.
        drop((command, terminal));
        user.write_all(END_OF_INPUT).expect("an open terminal");
        let read = move || {
            let mut bytes = Vec::new();
            // Linux ends a terminal's output with an error.
            user.read_to_end(&mut bytes).ok();
            String::from_utf8(bytes).expect("text")
        };
        let sent = tokio::task::spawn_blocking(read).await.expect("a thread that ends");
        let sent = anstream::adapter::strip_str(&sent).to_string();
        for line in sent.split(['\r', '\n']) {
            let fits = line.width() <= COLUMNS.into() && !line.contains('\t');
            assert!(fits, "{} gave a line that does not fit:\n{line}\n\n{sent}", text::truncate(&typed, 300));
        }
        Self { text: sent.replace('\r', ""), has_succeeded: child.wait().await.expect("a status").success() }
    }

    /// The text, wherever its lines were broken.
    fn words(&self) -> String {
        words_of(&self.text)
    }
}

fn words_of(text: &str) -> String {
    text.split_whitespace().filter(|word| *word != "\\").collect::<Vec<_>>().join(" ")
}

/// The user's end, and the program's.
fn open_terminal() -> std::io::Result<(File, File)> {
    let user = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
    pty::unlockpt(&user)?;
    tcsetwinsize(&user, Winsize { ws_row: 24, ws_col: COLUMNS, ws_xpixel: 0, ws_ypixel: 0 })?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let terminal = rustix::fs::open(pty::ptsname(&user, Vec::new())?, flags, Mode::empty())?;
    Ok((user.into(), terminal.into()))
}

async fn screen(sandbox: &Sandbox, arguments: &[&str]) -> Screen {
    let mut command = sandbox.command();
    command.args(arguments);
    Screen::of(command).await
}

/// All the help, and the advice after a newcomer's mistakes.
pub(super) async fn check_help_fits(sandbox: &Sandbox, name: &str, tools: &[Value]) {
    let tools: Vec<&str> = tools.iter().filter_map(|tool| tool["name"].as_str()).collect();
    let commands = ["serve", "call", "tools", "doctor", "setup", "cache", "completions"];
    let mut helps = vec![vec!["--help"], vec!["tools"], vec!["setup"]];
    helps.extend(commands.map(|command| vec![command, "--help"]));
    helps.extend(tools.iter().map(|tool| vec!["call", tool, "--help"]));
    for arguments in helps {
        let (seen, piped) = (screen(sandbox, &arguments).await, sandbox.run(&arguments).await);
        assert!(seen.has_succeeded, "{arguments:?}: {}", seen.text);
        let piped = words_of(&String::from_utf8_lossy(&piped.stdout));
        assert_eq!(seen.words(), piped, "{arguments:?} lost or broke a word");
    }

    let waiting = screen(sandbox, &[]).await.text;
    assert_eq!(waiting.lines().count(), 1, "{waiting}");
    assert_mentions(waiting, &["Waiting for an MCP client", &format!("{name} --help")]);

    let (tool, call) = (tools[0], format!("{name} call {}", tools[0]));
    let mistakes: [(&[&str], &str); 4] = [
        (&[tool, "limit=3"], &call),
        (&["call", tool, "--date-from", "2020"], "'date_from=VALUE'"),
        (&["call", "no_such_tool", "--help"], "Unknown tool"),
        (&["setup", "no-such-client"], "codex"),
    ];
    for (arguments, advice) in mistakes {
        let seen = screen(sandbox, arguments).await;
        assert!(!seen.has_succeeded && !seen.words().contains("'-- --"), "{}", seen.text);
        assert_mentions(seen.words(), &[advice]);
    }
}

/// Runs `doctor`, and calls each tool with the example in its description, those of `known` that it takes, and nothing.
///
/// A refusal must fit too. Gives the tools of which no answer was seen.
pub(super) async fn check_answers_fit<'a>(sandbox: &Sandbox, tools: &'a [Value], known: &[Value]) -> Vec<&'a str> {
    assert_mentions(screen(sandbox, &["doctor"]).await.words(), &["ok Configuration"]);
    let mut unanswered = Vec::new();
    for tool in tools {
        let name = tool["name"].as_str().expect("a name");
        let mut has_answered = false;
        for arguments in Generator::new(tool, known).starts().into_iter().chain([json!({})]) {
            let mut command = sandbox.command();
            command.args(["call", name]).args(as_pairs(arguments.as_object().expect("an object")));
            has_answered |= Screen::of(command).await.has_succeeded;
        }
        unanswered.extend((!has_answered).then_some(name));
    }
    unanswered
}
